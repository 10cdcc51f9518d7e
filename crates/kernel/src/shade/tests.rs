//! The shading formulas on plain numbers, against answers that are known exactly.

use super::colour::LayerColour;
use super::subsurface::Dipole;
use super::{brdf, colour, lights, medium, power, sampling, spectrum, specular};
use crate::vector::{length, reflect};
use kinora_base::math::{expf, sin_cos};
use kinora_base::{Rgb, Rgbft, Triple};
use std::f32::consts::{FRAC_1_SQRT_2, PI, TAU};

const UP: Triple<f32> = Triple::new(0.0, 0.0, 1.0);

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected}");
}

#[track_caller]
fn assert_colour(found: Triple<f32>, expected: [f64; 3], tolerance: f64) {
    for (found, expected) in found.into_array().into_iter().zip(expected) {
        assert_near(found, expected, tolerance);
    }
}

/// Integrates by the midpoint rule.
fn integral(start: f64, end: f64, function: impl Fn(f32) -> f32) -> f64 {
    let step = (end - start) / 20_000.0;
    (0..20_000).map(|index| f64::from(function((start + (f64::from(index) + 0.5) * step) as f32)) * step).sum()
}

#[test]
fn powers_are_exact_where_they_can_be() {
    assert_eq!([0.0, 1.0, 2.0].map(|exponent| power(3f32, exponent)), [1.0, 3.0, 9.0]);
    assert_near(power(4f32, 2.5), 32.0, 1e-4);
    assert_eq!(power(0f32, 2.5), 0.0);
}

#[test]
fn fresnel_reflectance_has_its_textbook_values() {
    assert_near(specular::fresnel_dielectric(1f32, 1.5), 0.04, 1e-7);
    assert_near(specular::fresnel_dielectric(0f32, 1.5), 1.0, 1e-6);
    // At Brewster's angle only the perpendicular polarisation is reflected, with the amplitude (n² − 1) / (n² + 1).
    assert_near(specular::fresnel_dielectric(1.0 / 3.25f32.sqrt(), 1.5), 25.0 / 169.0 / 2.0, 1e-6);
    // The critical angle from glass has the cosine 0.745.
    assert_eq!(specular::fresnel_dielectric(0.74f32, 1.0 / 1.5), 1.0);
    assert!(specular::fresnel_dielectric(0.76f32, 1.0 / 1.5) < 0.5);
    assert_near(specular::grazing_weight(0.5f32, 5.0), 1.0 / 32.0, 1e-7);
    assert_colour(specular::unreflected(Triple::new(0.25, 1.0, -1.0)), [0.75, 0.0, 1.0], 0.0);
}

#[test]
fn refraction_follows_the_law_of_snell() {
    let normal = Triple::new(0.0, 0.0, 1.0);
    for (angle, ratio) in [(0.0, 1.5), (0.5, 1.0 / 1.5), (0.7, 1.5), (0.75, 1.5)] {
        let (sin, cos) = sin_cos(angle);
        let (refracted, is_total) = specular::refract(Triple::new(sin, 0.0, -cos), normal, ratio);
        assert_eq!(is_total, sin * ratio > 1.0);
        if !is_total {
            assert_near(refracted.x, sin * ratio, 1e-15);
            assert_near(length(refracted), 1.0, 1e-15);
            assert!(refracted.z < 0.0);
        }
    }
}

#[test]
fn bumps_never_reflect_a_ray_under_the_surface() {
    let (direction, geometric) = (Triple::new(0.96, 0.0, -0.28), Triple::new(0.0, 0.0, 1.0));
    assert_eq!(specular::reflect_above(direction, geometric, geometric), Triple::new(0.96, 0.0, 0.28));
    for tilt in [0.2, 0.6] {
        let (sin, cos) = sin_cos(tilt);
        let shading = Triple::new(sin, 0.0, cos);
        assert!(reflect(direction, shading).z < 0.0);
        assert!(specular::reflect_above(direction, shading, geometric).z > 0.0);
    }
}

#[test]
fn the_diffuse_lobe_reflects_pi_times_its_albedo() {
    assert_near(integral(0.0, 1.0, |cosine| TAU * brdf::diffuse(0.5, cosine, 1.0)), 0.5 * f64::from(PI), 1e-5);
    assert_eq!(brdf::diffuse(1f32, -0.5, 2.0), 0.25);
}

