//! Spheres.

use super::revolution::azimuth;
use super::transforms::{MAX_SKEW, radial_scale};
use super::{Intersection, Ray};
use crate::vector::splat;
use crate::{Double, Mask};
use kinora_base::{Aabb, Content, DAffine3, DVec2, DVec3, Triple, math};
use std::f64::consts::PI;

/// A sphere.
#[derive(Clone, Copy, Debug, Content)]
pub struct Sphere {
    /// The centre.
    pub centre: DVec3,
    /// The radius.
    pub radius: f64,
}

impl Sphere {
    /// Finds the first hit. `None` is a quick way to say that no lane has one.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>> {
        let to_centre = splat(ray.t_min, self.centre) - ray.origin;
        let (a, b) = (ray.direction.dot(ray.direction), to_centre.dot(ray.direction));
        let discriminant = b * b - a * (to_centre.dot(to_centre) - self.radius * self.radius);
        if !(ray.active & discriminant.gt(0.0)).any() {
            return None;
        }
        let (root, inv_a) = (discriminant.sqrt(), 1.0 / a);
        let (entry, exit) = ((b - root) * inv_a, (b + root) * inv_a);
        let entering = entry.gt(ray.t_min);
        let t = entering.select(entry, exit);
        let hit = ray.in_range(t) & discriminant.gt(0.0);
        Some(Intersection { hit, t, part: t.splat(0.0), more: entering & exit.lt(ray.t_max) })
    }

    /// Tells whether a point is inside.
    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        (point - self.centre).dot(point - self.centre).lt(self.radius * self.radius)
    }

    /// Returns the normal at a hit.
    #[inline(always)]
    pub fn normal<R: Double>(&self, point: Triple<R>, _part: R) -> Triple<R> {
        point - self.centre
    }

    /// Returns the uv of the point that lies `outward` from the centre.
    pub fn uv(outward: DVec3) -> DVec2 {
        let unit @ DVec3 { x, y, z } = outward.normalize_or_zero();
        let u = if x == 0.0 && z == 0.0 { 0.0 } else { azimuth(unit) };
        DVec2::new(u, 0.5 + math::asin(y.clamp(-1.0, 1.0)) / PI)
    }

    /// Returns the transformed sphere, if it is still one.
    pub fn transformed(&self, by: &DAffine3) -> Option<Self> {
        let scale = radial_scale(&by.matrix3)?;
        let is_round = (by.matrix3.z_axis.length() - scale).abs() < MAX_SKEW * scale;
        is_round.then(|| Self { centre: by.transform_point3(self.centre), radius: self.radius * scale })
    }

    /// Returns tight bounds in the world.
    #[inline]
    pub fn bounds(self, to_world: &DAffine3) -> Aabb {
        let half_size = DVec3::from([0, 1, 2].map(|axis| to_world.matrix3.row(axis).length()));
        Aabb::around(to_world.transform_point3(self.centre), half_size * self.radius)
    }
}
