//! Effects that bend the plane.

use super::Result;
use super::context::{EffectContext, smooth_step};
use super::line::Line;
use super::noise::wander;
use super::table::{AT, AXIS, Kind, Parameter, Sort, VARIANT, amount, figure, number, pair, span};
use crate::plane::direction;
use crate::{Drawing, EffectError};
use glam::{DVec2, DVec3};
use kinora_base::math;

const RADIUS: Parameter = span("radius", 0.5, "how far it reaches");

const fn corner(name: &'static str) -> Parameter {
    pair(name, [0.0, 0.0], "how far that corner moves").into_amount()
}

pub(super) const KINDS: &[Kind] = &[
    Kind::new(
        "taper",
        "Narrows or widens toward the top.",
        &[amount("k", 1.0, "the factor for the width at the top").shown("0.2"), AXIS],
        |fx, drawing| {
            let k = fx.number("k");
            fx.bend(drawing, |p| p.with_x(p.x * (1.0 + (k - 1.0) * fx.fractions(p).y)))
        },
    ),
    Kind::new(
        "bendy",
        "Curves the upright through the root into an arc of the same length: a tree in the wind.",
        &[
            amount("angle", 0.0, "how far the top turns, in degrees").shown("50"),
            pair("root", [0.5, 0.0], "the place that stays put"),
            AXIS,
        ],
        bendy,
    )
    .historical(),
    Kind::new(
        "arch",
        "Lifts the middle. Uprights stay upright.",
        &[
            amount("rise", 0.0, "the lift at the top, in heights").shown("0.4"),
            amount("base", 0.0, "the lift at the bottom, in heights").shown("0.2"),
            AXIS,
        ],
        |fx, drawing| {
            let [rise, base] = ["rise", "base"].map(|name| fx.number(name) * fx.size.y);
            fx.bend(drawing, |p| {
                let DVec2 { x: u, y: v } = fx.fractions(p);
                p.with_y(p.y + 4.0 * u * (1.0 - u) * (base + (rise - base) * v))
            })
        },
    ),
    Kind::new(
        "pinch",
        "Draws in a waist, or swells a belly.",
        &[
            amount("k", 0.0, "the share of the width that is lost; a negative one swells").shown("0.65"),
            number("at", 0.5, "the height of the waist, from 0 at the bottom to 1 at the top"),
            span("width", 0.25, "how far up and down it reaches, in heights"),
            AXIS,
        ],
        |fx, drawing| {
            let [k, at, width] = ["k", "at", "width"].map(|name| fx.number(name));
            fx.bend(drawing, |p| p.with_x(p.x * (1.0 - k * bell((fx.fractions(p).y - at) / width))))
        },
    )
    .historical(),
    Kind::new(
        "twist",
        "Turns each row about the upright centre line, seen flat: a wrung ribbon.",
        &[amount("angle", 0.0, "the turn from bottom to top, in degrees").shown("330"), AXIS],
        |fx, drawing| {
            let rate = fx.angle("angle") / fx.size.y;
            fx.bend(drawing, |p| p.with_x(p.x * math::cos(rate * p.y)))
        },
    )
    .historical(),
    Kind::new(
        "swirl",
        "Rotates the middle, and less and less out to the radius.",
        &[amount("angle", 0.0, "the turn at the centre, in degrees").shown("280"), AT, RADIUS.shown("0.7")],
        |fx, drawing| {
            let (angle, radius) = (fx.angle("angle"), fx.length("radius"));
            fx.bend_about(drawing, fx.place("at"), |p| {
                let depth = (1.0 - p.length() / radius).max(0.0);
                direction(angle * depth * depth).rotate(p)
            })
        },
    ),
    Kind::new(
        "bulge",
        "Magnifies the middle like a lens.",
        &[
            amount("k", 0.0, "the extra size at the centre; from -1 to 1.25 nothing folds over").shown("1.1"),
            AT,
            RADIUS.shown("0.6"),
        ],
        |fx, drawing| {
            let (k, radius) = (fx.number("k"), fx.length("radius"));
            fx.bend_about(drawing, fx.place("at"), |p| {
                let depth = (1.0 - (p / radius).length_squared()).max(0.0);
                p * (1.0 + k * depth * depth)
            })
        },
    ),
    Kind::new(
        "pull",
        "Drags one place, and its neighbours follow.",
        &[
            amount("dx", 0.0, "to the right").shown("0.25"),
            amount("dy", 0.0, "upward").shown("0.3"),
            AT.shown("<0.9, 0.6>"),
            span("radius", 0.3, "how far it reaches"),
        ],
        |fx, drawing| {
            let (by, radius) = (DVec2::new(fx.length("dx"), fx.length("dy")), fx.length("radius"));
            fx.bend_about(drawing, fx.place("at"), |p| p + by * bell(p.length() / radius))
        },
    ),
    Kind::new(
        "hinge",
        "Rotates all that lies to the right of a place about it: an elbow or a jaw.",
        &[
            amount("angle", 0.0, "degrees anticlockwise").shown("45"),
            AT,
            span("soft", 0.2, "the width of the bend").shown("0.4"),
            AXIS,
        ],
        |fx, drawing| {
            let (angle, soft) = (fx.angle("angle"), fx.length("soft"));
            fx.bend_about(drawing, fx.place("at"), |p| direction(angle * smooth_step(p.x / soft + 0.5)).rotate(p))
        },
    ),
    Kind::new(
        "corners",
        "Moves the corners of the box, in perspective: a poster on a wall.",
        &[
            corner("lower_left").shown("<0, -0.2>"),
            corner("lower_right").shown("<-0.1, 0.2>"),
            corner("upper_right").shown("<-0.1, -0.15>"),
            corner("upper_left").shown("<0, 0.25>"),
        ],
        corners,
    ),
    Kind::new(
        "grid",
        "Displaces by a cubic B-spline lattice laid over the box.",
        &[
            amount("weight", 0.0, "the factor for all offsets").shown("1"),
            Parameter::new("offsets", Sort::Numbers, "one for each node, row by row from the lower left")
                .required()
                .shown("{ <-0.2, 0>, <0, 0.4>, 0, <0.3, 0>, <0, 0.3>, <-0.2, 0>, <-0.3, 0.2>, 0, <0.2, 0.3> }"),
            number("columns", 3.0, "nodes in a row").within(2.0, 1000.0),
            number("rows", 3.0, "rows of nodes").within(2.0, 1000.0),
        ],
        grid,
    )
    .historical(),
    Kind::new(
        "along",
        "Lays the drawing's level centre line along a curve: a snake, or text on a path.",
        &[
            amount("weight", 0.0, "1 lays it on the curve").shown("1"),
            figure("curve", "a drawing, whose first outline is followed").required().shown("Bow"),
            number("slide", 0.0, "where the left edge goes, as a share of the curve's length").shown("0.1"),
        ],
        along,
    ),
    Kind::new(
        "floor",
        "Raises a floor into the drawing. What was below is squashed onto it and spreads.",
        &[
            amount("depth", 0.0, "how far up the floor comes, in heights").shown("0.4"),
            number("spread", 0.5, "how far the sides move out for each unit that they are pushed up").shown("1"),
            AXIS,
        ],
        floor,
    ),
    Kind::new(
        "melt",
        "Lets the drawing run down in drips, as far as its base.",
        &[
            amount("drop", 0.0, "the farthest that the top can sink, in heights").shown("0.8"),
            span("drip", 0.12, "the breadth of a drip, in widths"),
            VARIANT,
            AXIS,
        ],
        melt,
    ),
    Kind::new(
        "funnel",
        "Slides the drawing down a narrowing neck into a slot: a genie.",
        &[
            amount("progress", 0.0, "at 1 it is gone").within(0.0, 1.0).shown("0.8"),
            pair("mouth", [0.5, -0.5], "the place of the slot, below the drawing").shown("<0.9, -0.3>"),
            number("width", 0.05, "the slot's width, in widths"),
            AXIS,
        ],
        funnel,
    ),
];

