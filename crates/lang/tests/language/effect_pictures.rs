//! What the effects on paint and pixels show.

use crate::effects::job;
use kinora_base::Gamma;
use kinora_cel::effects::manual::PROPS;
use kinora_cel::raster::{Pixel, rasterise};
use kinora_cel::{DVec2, Drawing, sources, svg};

const CARD: &str = "outline { <300, 300>, <700, 300>, <700, 700>, <300, 700> }";

fn draw(drawing: &str) -> Drawing {
    job(PROPS, drawing, 100).at(0.5).drawing()
}

/// The picture is 100 by 100, so that a pixel is 10 units wide.
fn pixels(drawing: &str) -> Vec<Pixel> {
    rasterise(&[&draw(drawing)], [100, 100])
}

fn at(pixels: &[Pixel], [x, y]: [usize; 2]) -> Pixel {
    pixels[(99 - y / 10) * 100 + x / 10]
}

fn ink(pixels: &[Pixel]) -> f32 {
    pixels.iter().map(|pixel| pixel[3]).sum()
}

fn difference(a: &[Pixel], b: &[Pixel]) -> f32 {
    a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn a_blur_keeps_its_ink_and_spreads_it_as_a_gaussian_does() {
    for (radius, deviation) in [(0.125, 25), (0.425, 85)] {
        let blurred = pixels(&format!("{CARD} fx blur {{ {radius} }}"));
        assert!((ink(&blurred) - 1600.0).abs() < 2.0, "{}", ink(&blurred));
        assert!((at(&blurred, [700 + deviation, 500])[3] - 0.159).abs() < 0.015, "{radius}");
    }
    // What lies outside the picture blurs into it.
    assert!(at(&pixels(&format!("{CARD} fx blur {{ 0.4 }} translate <720, 0>")), [990, 500])[3] > 0.3);
}

#[test]
fn a_glow_lies_behind_the_drawing_in_its_own_colour_or_another() {
    for (option, halo) in [("", 0), ("color rgb z", 2)] {
        let glowing = pixels(&format!("{CARD} fill rgb x fx glow {{ 0.125 {option} }}"));
        let (outside, red) = (at(&glowing, [725, 500]), [1.0, 0.0, 0.0, 1.0]);
        assert_eq!([at(&glowing, [690, 500]), at(&glowing, [900, 500])], [red, [0.0; 4]]);
        assert!((outside[3] - 2.0 * 0.159).abs() < 0.03 && (outside[halo] - outside[3]).abs() < 1e-5, "{outside:?}");
    }
    let runaway = job("", &format!("{CARD} {}", "fx glow { 0.1 } ".repeat(40)), 100).at(0.0);
    assert!(runaway.error().message.contains("million points"), "{}", runaway.error());
}

#[test]
fn blurs_glows_shading_and_writing_look_the_same_as_svg() {
    for call in ["blur { 0.1 }", "glow { 0.1 }", "glow { 0.1 color rgb y }", "sphere { 170 }", "write { 0.5 }"] {
        let drawing = draw(&format!("text \"ok\" size 600 fill rgb <1, 0.5, 0> fx {call}"));
        let read = sources::drawing(svg::Document::of_drawing(&drawing, Gamma::Srgb).as_bytes(), Gamma::Srgb).unwrap();
        let [own, read] = [drawing, read].map(|drawing| rasterise(&[&drawing], [100, 100]));
        assert!(difference(&own, &read) < 0.2, "{call}: {}", difference(&own, &read));
        assert!((ink(&own) / ink(&read) - 1.0).abs() < 0.03, "{call}: {} {}", ink(&own), ink(&read));
    }
}

#[test]
fn writing_only_adds_ink_from_left_to_right_and_ends_without_a_jump() {
    let written = |progress: f64| pixels(&format!("text \"H8i\" size 500 fx write {{ {progress} }}"));
    let (whole, mut before) = (written(1.0), written(0.0));
    assert_eq!(ink(&before), 0.0);
    for step in 1..=20 {
        let now = written(f64::from(step) / 20.0 - 1e-6);
        assert!(now.iter().zip(&before).all(|(now, before)| now[3] > before[3] - 0.1), "{step}");
        assert!((0.01..0.12).contains(&((ink(&now) - ink(&before)) / ink(&whole))), "{step}");
        assert!(step > 4 || now.chunks(100).all(|row| ink(&row[50..]) == 0.0), "{step}");
        before = now;
    }
    assert!(difference(&before, &whole) < 0.05);
}

#[test]
fn a_fill_is_outlined_before_it_shows_and_is_never_cut_by_a_chord() {
    for effect in ["trim", "write"] {
        let [half, most] = [0.5, 0.85].map(|share| pixels(&format!("{CARD} fx {effect} {{ {share} }}")));
        assert!(at(&half, [650, 350])[3] == 0.0 && at(&half, [700, 500])[3] > 0.1, "{effect}");
        assert!([[320, 320], [650, 650]].iter().all(|&place| (at(&most, place)[3] - 0.5).abs() < 0.01), "{effect}");
    }
}

#[test]
fn curved_sheets_darken_toward_their_folds_and_keep_their_strokes_there() {
    for call in ["drum { 300", "sphere { 300", "curl { 0.5 radius 0.15 color rgb 1"] {
        let [shaded, flat] = ["", "shade 0"].map(|shade| pixels(&format!("{CARD} fx {call} {shade} }}")));
        let fold = (0..100).rev().map(|x| x * 10).find(|&x| at(&flat, [x, 500])[3] == 1.0).unwrap();
        assert!(at(&flat, [fold, 500])[0] == 1.0 && at(&shaded, [fold, 500])[0] < 0.6, "{call}");
        assert!(at(&shaded, [490, 500])[0] > 0.9, "{call}");
        let inked = pixels(&format!("{CARD} fill rgb 1 stroke rgb 0, 50 fx {call} }}"));
        assert_eq!(at(&inked, [fold, 500]), [0.0, 0.0, 0.0, 1.0], "{call}");
    }
}

#[test]
fn what_lands_on_a_floor_keeps_some_thickness() {
    let landed = draw(&format!("{CARD} fx floor {{ 0.4 spread 1 }}"));
    let (bounds, outline) = (landed.bounds(), &landed.parts[0].outlines[0]);
    assert!((bounds.min.y - 460.0).abs() < 1e-6 && bounds.max.x > 800.0, "{bounds:?}");
    assert_ne!(outline.winding(DVec2::new(760.0, 462.0)), 0);
}

#[test]
fn shards_that_have_not_parted_show_no_seams() {
    let shards = pixels(&format!("{CARD} fill rgb x stroke rgb z, 60 fx shatter {{ 0 }} fx explode {{ 1e-9 }}"));
    for place in (29..71).flat_map(|x| (29..71).map(move |y| [x * 10, y * 10])) {
        let is_stroke = place.iter().any(|at| !(320..680).contains(at));
        assert!(at(&shards, place)[3] > 0.98 && (!is_stroke || at(&shards, place)[2] > 0.6), "{place:?}");
    }
}

#[test]
fn bones_go_along_with_earlier_effects_and_keyed_moves() {
    let leg = "#declare Leg = drawing { outline { open <500, 800>, <560, 550>, <500, 300> } }";
    for (before, bones) in [
        ("fx pan { 0 dy -0.3 }", "Leg"),
        ("fx pan { 0 dy -0.3 }", "drawing { Leg fx pan { 0 dy -0.3 } }"),
        ("translate From (0, 0) To (1, <0, -300>)", "Leg"),
        ("fx zoom { 0.8 } fx pan { 0 dy -0.2 }", "Leg"),
        ("fx pan { 0 dy -0.1 } translate <0, -100>", "drawing { Leg translate <0, -100> }"),
    ] {
        let call = format!("Leg {before} fx reach {{ 1 bones {bones} target <500, 300> falloff 50 }}");
        let drawing = job(leg, &call, 100).at(0.5).drawing();
        let points = &drawing.parts[0].outlines[0].points;
        let [hip, foot] = [points[0], points[points.len() - 1]];
        assert!(foot.distance(DVec2::new(500.0, 300.0)) < 1.0 && (hip.y - 650.0).abs() < 1.0, "{call}: {hip} {foot}");
    }
}
