//! Shapes whose crossings are roots of polynomials, and their constructors.
//!
//! Each traces eight rays at a time (a [`beam::Beam`]), culls with a tree of bounds over its pieces, and hands a
//! polynomial over a short, well-scaled interval to the one root finder in [`roots`].

mod band;
mod beam;
mod blob;
mod lathe;
mod lemon;
mod outline;
mod ovus;
mod poly;
mod polygon;
mod prism;
mod rectangles;
mod ring;
mod roots;
mod shape;
mod sor;
mod sphere_sweep;
mod spindle;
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
pub use text::text;
pub use torus::torus;

use crate::Primitive;
pub use crate::ShapeError;

/// A shape. If POV-Ray would drop it, it has no surface and no inside, and `warning` says why.
#[derive(Clone, Debug)]
pub struct BuiltShape {
    pub primitive: Primitive,
    /// Moves it from a space that suits its formulas to where the scene put it.
    pub placement: Option<kinora_base::DAffine3>,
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

fn require(holds: bool, complaint: impl FnOnce() -> String) -> Result<(), ShapeError> {
    if holds { Ok(()) } else { Err(ShapeError::Invalid(complaint())) }
}

fn require_finite(shape: &str, finite: bool) -> Result<(), ShapeError> {
    require(finite, || format!("this {shape} has a number that is infinite or undefined"))
}
