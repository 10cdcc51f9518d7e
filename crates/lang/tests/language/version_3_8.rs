//! The shapes, patterns and curves of POV-Ray 3.8, against values worked out from their definitions.

use crate::{assert_prints, assert_says, evaluate, run};

/// Prints the point and normal where a ray meets an object.
fn traced(object: &str, ray: &str) -> String {
    format!("#declare O = {object} #declare N = x; V(trace(O, {ray}, N) + 1e-9, 3) V(N + 1e-9, 3)")
}

/// Prints which of some points are inside an object.
fn holding(object: &str, points: &[&str]) -> String {
    let tests: String = points.iter().map(|point| format!("#debug str(inside(O, {point}), 0, 0) ")).collect();
    format!("#declare O = {object} {tests}")
}

#[test]
fn a_lemon_bulges_between_its_ends() {
    // The arc's centre lies 4 from the middle of a chord of 6.
    let lemon = "lemon { -3*x, 1, 3*x, 1, 5 }";
    assert_prints(&[
        (&traced(lemon, "9*y, -y"), "<0.00,2.00,0.00> <0.00,1.00,0.00>"),
        (&traced(lemon, "<-9, 0.5, 0>, x"), "<-3.00,0.50,0.00> <-1.00,0.00,0.00>"),
        (&traced("lemon { -3*x, 1, 3*x, 1, 5 open }", "<-9, 0.5, 0>, x"), "<0.00,0.00,0.00> <0.00,0.00,0.00>"),
        (&traced("lemon { 0, 0, 6*y, 0, 5 scale 2 }", "<9, 6, 0>, -x"), "<2.00,6.00,0.00> <1.00,0.00,0.00>"),
        (&holding(lemon, &["1.9*z", "2.1*z", "2.9*x", "3.1*x"]), "1010"),
        ("#declare lemon = 2; S(lemon)", "2.0000"),
    ]);
    let ball = run(&traced("lemon { -y, 0, y, 0, 0.1 }", "9*x, -x"));
    assert_eq!(ball.text(), "<1.00,0.00,0.00> <1.00,0.00,0.00>");
    assert!(ball.warnings[0].to_string().contains("too small"));
    assert_says(evaluate("lemon { y, 1, y, 1, 5 }").error(), 1, "lemon");
}

#[test]
fn an_ovus_takes_a_distance_and_a_radius() {
    let egg = "ovus { 1, 1 distance 6 radius 6 precision 1e-8 }";
    assert_prints(&[
        (&traced(egg, "20*y, -y"), "<0.00,7.00,0.00> <0.00,1.00,0.00>"),
        (&traced(egg, "<9, 3, 0>, -x"), "<2.00,3.00,0.00> <1.00,0.00,0.00>"),
    ]);
    assert_says(evaluate("ovus { 1, 1 distance 6 radius 3 }").error(), 1, "at least 4");
}

#[test]
fn a_spindle_torus_keeps_what_its_mode_says() {
    for (mode, inside, from_middle) in [
        ("difference", "01", "<2.00,0.00,0.00> <-1.00,0.00,0.00>"),
        ("intersection", "10", "<2.00,0.00,0.00> <1.00,0.00,0.00>"),
        ("merge", "11", "<8.00,0.00,0.00> <1.00,0.00,0.00>"),
        ("union", "11", "<2.00,0.00,0.00> <1.00,0.00,0.00>"),
    ] {
        let torus = format!("torus {{ 3, 5 {mode} sturm }}");
        assert_prints(&[(&holding(&torus, &["x", "5*x"]), inside), (&traced(&torus, "0, x"), from_middle)]);
    }
}

#[test]
fn polarity_turns_an_isosurface_inside_out() {
    let slab = |polarity| format!("isosurface {{ function {{ y }} threshold 0.5 {polarity} }}");
    let points = ["0.4*y", "0.6*y", "2*y"];
    assert_prints(&[
        (&holding(&slab("polarity on"), &points), "010"),
        (&holding(&slab("polarity -1"), &points), "100"),
    ]);
}

#[test]
fn potential_is_the_field_of_a_blob_or_isosurface() {
    let at = |pattern: &str| format!("#declare F = function {{ pattern {{ potential {pattern} }} }} S(F(3, 1, 0))");
    let blob = "{ blob { threshold 0.25 cylinder { 0, 2*x, 2, 1 } translate 2*x } }";
    assert_prints(&[
        (&at(blob), "0.5625"),
        (&at(&format!("{blob} threshold on")), "0.3125"),
        (&at("{ isosurface { function { x/10 } threshold 0.1 polarity 1 } } threshold on"), "0.2000"),
    ]);
    evaluate(&format!("box {{ 0, 1 texture {{ potential {blob} texture_map {{ [0 pigment {{ rgb 1 }}] }} }} }}"))
        .frame();
    assert_says(evaluate("box { 0, 1 pigment { potential { box { 0, 1 } } } }").error(), 1, "a blob or an isosurface");
}

#[test]
fn pigments_come_from_functions_and_blend_in_other_spaces() {
    let at = |pigment: &str| format!("#declare F = function {{ pigment {{ {pigment} }} }} V(F(0.5, 3, 0), 5)");
    let ramp = |blend| {
        at(&format!("gradient x pigment_map {{ {blend} [0 rgb 0] [1 gradient x color_map {{ [0 rgbt <1,0,0,1>] }}] }}"))
    };
    assert_prints(&[
        (
            &at("user_defined { function { x }, , function { y }, , function { 0.25 } } translate y"),
            "<0.50,0.00,2.00,0.00,0.25>",
        ),
        (&ramp("blend_mode 2 blend_gamma 2"), "<0.25,0.00,0.00,0.00,0.50>"),
        (&ramp("blend_mode 3"), "<0.18,0.00,0.00,0.00,0.50>"),
        (&ramp("blend_mode 2 blend_gamma bt709"), "<0.26,0.00,0.00,0.00,0.50>"),
        ("global_settings { assumed_gamma bt2020 } #breakpoint V(srgb <0.5, 0.1, 1>, 3)", "<0.45,0.05,1.00>"),
    ]);
}

#[test]
fn text_takes_a_cmap() {
    let text = |cmap| format!("text {{ internal 2 cmap {{ {cmap} }} \"A\" 1, 0 }}");
    evaluate(&text("1, 0 charset 10000")).frame();
    assert_says(evaluate(&text("2, 9 charset utf8")).error(), 1, "no cmap 2, 9");
}
