//! One leaf's geometry: worked into world space where its transform allows, and otherwise with a frame of its own.
//!
//! Every shape is a [`Shape`]. The commonest are also held in place, so that the three calls which rays make can be
//! dispatched by tag, without a virtual call or a copy of the packet.

use crate::analytic::driver::{self, HitLanes};
use crate::analytic::{ConvexPrism, Triangle};
use crate::prelude::*;
use crate::{AnyShape, ShadowFrustum};
use kinora_base::Shared;
use kinora_kernel::shape::{cone::Cone, cuboid::Cuboid, plane::Plane, quadric::Quadric, sphere::Sphere};
use std::sync::Arc;

/// A frustum is surely clear of a sphere around it if it keeps within this share of the radius.
const WELL_WITHIN: f64 = 0.999;

#[derive(Debug)]
pub(super) enum GeometryKind {
    /// A sphere, with the rotation that its uv mapping has had, if any.
    Sphere(Sphere, Option<Box<DMat3>>),
    Cuboid(Cuboid),
    Plane(Plane),
    Cone(Box<Cone>),
    Quadric(Box<Quadric>),
    ConvexPrism(Box<ConvexPrism>),
    Triangle(Arc<Triangle>),
    Shape(Shared<AnyShape>),
}

#[derive(Debug)]
pub(super) struct Geometry {
    pub kind: GeometryKind,
    pub to_local: Option<Box<DAffine3>>,
}

/// Evaluates the first expression for a shape that is held in place, and the second for any other.
macro_rules! dispatch {
    ($geometry:expr, $formula:ident => $analytic:expr, $shape:ident => $otherwise:expr) => {
        match &$geometry.kind {
            GeometryKind::Sphere($formula, _) => $analytic,
            GeometryKind::Cuboid($formula) => $analytic,
            GeometryKind::Plane($formula) => $analytic,
            GeometryKind::Cone(boxed) => {
                let $formula = &**boxed;
                $analytic
            }
            GeometryKind::Quadric(boxed) => {
                let $formula = &**boxed;
                $analytic
            }
            GeometryKind::ConvexPrism(boxed) => {
                let $formula = &**boxed;
                $analytic
            }
            GeometryKind::Triangle(boxed) => {
                let $formula = &**boxed;
                $analytic
            }
            GeometryKind::Shape($shape) => $otherwise,
        }
    };
}

/// Returns the shape in the world and no transform, if it can take the transform in, or else both as they were.
fn bake<T>(
    shape: T,
    by: Option<&DAffine3>,
    transformed: impl Fn(&T, &DAffine3) -> Option<T>,
) -> (T, Option<&DAffine3>) {
    by.and_then(|by| transformed(&shape, by)).map_or((shape, by), |baked| (baked, None))
}

impl Geometry {
    /// Places a primitive, and also returns the bounds of its surface.
    pub fn new(primitive: Primitive, to_world: Option<&DAffine3>) -> (Self, Aabb) {
        let to_world = to_world.filter(|to_world| **to_world != DAffine3::IDENTITY);
        let (kind, frame) = match primitive {
            Primitive::Sphere { centre, radius } => {
                let (sphere, frame) = bake(Sphere { centre, radius }, to_world, Sphere::transformed);
                let turn = to_world.filter(|to_world| frame.is_none() && to_world.matrix3 != DMat3::IDENTITY);
                (GeometryKind::Sphere(sphere, turn.map(|turn| Box::new(turn.matrix3.transpose()))), frame)
            }
            Primitive::Box(corners) => {
                let (cuboid, frame) = bake(Cuboid(corners), to_world, Cuboid::transformed);
                (GeometryKind::Cuboid(cuboid), frame)
            }
            Primitive::Plane { normal, distance } => {
                let plane = Plane { normal, distance };
                (GeometryKind::Plane(to_world.map_or(plane, |by| plane.inverse_transformed(&by.inverse()))), None)
            }
            Primitive::Cone { ends, radii, open } => {
                let (cone, frame) = bake(Cone::new(ends, radii, open), to_world, Cone::transformed);
                (GeometryKind::Cone(Box::new(cone)), frame)
            }
            Primitive::Triangle(triangle) => (
                GeometryKind::Triangle(to_world.map(|by| Arc::new(triangle.transformed(by))).unwrap_or(triangle)),
                None,
            ),
            Primitive::Shape(shape) => {
                let shape = to_world.and_then(|to_world| shape.0.refitted(to_world)).map_or(shape, AnyShape::shared);
                let quadric = shape.downcast().copied().map(Box::new).map(GeometryKind::Quadric);
                let prism = || shape.downcast().cloned().map(Box::new).map(GeometryKind::ConvexPrism);
                (quadric.or_else(prism).unwrap_or(GeometryKind::Shape(shape)), to_world)
            }
        };
        let geometry = Self { kind, to_local: frame.map(|frame| Box::new(frame.inverse())) };
        let bounds = geometry.bounds_under(frame);
        (geometry, bounds)
    }

