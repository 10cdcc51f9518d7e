//! Lights for which POV-Ray 3.7 gives no picture to compare with.

use crate::rendering::{evaluator_of_text, render};
use kinora_render::{Cap, Caps, Options, Renderer};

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

#[test]
fn caps_that_only_rendering_reaches_are_reported() {
    let reached = |text: &str| {
        let mut evaluator = evaluator_of_text(text);
        let mut renderer = Renderer::default();
        render(&mut evaluator, &mut renderer, &Options::new(1, 1), 0.0);
        Caps::default().learn(renderer.effort().caps).collect::<Vec<_>>()
    };
    let panes = |count: u32| format!("#for (N, 1, {count}) disc {{ N*z, z, 1 pigment {{ rgbt 1 }} }} #end");
    assert_eq!((reached(&panes(99)), reached(&panes(10_001))), (vec![], vec![Cap::Crossings]));
    let haze = |radius: u32| {
        format!(
            "global_settings {{ photons {{ spacing 0.5 media 9999 }} }} light_source {{ 9*y rgb 1 }}
            sphere {{ 0, {radius} hollow }} media {{ scattering {{ 1, 1e-4 }} }}
            sphere {{ 4*x, 1 pigment {{ rgbf 1 }} photons {{ target refraction on }} }}"
        )
    };
    assert_eq!((reached(&haze(20)), reached(&haze(600))), (vec![], vec![Cap::PhotonSteps]));
}

fn middle_of(text: &str) -> f32 {
    let mut evaluator = evaluator_of_text(text);
    render(&mut evaluator, &mut Renderer::default(), &Options::new(1, 1), 0.0).pixels[0][0]
}
