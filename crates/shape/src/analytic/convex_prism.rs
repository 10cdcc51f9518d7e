//! Prisms over a convex polygon. CSG often cuts with them, and as polyhedra they are much quicker than as outlines.

use kinora_base::{Aabb, Content, Triple};
use kinora_kernel::Double;
use kinora_kernel::shape::polyhedron::{Face, Polyhedron};
use kinora_kernel::shape::{Intersection, Ray};
use std::sync::Arc;

/// A closed prism whose outline is one convex polygon.
#[derive(Clone, Debug, Content)]
pub(crate) struct ConvexPrism {
    pub faces: Arc<[Face]>,
    pub bounds: Aabb,
    /// The box for `min_extent` and `max_extent`.
    pub extent: Aabb,
}

impl ConvexPrism {
    #[inline(always)]
    pub fn intersect<R: Double>(&self, ray: &Ray<R>) -> Option<Intersection<R>> {
        Polyhedron(&self.faces).intersect(ray)
    }

    #[inline(always)]
    pub fn contains<R: Double>(&self, point: Triple<R>) -> R::Mask {
        Polyhedron(&self.faces).contains(point)
    }

    #[inline(always)]
    pub fn normal<R: Double>(&self, point: Triple<R>, part: R) -> Triple<R> {
        Polyhedron(&self.faces).normal(point, part)
    }
}
