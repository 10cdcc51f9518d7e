//! Formulas over SIMD lanes: a loop that applies one to whole columns, and the small ones that many share.

use fearless_simd::{f32x16, f64x8, prelude::*, u32x16};
use kinora_base::{Column, Triple, Vec3s, vectorized};
use kinora_kernel::math;
use std::f64::consts::TAU;

/// POV-Ray's allowance for points that lie exactly on a boundary.
pub const EPSILON: f64 = 1e-10;

pub type Points<S> = Triple<f64x8<S>>;

/// `lanes!(Vec3s: p in points, n in normals => p + n)` makes a column from a formula of other columns' lanes.
macro_rules! lanes {
    ($output:ty: $first:ident in $column:expr $(, $name:ident in $other:expr)* => $formula:expr) => {{
        let ($first, $($name,)*) = (&$column, $(&$other,)*);
        let mut output = <$output>::zeros($first.len());
        kinora_base::vectorized!(simd => for group in 0..output.groups() {
            let ($first, $($name,)*) = ($first.load(simd, group), $($name.load(simd, group),)*);
            output.store(group, $formula);
        });
        output
    }};
}
pub(crate) use lanes;

/// A value for each point, by a formula too branchy for lanes. It still gains the CPU's rounding instructions.
macro_rules! each_point {
    ($point:ident in $points:expr => $formula:expr) => {{
        let points: &kinora_base::Vec3s = $points;
        let mut output = kinora_base::Column::zeros(points.len());
        kinora_base::vectorized!(_ => {
            for (((slot, &x), &y), &z) in output.iter_mut().zip(&*points.x).zip(&*points.y).zip(&*points.z) {
                let $point = kinora_base::DVec3::new(x, y, z);
                *slot = $formula;
            }
        });
        output
    }};
}
pub(crate) use each_point;

pub fn widen(values: &Column<f32>) -> Column<f64> {
    let mut wide = Column::<f64>::zeros(values.len());
    vectorized!(simd => for group in 0..values.groups() {
        let (low, high) = values.load(simd, group).widen();
        wide.store(2 * group, low);
        wide.store(2 * group + 1, high);
    });
    wide
}

pub fn widen_vectors(vectors: &Triple<Column<f32>>) -> Vec3s {
    vectors.as_ref().map(widen)
}

/// Sixteen coordinates as the low bits of their integer parts, and their fractions.
#[inline(always)]
pub fn split_cells<S: Simd>(low: f64x8<S>, high: f64x8<S>) -> (u32x16<S>, f32x16<S>) {
    // Adding this leaves a whole number in the lowest bits of a double.
    const ALIGNER: f64 = (3u64 << 51) as f64;
    let (low_floor, high_floor) = (low.floor(), high.floor());
    let cells = (low_floor + ALIGNER).to_bits().narrow((high_floor + ALIGNER).to_bits());
    (cells, (low - low_floor).narrow(high - high_floor))
}

/// The part above the next whole number down, so never negative.
#[inline(always)]
pub fn wrap<S: Simd>(value: f64x8<S>) -> f64x8<S> {
    value - value.floor()
}

#[inline(always)]
pub fn saturate<S: Simd>(value: f64x8<S>) -> f64x8<S> {
    value.max(0.0).min(1.0)
}

/// Rises from 0 to 1 and falls back in each unit.
#[inline(always)]
pub fn triangle<S: Simd>(value: f64x8<S>) -> f64x8<S> {
    (value - value.round_ties_even()).abs() * 2.0
}

pub use math::sin_turns as cycle;

#[inline(always)]
pub fn length<S: Simd>(vector: Points<S>) -> f64x8<S> {
    vector.dot(vector).sqrt()
}

/// The distance from the y axis.
#[inline(always)]
pub fn radius<S: Simd>(point: Points<S>) -> f64x8<S> {
    (point.x * point.x + point.z * point.z).sqrt()
}

/// Leaves a zero vector as it is.
#[inline(always)]
pub fn unit<S: Simd>(vector: Points<S>) -> Points<S> {
    vector.scaled(1.0 / length(vector).max(f64::MIN_POSITIVE))
}

pub fn power(bases: &Column<f64>, exponent: f64) -> Column<f64> {
    match exponent {
        0.0 => Column::filled(bases.len(), 1.0),
        1.0 => bases.clone(),
        2.0 => lanes!(Column<f64>: base in bases => base * base),
        _ => lanes!(Column<f64>: base in bases => math::pow(base, f64x8::splat(base.simd, exponent))),
    }
}

/// The angle from the direction (1, 0) to (`along`, `across`), in turns from -½ to ½.
pub fn turns(across: &Column<f64>, along: &Column<f64>) -> Column<f64> {
    lanes!(Column<f64>: y in across, x in along => math::atan2(y, x) * (1.0 / TAU))
}

pub fn radii(points: &Vec3s) -> Column<f64> {
    lanes!(Column<f64>: p in points => radius(p))
}
