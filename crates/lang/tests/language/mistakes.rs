//! Everyday mistakes get one clear message, at the right line.

use crate::{Folder, Job, assert_says, evaluate};
use kinora_lang::{Setup, Style};

#[test]
fn errors_name_the_line_and_the_cause() {
    for (scene, line, words) in [
        ("sphere { 0, 1\n\nbox { 0, 1 }", 3, "this `sphere {` is still open"),
        ("cel { text \"Hi\" fill rgb 1\ncel { text \"Ho\" }", 2, "this `cel {` is still open: its `}` is missing"),
        ("cel { circle { 0, 5 }\nsphere { 0, 1 }", 2, "this `cel {` is still open"),
        ("sphere { 0, 1\ncel { text \"Ho\" }", 2, "this `sphere {` is still open"),
        ("#declare D = drawing { circle { 0, 5 }\ncel { D }", 2, "this `drawing {` is still open"),
        ("sphere { 0, 1 }\n}", 2, "this `}` closes nothing"),
        ("\n/* the ball\nsphere { 0, 1 }", 2, "comment is never closed"),
        ("\n#debug \"open\n\n", 2, "string is never closed"),
        ("\nsphere { 0, 1 pigmnet { rgb 1 } }", 2, "did you mean `pigment`?"),
        ("\nlemo { 0, 1, y, 1, 2 }", 2, "did you mean `lemon`?"),
        ("#declare Radius = 1;\nsphere { 0, radiuss }", 2, "did you mean `Radius`?"),
        ("\nisosurface { function { x } polarty 1 }", 2, "did you mean `polarity`?"),
        ("\ncel { opacty 1 }", 2, "did you mean `opacity`?"),
        ("\n#declare D = drawng { }", 2, "did you mean `drawing`?"),
        ("\n#declare C = cel { }", 2, "declare a `drawing { }`"),
        ("\nrig { }", 2, "`#declare Name = rig { }`"),
        ("\ncamera { follow R }", 2, "`transform { follow"),
        ("\n#include \"colours.inc\"", 2, "did you mean `colors.inc`?"),
        ("\n#delcare A = 1;", 2, "did you mean `declare`?"),
        ("\nsphere { 0, 1 pigment { White } }", 2, "`#include \"colors.inc\"` declares it"),
        ("#declare A = 1\n#declare B = 2;", 2, "has to end with one"),
        ("\n#declare size = 1;", 2, "reserved word"),
        ("\n#if (1)\nsphere { 0, 1 }", 2, "has no `#end`"),
        ("\nsphere { <1.5.2, 3>, 1 }", 2, "a second decimal point"),
        ("\n#end", 2, "nothing to end"),
        ("#macro M(A, B) #end\nM(1)", 2, "no argument for `B`"),
        ("#macro M(A) #end\nM(1, 2)", 2, "too many arguments"),
        ("\n#include \u{201c}a.inc\u{201d}", 2, "curly quote"),
        ("#declare A = array[2]\nsphere { 0, A[1] }", 2, "element that has no value"),
        ("\n#error \"on purpose\"", 2, "on purpose"),
        ("#macro Tree(N)\n  Tree(N - 1)\n#end\nTree(3)", 2, "scene.pov:4:1"),
    ] {
        assert_says(evaluate(scene).error(), line, words);
    }
}

#[test]
fn a_comparison_as_an_argument_is_said_to_need_parentheses() {
    let error = |call: &str| evaluate(&format!("#macro M(A) A #end #declare B = {call};")).error().to_string();
    for call in ["max(1 < 2, 0)", "max(0, 1 >= 2)", "pow(clock < 1, 2)", "pow(2 > 1, 2)", "squash(1 < 2)", "M(1 < 2)"] {
        assert!(error(call).contains("need parentheses"), "{call}");
    }
    for call in ["vlength(<1, 2, 3)", "M(1, <1, 2>)", "vdot(<1, 2, 3>)", "pow(abs(1 < 2))"] {
        assert!(!error(call).contains("need parentheses"), "{call}");
    }
}

#[test]
fn places_in_a_file_too_big_to_keep_are_read_from_disk() {
    let folder = Folder::new();
    let lines = format!("// {}\r\n", "é".repeat(499)).repeat(9000);
    let outcome = folder.write("scene.pov", lines + &"/* é */".repeat(9000) + "spehre").job(Setup::default()).at(0.0);
    let location = outcome.error().location.as_ref().unwrap();
    assert_eq!((location.line, location.column, &location.excerpt[location.marked.clone()]), (9001, 63_001, "spehre"));
}

#[test]
fn doubtful_arithmetic_gets_one_warning_in_a_film() {
    for (scene, words) in [
        ("sphere { 0, 1 scale <1, 0, 1> }", "taken as 1"),
        ("sphere { vnormalize(0), 1 }", "zero-length"),
        ("#for (I, 1, 3) sphere { <1/0, 0, clock>, 1 } #end", "division by zero"),
        ("sphere { <pow(-2, 0.5), 0, 0>, 1 }", "gives no number"),
        ("sphere { 0, 1 pigment { rgb pow(-2, 0.5) } }", "gives no number"),
        ("sphere { 0, 1 pigment { rgb exp(1000) - exp(1000) } }", "not a number"),
        ("sphere {\u{a0}0, 1 }", "no-break space"),
        ("", "0 bytes"),
    ] {
        let mut job = Job::of_text(scene, Setup::default());
        let warnings = job.at(0.0).warnings;
        assert_eq!((warnings.len(), job.at(1.0).warnings.len()), (1, 0), "{scene}");
        assert_says(&warnings[0], 1, words);
    }
}

