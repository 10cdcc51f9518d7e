//! Convex polyhedra, as the space behind the planes of their faces. Their parts are the faces, in order.

use super::plane::Plane;
use super::{Intersection, Ray};
use crate::vector::splat;
use crate::{Double, Mask};
use kinora_base::{Content, DVec3, Triple};

/// One face of a [`Polyhedron`].
#[derive(Clone, Copy, Debug, Content)]
pub struct Face {
    /// The plane that it lies in, which faces outwards.
    pub plane: Plane,
    /// Whether the points of the face itself are inside.
    pub is_closed: bool,
    /// Whether a hit reports the normal that points inwards.
    pub is_flipped: bool,
}

/// A convex polyhedron.
pub struct Polyhedron<'a>(pub &'a [Face]);

impl Polyhedron<'_> {
    /// Finds the first hit, by Cyrus and Beck's clipping. `None` is a quick way to say that no lane has one.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>> {
        let (mut part, far) = (ray.t_min.splat(0.0), ray.t_min.splat(f64::INFINITY));
        let (mut entry, mut exit) = ((-far, part), (far, part));
        for Face { plane, .. } in self.0 {
            let normal = splat(part, plane.normal);
            // Adding zero turns -0 into 0, so a ray along the plane leaves at once if it is in front, and else never.
            let rate = normal.dot(ray.direction) + 0.0;
            let t = (plane.distance - normal.dot(ray.origin)) / rate;
            entry = (rate.lt(0.0) & t.gt(entry.0)).select((t, part), entry);
            exit = (rate.ge(0.0) & t.lt(exit.0)).select((t, part), exit);
            part += part.splat(1.0);
        }
        let entering = entry.0.gt(ray.t_min);
        let (t, part) = entering.select(entry, exit);
        let hit = ray.in_range(t) & entry.0.le(exit.0);
        hit.any().then_some(Intersection { hit, t, part, more: entering & exit.0.lt(ray.t_max) })
    }

    /// Tells whether a point is inside.
    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        let mut inside = !point.x.is_nan();
        for Face { plane, is_closed, .. } in self.0 {
            let height = point.dot(splat(point.x, plane.normal));
            inside &= if *is_closed { height.le(plane.distance) } else { height.lt(plane.distance) };
        }
        inside
    }

    /// Returns the normal of a face.
    #[inline(always)]
    pub fn normal<R: Double>(&self, _point: Triple<R>, part: R) -> Triple<R> {
        let mut normal = splat(part, DVec3::ZERO);
        for (number, Face { plane, is_flipped, .. }) in (0u32..).zip(self.0) {
            let own = if *is_flipped { -plane.normal } else { plane.normal };
            normal = part.eq(f64::from(number)).select(splat(part, own), normal);
        }
        normal
    }
}
