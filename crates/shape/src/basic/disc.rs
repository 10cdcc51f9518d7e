//! Discs. The inside of one is the whole half-space behind it.

use super::{Basic, Meeting, Plane, basic_form_methods, circle_reach, turn_from_z};
use crate::lanes::{Octet, Vectors, broadcast};
use crate::{Form, Primitive, ShapeError};
use fearless_simd::{f64x8, mask64x8, prelude::*};
use kinora_base::{Aabb, Content, DAffine3, DVec3};

#[derive(Debug, Content)]
struct Disc {
    centre: DVec3,
    plane: Plane,
    radius: f64,
    hole: f64,
}

impl Primitive {
    pub fn disc(centre: DVec3, normal: DVec3, radius: f64, hole: f64) -> Result<Self, ShapeError> {
        let normal = normal.try_normalize().ok_or(ShapeError::NoNormal("disc"))?;
        Ok(Self::form(Disc { centre, plane: Plane { normal, distance: normal.dot(centre) }, radius, hole }))
    }
}

impl Basic for Disc {
    #[inline(always)]
    fn meet<S: Simd>(&self, simd: S, rays: &Octet<S>) -> Option<Meeting<S>> {
        let mut meeting = self.plane.meet(simd, rays)?;
        let outward = rays.at(meeting.distance) - broadcast(simd, self.centre);
        let squared = outward.dot(outward);
        meeting.crossed &= squared.simd_le(self.radius * self.radius) & squared.simd_ge(self.hole * self.hole);
        Some(meeting)
    }

    #[inline(always)]
    fn holds<S: Simd>(&self, simd: S, points: Vectors<S>) -> mask64x8<S> {
        points.dot(broadcast(simd, self.plane.normal)).simd_lt(self.plane.distance)
    }

    #[inline(always)]
    fn normal<S: Simd>(&self, simd: S, points: Vectors<S>, part: f64x8<S>) -> Vectors<S> {
        self.plane.normal(simd, points, part)
    }
}

impl Form for Disc {
    fn name(&self) -> &'static str {
        "disc"
    }

    fn bounds(&self) -> Aabb {
        Aabb::around(self.centre, circle_reach(&turn_from_z(self.plane.normal)) * self.radius)
    }

    fn bounds_hold_inside(&self) -> bool {
        false
    }

    fn extent(&self, placed: &DAffine3) -> Aabb {
        let upright = DAffine3::from_mat3_translation(turn_from_z(self.plane.normal), self.centre);
        Aabb::around(DVec3::ZERO, DVec3::new(self.radius, self.radius, 0.001)).transformed(&(*placed * upright))
    }

    basic_form_methods!();
}
