//! Effects on parts, copies and visibility.

use super::Result;
use super::context::{EffectContext, about, bulk, scaling};
use super::cut::{self, HalfPlane};
use super::noise::scatter;
use super::placement::shift;
use super::table::{AT, AXIS, Kind, PIVOT, Parameter, Sort, TimeKind, VARIANT, amount, figure, number, switch};
use crate::error::collect_all;
use crate::plane::{direction, rotation, sides};
use crate::{Colour, Drawing, Figure, Layer, Matte, Rect, Shows};
use glam::{DAffine2, DVec2};
use kinora_base::Content;
use std::f64::consts::{FRAC_PI_2, PI};

/// At this rate the limit on points allows 2 GB of images.
const PIXELS_PER_POINT: f64 = 16.0;

pub(super) const KINDS: &[Kind] = &[
    Kind::new(
        "explode",
        "Sends each part, shard or dot away from a centre, whole.",
        &[
            amount("distance", 0.0, "how far a part at the edge goes").shown("0.25"),
            number("spin", 0.0, "the most that a part turns over a distance of 1, in degrees").shown("200"),
            number("gravity", 0.0, "how far the parts have fallen at a distance of 1"),
            AT,
            VARIANT,
        ],
        explode,
    )
    .moving_pieces(),
    Kind::new(
        "shatter",
        "Cuts into shards, which are smaller near the centre. `explode` can then scatter them.",
        &[
            amount("gap", 0.0, "the width of the cracks").at_least(0.0).shown("0.035"),
            number("count", 24.0, "shards").within(1.0, 1000.0),
            AT,
            VARIANT,
        ],
        shatter,
    )
    .cutting(),
    Kind::new(
        "slice",
        "Cuts into upright strips, and slides them up and down by turns.",
        &[amount("shift", 0.0, "how far").shown("0.1"), number("count", 8.0, "strips").within(1.0, 1000.0), AXIS],
        slice,
    )
    .cutting(),
    Kind::new(
        "repeat",
        "Draws copies, each one step on from the last: rows, rosettes and tunnels.",
        &[
            amount("count", 1.0, "with the original; a fraction fades the last one in")
                .within(0.0, 10_000.0)
                .shown("6"),
            number("dx", 0.0, "the step to the right, in widths").shown("0.2"),
            number("dy", 0.0, "the step upward, in heights"),
            number("angle", 0.0, "the turn of each step, in degrees").shown("30"),
            number("scale", 1.0, "the factor of each step").shown("0.75"),
            PIVOT,
        ],
        repeat,
    ),
    Kind::new(
        "kaleido",
        "Keeps one wedge and reflects it all round.",
        &[
            amount("mirrors", 0.0, "1 gives plain symmetry").within(0.0, 500.0).shown("5"),
            AT,
            number("angle", 90.0, "of the first mirror, in degrees; the wedge lies anticlockwise from it")
                .shown("360*clock"),
        ],
        kaleido,
    ),
    Kind::drawing(
        "trail",
        "Adds fading copies of the drawing as it was at earlier times.",
        &[
            amount("count", 0.0, "copies").within(0.0, 1000.0).shown("5"),
            number("delay", 0.02, "the clock from each to the next").timed(TimeKind::Duration).shown("0.04"),
            number("fade", 0.6, "how opaque each is beside the one after").within(0.0, 1.0),
        ],
        trail,
    )
    .on_time(),
    Kind::new(
        "matte",
        "Shows only what lies inside another drawing: wipes and irises.",
        &[
            figure("drawing", "the matte, which may move").required().shown("Iris"),
            switch("invert", "show what lies outside instead"),
            number("soft", 0.0, "the width of the blurred edge").at_least(0.0),
        ],
        |fx, drawing| {
            let shows = if fx.is_on("invert") { Shows::Outside } else { Shows::Inside };
            let matte = Matte::new(fx.drawing("drawing")?, shows, fx.length("soft"));
            drawing.add_layer(Layer { matte: Some(matte), group: drawing.digest().0[0] as u32, ..Layer::default() });
            Ok(())
        },
    ),
    Kind::new(
        "fade",
        "Blends toward nothing, or toward a colour.",
        &[
            amount("amount", 0.0, "1 goes all the way").within(0.0, 1.0).shown("0.85"),
            Parameter::new("color", Sort::Colour, "to blend toward"),
        ],
        |fx, drawing| {
            let (amount, colour) = (fx.number("amount"), fx.colour("color"));
            if fx.is_given("color") {
                // Each time that this is drawn, it makes a copy of the images. One copy is always allowed.
                fx.afford(drawing.pixel_count() as f64 / PIXELS_PER_POINT * (1.0 - fx.moment.repeats.recip()))?;
                drawing.recolour(|old| old.lerp(Colour { alpha: old.alpha * colour.alpha, ..colour }, amount as f32));
            } else {
                drawing.fade(1.0 - amount);
            }
            Ok(())
        },
    )
    .historical(),
];

