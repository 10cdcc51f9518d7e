//! What lies between surfaces: absorption, phase functions, fog and rainbows.
//!
//! A phase function takes the cosine of the angle through which light is turned. It is 4π times the textbook's, so
//! isotropic scattering is 1.

use super::colour::LayerColour;
use super::{exp, or_zero, power};
use crate::vector::splat;
use crate::{Double, Mask, Single, math};
use kinora_base::{Rgb, Rgbft, Triple};

/// From this `fade_power` on, an interior fades by the Beer-Lambert law, as in POV-Ray.
const EXPONENTIAL_FADE_POWER: f32 = 1000.0;
/// POV-Ray's factors on the hazy Mie, murky Mie and Rayleigh phase functions, as checked against its pictures. They
/// leave each function's mean somewhat above 1.
const PHASE_SCALES: [f32; 3] = [0.576_655_4, 0.495_714_55, 0.799_372];

/// Returns the transmittance through an optical depth, by the Beer-Lambert law.
#[inline(always)]
pub fn beer_lambert<R: Single>(depth: Triple<R>) -> Triple<R> {
    Triple::new(exp(-depth.x), exp(-depth.y), exp(-depth.z))
}

/// Returns the transmittance of an interior that fades towards `colour`. `depth` is in units of its `fade_distance`.
#[inline(always)]
pub fn interior_fade<R: Single>(depth: R, fade_power: f32, colour: Rgb) -> Triple<R> {
    let absorbed = splat(depth, 1.0 - colour);
    if fade_power >= EXPONENTIAL_FADE_POWER {
        return beer_lambert(absorbed * depth);
    }
    splat(depth, colour) + absorbed * (1.0 / (power(depth, fade_power) + 1.0))
}

/// Returns ((1 + cosine) / 2)⁸. The floor keeps its higher powers from becoming subnormal.
#[inline(always)]
fn forward_lobe<R: Single>(cosine: R) -> R {
    power(power(power(((cosine + 1.0) * 0.5).max_precise(0.1), 2.0), 2.0), 2.0)
}

/// Returns the phase function of thin haze, an approximation to Mie scattering.
#[inline(always)]
pub fn mie_hazy<R: Single>(cosine: R) -> R {
    (forward_lobe(cosine) * 9.0 + 1.0) * PHASE_SCALES[0]
}

/// Returns the phase function of dense fog, an approximation to Mie scattering.
#[inline(always)]
pub fn mie_murky<R: Single>(cosine: R) -> R {
    (power(power(forward_lobe(cosine), 2.0), 2.0) * 50.0 + 1.0) * PHASE_SCALES[1]
}

/// Returns Rayleigh's phase function, for particles much smaller than a wavelength.
#[inline(always)]
pub fn rayleigh<R: Single>(cosine: R) -> R {
    (cosine * cosine + 1.0) * PHASE_SCALES[2]
}

/// Returns the phase function of Henyey and Greenstein, whose mean cosine is `g`.
#[inline(always)]
pub fn henyey_greenstein<R: Single>(cosine: R, g: f32) -> R {
    let base = (cosine * (-2.0 * g) + (1.0 + g * g)).max_precise(1e-12);
    cosine.splat(1.0 - g * g) / (base * base.sqrt())
}

/// Returns the transmittance of fog with this optical depth, and the radiance that it adds.
#[inline(always)]
pub fn fog<R: Single>(Rgbft { rgb, filter, transmit }: Rgbft, depth: R) -> (Triple<R>, Triple<R>) {
    let unscattered = exp(-depth).max_precise(transmit);
    (splat(depth, 1.0 - filter + rgb * filter) * unscattered, splat(depth, rgb) * (1.0 - unscattered))
}

/// Returns a fog's optical depth after `turbulence` has thinned it, which it does less the deeper the fog is.
#[inline(always)]
pub fn turbulent_fog_depth<R: Single>(depth: R, turbulence: R) -> R {
    depth * (1.0 - exp(-depth) * turbulence.min_precise(1.0))
}

/// Returns the mean density of ground fog along a segment that starts at the height `start` and climbs by `rise`.
///
/// The density is 1 below the height 0, and 1 / (1 + y²) at y times `altitude` above it. The mean is NaN across the
/// top of a fog that has no altitude.
#[inline(always)]
pub fn ground_fog_density<R: Double>(start: R, rise: R, altitude: f64) -> R {
    if altitude == 0.0 {
        let crosses = start.lt(0.0) ^ (start + rise).lt(0.0);
        return crosses.select(start.constant(f64::NAN), or_zero(start.lt(0.0), start.constant(1.0)));
    }
    let (start, rise) = (start / altitude, rise / altitude);
    let end = start + rise;
    let (first, last) = (start.max_precise(0.0), end.max_precise(0.0));
    let below = end.min_precise(0.0) - start.min_precise(0.0);
    // The integral above is a difference of two arc tangents, which is written as one.
    let above = math::atan2(last - first, first * last + 1.0);
    rise.abs().gt(1e-7).select((below + above) / rise, 1.0 / (first * first + 1.0))
}

/// Returns the transmittance of a rainbow with this optical depth, and the radiance that it adds. `faded` rises from
/// 0 to 1 towards the ends of its arc.
#[inline(always)]
pub fn rainbow<R: Single>(colour: LayerColour<R>, depth: R, faded: R) -> (Triple<R>, Triple<R>) {
    let least = colour.transmit + faded * (1.0 - colour.transmit);
    let unscattered = (-depth).map_lanes(kinora_base::math::expf).max_precise(least);
    let tint = colour.filter * (1.0 - unscattered);
    ((Triple::splat(1.0 - tint) + colour.rgb * tint) * unscattered, colour.rgb * (1.0 - unscattered))
}
