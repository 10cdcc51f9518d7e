//! Effects that move, turn and scale a drawing as a whole.

use super::Result;
use super::context::{EffectContext, about, scaling};
use super::line::Line;
use super::noise::wander;
use super::table::{AXIS, Kind, PIVOT, VARIANT, amount, figure, number, pair, span, switch};
use crate::plane::{angle_between, direction, rotation};
use crate::{Drawing, EffectError};
use glam::{DAffine2, DMat2, DVec2, DVec3};

pub(super) const KINDS: &[Kind] = &[
    Kind::new(
        "pan",
        "Shifts the drawing.",
        &[
            amount("dx", 0.0, "to the right, in widths").shown("0.25"),
            amount("dy", 0.0, "upward, in heights").shown("0.1"),
        ],
        |fx, drawing| shift(drawing, DVec2::new(fx.number("dx"), fx.number("dy")) * fx.size),
    )
    .historical(),
    Kind::new(
        "zoom",
        "Scales evenly.",
        &[
            amount("k", 1.0, "the factor").shown("1.45"),
            PIVOT,
            switch("ratio", "go from key to key by equal factors, not equal steps, as a deep zoom needs"),
        ],
        zoom,
    )
    .historical(),
    Kind::new(
        "scalex",
        "Scales the width.",
        &[amount("k", 1.0, "the factor; a negative one mirrors").shown("-1"), PIVOT],
        |fx, drawing| fx.about_pivot(drawing, scaling(fx.number("k"), 1.0)),
    )
    .historical(),
    Kind::new(
        "scaley",
        "Scales the height.",
        &[amount("k", 1.0, "the factor; a negative one mirrors").shown("0.4"), PIVOT],
        |fx, drawing| fx.about_pivot(drawing, scaling(1.0, fx.number("k"))),
    )
    .historical(),
    Kind::new(
        "spin",
        "Rotates in the plane.",
        &[amount("angle", 0.0, "degrees anticlockwise; 720 is two turns").shown("170"), PIVOT],
        |fx, drawing| fx.about_pivot(drawing, rotation(fx.angle("angle"))),
    )
    .historical(),
    Kind::new(
        "shear",
        "Leans the drawing, while the pivot's row stays put.",
        &[
            amount("k", 0.0, "how far a point moves right for each unit that it is above the pivot").shown("0.6"),
            PIVOT,
            AXIS,
        ],
        |fx, drawing| fx.about_pivot(drawing, lean(fx.number("k"))),
    ),
    Kind::new(
        "squash",
        "Scales the height and keeps the area.",
        &[amount("k", 1.0, "the factor for the height").at_least(0.001).shown("0.65"), PIVOT.shown("<0.5, 0>"), AXIS],
        |fx, drawing| fx.about_pivot(drawing, scaling(1.0 / fx.number("k"), fx.number("k"))),
    ),
    Kind::new(
        "path",
        "Shifts by the way travelled along a curve, at even speed.",
        &[
            amount("progress", 0.0, "the share of the curve's length").shown("1"),
            figure("curve", "a drawing, whose first outline is followed").required().shown("Route"),
            switch("orient", "also turn as the curve does").shown("on"),
            PIVOT,
        ],
        path,
    )
    .historical(),
    Kind::new(
        "aim",
        "Turns the drawing to face a point or another drawing.",
        &[
            amount("weight", 0.0, "1 turns all the way").shown("1"),
            pair("target", [500.0, 500.0], "a point on the plane"),
            figure("drawing", "aim at the middle of this instead").shown("Moon"),
            number("facing", 0.0, "the way that it faces as drawn, in degrees"),
            PIVOT,
        ],
        aim,
    ),
    Kind::new(
        "multiplane",
        "Shifts against a camera's pan, and less the farther away the level is, which gives parallax.",
        &[
            pair("camera", [0.0, 0.0], "the pan on the plane, the same for every level")
                .into_amount()
                .shown("<400, 0>"),
            number("depth", 0.0, "the shift is divided by 1 + depth").at_least(-0.99).shown("1.5"),
        ],
        |fx, drawing| shift(drawing, -fx.pair("camera") / (1.0 + fx.number("depth"))),
    ),
    Kind::new(
        "shake",
        "Shifts and turns by smooth noise in time.",
        &[
            amount("size", 0.0, "the greatest shift").shown("0.1"),
            amount("angle", 0.0, "the greatest turn, in degrees").shown("10"),
            span("rate", 8.0, "changes a second"),
            VARIANT,
        ],
        shake,
    )
    .self_animated(),
];

pub(super) fn shift(drawing: &mut Drawing, by: DVec2) -> Result<()> {
    drawing.transform(&DAffine2::from_translation(by));
    Ok(())
}

pub(super) fn lean(k: f64) -> DMat2 {
    DMat2::from_cols(DVec2::X, DVec2::new(k, 1.0))
}

fn zoom(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let k = match fx.track("k").filter(|_| fx.is_on("ratio")) {
        Some(track) => track.by_ratio(fx.moment.clock).ok_or_else(|| fx.error(EffectError::RatioKeys))?,
        None => fx.number("k"),
    };
    fx.about_pivot(drawing, scaling(k, k))
}

fn path(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let curve = Line::of_curve(fx)?;
    let distance = fx.number("progress") * curve.length();
    if fx.is_on("orient") {
        let heading = |distance| curve.heading(distance, curve.length() * 0.01);
        fx.about_pivot(drawing, rotation(angle_between(heading(0.0), heading(distance))))?;
    }
    shift(drawing, curve.at(distance) - curve.at(0.0))
}

fn aim(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let target = if fx.is_given("drawing") { fx.drawing("drawing")?.bounds().centre() } else { fx.point("target") };
    let angle = angle_between(direction(fx.angle("facing")), target - fx.place("pivot"));
    fx.about_pivot(drawing, rotation(angle * fx.number("weight")))
}

fn shake(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let [by, turn] = [0.0, 1.0].map(|row| wander(fx.seed(), DVec3::new(fx.seconds() * fx.number("rate"), row, 0.0)));
    drawing.transform(&about(DVec2::ZERO, rotation(turn.x * fx.angle("angle"))));
    shift(drawing, by * fx.length("size"))
}
