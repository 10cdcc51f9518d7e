//! Planes and discs. The inside of either is the whole half-space behind it.

use super::transforms::{circle_half_size, rotation_from_z};
use super::{Intersection, Ray};
use crate::Double;
use crate::vector::splat;
use kinora_base::{Aabb, Content, DAffine3, DVec3, Triple};

/// POV-Ray's box for a disc reaches this far to either side of it.
const DISC_THICKNESS: f64 = 0.001;

/// A plane, whose inside is where `point · normal < distance`.
#[derive(Clone, Copy, Debug, Content)]
pub struct Plane {
    /// The normal, of unit length.
    pub normal: DVec3,
    /// The distance from the origin, along the normal.
    pub distance: f64,
}

impl Plane {
    /// Points this far in front still count as inside, so that a face which lies in the plane survives a cut by it.
    pub const THICKNESS: f64 = 1e-10;

    /// Finds the hit.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>> {
        let normal = splat(ray.t_min, self.normal);
        let t = (self.distance - normal.dot(ray.origin)) / normal.dot(ray.direction);
        Some(Intersection::only(ray.in_range(t), t))
    }

    /// Tells whether a point is inside.
    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        point.dot(splat(point.x, self.normal)).lt(self.distance + Self::THICKNESS)
    }

    /// Returns the normal in every lane.
    #[inline(always)]
    pub fn normal<R: Double>(&self, _point: Triple<R>, part: R) -> Triple<R> {
        splat(part, self.normal)
    }

    /// Returns the same half-space in the space from which `to_object` leads to the plane's.
    pub fn inverse_transformed(self, to_object: &DAffine3) -> Self {
        let normal = to_object.matrix3.transpose() * self.normal;
        let length = normal.length();
        Self { normal: normal / length, distance: (self.distance - self.normal.dot(to_object.translation)) / length }
    }

    /// Returns the other half of space.
    pub fn reversed(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }
}

/// A disc, which may have a round hole.
#[derive(Debug, Content)]
pub struct Disc {
    centre: DVec3,
    plane: Plane,
    radius: f64,
    hole_radius: f64,
}

impl Disc {
    /// Makes a disc. The normal is of unit length.
    pub fn new(centre: DVec3, normal: DVec3, radius: f64, hole_radius: f64) -> Self {
        Self { centre, plane: Plane { normal, distance: normal.dot(centre) }, radius, hole_radius }
    }

    /// Finds the hit.
    #[inline(always)]
    pub fn intersect<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>> {
        let Intersection { hit, t, .. } = self.plane.intersect(ray)?;
        let radial = ray.at(t) - self.centre;
        let squared = radial.dot(radial);
        let on_disc = squared.le(self.radius * self.radius) & squared.ge(self.hole_radius * self.hole_radius);
        Some(Intersection::only(hit & on_disc, t))
    }

    /// Tells whether a point is behind the disc's plane.
    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        point.dot(splat(point.x, self.plane.normal)).lt(self.plane.distance)
    }

    /// Returns the normal in every lane.
    #[inline(always)]
    pub fn normal<R: Double>(&self, point: Triple<R>, part: R) -> Triple<R> {
        self.plane.normal(point, part)
    }

    /// Returns tight bounds of the surface.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.centre, circle_half_size(&rotation_from_z(self.plane.normal)) * self.radius)
    }

    /// Returns POV-Ray's box.
    pub fn extent(&self, to_world: &DAffine3) -> Aabb {
        let upright = DAffine3::from_mat3_translation(rotation_from_z(self.plane.normal), self.centre);
        Aabb::around(DVec3::ZERO, DVec3::splat(self.radius).with_z(DISC_THICKNESS)).transformed(&(*to_world * upright))
    }
}