#[test]
fn highlights_peak_in_the_mirror_direction() {
    let direction = Triple::new(FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2);
    let (mirrored, overhead) = ([direction, UP, reflect(direction, UP)], [direction, UP, UP]);
    assert_near(brdf::phong(mirrored, 40.0, true), 1.0, 1e-4);
    assert_near(brdf::blinn(mirrored, 40.0, true), 1.0, 1e-4);
    // A light overhead is 45° from the mirrored ray, and its half vector is 22.5° from the normal.
    let half_cosine_squared = (1.0 + f64::from(FRAC_1_SQRT_2)) / 2.0;
    assert_near(brdf::phong(overhead, 4.0, true), 0.25, 1e-6);
    assert_near(brdf::blinn(overhead, 2.0, true), half_cosine_squared, 1e-6);
    assert_near(brdf::half_angle_cosine(direction, UP), half_cosine_squared.sqrt(), 1e-6);
    assert_eq!([brdf::phong(mirrored, 40.0, false), brdf::phong(overhead, 100.0, true)], [0.0; 2]);
}

#[test]
fn a_metal_tints_all_but_grazing_light() {
    assert_near(brdf::metallic_weight(1f32), 1.0, 1e-6);
    assert_near(brdf::metallic_weight(0f32), 0.0, 1e-5);
    assert_colour(brdf::metallic_tint(Triple::new(1.0, 0.5, 0.0), 0.5), [0.0, -0.25, -0.5], 0.0);
}

#[test]
fn a_layer_divides_light_by_filter_and_transmit() {
    let layer = LayerColour::from(Rgbft { rgb: Rgb::new(0.5, 0.25, 0.0), filter: 0.5, transmit: 0.25 });
    assert_colour(layer.transmittance(), [0.5, 0.375, 0.25], 0.0);
    assert_eq!([layer.opacity(false), layer.opacity(true)], [0.25, 0.5]);
    assert_eq!(colour::grey(layer.rgb), kinora_base::grey(Rgb::new(0.5, 0.25, 0.0)));
    assert_eq!(colour::transparency(Triple::splat(-2f32)), 1.0);
    assert_near(colour::fake_caustics(-0.5f32, 2.0), 1.25, 1e-6);
    assert_eq!(colour::fake_caustics(0.5f32, 0.0), 1.0);
}

#[test]
fn the_bands_of_white_light_have_the_colours_that_povray_gives() {
    let bands: Vec<_> = (0..7u8).map(|index| spectrum::band(f32::from(index), 7.0)).collect();
    assert_eq!(bands[0].0, 405.0);
    assert_colour(bands[0].1, [0.0365, 0.0, 0.2047], 1e-3);
    assert_colour(bands[3].1, [0.0098, 0.3612, 0.0980], 1e-3);
    assert_colour(bands.iter().fold(Triple::splat(0.0), |sum, band| sum + band.1), [0.9938, 1.0, 0.9962], 1e-3);
}

#[test]
fn dispersion_is_the_ratio_of_the_indices_of_violet_and_red() {
    let [violet, middle, red] = [380f32, 555.0, 730.0].map(|wavelength| spectrum::dispersed_ior(1.5, 1.1, wavelength));
    assert_eq!(middle, 1.5);
    assert_near(violet / red, 1.1, 1e-6);
}

#[test]
fn a_thin_film_strengthens_whole_wavelengths_and_weakens_halves() {
    assert_colour(spectrum::thin_film(0.5, 0.5, 2.0, Rgb::new(1.0, 2.0, 4.0)), [1.5, 0.5, 1.0], 1e-6);
    assert_eq!([0f32, 0.5, 1.0].map(|noise| spectrum::film_thickness(2.0, 0.25, noise)), [1.5, 2.0, 2.5]);
}

#[test]
fn lights_weaken_with_distance_and_towards_their_rims() {
    assert_eq!([0.0, 2.0, 4.0].map(|distance| lights::fade(1f32, distance, 2.0, 2.0)), [2.0, 1.0, 0.4]);
    assert_eq!(lights::inverse_power(1f32, 4.0, 2.0), 1.0 / 16.0);
    assert_eq!([0.0, 0.5, 1.0].map(|edge| lights::spot_falloff(0.5f32, edge, 2.0)), [0.0, 0.125, 0.25]);
    let centrality = |z: f64| lights::cylinder_centrality(Triple::new(3.0, 4.0, z), Triple::new(0.0, 0.0, 1.0), 10.0);
    assert_eq!([centrality(7.0), centrality(-7.0)], [0.5, 0.0]);
}

#[test]
fn an_oriented_area_light_is_a_disc_that_faces_the_ray() {
    let (u, v) = lights::square_to_disc(0.499f32, 0.499);
    assert_near(crate::vector::hypot(u, v), 0.5, 1e-6);
    for direction in [Triple::new(0.6, 0.0, 0.8), Triple::new(0.0, 0.0, -1.0)] {
        let [first, second] = lights::oriented_axes::<f64>(direction, 2.0);
        assert_near(first.cross(second).dot(direction), 4.0, 1e-14);
        assert_near(length(first), 2.0, 1e-14);
        assert_near(length(second), 2.0, 1e-14);
    }
}

