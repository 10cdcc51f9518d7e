//! [`Shape`] for the shapes whose hits have a closed form. Their formulas are the kernel's.

use super::driver;
use crate::Planes;
use crate::prelude::*;
use crate::world::polytope::{ALL, sides};
use kinora_kernel::shape::{cone::Cone, cuboid::Cuboid, plane::Disc, plane::Plane, quadric::Quadric, sphere::Sphere};

/// Implements [`Shape::name`], and the methods that take packets by the formulas of the same names.
macro_rules! packet_methods {
    ($shape:pat => $name:expr) => {
        fn name(&self) -> &'static str {
            let $shape = self;
            $name
        }

        fn intersect(&self, rays: &RayPacket, _: NoiseSettings, hits: &mut HitPacket) -> Lanes {
            vectorized!(simd => driver::intersect(simd, None, (rays, rays.active), hits, self).lanes)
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

impl Shape for Sphere {
    packet_methods!(_ => "sphere");

    #[inline]
    fn bounds(&self) -> Aabb {
        Aabb::around(self.centre, DVec3::splat(self.radius))
    }

    fn world_bounds(&self, to_world: &DAffine3) -> Aabb {
        Sphere::bounds(*self, to_world)
    }

    fn support(&self, direction: DVec3) -> f64 {
        self.centre.dot(direction) + self.radius.abs()
    }

    fn uv(&self, point: DVec3, _: Hit) -> Option<DVec2> {
        Some(Sphere::uv(point - self.centre))
    }
}

impl Shape for Cuboid {
    packet_methods!(_ => "box");

    fn bounds(&self) -> Aabb {
        self.0
    }

    fn convex_faces(&self) -> Option<Planes> {
        Some(sides(self.0).collect())
    }

    fn uv(&self, point: DVec3, hit: Hit) -> Option<DVec2> {
        Some(Cuboid::uv(*self, point, hit.part))
    }
}

impl Shape for Plane {
    packet_methods!(_ => "plane");

    fn bounds(&self) -> Aabb {
        ALL
    }

    fn bounds_hold_inside(&self) -> bool {
        false
    }

    fn convex_faces(&self) -> Option<Planes> {
        Some(Planes::from_slice(&[*self]))
    }

    fn extent(&self, _: &DAffine3) -> Aabb {
        Aabb::EVERYTHING
    }
}

impl Shape for Cone {
    packet_methods!(cone => if cone.is_cylinder() { "cylinder" } else { "cone" });

    fn bounds(&self) -> Aabb {
        Cone::bounds(self, &DAffine3::IDENTITY)
    }

    fn world_bounds(&self, to_world: &DAffine3) -> Aabb {
        Cone::bounds(self, to_world)
    }

    fn support(&self, direction: DVec3) -> f64 {
        Cone::support(self, direction)
    }

    fn extent(&self, to_world: &DAffine3) -> Aabb {
        Cone::extent(self, to_world)
    }
}

impl Shape for super::Triangle {
    packet_methods!(triangle => if triangle.normals.is_some() { "smooth_triangle" } else { "triangle" });

    fn bounds(&self) -> Aabb {
        Self::bounds(self)
    }

    fn has_inside(&self) -> bool {
        false
    }

    fn extent(&self, to_world: &DAffine3) -> Aabb {
        Self::extent(self, to_world)
    }
}

impl Shape for super::ConvexPrism {
    packet_methods!(_ => "prism");

    fn bounds(&self) -> Aabb {
        self.bounds
    }

    fn convex_faces(&self) -> Option<Planes> {
        Some(self.faces.iter().map(|face| face.plane).collect())
    }

    fn extent(&self, to_world: &DAffine3) -> Aabb {
        self.extent.transformed(to_world)
    }
}

impl Shape for Disc {
    packet_methods!(_ => "disc");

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
    packet_methods!(_ => "quadric");

    fn bounds(&self) -> Aabb {
        self.bounds_within(Aabb::EVERYTHING)
    }

    fn extent(&self, to_world: &DAffine3) -> Aabb {
        let bounds = self.bounds();
        if bounds.is_unbounded() { Aabb::EVERYTHING } else { bounds.transformed(to_world) }
    }
}
