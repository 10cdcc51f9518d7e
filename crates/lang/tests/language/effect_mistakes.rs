//! Mistakes in drawings and effects are named, and work without end is refused.

use crate::assert_says;
use crate::effects::job;
use kinora_cel::effects::manual::PROPS;

#[test]
fn mistakes_are_named_and_runaway_counts_refused() {
    for (call, words) in [
        ("fx wobbel { 1 }", "did you mean `wobble`?"),
        ("fx spin { 1 pivto 0 }", "did you mean `pivot`?"),
        ("fx spin { <1, 2> }", "`angle` has to be a float"),
        ("fx path { 1 }", "needs its `curve`"),
        ("fx offset { 1 join miter }", "did you mean `mitre`?"),
        ("fx repeat { From (0, 1) To (1, 1e8) }", "has to be 0 to 10000"),
        ("fx repeat { 5000 } fx repeat { 5000 }", "million points"),
        ("fx spin { clock } fx trail { 999 } fx trail { 999 } fx trail { 999 }", "million points"),
        ("fx matte { drawing { Sample fx zigzag { 0.1, 9999 } } } fx repeat { 9999 }", "million points"),
        ("fx poses { { 1 }, { Other } }", "the same outlines and points"),
    ] {
        assert_says(job(PROPS, &format!("Sample {call}"), 100).at(0.5).error(), 2, words);
    }
}

#[test]
fn a_newcomers_mistakes_are_named_by_their_cause() {
    for (drawing, words) in [
        (r#"text "\frac{a}{b}""#, "`math` reads TeX"),
        (r#"text "\alpha""#, "`\\a` of `\\alpha`"),
        (r#"text "x \rho""#, "`\\r` of `\\rho`"),
        ("Sample size 40", "is for a `text`"),
        ("Sample pigment { rgb 1 }", "painted by `fill`"),
        ("Sample fill color_map { [0 rgb 0] }", "makes a gradient"),
    ] {
        assert_says(job(PROPS, drawing, 100).at(0.0).error(), 2, words);
    }
    for (drawing, words) in [
        (r#"text "\theta \nu""#, "read as a tab"),
        (r#"text "atom" at <1, 1, 3>"#, "3D scene"),
        (r#"text "atom" at <1, 1, 0>"#, "3D scene"),
        ("#declare K = From (0, 1) To (1, 9); Sample fx zoom { K ratio }", "write the keys in place"),
        ("circle { <1, 1, 3>, 9 }", "does not follow the camera"),
        ("Sample translate <1, 1, 3>", "does not follow the camera"),
    ] {
        assert_says(&job(PROPS, drawing, 100).at(0.0).warnings[0], 2, words);
    }
    assert!(job(PROPS, r#"text "one\nunder\ttwo" at <500, 500, 0> translate 9"#, 100).at(0.0).warnings.is_empty());
}

#[test]
fn geometry_that_would_fill_the_memory_is_refused() {
    for drawing in [
        "circle { 500, 1e30 } fill rgb 1 hatch 30, 20 fx twist { 330 }",
        "drawing { circle { 500, 400 } fx zigzag { 0.4, 9999 } fx repeat { 9 } } hatch 0.01",
        "drawing { circle { 500, 400 } fx repeat { 9999 } } hatch 0.01",
        "circle { 500, 1e9 } fx repeat { 9999 } fx offset { 0.1 }",
        "drawing { circle { 500, 400 } fx zigzag { 0.1, 9999 } fx repeat { 99 } } stroke rgb 1 width 900",
        "Sample fx matte { Moon soft 9 } fx repeat { 9999 dx 1e-5 }",
        "outline { #for (I, 1, 30000) arc { 500, 9, 0, 36000 } #end }",
    ] {
        let refusal = job(PROPS, drawing, 1000).at(0.0).result.err();
        assert!(refusal.is_some_and(|error| error.to_string().contains(" points")), "{drawing}");
    }
}
