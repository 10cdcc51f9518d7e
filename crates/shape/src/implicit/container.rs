//! The box or sphere of `contained_by`.

use crate::lanes::{Octet, broadcast, splat};
use fearless_simd::{f64x8, prelude::*};
use kinora_base::{Aabb, Content, DVec3};

#[derive(Clone, Copy, Debug, Content)]
pub enum Container {
    Box(Aabb),
    Sphere { centre: DVec3, radius: f64 },
}

impl Default for Container {
    fn default() -> Self {
        Self::Box(Aabb::around(DVec3::ZERO, DVec3::ONE))
    }
}

impl Container {
    pub(super) fn bounds(&self) -> Aabb {
        match *self {
            Self::Box(bounds) => bounds,
            Self::Sphere { centre, radius } => Aabb::around(centre, DVec3::splat(radius)),
        }
    }

    #[inline]
    pub(super) fn contains(&self, point: DVec3) -> bool {
        match *self {
            Self::Box(bounds) => bounds.contains(point),
            Self::Sphere { centre, radius } => point.distance_squared(centre) <= radius * radius,
        }
    }

    /// The distances at which the rays' lines enter and leave. For a miss, the first is not less than the second.
    #[inline(always)]
    pub(super) fn span<S: Simd>(&self, simd: S, rays: &Octet<S>) -> [f64x8<S>; 2] {
        match *self {
            Self::Box(bounds) => {
                let (low, high) =
                    (broadcast(simd, bounds.min) - rays.origin, broadcast(simd, bounds.max) - rays.origin);
                let (low, high, direction) = (low.into_array(), high.into_array(), rays.direction.into_array());
                let (mut entry, mut exit) = (splat(simd, f64::MIN), splat(simd, f64::MAX));
                for axis in 0..3 {
                    let pace = 1.0 / direction[axis];
                    let first = pace.simd_lt(0.0).select(high[axis], low[axis]) * pace;
                    let last = pace.simd_lt(0.0).select(low[axis], high[axis]) * pace;
                    // A ray that lies in a wall gives NaN there, which limits nothing.
                    (entry, exit) = (first.simd_gt(entry).select(first, entry), last.simd_lt(exit).select(last, exit));
                }
                [entry, exit]
            }
            Self::Sphere { centre, radius } => {
                let (centre, per_squared) = (broadcast(simd, centre), 1.0 / rays.direction.dot(rays.direction));
                let nearest = (centre - rays.origin).dot(rays.direction) * per_squared;
                let miss = rays.at(nearest) - centre;
                let half = ((radius * radius - miss.dot(miss)) * per_squared).sqrt();
                [nearest - half, nearest + half]
            }
        }
    }

    /// At a point on its wall.
    pub(super) fn normal(&self, point: DVec3) -> DVec3 {
        match *self {
            Self::Box(bounds) => {
                let offset = point - bounds.centre();
                let axis = (offset.abs() - bounds.size() * 0.5).max_position();
                DVec3::AXES[axis] * offset[axis].signum()
            }
            Self::Sphere { centre, .. } => point - centre,
        }
    }
}
