//! One leaf's geometry: worked into world space where its transform allows, and otherwise with a frame of its own.

use crate::basic::{self, Cone, Crossed, Cuboid, Plane, Quadric, Sphere, Triangle};
use crate::lanes::{Half, Points};
use crate::primitive::AnyForm;
use crate::{Crossing, Crossings, Form, Goal, Lanes, Packet, Primitive, ShadowFrustum};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use kinora_base::{Aabb, DAffine3, DMat3, DVec2, DVec3, Shared};
use kinora_field::NoiseSettings;
use std::sync::Arc;

#[derive(Debug)]
pub(super) enum Kind {
    /// With the turn that its uv mapping has had, if any.
    Sphere(Sphere, Option<Box<DMat3>>),
    Cuboid(Cuboid),
    Plane(Plane),
    Cone(Box<Cone>),
    Quadric(Box<Quadric>),
    Triangle(Arc<Triangle>),
    Form(Shared<AnyForm>),
}

#[derive(Debug)]
pub(super) struct Shape {
    pub kind: Kind,
    pub to_local: Option<Box<DAffine3>>,
}

/// Calls a function of [`basic`] for the shapes that have formulas, and evaluates an expression for the others.
macro_rules! by_kind {
    ($shape:expr, $function:ident($simd:expr $(, $argument:expr)*), $form:ident => $otherwise:expr) => {{
        let to_local = $shape.to_local.as_deref();
        match &$shape.kind {
            Kind::Sphere(sphere, _) => basic::$function($simd, sphere, to_local $(, $argument)*),
            Kind::Cuboid(cuboid) => basic::$function($simd, cuboid, to_local $(, $argument)*),
            Kind::Plane(plane) => basic::$function($simd, plane, None $(, $argument)*),
            Kind::Cone(cone) => basic::$function($simd, &**cone, to_local $(, $argument)*),
            Kind::Quadric(quadric) => basic::$function($simd, &**quadric, to_local $(, $argument)*),
            Kind::Triangle(triangle) => basic::$function($simd, &**triangle, None $(, $argument)*),
            Kind::Form(form) => {
                let $form = &*form.0;
                $otherwise
            }
        }
    }};
}

impl Kind {
    #[inline]
    fn bounds(&self, frame: Option<&DAffine3>) -> Aabb {
        match self {
            Self::Sphere(sphere, _) => sphere.bounds(frame),
            Self::Cuboid(cuboid) => frame.map_or(cuboid.0, |frame| cuboid.0.transformed(frame)),
            Self::Plane(_) => super::hull::ALL,
            Self::Cone(cone) => cone.bounds(frame),
            Self::Quadric(quadric) => super::hull::placed(quadric.bounds(), frame),
            Self::Triangle(triangle) => triangle.bounds(),
            Self::Form(form) => super::hull::placed(form.0.bounds(), frame),
        }
    }
}

impl Shape {
    /// Also returns the bounds of the surface.
    pub fn new(primitive: Primitive, to_world: Option<&DAffine3>) -> (Self, Aabb) {
        let to_world = to_world.filter(|to_world| **to_world != DAffine3::IDENTITY);
        /// The shape in the world and no transform, if it can be moved, or else both as they were.
        fn settle<T>(
            shape: T,
            to_world: Option<&DAffine3>,
            moved: impl Fn(&T, &DAffine3) -> Option<T>,
        ) -> (T, Option<&DAffine3>) {
            to_world.and_then(|to_world| moved(&shape, to_world)).map_or((shape, to_world), |moved| (moved, None))
        }
        let (kind, frame) = match primitive {
            Primitive::Sphere { centre, radius } => {
                let (sphere, frame) = settle(Sphere { centre, radius }, to_world, Sphere::moved);
                let turn = to_world.filter(|to_world| frame.is_none() && to_world.matrix3 != DMat3::IDENTITY);
                (Kind::Sphere(sphere, turn.map(|turn| Box::new(turn.matrix3.transpose()))), frame)
            }
            Primitive::Box(corners) => {
                let (cuboid, frame) = settle(Cuboid(corners), to_world, Cuboid::moved);
                (Kind::Cuboid(cuboid), frame)
            }
            Primitive::Plane { normal, distance } => {
                let plane = Plane { normal, distance };
                let plane = to_world.map_or(plane, |to_world| plane.seen_through(&to_world.inverse()));
                (Kind::Plane(plane), None)
            }
            Primitive::Cone { ends, radii, open } => {
                let (cone, frame) = settle(Cone::new(ends, radii, open), to_world, Cone::moved);
                (Kind::Cone(Box::new(cone)), frame)
            }
            Primitive::Triangle(triangle) => {
                let triangle = to_world.map(|to_world| Arc::new(triangle.moved(to_world))).unwrap_or(triangle);
                (Kind::Triangle(triangle), None)
            }
            Primitive::Shape(form) => {
                let form = to_world.and_then(|to_world| form.0.refitted(to_world)).map_or(form, AnyForm::shared);
                (form.downcast().copied().map(Box::new).map_or(Kind::Form(form), Kind::Quadric), to_world)
            }
        };
        let bounds = kind.bounds(frame);
        (Self { kind, to_local: frame.map(|frame| Box::new(frame.inverse())) }, bounds)
    }

