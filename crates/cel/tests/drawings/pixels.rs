//! Fills, strokes, layers and images.

use super::*;
use kinora_cel::{Bitmap, Cap, DAffine2, FillRule, Join, Layer, Matte, Rect, Shows, Stroke};
use std::f64::consts::PI;

/// Returns the edges that a ray to the right crosses, and their sum by direction.
fn crossings(outlines: &[Outline], place: DVec2) -> (usize, i32) {
    let edges = outlines.iter().flat_map(Outline::edges).filter(|(a, _, b)| (a.y > place.y) != (b.y > place.y));
    let crossed = edges.filter(|(a, _, b)| a.x + (place.y - a.y) / (b.y - a.y) * (b.x - a.x) > place.x);
    crossed.fold((0, 0), |(count, sum), (a, _, b)| (count + 1, sum + if b.y > a.y { 1 } else { -1 }))
}

#[test]
fn fills_agree_with_a_crossing_count() {
    let (mut random, mut judged) = (fastrand::Rng::with_seed(6), 0);
    for round in 0..40 {
        let mut outline = || {
            Outline::polygon(
                (0..random.usize(3..9)).map(|_| DVec2::new(random.f64(), random.f64()) * 1600.0 - 300.0).collect(),
            )
        };
        let (outlines, rule) = (vec![outline(), outline()], [FillRule::EvenOdd, FillRule::NonZero][round % 2]);
        let drawing = Drawing::new(vec![Part { rule, ..Part::plain(outlines.clone()) }]);
        for (index, pixel) in pixels(&drawing).iter().enumerate() {
            let place = DVec2::new((index % 100) as f64 * 10.0 + 5.0, 995.0 - (index / 100) as f64 * 10.0);
            let is_near = |(a, _, b): (DVec2, _, DVec2)| {
                a.lerp(b, ((place - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)).distance(place) < 7.2
            };
            if !outlines.iter().flat_map(Outline::edges).any(is_near) {
                let (count, sum) = crossings(&outlines, place);
                let is_inside = if rule == FillRule::EvenOdd { count % 2 == 1 } else { sum != 0 };
                assert_eq!(pixel[3], f32::from(is_inside), "round {round} at {place}");
                judged += 1;
            }
        }
    }
    assert!(judged > 300_000);
}

#[test]
fn even_odd_groups_fill_what_their_part_does() {
    let ring = |low: f64, high: f64, rim: f64| {
        let mut hole = square(low + rim, high - rim);
        hole.points.reverse();
        [square(low, high), hole]
    };
    let target = [ring(100.0, 900.0, 100.0), ring(300.0, 700.0, 100.0)].concat();
    let chain = (0..600).map(f64::from).flat_map(|link| ring(link * 100.0, link * 100.0 + 80.0, 20.0)).collect();
    for outlines in [target, chain] {
        let part = Part { rule: FillRule::NonZero, ..Part::plain(outlines) };
        let groups = Drawing::new(part.even_odd_groups().unwrap().into_iter().map(Part::plain).collect());
        assert_eq!(greatest_difference(&groups, &Drawing::new(vec![part])), 0.0);
    }
}

#[test]
fn edge_pixels_hold_the_area_that_is_covered() {
    let triangle = Outline::polygon(points(&[[103.3, 207.7], [861.9, 251.2], [444.4, 902.1]]));
    assert_near(covered(&shape(vec![triangle.clone()])), triangle.area(), 5.0);
    assert_eq!(pixel_at(&shape(vec![square(202.5, 800.0)]), [200, 500])[3], 0.75);
}

#[test]
fn shapes_far_larger_than_the_picture_or_undefined_are_harmless() {
    assert_eq!(covered(&shape(vec![square(-1e12, 1e12)])), 1e6);
    let odd = Outline::polygon(points(&[[f64::NAN, 0.0], [f64::INFINITY, 5.0], [1e300, -1e300]]));
    let stroke = Some(Stroke::round(Paint::Plain, 5.0));
    assert_eq!(covered(&Drawing::new(vec![Part { stroke, ..Part::plain(vec![odd, Outline::default()]) }])), 0.0);
}

#[test]
fn strokes_cover_what_their_caps_and_joins_say() {
    let stroked = |outline: &Outline, cap, join| {
        let stroke = Some(Stroke { paint: Paint::Plain, width: 100.0, cap, join });
        covered(&Drawing::new(vec![Part { outlines: vec![outline.clone()], stroke, ..Part::default() }]))
    };
    let (line, frame) = (Outline::line(points(&[[200.0, 500.0], [800.0, 500.0]])), square(300.0, 700.0));
    assert_near(stroked(&line, Cap::Butt, Join::Round), 60_000.0, 1.0);
    assert_near(stroked(&line, Cap::Square, Join::Round), 70_000.0, 1.0);
    assert_near(stroked(&line, Cap::Round, Join::Round), 60_000.0 + PI * 2500.0, 80.0);
    assert_near(stroked(&frame, Cap::Butt, Join::Mitre(4.0)), 160_000.0, 1.0);
    assert_near(stroked(&frame, Cap::Butt, Join::Bevel), 155_000.0, 1.0);
    assert_near(stroked(&frame, Cap::Butt, Join::Round), 150_000.0 + PI * 2500.0, 80.0);
}

#[test]
fn a_hatch_covers_half_the_fill_and_keeps_out_of_holes() {
    let ring = Part::plain(vec![square(110.0, 890.0), square(390.0, 610.0)]);
    let hatched = Drawing::new(vec![ring.hatched(20.0, 90.0, 1.0, 1000).unwrap()]);
    assert_near(covered(&hatched), (780.0 * 780.0 - 220.0 * 220.0) / 2.0, 100.0);
    assert_eq!(pixel_at(&hatched, [500, 500])[3], 0.0);
}

#[test]
fn a_faded_drawing_still_hides_its_own_parts() {
    let mut drawing = Drawing::new(vec![
        coloured(square(100.0, 600.0), [1.0, 0.0, 0.0]),
        coloured(square(400.0, 900.0), [0.0, 1.0, 0.0]),
    ]);
    drawing.fade(0.5);
    assert_eq!(pixel_at(&drawing, [500, 500]), [0.0, 0.5, 0.0, 0.5]);
}

#[test]
fn mattes_show_the_inside_or_the_outside_and_blur_keeps_the_area() {
    let through = |shows, soft| {
        let mut drawing = shape(vec![square(0.0, 1000.0)]);
        drawing.add_layer(Layer {
            matte: Some(Matte::new(shape(vec![square(300.0, 700.0)]), shows, soft)),
            ..Layer::default()
        });
        drawing
    };
    assert_eq!([covered(&through(Shows::Inside, 0.0)), covered(&through(Shows::Outside, 0.0))], [160_000.0, 840_000.0]);
    assert_near(covered(&through(Shows::Inside, 100.0)), 160_000.0, 10.0);
    assert_near(pixel_at(&through(Shows::Inside, 100.0), [300, 500])[3].into(), 0.6, 0.03);
}

#[test]
fn a_soft_matte_outside_the_picture_blurs_into_it() {
    let mut drawing = shape(vec![square(0.0, 1000.0)]);
    let mut beside = shape(vec![square(-2000.0, 2000.0)]);
    beside.transform(&DAffine2::from_translation(DVec2::new(-2045.0, 0.0)));
    drawing.add_layer(Layer { matte: Some(Matte::new(beside, Shows::Inside, 400.0)), ..Layer::default() });
    // The tail of a tent 200 to each side, from 50 out.
    assert_near(pixel_at(&drawing, [0, 500])[3].into(), 0.75 * 0.75 / 2.0, 0.005);
}

#[test]
fn a_soft_matte_shows_a_small_shape_as_it_does_a_large_one() {
    let through = |outline| {
        let mut drawing = shape(vec![outline]);
        let matte = Matte::new(shape(vec![square(300.0, 700.0)]), Shows::Inside, 170.0);
        drawing.add_layer(Layer { matte: Some(matte), ..Layer::default() });
        drawing
    };
    let [small, large] = [square(650.0, 750.0), square(0.0, 1000.0)].map(through);
    for at in [[650, 650], [740, 650], [700, 740]] {
        assert_near(pixel_at(&small, at)[3].into(), pixel_at(&large, at)[3].into(), 1e-6);
    }
}

#[test]
fn an_image_of_the_pictures_size_is_copied_exactly_and_bends_with_its_frame() {
    let own: Vec<_> = (0..10_000).map(|i| [(i % 100) as f32 / 200.0, (i / 100) as f32 / 200.0, 0.0, 0.5]).collect();
    let image = Drawing::new(vec![Part::image(
        Bitmap { width: 100, height: 100, pixels: own.clone() }.into(),
        Rect::of_picture([1, 1]),
    )]);
    assert_eq!(pixels(&image), own);
    let (mut warped, mut moved, shift) = (image.clone(), image, DVec2::new(133.0, -71.0));
    warped.warp(1.0, &|place| place + shift);
    moved.transform(&DAffine2::from_translation(shift));
    assert!(greatest_difference(&warped, &moved) < 0.002);
}

#[test]
fn threads_do_not_change_a_pixel() {
    let drawing = read(include_str!("../../../../examples/cat.svg"));
    let with = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| raster::rasterise(&[&drawing], [333, 217]))
    };
    assert_eq!(with(1), with(5));
}