fn bell(x: f64) -> f64 {
    math::exp(-x * x)
}

fn bendy(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let radius = fx.size.y / fx.angle("angle");
    fx.bend_about(drawing, fx.place("root"), |p| {
        // Half angles keep a slight bend, with its huge radius, from cancelling to noise.
        let half = direction(p.y / radius / 2.0);
        half.rotate(half) * p.x + half.perp() * (2.0 * radius * half.y)
    })
}

fn corners(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let [a, b, c, d] = [("lower_left", -1, -1), ("lower_right", 1, -1), ("upper_right", 1, 1), ("upper_left", -1, 1)]
        .map(|(name, x, y)| DVec2::new(x.into(), y.into()) * fx.size / 2.0 + fx.pair(name) * fx.side);
    let (skew, right, top) = (a - b + c - d, b - c, d - c);
    let recession = DVec2::new(skew.perp_dot(top), right.perp_dot(skew)) / right.perp_dot(top);
    let (across, up) = (b * (1.0 + recession.x) - a, d * (1.0 + recession.y) - a);
    fx.bend(drawing, |p| {
        let place = fx.fractions(p);
        (a + across * place.x + up * place.y) / (1.0 + recession.dot(place)).max(0.01)
    })
}

fn grid(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (offsets, columns, rows) = (fx.list("offsets"), fx.count("columns"), fx.count("rows"));
    if offsets.len() != columns * rows {
        return Err(fx.error(EffectError::OffsetCount { offsets: offsets.len(), columns, rows }));
    }
    // The four nodes that count at a fraction of the box, with their weights.
    let nodes = |fraction: f64, count: usize| {
        let place = (fraction * (count - 1) as f64).clamp(-1.0, count as f64);
        let (t, s) = (place - place.floor(), 1.0 - (place - place.floor()));
        let weights = [s * s * s, (3.0 * t - 6.0) * t * t + 4.0, (3.0 * s - 6.0) * s * s + 4.0, t * t * t];
        [0, 1, 2, 3].map(|i| (((place.floor() + i as f64 - 1.0) as usize).min(count - 1), weights[i] / 6.0))
    };
    let weight = fx.length("weight");
    fx.bend(drawing, |p| {
        let across = nodes(fx.fractions(p).x, columns);
        let in_row = |row: usize| {
            across.iter().map(|&(i, share)| DVec2::from_slice(&offsets[row * columns + i]) * share).sum::<DVec2>()
        };
        p + nodes(fx.fractions(p).y, rows).iter().map(|&(row, share)| in_row(row) * share).sum::<DVec2>() * weight
    })
}

