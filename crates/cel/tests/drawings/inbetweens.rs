//! Matching and blending.

use super::*;
use kinora_base::{Content, math};
use kinora_cel::inbetween::{Equalise, Matching, between};
use kinora_cel::{DAffine2, FillRule, Stroke};

fn half_way(a: &Drawing, b: &Drawing, matching: Matching) -> Drawing {
    between(a, b, 0.5, &matching, 0.1)
}

/// Returns a lopsided blob.
fn blob(count: usize, start: f64, sense: f64) -> Outline {
    let place = |angle: f64| {
        500.0
            + DVec2::new(math::cos(angle), math::sin(angle))
                * (300.0 + 80.0 * math::sin(3.0 * angle) + 40.0 * math::cos(angle))
    };
    Outline::polygon(
        (0..count).map(|i| place(start + sense * std::f64::consts::TAU * i as f64 / count as f64)).collect(),
    )
}

#[test]
fn the_ends_are_the_two_drawings_and_are_reached_without_a_jump() {
    let (duck, cat) =
        (read(include_str!("../../../../examples/duck.svg")), read(include_str!("../../../../examples/cat.svg")));
    for equalise in [Equalise::Best, Equalise::Pad, Equalise::Split, Equalise::Even] {
        let at = |t| between(&duck, &cat, t, &Matching { equalise, ..Matching::default() }, 0.1);
        assert_eq!([at(0.0).digest(), at(1.0).digest()], [duck.digest(), cat.digest()]);
        assert!(greatest_difference(&at(1e-6), &duck) < 0.08, "{equalise:?}");
        assert!(greatest_difference(&at(1.0 - 1e-6), &cat) < 0.08, "{equalise:?}");
    }
}

#[test]
fn the_start_and_direction_are_found() {
    let (a, b) = (shape(vec![blob(90, 0.0, 1.0)]), shape(vec![blob(131, 2.5, -1.0)]));
    assert_near(covered(&half_way(&a, &b, Matching::default())) / covered(&a), 1.0, 0.005);
    assert!(covered(&half_way(&a, &b, Matching { search: false, ..Matching::default() })) < 0.4 * covered(&a));
}

#[test]
fn the_three_ways_to_equalise_differ_as_they_should() {
    let [few, many] =
        [&[[0.0, 0.0], [100.0, 0.0], [400.0, 0.0]][..], &[[0.0, 0.0], [40.0, 0.0], [80.0, 0.0], [400.0, 0.0]]]
            .map(|line| Drawing::new(vec![Part { outlines: vec![Outline::line(points(line))], ..Part::default() }]));
    let xs = |equalise| {
        half_way(&few, &many, Matching { equalise, ..Matching::default() }).parts[0].outlines[0]
            .points
            .iter()
            .map(|at| at.x.round())
            .collect::<Vec<_>>()
    };
    assert_eq!(xs(Equalise::Pad), [0.0, 20.0, 90.0, 400.0]);
    assert_eq!(xs(Equalise::Split), [0.0, 70.0, 165.0, 400.0]);
    assert_eq!(xs(Equalise::Even), [0.0, 40.0, 80.0, 100.0, 400.0]);
}

#[test]
fn corners_go_to_corners_when_a_shape_is_only_stretched() {
    let tall = shape(vec![Outline::polygon(points(&[[600.0, 900.0], [600.0, 100.0], [400.0, 100.0], [400.0, 900.0]]))]);
    let middle = half_way(&shape(vec![square(200.0, 800.0)]), &tall, Matching::default());
    assert_eq!(
        middle.parts[0].outlines[0].points,
        points(&[[300.0, 150.0], [700.0, 150.0], [700.0, 850.0], [300.0, 850.0]])
    );
}

#[test]
fn pinned_points_go_to_one_another() {
    let pins = vec![
        [DVec2::new(200.0, 200.0), DVec2::new(500.0, 200.0)],
        [DVec2::new(800.0, 800.0), DVec2::new(200.0, 800.0)],
    ];
    let a = shape(vec![square(200.0, 800.0)]);
    let middle = half_way(&a, &a, Matching { pins: pins.clone(), ..Matching::default() });
    for [from, to] in pins {
        assert!(middle.parts[0].outlines[0].points.iter().any(|at| at.abs_diff_eq(from.midpoint(to), 1e-6)));
    }
}

#[test]
fn holes_go_to_holes_whatever_their_order_and_rule_and_a_lone_one_closes() {
    let ring = shape(vec![square(200.0, 800.0), square(400.0, 600.0)]);
    let mut hole = square(300.0, 700.0);
    hole.points.reverse();
    let other = Drawing::new(vec![Part { rule: FillRule::NonZero, ..Part::plain(vec![hole, square(200.0, 800.0)]) }]);
    assert_near(covered(&half_way(&ring, &other, Matching::default())), 360_000.0 - 90_000.0, 1.0);
    assert_near(covered(&between(&ring, &other, 0.9, &Matching::default(), 0.1)), 360_000.0 - 380.0 * 380.0, 1.0);
    assert_near(covered(&half_way(&ring, &shape(vec![square(200.0, 800.0)]), Matching::default())), 350_000.0, 1.0);
}

