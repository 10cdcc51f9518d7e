//! SVG as browsers draw it: CSS, text and slips.

use super::svg::{embedded, gif, page};
use super::*;
use base64::prelude::{BASE64_STANDARD, Engine};
use kinora_base::Gamma;
use kinora_cel::Rect;
use kinora_cel::sources::{self, Standalone};
use std::io::Write;

const SQUARE: &str = "<rect x='20' y='20' width='60' height='60' fill='red'/>";

pub fn read_with_warnings(bytes: &[u8]) -> (Drawing, String) {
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

/// Returns the letters of each line from the top, with the box around them.
pub fn lines(drawing: &Drawing) -> Vec<(String, Rect)> {
    let mut lines = Vec::<(String, Rect)>::new();
    for (letter, bounds) in drawing.parts.iter().filter_map(|part| Some((part.glyph?, part.bounds()))) {
        match lines.last_mut().filter(|line| bounds.max.y > line.1.min.y) {
            Some(line) => *line = (format!("{}{letter}", line.0), line.1.union(bounds)),
            None => lines.push((letter.into(), bounds)),
        }
    }
    lines
}

pub fn words(drawing: &Drawing) -> Vec<String> {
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
    assert!(refusal("<html><body/></html>").contains("no SVG file"));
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
        ("<script>go()</script>".into(), "line 2, column 1: <script> is not run"),
        ("<g style='text-shadow: 1px 1px'/>".into(), "line 2, column 1: <g> has CSS's `text-shadow`"),
        (
            "<style>@font-face { font-family: A; src: url(data:,wOF2) }</style>".into(),
            "line 1, column 1: <svg> holds a font",
        ),
        ("<text y='-50' font-variant='small-caps'>a</text>".into(), "small capitals are drawn as lower case"),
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

#[test]
fn spans_keep_their_own_fonts_beside_a_letter_that_one_of_them_lacks() {
    let set = |spans: &str| {
        let text = format!("<text x='50' y='60' text-anchor='middle' font-family='sans-serif'>{spans}</text>");
        let (drawing, warnings) = read_with_warnings(page(&text).as_bytes());
        assert_eq!(warnings, "");
        drawing
    };
    let (plain, mixed) = (set("H"), set(" H <tspan font-weight='bold'>fi</tspan> <tspan dy='-2'>\u{1d434}</tspan>H "));
    assert_eq!(words(&mixed), ["Hf\u{1d434}H"]);
    let [first, last] = [0, 3].map(|part| mixed.parts[part].bounds());
    assert!([first, last].iter().all(|own| own.size().abs_diff_eq(plain.bounds().size(), 0.01)));
    assert_near(last.min.y - first.min.y, 20.0, 0.01);
    assert_near(mixed.bounds().centre().x, 500.0, 0.5);
}

#[test]
fn mixed_text_keeps_its_fonts_on_a_path_upright_and_at_a_stated_length() {
    // DejaVu Serif lacks Hebrew, and DejaVu Sans has the whole line.
    let boxes = |attributes: &str, contents: &str| {
        let path = "<defs><path id='p' d='M0 60H100'/></defs>";
        let drawing = read(&page(&format!("{path}<text font-family='serif' {attributes}>{contents}</text>")));
        Vec::from_iter(drawing.parts.iter().map(|part| part.bounds()))
    };
    let words = "I\u{5d0}<tspan dy='-2'>I</tspan>H";
    let straight = boxes("x='50' y='60' text-anchor='middle'", words);
    let on_path =
        boxes("text-anchor='middle'", &format!("\n<textPath href='#p' startOffset='50%'>{words}</textPath>\n"));
    assert_eq!((straight.len(), on_path.len()), (4, 4));
    for (one, other) in straight.iter().zip(&on_path) {
        assert!(one.size().abs_diff_eq(other.size(), 0.1), "{one:?} {other:?}");
        assert_near(one.min.y, other.min.y, 0.1);
        // The SVG library measures a path to half a unit of the file.
        assert_near(one.min.x, other.min.x, 5.0);
    }
    for attributes in ["writing-mode='tb'", "textLength='80'", "textLength='80' lengthAdjust='spacingAndGlyphs'"] {
        let attributes = format!("x='10' y='20' {attributes}");
        let (plain, mixed) = (boxes(&attributes, "IHI"), boxes(&attributes, "I\u{5d0}I"));
        if attributes.ends_with("Glyphs'") {
            assert_near(mixed[2].max.x, plain[2].max.x, 5.0);
        } else {
            assert!(mixed[0].min.abs_diff_eq(plain[0].min, 0.1), "{attributes}");
            assert_near(mixed[2].min.x, plain[2].min.x, 0.5);
        }
    }
}

#[test]
fn text_from_right_to_left_starts_at_its_right_end() {
    let text = "<text x='90' y='60' direction='rtl' font-family='sans-serif'>\u{5d0} <tspan>\u{5d1} H!</tspan></text>";
    let mut parts = read(&page(text)).parts;
    parts.sort_by(|a, b| a.bounds().min.x.total_cmp(&b.bounds().min.x));
    assert_eq!(parts.iter().filter_map(|part| part.glyph).collect::<String>(), "!H\u{5d1}\u{5d0}");
    assert_near(parts[3].bounds().max.x, 890.0, 10.0);
}

#[test]
fn a_font_with_one_face_is_thickened_and_slanted() {
    let font = BASE64_STANDARD.encode(dejavu::sans::regular());
    let set = |body: &str| {
        let style = format!("<style>@font-face {{ font-family: Lone; src: url(data:;base64,{font}) }}</style>");
        read_with_warnings(page(&format!("{style}<g font-family='Lone' font-size='40'>{body}</g>")).as_bytes())
    };
    let (drawing, warnings) =
        set("<text y='50'>I<tspan font-weight='bold'>I</tspan><tspan font-style='italic'>I</tspan></text>");
    let [plain, bold, italic] = [0, 1, 2].map(|part| drawing.parts[part].bounds().size());
    assert_near(bold.x, plain.x + 14.4, 0.1);
    assert_near(italic.x, plain.x + 0.22 * plain.y, 0.1);
    assert_eq!(warnings, "");
    let (label, _) = set("<foreignObject width='99' height='99'><b>I</b></foreignObject>");
    assert_near(label.bounds().size().x, bold.x, 0.1);
    assert!(set("<text y='50' font-weight='bold' filter='blur(1px)'>I</text>").1.contains("no bold or italic face"));
}

#[test]
fn mutated_text_and_css_never_panic() {
    let sample = page(
        "<style>@media screen { :root { --a: calc(1em + 2px) } } g:not(.é) > *:nth-child(2n+1) { font: bold var(--a) serif;
        transform: rotate(3deg); transform-box: fill-box; fill: color-mix(in srgb, red 9%, blue) }</style>
        <g><text x='1' y='20'>fi \u{1d434}<tspan dx='1 2'>\u{644}\u{627}</tspan></text></g>
        <foreignObject width='90' height='90'><div style='display:flex;width:50px;overflow:hidden;max-height:9px'><ul><li>a-b c
        </li></ul><table border='1' width='90%'><caption>c</caption><tr><td rowspan='2'>x<sub>2</sub></td><td colspan='3'/></tr>
        </table><ol start='3' type='i'><li style='border:1px dashed;text-align:justify;word-break:break-all'>\u{5d0}b <b
        style='padding:2px;white-space:pre'>c\td</b><svg width='2ex'/></li></ol></div></foreignObject>",
    );
    kinora_fuzz::run(600, |random| {
        let bytes = kinora_fuzz::damage(random, &[&sample], &["1e30", "-", "(", ")", "'", "}", "é", "var(--a)", "0"]);
        if let Ok(drawing) = sources::drawing(&bytes, Gamma::Linear) {
            assert_eq!(raster::rasterise(&[&drawing], [16, 16]).len(), 256);
        }
    });
}
