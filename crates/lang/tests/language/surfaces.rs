//! `bspline` blocks and their functions.

use crate::run;

const SHEET: &str = "#declare Sheet = bspline { order 3, 2 size 3, 2 points { <0,0,0>, <1,2,0>, <2,0,0>, <0,0,1>, <1,2,1>, <2,0,1> } }\n";
const BALL: &str = "#declare Ball = bspline { revolve { -y, x - y, x, x + y, y } order 3 }\n";

#[test]
fn steps_blends_and_questions_give_the_right_points() {
    for (snippet, expected) in [
        ("V(surface_point(Sheet, 0.5, 0.25), 3)", "<1.00,1.00,0.25>"),
        (
            "#declare F = bspline { Sheet refine u { 0.3, 0.55 } } V(surface_point(F, 0.5, 0.25), 3) V(surface_size(F), 2)",
            "<1.00,1.00,0.25> <5.00,2.00>",
        ),
        (
            "#declare F = bspline { Sheet move 1, 0, y translate 5 * x } V(control_point(F, 1, 0), 3)",
            "<6.00,3.00,0.00>",
        ),
        (
            "#declare F = bspline { Sheet raise 5, 3 refine v 3 translate 4 * y } #declare B = inbetween { Sheet, F, 0.25 } V(surface_point(B, 0.5, 1), 3)",
            "<1.00,2.00,1.00>",
        ),
        (
            "#declare F = bspline { Sheet translate y } #declare B = inbetween { Sheet, F, function { z } } S(surface_point(B, 0, 0).y) S(surface_point(B, 0, 1).y)",
            "0.0000 1.0000",
        ),
        (
            "#declare F = bspline { Sheet modulate y, uv_mapping function { u } } S(surface_point(F, 0.5, 0).y)",
            "1.5000",
        ),
        ("#declare F = bspline { Sheet low_pass 0.1 } S(surface_point(F, 0.5, 0.5).y)", "0.0000"),
        ("#declare F = bspline { Sheet band 0.1, 9, 3 } S(surface_point(F, 0.5, 0.5).y)", "3.0000"),
        (
            "#declare F = bspline { size 2, 3 fit { 0, x, y + z, x + y + z, 2 * z, x + 2 * z } } V(surface_point(F, 1, 0.5), 3)",
            "<1.00,1.00,1.00>",
        ),
        (
            "#declare N = <0,0,0>; V(trace(Sheet, <1,5,0.5>, -y, N), 3) S(N.y) S(surface_normal(Sheet, 0.5, 0.5).y)",
            "<1.00,1.00,0.50> 1.0000 1.0000",
        ),
        (
            "#declare D = difference { object { Ball } box { 0, 2 } } S(inside(D, -0.3)) S(inside(D, 0.3)) S(inside(D, -0.9))",
            "1.0000 0.0000 0.0000",
        ),
    ] {
        assert_eq!(run(&format!("{SHEET}{BALL}{snippet}")).text().replace("-0.00", "0.00"), expected, "{snippet}");
    }
}

#[test]
fn mistakes_are_errors_that_give_the_expected_value() {
    for (items, words) in [
        ("order 2, 2 size 2, 3 points { 0, 1, 2, 3, 4 }", "needs 6 points, but there are 5"),
        ("order 4, 2 size 2, 2 points { 0, 1, 2, 3 }", "at most 2"),
        ("order 1, 2 size 2, 2 points { 0, 1, 2, 3 }", "from 2 to 32"),
        ("size 2, 2 u_knots { 0, 0, 1 } points { 0, 1, 2, 3 }", "needs 4 values"),
        ("size 2, 2 v_knots { 0, 0.6, 0.4, 1 } points { 0, 1, 2, 3 }", "at least 0.6"),
        ("size 2, 2 points { 0, 1, 2, 3 } weights { 1, 1, 0, 1 }", "greater than 0"),
        ("size 100000, 100000 points { 0 }", "the limit is"),
        ("Sheet refine u { 1.5 }", "runs from 0 to 1"),
        ("Sheet refine u 1e9", "the limit is"),
        ("Sheet move 3, 0, y", "from 0 to 2"),
        ("Sheet look points { count 1e9 }", "the limit is"),
    ] {
        let outcome = run(&format!("{SHEET}bspline {{ {items} }}"));
        assert!(outcome.error().to_string().contains(words), "{items}: {}", outcome.error());
    }
}
