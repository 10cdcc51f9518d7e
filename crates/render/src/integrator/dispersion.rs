//! An interior's refractive index, for white light and for one wavelength.

use kinora_kernel::shade::spectrum;
use kinora_scene::Interior;

/// Returns an interior's dispersion, which is 1 for none. It counts only together with an ior.
#[inline]
pub(super) fn dispersion(interior: &Interior) -> f32 {
    if interior.ior.is_some() { interior.dispersion } else { 1.0 }
}

/// Returns an interior's refractive index at a wavelength in nanometres, or for white light at 0.
#[inline]
pub(super) fn ior(interior: &Interior, wavelength: f32) -> f64 {
    let (ior, dispersion) = (interior.ior.unwrap_or(1.0), dispersion(interior));
    let is_white = wavelength == 0.0 || dispersion == 1.0;
    f64::from(if is_white { ior } else { spectrum::dispersed_ior(ior, dispersion, wavelength) })
}