#[test]
fn interiors_fade_by_a_power_or_by_the_beer_lambert_law() {
    let decay = |depth: f32| f64::from(expf(-depth));
    assert_colour(medium::beer_lambert(Triple::new(0.0, 2.0, 60.0)), [1.0, decay(2.0), 0.0], 1e-7);
    let colour = Rgb::new(1.0, 0.5, 0.0);
    assert_colour(medium::interior_fade(1.0, 2.0, colour), [1.0, 0.75, 0.5], 0.0);
    assert_colour(medium::interior_fade(2.0, 1001.0, colour), [1.0, decay(1.0), decay(2.0)], 1e-7);
}

#[test]
fn phase_functions_have_their_exact_means() {
    let mean = |phase: &dyn Fn(f32) -> f32| integral(-1.0, 1.0, phase) / 2.0;
    for g in [-0.6, 0.0, 0.3, 0.8] {
        assert_near(mean(&|cosine| medium::henyey_greenstein(cosine, g)), 1.0, 1e-4);
        assert_near(mean(&|cosine| cosine * medium::henyey_greenstein(cosine, g)), g.into(), 1e-4);
    }
    assert_near(mean(&medium::mie_hazy), 0.576_655_375 * (1.0 + 9.0 / 9.0), 1e-5);
    assert_near(mean(&medium::mie_murky), 0.495_714_547 * (1.0 + 50.0 / 33.0), 1e-5);
    assert_near(mean(&medium::rayleigh), 0.799_372_013 * (1.0 + 1.0 / 3.0), 1e-5);
}

#[test]
fn fog_and_rainbows_replace_the_light_that_they_take() {
    let (colour, depth) = (Rgbft::opaque(Rgb::new(1.0, 0.5, 0.0)), std::f32::consts::LN_2);
    for (transmittance, radiance) in [medium::fog(colour, depth), medium::rainbow(colour.into(), depth, 0.0)] {
        assert_colour(transmittance, [0.5; 3], 1e-6);
        assert_colour(radiance, [0.5, 0.25, 0.0], 1e-6);
    }
    assert_colour(medium::fog(Rgbft { transmit: 0.75, ..colour }, 9.0).0, [0.75; 3], 0.0);
    assert_colour(medium::rainbow(colour.into(), 9.0, 1.0).0, [1.0; 3], 0.0);
    assert_near(medium::turbulent_fog_depth(depth, 0.5), 0.75 * f64::from(depth), 1e-6);
}

#[test]
fn ground_fog_has_the_mean_of_its_density() {
    let density = |height: f32| if height < 0.0 { 1.0 } else { 1.0 / (1.0 + height * height / 4.0) };
    for (start, rise) in [(-3.0, 2.0), (-1.0, 5.0), (6.0, -4.0)] {
        assert_near(medium::ground_fog_density(start, rise, 2.0), integral(start, start + rise, density) / rise, 1e-6);
    }
    assert_eq!(medium::ground_fog_density(2.0, 0.0, 2.0), 0.5);
    assert_eq!([-2.0, 2.0].map(|start| medium::ground_fog_density(start, 1.0, 0.0)), [1.0, 0.0]);
}

#[test]
fn the_dipole_profile_integrates_to_the_reflectance() {
    for (reflectance, ior) in [(0.2f32, 1.0), (0.5, 1.3), (0.7, 1.5)] {
        let dipole = Dipole::new(reflectance, 0.5, ior);
        assert_near(integral(0.0, 100.0, |radius| TAU * radius * dipole.profile(radius)), reflectance.into(), 1e-3);
    }
}

#[test]
fn hemisphere_samples_go_by_the_cosine() {
    let coordinate = |index: u16| (f32::from(index) + 0.5) / 50.0 - 1.0;
    let mut mean_cosine = 0.0;
    for index in 0..10_000 {
        let direction = sampling::cosine_hemisphere(coordinate(index % 100), coordinate(index / 100));
        assert_near(length(direction), 1.0, 1e-6);
        mean_cosine += f64::from(direction.z) / 10_000.0;
        for normal in [direction, -direction] {
            let [across, along] = sampling::tangents(normal);
            assert_near(length(across.cross(along) - normal), 0.0, 1e-5);
        }
    }
    assert_near(mean_cosine, 2.0 / 3.0, 1e-3);
}
