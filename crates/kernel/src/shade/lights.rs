//! How a light source weakens with distance and towards the rim of its beam, and the outline of an area light.

use super::{or_zero, power};
use crate::{Double, Mask, Single, vector};
use kinora_base::Triple;

/// POV-Ray moves each point of a circular light this far along both sides.
const NUDGE: f32 = 0.001;

/// Weakens `intensity` with distance. It is unchanged at `fade_distance`, and doubled at the light itself.
#[inline(always)]
pub fn fade<R: Single>(intensity: R, distance: R, fade_distance: f32, fade_power: f32) -> R {
    intensity * 2.0 / (power((distance / fade_distance).abs(), fade_power) + 1.0)
}

/// Weakens `intensity` by a power of the distance. A `fade_power` of 2 gives the inverse-square law.
#[inline(always)]
pub fn inverse_power<R: Single>(intensity: R, distance: R, fade_power: f32) -> R {
    intensity / power(distance.abs().max(1e-6), fade_power)
}

/// Returns the intensity of a spotlight or cylinder. `centrality` is 1 on the axis, and for a spotlight is the cosine
/// of the angle from it. `edge` rises from 0 at the outer rim to 1 at the inner rim.
#[inline(always)]
pub fn spot_falloff<R: Single>(centrality: R, edge: R, tightness: f32) -> R {
    or_zero(centrality.gt(0.0), power(centrality, tightness) * edge * edge * (3.0 - edge * 2.0))
}

/// Returns the centrality at `offset` from a cylinder light: 1 on the axis, and 0 at `radius` and behind the light.
#[inline(always)]
pub fn cylinder_centrality<R: Double>(offset: Triple<R>, axis: Triple<R>, radius: f64) -> R {
    let along = offset.dot(axis);
    or_zero(along.gt(0.0), 1.0 - vector::length(offset - axis * along) / radius)
}

/// Pulls a point of a square about 0 onto the disc within it, for a `circular` area light. The point is first nudged
/// off the centre, which has no direction.
#[inline(always)]
pub fn square_to_disc<R: Single>(u: R, v: R) -> (R, R) {
    let (u, v) = (u + NUDGE, v + NUDGE);
    let pull = u.abs().max_precise(v.abs()) / (u * u + v * v + 1e-20).sqrt();
    (u * pull, v * pull)
}

/// Returns the sides, each of this `length`, of an area light that `orient` turns to face along `direction`.
#[inline(always)]
pub fn oriented_axes<R: Double>(direction: Triple<R>, length: f64) -> [Triple<R>; 2] {
    // The axes turn where POV-Ray's do.
    let (zero, one, is_along_z) = (direction.x.constant(0.0), direction.x.constant(1.0), direction.z.abs().gt(0.99));
    let helper = Triple::new(zero, is_along_z.select(one, zero), is_along_z.select(zero, one));
    let first = vector::normalize(direction.cross(helper)) * one.constant(length);
    [first, direction.cross(first)]
}
