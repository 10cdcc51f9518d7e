//! What holds for every row of the table of effects.

use crate::effects::{draw, flat, job};
use kinora_base::Content;
use kinora_cel::effects::manual::PROPS;
use kinora_cel::effects::{Kind, Parameter, Role, Sort, all};
use kinora_cel::{DAffine2, DVec2, Drawing, FillRule};

/// Returns how far some of the points of `a` are from the outlines of `b`, at most.
fn stray(a: &Drawing, b: &Drawing) -> f64 {
    let points = a.outlines().flat_map(|outline| &outline.points).step_by(a.point_count() / 40 + 1);
    let distance = |&point: &DVec2| {
        let to_edge = |(start, _, end): (DVec2, _, DVec2)| {
            let share = (point - start).dot(end - start) / start.distance_squared(end).max(1e-18);
            point.distance(start.lerp(end, share.clamp(0.0, 1.0)))
        };
        b.outlines().flat_map(|outline| outline.edges()).map(to_edge).fold(f64::INFINITY, f64::min)
    };
    points.map(distance).fold(0.0, f64::max)
}

/// Returns which of some scattered places are painted.
fn cover(drawing: &Drawing) -> Vec<bool> {
    let mut areas = Vec::new();
    for part in drawing.parts.iter().filter(|part| part.layers.iter().all(|layer| layer.opacity > 0.01)) {
        areas.extend(part.fill.iter().map(|_| (part.outlines.clone(), part.rule)));
        if let Some(stroke) = &part.stroke {
            areas.push((
                part.outlines.iter().flat_map(|outline| stroke.area(outline, 0.1)).collect(),
                FillRule::NonZero,
            ));
        }
    }
    let is_painted = |place| {
        areas.iter().any(|(outlines, rule)| rule.fills(outlines.iter().map(|outline| outline.winding(place)).sum()))
    };
    let mut random = fastrand::Rng::with_seed(1);
    (0..400).map(|_| DVec2::new(random.f64(), random.f64()) * 700.0 + 150.0).map(is_painted).collect()
}

/// Returns the showcase, with its first amount `share` of the way from neutral and the other amounts neutral.
fn nudged(kind: &Kind, share: f64) -> String {
    kind.call(|parameter| match (parameter.role, parameter.default_text()) {
        (Role::Amount, Some(neutral)) if parameter.name == kind.parameters[0].name => {
            format!("({neutral} + ({} - {neutral})*{share})", parameter.showcase)
        }
        (Role::Amount, _) => String::new(),
        _ => parameter.showcase.into(),
    })
}

#[test]
fn the_neutral_amount_changes_nothing_and_a_slight_one_next_to_nothing() {
    let sample = draw("Sample", 0.3);
    for kind in all().filter(|kind| kind.parameters[0].role == Role::Amount) {
        assert_eq!(draw(&format!("Sample {}", nudged(kind, 0.0)), 0.3).digest(), sample.digest(), "{}", kind.name);
        let slight = draw(&format!("Sample {}", nudged(kind, 1e-5)), 0.3);
        assert!(stray(&sample, &slight) < 2.0, "{} strays by {}", kind.name, stray(&sample, &slight));
        let changes = cover(&sample).into_iter().zip(cover(&slight)).filter(|(before, after)| before != after);
        assert!(changes.count() <= 1, "{}", kind.name);
    }
}

#[test]
fn moving_or_scaling_a_drawing_moves_or_scales_the_result() {
    let mut random = fastrand::Rng::with_seed(2);
    for kind in all() {
        let (by, clock) = (DVec2::new(random.f64(), random.f64()) * 2000.0 - 1000.0, 0.2 + 0.6 * random.f64());
        let placed = format!("<{}, {}> + 0.5*<", by.x, by.y);
        let props =
            PROPS.replace('<', &placed).replace(&format!("({placed}"), "(<").replace(&format!("rgb {placed}"), "rgb <");
        // Shards are cut through their strokes, so those have to be halved too.
        let props = props.replace(", 14 #end", ", 7 #end");
        let call = format!("Sample {}", kind.demonstration());
        let moved = flat(&job(&props, &call.replace("<400, 0>", "<200, 0>"), 2000).at(clock));
        let mut expected = draw(&call, clock);
        expected.transform(&(DAffine2::from_translation(by) * DAffine2::from_scale(DVec2::splat(0.5))));
        let worst = stray(&moved, &expected).max(stray(&expected, &moved));
        assert!(worst < 0.5 && moved.point_count() > 0, "{} strays by {worst}", kind.name);
    }
}

#[test]
fn a_frame_made_alone_equals_the_same_frame_made_in_sequence() {
    for kind in all() {
        let call = format!("Sample {}", kind.demonstration());
        let mut sequence = job(PROPS, &call, 1000);
        let [_, _, last] = [0.7, 0.1, 0.45].map(|clock| flat(&sequence.at(clock)));
        assert_eq!(last.digest(), draw(&call, 0.45).digest(), "{}", kind.name);
    }
}

#[test]
fn no_two_effects_give_the_same_frames() {
    let looks = |call: &str| {
        let mut job = job(PROPS, &format!("Sample {call}"), 300);
        [0.3, 0.65].map(|clock| {
            let outcome = job.at(clock);
            assert!(outcome.warnings.is_empty(), "{call}: {}", outcome.warnings[0]);
            let drawing = flat(&outcome);
            let length: f64 = drawing.outlines().map(|outline| outline.length()).sum();
            (cover(&drawing), (length / 50.0) as u32, drawing.parts.iter().map(|part| part.layers.digest()).max())
        })
    };
    let mut seen = vec![("no effect", looks(""))];
    for kind in all() {
        let frames = looks(&kind.demonstration());
        assert_eq!(seen.iter().find(|(_, other)| *other == frames).map(|(name, _)| name), None, "{}", kind.name);
        seen.push((kind.name, frames));
    }
}

#[test]
fn odd_drawings_and_odd_numbers_give_finite_points_or_a_refusal() {
    let drawings = [
        "Sample fx repeat { 0 }",
        "outline { <3, 4> }",
        "outline { <3, 4>, <3, 4>, <3, 4> }",
        "outline { <0, 5>, <9, 5> open } stroke rgb 1, 2",
        "outline { <0, 0>, <900, 700>, <900, 0>, <0, 700>, <0, 0>, <900, 700> }",
        "outline { <0, 0>, <1e200, 0>, <0, 1e200> } fill rgb 1",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for (kind, drawing) in all().flat_map(|kind| drawings.map(|drawing| (kind, drawing))) {
        let odd = kind.call(|parameter: &Parameter| {
            let value = [0.0f64, 1e-11, -1.0, 1.0, 90.0, 180.0, -720.0][random.usize(..7)];
            let is_numeric = matches!(parameter.sort, Sort::Number | Sort::Switch | Sort::Vector(_));
            if is_numeric && random.bool() {
                value.clamp(parameter.range[0].max(-1e9), parameter.range[1]).to_string()
            } else {
                parameter.showcase.into()
            }
        });
        for call in [kind.showcase(), odd] {
            let outcome = job(PROPS, &format!("{drawing} {call}"), 20).at(0.4);
            match &outcome.result {
                Ok(_) => assert!(
                    outcome.drawing().outlines().all(|outline| outline.points.iter().all(|point| point.is_finite()))
                ),
                Err(error) => {
                    assert!(error.to_string().contains(&format!("`fx {}` ", kind.name)), "{drawing} {call}: {error}")
                }
            }
        }
    }
}
