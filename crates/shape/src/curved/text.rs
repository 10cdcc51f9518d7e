//! Glyphs, extruded as POV-Ray does for a `text` object.

use super::outline::{Outline, Region};
use super::prelude::*;
use super::prism::{Extrusion, Sweep};
use super::spline::Bezier;
use kinora_base::{Digest, rotation};
use std::sync::Arc;

/// POV-Ray turns all text by this many degrees about each axis.
const TILT: f64 = 0.001;
/// POV-Ray's box reaches this far past the front and the back.
const EXTENT_MARGIN: f64 = 1e-6;

/// A letter at its place in a line. Texts that have the same letter at the same place can share one.
#[derive(Clone, Debug)]
pub struct Glyph {
    region: Arc<Region>,
    /// The digest of the edges.
    source: Digest,
}

impl Glyph {
    /// Makes a glyph from its edges: a start, two handles if it is curved, and an end.
    pub fn new(edges: impl IntoIterator<Item = (DVec2, Option<[DVec2; 2]>, DVec2)>) -> Result<Self, ShapeError> {
        let curve = |(start, handles, end): (_, Option<[DVec2; 2]>, _)| {
            handles.map_or_else(|| Bezier::line(start, end), |[first, second]| Bezier([start, first, second, end]))
        };
        let curves: Vec<_> = edges.into_iter().map(curve).collect();
        require_finite("text", curves.iter().flat_map(|curve| curve.0).all(DVec2::is_finite))?;
        Ok(Self { region: Arc::new(Region::new(&curves)), source: curves.digest() })
    }

    /// Returns a test of whether more than one copy of the glyph is left, be it in a text or not.
    pub fn sharing_test(&self) -> impl Fn() -> bool + Send + use<> {
        let region = Arc::downgrade(&self.region);
        move || region.strong_count() > 1
    }
}

/// Makes a `text`. `boxes` is the extent that POV-Ray reports.
pub fn text(glyphs: &[Glyph], boxes: [DVec2; 2], thickness: f64) -> Result<BuiltShape, ShapeError> {
    require_finite("text", thickness.is_finite())?;
    if glyphs.is_empty() {
        return Ok(empty("text", Aabb::EVERYTHING));
    }
    let to_shape = rotation(DVec3::splat(TILT));
    let extent = Aabb::new(boxes[0].extend(-EXTENT_MARGIN), boxes[1].extend(thickness + EXTENT_MARGIN));
    let extent = extent.transformed(&DAffine3::from_mat3(to_shape));
    let (outline, heights) = (Outline::new(glyphs.iter().map(|glyph| glyph.region.clone())), [0.0, thickness]);
    let formula = Extrusion { outline, sweep: Sweep::Linear, heights, cap_normals: Some([-1.0, 1.0]), to_shape };
    let bounds = formula.swept(formula.outline.bounds());
    let source = (Vec::from_iter(glyphs.iter().map(|glyph| glyph.source)), thickness, extent).digest();
    Ok(CurvedShape { name: "text", source, bounds, extent, formula }.build())
}