fn explode(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (distance, origin, seed) = (fx.number("distance"), fx.place("at"), fx.seed());
    let (spin, fall) = (fx.angle("spin") * distance, DVec2::NEG_Y * (fx.length("gravity") * distance * distance));
    let pieces = cut::pieces(fx, drawing)?;
    drawing.parts.clear();
    for (number, mut piece) in pieces.into_iter().enumerate() {
        let (centre, chance) = (piece.bounds().centre(), scatter(seed, number as u32));
        let flight = (centre - origin) * (2.0 * distance * (1.0 + 0.25 * chance.x)) + fall;
        piece.transform(&(DAffine2::from_translation(flight) * about(centre, rotation(spin * chance.y))));
        drawing.parts.append(&mut piece.parts);
    }
    Ok(())
}

fn shatter(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (count, origin, seed, gap) = (fx.count("count"), fx.place("at"), fx.seed(), fx.length("gap"));
    cut::prepare(fx, drawing);
    cut::fill_strokes(fx, drawing)?;
    // Shards that only touch let the ground through along their edges, so they overlap until a crack is a pixel wide.
    let is_opaque =
        || drawing.parts.iter().filter_map(|part| part.fill.as_ref()).all(|paint| paint.mean().alpha > 0.75);
    let gap = if gap < fx.moment.pixel() && is_opaque() { 2.0 * gap - fx.moment.pixel() } else { gap };
    fx.afford((bulk(drawing) / 4.0 + count as f64) * count as f64)?;
    // A jittered spiral by the golden angle has no clumps, and its even steps outward crowd the middle.
    let site = |index: usize| {
        let (chance, index) = (scatter(seed, index as u32), index as f64);
        let distance = (index + 0.7 + 0.5 * chance.x) / count as f64 * 0.6 * fx.side;
        origin + direction(index * PI * (3.0 - 5f64.sqrt()) + 0.6 * chance.y) * distance
    };
    let (sites, bounds): (Vec<DVec2>, _) = ((0..count).map(site).collect(), drawing.bounds());
    let whole = Drawing { parts: std::mem::take(&mut drawing.parts), rest: drawing.rest };
    for (number, &site) in sites.iter().enumerate().filter(|_| !bounds.is_empty()) {
        let mut cell = Rect { min: bounds.min - fx.side, max: bounds.max + fx.side }.corners().to_vec();
        for &other in sites.iter().filter(|&&other| other != site) {
            let inward = (site - other).normalize_or_zero();
            HalfPlane { through: site.midpoint(other) + inward * (gap / 2.0), inward }.cut_polygon(&mut cell);
        }
        let walls: Vec<_> = sides(&cell).map(|(start, end)| HalfPlane::left_of(start, end)).collect();
        if walls.len() > 2 {
            drawing.parts.extend(cut::into_piece(cut::within(&whole, &walls), number));
        }
    }
    Ok(())
}

