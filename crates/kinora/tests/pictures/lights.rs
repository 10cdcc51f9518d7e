//! Lights for which POV-Ray 3.7 gives no picture to compare with.

use kinora_lang::{Evaluator, Setup};
use kinora_render::{Options, Renderer};

#[test]
fn a_light_at_infinity_does_not_lift_the_cap_on_photons() {
    let text = "global_settings { photons { count 100 } } light_source { 1e308*y rgb 1 } light_source { 9*y rgb 1 }
        background { rgb 0.5 }
        sphere { 4*z, 1 pigment { rgbf 1 } interior { ior 1.5 } photons { target refraction on } }";
    assert!((middle_of(text) - 0.5).abs() < 1e-3);
}

#[test]
fn a_light_of_version_3_8_fades_from_a_point() {
    let text = "#version 3.8; light_source { 0 rgb 1 fade_power 2 } plane { z, 2 finish { diffuse 1 } }";
    assert!((middle_of(text) - 0.25).abs() < 1e-3);
}

fn middle_of(text: &str) -> f32 {
    let mut evaluator = Evaluator::new("scene.pov".as_ref(), Setup { text: Some(text.into()), ..Setup::default() });
    crate::reuse::render(&mut evaluator, &mut Renderer::default(), &Options::new(1, 1), 0.0).pixels[0][0]
}
