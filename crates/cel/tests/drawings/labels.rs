//! HTML labels and flowed text in SVG files. A pixel of theirs is 10 units wide.

use super::browser::{lines, read_with_warnings, words};
use super::svg::{gif, page};
use super::*;
use base64::prelude::{BASE64_STANDARD, Engine};

fn label(justify: &str, html: &str) -> Drawing {
    read(&page(&format!(
        "<switch><foreignObject style='overflow: visible' width='100%' height='100%' requiredFeatures='urn:any'>
          <div xmlns='http://www.w3.org/1999/xhtml' style='display: flex; align-items: unsafe center; width: 60px;
            justify-content: unsafe {justify}; height: 1px; padding-top: 50px; margin-left: 20px'>
            <div style='box-sizing: border-box; font-size: 0; text-align: {justify}'>
              <div style='display: inline-block; font: 10px monospace; line-height: 1.2; color: red'>{html}</div>
        </div></div></foreignObject><text y='50'>Cut...</text></switch>
        <switch><g requiredFeatures='urn:any'/><text y='90'>Text is not SVG</text></switch>"
    )))
}

#[test]
fn a_diagram_label_is_wrapped_and_centred_in_full() {
    let drawing = label("center", "HHH <b>HH</b> NNNNN<br/>E<div>MM</div>");
    let lines = lines(&drawing);
    assert_eq!(words(&drawing), ["HHHHH", "NNNNN", "E", "MM"]);
    for (number, (_, bounds)) in lines.iter().enumerate() {
        assert_near(bounds.centre().x, 500.0, 4.0);
        assert_near(bounds.centre().y, 681.0 - 120.0 * number as f64, 1.0);
    }
    assert!(matches!(drawing.parts[0].fill, Some(Paint::Colour(colour)) if colour.rgb.x == 1.0));
    let framed = label("left", "<div style='border: 1px solid red; width: 20px; height: 10px'/>");
    assert_near(covered(&framed), 220.0 * 120.0 - 200.0 * 100.0, 1.0);
    let hebrew = words(&label("left", "\u{5d0}\u{5d1} H"));
    assert_eq!(hebrew, ["\u{5d1}\u{5d0}H"], "a label runs from left to right");
    assert_near(label("right", "H").bounds().max.x, 795.0, 5.0);
    assert_eq!(
        words(&label("left", "<ol style='margin:0;padding-left:20px'><li>A</li><li>B</li></ol>")),
        ["1.A", "2.B"]
    );
}

#[test]
fn flowed_text_is_wrapped_in_its_frame() {
    let drawing = read(&page(
        "<flowRoot style='font: 10px monospace'><flowRegion><rect x='10' y='20' width='40' height='70'/></flowRegion>
         <flowPara>HH HH NNN</flowPara><flowPara>E</flowPara></flowRoot>",
    ));
    assert_eq!(words(&drawing), ["HHHH", "NNN", "E"]);
    assert!(drawing.bounds().corners()[3].abs_diff_eq(DVec2::new(108.0, 780.0), 5.0), "{:?}", drawing.bounds());
}

/// Returns HTML that fills the page, in a font whose letters are 6.02 pixels wide, on lines that are 12 high.
fn html(body: &str) -> (Drawing, String) {
    let style = "font: 10px/12px monospace; height: 100%";
    let label = format!("<foreignObject width='100' height='100'><div style='{style}'>{body}</div></foreignObject>");
    read_with_warnings(page(&label).as_bytes())
}

/// Returns the left, top, width and height of each part that is no letter, in whole pixels.
fn boxes(body: &str) -> Vec<[i32; 4]> {
    let (drawing, warnings) = html(&body.replace('@', "background: red"));
    assert_eq!(warnings, "");
    let all = drawing.parts.iter().filter(|part| part.glyph.is_none()).map(Part::bounds);
    all.map(|it| [it.min.x, 1000.0 - it.max.y, it.size().x, it.size().y].map(|it| (it / 10.0).round() as i32)).collect()
}

