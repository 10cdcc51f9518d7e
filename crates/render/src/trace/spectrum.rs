//! Light by wavelength: dispersion, and the colours of metals and thin films.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Rgb, math};
use kinora_scene::{Interior, Iridescence};
use std::f32::consts::{FRAC_2_PI, TAU};

const SHORTEST: f32 = 380.0;
const SPAN: f32 = 350.0;

/// White light as `count` bands: the middle wavelength of each, in nanometres, and its colour.
pub(super) fn bands(count: u32) -> impl Iterator<Item = (f32, Rgb)> {
    let wavelength = move |place: f32| SHORTEST + SPAN * place / count as f32;
    (0..count).map(move |band| {
        let [start, middle, end] = [0.0, 0.5, 1.0].map(|part| wavelength(band as f32 + part));
        (middle, hue_up_to(end) - hue_up_to(start))
    })
}

/// The integral of the hue curves, which are made of parabolic arches.
fn hue_up_to(wavelength: f32) -> Rgb {
    let arch = |start: f32, end: f32| smooth((wavelength - start) / (end - start));
    Rgb::new(0.9596 * arch(570.0, 737.7) + 0.0404 * arch(373.5, 442.0), arch(492.4, 674.6), arch(372.5, 567.9))
}

pub(super) fn smooth(x: f32) -> f32 {
    let x = x.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// 1 for none. It counts only together with an ior.
#[inline]
pub(super) fn dispersion(interior: &Interior) -> f32 {
    if interior.ior.is_some() { interior.dispersion } else { 1.0 }
}

/// The refractive index at a wavelength, or for white light at 0.
#[inline]
pub(super) fn ior(interior: &Interior, wavelength: f32) -> f64 {
    let (ior, dispersion) = (interior.ior.unwrap_or(1.0), dispersion(interior));
    let is_white = wavelength == 0.0 || dispersion == 1.0;
    f64::from(if is_white { ior } else { ior * math::powf(dispersion, (555.0 - wavelength) / SPAN) })
}

/// How much of its own colour a metal gives to light that meets it at these cosines.
#[simd]
pub(super) fn metal_tints<S: Simd>(simd: S, cosine: f32x16<S>) -> f32x16<S> {
    let gap = kinora_kernel::math::acos(cosine.max_precise(-1.0).min_precise(1.0)) * FRAC_2_PI - 1.12;
    let white = f32x16::splat(simd, 0.014_567_225) / (gap * gap) - 0.011_612_903;
    -white.max_precise(0.0).min_precise(1.0) + 1.0
}

/// The factor of a thin film on light whose two cosines with the normal add up to `cosines` in size.
pub(super) fn film_colour(film: &Iridescence, wavelengths: Rgb, noise: f32, cosines: f32) -> Rgb {
    let thickness = film.thickness * (1.0 + film.turbulence * (2.0 * noise - 1.0));
    1.0 + film.amount * (TAU * thickness * cosines / wavelengths).map(math::cosf)
}
