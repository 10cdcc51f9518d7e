//! Reading and writing SVG files.

use super::*;
use kinora_base::Gamma;
use kinora_cel::sources;
use kinora_cel::svg::Document;

pub fn page(body: &str) -> String {
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 100 100\">\n{body}</svg>")
}

#[test]
fn an_exported_frame_is_clipped_to_the_picture() {
    let mut frame = Document::new([1, 1], Gamma::Srgb);
    frame.add_frame(&[&shape(vec![square(-3000.0, 4000.0)])]);
    let wide = kinora_cel::raster::rasterise(
        &[&sources::drawing(frame.finish(25.0).as_bytes(), Gamma::Srgb).unwrap()],
        [12, 4],
    );
    assert_eq!([3, 4, 7, 8].map(|column| wide[12 + column][3]), [0.0, 1.0, 1.0, 0.0]);
}

const RICH: &str = r##"<style>.a { fill: url(#g) }</style>
<linearGradient id="g"><stop stop-color="red"/><stop offset="1" stop-color="blue" stop-opacity="0.5"/></linearGradient>
<radialGradient id="r" fx="0.3"><stop stop-color="white"/><stop offset="1" stop-color="green"/></radialGradient>
<clipPath id="c"><circle cx="70" cy="70" r="20"/></clipPath>
<rect class="a" x="5" y="5" width="90" height="30"/>
<g opacity="0.5" clip-path="url(#c)"><rect x="40" y="40" width="55" height="40" fill="url(#r)" stroke="#08f" stroke-width="4"/></g>
<path d="M10 50q20 40 30 0" fill="none" stroke="orange" stroke-width="3" stroke-dasharray="6 3" transform="rotate(10 20 50)"/>"##;

#[test]
fn mutated_svg_never_panics() {
    kinora_fuzz::run(300, |random| {
        let bytes = kinora_fuzz::damage(random, &[page(RICH)], &["1e30", "-0", "<g>", "</g>", "scale(0)"]);
        if let Ok(drawing) = sources::drawing(&bytes, Gamma::Linear) {
            assert_eq!(raster::rasterise(&[&drawing], [16, 16]).len(), 256);
        }
    });
}

