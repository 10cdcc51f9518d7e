//! Small pieces of lane arithmetic that the kernels share. A block is sixteen slots, or two groups of `f64x8`.

use fearless_simd::{f32x16, f64x8, mask32x16, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{BLOCK, Column, Triple, Vec3s, wide_math};
use kinora_shape::Lanes;

/// Sixteen colours or directions.
pub(super) type Wide3<S> = Triple<f32x16<S>>;

/// The lanes of a block that lie within `count` slots.
#[inline(always)]
pub(super) fn lanes_within(count: usize, block: usize) -> Lanes {
    ((1u32 << count.saturating_sub(block * BLOCK).min(BLOCK)) - 1) as Lanes
}

#[inline(always)]
pub(super) fn bits<S: Simd>(mask: mask32x16<S>) -> Lanes {
    mask.to_bitmask() as Lanes
}

#[inline(always)]
pub(super) fn mask<S: Simd>(simd: S, lanes: Lanes) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, lanes.into())
}

#[inline(always)]
pub(super) fn narrow<S: Simd>(simd: S, column: &Column<f64>, block: usize) -> f32x16<S> {
    simd.narrow_f64x8(column.load(simd, 2 * block), column.load(simd, 2 * block + 1))
}

#[inline(always)]
pub(super) fn narrow3<S: Simd>(simd: S, vectors: &Vec3s, block: usize) -> Wide3<S> {
    Triple::new(narrow(simd, &vectors.x, block), narrow(simd, &vectors.y, block), narrow(simd, &vectors.z, block))
}

#[inline(always)]
pub(super) fn choose<S: Simd>(mask: mask32x16<S>, yes: Wide3<S>, no: Wide3<S>) -> Wide3<S> {
    Triple::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y), mask.select(yes.z, no.z))
}

#[inline(always)]
pub(super) fn or_zero<S: Simd>(simd: S, mask: mask32x16<S>, value: f32x16<S>) -> f32x16<S> {
    mask.select(value, f32x16::splat(simd, 0.0))
}

/// The lanes with a channel that is neither zero nor NaN.
#[inline(always)]
pub(super) fn not_black<S: Simd>(colour: Wide3<S>) -> Lanes {
    bits(channel_sum(colour).simd_gt(0.0))
}

/// |r| + |g| + |b|.
#[inline(always)]
pub(super) fn channel_sum<S: Simd>(colour: Wide3<S>) -> f32x16<S> {
    colour.x.abs() + colour.y.abs() + colour.z.abs()
}

/// Unit vectors and lengths. A vector with no length stays zero.
#[inline(always)]
pub(super) fn normalise<S: Simd>(simd: S, vector: Triple<f64x8<S>>) -> (Triple<f64x8<S>>, f64x8<S>) {
    let length = vector.dot(vector).sqrt();
    (vector.scaled(f64x8::splat(simd, 1.0) / (length + 1e-200)), length)
}

/// For bases that are not negative.
#[inline(always)]
pub(super) fn power<S: Simd>(simd: S, base: f32x16<S>, exponent: f32) -> f32x16<S> {
    match exponent {
        0.0 => f32x16::splat(simd, 1.0),
        1.0 => base,
        2.0 => base * base,
        _ => exp(simd, ln(simd, base) * exponent),
    }
}

#[simd]
pub(super) fn exp<S: Simd>(simd: S, exponent: f32x16<S>) -> f32x16<S> {
    // Cutting off here keeps subnormal numbers, which are slow, out of all later products.
    or_zero(simd, exponent.simd_gt(-50.0), wide_math::exp(exponent.max_precise(-50.0)))
}

#[simd]
fn ln<S: Simd>(_simd: S, value: f32x16<S>) -> f32x16<S> {
    wide_math::ln(value)
}

#[inline(always)]
pub(super) fn exp3<S: Simd>(simd: S, exponent: Wide3<S>) -> Wide3<S> {
    Triple::new(exp(simd, exponent.x), exp(simd, exponent.y), exp(simd, exponent.z))
}
