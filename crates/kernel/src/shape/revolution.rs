//! What all surfaces of revolution about the y axis share.
//!
//! They are bounded by rings. A ring is a rectangle of (radius, y) that is turned about the axis, and is held as an
//! [`Aabb`] in the plane z = 0.

use super::{Interval, RayQuery};
use crate::{Double, Mask};
use kinora_base::{Aabb, DVec3, Triple, math};
use std::f64::consts::TAU;

/// Makes a ring from its least and greatest radius and height.
pub fn ring(radii: [f64; 2], heights: [f64; 2]) -> Aabb {
    Aabb { min: DVec3::new(radii[0], heights[0], 0.0), max: DVec3::new(radii[1], heights[1], 0.0) }
}

/// Returns a ring's inner and outer radius. Its rectangle may reach across the axis.
#[inline(always)]
fn radii(ring: &Aabb) -> (f64, f64) {
    let larger = <f64 as crate::Real>::max::<f64>;
    (larger(larger(ring.min.x, -ring.max.x), 0.0), larger(ring.max.x, -ring.min.x))
}

/// Returns the box around a ring.
pub fn ring_bounds(ring: Aabb) -> Aabb {
    let (_, outer) = radii(&ring);
    Aabb { min: DVec3::new(-outer, ring.min.y, -outer), max: DVec3::new(outer, ring.max.y, outer) }
}

/// Returns a point's angle about the axis in whole turns, from +x towards +z.
pub fn azimuth(point: DVec3) -> f64 {
    let turns = math::atan2(point.z, point.x) / TAU;
    if turns < 0.0 { turns + 1.0 } else { turns }
}

/// Returns the unit vector away from the axis, or zero on it.
#[inline(always)]
pub fn radial(point: DVec3) -> DVec3 {
    point.with_y(0.0).normalize_or_zero()
}

/// Returns a point's squared distance from the axis.
#[inline(always)]
pub fn radius_squared<R: Double>(point: Triple<R>) -> R {
    point.x * point.x + point.z * point.z
}

/// A ray as seen along the axis: at the distance `t` its squared radius is `gap + spread * (t - closest)²`.
pub struct RadialRay<R> {
    pub(super) closest: R,
    pub(super) gap: R,
    pub(super) spread: R,
    inv_spread: R,
}

impl<R: Double> RadialRay<R> {
    /// Finds how a query's ray passes the axis.
    #[inline(always)]
    pub fn new(query: &RayQuery<R>) -> Self {
        let (origin, direction) = (query.origin, query.direction);
        let spread = radius_squared(direction).max(1e-60);
        let inv_spread = 1.0 / spread;
        let closest = -(origin.x * direction.x + origin.z * direction.z) * inv_spread;
        Self { closest, gap: radius_squared(query.at(closest)), spread, inv_spread }
    }

    #[inline(always)]
    pub(super) fn radius_squared(&self, t: R) -> R {
        self.gap + self.spread * (t - self.closest) * (t - self.closest)
    }

    /// Returns the squared radius as a polynomial of the share of `interval`.
    #[inline(always)]
    pub(super) fn radius_squared_over(&self, interval: Interval<R>) -> [R; 3] {
        let rate = self.spread * interval.length();
        [self.radius_squared(interval.entry), rate * (interval.entry - self.closest) * 2.0, rate * interval.length()]
    }

    /// Returns where the ray is level with a ring.
    #[inline(always)]
    fn slab(query: &RayQuery<R>, ring: &Aabb) -> Interval<R> {
        Interval::slab(query.origin.y, query.inv_direction.y, ring.min.y, ring.max.y).overlap(query.range())
    }

    /// Tells which of `lanes` may pass through a ring. This is cheaper than [`Self::clip`].
    #[inline(always)]
    pub fn may_enter(&self, lanes: R::Mask, query: &RayQuery<R>, ring: &Aabb) -> Option<R::Mask> {
        let (level, (inner, outer)) = (Self::slab(query, ring), radii(ring));
        let lanes = lanes & query.reaches(level);
        if !lanes.any() {
            return None;
        }
        let least = self.radius_squared(self.closest.max(level.entry).min(level.exit));
        let most = self.radius_squared(level.entry).max(self.radius_squared(level.exit));
        let lanes = lanes & least.le(outer * outer) & most.ge(inner * inner);
        lanes.any().then_some(lanes)
    }

    /// Returns where the ray lies in a ring before its hole, and after it. One that misses the hole has only the first.
    #[inline(always)]
    pub fn clip(&self, query: &RayQuery<R>, ring: &Aabb) -> [Interval<R>; 2] {
        let (inner, outer) = radii(ring);
        let (inner, outer) = (inner * inner - self.gap, outer * outer - self.gap);
        let (meets_hole, never) = (inner.gt(0.0), query.splat(f64::INFINITY));
        let half_hole = (inner.max(0.0) * self.inv_spread).sqrt();
        let half_chord = outer.gt(0.0).select((outer.max(0.0) * self.inv_spread).sqrt(), -never);
        let chord = Interval { entry: self.closest - half_chord, exit: self.closest + half_chord };
        let solid = Self::slab(query, ring).overlap(chord);
        [
            Interval { exit: solid.exit.min(meets_hole.select(self.closest - half_hole, never)), ..solid },
            Interval { entry: solid.entry.max(meets_hole.select(self.closest + half_hole, never)), ..solid },
        ]
    }
}
