//! Old and new syntax that the golden tables do not cover.

use crate::{Job, assert_prints, assert_says, evaluate, run};
use kinora_base::Content;
use kinora_lang::{Animation, Setup};

#[test]
fn sloppy_old_scenes_run_as_in_povray() {
    assert_prints(&[
        ("declare A = 1; # /* c */ declare B = 2; #sphere { 0, 1 # } #max_trace_level 5 #S(A + B)", "3.0000"),
        (r#"#render "a " #statistics "b""#, "a b"),
        ("#version 1.0; #declare A = <1 -2 -3> #version 3.7; V(A, 3)", "<1.00,-2.00,-3.00>"),
        ("#version 3.1; #macro M(P) #declare P = 2 #end #declare A = 1 M(A) S(A)", "2.0000"),
        ("#declare Größe = 2; #declare 高さ = 3; S(Größe*高さ)", "6.0000"),
        ("S(1e) S(1.e1) S(1E+1) S(00.50)", "1.0000 10.0000 10.0000 0.5000"),
        ("#switch (2) #declare A = 9; #case (2) S(A) #end", "9.0000"),
        ("#declare C = color red 1 green 0.5 alpha 0.25; V(C, 5)", "<1.00,0.50,0.00,0.25,0.00>"),
        (r#"#declare deprecated once "old" A = 3; S(A)"#, "3.0000"),
        ("#macro M() 1 #end #macro N(M) S(M) #end N(3) S(M())", "3.0000 1.0000"),
    ]);
}

#[test]
fn literal_vectors_mean_the_same_as_spelt_out_ones() {
    let list = (0..200).map(|i| format!("<{i}, -{i}.5>")).collect::<Vec<_>>().join(", ");
    let long = format!("#declare A = array[200] {{ {list}*2 }} V(A[100], 2) V(A[199], 2)");
    assert_prints(&[
        (&long, "<100.00,-100.50> <398.00,-399.00>"),
        ("#declare F = function { min(x<1, 2>y) } S(F(0, 1, 0))", "1.0000"),
        (
            "#debug str(0.1234567890123456789, 0, 17) S(123456789012345678)",
            "0.12345678901234568123456789012345680.0000",
        ),
    ]);
}

#[test]
fn strings_have_povrays_functions() {
    assert_prints(&[
        (r#"#debug concat(substr("abcdef", 2, 3), strupr("g"), strlwr("H"), chr(73.9), "\u004a\"\\")"#, r#"bcdGhIJ"\"#),
        (
            r#"#debug concat(datetime(0), datetime(10000.5, " %a %b %e %j %y"))"#,
            "2000-01-01 00:00:00Z Wed May 19 139 27",
        ),
        (r#"#debug datetime(0.5, "%Y %Q %K 100%")"#, "2000 %Q %K 100%"),
        ("#debug input_file_name", "scene.pov"),
        (
            r#"#debug concat(substr("aé高b", 2, 2), substr("aé高b", 5, 0), substr("é", 0, 1), substr("éb", 1, 2))"#,
            "é高éb",
        ),
        (
            r#"#declare A = str(1, 300, 0); #declare B = concat("é", A, "2");
            S(strlen(A)) S(strlen(B)) #debug concat(substr(A, 300, 1), substr(B, 301, 2))"#,
            "300.0000 302.0000 112",
        ),
    ]);
    assert_says(run(r#"#debug substr("é", 2, 1)"#).error(), 4, "a string of 1");
}

#[test]
fn arrays_nest_and_are_copied_by_value() {
    assert_prints(&[
        ("#declare A = array[2][3] { {1, 2, 3}, {4, 5, 6} } S(A[1][0]) S(dimension_size(A, 2))", "4.0000 3.0000"),
        (
            "#declare A = array[2] { array[1] { 4 }, array[2] { 5, 6 } } #declare B = A[1] #declare A[1][1] = 9; S(A[1][1]) S(B[1])",
            "9.0000 6.0000",
        ),
        ("#macro M(P) #declare P[0] = 7; #end #declare A = array[1] { array[1] } M(A[0]) S(A[0][0])", "7.0000"),
        ("#declare A = array[2] { 1, 2 } #undef A[0] S(defined(A[0])) S(defined(A[1]))", "0.0000 1.0000"),
    ]);
    assert_says(run("#declare A = array[2] { 1, 2 } S(A[2])").error(), 4, "from 0 to 1");
}

#[test]
fn the_additions_of_version_3_8_work() {
    assert_prints(&[
        (
            r#"#version 3.8; #declare D = dictionary { .A: 1, ["b c"]: <1, 2> }; S(D.A) S(D["b c"].y) S(D["A"])"#,
            "1.0000 2.0000 1.0000",
        ),
        (
            "#declare D = dictionary; #declare D.In = dictionary; #declare D.In.x = 4; S(D.In.x) #undef D.In S(defined(D.In))",
            "4.0000 0.0000",
        ),
        (
            "#declare A = array; #declare A[4] = 1; S(dimension_size(A, 1)) #declare B = array { 1, 2, 3 }; S(B[2])",
            "5.0000 3.0000",
        ),
        (r#"#declare A = array mixed[2] { 1, "two" }; #debug A[1]"#, "two"),
        (
            "#declare Q = 8; #macro M(A, optional Q) #ifndef (local.Q) #local Q = 2; #end S(A*Q) #end M(1) M(1, 3) M(1,) M(1, None)",
            "2.0000 3.0000 2.0000 2.0000",
        ),
        (
            r#"#declare Q = 8; #macro M() #local Q = 1; S(global.Q) S(local["Q"]) #declare global.Q = 9; #end M() S(Q)"#,
            "8.0000 1.0000 9.0000",
        ),
        (
            "#declare (A, B) = (1, 2); #declare (A, B) = (B, A); S(A) S(B) #declare (A, , B) = (3, 4, 5); S(B)",
            "2.0000 1.0000 5.0000",
        ),
        ("#declare <A, B, C> = <1, 2, 3>*2; S(C) #declare { A, B } = array[2] { 7, 8 }; S(B)", "6.0000 8.0000"),
        ("#declare A = 1; #declare optional A = None; S(A) S(tau/pi)", "1.0000 2.0000"),
    ]);
    assert_says(evaluate("#version 4.0;").error(), 1, "3.8 is the newest");
}

#[test]
fn newer_words_are_free_for_use_as_names() {
    assert_prints(&[
        (
            "S(defined(tau)) #declare tau = 1; #declare dictionary = 2; #declare optional = 3; S(tau + dictionary + optional)",
            "0.0000 6.0000",
        ),
        (
            "#declare global = <1, 2>; #declare mixed = 4; #macro M(optional, ease) S(optional + ease) #end M(global.y, mixed)",
            "6.0000",
        ),
    ]);
}

#[test]
fn the_job_can_declare_names_and_set_the_version_and_size() {
    let declarations = vec![("N".to_owned(), "<1, 2>".to_owned())];
    let setup = Setup { declarations, version: Some(3.1), image_size: [40, 30], ..Setup::default() };
    let outcome = Job::of_text(r#"#debug vstr(3, <N.y, version, image_height>, " ", 0, 1)"#, setup).at(0.0);
    assert_eq!(outcome.text(), "2.0 3.1 30.0");
}

#[test]
fn comments_give_the_length_and_rate_of_a_film() {
    let read = |text: &str| Job::of_text(text, Setup::default()).evaluator.animation();
    let film = Animation { milliseconds: Some(4000.0), frame_rate: Some(12.5), clock: None };
    for text in [
        "// ANIMATION 4000\n// FRAME_RATE 12.5",
        "\u{feff}//ANIMATION: 4000ms \r\n//\tFRAME_RATE = 12.5 fps\r\n",
        "// ANIMATION SETTINGS\n// animation 4 s\r// Frame_Rate 12.5\r// ANIMATION 1",
    ] {
        assert_eq!(read(text).unwrap(), film, "{text}");
    }
    assert_eq!(
        read("// Animation 2\n// animation 300 frames long\n/* // ANIMATION 5 */").unwrap(),
        Animation::default()
    );
    for text in ["\n// ANIMATION 4,000", "\n// ANIMATION 4 000", "\n// FRAME_RATE 0"] {
        assert_says(&read(text).unwrap_err(), 2, "plain positive number");
    }
}

#[test]
fn objects_know_where_they_were_written() {
    let mut job =
        Job::of_text("#macro Ball()\n  sphere { 0, 1 }\n#end\n#macro Two() Ball() #end\nTwo()", Setup::default());
    let origin = job.at(0.0).frame().scene.objects[0][0].origin;
    let provenance = job.evaluator.provenance(origin).unwrap();
    assert_eq!((provenance.location.line, provenance.location.column), (2, 3));
    let calls: Vec<_> = provenance.calls.iter().map(|(name, location)| (name.as_str(), location.line)).collect();
    assert_eq!(calls, [("Ball", 4), ("Two", 5)]);
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = "// caf\u{e9}\n#declare R = 1; // radius\nsphere { 0, R }\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = clean.chars().map(|character| character as u8).collect();
    let texts =
        [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{feff}{clean}"), format!("{clean}\x1a")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        let outcome = Job::of_text(bytes, Setup::default()).at(0.0);
        assert_eq!(outcome.frame().scene.digest(), evaluate(clean).frame().scene.digest());
        assert!(outcome.warnings.is_empty());
    }
    assert_says(&Job::of_text(b"#debug \"caf\xe9\"", Setup::default()).at(0.0).warnings[0], 1, "not UTF-8");
}

#[test]
fn a_long_file_reads_and_reports_like_a_short_one() {
    let rows: String = (0..200)
        .map(|row| format!("box {{ <{row}, -0.1234567891, 1e2>{}, <1.5, 134217728, -0> }}\n", " ".repeat(row)))
        .collect();
    let long = format!("{rows}/*{}*/", " ".repeat(2 << 20));
    let computed = rows.replace('<', "<1*");
    assert_eq!(evaluate(&long).frame().scene.objects.iter().map(|run| run.len()).sum::<usize>(), 200);
    assert_eq!(evaluate(&long).frame().scene.digest(), evaluate(&computed).frame().scene.digest());
    let outcome = evaluate(&format!("{long}\n\n  box {{ <1, 2, 3>,\n    <1, 2, 3, 4> }}"));
    assert_eq!(outcome.error().location.as_ref().map(|place| (place.line, place.column)), Some((204, 5)));
}

#[test]
fn a_name_straight_after_a_name_replaces_it_as_a_macro_argument() {
    let names = "#declare A = 1; #declare B = 2; #declare C = 3; #declare R = array[1] { 7 };
        #macro M(P, Q, T) S(P) S(Q) S(T) #end #macro Own(P, Q) M(P Q, C) #end #macro Five() 5 #end";
    for (call, values, warnings) in [
        ("M(A B, C)", [2, 2, 3], 1),
        ("M(A B C)", [2, 3, 3], 1),
        ("M(A B*1 C)", [2, 2, 3], 1),
        ("M(R[0] B, C)", [2, 2, 3], 1),
        ("Own(A, R[0])", [7, 7, 3], 1),
        ("M(A R[0] 3)", [1, 7, 3], 0),
        ("M(A*1 B Five())", [1, 2, 5], 0),
    ] {
        let outcome = run(&format!("{names} {call}"));
        assert_eq!(outcome.text(), values.map(|value| format!("{value}.0000")).join(" "), "{call}");
        assert_eq!(outcome.warnings.len().min(1), warnings, "{call}");
    }
}

#[test]
fn a_films_length_is_read_in_its_unit_or_doubted() {
    let read = |text: &str| Job::of_text(format!("// ANIMATION {text}"), Setup::default()).evaluator.animation();
    for (text, milliseconds) in [("15 sec", 15e3), ("15secs.", 15e3), ("1 second", 1e3), ("2 Minutes, looped", 12e4)] {
        assert_eq!(read(text).unwrap().milliseconds, Some(milliseconds), "{text}");
    }
    assert_says(&read("100 frames").unwrap_err(), 1, "not a number of frames");
    assert_says(&evaluate("\n// ANIMATION 15 \nsphere { 0, 1 }").warnings[0], 2, "write `// ANIMATION 15 s`");
    for text in ["15 ms", "15 s", "4000", "4 s frames are slow"] {
        assert!(evaluate(&format!("// ANIMATION {text}")).warnings.is_empty() && read(text).is_ok(), "{text}");
    }
}

#[test]
fn a_macro_may_change_the_kind_of_an_element_and_val_reads_hexadecimal() {
    assert_prints(&[
        (
            "#declare A = array[2] { 1, 2 } #macro M(P) #declare P = P*x; #end M(A[1]) S(A[0]) V(A[1], 2)",
            "1.0000 <2.00,0.00>",
        ),
        (r#"S(val("0x1F")) S(val("-0Xa!")) S(val("0x"))"#, "31.0000 -10.0000 0.0000"),
        (
            r#"S(val("0x1.8p1")) S(val("0x.8")) S((val("-Infinity") < -1e300)) S(val("ink"))"#,
            "3.0000 0.5000 1.0000 0.0000",
        ),
    ]);
}
