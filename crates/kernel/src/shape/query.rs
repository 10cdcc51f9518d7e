//! The search for a ray's closest hit on a shape whose hits are roots of polynomials.
//!
//! The ray is first moved up to the shape's bounds and given a unit direction, which keeps the polynomials well scaled.

use super::{Interval, Ray, nonzero};
use crate::vector::length;
use crate::{Double, Mask, Real};
use kinora_base::{Aabb, Triple};

/// A query starts this share of the shape's size past `t_min`, so that a hit is never found twice.
const RESTART_GAP: f64 = 1e-9;
/// The ends of a ray move out by this factor, to allow for the rounding of its change of units.
const RANGE_SLACK: f64 = 1.0 + 1e-13;
/// Bounds grow by this share of a shape's size, so that rounding never culls a hit.
const PADDING: f64 = 1e-7;

/// Grows the bounds of a part of a shape by more than rounding can move a hit. `whole` bounds all of the shape.
pub fn padded(part: Aabb, whole: Aabb) -> Aabb {
    part.grown(PADDING * whole.magnitude())
}

/// How near to a ray's origin a shape's hits are ignored, as they are in POV-Ray.
#[derive(Clone, Copy)]
pub struct MinDistance {
    /// The distance in the shape's units.
    pub object: f64,
    /// The distance in the world's units.
    pub world: f64,
}

impl MinDistance {
    /// Ignores no hits.
    pub const NONE: Self = Self { object: 0.0, world: 0.0 };
    /// What POV-Ray ignores of tori, superellipsoids and polynomials.
    pub const ALGEBRAIC: Self = Self { object: 1e-4, world: 0.0 };
}

/// A ray within a shape's bounds, and the closest hit that has been committed to it.
pub struct RayQuery<R: Real> {
    /// Where the ray enters the bounds, or starts within them. The query's distances count from this point.
    pub origin: Triple<R>,
    /// The direction, of unit length.
    pub direction: Triple<R>,
    pub(super) inv_direction: Triple<R>,
    /// The distance at which the ray leaves the bounds.
    pub(super) t_exit: R,
    /// The distance to beat. It depends on the ray's own `t_max`, so it may cull but must not shape a root's interval.
    pub t_max: R,
    /// The lanes whose ray enters the bounds.
    pub active: R::Mask,
    /// The lanes that have a hit.
    pub hit: R::Mask,
    /// The number of the part that was hit.
    pub part: R,
    /// The hit's parameter along that part.
    pub u: R,
    /// The distance from the ray's own origin to `origin`.
    skipped: R,
    /// The length of one unit here in the ray's own units.
    scale: R,
}

impl<R: Double> RayQuery<R> {
    /// Starts a query, or returns `None` if every lane misses the bounds.
    #[inline(always)]
    pub fn new(ray: &Ray<R>, bounds: &Aabb, ignored: MinDistance) -> Option<Self> {
        let inv_direction = ray.direction.map(
            #[inline(always)]
            |component: R| 1.0 / nonzero(component, 1e-60),
        );
        let within = Interval::of_box(ray.origin, inv_direction, bounds);
        let (t_min, end) = (ray.t_min.max(ignored.world) * RANGE_SLACK, (ray.t_max * RANGE_SLACK).min(within.exit));
        let active = ray.active & within.entry.max(t_min).lt(end);
        if !active.any() {
            return None;
        }
        let speed = length(ray.direction);
        let scale = 1.0 / speed;
        let direction = ray.direction * scale;
        let gap = RESTART_GAP * if bounds.is_unbounded() { 1.0 } else { bounds.magnitude() };
        let skipped = (within.entry * speed).max(t_min * speed + gap).max(ignored.object);
        let (origin, t_max) = (ray.origin + direction * skipped, end * speed - skipped);
        let active = active & t_max.gt(0.0) & (origin.x + origin.y + origin.z).abs().lt(f64::INFINITY);
        let (inv_direction, t_exit) = (inv_direction * speed, within.exit * speed - skipped);
        let (hit, part, u) = (active.constant(false), speed.splat(0.0), speed.splat(0.0));
        Some(Self { origin, direction, inv_direction, t_exit, t_max, active, hit, part, u, skipped, scale })
    }

