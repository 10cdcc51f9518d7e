//! Fills and strokes on their way from one drawing to another.

use crate::{Colour, FillRule, Gradient, Lattice, Layer, Paint, Part, Stroke};
use glam::DAffine2;
use kinora_base::{Content, Shared};

/// A part with no outlines yet. If the two fills cannot be mixed, a second one fades in over it.
pub(super) fn blend([a, b]: [&Part; 2], layers: Vec<Shared<Layer>>, t: f64) -> (Part, Option<Part>) {
    let (t, nearer) = (t.clamp(0.0, 1.0), if t < 0.5 { a } else { b });
    let mut part = nearer.with_outlines(Vec::new());
    if a.rule != b.rule && part.rule == FillRule::NonZero && (t - 0.5).abs() < 0.25 {
        part.rule = FillRule::EvenOdd;
    }
    part.stroke = match (&a.stroke, &b.stroke, &nearer.stroke) {
        (Some(a), Some(b), Some(nearer)) => Some(Stroke {
            paint: mix(&a.paint, &b.paint, t).unwrap_or_else(|| nearer.paint.clone()),
            width: a.width + (b.width - a.width) * t,
            ..*nearer
        }),
        (Some(only), None, _) => Some(Stroke { width: only.width * (1.0 - t), ..only.clone() }),
        (_, only, _) => only.as_ref().map(|only| Stroke { width: only.width * t, ..only.clone() }),
    };
    part.layers = layers;
    let faded = |paint: &Paint, share: f64| {
        let mut paint = paint.clone();
        paint.recolour(|colour| Colour { alpha: colour.alpha * share as f32, ..colour });
        paint
    };
    let mut arriving = None;
    part.fill = match (&a.fill, &b.fill) {
        (Some(from), Some(to)) => mix(from, to, t).or_else(|| {
            arriving = Some(Part { fill: Some(faded(to, t)), ..part.clone() });
            // It holds until late, so that the shape does not turn see-through half way.
            Some(faded(from, 1.0 - t * t * t * t))
        }),
        (Some(only), None) => Some(faded(only, 1.0 - t)),
        (None, only) => only.as_ref().map(|only| faded(only, t)),
    };
    (part, arriving)
}

fn mix(a: &Paint, b: &Paint, t: f64) -> Option<Paint> {
    let even = |paint: &Paint| match paint {
        Paint::Plain => Some(Colour::WHITE),
        Paint::Colour(colour) => Some(*colour),
        _ => None,
    };
    match (a, b) {
        (Paint::Plain, Paint::Plain) => Some(Paint::Plain),
        (Paint::Gradient(a), Paint::Gradient(b)) if (a.shape, a.spread) == (b.shape, b.spread) => {
            let mut ways: Vec<f32> = a.stops.iter().chain(b.stops.iter()).map(|stop| stop.0).collect();
            ways.sort_by(f32::total_cmp);
            let stops: Vec<_> = ways.into_iter().map(|way| (way, a.at(way).lerp(b.at(way), t as f32))).collect();
            let [from, to] = [a, b].map(|gradient| gradient.placement.to_cols_array());
            let placement = DAffine2::from_cols_array(&std::array::from_fn(|i| from[i] + (to[i] - from[i]) * t));
            Some(Paint::Gradient(Box::new(Gradient { placement, stops: stops.into(), ..**a })))
        }
        (Paint::Image(a, from), Paint::Image(b, to)) if from.cells == to.cells && a.digest() == b.digest() => {
            let points = from.points.iter().zip(&to.points).map(|(from, to)| from.lerp(*to, t)).collect();
            Some(Paint::Image(a.clone(), Lattice { points, cells: from.cells }))
        }
        (Paint::Image(..), _) | (_, Paint::Image(..)) => None,
        _ => {
            let (mut paint, toward, share) =
                even(b).map(|b| (a.clone(), b, t)).or_else(|| Some((b.clone(), even(a)?, 1.0 - t)))?;
            paint.recolour(|colour| colour.lerp(toward, share as f32));
            Some(paint)
        }
    }
}
