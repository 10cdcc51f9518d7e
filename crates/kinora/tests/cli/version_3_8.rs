//! The cameras and finishes of POV-Ray 3.8, against scenes that should look the same without them.

use crate::sandbox::{Sandbox, difference};

#[track_caller]
fn assert_alike(common: &str, newer: &str, older: &str) {
    let scene = |own| format!("#version 3.7; global_settings {{ assumed_gamma 1 }} {common} {own}");
    let sandbox =
        Sandbox::with(&[("newer.pov", &scene(newer)), ("older.pov", &scene(older)), ("bare.pov", &scene(""))]);
    let [newer, older, bare] = ["newer", "older", "bare"].map(|name| {
        sandbox.succeed(&format!("+I{name}.pov +W32 +H24 -D"));
        sandbox.image(&format!("{name}.png"))
    });
    assert!(difference(&newer, &older) < 0.1 && difference(&newer, &bare) > 1.0);
}

#[test]
fn a_user_defined_camera_can_copy_the_others() {
    let common = "light_source { <3, 5, -9> 1 } box { 0, 1 pigment { rgb 1 } }";
    assert_alike(
        common,
        "camera { user_defined location -3*z direction { function { 1.33*x }, function { y }, function { 1 } } rotate 20*y }",
        "camera { location -3*z rotate 20*y }",
    );
    assert_alike(
        common,
        "camera { user_defined location { function { 4*u }, function { 3*v }, function { -3 } } translate 0.3*x }",
        "camera { orthographic location <0.3, 0, -3> right 4*x up 3*y }",
    );
}

#[test]
fn use_alpha_fades_highlights_and_reflections() {
    let ball = |finish| format!("sphere {{ 3*z, 1 pigment {{ rgbt <1, 0, 0, 0.75> }} finish {{ {finish} }} }}");
    let common = "light_source { -z 1 } background { rgb z / 2 }";
    assert_alike(common, &ball("phong 1 reflection 0.8 use_alpha"), &ball("phong 0.25 reflection 0.2"));
}

#[test]
fn a_fresnel_finish_shares_light_between_gloss_and_body() {
    // Seen and lit head on, an index of 3 reflects a quarter.
    let wall = |finish| format!("plane {{ -z, -1 pigment {{ rgb x }} finish {{ {finish} }} interior {{ ior 3 }} }}");
    assert_alike(
        "camera { orthographic } light_source { -z 1 parallel point_at 0 } background { rgb z }",
        &wall("fresnel ambient 0.2 diffuse 0.8 specular 0.4 reflection { 0.8 }"),
        &wall("ambient 0.15 diffuse 0.45 specular 0.1 reflection 0.2"),
    );
}
