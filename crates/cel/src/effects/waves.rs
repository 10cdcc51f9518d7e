//! Waves and noise.

use super::Result;
use super::context::{EffectContext, scaling, smooth_step};
use super::line::Line;
use super::noise::{scatter, wander};
use super::placement::lean;
use super::table::{AT, AXIS, Kind, Parameter, TimeKind, VARIANT, amount, number, pair, span, switch};
use crate::plane::{bearing, direction};
use crate::{Drawing, Outline};
use glam::DVec2;
use kinora_base::{math, random};
use std::f64::consts::TAU;

const SIZE: Parameter = amount("size", 0.0, "the greatest shift");
const LENGTH: Parameter = span("length", 0.5, "from crest to crest");
const PHASE: Parameter = number("phase", 0.0, "in whole waves; key it to make them travel").shown("2*clock");

pub(super) const KINDS: &[Kind] = &[
    Kind::new(
        "wave",
        "Sends a wave across the drawing.",
        &[
            SIZE.shown("0.1"),
            LENGTH.shown("0.7"),
            PHASE,
            switch("pin", "hold the left edge still, like a flag's").shown("on"),
            AXIS,
        ],
        |fx, drawing| {
            let (wave, is_pinned) = (wave(fx), fx.is_on("pin"));
            fx.bend(drawing, |p| p.with_y(p.y + wave(p.x) * if is_pinned { fx.fractions(p).x } else { 1.0 }))
        },
    )
    .historical(),
    Kind::new(
        "surge",
        "Makes upright bands bunch and stretch, like a worm.",
        &[SIZE.shown("0.07"), LENGTH, PHASE, AXIS],
        |fx, drawing| {
            let wave = wave(fx);
            fx.bend(drawing, |p| p.with_x(p.x + wave(p.x)))
        },
    ),
    Kind::new(
        "ripple",
        "Spreads rings, as on a pond.",
        &[SIZE.shown("0.03"), LENGTH.shown("0.2"), PHASE, AT],
        |fx, drawing| {
            let (wave, calm) = (wave(fx), fx.length("length") / 2.0);
            fx.bend_about(drawing, fx.place("at"), |p| {
                p + p.normalize_or_zero() * (wave(p.length()) * smooth_step(p.length() / calm))
            })
        },
    ),
    Kind::new(
        "lobes",
        "Pushes the drawing out and in all round: petals, or a quivering drop.",
        &[
            amount("k", 0.0, "the greatest change in the distance from the centre, as a share of it").shown("0.16"),
            number("count", 5.0, "lobes").within(0.0, 1000.0).shown("7"),
            PHASE,
            AT,
        ],
        |fx, drawing| {
            let (k, count, phase) = (fx.number("k"), fx.count("count") as f64, fx.number("phase") * TAU);
            fx.bend_about(drawing, fx.place("at"), |p| p * (1.0 + k * math::cos(count * bearing(p) - phase)))
        },
    ),
    Kind::new(
        "wobble",
        "Squashes and leans in a dying oscillation: a jelly.",
        &[
            amount("k", 0.0, "the size of the first swing").within(-5.0, 5.0).shown("0.4"),
            number("rate", 3.0, "swings a second"),
            number("decay", 2.0, "how fast it dies: each second divides it by e to this power")
                .at_least(0.0)
                .shown("0.5"),
            pair("pivot", [0.5, 0.0], "the place that stays put"),
            number("start", 0.0, "the clock at which it is struck").timed(TimeKind::Instant),
            AXIS,
        ],
        wobble,
    )
    .historical()
    .self_animated(),
    Kind::new(
        "random",
        "Offsets each point on its own, again and again: a boiling line.",
        &[SIZE.shown("0.035"), number("hold", 2.0, "frames between changes").at_least(1.0), VARIANT],
        boil,
    )
    .historical()
    .self_animated(),
    Kind::new(
        "turbulence",
        "Displaces by noise that is smooth in space and time: flame, or heat haze.",
        &[
            SIZE.shown("0.07"),
            span("scale", 0.2, "the size of an eddy"),
            number("rate", 2.0, "changes a second"),
            VARIANT,
        ],
        |fx, drawing| {
            let (size, scale, seed) = (fx.length("size"), fx.length("scale"), fx.seed());
            let time = fx.seconds() * fx.number("rate");
            fx.bend(drawing, |p| p + wander(seed, (p / scale).extend(time)) * size)
        },
    )
    .self_animated(),
    Kind::new(
        "snap",
        "Moves outlines on to a square grid, in stair steps.",
        &[amount("cell", 0.0, "the side of a square").at_least(0.0).shown("0.07")],
        snap,
    ),
];

fn wave(fx: &EffectContext) -> impl Fn(f64) -> f64 {
    let (size, length, phase) = (fx.length("size"), fx.length("length"), fx.number("phase"));
    move |distance| size * math::sin(TAU * (distance / length - phase))
}

fn wobble(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let seconds = (fx.seconds() - fx.moment.seconds_at(fx.number("start"))).max(0.0);
    let (turns, k) = (seconds * fx.number("rate"), fx.number("k") * math::exp(-fx.number("decay") * seconds));
    let swing = direction(TAU * turns) * k;
    // The lean is a quarter of a swing late, so it waits that long to begin.
    let (height, slant) = (math::exp(-swing.y), if turns.abs() < 0.25 { 0.0 } else { -swing.x / 2.0 });
    fx.about_pivot(drawing, lean(slant) * scaling(1.0 / height, height))
}

/// Points are known by their number, not their place, so that earlier effects do not disturb the pattern.
fn boil(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (size, seed) = (fx.length("size"), random::mix(fx.seed(), fx.beat(fx.number("hold")) as u32));
    for (number, outline) in drawing.outlines_mut().enumerate() {
        let (seed, count) = (random::mix(seed, number as u32), outline.points.len());
        let offset = |index: usize| scatter(seed, (index % count) as u32) * size;
        outline.points.iter_mut().enumerate().for_each(|(index, point)| *point += offset(index));
        for (edge, handles) in outline.handles.iter_mut().enumerate() {
            *handles = handles.map(|[first, second]| [first + offset(edge), second + offset(edge + 1)]);
        }
    }
    Ok(())
}

fn snap(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (cell, mut made) = (fx.length("cell"), 0.0);
    for outline in drawing.outlines_mut().filter(|_| cell > fx.moment.tolerance) {
        let line = Line::new(outline, fx.moment.tolerance);
        made += 2.0 * line.length() / cell;
        fx.afford(made)?;
        let mut nodes: Vec<DVec2> = line.points.first().map(|&first| (first / cell).round()).into_iter().collect();
        for edge in line.points.windows(2) {
            let (start, end) = (edge[0] / cell, edge[1] / cell);
            let (mut node, last) = (start.round(), end.round());
            let step = (last - node).signum();
            for _ in 0..(last - node).abs().element_sum() as usize {
                // Of the two borders ahead, cross the one that the edge meets first.
                let wait = ((node + step / 2.0 - start) / (end - start)).abs();
                node +=
                    step * if node.y == last.y || (node.x != last.x && wait.x < wait.y) { DVec2::X } else { DVec2::Y };
                nodes.push(node);
            }
        }
        *outline = Outline::line(nodes.into_iter().map(|node| node * cell).collect());
        if line.closed {
            outline.close();
        }
    }
    Ok(())
}
