//! Opacities, mattes and blurs on their way from one part to another.

use super::{Match, Matching};
use crate::{Blur, Colour, FIELD, Layer, Matte, Outline, Paint, Part, Rect, Shows};
use kinora_base::{Content, Digest, Shared};
use std::collections::BTreeMap;
use std::sync::Arc;

/// A layer of the first part, of the second, or one of each that can be mixed.
type Level<'a> = [Option<&'a Shared<Layer>>; 2];

/// Lines up two parts' layers, outermost first.
fn levels(parts: [&Part; 2]) -> Vec<Level<'_>> {
    let kind =
        |layer: &Layer| (layer.matte.as_ref().map(|matte| matte.shows), layer.blur.map(|blur| blur.glow.is_some()));
    let (mut left, mut levels) = (parts.map(|part| &part.layers[..]), Vec::new());
    while left.iter().any(|layers| !layers.is_empty()) {
        let level = match left.map(<[_]>::last) {
            [Some(a), Some(b)] if kind(a) == kind(b) => [Some(a), Some(b)],
            [a, _] if left[0].len() >= left[1].len() => [a, None],
            [_, b] => [None, b],
        };
        left = [0, 1].map(|side| &left[side][..left[side].len() - usize::from(level[side].is_some())]);
        levels.push(level);
    }
    levels
}

fn mattes<'a>([a, b]: Level<'a>) -> [Option<&'a Matte>; 2] {
    [a, b].map(|layer| layer?.matte.as_ref())
}

/// The matches of two parts' mattes, level by level.
#[derive(Clone, Default)]
pub(super) struct MatteMatches(Vec<Option<Arc<Match>>>);

impl MatteMatches {
    /// `known` keeps them for the other parts that lie under the same layers.
    pub fn new(parts: [&Part; 2], matching: &Matching, known: &mut BTreeMap<Digest, Arc<Match>>) -> Self {
        let matching = Matching { pins: Vec::new(), ..matching.clone() };
        let of_level = |level: Level| {
            let [Some(a), Some(b)] = mattes(level) else { return None };
            let find = || kinora_base::with_stack(|| Match::cached([&a.drawing(), &b.drawing()], &matching, false));
            (a.digest() != b.digest()).then(|| known.entry(level.digest()).or_insert_with(find).clone())
        };
        Self(levels(parts).into_iter().map(of_level).collect())
    }
}

/// Blends the layers of one frame. Parts that shared a layer at both ends share one on the way.
pub(super) struct LayerBlender {
    t: f64,
    tolerance: f64,
    blended: BTreeMap<Digest, Shared<Layer>>,
}

impl LayerBlender {
    pub fn new(t: f64, tolerance: f64) -> Self {
        Self { t, tolerance, blended: BTreeMap::new() }
    }

    pub fn blend(&mut self, parts @ [a, b]: [&Part; 2], matches: &MatteMatches) -> Vec<Shared<Layer>> {
        let (t, share) = (self.t, self.t.clamp(0.0, 1.0));
        if a.layers.digest() == b.layers.digest() {
            return a.layers.clone();
        } else if a.layers.iter().chain(&b.layers).all(|layer| layer.is_plain()) {
            let [from, to] = parts.map(|part| part.layers.iter().map(|layer| layer.opacity).product::<f32>());
            let group = (&a.layers, &b.layers).digest().0[0] as u32;
            return vec![Shared::new(Layer { opacity: from + (to - from) * share as f32, group, ..Layer::default() })];
        }
        let layer = |(number, level): (usize, Level)| {
            let blend = || {
                let matte = match (mattes(level), matches.0.get(number)) {
                    ([Some(a), Some(b)], Some(Some(found))) => {
                        let drawing =
                            kinora_base::with_stack(|| found.blend([&a.drawing(), &b.drawing()], t, self.tolerance));
                        Some(Matte::new(drawing, a.shows, a.soft + (b.soft - a.soft) * share))
                    }
                    ([Some(a), Some(b)], _) => Some(if t < 0.5 { a } else { b }.clone()),
                    ([Some(only), None], _) => Some(weakened(only, 1.0 - share)),
                    ([None, only], _) => only.map(|only| weakened(only, share)),
                };
                let [from, to] = level.map(|layer| layer.map_or(1.0, |layer| layer.opacity));
                let blur = Blur::between(level.map(|layer| layer?.blur), share);
                Shared::new(Layer {
                    opacity: from + (to - from) * share as f32,
                    matte,
                    blur,
                    group: level.digest().0[0] as u32,
                })
            };
            self.blended.entry(level.digest()).or_insert_with(blend).clone()
        };
        levels(parts).into_iter().enumerate().rev().map(layer).collect()
    }
}

/// A matte that hides only `strength` of what it did.
fn weakened(matte: &Matte, strength: f64) -> Matte {
    let mut drawing = matte.drawing();
    if matte.shows == Shows::Outside {
        drawing.fade(strength);
    } else {
        let everywhere = drawing.bounds().union(Rect::of_picture([1, 1])).grown(1e3 * FIELD);
        let fill = Some(Paint::Colour(Colour { alpha: 1.0 - strength as f32, ..Colour::WHITE }));
        drawing.parts.push(Part { fill, ..Part::plain(vec![Outline::polygon(everywhere.corners().into())]) });
    }
    Matte::new(drawing, matte.shows, matte.soft)
}
