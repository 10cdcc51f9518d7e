//! Loops that apply a formula of the kernel to whole columns.

use fearless_simd::{f32x16, f64x8, prelude::*, u32x16};
use kinora_base::{Column, Triple, Vec3s, vectorized};

/// `map_columns!(Vec3s: p in points, n in normals => p + n)` makes a column from a formula of other columns' lanes.
macro_rules! map_columns {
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
pub(crate) use map_columns;

/// Makes a column point by point, for work that is mostly look-ups. It still gains the CPU's rounding instructions.
macro_rules! map_points {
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
pub(crate) use map_points;

/// Converts a column to double precision.
pub fn widen(values: &Column<f32>) -> Column<f64> {
    let mut wide = Column::<f64>::zeros(values.len());
    vectorized!(simd => for group in 0..values.groups() {
        let (low, high) = values.load(simd, group).widen();
        wide.store(2 * group, low);
        wide.store(2 * group + 1, high);
    });
    wide
}

/// Converts vectors to double precision.
pub fn widen_vectors(vectors: &Triple<Column<f32>>) -> Vec3s {
    vectors.as_ref().map(widen)
}

/// Adding this leaves a whole number in the lowest bits of a double. Unlike a cast, it has SIMD instructions at every
/// level.
pub const ROUNDER: f64 = (3u64 << 51) as f64;

/// Splits sixteen coordinates into the low bits of their whole parts, and their fractions.
#[inline(always)]
pub fn split_cells<S: Simd>(low: f64x8<S>, high: f64x8<S>) -> (u32x16<S>, f32x16<S>) {
    let (low_floor, high_floor) = (low.floor(), high.floor());
    let cells = (low_floor + ROUNDER).to_bits().narrow((high_floor + ROUNDER).to_bits());
    (cells, (low - low_floor).narrow(high - high_floor))
}
