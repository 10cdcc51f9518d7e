//! Small pieces of lane arithmetic that the kernels share. A block is sixteen slots, or two groups of `f64x8`.

use fearless_simd::{f32x16, f64x8, mask32x16, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{BLOCK, Column, Rgb, Triple, Vec3s};
use kinora_kernel::math;
use kinora_shape::Lanes;

/// Sixteen colours or directions.
pub(super) type Wide3<S> = Triple<f32x16<S>>;
/// The same in memory.
pub(super) type Block3<T> = [[T; BLOCK]; 3];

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
    or_zero(simd, exponent.simd_gt(-50.0), math::exp(exponent.max_precise(-50.0)))
}

#[simd]
pub(super) fn ln<S: Simd>(_simd: S, value: f32x16<S>) -> f32x16<S> {
    math::ln(value)
}

#[inline(always)]
pub(super) fn exp3<S: Simd>(simd: S, exponent: Wide3<S>) -> Wide3<S> {
    Triple::new(exp(simd, exponent.x), exp(simd, exponent.y), exp(simd, exponent.z))
}

#[inline(always)]
pub(super) fn grey<S: Simd>(colour: Wide3<S>) -> f32x16<S> {
    let [red, green, blue] = [Rgb::X, Rgb::Y, Rgb::Z];
    colour.x * kinora_base::grey(red) + colour.y * kinora_base::grey(green) + colour.z * kinora_base::grey(blue)
}

#[inline(always)]
pub(super) fn largest<S: Simd>(colour: Wide3<S>) -> f32x16<S> {
    colour.x.max_precise(colour.y).max_precise(colour.z)
}

#[inline(always)]
pub(super) fn lane_of<T: Copy>([x, y, z]: &Block3<T>, lane: usize) -> [T; 3] {
    [x[lane], y[lane], z[lane]]
}

#[inline(always)]
pub(super) fn load3<S: Simd>(simd: S, [x, y, z]: &Block3<f32>) -> Wide3<S> {
    Triple::new(f32x16::load_array_ref(simd, x), f32x16::load_array_ref(simd, y), f32x16::load_array_ref(simd, z))
}

#[inline(always)]
pub(super) fn store3<S: Simd>(lanes: Wide3<S>) -> Block3<f32> {
    [lanes.x.to_array(), lanes.y.to_array(), lanes.z.to_array()]
}

#[inline(always)]
pub(super) fn load_half<S: Simd>(simd: S, [x, y, z]: &Block3<f64>, half: usize) -> Triple<f64x8<S>> {
    Triple::new(
        f64x8::load_array_ref(simd, &x.as_chunks().0[half]),
        f64x8::load_array_ref(simd, &y.as_chunks().0[half]),
        f64x8::load_array_ref(simd, &z.as_chunks().0[half]),
    )
}

#[inline(always)]
pub(super) fn store_half<S: Simd>([x, y, z]: &mut Block3<f64>, half: usize, lanes: Triple<f64x8<S>>) {
    lanes.x.store_array(&mut x.as_chunks_mut().0[half]);
    lanes.y.store_array(&mut y.as_chunks_mut().0[half]);
    lanes.z.store_array(&mut z.as_chunks_mut().0[half]);
}

#[inline(always)]
pub(super) fn half_mask<S: Simd>(simd: S, lanes: Lanes, half: usize) -> mask64x8<S> {
    mask64x8::from_bitmask(simd, u64::from(lanes >> (8 * half) & 0xff))
}

/// NaN becomes 0, and huge values become small enough to be squared.
#[simd]
pub(super) fn make_finite<S: Simd>(simd: S, values: &mut Column<f32>) {
    for block in 0..values.groups() {
        let value = values.load(simd, block);
        values.store(block, or_zero(simd, !value.is_nan(), value).max_precise(-1e18).min_precise(1e18));
    }
}
