//! Light by wavelength: dispersion and thin films.

use super::smoothstep;
use crate::Single;
use kinora_base::math::{cosf, powf};
use kinora_base::{Rgb, Triple};

/// The shortest visible wavelength, in nanometres.
const SHORTEST: f32 = 380.0;
/// The width of the visible spectrum, in nanometres.
const SPAN: f32 = 350.0;
/// Where the parabolic arches of the hue curves start and end, in nanometres: red's main arch, its violet one, green's
/// and blue's. They are fitted to the colours of POV-Ray's bands.
const ARCHES: [[f32; 2]; 4] = [[570.0, 737.7], [373.5, 442.0], [492.4, 674.6], [372.5, 567.9]];
/// The areas of red's two arches, from the same fit. Those of green and blue are 1.
const RED_AREAS: [f32; 2] = [0.9596, 0.0404];

/// Divides white light into `count` bands, and returns the middle wavelength and the colour of the band `index`.
#[inline(always)]
pub fn band<R: Single>(index: R, count: f32) -> (R, Triple<R>) {
    let (start, middle, end) = (index * SPAN / count, (index + 0.5) * SPAN / count, (index + 1.0) * SPAN / count);
    (middle + SHORTEST, hue_integral(end + SHORTEST) - hue_integral(start + SHORTEST))
}

/// Returns the integral of the hue curves up to a wavelength.
#[inline(always)]
fn hue_integral<R: Single>(wavelength: R) -> Triple<R> {
    let mut areas = [wavelength; 4];
    for (area, [start, end]) in areas.iter_mut().zip(ARCHES) {
        *area = smoothstep((wavelength - start) / (end - start));
    }
    Triple::new(areas[0] * RED_AREAS[0] + areas[1] * RED_AREAS[1], areas[2], areas[3])
}

/// Returns the refractive index at a wavelength. It is `ior` in the middle of the spectrum, and `dispersion` times as
/// great at the violet end as at the red end.
#[inline(always)]
pub fn dispersed_ior<R: Single>(ior: R, dispersion: R, wavelength: R) -> R {
    ior * dispersion.zip_lanes((SHORTEST + SPAN / 2.0 - wavelength) / SPAN, powf)
}

/// Returns the thickness of a turbulent film where its noise, from 0 to 1, has this value.
#[inline(always)]
pub fn film_thickness<R: Single>(mean: f32, turbulence: f32, noise: R) -> R {
    ((noise * 2.0 - 1.0) * turbulence + 1.0) * mean
}

/// Returns the factor by which interference in a thin film colours reflected light. `cosines` is the sum of those of
/// incidence and of reflection, and `wavelengths` are in the units of `thickness`.
#[inline(always)]
pub fn thin_film<R: Single>(amount: f32, thickness: R, cosines: R, wavelengths: Rgb) -> Triple<R> {
    let phase = thickness * std::f32::consts::TAU * cosines;
    Triple::from(wavelengths).map(
        #[inline(always)]
        |wavelength: f32| (phase / wavelength).map_lanes(cosf) * amount + 1.0,
    )
}
