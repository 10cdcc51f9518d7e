//! What the renderer's lane code imports: the SIMD library's types, and the ways to move blocks in and out of them.
//!
//! The kernel's `Real` is left out, since its methods would clash with the library's. Its formulas take these types
//! all the same.

pub(crate) use fearless_simd::{f32x16, f64x8, i32x16, mask32x16, mask64x8, prelude::*, u8x16, u32x16};
pub(crate) use fearless_simd_macros::simd;
pub(crate) use kinora_base::lanes::{Block3, Half, Lanes, each_lane, halves, lanes_within, to_lanes, to_mask};
pub(crate) use kinora_kernel::{select, shade::or_zero, vector};

/// Sixteen colours or directions, in SIMD lanes.
pub(crate) type Wide3<S> = kinora_base::Triple<f32x16<S>>;
