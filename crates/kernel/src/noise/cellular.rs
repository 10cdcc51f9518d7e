//! The distances of cellular (Worley) noise, which `crackle` and `facets` use.

use crate::math::{exp, ln, powf};
use crate::vector::l1_norm;
use crate::{Double, Single};
use kinora_base::Triple;

/// A Minkowski distance. Feature points are ranked by its *measure*, which is the distance before its root is taken.
#[derive(Clone, Copy)]
pub enum Metric {
    /// The exponent 1.
    Taxicab,
    /// The exponent 2.
    Euclidean,
    /// Any other exponent.
    Power(f64),
    /// A plain sum of the components, with their signs. POV-Ray's `facets` uses it for the exponent 1.
    Signed,
}

impl Metric {
    /// Returns the metric that has this exponent.
    pub fn new(exponent: f64) -> Self {
        match exponent {
            1.0 => Self::Taxicab,
            2.0 => Self::Euclidean,
            _ => Self::Power(exponent),
        }
    }

    /// Returns the measure of an offset.
    #[inline(always)]
    pub fn measure<R: Single>(self, offset: Triple<R>) -> R {
        let Triple { x, y, z } = offset;
        match self {
            Self::Taxicab => l1_norm(offset),
            Self::Euclidean => offset.dot(offset),
            Self::Power(n) => abs_pow(x, n as f32) + abs_pow(y, n as f32) + abs_pow(z, n as f32),
            Self::Signed => x + y + z,
        }
    }

    /// Returns the distance that has this measure.
    #[inline(always)]
    pub fn distance<R: Double>(self, measure: R) -> R {
        match self {
            Self::Taxicab | Self::Signed => measure,
            Self::Euclidean => measure.sqrt(),
            Self::Power(exponent) => powf(measure, 1.0 / exponent),
        }
    }

    /// Returns a lower bound on the measure of an offset whose largest component is `gap`, which is at least 1.
    #[inline(always)]
    pub fn lower_bound(self, gap: f32) -> f32 {
        match self {
            Self::Taxicab => gap,
            Self::Euclidean => gap * gap,
            // This is Bernoulli's inequality.
            Self::Power(exponent) if exponent as f32 >= 1.0 => 1.0 + exponent as f32 * (gap - 1.0),
            Self::Power(_) => 1.0,
            Self::Signed => f32::NEG_INFINITY,
        }
    }
}

/// Returns |x| to a power. Whole and half exponents, which are the usual ones, need no logarithm.
#[inline(always)]
fn abs_pow<R: Single>(x: R, exponent: f32) -> R {
    let size = x.abs();
    if (2.0 * exponent).fract() != 0.0 || !(0.5..=8.0).contains(&exponent) {
        return size.vectorize(
            #[inline(always)]
            move || exp(ln(size) * exponent),
        );
    }
    let mut power = if exponent.fract() == 0.0 { size } else { size.sqrt() };
    for _ in 1..exponent.ceil() as u8 {
        power *= size;
    }
    power
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_are_minkowski_norms() {
        for (exponent, offset, exact) in [
            (1.0, [3.0, -4.0, 5.0], 12.0),
            (2.0, [2.0, -3.0, 6.0], 7.0),
            (3.0, [3.0, -4.0, 5.0], 6.0),
            (0.5, [1.0, -4.0, 9.0], 36.0),
            (1.7, [0.0, -4.0, 0.0], 4.0),
        ] {
            let (metric, [x, y, z]) = (Metric::new(exponent), offset);
            let measure: f32 = metric.measure(Triple::new(x, y, z));
            assert!((metric.distance(f64::from(measure)) - exact).abs() < 1e-5, "exponent {exponent}");
            assert!(metric.lower_bound(y.abs()) <= measure);
        }
    }
}
