//! Random points, directions and statistics that the camera and the integrator share.

use kinora_base::{DVec2, DVec3, math, random};

/// The steps of the R2 sequence, which fills the unit square evenly: the plastic number's powers of −1 and −2.
pub(crate) const R2_STEPS: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);

/// Returns a random point of the unit square.
#[inline]
pub(crate) fn random_point(seed: u32, salt: u32) -> DVec2 {
    DVec2::new(random::unit(seed, salt).into(), random::unit(seed, salt + 1).into())
}

/// Returns the unit direction that has this height along `axis` and this fraction of a turn round it.
pub(crate) fn direction_about(axis: DVec3, height: f64, turn: f64) -> DVec3 {
    let ((across, along), (sin, cos)) = (axis.any_orthonormal_pair(), math::sin_cos(std::f64::consts::TAU * turn));
    (across * cos + along * sin) * (1.0 - height * height).max(0.0).sqrt() + axis * height
}

/// Returns what a χ² variable exceeds with the given probability, by Wilson and Hilferty's cube rule.
pub(crate) fn chi_squared(freedom: usize, probability: f64) -> f64 {
    // Tukey's lambda distribution, with a lambda of 0.14, approximates the normal quantile.
    let normal = 4.91 * (math::pow(1.0 - probability, 0.14) - math::pow(probability, 0.14));
    let spread = 2.0 / (9.0 * freedom as f64);
    let root = (1.0 - spread + normal * spread.sqrt()).max(0.01);
    freedom as f64 * root * root * root
}
