//! Intervals of distance along rays, and the slab tests that give them.

use crate::{Double, Mask, Select, select};
use kinora_base::{Aabb, Triple};

/// An interval of distance along a ray. It is empty where `entry > exit`.
#[derive(Clone, Copy)]
pub struct Interval<R> {
    /// The distance at which it begins.
    pub entry: R,
    /// The distance at which it ends.
    pub exit: R,
}

impl<R: Double> Interval<R> {
    /// Returns the whole line. Only the type of `like` matters.
    #[inline(always)]
    pub(super) fn all(like: R) -> Self {
        Self { entry: like.splat(f64::NEG_INFINITY), exit: like.splat(f64::INFINITY) }
    }

    /// Returns the interval between two distances that come in either order.
    #[inline(always)]
    pub(super) fn between(first: R, second: R) -> Self {
        Self { entry: first.min(second), exit: first.max(second) }
    }

    /// Returns where one coordinate of a ray lies between `low` and `high`.
    #[inline(always)]
    pub(super) fn slab(origin: R, inv_direction: R, low: f64, high: f64) -> Self {
        Self::between((low - origin) * inv_direction, (high - origin) * inv_direction)
    }

    /// Does as [`Self::slab`] for faces that are seen. Dividing twice rounds as POV-Ray does, which shows where a
    /// pattern has a step in a face. A ray that runs in a face gives NaN there, and counts as between.
    #[inline(always)]
    pub(super) fn exact_slab(origin: R, direction: R, low: f64, high: f64) -> Self {
        let (to_low, to_high) = ((low - origin) / direction, (high - origin) / direction);
        (to_low.is_nan() | to_high.is_nan()).select(Self::all(origin), Self::between(to_low, to_high))
    }

    /// Returns where a ray lies within a box.
    #[inline(always)]
    pub(super) fn of_box(origin: Triple<R>, inv_direction: Triple<R>, Aabb { min, max }: &Aabb) -> Self {
        Self::slab(origin.x, inv_direction.x, min.x, max.x)
            .overlap(Self::slab(origin.y, inv_direction.y, min.y, max.y))
            .overlap(Self::slab(origin.z, inv_direction.z, min.z, max.z))
    }

    /// Returns the part that two intervals share.
    #[inline(always)]
    pub fn overlap(self, other: Self) -> Self {
        Self { entry: self.entry.max(other.entry), exit: self.exit.min(other.exit) }
    }

    /// Tells where the interval is not empty.
    #[inline(always)]
    pub fn exists(self) -> R::Mask {
        self.entry.le(self.exit)
    }

    #[inline(always)]
    pub(super) fn contains(self, t: R) -> R::Mask {
        t.ge(self.entry) & t.le(self.exit)
    }

    #[inline(always)]
    pub(super) fn length(self) -> R {
        self.exit - self.entry
    }

    /// Returns the distance at a share of the way from the entry to the exit.
    #[inline(always)]
    pub(super) fn lerp(self, share: R) -> R {
        self.entry + self.length() * share
    }
}

impl<M: Copy, R: Select<M>> Select<M> for Interval<R> {
    #[inline(always)]
    fn select(mask: M, yes: Self, no: Self) -> Self {
        Self { entry: select(mask, yes.entry, no.entry), exit: select(mask, yes.exit, no.exit) }
    }
}