    /// Those that [`Self::new`] returned, but for rounding.
    pub fn bounds(&self) -> Aabb {
        self.kind.bounds(self.to_local.as_deref().map(DAffine3::inverse).as_ref())
    }

    pub fn form(&self) -> Option<&dyn Form> {
        if let Kind::Form(form) = &self.kind { Some(&*form.0) } else { None }
    }

    pub fn has_inside(&self) -> bool {
        !matches!(self.kind, Kind::Triangle(_)) && self.form().is_none_or(Form::has_inside)
    }

    /// True only if no ray in the shaft can cross it. It knows the shapes that floors, rooms and skies are made of.
    pub fn misses(&self, shaft: &ShadowFrustum) -> bool {
        match (&self.kind, &self.to_local) {
            (Kind::Plane(plane), _) => plane.misses(shaft),
            (Kind::Cuboid(Cuboid(corners)), None) => DVec3::AXES.into_iter().all(|normal| {
                [corners.min, corners.max]
                    .into_iter()
                    .all(|corner| Plane { normal, distance: corner.dot(normal) }.misses(shaft))
            }),
            (Kind::Sphere(Sphere { centre, radius }, _), None) => {
                let Aabb { min, max } = shaft.from.union(shaft.to);
                (max - centre).max(centre - min).length() < 0.999 * radius
            }
            _ => false,
        }
    }

    pub fn local_point(&self, point: DVec3) -> DVec3 {
        self.to_local.as_ref().map_or(point, |to_local| to_local.transform_point3(point))
    }

    /// Finds the first crossing on each of `lanes`. It may change which rays are active.
    #[inline(always)]
    pub fn cross<S: Simd>(
        &self,
        simd: S,
        rays: &mut Packet,
        lanes: Lanes,
        (goal, noise): (Goal, NoiseSettings),
        found: &mut Crossings,
    ) -> Crossed {
        by_kind!(self, cross(simd, rays, lanes, found), form => {
            rays.active = lanes;
            let lanes = lanes & cross_form(simd, form, self.to_local.as_deref(), rays, (goal, noise), found);
            Crossed { lanes, again: lanes }
        })
    }

    #[inline(always)]
    pub fn contains<S: Simd>(&self, simd: S, points: &Points, lanes: Lanes, noise: NoiseSettings) -> Lanes {
        by_kind!(self, contains(simd, points, lanes), form => lanes & form.contains(&self.local_points(simd, points), lanes, noise))
    }

    /// In the shape's own space.
    #[inline(always)]
    pub fn normals<S: Simd>(
        &self,
        simd: S,
        at: (&Points, &Crossings),
        lanes: Lanes,
        noise: NoiseSettings,
        normals: &mut Points,
    ) {
        by_kind!(self, normals(simd, at, lanes, normals), form => {
            *normals = form.normals(&self.local_points(simd, at.0), at.1, lanes, noise);
        });
    }

    pub fn uv(&self, point: DVec3, crossing: Crossing) -> Option<DVec2> {
        let point = self.local_point(point);
        match &self.kind {
            Kind::Sphere(sphere, turn) => {
                let outward = point - sphere.centre;
                Some(Sphere::uv(turn.as_ref().map_or(outward, |turn| **turn * outward)))
            }
            Kind::Cuboid(cuboid) => Some(cuboid.uv(point, crossing.part)),
            Kind::Plane(_) | Kind::Cone(_) | Kind::Quadric(_) | Kind::Triangle(_) => None,
            Kind::Form(form) => form.0.uv(point, crossing),
        }
    }

    #[inline(always)]
    fn local_points<S: Simd>(&self, simd: S, points: &Points) -> Points {
        let mut local = Points::default();
        for half in Half::both(simd) {
            half.store_vectors(&mut local, half.load_points(points, self.to_local.as_deref()));
        }
        local
    }
}

#[simd]
fn cross_form<S: Simd>(
    simd: S,
    form: &dyn Form,
    to_local: Option<&DAffine3>,
    rays: &Packet,
    (goal, noise): (Goal, NoiseSettings),
    found: &mut Crossings,
) -> Lanes {
    let mut local;
    let mut seen = rays;
    if to_local.is_some() {
        local = *rays;
        for half in Half::both(simd) {
            let moved = half.load_rays(rays, rays.active, to_local);
            half.store_vectors(&mut local.origin, moved.origin);
            half.store_vectors(&mut local.direction, moved.direction);
        }
        seen = &local;
    }
    match goal {
        Goal::Nearest => form.first_crossings(seen, noise, found),
        Goal::Any => form.any_crossings(seen, noise, found),
    }
}
