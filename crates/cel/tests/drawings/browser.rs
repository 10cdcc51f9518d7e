//! SVG as browsers draw it: CSS, text, labels and slips.

use super::files::{embedded, fault, gif, page, read};
use super::*;
use kinora_base::Gamma;
use kinora_cel::Rect;
use kinora_cel::sources::{self, Standalone};
use std::io::Write;

const SQUARE: &str = "<rect x='20' y='20' width='60' height='60' fill='red'/>";

fn read_with_warnings(bytes: &[u8]) -> (Drawing, String) {
    let mut host = Standalone::default();
    let drawing = sources::drawing_in(&mut host, bytes, Gamma::Srgb).unwrap_or_else(|fault| panic!("{fault}"));
    (drawing, host.warnings.join("\n"))
}

#[track_caller]
fn assert_is_the_square(bytes: &[u8]) {
    let (drawing, warnings) = read_with_warnings(bytes);
    let difference = greatest_difference(&drawing, &read(&page(SQUARE)));
    assert!(difference < 0.01 && warnings.is_empty(), "{difference} {warnings} {}", String::from_utf8_lossy(bytes));
}

/// The letters of each line from the top, with the box around them.
fn lines(drawing: &Drawing) -> Vec<(String, Rect)> {
    let mut lines = Vec::<(String, Rect)>::new();
    for (letter, bounds) in drawing.parts.iter().filter_map(|part| Some((part.glyph?, part.bounds()))) {
        match lines.last_mut().filter(|line| bounds.max.y > line.1.min.y) {
            Some(line) => *line = (format!("{}{letter}", line.0), line.1.union(bounds)),
            None => lines.push((letter.into(), bounds)),
        }
    }
    lines
}

fn words(drawing: &Drawing) -> Vec<String> {
    lines(drawing).into_iter().map(|line| line.0).collect()
}

