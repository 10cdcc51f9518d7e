//! Morphs that stay whole, split and merge, carry glyphs to their twins, and blend their mattes.

use super::breaks::{Look, fault, inbetweens, lettered, polygons, random_pairs};
use super::*;
use kinora_cel::inbetween::{Equalise, Match, Matching, between};
use kinora_cel::sources::{Lettering, text};
use kinora_cel::{DAffine2, FillRule, Layer, Matte, Shows};

fn sans(string: &str) -> Drawing {
    lettered(dejavu::sans::regular(), string)
}

fn line(string: &str) -> Drawing {
    text(dejavu::sans::regular(), string, &Lettering::default()).expect("the font has the letters").drawing()
}

fn at(a: &Drawing, b: &Drawing, t: f64) -> Drawing {
    between(a, b, t, &Matching::default(), 0.1)
}

fn fault_of(ends: [&Drawing; 2], matching: &Matching) -> Option<&'static str> {
    fault(ends.map(polygons).each_ref(), &inbetweens(ends, matching))
}

fn block([left, bottom]: [f64; 2], side: f64) -> Outline {
    let mut block = square(0.0, side);
    block.transform(&DAffine2::from_translation(DVec2::new(left, bottom)));
    block
}

#[test]
fn the_measure_sees_each_way_to_break() {
    let frame = |outlines: Vec<Outline>| polygons(&shape(outlines));
    let (mut hole, bow) =
        (square(400.0, 600.0), points(&[[200.0, 200.0], [800.0, 800.0], [800.0, 200.0], [200.0, 800.0]]));
    hole.points.reverse();
    let (solid, ring) = (frame(vec![square(200.0, 800.0)]), frame(vec![square(200.0, 800.0), hole]));
    let (two, crossed) = (frame(vec![square(100.0, 300.0), square(500.0, 700.0)]), frame(vec![Outline::polygon(bow)]));
    let judged = |end: &breaks::Frame, middle: &breaks::Frame| fault([end, end], std::slice::from_ref(middle));
    assert_eq!(judged(&ring, &ring), None);
    assert_eq!([judged(&solid, &two), judged(&two, &solid)], [Some("falls apart"), Some("runs together")]);
    assert_eq!([judged(&solid, &ring), judged(&ring, &solid)], [Some("gains a hole"), Some("loses a hole")]);
    assert!(judged(&solid, &crossed).is_some() && judged(&two, &crossed).is_some());
    assert!(
        fault_of([&sans("2"), &sans("5")], &Matching { equalise: Equalise::Even, ..Matching::default() }).is_some()
    );
}

#[test]
fn at_most_one_random_pair_of_letters_in_a_hundred_breaks() {
    let fonts = [dejavu::sans::regular(), dejavu::serif::regular()];
    let broken = random_pairs(7, 100).into_iter().zip(fonts.into_iter().cycle()).filter_map(|(pair, font)| {
        let ends = pair.map(|letter| lettered(font, &letter.to_string()));
        Some((pair, fault_of(ends.each_ref(), &Matching::default())?))
    });
    let broken: Vec<_> = broken.collect();
    assert!(broken.len() <= 1, "{broken:?}");
}

#[test]
fn a_counter_stays_whole_keeps_its_weight_and_does_not_jump() {
    for digit in 0..10 {
        let [a, b] = [digit, (digit + 1) % 10].map(|digit| sans(&digit.to_string()));
        assert_eq!(fault_of([&a, &b], &Matching::default()), None, "{digit}");
        assert!(covered(&at(&a, &b, 0.5)) > 0.85 * covered(&a).min(covered(&b)), "{digit}");
        assert!(greatest_difference(&at(&a, &b, 1e-5), &a) < 0.06, "{digit}");
        assert!(greatest_difference(&at(&a, &b, 1.0 - 1e-5), &b) < 0.06, "{digit}");
    }
}

#[test]
fn a_morph_goes_along_when_its_drawings_move_or_turn_by_arc() {
    let (mut a, mut b) = (sans("2"), sans("5"));
    assert_eq!(fault_of([&a, &b], &Matching { arc: true, ..Matching::default() }), None);
    let found = Match::new([&a, &b], &Matching::default(), false);
    let mut expected = found.blend([&a, &b], 0.5, 0.1);
    let turn = DAffine2::from_cols(DVec2::Y * 0.5, DVec2::NEG_X * 0.5, DVec2::new(800.0, 100.0));
    [&mut a, &mut b, &mut expected].into_iter().for_each(|drawing| drawing.transform(&turn));
    assert!(greatest_difference(&found.blend([&a, &b], 0.5, 0.1), &expected) < 0.05);
}

#[test]
fn overlapping_strokes_of_a_glyph_morph_as_one_shape() {
    let bar = |corners: [[f64; 2]; 2]| Outline::polygon(kinora_cel::Rect::around(points(&corners)).corners().into());
    let bars = vec![bar([[450.0, 200.0], [550.0, 800.0]]), bar([[200.0, 700.0], [800.0, 800.0]])];
    let tee = Drawing::new(vec![Part { rule: FillRule::NonZero, ..Part::plain(bars) }]);
    assert_eq!(at(&tee, &sans("S"), 0.5).outlines().count(), 1);
    assert_eq!(fault_of([&tee, &sans("S")], &Matching::default()), None);
}

