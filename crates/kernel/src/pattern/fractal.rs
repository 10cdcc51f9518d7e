//! Escape-time fractals in the plane z = 0.

use crate::complex::Complex;
use crate::math::modulo;
use crate::{Double, Mask};
use kinora_base::{Content, DVec2, Triple};

/// POV-Ray ends a magnet's orbit once its squared size exceeds this.
const MAGNET_ESCAPE: f64 = 1e4;
/// POV-Ray also ends it once its squared distance from 1 is less than this.
const MAGNET_CAPTURE: f64 = 1e-4;

/// The map that a fractal iterates.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum FractalFormula {
    /// zⁿ + c. An exponent outside 2 to 33 is taken as 2.
    Power(i32),
    /// ((z² + c − 1) / (2z + c − 2))².
    Magnet1,
    /// ((z³ + 3(c − 1)z + (c − 1)(c − 2)) / (3z² + 3(c − 2)z + (c − 1)(c − 2) + 1))².
    Magnet2,
}

impl FractalFormula {
    /// Returns the next point of an orbit, and whether it has escaped. A magnet's orbit also ends when it settles on 1.
    #[inline(always)]
    fn step<R: Double>(self, z: Complex<R>, c: Complex<R>) -> (Complex<R>, R::Mask) {
        let (c1, c2) = (c - 1.0, c - 2.0);
        let root = match self {
            Self::Power(exponent) => {
                let mut power = z * z;
                for _ in 2..if exponent > 33 { 2 } else { exponent } {
                    power = power * z;
                }
                return (power + c, (power + c).norm().gt(4.0));
            }
            Self::Magnet1 => (z * z + c1) / (z * 2.0 + c2),
            Self::Magnet2 => ((z * z + c1 * 3.0) * z + c1 * c2) / ((z + c2) * z * 3.0 + c1 * c2 + 1.0),
        };
        let next = root * root;
        (next, next.norm().gt(MAGNET_ESCAPE) | (next - 1.0).norm().lt(MAGNET_CAPTURE))
    }
}

/// The `mandel`, `julia` and `magnet` patterns.
#[derive(Clone, Copy, Debug, Content)]
pub struct Fractal {
    /// The map that is iterated.
    pub formula: FractalFormula,
    /// The constant of a Julia set. A Mandelbrot set has none.
    pub julia: Option<DVec2>,
    /// The steps after which a point counts as inside.
    pub iterations: u32,
    /// The type (0 to 8) and the factor of the colouring outside the set.
    pub exterior: (u8, f64),
    /// The type (0 to 6) and the factor of the colouring inside it.
    pub interior: (u8, f64),
}

/// The state of one point's iteration.
#[derive(Clone, Copy)]
pub struct Orbit<R: Double> {
    z: Complex<R>,
    c: Complex<R>,
    /// The least norm of `z` so far.
    min_norm: R,
    steps: R,
    /// Whether the orbit has yet to escape.
    pub bounded: R::Mask,
}

impl Fractal {
    /// Makes a fractal with POV-Ray's default colouring.
    pub fn new(formula: FractalFormula, julia: Option<DVec2>, iterations: u32) -> Self {
        Self { formula, julia, iterations, exterior: (1, 1.0), interior: (0, 1.0) }
    }

    /// Starts the orbits of the `active` points.
    #[inline(always)]
    pub fn start<R: Double>(&self, p: Triple<R>, active: R::Mask) -> Orbit<R> {
        let (zero, point) = (p.x.constant(0.0), Complex { re: p.x, im: p.y });
        let (z, c, min_norm) = match (self.julia, self.formula) {
            (Some(c), _) => (point, Complex { re: zero + c.x, im: zero + c.y }, point.norm()),
            (None, FractalFormula::Power(_)) => (point, point, point.norm()),
            (None, _) => (Complex { re: zero, im: zero }, point, zero + MAGNET_ESCAPE),
        };
        Orbit { z, c, min_norm, steps: zero, bounded: active }
    }

    /// Advances an orbit by one step, unless it has escaped.
    #[inline(always)]
    pub fn step<R: Double>(&self, orbit: &mut Orbit<R>) {
        let (next, escaped) = self.formula.step(orbit.z, orbit.c);
        orbit.z = orbit.bounded.select(next, orbit.z);
        orbit.min_norm = (orbit.bounded & next.norm().lt(orbit.min_norm)).select(next.norm(), orbit.min_norm);
        orbit.bounded &= !escaped;
        orbit.steps = orbit.bounded.select(orbit.steps + 1.0, orbit.steps);
    }

    /// Returns the pattern's value for an orbit that has escaped or run for all the iterations.
    #[inline(always)]
    pub fn value<R: Double>(&self, Orbit { z, min_norm, steps, bounded, .. }: Orbit<R>) -> R {
        let (kind, factor) = self.exterior;
        let exterior = match kind {
            1 => steps / f64::from(self.iterations),
            6 => z.norm().sqrt() * factor,
            7 | 8 => modulo(steps, (factor + f64::from(kind - 7)).trunc().max(1.0)) / factor,
            _ => component(kind, z) * factor,
        };
        let (kind, factor) = self.interior;
        let interior = match kind {
            1 => min_norm.sqrt() * factor,
            6 => z.re * z.re + z.im * z.im * factor,
            _ => component(kind, z) * factor,
        };
        bounded.select(interior, exterior)
    }
}

/// Evaluates the types of colouring that the inside and the outside share.
#[inline(always)]
fn component<R: Double>(kind: u8, z: Complex<R>) -> R {
    match kind {
        2 => z.re,
        3 => z.im,
        4 => z.re * z.re,
        5 => z.im * z.im,
        _ => z.re.constant(1.0),
    }
}
