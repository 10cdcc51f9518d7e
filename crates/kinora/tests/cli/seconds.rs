//! `// CLOCK` lines, and easings that are the user's own functions.

use crate::sandbox::{Sandbox, assert_says};

/// Returns what an expression gives in each frame of a film of five frames, at ten a second.
fn values(header: &str, expression: &str) -> String {
    let scene = format!("// ANIMATION 500\n// FRAME_RATE 10\n{header}\n#debug concat(str({expression}, 0, 3), \" \")");
    Sandbox::with(&[("a.pov", &scene)]).printed("check a.pov --frames 1-").replace(".000", "").trim().into()
}

#[test]
fn the_clock_counts_seconds_or_runs_over_a_range() {
    assert_eq!(values("// CLOCK seconds", "clock*10"), "0 1 2 3 4");
    assert_eq!(values("// CLOCK seconds", "(clock = 0.3) + 10*final_clock + 100*clock_delta"), "14 14 14 15 14");
    assert_eq!(values("// CLOCK 10 -10", "clock + initial_clock"), "20 15 10 5 0");
    assert_eq!(values("// CLOCK FACE", "4*clock"), "0 1 2 3 4");
}

#[test]
fn shares_of_the_film_keep_their_meaning() {
    for (header, quarter) in [("", "0.25"), ("// CLOCK seconds", "0.1"), ("// CLOCK 0 8", "2")] {
        assert_eq!(values(header, &format!("loop(2, \"mirror\", clock)/{quarter}")), "0 2 4 2 0", "{header}");
        assert_eq!(values(header, &format!("stagger(1, 2, 0.5, clock)/{quarter}")), "0 0 0 2 4", "{header}");
        assert_eq!(values(header, &format!("hold(2, clock)/{quarter}")), "0 0 2 2 4", "{header}");
    }
}

#[test]
fn a_mistyped_line_and_keys_in_milliseconds_get_warnings() {
    let sandbox = Sandbox::with(&[
        ("a.pov", "// ANIMATION 400\n// CLOCK secnods\n"),
        ("b.pov", "// ANIMATION 400\n// CLOCK seconds\n#declare A = From (0, 0) To (5, 1) To (400, 2);"),
    ]);
    assert_says(&sandbox.succeed("check a.pov"), "the line takes `seconds`, or two numbers");
    let said = sandbox.succeed("check b.pov");
    assert_says(&said, "not milliseconds: this one is at 400");
    assert_says(&said, "1 warning");
}

#[test]
fn lengthening_keeps_every_earlier_frame() {
    let sandbox = Sandbox::with(&[(
        "a.pov",
        "// ANIMATION 200\n// CLOCK seconds\nsphere { <clock, hold(2, clock), 3>, 1 pigment { rgb 1 } }\n\
         cel { circle { <300 + 900*clock, 500>, 90 } fx wave { 0.1 phase clock } fx hold { 2 } fill rgb x }",
    )]);
    for output in ["f/a.png", "a.gif --shutter 1 --shutter-samples 2"] {
        sandbox.succeed(&format!("render a.pov --size 16x12 -o {output}"));
        let said = sandbox.succeed(&format!("render a.pov --size 16x12 --duration 0.28 -o {output}"));
        assert_says(&said, "2 frames rendered, 5 reused");
    }
    sandbox.succeed("render a.pov --size 16x12 --at 0.12 -o at.png");
    assert_eq!(sandbox.read("at.png"), sandbox.read("f/a000004.png"));
}

#[test]
fn an_easing_may_be_a_function() {
    let header = "#declare Square = function(t) { t*t }";
    assert_eq!(values(header, "From (0, 0) Using (Square, 1, 1, \"\") To (1, 16)"), "0 1 4 9 16");
    assert_eq!(values(header, "From (0, 0) To_Using (1, 256, function(x) { Square(x*x) })"), "0 1 16 81 256");
    assert_eq!(values(header, "From (0, 0) Using (\"T\", 1, 1, Square) To (1, 4)"), "0 1 4 1 0");
    assert_eq!(values(header, "16*ease(Square, 2*clock)"), "0 4 16 16 16");
    Sandbox::with(&[("a.pov", "#declare A = ease(function(x, y) { x }, 1);")])
        .fail("check a.pov", "a function of one number");
}
