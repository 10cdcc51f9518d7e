//! Capsules: all that lies within one radius of a segment.

use super::Ray;
use crate::vector::splat;
use crate::{Double, Mask};
use kinora_base::{Aabb, DVec3, Triple};

/// A ray that is more nearly parallel to the axis than this meets only the ends.
const MIN_SINE_SQUARED: f64 = 1e-14;

/// A cylinder with round ends.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    /// The centres of the ends, which may be one point.
    pub ends: [DVec3; 2],
    /// The radius.
    pub radius: f64,
}

impl Capsule {
    /// Returns the distance of the first hit past `t_min`, or infinity.
    ///
    /// A capsule is convex, so a ray enters it at its first hit on the two balls and the side, and leaves at its last.
    #[inline(always)]
    pub fn first_hit<R: Double>(&self, ray: &Ray<R>) -> R {
        let never = ray.t_min.splat(f64::INFINITY);
        let (mut entry, mut exit, speed_squared) = (never, -never, ray.direction.dot(ray.direction));
        let per_speed_squared = 1.0 / speed_squared;
        let (mut closest, mut offset, mut clearance) = (never, ray.origin, never);
        // Measuring from where the ray passes a ball keeps thin capsules precise from afar. The start comes last, so
        // that the side is measured from it.
        for centre in [self.ends[1], self.ends[0]] {
            closest = -(ray.origin - centre).dot(ray.direction) * per_speed_squared;
            offset = (ray.origin - centre) + ray.direction * closest;
            clearance = offset.dot(offset) - self.radius * self.radius;
            let (half_chord, meets) = ((-clearance * per_speed_squared).sqrt(), clearance.lt(0.0));
            entry = (meets & entry.gt(closest - half_chord)).select(closest - half_chord, entry);
            exit = (meets & exit.lt(closest + half_chord)).select(closest + half_chord, exit);
        }
        let axis = self.ends[1] - self.ends[0];
        if axis.length_squared() > 0.0 {
            let per_axis = splat(never, axis / axis.length_squared());
            let (along, climb) = (offset.dot(per_axis), ray.direction.dot(per_axis));
            let a = speed_squared - climb * climb * axis.length_squared();
            let (b, c) = (climb * along * axis.length_squared(), clearance - along * along * axis.length_squared());
            let (root, per_a) = ((b * b - a * c).sqrt(), 1.0 / a);
            for step in [(b - root) * per_a, (b + root) * per_a] {
                let (t, share) = (closest + step, along + climb * step);
                let meets = share.ge(0.0) & share.le(1.0) & a.gt(speed_squared * MIN_SINE_SQUARED);
                (entry, exit) = ((meets & t.lt(entry)).select(t, entry), (meets & t.gt(exit)).select(t, exit));
            }
        }
        entry.gt(ray.t_min).select(entry, exit.gt(ray.t_min).select(exit, never))
    }

    /// Returns the share of the way along the segment at which it comes nearest to a point.
    #[inline(always)]
    pub fn share<R: Double>(&self, point: Triple<R>) -> R {
        let axis = self.ends[1] - self.ends[0];
        let per_axis = if axis.length_squared() > 0.0 { axis / axis.length_squared() } else { DVec3::ZERO };
        (point - self.ends[0]).dot(splat(point.x, per_axis)).max(0.0).min(1.0)
    }

    /// Returns the way from the segment to a point, which on the surface is the normal.
    #[inline(always)]
    pub fn outward<R: Double>(&self, point: Triple<R>) -> Triple<R> {
        (point - self.ends[0]) - splat(point.x, self.ends[1] - self.ends[0]) * self.share(point)
    }

    /// Returns tight bounds.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.ends[0], self.ends[1]).grown(self.radius)
    }
}
