//! Mirror reflection and refraction at a smooth surface.

use super::power;
use crate::vector::reflect;
use crate::{Double, Mask, Single};
use kinora_base::Triple;

/// Returns the share of unpolarised light that a dielectric reflects, in the form of Cook and Torrance. `eta` is the
/// refractive index beyond the surface over that before it.
#[inline(always)]
pub fn fresnel_dielectric<R: Single>(cosine: R, eta: R) -> R {
    let root = (eta * eta + cosine * cosine - 1.0).sqrt();
    let (sum, difference) = (root + cosine, root - cosine);
    let (across, along) = (difference / sum, (cosine * sum - 1.0) / (cosine * difference + 1.0));
    // Past the critical angle the root is NaN, and all light is reflected.
    (across * 0.5 * across * (along * along + 1.0)).min_precise(1.0)
}

/// Returns how far a reflection without `fresnel` has risen from its least strength to its greatest. A `falloff` of 5
/// gives Schlick's approximation.
#[inline(always)]
pub fn grazing_weight<R: Single>(cosine: R, falloff: f32) -> R {
    power((1.0 - cosine).max_precise(0.0), falloff)
}

/// Returns the share of light that `conserve_energy` lets through a surface with this reflectance.
#[inline(always)]
pub fn unreflected<R: Single>(Triple { x, y, z }: Triple<R>) -> Triple<R> {
    Triple::new((1.0 - x).min_precise(1.0), (1.0 - y).min_precise(1.0), (1.0 - z).min_precise(1.0))
}

/// Bends a direction by Snell's law. `ratio` is the refractive index before the surface over that beyond it. Also
/// returns the lanes of total internal reflection, whose directions are NaN.
#[inline(always)]
pub fn refract<R: Double>(direction: Triple<R>, normal: Triple<R>, ratio: R) -> (Triple<R>, R::Mask) {
    let cosine = -direction.dot(normal);
    let squared_cosine_beyond = ratio * ratio * (cosine * cosine - 1.0) + 1.0;
    // Bumps can turn a normal away from the ray, so the cosine keeps its sign.
    let refracted = direction * ratio + normal * (ratio * cosine - squared_cosine_beyond.sqrt().copysign(cosine));
    (refracted, !squared_cosine_beyond.ge(0.0))
}

/// Mirrors a direction in a `shading` normal, but never to under the surface that has the `geometric` one.
#[inline(always)]
pub fn reflect_above<R: Double>(direction: Triple<R>, shading: Triple<R>, geometric: Triple<R>) -> Triple<R> {
    let mirrored = reflect(direction, shading);
    let is_under = mirrored.dot(geometric).lt(0.0);
    if !is_under.any() {
        return mirrored;
    }
    is_under.select(reflect(mirrored.dot(shading).lt(0.0).select(direction, mirrored), geometric), mirrored)
}
