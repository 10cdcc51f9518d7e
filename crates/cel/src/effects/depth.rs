//! Pseudo-3D: the drawing leaves its plane, and is seen in perspective. Depth runs toward the eye.

use super::Result;
use super::context::{EffectContext, about, bulk, scaling, smooth_step};
use super::cut::{self, HalfPlane};
use super::placement::shift;
use super::shading::shade;
use super::table::{AXIS, Kind, PIVOT, Parameter, Sort, amount, figure, number, pair, span};
use crate::plane::{bearing, direction};
use crate::{Colour, Drawing, EffectError, FillRule, GradientShape, Outline, Paint, Part};
use glam::{DMat2, DVec2, DVec3};
use kinora_base::{axis_rotation, math};
use std::f64::consts::{PI, TAU};

const EYE: Parameter = number("eye", 3.0, "the viewing distance").at_least(0.1);
const BACK: Parameter = figure("back", "a drawing for the other side");
const BACK_COLOUR: Parameter = Parameter::new("color", Sort::Colour, "a colour for the other side");
const WRAP: Parameter = amount("wrap", 0.0, "how many degrees its width spans").within(0.0, 360.0);
const TURN: Parameter = amount("turn", 0.0, "degrees to the right");
const SHADE: Parameter = number("shade", 0.7, "how much darker it gets where it turns away").within(0.0, 1.0);
/// Shading is worked out at this many steps round a curve.
const SHADE_STEPS: u32 = 24;

pub(super) const KINDS: &[Kind] = &[
    Kind::new(
        "flip",
        "Turns like a card about the upright through the pivot.",
        &[
            amount("angle", 0.0, "degrees; the right side comes forward").shown("160"),
            PIVOT,
            BACK.shown("Other"),
            BACK_COLOUR,
            EYE.shown("2"),
            AXIS,
        ],
        flip,
    )
    .historical(),
    Kind::new(
        "tumble",
        "Rotates about any line in space, with each part at its own depth.",
        &[
            amount("angle", 0.0, "degrees").shown("200"),
            Parameter::new("about", Sort::Vector(3), "the line's direction; z is toward the eye")
                .or([1.0, 1.0, 0.0, 0.0, 0.0]),
            Parameter::new("depths", Sort::Numbers, "how far forward each part is; the last serves for the rest")
                .shown("{ -0.1, 0, 0.15 }"),
            PIVOT,
            EYE,
        ],
        tumble,
    )
    .historical(),
    Kind::new(
        "sphere",
        "Lays the drawing on a globe, and hides the far side.",
        &[WRAP.shown("150"), TURN.shown("50"), EYE, AXIS, SHADE],
        |fx, drawing| wrap(fx, drawing, true),
    )
    .historical(),
    Kind::new(
        "drum",
        "Lays the drawing round an upright cylinder, like a label on a can.",
        &[WRAP.shown("170"), TURN.shown("-50"), EYE, AXIS, SHADE],
        |fx, drawing| wrap(fx, drawing, false),
    ),
    Kind::new(
        "curl",
        "Rolls the right edge up and over: a page turn.",
        &[
            amount("progress", 0.0, "at 1 the roll has reached the left edge").at_least(0.0).shown("0.6"),
            span("radius", 0.08, "of the roll"),
            BACK,
            BACK_COLOUR.shown("rgb <0.05, 0.45, 0.8>"),
            EYE,
            AXIS.shown("-25"),
            SHADE,
        ],
        curl,
    ),
    Kind::new(
        "pleat",
        "Folds into upright strips, tilted in turn toward and away: a concertina.",
        &[
            amount("angle", 0.0, "the tilt of each strip, in degrees").within(-90.0, 90.0).shown("55"),
            number("count", 6.0, "strips").within(1.0, 1000.0),
            number("shade", 0.5, "how much darker every second strip gets").within(0.0, 1.0),
            EYE.shown("1"),
            AXIS,
        ],
        pleat,
    ),
    Kind::new(
        "extrude",
        "Sweeps the outlines back toward a vanishing point, and fills the walls: block letters.",
        &[
            amount("depth", 0.0, "how far back").at_least(0.0).shown("0.4"),
            pair("toward", [2.0, 2.0], "the place of the vanishing point"),
            Parameter::new("color", Sort::Colour, "for the walls; without it they are a darker shade of each part"),
            EYE,
        ],
        extrude,
    ),
    Kind::new(
        "shadow",
        "Adds a flat copy, cast on the ground from the base line.",
        &[
            amount("length", 0.0, "in heights; a negative one falls forward").shown("-0.4"),
            number("slant", 1.0, "how far right it goes for each unit of its length"),
            Parameter::new("color", Sort::Colour, "of the shadow").or([0.0, 0.0, 0.0, 0.0, 0.5]),
            AXIS,
        ],
        shadow,
    ),
];

/// What comes nearer than a twentieth of the viewing distance is held there.
fn seen(point: DVec3, eye: f64) -> DVec2 {
    point.truncate() * (eye / (eye - point.z).max(eye / 20.0))
}