#[test]
fn boxes_lie_where_css_puts_them() {
    let cases: [(&str, &[[i32; 4]]); 9] = [
        ("<div style='margin: 5px 0'><p style='margin: 8px auto; width: 50%; @'>a</p></div>", &[[25, 8, 50, 12]]),
        ("<p style='margin: 0 0 9px'>a</p><p style='margin: 4px; padding: 2px; @'>b</p>", &[[4, 21, 92, 16]]),
        ("<div style='height: 50%; max-width: 30px; @'/>", &[[0, 0, 30, 50]]),
        ("a<span style='display: inline-block; vertical-align: top; @'>b<br/>cd</span>", &[[6, 0, 12, 24]]),
        ("a<code style='padding: 0 4px; @'>bc</code>", &[[6, 0, 20, 11]]),
        ("<span style='white-space: pre'>a\t</span><b style='@'>b</b>", &[[48, 0, 6, 11]]),
        ("<div style='display: flex; gap: 4px'>a<b style='flex: 1; @'/>b</div>", &[[10, 0, 80, 12]]),
        ("<div style='width: 40px; height: 10px; transform: rotate(90deg) translate(20px); @'/>", &[[15, 5, 10, 40]]),
        ("<hr size='1' style='margin: 6px 0'/>a", &[[1, 6, 0, 1], [100, 6, 0, 1], [0, 7, 100, 0]]),
    ];
    for (body, wanted) in cases {
        let mut found = boxes(body);
        found.sort_by_key(|[left, top, ..]| [*top, *left]);
        assert_eq!(found, wanted, "{body}");
    }
}

#[test]
fn a_table_has_columns_spans_and_borders() {
    let rows = "<tr><td style='@'>a</td><td style='@'>bbb</td><td rowspan='2' style='@'>c</td></tr>
        <tr><td colspan='2' style='@'>d</td></tr>";
    let spaced = boxes(&format!("<table cellpadding='2'><tbody>{rows}</tbody></table>"));
    assert_eq!(spaced, [[2, 2, 10, 16], [14, 2, 22, 16], [38, 2, 10, 34], [2, 20, 34, 16]]);
    let stretched = boxes(&format!("<table cellspacing='0' cellpadding='0' width='100%' height='60'>{rows}</table>"));
    assert_eq!(stretched, [[0, 0, 20, 30], [20, 0, 60, 30], [80, 0, 20, 60], [0, 30, 80, 30]]);
    let style = "border-collapse: collapse; width: 41px; height: 21px";
    let (grid, _) = html(&format!("<table border='1' style='{style}'><tr><td/><td/></tr></table>"));
    assert_near(covered(&grid), 100.0 * (41.0 * 21.0 - 2.0 * 19.0 * 19.0), 1.0);
}

#[test]
fn lines_break_spread_and_count_as_their_styles_say() {
    let text = |body: &str| words(&html(body).0);
    assert_eq!(text("<div style='width: 25px; overflow-wrap: break-word'>H NNNNNN</div>"), ["H", "NNNN", "NN"]);
    assert_eq!(
        text("<div style='width: 25px'>H <span style='text-wrap-mode: nowrap'>N N N</span></div>"),
        ["H", "NNN"]
    );
    assert_eq!(text("<ol type='I' start='4'><li>H</li><li value='9'>N</li></ol>"), ["IV.H", "IX.N"]);
    let right = |body: &str| lines(&html(body).0)[0].1.max.x;
    assert_near(right("<div style='text-align: justify'>H H H NNNNNNNNNNNNNN</div>"), 993.0, 2.0);
    assert_near(right("<div style='letter-spacing: 2px; text-indent: 5px'>HH</div>"), right("HH") + 70.0, 0.01);
    let (hebrew, _) = html("<span style='font-family: sans-serif'>\u{5d0} <b>\u{5d1}</b></span>");
    assert!(hebrew.parts[0].bounds().min.x > hebrew.parts[1].bounds().max.x);
}

#[test]
fn a_label_holds_pictures_formulas_and_conic_gradients() {
    let link = format!("data:image/gif;base64,{}", BASE64_STANDARD.encode(gif(1)));
    assert_eq!(boxes(&format!("H<img src='{link}' height='20'/>")), [[6, 0, 20, 20]]);
    let formula = "<svg width='4ex' height='2ex' viewBox='0 0 2 1'><path d='M0 0H2V1Z'/></svg>";
    assert_eq!(boxes(&format!("HH{formula}")), [[12, 0, 20, 10]]);
    let (dial, _) = html("<div style='height: 100%; background: conic-gradient(from 90deg, red 0deg, blue 360deg)'/>");
    assert_near(pixel_at(&dial, [500, 100])[2].into(), 0.25, 0.01);
}

#[test]
fn what_a_label_leaves_out_is_named() {
    for (body, problem) in [
        ("<p style='float: left'/>", "<p> has `float: left`"),
        ("<p style='backdrop-filter: blur(2px)'/>", "<p> has `backdrop-filter: blur(2px)`"),
        ("<p style='background: linear-gradient(red, blue)'/>", "<p> has a background image or gradient"),
        ("<p style='display: grid'/>", "<p> is a grid"),
        ("<img src='https://example.com/a.png'/>", "<img> is left out"),
        ("<video/>", "<video> is not drawn"),
    ] {
        assert!(html(body).1.contains(problem), "{body}");
    }
}
