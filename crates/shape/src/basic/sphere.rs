//! Spheres.

use super::{Basic, Meeting, round_scale};
use crate::lanes::{Octet, Vectors, broadcast, splat};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use kinora_base::{Aabb, DAffine3, DVec2, DVec3, math};
use std::f64::consts::{PI, TAU};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sphere {
    pub centre: DVec3,
    pub radius: f64,
}

impl Sphere {
    /// The moved sphere, if it is still one.
    pub fn moved(&self, by: &DAffine3) -> Option<Self> {
        let scale =
            round_scale(&by.matrix3).filter(|scale| (by.matrix3.z_axis.length() - scale).abs() < 1e-13 * scale)?;
        Some(Self { centre: by.transform_point3(self.centre), radius: self.radius * scale })
    }

    pub fn bounds(self, placed: Option<&DAffine3>) -> Aabb {
        let Some(placed) = placed else { return Aabb::around(self.centre, DVec3::splat(self.radius)) };
        let rows = placed.matrix3.transpose();
        let reach = DVec3::new(rows.x_axis.length(), rows.y_axis.length(), rows.z_axis.length());
        Aabb::around(placed.transform_point3(self.centre), reach * self.radius)
    }

    /// Of the point that lies `outward` from the centre.
    pub fn uv(outward: DVec3) -> DVec2 {
        let DVec3 { x, y, z } = outward.normalize_or_zero();
        let turn = if x == 0.0 && z == 0.0 { 0.0 } else { (math::atan2(z, x) / TAU).rem_euclid(1.0) };
        DVec2::new(turn, 0.5 + math::asin(y.clamp(-1.0, 1.0)) / PI)
    }
}

impl Basic for Sphere {
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, rays: &Octet<S>) -> Option<Meeting<S>> {
        let inward = broadcast(simd, self.centre) - rays.origin;
        let (speed, approach) = (rays.direction.dot(rays.direction), inward.dot(rays.direction));
        let discriminant = approach * approach - speed * (inward.dot(inward) - self.radius * self.radius);
        if !(rays.active & discriminant.simd_gt(0.0)).any_true() {
            return None;
        }
        let (chord, scale) = (discriminant.sqrt(), 1.0 / speed);
        let (entry, exit) = ((approach - chord) * scale, (approach + chord) * scale);
        let entering = entry.simd_gt(rays.near);
        let distance = entering.select(entry, exit);
        let crossed = rays.spans(distance) & discriminant.simd_gt(0.0);
        Some(Meeting { crossed, distance, part: splat(simd, 0.0), again: entering & exit.simd_lt(rays.far) })
    }

    #[inline(always)]
    fn holds<S: Simd>(&self, simd: S, points: Vectors<S>) -> mask64x8<S> {
        let outward = points - broadcast(simd, self.centre);
        outward.dot(outward).simd_lt(self.radius * self.radius)
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, simd: S, points: Vectors<S>, _: f64x8<S>) -> Vectors<S> {
        points - broadcast(simd, self.centre)
    }
}
