//! Glyphs, extruded as POV-Ray does for a `text` object.

use super::outline::Outline;
use super::prelude::*;
use super::prism::{Extrusion, Sweep};
use super::spline::Bezier;
use kinora_base::rotation;

/// POV-Ray turns all text by this many degrees about each axis.
const TILT: f64 = 0.001;
/// POV-Ray's box reaches this far past the front and the back.
const EXTENT_MARGIN: f64 = 1e-6;

/// Makes a `text`. Each glyph is its edges: a start, two handles if it is curved, and an end.
/// `boxes` is the extent that POV-Ray reports.
pub fn text(
    glyphs: impl IntoIterator<Item = impl IntoIterator<Item = (DVec2, Option<[DVec2; 2]>, DVec2)>>,
    boxes: [DVec2; 2],
    thickness: f64,
) -> Result<BuiltShape, ShapeError> {
    let curve = |(start, handles, end): (_, Option<[DVec2; 2]>, _)| {
        handles.map_or_else(|| Bezier::line(start, end), |[first, second]| Bezier([start, first, second, end]))
    };
    let glyphs: Vec<Vec<_>> = glyphs.into_iter().map(|edges| edges.into_iter().map(curve).collect()).collect();
    let is_finite = |curve: &Bezier<DVec2>| curve.0.iter().all(|point| point.is_finite());
    require_finite("text", thickness.is_finite() && glyphs.iter().flatten().all(is_finite))?;
    if glyphs.is_empty() {
        return Ok(empty("text", Aabb::EVERYTHING));
    }
    let to_shape = rotation(DVec3::splat(TILT));
    let extent = Aabb::new(boxes[0].extend(-EXTENT_MARGIN), boxes[1].extend(thickness + EXTENT_MARGIN));
    let extent = extent.transformed(&DAffine3::from_mat3(to_shape));
    let (outline, heights) = (Outline::new(&glyphs), [0.0, thickness]);
    let formula = Extrusion { outline, sweep: Sweep::Linear, heights, cap_normals: Some([-1.0, 1.0]), to_shape };
    let bounds = formula.swept(formula.outline.bounds());
    Ok(CurvedShape { name: "text", source: (glyphs, thickness, extent).digest(), bounds, extent, formula }.build())
}
