//! Drawing on: lines run out along their length, and letters appear as under a pen.

use super::Result;
use super::area::boundary;
use super::context::{EffectContext, smooth_step};
use super::cut;
use super::line::Line;
use super::lines::{circle, measure};
use super::table::{Kind, amount, number, switch};
use crate::budget::afford_little;
use crate::cache::Cache;
use crate::{Colour, Drawing, FillRule, Layer, Matte, Outline, Paint, Part, Shows, Stroke};
use glam::DVec2;
use kinora_base::{Content, Shared};
use std::sync::Arc;

pub(super) const WRITE: Kind = Kind::new(
    "write",
    "Draws the parts on in turn. Letters and other thin shapes appear stroke by stroke, as under a pen. Broad shapes are \
     outlined and then filled.",
    &[
        amount("progress", 1.0, "0 shows nothing, and 1 all").within(0.0, 1.0).shown("0.05"),
        number("overlap", 0.3, "the share of a part that is still to be drawn when the next starts").within(0.0, 1.0),
        switch("outline", "outline and then fill the letters too"),
    ],
    write,
);

/// A fill comes in over this last share of its outlines' length.
const FILLING: f64 = 0.3;
/// A part is written with a pen if its mean thickness is under this share of its size.
const THIN: f64 = 0.15;
/// A shape whose edge is longer than this many times its thickness is too intricate for the pen.
const MAX_SLENDERNESS: f64 = 600.0;
/// The pen is so much wider than the stroke. Over the root of 2, it takes in square corners as it passes.
const PEN_WIDTH: f64 = 1.45;
/// The number of dabs that are kept for later frames.
const MAX_KEPT: usize = 1 << 18;

fn write(fx: &EffectContext, drawing: &mut Drawing) -> Result<()> {
    if let [lone] = &drawing.parts[..]
        && lone.glyph.is_none()
    {
        drawing.parts = cut::pieces(fx, drawing)?.into_iter().flat_map(|piece| piece.parts).collect();
    }
    // Even a dot takes a moment.
    let length = |part: &Part| {
        part.outlines.iter().map(|outline| outline.flat_length(fx.moment.tolerance)).sum::<f64>().max(fx.side * 1e-3)
    };
    let (mut spans, mut start) = (Vec::new(), 0.0);
    for length in drawing.parts.iter().map(length) {
        spans.push((start, length));
        start += length * (1.0 - fx.number("overlap"));
    }
    let now = fx.number("progress") * spans.iter().map(|(start, length)| start + length).fold(0.0, f64::max);
    for (number, (mut part, (start, length))) in std::mem::take(&mut drawing.parts).into_iter().zip(spans).enumerate() {
        let share = (now - start) / length;
        if share >= 1.0 {
            drawing.parts.push(part);
        } else if share <= 0.0 || share.is_nan() {
            // It keeps its place, for effects that count parts.
            drawing.parts.push(part.with_outlines(Vec::new()));
        } else if let Some(dabs) = pen_strokes(fx, &part) {
            let ink = Drawing::new(vec![Part { rule: FillRule::NonZero, ..Part::plain(written(&dabs, share)) }]);
            part.layers
                .insert(0, Shared::new(Layer { matte: Some(Matte::new(ink, Shows::Inside, 0.0)), ..Layer::default() }));
            drawing.parts.push(part);
        } else {
            let (mut left, mut stretches) = (share * length, Vec::new());
            for (outline, line) in part.outlines.iter().zip(measure(fx, &part)) {
                stretches.extend(if left >= line.length() { Some(outline.clone()) } else { line.stretch(0.0, left) });
                left -= line.length();
            }
            drawing.parts.extend(traced(fx, part, number, stretches, share));
        }
    }
    Ok(())
}

/// A part of which only some stretches are drawn, which come to `share` of its outlines. A fill has no ends, so it fades
/// in as the outlines near completion. Until then a thin line of its paint stands in for a missing stroke.
pub(super) fn traced(fx: &EffectContext, part: Part, number: usize, stretches: Vec<Outline>, share: f64) -> Vec<Part> {
    let filled = smooth_step((share - 1.0) / FILLING + 1.0);
    let thin = |fill: &Paint| {
        let paint = if let Paint::Image(..) = fill { Paint::Colour(fill.mean()) } else { fill.clone() };
        Stroke::round(paint, (fx.side * 0.01).min(part.bounds().size().max_element() * 0.03) * (1.0 - filled))
    };
    let stroke = part.stroke.clone().or_else(|| part.fill.as_ref().map(thin));
    let line = Part { fill: None, stroke, ..part.with_outlines(stretches) };
    let Some(mut fill) = part.fill.clone().filter(|_| filled > 0.0) else { return vec![line] };
    fill.recolour(|colour| Colour { alpha: colour.alpha * filled as f32, ..colour });
    // One name keeps the two together under effects that move pieces.
    let name = part.name.clone().or_else(|| Some(format!("traced {number}").into()));
    vec![Part { fill: Some(fill), stroke: None, name: name.clone(), ..part }, Part { name, ..line }]
}