fn paint_flat(drawing: &mut Drawing, colour: Colour) {
    drawing.recolour(|old| Colour { alpha: old.alpha, ..colour });
    drawing.fade(colour.alpha.into());
}

fn darken(drawing: &mut Drawing, share: f64) {
    drawing.recolour(|old| Colour { rgb: old.rgb * (1.0 - share as f32), ..old });
}

/// The other side, as it would show through from the front.
fn reverse(fx: &EffectContext, front: &Drawing) -> Result<Drawing> {
    let mut back = front.clone();
    if fx.is_given("back") {
        back.parts = fx.drawing("back")?.parts;
        back.transform(&about(DVec2::ZERO, scaling(-1.0, 1.0)));
    } else {
        back.parts.reverse();
    }
    if fx.is_given("color") {
        paint_flat(&mut back, fx.colour("color"));
    }
    Ok(back)
}

fn flip(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (turn, eye) = (direction(fx.angle("angle")), fx.length("eye"));
    if turn.x < 0.0 && (fx.is_given("back") || fx.is_given("color")) {
        *drawing = reverse(fx, drawing)?;
    }
    fx.bend_about(drawing, fx.place("pivot"), |p| seen(DVec3::new(p.x * turn.x, p.y, p.x * turn.y), eye))
}

fn tumble(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let line = DVec3::from_slice(&fx.parts("about")).try_normalize().ok_or_else(|| fx.error(EffectError::ZeroAxis))?;
    let (turn, eye, depths) = (axis_rotation(line, fx.angle("angle")), fx.length("eye"), fx.list("depths"));
    let depth = |index: usize| depths.get(index).or(depths.last()).map_or(0.0, |depth| depth[0] * fx.side);
    let mut levels: Vec<_> =
        std::mem::take(&mut drawing.parts).into_iter().enumerate().map(|(i, part)| (depth(i), part)).collect();
    // The levels stay parallel, so the farthest from the eye along their normal is behind.
    let eye_level = turn.z_axis.z * eye;
    levels.sort_by(|a, b| (b.0 - eye_level).abs().total_cmp(&(a.0 - eye_level).abs()));
    for level in levels.chunk_by(|a, b| a.0 == b.0) {
        let (depth, mut parts) =
            (level[0].0, Drawing { parts: level.iter().map(|(_, part)| part.clone()).collect(), rest: drawing.rest });
        // Nearer levels are made smaller, so that all look as drawn until they turn.
        fx.bend_about(&mut parts, fx.place("pivot"), |p| seen(turn * (p * (1.0 - depth / eye)).extend(depth), eye))?;
        drawing.parts.append(&mut parts.parts);
        fx.afford(drawing.parts.len() as f64)?;
    }
    Ok(())
}

fn wrap(fx: &EffectContext, drawing: &mut Drawing, is_globe: bool) -> Result<()> {
    if fx.angle("wrap") < 1e-6 {
        return Ok(());
    }
    let (radius, eye) = (fx.size.x / fx.angle("wrap"), fx.length("eye"));
    let horizon = math::acos(radius / (radius + eye));
    let sides = if is_globe {
        let rim = |corner: i32| {
            let way = direction(TAU * f64::from(corner) / 48.0) * math::sin(horizon);
            DVec2::new(math::atan2(way.x, math::cos(horizon)), math::asin(way.y)) * radius
        };
        (0..48).map(|corner| HalfPlane::left_of(rim(corner), rim(corner + 1))).collect()
    } else {
        HalfPlane::strip(-horizon * radius, horizon * radius).to_vec()
    };
    let mut sheet = Drawing { parts: std::mem::take(&mut drawing.parts), rest: drawing.rest };
    // A sheet may come round into view from either side.
    shift(&mut sheet, DVec2::X * (fx.angle("turn").rem_euclid(TAU) * radius))?;
    for _ in 0..2 {
        drawing.parts.append(&mut cut::before_fold(fx, &sheet, &sides).parts);
        shift(&mut sheet, DVec2::X * (-TAU * radius))?;
    }
    fx.bend(drawing, |p| {
        let angles = (p / radius).clamp(DVec2::splat(-horizon), DVec2::splat(horizon));
        let (across, up) =
            (direction(angles.x), if is_globe { direction(angles.y) } else { DVec2::new(1.0, p.y / radius) });
        seen(DVec3::new(up.x * across.y, up.y, up.x * across.x - 1.0) * radius, eye)
    })?;
    // The light is at the eye.
    let darkness = |step: i32| {
        let normal = direction(horizon * f64::from(step) / f64::from(SHADE_STEPS));
        let place = DVec3::new(normal.y, 0.0, normal.x - 1.0) * radius;
        let facing = (DVec3::Z * eye - place).normalize().dot(DVec3::new(normal.y, 0.0, normal.x));
        (seen(place, eye).x, fx.number("shade") * (1.0 - facing * facing))
    };
    let last = SHADE_STEPS as i32;
    let (shape, first) =
        if is_globe { (GradientShape::Radial { focus: DVec2::ZERO }, 0) } else { (GradientShape::Linear, -last) };
    shade(drawing, shape, (first..=last).map(darkness).collect());
    Ok(())
}

