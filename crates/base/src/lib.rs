//! What every other crate stands on: vectors, colours, columns, portable maths and content digests.

#![deny(missing_docs)]

extern crate self as kinora_base;

mod bounds;
mod cancel;
mod colour;
mod column;
mod digest;
pub mod digits;
pub mod lanes;
pub mod math;
pub mod random;
mod shared;
pub mod simd;
mod transform;
mod triple;

pub use bounds::{Aabb, median_point};
pub use cancel::{Cancel, Cancelled};
pub use colour::{Gamma, Rgb, Rgbft, grey};
pub use column::{BLOCK, Column, Rgbs, Vec3s};
pub use digest::{Content, Digest, Digester};
pub use glam::{DAffine3, DMat3, DVec2, DVec3};
pub use kinora_derive::Content;
pub use shared::Shared;
pub use transform::{Transform, axis_rotation, rotation};
pub use triple::Triple;

/// Wraps a step of a recursion whose depth the scene decides, growing the stack if it runs low.
#[inline]
pub fn with_stack<R>(step: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 8 << 20, step)
}
