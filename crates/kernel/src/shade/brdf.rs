//! The terms of a finish's BRDF: the diffuse lobe, the two highlights and the metallic tint.
//!
//! Each includes the cosine of incidence, and none is divided by π.

use super::{clamp_to_unit, or_zero, power};
use crate::{Mask, Single, math, vector};
use kinora_base::Triple;
use std::f32::consts::FRAC_2_PI;

/// A lobe whose logarithm must be less than this, which is under one part in a million, is taken as 0.
const MIN_LOG_LOBE: f32 = -14.0;
/// POV-Ray's stand-in for a metal's Fresnel curve is a / (x − b)² − c at x right angles of incidence. These are a, b
/// and c, which make it 0 for light that comes straight in and 1 for grazing light.
const METAL_CURVE: [f32; 3] = [0.014_567_225, 1.12, 0.011_612_903];

/// Returns the diffuse reflection. A `brilliance` of 1 gives Lambert's law.
#[inline(always)]
pub fn diffuse<R: Single>(albedo: R, cosine: R, brilliance: f32) -> R {
    albedo * power(cosine.abs(), brilliance)
}

/// Returns Phong's highlight, a lobe about the mirrored ray, in the `active` lanes and 0 in the others.
#[inline(always)]
pub fn phong<R: Single>([direction, normal, to_light]: [Triple<R>; 3], exponent: f32, active: R::Mask) -> R {
    lobe(vector::reflect(direction, normal).dot(to_light), exponent, active)
}

/// Returns Blinn's highlight, a lobe of the half vector about the normal, in the `active` lanes and 0 in the others.
#[inline(always)]
pub fn blinn<R: Single>([direction, normal, to_light]: [Triple<R>; 3], exponent: f32, active: R::Mask) -> R {
    let half_vector = to_light - direction;
    lobe(normal.dot(half_vector) / vector::length(half_vector), exponent, active)
}

/// Returns the power of a positive cosine. Since ln x ≤ x − 1, most lanes are known to be 0 without it.
#[inline(always)]
fn lobe<R: Single>(cosine: R, exponent: f32, active: R::Mask) -> R {
    let active = active & cosine.gt(0.0) & ((cosine - 1.0) * exponent).gt(MIN_LOG_LOBE);
    if !active.any() {
        return cosine.constant(0.0);
    }
    or_zero(active, power(cosine.max_precise(1e-20).min_precise(1.0), exponent))
}

/// Returns the cosine of the angle between the light and the half vector.
#[inline(always)]
pub fn half_angle_cosine<R: Single>(direction: Triple<R>, to_light: Triple<R>) -> R {
    ((1.0 - to_light.dot(direction)) * 0.5).max_precise(0.0).sqrt()
}

/// Returns how much of its own colour a metal gives to light: 1 if that comes straight in, and 0 if it grazes.
#[inline(always)]
pub fn metallic_weight<R: Single>(cosine: R) -> R {
    cosine.vectorize(
        #[inline(always)]
        move || {
            let gap = math::acos(cosine.max_precise(-1.0).min_precise(1.0)) * FRAC_2_PI - METAL_CURVE[1];
            1.0 - clamp_to_unit(METAL_CURVE[0] / (gap * gap) - METAL_CURVE[2])
        },
    )
}

/// Returns what must be added to white light of strength `amount` to give it a metal's `colour`.
#[inline(always)]
pub fn metallic_tint<R: Single>(colour: Triple<R>, amount: R) -> Triple<R> {
    (colour - Triple::splat(amount.constant(1.0))) * amount
}
