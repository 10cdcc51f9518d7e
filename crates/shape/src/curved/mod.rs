//! Shapes whose hits are roots of polynomials, and their constructors.
//!
//! Each traces eight rays at a time, culls its segments with a tree of bounds, and runs the formulas of
//! `kinora_kernel::shape` on those that are left.

#[macro_use]
mod driver;

mod blob;
mod compaction;
mod empty;
mod lathe;
mod lemon;
mod outline;
mod ovus;
mod poly;
mod polygon;
mod prism;
mod queue;
mod rectangles;
mod sor;
mod sphere_sweep;
mod spline;
mod superellipsoid;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod torus;
mod tree;

pub use blob::{BlobComponent, blob};
pub use lathe::lathe;
pub use ovus::ovus;
pub use poly::{poly, poly_term_count, polynomial};
pub use polygon::polygon;
pub use prism::{Sweep, prism};
pub use sor::sor;
pub use sphere_sweep::sphere_sweep;
pub use spline::SplineKind;
pub use superellipsoid::superellipsoid;
pub use table::{Arguments, Signature};
pub use text::{Glyph, text};
pub use torus::torus;

use crate::Primitive;
pub use crate::ShapeError;

/// What the module of each curved shape needs.
mod prelude {
    pub(super) use super::driver::{CurvedShape, Query8};
    pub(super) use super::{BuiltShape, empty::empty, queue::Queue, tree::Tree};
    pub(super) use crate::error::{require, require_finite};
    pub(super) use crate::prelude::*;
    pub(super) use kinora_kernel::shape::{MinDistance, cuboid::Cuboid, padded};
}

/// A shape that has passed its checks. If POV-Ray would drop it, it has no surface and no inside, and `warning` says why.
#[derive(Clone, Debug)]
pub struct BuiltShape {
    /// The shape.
    pub primitive: Primitive,
    /// The transform from a space that suits the shape's formulas to where the scene put it.
    pub placement: Option<kinora_base::DAffine3>,
    /// A sentence on what was mended or dropped.
    pub warning: Option<&'static str>,
}

impl BuiltShape {
    fn of(primitive: Primitive) -> Self {
        Self { primitive, placement: None, warning: None }
    }

    fn warned(self, warning: Option<&'static str>) -> Self {
        Self { warning, ..self }
    }
}