#[test]
fn timing_that_has_no_effect_gets_a_warning() {
    for (scene, words) in [
        ("// FPS 30\n// ANIMATION 2000", "does not set the frame rate"),
        ("// Frame rate: 30\n// ANIMATION 2000", "does not set the frame rate"),
        ("sphere { 0, From (0, 1) To (1, 2) Using (\"smooth\", 1, 1, \"\") }", "no key follows it"),
    ] {
        assert_says(&evaluate(scene).warnings[0], 1, words);
    }
    for scene in ["// FPS 30\n", "// FPS 30\n// FRAME_RATE 30\n// ANIMATION 2000"] {
        assert!(evaluate(scene).warnings.is_empty(), "{scene}");
    }
}

#[test]
fn a_setting_in_a_block_comment_gets_a_warning() {
    for (scene, line, cure) in [
        ("/* ANIMATION 2000 */", 1, "`// ANIMATION 2000`"),
        ("/**\r\n * Café\r\n * ANIMATION 2 s\r\n */", 3, "`// ANIMATION 2 s`"),
        ("// ANIMATION 2000\n/*FRAME_RATE 30*/", 2, "`// FRAME_RATE 30`"),
    ] {
        let warning = &evaluate(scene).warnings[0];
        assert_says(warning, line, "no effect in a `/* */` comment");
        assert!(warning.to_string().contains(cure), "{warning}");
    }
    for scene in ["/* ANIMATION 900 */\n// ANIMATION 2000", "/*\n// ANIMATION 2000\n*/", "/* Animation 2 of 3 */ /**/"]
    {
        assert!(evaluate(scene).warnings.is_empty(), "{scene}");
    }
}

#[test]
fn percentages_and_bytes_in_a_cel_get_a_warning() {
    let warnings = |items| evaluate(&format!("cel {{ circle {{ 500, 50 }} {items} }}")).warnings;
    for (items, words) in [
        ("opacity 50", "so 50 is fully opaque"),
        ("opacity From (0, 0) To (1, 100)", "so 100 is fully opaque"),
        ("fill rgb <255, 128, 0>", "not to 255"),
        ("stroke rgb <0, 0, 90>", "not to 255"),
        ("fill linear { 0, 1 [0 rgb 0] [1 rgb 255] }", "not to 255"),
    ] {
        assert_says(&warnings(items)[0], 1, words);
    }
    for items in ["opacity 1", "opacity 4 - 4 * clock", "fill rgb <255, 128, 0> / 255", "stroke rgb 2, 40"] {
        assert!(warnings(items).is_empty(), "{items}");
    }
}

#[test]
fn loops_that_cannot_end_are_refused() {
    for (scene, words) in [
        ("#declare I = 0;\n#while (I < 10) #declare J = I + 1; #end", "never changes `I`"),
        (
            "#declare I = 0; #declare J = 0; #macro M(A) sphere { A, 1 } #end\n#while (I < 10) M(I) #declare J = J + 1; #end",
            "never changes `I`",
        ),
        ("\n#while (true) #for (I, 1, 2) #break #end #end", "always true"),
        ("\n#for (I, 1e17, 1e18) #end", "too small"),
    ] {
        assert_says(evaluate(scene).error(), 2, words);
    }
}

#[test]
fn long_loops_that_do_end_are_left_alone() {
    for rest in [
        "#while (1) Count() #if (N > 5000) #break #end #end",
        "#while (!Done) Count() #if (N > 5000) #declare Done = 1; #end #end",
        "#macro Set(P) #declare P = (N > 5000); #end #while (!Done) Count() Set(Done) #end",
        "#macro Run(P) #while (!P) Count() #declare Done = (N > 5000); #end #end Run(Done)",
        "#macro More() (N < 5000) #end #while (More()) Count() #end",
        "#declare R = seed(1); #while (rand(R) > 0.00002) Count() #end",
        "#declare A = array[1] { 0 } #while (A[0] < 5000) #declare A[0] = A[0] + 1; #end",
    ] {
        evaluate(&format!("#declare N = 0; #declare Done = 0; #macro Count() #declare N = N + 1; #end {rest}")).frame();
    }
}

#[test]
fn an_error_shows_its_chain_of_calls_and_includes_in_plain_ascii() {
    let folder = Folder::new();
    folder
        .write("scene.pov", "#macro Ball(R) sphere { 0, R*Grösse } #end\n#include \"part.inc\"")
        .write("part.inc", "\n\nBall(1)");
    let outcome = folder.job(Setup::default()).at(0.0);
    let lines: Vec<_> = outcome.error().related.iter().map(|(note, location)| (note.as_str(), location.line)).collect();
    assert_eq!(lines, [("in `Ball`, called from here", 3), ("in the file included here", 2)]);
    assert!(outcome.error().render(Style::Ascii).is_ascii());
}
