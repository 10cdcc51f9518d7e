//! Warnings that a scene gets less sampling than it asks for, or asks for too little.

use crate::{Job, assert_says, evaluate};
use kinora_lang::Setup;

#[test]
fn a_count_past_its_cap_is_reported() {
    let points = "0, x, 2*x, 3*x, y, 1, 2, 3, 2*y, 4, 5, 6, 3*y, 7, 8, 9";
    let cases = [
        ("light_source { 0, 1 area_light x, y, 2, N }", 257),
        ("sphere { 0, 1 interior { dispersion_samples N } }", 1000),
        ("media { intervals N }", 10_000),
        ("media { samples N }", 10_000),
        ("media { samples 1, N }", 10_000),
        ("media { aa_level N }", 9),
        ("camera { blur_samples N }", 65_536),
        ("camera { blur_samples 1, N }", 65_536),
        ("camera { mesh_camera { N, 2 mesh { triangle { 0, x, y } } } }", 100_000),
        (&format!("bicubic_patch {{ type 1 u_steps N v_steps 1 {points} }}"), 9),
        ("global_settings { radiosity { count N } }", 8192),
        ("global_settings { photons { gather 20, N } }", 10_000),
        ("global_settings { photons { max_trace_level N } }", 256),
        ("global_settings { subsurface { samples N, 1 } }", 128),
        ("global_settings { number_of_waves N }", 10_000),
        ("global_settings { max_trace_level N }", 256),
        ("sphere { 0, 1 pigment { bozo octaves N } }", 10),
        ("isosurface { function { x } max_trace N }", 10),
    ];
    for (text, cap) in cases {
        let warnings = |count: u32| {
            let outcome = evaluate(&format!("#declare N = {count};\n{text}"));
            outcome.frame();
            outcome.warnings
        };
        assert!(warnings(cap).is_empty(), "{text}");
        assert_says(warnings(cap + 1).first().expect(text), 2, &format!("capped at {cap},"));
    }
}

#[test]
fn an_isosurface_with_holes_is_told_once_what_gradient_closes_them() {
    let bump = |gradient: &str| {
        format!("\nisosurface {{ function {{ 0.4 + clock/99 - exp(-(x*x + y*y + z*z)/0.09) }} {gradient} }}")
    };
    let mut job = Job::of_text(bump(""), Setup::default());
    let warnings = job.at(0.0).warnings;
    assert_says(&warnings[0], 2, "and has 1.1");
    assert!(job.at(1.0).warnings.is_empty());
    let text = warnings[0].to_string();
    let advice = text.split('`').nth(1).unwrap();
    // The function's steepest slope is 2.86.
    assert!((2.86..3.5).contains(&advice["max_gradient ".len()..].parse::<f64>().unwrap()), "{advice}");
    assert!(evaluate(&bump(advice)).warnings.is_empty());
}

#[test]
fn an_isosurface_that_is_steep_but_whole_gets_no_warning() {
    for shape in [
        "function { x*x + y*y + z*z - 0.8 } max_gradient 2.5",
        "function { pow(x, 4) + pow(y, 4) + pow(z, 4) - 0.3 } max_gradient 3",
        "function { 1 }",
    ] {
        assert!(evaluate(&format!("isosurface {{ {shape} }}")).warnings.is_empty(), "{shape}");
    }
}