#[test]
fn a_part_with_no_partner_grows_from_a_point_and_colours_mix() {
    let one = Drawing::new(vec![coloured(square(100.0, 900.0), [1.0, 0.0, 0.0])]);
    let two = Drawing::new(vec![
        coloured(square(100.0, 900.0), [0.0, 1.0, 0.0]),
        coloured(square(400.0, 600.0), [0.0, 0.0, 1.0]),
    ]);
    let middle = half_way(&one, &two, Matching::default());
    assert_eq!(pixel_at(&middle, [420, 500]), [0.5, 0.5, 0.0, 1.0]);
    assert_eq!(middle.parts[1].bounds().size(), DVec2::splat(100.0));
}

#[test]
fn names_pair_any_number_of_parts() {
    let part = |number: u16| Part {
        name: Some(format!("{number}th").into()),
        ..Part::plain(vec![square(number.into(), f64::from(number) + 1.0)])
    };
    let (a, b) = (Drawing::new((0..1030).map(part).collect()), Drawing::new((0..1030).rev().map(part).collect()));
    assert_eq!(half_way(&a, &b, Matching { search: false, ..Matching::default() }).bounds(), a.bounds());
}

#[test]
fn open_lines_stay_open() {
    let stroked = |outline| {
        Drawing::new(vec![Part {
            outlines: vec![outline],
            stroke: Some(Stroke::round(Paint::Plain, 5.0)),
            ..Part::default()
        }])
    };
    let line = stroked(Outline::line(points(&[[100.0, 100.0], [500.0, 900.0], [900.0, 100.0]])));
    for other in [stroked(square(200.0, 800.0)), stroked(Outline::line(points(&[[900.0, 0.0], [100.0, 0.0]])))] {
        assert!(!half_way(&line, &other, Matching::default()).parts[0].outlines[0].closed);
        assert!(!half_way(&other, &line, Matching::default()).parts[0].outlines[0].closed);
    }
}

#[test]
fn a_turning_limb_keeps_its_length_and_its_shoulder() {
    let limb = shape(vec![Outline::polygon(points(&[[0.0, -20.0], [400.0, -20.0], [400.0, 20.0], [0.0, 20.0]]))]);
    let turned = |degrees: f64| {
        let (mut limb, axis) =
            (limb.clone(), DVec2::new(math::cos(degrees.to_radians()), math::sin(degrees.to_radians())));
        limb.transform(&DAffine2::from_cols(axis, axis.perp(), DVec2::ZERO));
        limb
    };
    for degrees in [90.0, -150.0] {
        let middle = half_way(&limb, &turned(degrees), Matching { arc: true, ..Matching::default() });
        for (got, wanted) in
            middle.parts[0].outlines[0].points.iter().zip(&turned(degrees / 2.0).parts[0].outlines[0].points)
        {
            assert!(got.abs_diff_eq(*wanted, 1e-6), "{degrees}: {got} {wanted}");
        }
    }
}

#[test]
fn any_two_drawings_give_finite_points() {
    let mut random = fastrand::Rng::with_seed(3);
    let drawing = |random: &mut fastrand::Rng| {
        let outline = |random: &mut fastrand::Rng| {
            let points = (0..random.usize(0..6))
                .map(|_| DVec2::new(random.u8(0..3).into(), random.u8(0..3).into()) * 300.0)
                .collect();
            Outline { points, handles: Vec::new(), closed: random.bool() }
        };
        let part = |random: &mut fastrand::Rng| Part {
            fill: random.bool().then_some(Paint::Plain),
            ..Part::plain((0..random.usize(0..3)).map(|_| outline(random)).collect())
        };
        Drawing::new((0..random.usize(0..3)).map(|_| part(random)).collect())
    };
    for round in 0..1500 {
        let (a, b) = (drawing(&mut random), drawing(&mut random));
        let pins =
            (0..random.usize(0..3)).map(|_| [(); 2].map(|()| DVec2::new(random.f64(), random.f64()) * 600.0)).collect();
        let equalise = [Equalise::Best, Equalise::Pad, Equalise::Split, Equalise::Even][round % 4];
        let middle = half_way(&a, &b, Matching { equalise, pins, arc: random.bool(), search: random.bool() });
        assert!(middle.outlines().flat_map(|outline| &outline.points).all(|at| at.is_finite()), "round {round}");
    }
}