fn slice(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (count, by) = (fx.count("count"), DVec2::Y * fx.length("shift"));
    cut::prepare(fx, drawing);
    fx.afford(bulk(drawing) * count as f64 / 4.0)?;
    let whole = Drawing { parts: std::mem::take(&mut drawing.parts), rest: drawing.rest };
    for index in 0..count {
        let mut strip = cut::strip(&whole, fx.size.x, index, count);
        shift(&mut strip, if index % 2 == 0 { by } else { -by })?;
        drawing.parts.extend(cut::into_piece(strip, index));
    }
    Ok(())
}

fn repeat(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (count, scale) = (fx.number("count"), fx.number("scale"));
    fx.afford(bulk(drawing) * count)?;
    let step = DAffine2::from_translation(DVec2::new(fx.number("dx"), fx.number("dy")) * fx.size)
        * about(fx.place("pivot"), rotation(fx.angle("angle")) * scale);
    let mut copy = Drawing { parts: std::mem::take(&mut drawing.parts), rest: drawing.rest };
    for index in 0..count.ceil() as usize {
        copy.fade(count - index as f64);
        drawing.add_in_front(cut::into_piece(copy.clone(), index));
        copy.transform(&step);
    }
    Ok(())
}

fn kaleido(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    let (mirrors, centre, first) = (fx.count("mirrors"), fx.place("at"), fx.angle("angle"));
    if mirrors == 0 {
        return Ok(());
    }
    cut::prepare(fx, drawing);
    fx.afford(bulk(drawing) * 2.0 * mirrors as f64)?;
    let wedge = PI / mirrors as f64;
    let side = |angle| HalfPlane { through: centre, inward: direction(angle) };
    let kept = cut::within(drawing, &[side(first + FRAC_PI_2), side(first + wedge - FRAC_PI_2)]);
    drawing.parts.clear();
    for part in kept.parts {
        let mut copies = Vec::new();
        for index in 0..2 * mirrors {
            let (turn, is_mirrored) = (first + 2.0 * wedge * (index / 2) as f64, index % 2 == 1);
            let mut copy = Drawing { parts: vec![part.clone()], rest: kept.rest };
            copy.transform(&about(
                centre,
                rotation(turn) * scaling(1.0, if is_mirrored { -1.0 } else { 1.0 }) * rotation(-first),
            ));
            if is_mirrored {
                copy.outlines_mut().for_each(|outline| outline.points.reverse());
            }
            copies.append(&mut copy.parts);
        }
        // Wedges of one flat colour are filled together, which leaves no seams.
        if matches!(part.fill, Some(crate::Paint::Plain | crate::Paint::Colour(_)))
            && part.layers.iter().all(|layer| layer.is_plain())
        {
            copies = vec![part.with_outlines(copies.into_iter().flat_map(|copy| copy.outlines).collect())];
        }
        drawing.parts.append(&mut copies);
    }
    Ok(())
}

fn trail(fx: &EffectContext, figure: &Figure) -> Result<Drawing> {
    let (count, delay, fade) = (fx.count("count"), fx.number("delay"), fx.number("fade"));
    let moment = fx.repeated(count + 1)?;
    let (mut drawing, mut opacity) = (figure.draw(&moment)?, 1.0);
    fx.afford(bulk(&drawing) * count as f64)?;
    let mut total = 0.0;
    let ghosts = collect_all((1..=count).map(|age| {
        opacity *= fade;
        let mut ghost = figure.draw(&moment.delayed(delay * age as f64))?;
        total += bulk(&ghost);
        fx.afford(total)?;
        ghost.fade(opacity);
        Ok(ghost.parts)
    }))?;
    let present = std::mem::take(&mut drawing.parts);
    ghosts.into_iter().rev().chain([present]).for_each(|parts| drawing.add_in_front(parts));
    Ok(drawing)
}