#[test]
fn an_image_with_an_odd_side_keeps_its_size_when_shown_small() {
    let pixels = (0..1025).map(|column| [if column < 820 { 1.0 } else { 0.0 }; 4]).collect();
    let place = kinora_cel::Rect::around([DVec2::ZERO, DVec2::splat(1000.0)]);
    let image = Part::image(kinora_cel::Bitmap { width: 1025, height: 1, pixels }.into(), place);
    assert_near(covered(&Drawing::new(vec![image])), 800_000.0, 1500.0);
}

#[test]
fn a_stretched_matte_shows_through_strokes_and_holes_whose_outlines_lie_beside_the_shape() {
    let line = Outline::line(points(&[[0.0, 500.0], [1000.0, 500.0]]));
    let stroked = Part { outlines: vec![line], stroke: Some(Stroke::round(Paint::Plain, 200.0)), ..Part::default() };
    let holed = Part::plain(vec![square(0.0, 1000.0), square(100.0, 200.0), square(500.0, 550.0)]);
    // A quarter of the height halves the stroke's width, which so reaches 50 from the line at 125.
    for (part, lift, expected) in [(stroked, 40.0, 2000.0), (holed, 0.0, 10_000.0 - 50.0 * 12.5)] {
        let mut drawing = shape(vec![square(500.0, 700.0)]);
        let matte = Matte::new(Drawing::new(vec![part]), Shows::Inside, 0.0);
        drawing.add_layer(Layer { matte: Some(matte), ..Layer::default() });
        drawing.transform(&DAffine2::from_scale(DVec2::new(1.0, 0.25)));
        drawing.parts[0].outlines[0].transform(&DAffine2::from_translation(DVec2::Y * lift));
        let area: f32 = raster::rasterise(&[&drawing], [400, 400]).iter().map(|pixel| pixel[3] * 6.25).sum();
        assert_near(area.into(), expected, 1.0);
    }
}
