//! Iterates escape-time fractals over a batch.

use fearless_simd::{Simd, SimdMask, mask64x8};
use fearless_simd_macros::simd;
use kinora_base::{Column, Vec3s, vectorized};
use kinora_kernel::pattern::Fractal;
use kinora_kernel::repeat_while;

/// This many groups of points are iterated side by side, since each step of one waits for the step before.
const INTERLEAVED: usize = 4;

pub(super) fn values(fractal: &Fractal, points: &Vec3s) -> Column<f64> {
    vectorized!(simd => iterate(simd, fractal, points))
}

#[simd]
fn iterate<S: Simd>(simd: S, fractal: &Fractal, points: &Vec3s) -> Column<f64> {
    let none = mask64x8::splat(simd, false);
    let mut values = Column::<f64>::zeros(points.len());
    for first in (0..points.groups()).step_by(INTERLEAVED) {
        let mut orbits = [fractal.start(points.load(simd, first), none); INTERLEAVED];
        for (orbit, group) in orbits.iter_mut().zip(first..points.groups()) {
            let active = mask64x8::from_bitmask(simd, (1 << (points.len() - group * 8).min(8)) - 1);
            *orbit = fractal.start(points.load(simd, group), active);
        }
        repeat_while(
            !none,
            fractal.iterations as usize,
            #[inline(always)]
            |_| {
                let mut bounded = none;
                for orbit in &mut orbits {
                    fractal.step(orbit);
                    bounded |= orbit.bounded;
                }
                bounded
            },
        );
        for (orbit, group) in orbits.into_iter().zip(first..points.groups()) {
            values.store(group, fractal.value(orbit));
        }
    }
    values
}
