//! Patterns: from a point in a pattern's own space to a number, and from that number to a bump.
//!
//! A pattern that is built on noise takes the noise at its point as an argument, since the octaves of a whole batch
//! are summed at once.

mod analytic;
pub mod bump;
mod fractal;
mod list;
mod pavement;
pub mod penrose;
mod slope;
#[cfg(test)]
mod tests;
mod wave;

pub use analytic::*;
pub use fractal::{Fractal, FractalFormula, Orbit};
pub use list::*;
pub use pavement::Pavement;
pub use slope::{Slope, angle_of_incidence};
pub use wave::{Wave, repeat};

/// POV-Ray's allowance for points that lie exactly on a boundary.
pub const EPSILON: f64 = 1e-10;
