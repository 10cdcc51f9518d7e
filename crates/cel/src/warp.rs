//! Bending a drawing by any smooth map of the plane.

use crate::outline::on_edge;
use crate::{DrawError, Drawing, Lattice, Layer, Matte, Outline, Paint, Rect};
use glam::{DAffine2, DVec2};
use kinora_base::{Content, Shared};
use std::collections::btree_map::{BTreeMap, Entry};

/// An edge is first cut into pieces no longer than this share of the drawing, so that no bend is stepped over.
const LONGEST_PIECE: f64 = 1.0 / 24.0;
const MAX_PIECES: f64 = 256.0;
const MAX_HALVINGS: u32 = 6;
/// The number of cells along each side of a warped image.
pub(crate) const IMAGE_CELLS: usize = 48;

impl Drawing {
    /// Moves every place through `map`, cutting edges until they stray no further than `tolerance` from their true
    /// course. Images and mattes bend too, gradients follow as well as they can, and strokes keep their width.
    pub fn warp(&mut self, tolerance: f64, map: &dyn Fn(DVec2) -> DVec2) {
        let longest = self.rest.size().max_element() * LONGEST_PIECE;
        self.carry_gradients(map);
        for part in &mut self.parts {
            for paint in part.paints_mut() {
                if let Paint::Image(_, lattice) = paint {
                    lattice.warp(map);
                }
            }
            part.outlines.iter_mut().for_each(|outline| outline.warp(tolerance, longest, map));
        }
        self.change_mattes(|matte| {
            let mut drawing = matte.drawing();
            drawing.warp(tolerance, map);
            *matte = Matte::new(drawing, matte.shows, matte.soft);
        });
    }
}

impl Drawing {
    /// Moves each place that holds a gradient or an image to `blend` of where it is, and where it is in each of `others`.
    pub(crate) fn blend_paints(&mut self, others: &[Self], blend: &dyn Fn(DVec2, &[DVec2]) -> DVec2) {
        for (index, part) in self.parts.iter_mut().enumerate() {
            for (is_stroke, paint) in
                [(false, part.fill.as_mut()), (true, part.stroke.as_mut().map(|stroke| &mut stroke.paint))]
            {
                let Some(paint) = paint else { continue };
                let own = paint.anchors();
                let anchors_in = |other: &Self| {
                    let part = other.parts.get(index).filter(|_| !own.is_empty())?;
                    let paint = if is_stroke { &part.stroke.as_ref()?.paint } else { part.fill.as_ref()? };
                    Some(paint.anchors()).filter(|anchors| anchors.len() == own.len())
                };
                let versions: Vec<_> = others.iter().map(anchors_in).collect();
                let blended = |at: usize| {
                    let places = versions.iter().map(|version| version.as_ref().unwrap_or(&own)[at]);
                    blend(own[at], &places.collect::<Vec<_>>())
                };
                match (paint, (0..own.len()).map(blended).collect::<Vec<_>>()) {
                    (Paint::Image(_, lattice), points) => *lattice = Lattice { cells: IMAGE_CELLS, points },
                    (Paint::Gradient(gradient), places) => {
                        gradient.placement =
                            DAffine2::from_cols(places[1] - places[0], places[2] - places[0], places[0]);
                    }
                    _ => {}
                }
            }
        }
    }

    /// Replaces the drawing of each matte by `blend` of it and those of the same matte in each of `others`.
    pub(crate) fn blend_mattes(
        &mut self,
        others: &[Self],
        blend: impl Fn(Self, &[Self]) -> Result<Self, DrawError>,
    ) -> Result<(), DrawError> {
        let mut blended = BTreeMap::new();
        for (index, part) in self.parts.iter_mut().enumerate() {
            for (level, layer) in part.layers.iter_mut().enumerate() {
                let Some(matte) = &layer.matte else { continue };
                *layer = match blended.entry(Content::digest(&*layer)) {
                    Entry::Occupied(known) => Shared::clone(known.get()),
                    Entry::Vacant(new) => {
                        let version = |other: &Self| {
                            let layer = other.parts.get(index).and_then(|part| part.layers.get(level));
                            layer.and_then(|layer| layer.matte.as_ref()).unwrap_or(matte).drawing()
                        };
                        let versions: Vec<_> = others.iter().map(version).collect();
                        let drawing = kinora_base::with_stack(|| blend(matte.drawing(), &versions))?;
                        let matte = Some(Matte::new(drawing, matte.shows, matte.soft));
                        new.insert(Shared::new(Layer { matte, ..**layer })).clone()
                    }
                };
            }
        }
        Ok(())
    }

