//! Each limit gives a quick refusal that names it, on a test thread's small stack.

use crate::{Folder, Job, assert_says, evaluate};
use kinora_lang::{Evaluator, Limits, Message, Setup, Severity};
use std::sync::Arc;

fn nest(before: &str, open: &str, inner: &str, close: &str, times: usize) -> String {
    format!("{before}{}{inner}{}", open.repeat(times), close.repeat(times))
}

#[test]
fn a_thousand_levels_work_and_a_hundred_thousand_are_refused() {
    for (before, open, inner, close) in [
        ("#debug str(1, 0, 0) #declare A = array[1] { 0 } #version ", "(", "3.7", ")"),
        ("#version ", "- ", "3.7", ""),
        ("#version ", "abs(", "3.7", ")"),
        ("#declare A = array[1] { 0 } #version 3.7 + ", "A[", "0", "]"),
        ("#debug ", "strlwr(", "\"a\"", ")"),
        ("#declare A = ", "array[1] {", "1", "}"),
        ("#macro M(A) A #end #version ", "M(", "3.7", ")"),
        ("", "union {", "sphere { 0, 1 }", "}"),
    ] {
        evaluate(&nest(before, open, inner, close, 1000)).frame();
        assert_says(evaluate(&nest(before, open, inner, close, 100_000)).error(), 1, "nesting limit");
    }
}

#[test]
fn what_doubles_or_deepens_in_a_loop_is_refused() {
    let limits = Limits { elements: 100_000, objects: 100_000, ..Limits::default() };
    for (scene, words) in [
        (r#"#declare S = "a"; #for (I, 1, 99) #declare S = concat(S, S) #end"#, "elements limit"),
        ("#declare A = array[1000][1000]", "1000000 elements"),
        ("#declare A = 1; #for (I, 1, 1e6) #declare A = array[1] { A }; #end", "nesting limit"),
        (
            "#declare O = sphere { 0, 1 } #for (I, 1, 99) #declare O = union { object { O } object { O } } #end",
            "objects limit",
        ),
        ("#declare O = sphere { 0, 1 } #for (I, 1, 1e6) #declare O = union { object { O } } #end", "nesting limit"),
        ("#for (I, 1, 1e9) sphere { I, 1 } #end", "objects limit"),
        ("#macro M() (1 + M()) #end #declare A = M();", "recursion limit"),
    ] {
        assert_says(Job::of_text(scene, Setup { limits, ..Setup::default() }).at(0.0).error(), 1, words);
    }
}

#[test]
fn memory_and_files_are_bounded() {
    let setup = Setup { limits: Limits { memory: 1000, file: 1, ..Limits::default() }, ..Setup::default() };
    let folder = Folder::new();
    folder.write("big.inc", vec![b' '; 2 << 20]);
    for (scene, words) in [
        ("#declare A = array[9e7] #declare A[8e7] = 1;", "memory limit"),
        (r#"#include "big.inc""#, "file limit"),
        (r#"#fopen F "log" write #for (I, 1, 1e9) #write (F, str(I, 900, 0)) #end"#, "file limit"),
        (r#"#include "scene.pov""#, "includes limit"),
    ] {
        assert_says(folder.write("scene.pov", scene).job(setup.clone()).at(0.0).error(), 1, words);
    }
}

#[test]
fn a_long_evaluation_shows_its_line_and_can_be_cancelled() {
    let setup =
        Setup { text: Some("#declare I = 0;\n#while (I >= 0) #declare I = I + 1; #end".into()), ..Setup::default() };
    let cancel = setup.cancel.clone();
    let sink = Arc::new(move |message: Message| {
        if let Message::Progress(location) = message {
            assert_eq!(location.line, 2);
            cancel.set();
        }
    });
    let error =
        Evaluator::new("scene.pov".as_ref(), Setup { sink, ..setup }).evaluate(&Default::default()).unwrap_err();
    assert_eq!(error.severity, Severity::Cancelled);
}