    /// Returns the ray in one lane as a query of its own, given a function that picks that lane. It has no hit.
    #[inline(always)]
    pub fn single(&self, pick: impl Fn(R) -> f64 + Copy) -> RayQuery<f64> {
        RayQuery {
            origin: self.origin.map(pick),
            direction: self.direction.map(pick),
            inv_direction: self.inv_direction.map(pick),
            t_exit: pick(self.t_exit),
            t_max: pick(self.t_max),
            active: true,
            hit: false,
            part: 0.0,
            u: 0.0,
            skipped: pick(self.skipped),
            scale: pick(self.scale),
        }
    }

    /// Returns the closest hit's distance along the ray that the query was made from.
    #[inline(always)]
    pub fn hit_distance(&self) -> R {
        (self.skipped + self.t_max) * self.scale
    }

    /// Returns `value` in every lane.
    #[inline(always)]
    pub fn splat(&self, value: f64) -> R {
        self.t_exit.splat(value)
    }

    #[inline(always)]
    pub(super) fn at(&self, t: R) -> Triple<R> {
        self.origin + self.direction * t
    }

    /// Returns the part of the ray that lies within the shape's bounds.
    #[inline(always)]
    pub(super) fn range(&self) -> Interval<R> {
        Interval { entry: self.splat(0.0), exit: self.t_exit }
    }

    /// Returns the part of the ray that also lies within a box.
    #[inline(always)]
    pub fn clip(&self, bounds: &Aabb) -> Interval<R> {
        Interval::of_box(self.origin, self.inv_direction, bounds).overlap(self.range())
    }

    /// Tells where a hit within `interval` could be the closest.
    #[inline(always)]
    pub fn reaches(&self, interval: Interval<R>) -> R::Mask {
        interval.entry.le(interval.exit.min(self.t_max))
    }

    /// Tells where a hit at `t` would be the closest.
    #[inline(always)]
    pub fn in_range(&self, t: R) -> R::Mask {
        t.gt(0.0) & t.lt(self.t_max)
    }

    /// Records a hit in those of `lanes` where it lies ahead and is the closest so far, so any candidate may be given.
    #[inline(always)]
    pub fn commit(&mut self, lanes: R::Mask, t: R) {
        self.commit_part(lanes, t, self.splat(0.0), self.splat(0.0));
    }

    /// Does as [`Self::commit`], and notes which part was hit and at what parameter.
    #[inline(always)]
    pub fn commit_part(&mut self, lanes: R::Mask, t: R, part: R, u: R) {
        let closer = lanes & self.in_range(t);
        [self.t_max, self.part, self.u] = closer.select([t, part, u], [self.t_max, self.part, self.u]);
        self.hit |= closer;
    }

    /// Forgets the hits of `lanes`, and gives them a new distance to beat.
    #[inline(always)]
    pub fn reset(&mut self, lanes: R::Mask, t_max: R) {
        self.hit &= !lanes;
        self.t_max = lanes.select(t_max, self.t_max);
    }
}

/// The segment of a shape that each lane is to be tested against next. Lanes may have different ones.
pub struct Candidates<R: Real, const N: usize> {
    /// The lanes that have a segment.
    pub lanes: R::Mask,
    /// Where the ray lies within the segment's bounds.
    pub interval: Interval<R>,
    /// The segment's number.
    pub part: R,
    /// The numbers that describe the segment, which start with its cubics.
    pub numbers: [R; N],
}

impl<R: Real, const N: usize> Candidates<R, N> {
    /// Returns one of the segment's cubics.
    #[inline(always)]
    pub(super) fn cubic(&self, index: usize) -> [R; 4] {
        self.numbers.as_chunks().0[index]
    }
}
