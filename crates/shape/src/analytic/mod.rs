//! The shapes whose hits have a closed form, and their constructors.
//!
//! Spheres, boxes, planes, cones, quadrics and triangles take a few dozen instructions to test, so a virtual call and a
//! copy of the packet would be much of their cost. The world therefore holds them in place and dispatches by tag, in
//! `world/geometry.rs`. [`driver`] runs their formulas either way: for that dispatch, and behind [`Shape`].

pub(crate) mod driver;
mod triangle;

pub use triangle::Triangle;

use crate::prelude::*;
use kinora_kernel::shape::{plane::Disc, quadric::Quadric};
use std::sync::Arc;

/// The ends of a cone or a lemon count as one point if they are closer than this.
pub(crate) const MIN_LENGTH: f64 = 1e-10;

impl Primitive {
    /// Makes a cone, or a cylinder if the radii are equal.
    pub fn cone(ends: [DVec3; 2], radii: [f64; 2], open: bool) -> Result<Self, ShapeError> {
        let cone = Self::Cone { ends, radii, open };
        if ends[0].distance(ends[1]) < MIN_LENGTH { Err(ShapeError::NoLength(cone.name())) } else { Ok(cone) }
    }

    /// Makes a plane. The normal may be of any length, and does not scale the distance.
    pub fn plane(normal: DVec3, distance: f64) -> Result<Self, ShapeError> {
        Ok(Self::Plane { normal: normal.try_normalize().ok_or(ShapeError::NoNormal("plane"))?, distance })
    }

    /// Makes a disc with a hole of some radius. The normal may be of any length.
    pub fn disc(centre: DVec3, normal: DVec3, radius: f64, hole: f64) -> Result<Self, ShapeError> {
        Ok(Self::shape(Disc::new(centre, normal.try_normalize().ok_or(ShapeError::NoNormal("disc"))?, radius, hole)))
    }

    /// Makes a quadric from the coefficients of x², y², z²; of xy, xz, yz; and of x, y, z.
    pub fn quadric(squares: DVec3, products: DVec3, linear: DVec3, constant: f64) -> Self {
        Self::shape(Quadric::new(squares, products, linear, constant))
    }

    /// Makes a flat triangle.
    pub fn triangle(corners: [DVec3; 3]) -> Self {
        Self::Triangle(Arc::new(Triangle::new(corners, None)))
    }

    /// Makes a triangle with a normal, of any length, at each corner.
    pub fn smooth_triangle(corners: [DVec3; 3], normals: [DVec3; 3]) -> Self {
        Self::Triangle(Arc::new(Triangle::new(corners, Some(normals))))
    }
}

/// Implements the methods of [`Shape`] that take packets by the formulas of the same names.
macro_rules! packet_methods {
    () => {
        fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
            let rays = (rays, rays.active, driver::MAX_DISTANCE);
            vectorized!(simd => driver::intersect(simd, None, rays, hits, self).lanes)
        }

        fn contains(&self, points: &Points, active: Lanes, _: NoiseSettings) -> Lanes {
            vectorized!(simd => driver::contains(simd, None, points, active, self))
        }

        fn is_costly(&self) -> bool {
            false
        }

        fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, _: NoiseSettings) -> Points {
            let (at, mut normals) = ((points, hits, active), Points::default());
            vectorized!(simd => driver::normals(simd, None, at, &mut normals, self));
            normals
        }
    };
}

impl Shape for Disc {
    packet_methods!();

    fn name(&self) -> &'static str {
        "disc"
    }

    fn bounds(&self) -> Aabb {
        Disc::bounds(self)
    }

    fn bounds_hold_inside(&self) -> bool {
        false
    }

    fn extent(&self, to_world: &DAffine3) -> Aabb {
        Disc::extent(self, to_world)
    }
}

impl Shape for Quadric {
    packet_methods!();

    fn name(&self) -> &'static str {
        "quadric"
    }

    fn bounds(&self) -> Aabb {
        self.bounds_within(Aabb::EVERYTHING)
    }

    fn extent(&self, to_world: &DAffine3) -> Aabb {
        let bounds = self.bounds();
        if bounds.is_unbounded() { Aabb::EVERYTHING } else { bounds.transformed(to_world) }
    }
}
