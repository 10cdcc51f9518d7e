//! Installed fonts, the files that an SVG file links to, and hex colours.

use crate::sandbox::Sandbox;

const HEAD: &str = "#version 3.7;\nglobal_settings { assumed_gamma 1 }\n";

fn picture(sandbox: &Sandbox, scene: &str) -> image::RgbaImage {
    sandbox.succeed(&format!("render {scene} --size 64x48 -o out.png"));
    sandbox.image("out.png")
}

/// Only where fonts are found through fontconfig can a test say which are installed.
#[cfg(target_os = "linux")]
#[test]
fn an_installed_font_is_in_the_key_and_travels_with_a_pack() {
    use crate::sandbox::{KINORA, Outcome};
    let scene = |font: &str| format!("{HEAD}cel {{ text \"Rag\" font \"{font}\" size 400 }}");
    let sandbox = Sandbox::with(&[("a.pov", &scene("DejaVuSerifCondensed")), ("b.pov", &scene("DejaVu Serf"))]);
    sandbox.write("file.pov", scene("installed/a.ttf"));
    sandbox.write("fonts.conf", format!("<fontconfig><dir>{}</dir></fontconfig>", sandbox.path("installed").display()));
    sandbox.write("installed/a.ttf", dejavu::serif_condensed::regular());
    sandbox.write("installed/unused.ttf", dejavu::sans_condensed::regular());
    let run =
        |line: &str| Outcome::of(sandbox.command(KINORA, line).env("FONTCONFIG_FILE", sandbox.path("fonts.conf")));
    let render = || {
        run("render a.pov --size 64x48 -o a.png").success();
        sandbox.image("a.png")
    };
    let first = render();
    assert!(first == picture(&sandbox, "file.pov"));
    run("check b.pov").failure("DejaVu Serif");

    run("pack a.pov -o pack").success();
    assert_eq!(sandbox.list("pack/_fonts"), ["a.ttf"]);
    // The same name now leads to other outlines, since the font's em is twice as large.
    let mut changed = dejavu::serif_condensed::regular().to_vec();
    let record = changed.windows(4).position(|tag| tag == b"head").unwrap();
    let head = u32::from_be_bytes(changed[record + 8..][..4].try_into().unwrap()) as usize;
    changed[head + 18] *= 2;
    sandbox.write("installed/a.ttf", changed);
    assert!(render() != first);
    assert!(picture(&sandbox, "pack/a.pov") == first);
}

#[test]
fn a_drawing_links_to_images_in_its_own_folder_alone() {
    let page = |body: &str| format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 4 3'>{body}</svg>");
    let sandbox = Sandbox::with(&[
        ("a.pov", &format!("{HEAD}cel {{ \"art/a\" }}")),
        (
            "art/a.svg",
            &page("<image href='in/b.svg' width='4' height='3'/><image href='../c.svg' width='4' height='3'/>"),
        ),
        ("art/in/b.svg", &page("<rect width='4' height='3' fill='red'/>")),
        ("c.svg", &page("<rect width='4' height='3' fill='blue'/>")),
    ]);
    assert!(sandbox.succeed("pack a.pov -o pack").contains("`c.svg` is not in the drawing's folder"));
    assert_eq!(picture(&sandbox, "a.pov")[(32, 24)].0, [255, 0, 0, 255]);
    sandbox.write("art/in/b.svg", page("<rect width='4' height='3' fill='lime'/>"));
    assert_eq!(picture(&sandbox, "a.pov")[(32, 24)].0, [0, 255, 0, 255]);
    assert_eq!(picture(&sandbox, "pack/a.pov")[(32, 24)].0, [255, 0, 0, 255]);
}

#[test]
fn a_hex_colour_is_shown_as_written() {
    for body in [
        "background { \"#ff8800\" }",
        "background { srgb \"#F80\" }",
        "#declare Ink = \"#f80\"; background { color Ink }",
        "#declare Ink = color \"#f80\"; cel { circle { 500, 400 } fill Ink }",
        "cel { circle { 500, 400 } fill From (0, \"#f80\") To (1, \"#000\") }",
        "cel { circle { 500, 400 } fill \"#f80\" } cel { circle { 500, 400 } fill \"#00000000\" }",
        "sphere { 3 * z, 1 pigment { gradient x color_map { [0 \"#f80\"] [1 \"#f80\"] } } finish { emission 1 ambient 0 } }",
        "#if (\"#a\" < \"#b\") sphere { 3 * z, 1 pigment { \"#f80\" } finish { emission 1 ambient 0 } } #end",
    ] {
        let sandbox = Sandbox::with(&[("a.pov", &format!("{HEAD}{body}"))]);
        assert_eq!(picture(&sandbox, "a.pov --at 0")[(32, 24)].0, [255, 136, 0, 255], "{body}");
    }
    Sandbox::with(&[("a.pov", "background { \"#ff888\" }")]).fail("check a.pov", "#rrggbb");
}