#[test]
fn every_way_to_write_a_red_square_draws_it() {
    let styled = [
        "fill: rgb(255 0 0 / 100%)",
        "FILL: RED; fill: nonsense",
        "-inkscape-stroke: hairline; color: oklch(62.8% 0.2577 29.23); fill: currentcolor",
        "fill: light-dark(red, var(--dark, #121212))",
        "--a: var(--b); --b: red; fill: var(--a, blue)",
        "fill: color-mix(in srgb, red 100%, blue)",
        "/* x */ fill: red !important; fill: blue; opacity: 100%",
        "fill: url(#none) red; filter: url(#none); clip-path: url(#none); mask: url('#none')",
    ];
    let placed = [
        "x: 20px; y: 1.25rem; width: calc(50% + 2 * 5px); height: 60vh",
        "width: 60px; height: 60px; transform: translate(20px, 20%)",
        "width: 30px; height: 60px; translate: 80px 20px; rotate: 0.25turn; transform: scaleX(2)",
        "x: 35px; y: 35px; width: 30px; height: 30px; transform: scale(2); transform-origin: center",
        "x: 5px; y: 35px; width: 30px; height: 30px; transform: translateX(100%) scale(2); transform-box: fill-box; \
         transform-origin: center",
    ];
    let others = [
        "<style>:root { --ink: red } g :not(.a):last-child { fill: var(--ink) }</style><g><rect @/></g>",
        "<style>.Leaf:_x0020_dark { fill: blue } rect:nth-of-type(2n+1) { fill: red }</style><rect @/>",
        "<style>@media screen { rect { fill: red } } @media (prefers-color-scheme: dark) { rect { fill: blue } }</style>
         <rect @/>",
        "<style>@charset 'a;{'; path { d: path('M20 20H80V80H20Z'); fill: red }</style><path/>",
        "<mask id='k'><rect @ fill='#fff'/></mask><clipPath id='k'/><rect @ fill='red' mask='url(#k)'/>",
        "<defs><rect id='r' @ fill='red'/></defs><use xlink:href='#r'/><desc>&nbsp;\u{1}</desc>",
        "<switch><foreignObject requiredExtensions='urn:editor'/><rect @ fill='red'/><rect @/></switch>",
        "<g display='none'><image href='a.png'/><text font-family='Nothing'>Hi</text></g><rect @ fill='red'/>",
    ];
    let styled = styled.map(|style| format!("<rect @ style=\"{style}\"/>"));
    let placed = placed.map(|style| format!("<rect fill='red' style='{style}'/>"));
    for body in styled.into_iter().chain(placed).chain(others.map(String::from)) {
        assert_is_the_square(
            page(
                &body
                    .replace(" @ ", " x='20' y='20' width='60' height='60' ")
                    .replace("@/", "x='20' y='20' width='60' height='60'/"),
            )
            .as_bytes(),
        );
    }
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let text = page(&format!("<title>Größe</title>{SQUARE}"));
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    assert_is_the_square(&packer.finish().unwrap());
    assert_is_the_square(&format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    assert_is_the_square(format!("\n<?xml version='1.0'?>{text}\0\0 junk").as_bytes());
    assert_is_the_square(text.replace("<svg", "<svg width='100%' height='auto'").as_bytes());
    let latin = format!("<?xml version='1.0' encoding='ISO-8859-1'?>{}", page("<text y='50'>é</text>"));
    assert_eq!(words(&read_with_warnings(&latin.chars().map(|it| it as u8).collect::<Vec<_>>()).0), ["é"]);
    assert!(fault("<html><body/></html>").contains("no SVG file"));
}

#[test]
fn what_is_left_out_is_named_with_its_place() {
    for (body, start) in [
        ("<style>@import 'a.css';</style>".into(), "line 2, column 1: <style> has an `@import`"),
        ("<style>g ~ rect { stroke: none }</style>".into(), "line 2, column 1: <style> has the selector `g ~ rect`"),
        ("  <g id='g' fill='paint(x)'/>".into(), "line 2, column 3: <g id=\"g\"> has the fill `paint(x)`"),
        ("<g transform='twist(3)'/>".into(), "line 2, column 1: <g> has the transform `twist(3)`"),
        ("<image href='/home/a%20b.png'/>".into(), "line 2, column 1: <image> is left out: `a b.png` is not in"),
        ("<path d='M0 0L5 five'/>".into(), "line 2, column 1: <path> is drawn only up to a fault"),
        ("<use href='other.svg#a'/>".into(), "line 2, column 1: <use> uses `other.svg#a`"),
        ("<set to='1'/>".into(), "line 2, column 1: <set> is not played"),
        ("<g fill='url(#m)'/><meshgradient id='m'/>".into(), "line 2, column 1: <g> is painted with a <meshgradient>"),
        ("<text font-family='No 1'>x</text>".replace(">x", " y='-50'>x"), "the font `No 1` is not installed"),
        ("<text y='-50'>猫</text>".into(), "no installed font has '猫'"),
        (embedded("image/gif", &gif(1)[..6]), "line 2, column 1: <image id=\"i\"> is left out"),
        (
            embedded("image/svg+xml", page("<set/>").as_bytes()),
            "line 2, column 1: <image id=\"i\"> has, at its own line 2",
        ),
    ] {
        let (drawing, warnings) = read_with_warnings(page(&format!("{body}{SQUARE}")).as_bytes());
        assert!(warnings.starts_with(start), "{body}: {warnings}");
        assert_near(covered(&drawing), 360_000.0, 1.0);
    }
}

#[test]
fn initial_resets_an_inherited_property_and_unset_inherits_it() {
    let group = "<g fill='red' stroke='blue' stroke-width='9' fill-opacity='0.5' visibility='hidden'>";
    let style = "fill: unset; stroke: initial; fill-opacity: initial; visibility: initial";
    let square = format!("<rect x='20' y='20' width='60' height='60' fill='lime' style='{style}'/>");
    assert_is_the_square(page(&format!("{group}{square}</g>")).as_bytes());

    let text = |outer: &str, own: &str| read(&page(&format!("<g {outer}><text y='60' style='{own}'>Ho</text></g>")));
    let reset = text("font-size='40' font-weight='bold'", "font: initial");
    assert_eq!(greatest_difference(&reset, &text("", "")), 0.0);
}

#[test]
fn live_text_has_a_part_for_each_letter_in_the_font_that_it_names() {
    let set = |style: &str| {
        read(&page(&format!("<text x='50' y='60' style=\"{style}\">Ho <tspan fill='red'>i</tspan></text>")))
    };
    let plain = set("font: 20px sans-serif; text-anchor: middle");
    let parts: Vec<_> = plain.parts.iter().map(|part| (part.glyph.unwrap(), part.outlines.len())).collect();
    assert_eq!(parts, [('H', 1), ('o', 2), ('i', 2)]);
    // DejaVu's capitals are 1493 of 2048 units high.
    assert_near(plain.parts[0].bounds().size().y, 200.0 * 1493.0 / 2048.0, 0.01);
    assert_near(plain.bounds().centre().x, 500.0, 2.0);

    let bold = set("font: 700 20px 'DejaVu Sans'");
    assert!(covered(&bold) > 1.5 * covered(&plain));
    assert_eq!(greatest_difference(&bold, &set("font-size: 15pt; font-family: Missing, DejaVuSans-BoldMT")), 0.0);
    let underlined = set("font-size: 20px; text-decoration: underline; text-transform: uppercase");
    assert_eq!(words(&underlined), ["HOI"]);
    assert!(underlined.parts[0].glyph.is_none());
}

#[test]
fn a_line_of_live_text_mixes_fonts_around_a_ligature() {
    // DejaVu Sans joins f and i, and lacks the last letter, which DejaVu Serif has.
    let text = "<text x='100' y='60' text-anchor='end' font-family='sans-serif'>fi \u{1d434}</text>";
    let (drawing, warnings) = read_with_warnings(page(text).as_bytes());
    assert_eq!((words(&drawing), &*warnings), (vec!["f\u{1d434}".to_owned()], ""));
    assert_near(drawing.bounds().max.x, 1000.0, 15.0);
}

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
        assert_near(bounds.centre().y, 675.0 - 120.0 * number as f64, 5.0);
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

#[test]
fn mutated_text_and_css_never_panic() {
    let sample = page(
        "<style>@media screen { :root { --a: calc(1em + 2px) } } g:not(.é) > *:nth-child(2n+1) { font: bold var(--a) serif;
        transform: rotate(3deg); transform-box: fill-box; fill: color-mix(in srgb, red 9%, blue) }</style>
        <g><text x='1' y='20'>fi \u{1d434}<tspan dx='1 2'>\u{644}\u{627}</tspan></text></g>
        <foreignObject width='90' height='90'><div style='display:flex;width:50px;overflow:hidden;max-height:9px'><ul><li>a-b c
        </li></ul><table><tr><td>x<sub>2</sub></td></tr></table></div></foreignObject>",
    );
    kinora_fuzz::run(400, |random| {
        let bytes = kinora_fuzz::damage(random, &[&sample], &["1e30", "-", "(", ")", "'", "}", "é", "var(--a)", "0"]);
        if let Ok(drawing) = sources::drawing(&bytes, Gamma::Linear) {
            assert_eq!(raster::rasterise(&[&drawing], [16, 16]).len(), 256);
        }
    });
}
