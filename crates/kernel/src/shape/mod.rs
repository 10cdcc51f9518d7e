//! The formulas of shapes: ray intersection, containment, normals and uv mappings.
//!
//! A shape with a closed form takes a [`Ray`] and returns an [`Intersection`]. A shape whose hits are roots of
//! polynomials commits them to a [`RayQuery`]. Normals point outwards and may have any length. Those that are needed
//! for one hit at a time, like all uv mappings, take plain vectors.

pub mod blob;
pub mod capsule;
pub mod cone;
pub mod container;
pub mod cuboid;
pub mod height_field;
mod interval;
pub mod julia;
pub mod lathe;
pub mod lemon;
pub mod outline;
pub mod ovus;
pub mod patch;
pub mod plane;
pub mod poly;
pub mod polyhedron;
pub mod prism;
pub mod quadric;
mod query;
pub mod revolution;
pub mod sor;
pub mod sphere;
pub mod sphere_sweep;
pub mod superellipsoid;
#[cfg(test)]
mod tests;
pub mod torus;
mod transforms;
pub mod triangle;
pub mod tube;

pub use interval::Interval;
pub use query::{Candidates, MinDistance, RayQuery, padded};

use crate::{Double, Mask, Real};
use kinora_base::Triple;

/// A ray in each lane. Distances along it are in units of its direction's length.
pub struct Ray<R: Real> {
    /// Where the ray starts.
    pub origin: Triple<R>,
    /// The direction, of any length.
    pub direction: Triple<R>,
    /// Hits count only beyond this distance.
    pub t_min: R,
    /// Hits count only before this distance.
    pub t_max: R,
    /// The lanes that hold a ray. The others hold anything, NaN included.
    pub active: R::Mask,
}

impl<R: Double> Ray<R> {
    /// Tells in which active lanes a hit at the distance `t` counts.
    #[inline(always)]
    pub fn in_range(&self, t: R) -> R::Mask {
        self.active & t.gt(self.t_min) & t.lt(self.t_max)
    }

    /// Returns the point at the distance `t`.
    #[inline(always)]
    pub fn at(&self, t: R) -> Triple<R> {
        self.origin + self.direction * t
    }
}

/// Where a ray first hits a shape.
pub struct Intersection<R: Real> {
    /// The lanes that have a hit.
    pub hit: R::Mask,
    /// The hit's distance.
    pub t: R,
    /// A small whole number that tells the shape's faces apart.
    pub part: R,
    /// The lanes whose ray may hit the shape again further on.
    pub more: R::Mask,
}

impl<R: Double> Intersection<R> {
    /// Describes a hit on a shape that has one face, which a ray hits once at most.
    #[inline(always)]
    pub fn only(hit: R::Mask, t: R) -> Self {
        Self { hit, t, part: t.splat(0.0), more: hit.constant(false) }
    }

    /// Describes a miss, to which hits can be added.
    #[inline(always)]
    fn none(ray: &Ray<R>) -> Self {
        Self::only(ray.active.constant(false), ray.t_max)
    }

    /// Adds a hit in some lanes, and keeps the closer.
    #[inline(always)]
    fn add(&mut self, hit: R::Mask, t: R, part: f64) {
        self.more |= self.hit & hit;
        self.hit |= hit;
        (self.t, self.part) = (hit & t.lt(self.t)).select((t, t.splat(part)), (self.t, self.part));
    }
}

/// Returns `value`, kept at least `least` from zero so that its reciprocal is finite.
#[inline(always)]
fn nonzero<R: Double>(value: R, least: f64) -> R {
    value.abs().max(least).copysign(value)
}