fn along(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (curve, weight) = (Line::of_curve(fx)?, fx.number("weight"));
    let start = fx.number("slide") * curve.length() + fx.size.x / 2.0;
    let reach = fx.size.y.min(curve.length() / 4.0) * 0.1;
    fx.bend(drawing, |p| p.lerp(curve.at(start + p.x) + curve.heading(start + p.x, reach).perp() * p.y, weight))
}

/// What lay below the floor keeps some thickness. Flattened wholly, it would show as a stray line of its stroke.
fn floor(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (level, spread) = ((fx.number("depth") - 0.5) * fx.size.y, fx.number("spread") * 2.0 / fx.size.x);
    let sunk = level - drawing.bounds().min.y.min(-fx.size.y / 2.0);
    if sunk <= 0.0 {
        return Ok(());
    }
    // All below `top` is pressed into a layer half as thick as the drawing has sunk, and the lowest part hardest.
    let top = level + sunk / 2.0;
    fx.bend(drawing, |p| {
        let below = (top - p.y).max(0.0);
        let pressed = below / (1.0 + below / (0.75 * sunk));
        let bulge = 0.7 * sunk * smooth_step(pressed / (top - level));
        DVec2::new(p.x * (1.0 + spread * bulge), p.y + below - pressed)
    })
}

fn melt(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (drop, drip, seed) = (fx.number("drop"), fx.number("drip") * fx.size.x, fx.seed());
    fx.bend(drawing, |p| {
        let sunk = drop * (0.5 + 0.5 * wander(seed, DVec3::X * (p.x / drip)).x);
        p.with_y(p.y - sunk.min(1.0) * (p.y + fx.size.y / 2.0).max(0.0))
    })
}

fn funnel(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (progress, mouth, width) = (fx.number("progress"), fx.place("mouth"), fx.number("width"));
    let (top, fall) = (fx.size.y / 2.0, fx.size.y / 2.0 - mouth.y);
    if fall <= 0.0 {
        return Err(fx.error(EffectError::MouthAtTop));
    } else if progress >= 1.0 {
        drawing.parts.clear();
    }
    // The neck forms first, and then the rows slide down it.
    let (neck, slide) = (smooth_step(progress / 0.4), ((progress - 0.2) / 0.8).max(0.0) * fall);
    fx.bend(drawing, |p| {
        let y = (p.y - slide).max(mouth.y.min(p.y));
        DVec2::new(p.x + (mouth.x + p.x * width - p.x) * neck * smooth_step((top - y) / fall), y)
    })
}
