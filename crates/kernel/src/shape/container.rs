//! The box or sphere of `contained_by`.

use super::{Interval, Ray};
use crate::vector::splat;
use crate::{Double, Mask};
use kinora_base::{Aabb, Content, DVec3};

/// The region within which an implicit surface is looked for.
#[derive(Clone, Copy, Debug, Content)]
pub enum Container {
    /// A box.
    Box(Aabb),
    /// A sphere.
    Sphere {
        /// The centre.
        centre: DVec3,
        /// The radius.
        radius: f64,
    },
}

impl Default for Container {
    fn default() -> Self {
        Self::Box(Aabb::around(DVec3::ZERO, DVec3::ONE))
    }
}

impl Container {
    /// Returns tight bounds.
    pub fn bounds(&self) -> Aabb {
        match *self {
            Self::Box(bounds) => bounds,
            Self::Sphere { centre, radius } => Aabb::around(centre, DVec3::splat(radius)),
        }
    }

    /// Tells whether a point is inside or on the wall.
    #[inline]
    pub fn contains(&self, point: DVec3) -> bool {
        match *self {
            Self::Box(bounds) => bounds.contains(point),
            Self::Sphere { centre, radius } => point.distance_squared(centre) <= radius * radius,
        }
    }

    /// Returns where the ray's line enters and leaves. For a miss, the entry is not less than the exit.
    #[inline(always)]
    pub fn clip<R: Double>(&self, ray: &Ray<R>) -> Interval<R> {
        match *self {
            Self::Box(Aabb { min, max }) => {
                let (origin, direction) = (ray.origin.into_array(), ray.direction.into_array());
                let (mut entry, mut exit) = (ray.t_min.splat(f64::MIN), ray.t_min.splat(f64::MAX));
                for axis in 0..3 {
                    let (low, high, inverse) =
                        (min[axis] - origin[axis], max[axis] - origin[axis], 1.0 / direction[axis]);
                    let (first, last) = inverse.lt(0.0).select((high, low), (low, high));
                    let (first, last) = (first * inverse, last * inverse);
                    // A ray that lies in a wall gives NaN there, which limits nothing.
                    (entry, exit) = (first.gt(entry).select(first, entry), last.lt(exit).select(last, exit));
                }
                Interval { entry, exit }
            }
            Self::Sphere { centre, radius } => {
                let inv_a = 1.0 / ray.direction.dot(ray.direction);
                let closest = (splat(inv_a, centre) - ray.origin).dot(ray.direction) * inv_a;
                let miss = ray.at(closest) - centre;
                let half_chord = ((radius * radius - miss.dot(miss)) * inv_a).sqrt();
                Interval { entry: closest - half_chord, exit: closest + half_chord }
            }
        }
    }

    /// Returns the normal at a point on the wall.
    pub fn normal(&self, point: DVec3) -> DVec3 {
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
