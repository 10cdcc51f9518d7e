//! Noise on an integer lattice. The caller hashes a point's cell, and these formulas do the rest.

mod cellular;
mod gradient;

pub use cellular::Metric;
pub use gradient::{Octave, Weights, blend, corner_weights, gradient_noise};