    /// Returns the bounds that [`Self::new`] did, but for rounding.
    pub fn bounds(&self) -> Aabb {
        self.bounds_under(self.to_local.as_deref().map(DAffine3::inverse).as_ref())
    }

    fn bounds_under(&self, to_world: Option<&DAffine3>) -> Aabb {
        to_world.map_or_else(|| self.shape().bounds(), |to_world| self.shape().world_bounds(to_world))
    }

    #[inline]
    pub fn shape(&self) -> &dyn Shape {
        dispatch!(self, formula => formula, shape => &*shape.0)
    }

    pub fn is_in_place(&self) -> bool {
        !matches!(self.kind, GeometryKind::Shape(_))
    }

    /// Returns true only if no ray in the frustum can hit. It knows the shapes that floors, rooms and skies are made of.
    pub fn misses(&self, frustum: &ShadowFrustum) -> bool {
        match (&self.kind, &self.to_local) {
            (GeometryKind::Plane(plane), _) => frustum.misses(*plane),
            (GeometryKind::Cuboid(Cuboid(Aabb { min, max })), None) => DVec3::AXES.into_iter().all(|normal| {
                [min, max].into_iter().all(|corner| frustum.misses(Plane { normal, distance: corner.dot(normal) }))
            }),
            (GeometryKind::Sphere(Sphere { centre, radius }, _), None) => {
                let Aabb { min, max } = frustum.from.union(frustum.to);
                (max - centre).max(centre - min).length() < WELL_WITHIN * radius
            }
            _ => false,
        }
    }

    pub fn local_point(&self, point: DVec3) -> DVec3 {
        self.to_local.as_ref().map_or(point, |to_local| to_local.transform_point3(point))
    }

    /// Finds the first hit on each of `lanes`. It may change which rays are active.
    #[inline(always)]
    pub fn intersect<S: Simd>(
        &self,
        simd: S,
        rays: &mut RayPacket,
        lanes: Lanes,
        noise: NoiseSettings,
        hits: &mut HitPacket,
    ) -> HitLanes {
        let to_local = self.to_local.as_deref();
        dispatch!(self, formula => {
            driver::intersect(simd, to_local, (rays, lanes), hits, formula)
        }, shape => {
            rays.active = lanes;
            let lanes = lanes & intersect_shape(simd, &*shape.0, to_local, rays, noise, hits);
            HitLanes { lanes, more: lanes }
        })
    }

    #[inline(always)]
    pub fn contains<S: Simd>(&self, simd: S, points: &Points, lanes: Lanes, noise: NoiseSettings) -> Lanes {
        dispatch!(self, formula => {
            driver::contains(simd, self.to_local.as_deref(), points, lanes, formula)
        }, shape => lanes & shape.0.contains(&self.local_points(simd, points), lanes, noise))
    }

    /// Finds the normals of some lanes' hits, in the shape's own space.
    #[inline(always)]
    pub fn normals<S: Simd>(&self, simd: S, at: (&Points, &HitPacket, Lanes), noise: NoiseSettings, out: &mut Points) {
        dispatch!(self, formula => {
            driver::normals(simd, self.to_local.as_deref(), at, out, formula)
        }, shape => *out = shape.0.normals(&self.local_points(simd, at.0), at.1, at.2, noise));
    }

    pub fn uv(&self, point: DVec3, hit: Hit) -> Option<DVec2> {
        let point = self.local_point(point);
        match &self.kind {
            GeometryKind::Sphere(sphere, Some(turn)) => Some(Sphere::uv(**turn * (point - sphere.centre))),
            _ => self.shape().uv(point, hit),
        }
    }

    #[inline(always)]
    fn local_points<S: Simd>(&self, simd: S, points: &Points) -> Points {
        let mut local = Points::default();
        for half in Half::both(simd) {
            half.store_vectors(&mut local, in_space(half, points, self.to_local.as_deref()));
        }
        local
    }
}

#[simd]
fn intersect_shape<S: Simd>(
    simd: S,
    shape: &dyn Shape,
    to_local: Option<&DAffine3>,
    rays: &mut RayPacket,
    noise: NoiseSettings,
    hits: &mut HitPacket,
) -> Lanes {
    debug_assert!(each_lane(rays.active).all(|lane| rays.t_min[lane] >= 0.0), "a ray reaches behind its origin");
    let mut in_world = [[Triple::splat(f64x8::splat(simd, 0.0)); 2]; 2];
    // The rays are moved into the shape's space and back, which is less to copy than a whole packet.
    for half in halves(simd, if to_local.is_some() { rays.active } else { 0 }) {
        in_world[half.index] = [half.load_vectors(&rays.origin), half.load_vectors(&rays.direction)];
        let ray = rays.load(half, rays.active, to_local);
        half.store_vectors(&mut rays.origin, ray.origin);
        half.store_vectors(&mut rays.direction, ray.direction);
    }
    let lanes = shape.intersect(rays, noise, hits);
    for half in halves(simd, if to_local.is_some() { rays.active } else { 0 }) {
        half.store_vectors(&mut rays.origin, in_world[half.index][0]);
        half.store_vectors(&mut rays.direction, in_world[half.index][1]);
    }
    lanes
}