    /// Moves each gradient by the affine map that is nearest to `map` over its part.
    pub(crate) fn carry_gradients(&mut self, map: &dyn Fn(DVec2) -> DVec2) {
        for part in &mut self.parts {
            if part.paints_mut().any(|paint| matches!(paint, Paint::Gradient(_))) {
                let nearest = nearest_affine(part.bounds(), map);
                for paint in part.paints_mut().filter(|paint| matches!(paint, Paint::Gradient(_))) {
                    paint.transform(&nearest);
                }
            }
        }
    }
}

impl Paint {
    /// The places that pin it to the plane: a gradient's origin and the ends of its axes, or an image's lattice.
    fn anchors(&self) -> Vec<DVec2> {
        match self {
            Self::Gradient(gradient) => {
                [DVec2::ZERO, DVec2::X, DVec2::Y].map(|at| gradient.placement.transform_point2(at)).into()
            }
            Self::Image(_, lattice) => {
                let mut lattice = Lattice::clone(lattice);
                lattice.refine();
                lattice.points
            }
            Self::Plain | Self::Colour(_) => Vec::new(),
        }
    }
}

fn nearest_affine(bounds: Rect, map: &dyn Fn(DVec2) -> DVec2) -> DAffine2 {
    let (centre, size) = (bounds.centre(), bounds.size().max(DVec2::splat(1e-6)));
    let across = |step: DVec2| map(centre + step / 2.0) - map(centre - step / 2.0);
    let (x, y) = (across(size * DVec2::X) / size.x, across(size * DVec2::Y) / size.y);
    DAffine2::from_cols(x, y, map(centre) - x * centre.x - y * centre.y)
}

impl Lattice {
    fn warp(&mut self, map: &dyn Fn(DVec2) -> DVec2) {
        self.refine();
        self.points.iter_mut().for_each(|point| *point = map(*point));
    }

    /// Cuts a lattice of one cell into enough to bend.
    fn refine(&mut self) {
        if let [top_left, top_right, bottom_left, bottom_right] = self.points[..] {
            let shares = || (0..=IMAGE_CELLS).map(|i| i as f64 / IMAGE_CELLS as f64);
            let row = |v| shares().map(move |u| top_left.lerp(top_right, u).lerp(bottom_left.lerp(bottom_right, u), v));
            *self = Self { cells: IMAGE_CELLS, points: shares().flat_map(row).collect() };
        }
    }
}

/// A parameter along an edge, and where the map sends it.
type Sample = (f64, DVec2);

impl Outline {
    fn warp(&mut self, tolerance: f64, longest: f64, map: &dyn Fn(DVec2) -> DVec2) {
        let Some(&first) = self.points.first() else { return };
        let mut points = Vec::with_capacity(self.points.len() * 2);
        points.push(map(first));
        for (start, handles, end) in self.edges() {
            let curve = |t| map(on_edge(start, handles, end, t));
            let length = match handles {
                Some([first, second]) => start.distance(first) + first.distance(second) + second.distance(end),
                None => start.distance(end),
            };
            if handles.is_none() && length < 4.0 * tolerance {
                points.push(map(end));
                continue;
            }
            let least = if handles.is_some() { 3.0 } else { 1.0 };
            let pieces = (length / longest).ceil().max(least).min(MAX_PIECES);
            let mut from = (0.0, points[points.len() - 1]);
            for piece in 1..=pieces as u32 {
                let t = f64::from(piece) / pieces;
                let to = (t, curve(t));
                follow(&curve, from, to, tolerance, MAX_HALVINGS, &mut points);
                from = to;
            }
        }
        if self.closed {
            points.pop();
        }
        (self.points, self.handles) = (points, Vec::new());
    }
}

/// Adds the points after `from`, up to and with `to`.
fn follow(
    curve: &impl Fn(f64) -> DVec2,
    from: Sample,
    to: Sample,
    tolerance: f64,
    halvings: u32,
    points: &mut Vec<DVec2>,
) {
    if halvings > 0 {
        let t = f64::midpoint(from.0, to.0);
        let middle = (t, curve(t));
        if middle.1.distance_squared(from.1.midpoint(to.1)) > tolerance * tolerance {
            follow(curve, from, middle, tolerance, halvings - 1, points);
            return follow(curve, middle, to, tolerance, halvings - 1, points);
        }
    }
    points.push(to.1);
}