#[test]
fn the_dot_of_a_zero_shrinks_within_its_hole() {
    let [zero, other] = ["0", "L"].map(|string| lettered(dejavu::sans_mono::regular(), string));
    assert_eq!(zero.outlines().count(), 3);
    for t in [0.2, 0.5, 0.8] {
        let middle = at(&zero, &other, t);
        let [_, hole, dot] = &middle.parts[0].outlines[..] else { panic!("{t}") };
        assert!(dot.points.iter().all(|&place| hole.winding(place) != 0), "{t}");
    }
}

#[test]
fn one_shape_splits_into_even_pieces_and_they_merge_again() {
    let (one, corners) = (shape(vec![square(300.0, 700.0)]), [[50.0, 400.0], [400.0, 400.0], [750.0, 400.0]]);
    let apart = Drawing::new(corners.map(|corner| Part::plain(vec![block(corner, 200.0)])).into());
    for three in [shape(corners.map(|corner| block(corner, 200.0)).into()), apart] {
        for (early, start) in
            [(at(&one, &three, 0.2), at(&one, &three, 1e-6)), (at(&three, &one, 0.8), at(&three, &one, 1.0 - 1e-6))]
        {
            let blots = Look::of(&polygons(&early)).blots;
            assert!(blots.len() == 3 && blots.iter().all(|blot| 5 * blot > blots.iter().sum()), "{blots:?}");
            assert!(greatest_difference(&start, &one) < 0.01);
        }
    }
}

#[test]
fn equal_glyphs_travel_to_their_twins_and_terms_stay_together() {
    let (a, b) = (line("ab+ac=7"), line("ac+ab=9"));
    // Terms that change places start slowly, so they have gone 5/32 of the way.
    let middle = at(&a, &b, 0.25);
    for (from, to) in [(0, 3), (1, 4), (2, 2), (3, 0), (4, 1), (5, 5)] {
        let [from, to] = [&a.parts[from], &b.parts[to]].map(Part::bounds);
        let is_there = |part: &Part| {
            (part.bounds().min.x - from.min.lerp(to.min, 5.0 / 32.0).x).abs() < 1.5
                && part.bounds().size().abs_diff_eq(from.size(), 1e-6)
        };
        assert!(middle.parts.iter().any(is_there), "{from:?}");
    }
    // A twin is never cut up to make the glyphs beside it.
    let grown = at(&line("x"), &line("x+1"), 0.5);
    assert!(grown.parts[0].bounds().size().abs_diff_eq(line("x").bounds().size(), 1e-6));
}

#[test]
fn glyphs_that_change_places_pass_one_another_without_touching() {
    for [a, b] in [["ab", "ba"], ["x + y", "y + x"], ["ab + cd = 1", "cd + ab = 1"]].map(|pair| pair.map(line)) {
        for step in 1..20 {
            assert_near(covered(&at(&a, &b, f64::from(step) / 20.0)), covered(&a), 0.004 * covered(&a));
        }
    }
    // Those that nothing passes stay on the line.
    let [a, b] = ["ab = 1", "ba = 1"].map(line);
    assert_near(at(&a, &b, 0.5).parts[3].bounds().min.y, a.parts[3].bounds().min.y, 1e-9);
}

#[test]
fn a_stroke_swings_round_rather_than_swell() {
    for [a, b] in [["6", "7"], ["9", "L"], ["l", "N"]].map(|pair| pair.map(sans)) {
        assert!(covered(&at(&a, &b, 0.5)) < 1.2 * covered(&a).midpoint(covered(&b)));
    }
}

#[test]
fn a_detail_without_a_partner_stays_on_the_shape_that_it_touches() {
    let parts = [square(200.0, 800.0), block([700.0, 700.0], 150.0)].map(|outline| Part::plain(vec![outline]));
    let wedge = shape(vec![Outline::polygon(points(&[[200.0, 200.0], [800.0, 200.0], [200.0, 800.0]]))]);
    for t in [0.3, 0.6, 0.9] {
        let now = at(&Drawing::new(parts.to_vec()), &wedge, t);
        let [body, detail] = &now.parts[..] else { panic!("{t}") };
        assert!(detail.outlines[0].points.iter().any(|&corner| body.outlines[0].winding(corner) != 0), "{t}");
    }
}

#[test]
fn mattes_morph_and_a_lone_one_fades() {
    let through = |window: Outline, shows| {
        let mut drawing = shape(vec![square(0.0, 1000.0)]);
        drawing.add_layer(Layer { matte: Some(Matte::new(shape(vec![window]), shows, 0.0)), ..Layer::default() });
        drawing
    };
    let (small, large) = (through(square(400.0, 600.0), Shows::Inside), through(square(200.0, 800.0), Shows::Inside));
    assert_near(covered(&at(&small, &large, 0.25)), 300.0 * 300.0, 1.0);
    let (bare, holed) = (shape(vec![square(0.0, 1000.0)]), through(square(400.0, 600.0), Shows::Outside));
    assert_near(covered(&at(&small, &bare, 0.25)), 40_000.0 + 0.25 * 960_000.0, 1.0);
    assert_near(covered(&at(&bare, &holed, 0.25)), 1e6 - 0.25 * 40_000.0, 1.0);
}
