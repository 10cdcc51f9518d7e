//! Bump mapping: how a pattern tilts a normal.

use super::EPSILON;
use crate::vector::{length, normalize, splat};
use crate::{Double, Mask};
use kinora_base::{DVec3, Triple};

/// The corners of a regular tetrahedron about the origin, to POV-Ray's digits. A pattern is sampled at these offsets,
/// times its `accuracy`.
pub const TETRAHEDRON: [DVec3; 4] = [
    DVec3::new(0.942_809_041, -0.333_333_333, 0.0),
    DVec3::new(-0.471_404_521, -0.333_333_333, 0.816_496_581),
    DVec3::new(-0.471_404_521, -0.333_333_333, -0.816_496_581),
    DVec3::Y,
];

/// Returns what a pattern adds to a normal: a multiple of its negative gradient, by finite differences of its
/// `heights` at the corners of the [`TETRAHEDRON`].
#[inline(always)]
pub fn downhill<R: Double>(heights: [R; 4], accuracy: f64) -> Triple<R> {
    // The factor of a tenth is POV-Ray's.
    let gain = if accuracy == 0.0 { 0.0 } else { -0.1 / accuracy };
    let mut sum = splat(heights[0], DVec3::ZERO);
    for (height, corner) in heights.into_iter().zip(TETRAHEDRON) {
        sum = sum + splat(height, corner * gain) * height;
    }
    sum
}

/// Interpolates between two entries of a `slope_map`, each a height and a slope, with a cubic Hermite curve.
#[inline(always)]
pub fn hermite<R: Double>([start, start_slope]: [R; 2], [end, end_slope]: [R; 2], t: R) -> R {
    let (rise, s) = (end - start, 1.0 - t);
    start + t * (rise + s * ((start_slope - rise) * s - (end_slope - rise) * t))
}

/// Tilts a normal by the part of `noise` that lies along the surface, as `facets` with `coords` does.
#[inline(always)]
pub fn facet<R: Double>(normal: Triple<R>, noise: Triple<R>, amount: f64) -> Triple<R> {
    normal + (noise - normal * noise.dot(normal)) * noise.x.constant(amount)
}

/// Tilts a normal by a `bump_map`, given its heights here and one pixel down to the left and to the right.
#[inline(always)]
pub fn bump_map<R: Double>(normal: Triple<R>, [here, left, right]: [R; 3]) -> Triple<R> {
    let bump = normalize(Triple::new(left - right, here.constant(2.0), here * 2.0 - left - right));
    // The frame's tangent is level. A vertical normal has no such tangent of its own, and takes the x axis.
    let up = splat(here, DVec3::Y);
    let side = normal.cross(up);
    let vertical = Triple::new(up.x.copysign(normal.x), up.y.copysign(normal.y), up.z.copysign(normal.z));
    let (tangent, normal) =
        length(side).lt(EPSILON).select((splat(here, DVec3::X), vertical), (normalize(side), normal));
    tangent * bump.x + normal * bump.y - normalize(tangent.cross(normal)) * bump.z
}
