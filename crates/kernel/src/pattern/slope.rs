//! The patterns that read a surface's normal.

use super::EPSILON;
use crate::math::{acos, fract};
use crate::vector::{normalize, splat};
use crate::{Double, Mask};
use kinora_base::{Content, DVec3, Triple};
use std::f64::consts::PI;

/// Returns the angle that has this cosine, in half turns.
#[inline(always)]
fn half_turns<R: Double>(cosine: R) -> R {
    acos(cosine.max(-1.0).min(1.0)) / PI
}

/// Returns the value of `aoi`: 1 where a ray meets the surface head on, and ½ where it grazes it.
#[inline(always)]
pub fn angle_of_incidence<R: Double>(normal: Triple<R>, ray_direction: Triple<R>) -> R {
    half_turns(normalize(normal).dot(normalize(ray_direction)))
}

/// The `slope` pattern, with its numbers as the scene wrote them. What it left out is zero.
#[derive(Clone, Copy, Debug, Default, Content)]
pub struct Slope {
    /// The direction that slopes are measured from, or under `point_at` the point that it leads to.
    pub direction: DVec3,
    /// Whether `direction` is a point.
    pub point_at: bool,
    /// The slopes that give 0 and 1.
    pub range: [f64; 2],
    /// The direction of altitude. Its length against that of `direction` is its weight.
    pub altitude: DVec3,
    /// The altitudes that give 0 and 1.
    pub altitude_range: [f64; 2],
}

impl Slope {
    /// Returns the value at a point `p` of the pattern, where the surface has this `position` and unit `normal` in the
    /// world.
    #[inline(always)]
    pub fn value<R: Double>(&self, p: Triple<R>, position: Triple<R>, normal: Triple<R>) -> R {
        let direction = match self.point_at {
            true => normalize(splat(p.x, self.direction) - position),
            false => splat(p.x, self.direction.normalize_or_zero()),
        };
        let slope = rescale(1.0 - half_turns(normal.dot(direction)), self.range);
        let altitude = rescale(p.dot(splat(p.x, self.altitude.normalize_or_zero())), self.altitude_range);
        let weight = match self.altitude.length() {
            0.0 => 0.0,
            length => length / (length + self.direction.length()),
        };
        let value = slope * (1.0 - weight) + altitude * weight;
        (value - 1.0).abs().lt(EPSILON).select(value - EPSILON, fract(value))
    }
}

/// Maps a range onto 0 to 1. An empty range leaves the value alone.
#[inline(always)]
fn rescale<R: Double>(value: R, [low, high]: [f64; 2]) -> R {
    if low == high { value } else { (value - low) / (high - low) }
}