/// One touch of a round pen.
#[derive(Clone, Copy)]
struct Dab {
    centre: DVec2,
    radius: f64,
}

/// The dabs that write a thin fill. `None` for any other part.
fn pen_strokes(fx: &EffectContext, part: &Part) -> Option<Arc<Vec<Dab>>> {
    static KEPT: Cache<Vec<Dab>> = Cache::new(MAX_KEPT, |dabs| dabs.len() + 8);
    if fx.is_on("outline") || part.stroke.is_some() || matches!(part.fill, None | Some(Paint::Image(..))) {
        return None;
    }
    let key = (&part.outlines, part.rule, part.glyph.is_some()).digest();
    KEPT.get_or_find(key, || dabs(part).ok_or(())).ok()
}

/// Dabs along the medial axis that cover a fill, in the order of writing, if it is thin.
///
/// The pen follows the edge from the upper left, as the largest disc that fits there. It skips what it has covered, so
/// each stroke is drawn once, from the side that the edge comes to first.
fn dabs(part: &Part) -> Option<Vec<Dab>> {
    // Not the picture's tolerance, so that a preview is written like the film.
    let (size, mut flat) = (part.bounds().size().max_element(), part.outlines.clone());
    flat.iter_mut().for_each(|outline| outline.flatten(size * 1e-3));
    let mut edges = boundary(size, &afford_little, flat, |winding| part.rule.fills(winding)).ok()?;
    let length: f64 = edges.iter().map(Outline::length).sum();
    let thickness = 2.0 * edges.iter().map(Outline::area).sum::<f64>() / length;
    if !(length < MAX_SLENDERNESS * thickness && (part.glyph.is_some() || thickness < THIN * size)) {
        return None;
    }
    edges.sort_by(|a, b| b.area().total_cmp(&a.area()));
    let mut samples: Vec<(DVec2, DVec2)> = Vec::new();
    for line in edges.iter().map(|edge| Line::new(edge, 0.0)) {
        let (count, first) = ((line.length() / thickness * 4.0).ceil().max(8.0), samples.len());
        let step = line.length() / count;
        let distances = (0..count as u32).map(|sample| step * f64::from(sample));
        samples.extend(distances.map(|distance| (line.at(distance), line.heading(distance, step / 8.0).perp())));
        let lateness = |sample: usize| samples[sample].0.x - samples[sample].0.y;
        let start = (first..samples.len()).min_by(|&a, &b| lateness(a).total_cmp(&lateness(b)))?;
        samples[first..].rotate_left(start - first);
    }
    let mut dabs: Vec<Dab> = Vec::new();
    for &(place, inward) in &samples {
        let touching = |&(other, _): &(DVec2, DVec2)| {
            let depth = (other - place).dot(inward);
            if depth > 0.0 { other.distance_squared(place) / (2.0 * depth) } else { size }
        };
        let radius = samples.iter().map(touching).fold(size, f64::min);
        let centre = place + inward * radius;
        // The latest dabs are the likeliest to cover it.
        if !dabs.iter().rev().any(|dab| dab.centre.distance(centre) + radius <= dab.radius) {
            dabs.push(Dab { centre, radius: (radius * PEN_WIDTH).max(thickness / 4.0) });
        }
    }
    Some(dabs)
}

/// The discs that the pen has left after `share` of its way. It slides to a dab that is near, and comes down on any other.
fn written(dabs: &[Dab], share: f64) -> Vec<Outline> {
    let start = |number: usize| {
        let before = dabs[..number].last().filter(|before| before.centre.distance(dabs[number].centre) < before.radius);
        before.copied().unwrap_or(Dab { radius: 0.0, ..dabs[number] })
    };
    let way = |number: usize| {
        start(number).centre.distance(dabs[number].centre).max(dabs[number].radius - start(number).radius)
    };
    // The ink spreads at the end, to take in the tips of sharp corners.
    let spread = 1.0 + smooth_step((share - 0.85) / 0.15);
    let (mut left, mut discs) = (share * (0..dabs.len()).map(way).sum::<f64>(), Vec::new());
    for (number, to) in dabs.iter().enumerate() {
        let (from, along) = (start(number), (left / way(number)).min(1.0));
        discs.push(circle(
            from.centre.lerp(to.centre, along),
            spread * (from.radius + (to.radius - from.radius) * along),
        ));
        left -= way(number);
        if left <= 0.0 {
            break;
        }
    }
    discs
}
