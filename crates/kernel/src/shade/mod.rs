//! How surfaces, lights and media act on light.
//!
//! The models are POV-Ray's, and several of them do not conserve energy. Directions have unit length, and a ray's
//! `direction` points along the ray, towards the surface. Formulas that call the maths library lane by lane do so
//! because its rounding is part of the picture.

pub mod brdf;
pub mod colour;
pub mod lights;
pub mod medium;
pub mod sampling;
pub mod spectrum;
pub mod specular;
pub mod subsurface;
#[cfg(test)]
mod tests;

use crate::{Mask, Single, math};

/// [`exp`] is 0 below this exponent, which keeps subnormal numbers, which are slow, out of all later products.
const MIN_EXPONENT: f32 = -50.0;

/// Returns `value` in the lanes of `mask`, and 0 in the others.
#[inline(always)]
pub fn or_zero<R: crate::Real>(mask: R::Mask, value: R) -> R {
    mask.select(value, value.constant(0.0))
}

/// Clamps a number to the range from 0 to 1. NaN becomes 0.
#[inline(always)]
pub fn clamp_to_unit<R: Single>(x: R) -> R {
    x.max_precise(0.0).min_precise(1.0)
}

/// Returns Hermite's cubic, which rises from 0 at `x` = 0 to 1 at `x` = 1.
#[inline(always)]
pub fn smoothstep<R: Single>(x: R) -> R {
    math::smoothstep(clamp_to_unit(x))
}

/// Returns `base`, which must not be negative, to the power of `exponent`.
#[inline(always)]
pub fn power<R: Single>(base: R, exponent: f32) -> R {
    match exponent {
        0.0 => base.constant(1.0),
        1.0 => base,
        2.0 => base * base,
        _ => exp(ln(base) * exponent),
    }
}

/// Returns e to the power of `x`. The series is called, not copied into each formula.
#[inline(always)]
fn exp<R: Single>(x: R) -> R {
    x.vectorize(
        #[inline(always)]
        move || or_zero(x.gt(MIN_EXPONENT), math::exp(x.max_precise(MIN_EXPONENT))),
    )
}

/// Returns the natural logarithm. The series is called, not copied into each formula.
#[inline(always)]
fn ln<R: Single>(x: R) -> R {
    x.vectorize(
        #[inline(always)]
        move || math::ln(x),
    )
}
