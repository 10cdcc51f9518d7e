//! Key tracks.

use crate::{Job, PRINTERS, assert_says, run};
use kinora_lang::Setup;

fn printed_at(snippet: &str, clocks: &[f64]) -> String {
    let mut job = Job::of_text(format!("{PRINTERS}{snippet}"), Setup { reuse: true, ..Setup::default() });
    clocks.iter().map(|&clock| job.at(clock).text().to_owned()).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_track_holds_outside_its_keys_and_mixes_floats_with_vectors() {
    let track = r#"#include "AutoClck.mcr" V(From (0.2, 1) To (0.4, <3, 5, 1>) To (0.8, 0), 3)"#;
    assert_eq!(
        printed_at(track, &[0.0, 0.3, 0.6, 1.0]),
        "<1.00,1.00,1.00> <2.00,3.00,1.00> <1.50,2.50,0.50> <0.00,0.00,0.00>"
    );
}

#[test]
fn using_shapes_only_the_next_segment() {
    let track = r#"S(From (0, 0) Using ("A", 1, 1, "") To (0.5, 1) To (1, 2)) S(From (0, 0) To_Using (0.5, 1, "D"))"#;
    assert_eq!(printed_at(track, &[0.25, 0.75]), "0.2500 0.7500 1.5000 1.0000");
}

#[test]
fn a_track_is_one_operand_and_may_be_a_colour() {
    let snippet =
        "#declare A = 2*From (0, 1) To (1, 3)*10; S(A) #declare C = From (0, rgb 1) To (1, rgbt <0, 0, 1, 1>); V(C, 5)";
    assert_eq!(printed_at(snippet, &[0.5]), "40.0000 <0.50,0.50,1.00,0.00,0.50>");
    assert_eq!(printed_at(r#"S(ease("in-quad", clock))"#, &[0.5]), "0.2500");
}

#[test]
fn a_keyed_scale_grows_from_nothing() {
    let snippet = "#declare B = box { 0, 1 scale From (0.5, <0, 1, 0>) To (1, 2) } V(max_extent(B), 3)";
    assert_eq!(printed_at(snippet, &[0.0, 0.75]), "<0.00,1.00,0.00> <1.00,1.50,1.00>");
    assert!(run(snippet).warnings.is_empty());
    for scale in [r#"ease("out-back", clock)"#, "stagger(1, 2, 0.5, clock)"] {
        let snippet = format!("#declare B = box {{ 0, 1 scale {scale} }} V(max_extent(B), 3)");
        assert_eq!(printed_at(&snippet, &[0.0]), "<0.00,0.00,0.00>");
    }
}

#[test]
fn the_scenes_own_meanings_win() {
    assert_eq!(run("#macro From(A, B) A + B #end #declare To = 4; S(From(1, 2)) S(To)").text(), "3.0000 4.0000");
}

#[test]
fn mistakes_in_tracks_are_named() {
    assert_says(run(r#"S(From (0, 0) Using ("xyzzy", 1, 1, "") To (1, 1))"#).error(), 4, "xyzzy");
    assert_says(run("sphere { 0, 1 translate x To (1, y) }").error(), 4, "continues a key track");
    assert_says(run(r#"S(From (0, 0) Using ("smooth") To (1, 1))"#).error(), 4, "takes four arguments");
}

#[test]
fn doubtful_tracks_get_a_warning() {
    for (keys, words) in [
        (r#"To_Using (1, 1, "bounce-out")"#, "ClockMod's Bounce; did you mean `out-bounce`?"),
        (r#"To_Using (1, 1, "smoth")"#, "ClockMod's S-curve; did you mean `smooth`?"),
        (r#"To_Using (1, 1, "back")"#, "did you mean `out-back`?"),
        (r#"To_Using (1, 1, "bounce")"#, "goes back to where it began"),
        ("To (1000, 1)", "not milliseconds"),
        ("To (1, 1) To (0.5, 2)", "at 0.5 follows one at 1"),
    ] {
        assert_says(&run(&format!("S(From (0, 0) {keys})")).warnings[0], 4, words);
    }
    let faultless = r#"S(From (0, 0) Using ("S-Curve", 1, 1, "accel") To (0, 1) To_Using (3, 2, "B"))"#;
    assert!(run(faultless).warnings.is_empty());
    assert!(Job::of_text("sphere { 0, From (0, 1) To (1000, 2) }", Setup::default()).at(500.0).warnings.is_empty());
}

#[test]
fn other_clocks_reach_into_macros_and_end_with_their_call() {
    let snippet = "#macro Ten() From (0, 0) To (1, 10) #end S(lag(0.25, Ten())) S(Ten()) S(loop(2, lag(0.1, Ten())))";
    assert_eq!(printed_at(snippet, &[0.75, 0.375]), "5.0000 7.5000 4.0000 1.2500 3.7500 6.5000");
    let snippet = r#"S(loop(2, "mirror", clock)) S(stagger(1, 3, 0.5, clock))"#;
    assert_eq!(printed_at(snippet, &[0.625]), "0.7500 0.7500");
}

#[test]
fn curves_and_paths_take_lists_or_arrays() {
    let snippet = r#"#declare P = array[3] { <0, 0, 0>, <1, 0, 0>, <1, 3, 0> }
        V(bezier(0.5, P), 3) S(bezier(0.5, 0, 8, 0, 8)) S(path_length("straight", P))
        V(path_point(0.5, "straight", P), 3) S(path_turn(0.5, <0, 0>, <1, 1>))
        V(vrotate(z, path_turn(0.3, 0, <2, -1, 2>))*3, 3)"#;
    assert_eq!(run(snippet).text(), "<0.75,0.75,0.00> 4.0000 4.0000 <1.00,1.00,0.00> 45.0000 <2.00,-1.00,2.00>");
    assert_says(run(r#"V(path_point(0, "wavy", x, y), 3)"#).error(), 4, "wavy");
    let changed = r#"#declare P = array[2] { 0*x, x } S(path_length(P)) #declare P[1] = 3*x; S(path_length(P))"#;
    assert_eq!(run(changed).text(), "1.0000 3.0000");
}

#[test]
fn many_paths_and_objects_are_told_apart_while_others_come_and_go() {
    let snippet = "#declare Paths = array[200]; #declare Balls = array[200]; #declare Sum = <0, 0>;
        #for (Pass, 1, 3) #for (I, 0, 199)
          #if (Pass = 1) #declare Paths[I] = array[2] { 0*x, x }; #declare Balls[I] = sphere { 0, 1 } #end
          #if (mod(I, 2)) #declare Paths[I][1] = Pass*I*x; #declare Balls[I] = sphere { 0, Pass*I } #end
          #declare Sum = Sum + <path_length(Paths[I]), trace(Balls[I], 0, x).x>;
        #end #end V(Sum, 2)";
    assert_eq!(run(snippet).text(), "<60300.00,60300.00>");
}

#[test]
fn squash_keeps_the_volume() {
    assert_eq!(run("V(squash(0.25), 3) V(squash(4, x), 3)").text(), "<2.00,0.25,2.00> <4.00,0.50,0.50>");
    assert_says(run("V(squash(0), 3)").error(), 4, "above 0");
}

#[test]
fn a_scale_keyed_to_0_through_names_shrinks_to_nothing() {
    let width = |text: &str| {
        let start = "#declare Size = From (0, 0) To (1, 1); #declare Zero = 0; #declare Unit = box { 0, 1 }";
        let outcome = run(&format!("{start} {text} S(max_extent(B).x)"));
        (outcome.text().to_owned(), outcome.warnings.len())
    };
    for text in [
        "#declare B = object { Unit scale Size }",
        "#declare Twice = 2*Size; #declare B = object { Unit scale <Twice, 1, 1> }",
        "#macro Grown(At, By) object { Unit scale By } #end #declare B = Grown(<0, Zero, 0>, Size*2)",
        "#macro Pop() #local K = ease(\"linear\", clock); (K) #end #declare P = Pop(); #declare B = object { Unit scale P }",
        "#declare List = array[1] { Size }; #declare B = object { Unit scale List[0] }",
    ] {
        assert_eq!(width(text), ("0.0000".into(), 0), "{text}");
    }
    for text in [
        "#declare B = object { Unit scale Zero translate Size }",
        "#macro Rod(lag) #local D = lag*1; object { Unit scale D } #end #declare B = Rod(0)",
        "#for (loop, 0, 0) #declare D = loop; #declare B = object { Unit scale D } #end",
        "#macro Put(At, By) object { Unit scale By translate At } #end #declare B = Put(<0, Size, 0>, 0)",
    ] {
        assert_eq!(width(text), ("1.0000".into(), 1), "{text}");
    }
}
