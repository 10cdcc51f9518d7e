//! Limits on how much geometry a frame may have, and what a drawing will cost once its curves are cut and stroked.

use crate::{DrawError, Drawing, Join, Outline, Part, Rect, raster};
use kinora_base::Content;
use std::collections::BTreeMap;

/// The most points that one effect may make for a frame, over all the times that it is drawn.
pub(crate) const MAX_POINTS: f64 = 8e6;
/// The most points that a group, or all of a frame's cels, may come to. The rasteriser keeps 40 bytes for each.
pub(crate) const MAX_TOTAL_POINTS: f64 = 4e7;
/// A soft matte keeps 4 bytes for each pixel, so this many pixels cost as much as a point. A blur keeps 16 for each cell.
const MASK_PIXELS_PER_POINT: f64 = 10.0;
/// The size of a wide picture with its margins for a blur, in picture heights.
const MAX_VIEW: [f64; 2] = [3.0, 2.0];

/// A budget for finding the edge of one part. It is the same wherever the part is drawn, so the result can be kept.
pub(crate) fn afford_little(work: f64) -> Result<(), DrawError> {
    if work <= MAX_POINTS / 16.0 { Ok(()) } else { Err(DrawError::TooLarge) }
}

impl Drawing {
    /// How many points it has once its curves are cut to within `tolerance`.
    pub(crate) fn flat_point_count(&self, tolerance: f64) -> f64 {
        self.outlines().map(|outline| outline.flat_point_count(tolerance)).sum()
    }

    /// The memory that rasterising it takes, counted in points, if a pixel is `pixel` wide.
    pub(crate) fn raster_cost(&self, pixel: f64) -> f64 {
        let (mut soft_areas, mut points) = (BTreeMap::new(), 0.0);
        for part in &self.parts {
            // What lies under a glow is painted twice.
            let mut times = 1.0;
            for layer in part.layers.iter().rev() {
                let soft = layer.matte.as_ref().map(|matte| matte.soft).filter(|&soft| soft > pixel);
                let cell = layer.blur.map(|blur| raster::cell_size(blur.deviation() / pixel));
                let density = soft.map_or(0.0, |_| 1.0) + cell.map_or(0.0, |cell| 4.0 / (cell * cell));
                if density > 0.0 {
                    let (area, _) =
                        soft_areas.entry(Content::digest(layer)).or_insert((Rect::default(), density * times));
                    *area = area.union(part.reach().grown(soft.unwrap_or(0.0) / 2.0));
                }
                times *= if layer.blur.is_some_and(|blur| blur.glow.is_some()) { 2.0 } else { 1.0 };
            }
            points += times * part.edge_count(raster::TOLERANCE * pixel);
        }
        let view = glam::DVec2::from(MAX_VIEW) * crate::FIELD;
        let pixels =
            soft_areas.values().map(|(area, density)| (area.size().min(view) / pixel).element_product() * density);
        points + pixels.sum::<f64>() / MASK_PIXELS_PER_POINT
    }
}

impl Part {
    /// About how many straight edges its fill and the rims of its stroke have.
    fn edge_count(&self, tolerance: f64) -> f64 {
        let of_outline = |outline: &Outline| match &self.stroke {
            Some(stroke) => stroke.rim_point_count(outline, tolerance),
            None => outline.flat_point_count(tolerance),
        };
        self.outlines.iter().map(of_outline).sum()
    }
}

impl crate::Stroke {
    /// About how many points [`Self::area`] gives.
    pub(crate) fn rim_point_count(&self, outline: &Outline, tolerance: f64) -> f64 {
        let most = f64::from(1u32 << crate::stroke::MAX_HALVINGS);
        let in_half_turn = (self.width.max(0.0) / tolerance).sqrt();
        // Two unit vectors are 2 apart after half a turn.
        let of_join = |[a, b, c]: &[glam::DVec2; 3]| {
            (b - a).normalize_or_zero().distance((c - b).normalize_or_zero()) / 2.0 * in_half_turn
        };
        let joins: f64 = if self.join == Join::Round {
            outline.points.array_windows().map(of_join).map(|count| count.min(most)).sum()
        } else {
            0.0
        };
        let ends = if self.cap == crate::Cap::Round || outline.closed { 2.0 } else { 0.0 };
        2.0 * outline.flat_point_count(tolerance) + joins + ends * in_half_turn.min(most)
    }
}
