//! The grammar inside `function { }`.

use crate::{assert_prints, assert_says, run};

#[test]
fn functions_give_povrays_values() {
    let of = |body: &str, argument: &str| format!("#declare F = function(A) {{ {body} }} S(F({argument}))");
    assert_prints(&[
        (&of("-A*+2 - -1", "5"), "-9.0000"),
        (&of("div(A, 2) + 10*(A & 3) + 100*(1 < A < 3)", "-7.5"), "107.0000"),
        (&of("min(sqrt(A), 2) + select(sqrt(A), 10, 20, 30) + 100*(sqrt(A) > 1)", "-1"), "132.0000"),
        (&of("sum(I, 1, A, prod(J, 1, I, J))", "4"), "33.0000"),
        (&of("A + x + 1/(1/(1 - 1))", "2"), "2.0000"),
        (
            "#declare P = function { pigment { rgb <0.5, 0.25, 1> } } #declare F = function { P(x, y, z).hf } S(F(0, 0, 0))",
            "0.4990",
        ),
        ("#declare T = function { transform { rotate 90*z translate x } } V(T(2, 1, 3), 3)", "<0.00,2.00,3.00>"),
        ("#declare Path = spline { 0, <1, 2, 3> 1, 5 } V(Path(1), 3)", "<5.00,5.00,3.00>"),
    ]);
}

#[test]
fn faults_in_functions_are_named() {
    for (snippet, words) in [
        ("#declare F = function { x } #declare G = function { F(x, y) }", "takes 3 arguments, not 2"),
        ("#declare F = function(x, u) { x }", "named twice"),
        ("#declare F = function { pigment { bozo } } #declare G = function { F(x, y, z) }", "choose one"),
        ("#declare F = function { sum(I, 1, 1e9, I*x) }", "more than 16777216 steps"),
        ("#declare F = function { internal(77) }", "no internal function 77"),
        ("julia_fractal { <0, 0, 0, 0> sin }", "hypercomplex"),
    ] {
        assert_says(run(snippet).error(), 4, words);
    }
}
