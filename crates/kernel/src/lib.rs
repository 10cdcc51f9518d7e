//! The renderer's formulas, each written once as a pure function that is generic over [`Real`].
//!
//! A `Real` is a SIMD vector when rendering, and a plain number for one point and in tests. Both give the same bits.
//! Nothing here allocates, dispatches dynamically or names a lane: batching, traversal and compaction belong to the
//! crates above. The few formulas that serve one hit or point at a time, such as uv mappings, take plain vectors.
//!
//! Every formula is `#[inline(always)]`, and so is every closure in one. A call that is not inlined leaves the
//! instruction set that the caller chose at run time, and is then many times slower.

#![deny(missing_docs)]

#[macro_use]
mod inlining;

pub mod complex;
pub mod filter;
pub mod math;
pub mod noise;
pub mod pattern;
pub mod polynomial;
mod real;
pub mod roots;
pub mod shade;
pub mod shape;
pub mod vector;
pub mod warp;

pub use real::{Bits, Double, Float, Literal, Mask, Operand, Real, Select, Single, repeat_while, select};
