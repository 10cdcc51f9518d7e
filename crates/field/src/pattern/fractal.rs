//! Escape-time fractals in the plane z = 0.

use super::{Fractal, FractalFormula};
use crate::lanes::Points;
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Column, Vec3s, vectorized};

#[derive(Clone, Copy)]
struct Complex<S: Simd>(f64x8<S>, f64x8<S>);

impl<S: Simd> Complex<S> {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }

    #[inline(always)]
    fn shifted(self, real: f64) -> Self {
        Self(self.0 + real, self.1)
    }

    #[inline(always)]
    fn scaled(self, real: f64) -> Self {
        Self(self.0 * real, self.1 * real)
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        Self(self.0 * other.0 - self.1 * other.1, self.0 * other.1 + self.1 * other.0)
    }

    #[inline(always)]
    fn over(self, other: Self) -> Self {
        let product = self.times(Self(other.0, -other.1));
        Self(product.0 / other.norm(), product.1 / other.norm())
    }

    /// The square of its size.
    #[inline(always)]
    fn norm(self) -> f64x8<S> {
        self.0 * self.0 + self.1 * self.1
    }
}

impl FractalFormula {
    /// The next point of an orbit, and whether it has escaped.
    #[inline(always)]
    fn step<S: Simd>(self, z: Complex<S>, c: Complex<S>) -> (Complex<S>, mask64x8<S>) {
        let (square, c1, c2) = (z.times(z), c.shifted(-1.0), c.shifted(-2.0));
        let root = match self {
            Self::Power(exponent) => {
                let mut power = square;
                for _ in 2..if exponent > 33 { 2 } else { exponent } {
                    power = power.times(z);
                }
                let next = power.plus(c);
                return (next, next.norm().simd_gt(4.0));
            }
            Self::Magnet1 => square.plus(c1).over(z.scaled(2.0).plus(c2)),
            Self::Magnet2 => {
                let above = square.plus(c1.scaled(3.0)).times(z).plus(c1.times(c2));
                above.over(z.plus(c2).times(z).scaled(3.0).plus(c1.times(c2)).shifted(1.0))
            }
        };
        let next = root.times(root);
        (next, next.norm().simd_gt(1e4) | next.shifted(-1.0).norm().simd_lt(1e-4))
    }
}

/// So many groups of points are iterated side by side, since each step of one waits for the step before.
const ABREAST: usize = 4;

/// The orbits of eight points.
#[derive(Clone, Copy)]
struct Orbits<S: Simd> {
    z: Complex<S>,
    c: Complex<S>,
    /// The least norm so far.
    nearest: f64x8<S>,
    steps: f64x8<S>,
    inside: mask64x8<S>,
}

impl Fractal {
    pub(super) fn values(&self, points: &Vec3s) -> Column<f64> {
        vectorized!(simd => values(simd, self, points))
    }
}

#[simd]
fn values<S: Simd>(simd: S, fractal: &Fractal, points: &Vec3s) -> Column<f64> {
    let mut values = Column::<f64>::zeros(points.len());
    for first in (0..points.groups()).step_by(ABREAST) {
        let mut all = [Orbits::new(fractal, points.load(simd, first), 0); ABREAST];
        for (orbits, group) in all.iter_mut().zip(first..points.groups()) {
            *orbits = Orbits::new(fractal, points.load(simd, group), (points.len() - group * 8).min(8));
        }
        for _ in 0..fractal.iterations {
            let mut any_inside = mask64x8::splat(simd, false);
            for orbits in &mut all {
                orbits.step(fractal.formula);
                any_inside |= orbits.inside;
            }
            if any_inside.all_false() {
                break;
            }
        }
        for (orbits, group) in all.into_iter().zip(first..points.groups()) {
            values.store(group, colouring(fractal, orbits));
        }
    }
    values
}

impl<S: Simd> Orbits<S> {
    /// For the first `count` of the points.
    #[inline(always)]
    fn new(fractal: &Fractal, points: Points<S>, count: usize) -> Self {
        let (zero, here) = (f64x8::splat(points.x.simd, 0.0), Complex(points.x, points.y));
        let (z, c, nearest) = match (fractal.julia, fractal.formula) {
            (Some(c), _) => (here, Complex(zero + c.x, zero + c.y), here.norm()),
            (None, FractalFormula::Power(_)) => (here, here, here.norm()),
            (None, _) => (Complex(zero, zero), here, zero + 1e4),
        };
        Self { z, c, nearest, steps: zero, inside: mask64x8::from_bitmask(points.x.simd, (1 << count) - 1) }
    }

    #[inline(always)]
    fn step(&mut self, formula: FractalFormula) {
        let (next, escaped) = formula.step(self.z, self.c);
        self.z = Complex(self.inside.select(next.0, self.z.0), self.inside.select(next.1, self.z.1));
        self.nearest = (self.inside & next.norm().simd_lt(self.nearest)).select(next.norm(), self.nearest);
        self.inside &= !escaped;
        self.steps = self.inside.select(self.steps + 1.0, self.steps);
    }
}

#[inline(always)]
fn colouring<S: Simd>(fractal: &Fractal, Orbits { z, nearest, steps, inside, .. }: Orbits<S>) -> f64x8<S> {
    let (kind, factor) = fractal.exterior;
    let exterior = match kind {
        1 => steps / f64::from(fractal.iterations),
        6 => z.norm().sqrt() * factor,
        7 | 8 => {
            let period = (factor + f64::from(kind - 7)).trunc().max(1.0);
            (steps - (steps / period).floor() * period) / factor
        }
        _ => measure(kind, z) * factor,
    };
    let (kind, factor) = fractal.interior;
    let interior = match kind {
        1 => nearest.sqrt() * factor,
        6 => z.0 * z.0 + z.1 * z.1 * factor,
        _ => measure(kind, z) * factor,
    };
    inside.select(interior, exterior)
}

/// The types of colouring that the inside and the outside share.
#[inline(always)]
fn measure<S: Simd>(kind: u8, z: Complex<S>) -> f64x8<S> {
    match kind {
        2 => z.0,
        3 => z.1,
        4 => z.0 * z.0,
        5 => z.1 * z.1,
        _ => f64x8::splat(z.0.simd, 1.0),
    }
}