#[test]
fn svg_is_turned_y_up_and_keeps_its_fill_rule() {
    let nested =
        |rule| read(&page(&format!("<path fill='#f00' fill-rule='{rule}' d='M10 10H50V50H10ZM20 20H40V40H20Z'/>")));
    assert_eq!(pixel_at(&nested("nonzero"), [300, 700]), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!([covered(&nested("nonzero")), covered(&nested("evenodd"))], [160_000.0, 120_000.0]);
}

#[test]
fn svg_is_cut_to_its_page_and_its_masks() {
    assert_eq!(read(&page("<rect x='200' width='9' height='9'/>")).parts.len(), 0);
    let masked = "<mask id='m'><rect width='50' height='100' fill='#fff'/><rect width='20' height='100'/></mask><rect width='100' height='100' mask='url(#m)'/>";
    assert_near(covered(&read(&page(masked))), 300_000.0, 1.0);
    let narrowed = masked.replace("id='m'", "id='m' maskUnits='userSpaceOnUse' x='0' y='0' width='40' height='50'");
    assert_near(covered(&read(&page(&narrowed))), 100_000.0, 1.0);

    let greyed = page(&masked.replace("width='20'", "width='20' fill='#333'"));
    let drawing = sources::drawing(greyed.as_bytes(), Gamma::Linear).unwrap();
    assert_near(covered(&drawing), 340_000.0, 10.0);
    assert_near(covered(&read(&Document::of_drawing(&drawing, Gamma::Linear))), 340_000.0, 10.0);
}

#[test]
fn svg_gradients_are_mixed_as_in_a_browser_whatever_the_working_space() {
    let ramp = page(
        "<linearGradient id='g'><stop/><stop offset='1' stop-color='#fff'/></linearGradient><rect width='100' height='100' fill='url(#g)'/>",
    );
    let linear = sources::drawing(ramp.as_bytes(), Gamma::Linear).unwrap();
    assert_near(Gamma::Srgb.encode(pixel_at(&linear, [300, 500])[0]).into(), 0.305, 0.005);
}

#[test]
fn colours_as_figma_and_inkscape_write_them_are_read() {
    for paint in [
        "fill='#f00' style='fill:#f00;fill:color(display-p3 0.9 0.2 0.1);fill-opacity:1;'",
        "fill='var(--fill-0, #f00)'",
        "style='fill:#ff0000 icc-color(Press, 0, 1, 1, 0)'",
    ] {
        let drawing = read(&page(&format!("<rect width='100' height='100' {paint}/>")));
        assert_eq!(pixel_at(&drawing, [500, 500]), [1.0, 0.0, 0.0, 1.0], "{paint}");
    }
}

#[test]
fn figmas_diamond_gradient_has_no_seams() {
    let quarters = ["1", "1 -1", "-1 1", "-1"].map(|mirror| {
        format!(
            "<rect width='1200' height='1200' transform='scale({mirror})' fill='url(#d)' shape-rendering='crispEdges'/>"
        )
    });
    let drawing = read(&page(&format!(
        "<g clip-path='url(#c)' data-figma-skip-parse='true'><g transform='matrix(0 .05 -.05 0 50.5 50.5)'>{}</g></g>
        <clipPath id='c'><rect x='20' y='20' width='60' height='60'/></clipPath>
        <linearGradient id='d' x2='500' y2='500' gradientUnits='userSpaceOnUse'>
        <stop stop-color='red'/><stop offset='1' stop-color='blue'/></linearGradient>",
        quarters.concat()
    )));
    assert_near(covered(&drawing), 600.0 * 600.0, 10.0);
    for place in [[500, 740], [250, 490], [750, 490], [500, 240]] {
        let [red, _, _, alpha] = pixel_at(&drawing, place);
        assert!((red - 0.5).abs() < 0.02 && alpha > 0.999, "{place:?}: {red} {alpha}");
    }
}

#[test]
fn a_non_scaling_stroke_keeps_its_width() {
    let line =
        "<path d='M1 5H9' transform='scale(10 4)' stroke='red' stroke-width='2' vector-effect='non-scaling-stroke'/>";
    assert_near(covered(&read(&page(line))), 800.0 * 20.0, 1.0);
}

#[test]
fn filters_patterns_and_blend_modes_become_images_in_their_place() {
    let shadow = "<filter id='f' x='0' y='0' width='3' height='3'><feDropShadow dx='10' dy='10' stdDeviation='0.5' flood-color='blue'/></filter>
        <g transform='translate(20 40)'><rect width='10' height='10' fill='red' filter='url(#f)'/></g><rect width='9' height='9'/>";
    let drawing = read(&page(shadow));
    assert_eq!(
        [[250, 550], [350, 450]].map(|at| pixel_at(&drawing, at).map(f32::round)),
        [[1.0, 0.0, 0.0, 1.0], [0.0, 0.0, 1.0, 1.0]]
    );
    assert!(matches!(drawing.parts[1].fill, Some(kinora_cel::Paint::Colour(_))), "the rest stays outlines");

    let stripes = "<pattern id='p' width='0.5' height='1'><rect width='5' height='20'/></pattern><rect width='20' height='20' fill='url(#p)'/>";
    assert_near(covered(&read(&page(stripes))), 20_000.0, 400.0);
    let mixed = "<g opacity='0.999'><rect width='20' height='20' fill='#ff0'/><rect width='20' height='20' fill='#0ff' style='mix-blend-mode:multiply'/></g>";
    assert_eq!(pixel_at(&read(&page(mixed)), [100, 900]).map(f32::round), [0.0, 1.0, 0.0, 1.0]);
}

#[test]
fn what_is_refused_is_named_with_its_place() {
    for (body, start) in [
        (
            "<filter id='f'><feTurbulence numOctaves='99999'/></filter><rect width='99' height='99' filter='url(#f)'/>",
            "line 2, column 1: <filter id=\"f\"> is one of too many",
        ),
        (
            "<pattern id='p' width='1' height='1'><circle r='1e9'/></pattern><rect width='9' height='9' fill='url(#p)'/>",
            "line 2, column 1: <pattern id=\"p\"> is one of too many or too large",
        ),
        ("<rect width='9' height='1e30'/>", "line 2, column 1: <rect> has a `height` past the limit of 1e12"),
        ("<g>", "bad XML"),
        (&"<g>".repeat(100_000), "line 2: elements lie over"),
    ] {
        assert!(refusal(&page(body)).starts_with(start), "{}", refusal(&page(body)));
    }
}

pub fn embedded(kind: &str, bytes: &[u8]) -> String {
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    format!("<image id='i' width='100' height='100' href='data:{kind},{escaped}'/>")
}

/// Returns one white pixel, on a screen of `side` by `side`.
pub fn gif(side: u16) -> Vec<u8> {
    let rest = b"\x80\0\0\xff\xff\xff\0\0\0,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";
    [&b"GIF89a"[..], &side.to_le_bytes(), &side.to_le_bytes(), rest].concat()
}

#[test]
fn embedded_images_are_known_by_their_bytes_and_kept_once() {
    let drawing = read(&page(&(embedded("img/png", &gif(1)) + "<use href='#i'/>")));
    assert_eq!(pixel_at(&drawing, [500, 500]), [1.0; 4]);
    let fills: Vec<_> = drawing.parts.iter().map(|part| &part.fill).collect();
    assert!(matches!(fills[..], [Some(Paint::Image(a, _)), Some(Paint::Image(b, _))] if a.ptr_eq(b)));

    let inner = |body| page(&embedded("image/svg+xml", page(body).as_bytes()));
    assert_near(covered(&read(&inner("<rect width='50' height='100'/>"))), 500_000.0, 2000.0);
    assert_eq!(read(&inner("<text y='50'>Hi</text>")).parts.len(), 2, "what is embedded stays outlines");
}

#[test]
fn a_small_svg_cannot_ask_for_endless_work() {
    // `@` is a level's number and `$` that of the level below.
    let chain = |levels: u32, level: &str, top: &str| {
        let numbered = |text: &str, n: u32| text.replace('@', &n.to_string()).replace('$', &(n - 1).to_string());
        (1..=levels).map(|n| numbered(level, n)).collect::<String>() + &numbered(top, levels + 1)
    };
    let fan = |tag: &str, attributes: &str, more: &str| {
        let shape = format!("<path d='M0 0H9V9H0' {attributes}/>");
        chain(30, &format!("{more}<{tag} id='a@' width='1' height='1'>{shape}{shape}</{tag}>"), &shape)
    };
    let square = |attributes: &str| format!("<rect width='99' height='99' {attributes}/>");
    let filtered = |body: String| format!("<filter id='f'><feOffset/></filter><g filter='url(#f)'>{body}</g>");
    for (body, words) in [
        (fan("clipPath", "clip-path='url(#a$)'", ""), "over 2 million elements"),
        (fan("mask", "style='mask: url(\"#a$\")'", ""), "over 2 million elements"),
        (fan("pattern", "class='c$'", "<style>.c@ { fill: url(#a@) }</style>"), "over 2 million elements"),
        (fan("marker", "marker-mid='url(#a$)'", ""), "over 2 million elements"),
        (chain(999, "<mask id='a@' mask='url(#a$)'/>", &square("mask='url(#a$)'")), "a chain of over 400"),
        (format!("<text>{}</text>", "ab ".repeat(20_000)), "over 2 million elements"),
        ("<path d='M0 0H99' stroke='red' stroke-dasharray='0.0001'/>".repeat(9), "over 1000000 dashes"),
        (square("style='mix-blend-mode:multiply'").repeat(2000), "too many or too large"),
        (filtered(embedded("image/gif", &gif(9000))), "too many or too large"),
    ] {
        assert!(refusal(&page(&body)).contains(words), "{}", refusal(&page(&body)));
    }
    let nested = format!("<style>a {}rect {{ fill: none }}</style>{}", "g ".repeat(15), "<g>".repeat(60));
    assert_eq!(read(&page(&(nested + &square("") + &"</g>".repeat(60)))).parts.len(), 1);
    let circular = format!("<clipPath id='a'>{0}</clipPath>{0}", square("clip-path='url(#a)'"));
    assert_near(covered(&read(&page(&circular))), 990.0 * 990.0, 1.0);
}

#[test]
fn a_saved_drawing_reads_back_the_same() {
    for working in [Gamma::Srgb, Gamma::Linear] {
        let mut drawing = sources::drawing(page(RICH).as_bytes(), working).unwrap();
        drawing.parts.push(coloured(square(-300.0, 50.0), [0.0, 1.0, 0.0]));
        let again = sources::drawing(Document::of_drawing(&drawing, working).as_bytes(), working).unwrap();
        assert!(greatest_difference(&drawing, &again) < 0.02, "{}", greatest_difference(&drawing, &again));
        assert_eq!(again.rest.min, DVec2::splat(-300.0));
    }
}

#[test]
fn an_animated_svg_writes_each_drawing_once_and_holds_equal_frames() {
    let (mut film, a, b) =
        (Document::new([4, 3], Gamma::Srgb), shape(vec![square(0.0, 5.0)]), shape(vec![square(0.0, 9.0)]));
    [&a, &a, &b, &a].iter().for_each(|drawing| film.add_frame(&[drawing]));
    let text = film.finish(2.0);
    assert_eq!((text.matches("<path").count(), text.matches("dur=\"2s\"").count()), (2, 3));
    assert!(text.contains("keyTimes=\"0;0.500000;0.750000\""));
}

#[test]
fn style_sheets_cascade() {
    let sheets = r#"<style type="text/css">#k { fill: red } .a, .b { fill: blue; font-family: "A&amp;B" } /* } */
        g > .b.c { fill: red } @media print { .a { fill: red } } .d rect { fill: red } .e { fill: red !important }
        circle { fill: red } .f { fill: red } [rx] { fill: red }</style>
        <style>.f { fill: blue }</style><style type="text/other">.a { fill: red }</style>"#;
    for (body, is_red) in [
        ("<rect class='a' fill='red' @/>", false),
        ("<rect class='a' id='k' @/>", true),
        ("<rect class='a' id='k' style='fill: blue' @/>", false),
        ("<rect class='c b' @/>", false),
        ("<g><rect class='c b' @/></g>", true),
        ("<g class='d'><rect fill='blue' @/></g>", true),
        ("<rect class='e f' style='fill: blue' @/>", true),
        ("<rect class='f' @/>", false),
        ("<rect rx='1' @/>", true),
        ("<circle r='9' cx='9' cy='9'/>", true),
    ] {
        let drawing = read(&page(&[sheets, &body.replace('@', "width='9' height='9'")].concat()));
        let Some(Paint::Colour(colour)) = drawing.parts[0].fill else { panic!("{body}") };
        assert_eq!(colour.rgb.to_array(), if is_red { [1.0, 0.0, 0.0] } else { [0.0, 0.0, 1.0] }, "{body}");
    }
}