fn curl(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (radius, eye) = (fx.length("radius"), fx.length("eye"));
    let crease = (0.5 - fx.number("progress")) * fx.size.x;
    let mut back = reverse(fx, drawing)?;
    if !fx.is_given("back") && !fx.is_given("color") {
        darken(&mut back, 0.35);
    } else if !fx.is_given("back") {
        // The colour is for the fills. Their strokes go on round the fold.
        for (part, front) in
            back.parts.iter_mut().zip(drawing.parts.iter().rev()).filter(|(part, _)| part.fill.is_some())
        {
            part.stroke.clone_from(&front.stroke);
        }
    }
    let rolled = |p: DVec2| {
        let angle = (p.x - crease) / radius;
        let roll = direction(angle.clamp(0.0, PI));
        let x = crease + radius * (roll.y + angle.min(0.0) - (angle - PI).max(0.0));
        seen(DVec3::new(x, p.y, radius * (1.0 - roll.x)), eye)
    };
    // The fold is where the line of sight grazes the roll.
    let to_axis = DVec2::new(eye - radius, crease);
    let fold = (bearing(to_axis) + math::acos(-(radius / to_axis.length()).min(1.0))).clamp(0.0, PI);
    let [beyond, before] = HalfPlane::strip(crease + fold * radius, crease + fold * radius);
    // The front darkens as it runs under the roll, and the back as it curves down to the fold.
    let strength = fx.number("shade") * (fx.number("progress") * fx.size.x / radius).min(1.0);
    for (mut side, kept, lit) in [(std::mem::take(drawing), before, fold - PI), (back, beyond, PI)] {
        side = cut::before_fold(fx, &side, &[kept]);
        fx.bend(&mut side, rolled)?;
        let darkness = |step: u32| {
            let share = f64::from(step) / f64::from(SHADE_STEPS);
            (rolled(DVec2::X * (crease + radius * (lit + (fold - lit) * share))).x, strength * smooth_step(share))
        };
        shade(&mut side, GradientShape::Linear, (0..=SHADE_STEPS).map(darkness).collect());
        drawing.rest = side.rest;
        drawing.parts.append(&mut side.parts);
    }
    Ok(())
}

fn pleat(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (tilt, count, eye) = (direction(fx.angle("angle")), fx.count("count"), fx.length("eye"));
    fx.afford(bulk(drawing) * count as f64)?;
    let mut shaded = drawing.clone();
    cut::prepare(fx, &mut shaded);
    darken(&mut shaded, fx.number("shade") * tilt.y.abs());
    // The dark strips lie over the whole sheet, so that no gap shows at a fold.
    for index in (1..count).step_by(2).filter(|_| fx.is_on("shade")) {
        drawing.parts.append(&mut cut::strip(&shaded, fx.size.x, index, count).parts);
    }
    let width = fx.size.x / count as f64;
    fx.bend(drawing, |p| {
        let rise = 0.5 - ((fx.fractions(p).x * count as f64).rem_euclid(2.0) - 1.0).abs();
        seen(DVec3::new(p.x * tilt.x, p.y, rise * width * tilt.y), eye)
    })
}

fn extrude(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (toward, share) = (fx.place("toward"), fx.number("depth") / (fx.number("depth") + fx.number("eye")));
    let mut walls = drawing.clone();
    walls.flatten(fx.moment.tolerance);
    fx.afford(4.0 * bulk(&walls))?;
    for part in &mut walls.parts {
        // A run of edges that face the same way makes one wall. All walls run anticlockwise, so they add up.
        let mut outlines = Vec::new();
        for outline in &part.outlines {
            let edges: Vec<_> = outline
                .edges()
                .map(|(start, _, end)| (start, end, (end - start).perp_dot(toward - start) > 0.0))
                .collect();
            for run in edges.chunk_by(|a, b| a.2 == b.2) {
                let mut points: Vec<DVec2> = [run[0].0].into_iter().chain(run.iter().map(|edge| edge.1)).collect();
                points.extend(points.clone().iter().rev().map(|point| point.lerp(toward, share)));
                if !run[0].2 {
                    points.reverse();
                }
                outlines.push(Outline::polygon(points));
            }
        }
        let paint = part
            .fill
            .take()
            .or(part.stroke.take().map(|stroke| stroke.paint))
            .filter(|paint| !matches!(paint, Paint::Image(..)));
        *part =
            Part { rule: FillRule::NonZero, fill: Some(paint.unwrap_or(Paint::Plain)), ..part.with_outlines(outlines) };
    }
    if fx.is_given("color") {
        paint_flat(&mut walls, fx.colour("color"))
    } else {
        darken(&mut walls, 0.6)
    }
    drawing.parts.splice(..0, walls.parts);
    Ok(())
}

fn shadow(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (length, mut shadow) = (fx.number("length"), drawing.clone());
    let cast = DMat2::from_cols(DVec2::X, DVec2::new(fx.number("slant") * length.abs(), length));
    shadow.transform(&about(DVec2::new(0.0, -fx.size.y / 2.0), cast));
    paint_flat(&mut shadow, fx.colour("color"));
    drawing.parts.splice(..0, shadow.parts);
    Ok(())
}
