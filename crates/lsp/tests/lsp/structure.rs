//! The outline, the folds, the classes of words and the colours.

use crate::sandbox::Sandbox;
use kinora_lsp::analysis::Symbol;

const SCENE: &str = "\
// A scene
// of parts.
#declare Count = 1;
#declare Count = 2;
#macro Post(At)
  #local Top = At;
  cylinder { At, Top, 1 }
#end
#shot (\"Opening\", 2)
  union { // Pair
    sphere { 0, 1 pigment { rgb 1 } }
    Post(Count)
  }
#end
";

#[test]
fn the_outline_nests_as_the_text_does() {
    fn write(symbols: &[Symbol]) -> String {
        let one = |it: &Symbol| format!("{}:{}[{}]", it.name, it.detail, write(&it.children));
        symbols.iter().map(one).collect::<Vec<_>>().join(" ")
    }
    assert_eq!(
        write(&Sandbox::on(SCENE).project().file().outline()),
        "Count:number[] Post:(At)[Top:[] cylinder:[]] Opening:shot[Pair:union[sphere:[]]]"
    );
}

#[test]
fn folds_leave_the_closing_line_in_view() {
    let folds = Sandbox::on(&SCENE.replace('\n', "\r\n")).project().file().folds();
    let lines = Vec::from_iter(folds.iter().map(|fold| (fold.first, fold.last, fold.is_comment)));
    assert_eq!(lines, [(0, 1, true), (4, 6, false), (8, 12, false), (9, 11, false)]);
}

#[test]
fn words_are_told_from_names() {
    let text = "#macro M(leading) cel { text \"a\" leading leading fx taper { axis sin(clock) } } #end M(Unknown)";
    let classes = Sandbox::on(text).project().classes(0..text.len());
    assert_eq!(
        classes.into_iter().map(|(bytes, class)| format!("{}:{class:?}", &text[bytes])).collect::<Vec<_>>().join(" "),
        "#macro:Directive M:Macro leading:Parameter cel:Block text:Property leading:Property leading:Parameter fx:Property \
         taper:Block axis:Property sin:Function clock:Constant #end:Directive M:Macro"
    );
}

#[test]
fn swatches_show_what_the_picture_will() {
    let swatches = |text: &str| {
        let all = Sandbox::on(text).project().swatches().into_iter();
        Vec::from_iter(
            all.map(|it| format!("{} {:?}", &text[it.bytes], it.rgba.map(|part| (part * 255.0).round() as u8))),
        )
    };
    assert_eq!(swatches("background { rgb 0.5 }"), ["rgb 0.5 [128, 128, 128, 255]"]);
    assert_eq!(
        swatches(
            "#version 3.7; #include \"colors.inc\" rgbt <0.5, 0, 2, 0.25> srgb 0.5 rgb clock pigment { Red } 2 * Red"
        ),
        ["rgbt <0.5, 0, 2, 0.25> [188, 0, 255, 191]", "srgb 0.5 [128, 128, 128, 255]", "Red [255, 0, 0, 255]"]
    );
    let picked = |text: &str| {
        let project = Sandbox::on(text).project();
        project.colour_text(project.swatches().remove(0).bytes, [1.0, 0.5, 0.0, 1.0])
    };
    assert_eq!(picked("#version 3.7; rgbf <1, 1, 1, 0.7>"), "rgbf <1, 0.214, 0, 0.7>");
    assert_eq!(picked("#version 3.7; srgbt <1, 1, 1, 0.7>"), "srgb <1, 0.5, 0>");
}
