//! Small inputs of the kind that people produce by accident.

use crate::sandbox::{KINORA, Outcome, Sandbox, assert_says};

fn render(sandbox: &Sandbox, scene: &str) -> Outcome {
    let _ = std::fs::remove_file(sandbox.path("out.png"));
    let mut command = sandbox.command(KINORA, "+W32 +H24");
    command.arg(scene).arg(format!("+O{}", sandbox.path("out.png").display()));
    Outcome::of(command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/mistakes")))
}

#[test]
fn files_as_people_save_them_give_the_clean_picture() {
    let sandbox = Sandbox::with(&[]);
    render(&sandbox, "clean.pov").success();
    let clean = sandbox.image("out.png");
    for (scene, warning) in [
        ("utf8-bom.pov", None),
        ("crlf.pov", None),
        ("latin1-comment.pov", None),
        ("utf16.pov", None),
        ("spaces in name.pov", None),
        ("scène.pov", None),
        ("backslash-include.pov", None),
        ("double-backslash-include.pov", None),
        ("no-break-space.pov", Some("no-break space")),
        ("wrong-case-include.pov", Some("ball.inc")),
        ("zero-scale.pov", Some("zero-scale.pov:7")),
        ("zero-normalize.pov", Some("zero-normalize.pov:7")),
        ("nan-light.pov", Some("nan-light.pov:8")),
    ] {
        let said = render(&sandbox, scene).success().stderr;
        match warning {
            Some(words) => assert_says(&said, words),
            None => assert!(!said.contains("warning"), "{said}"),
        }
        assert!(sandbox.image("out.png") == clean, "{scene}");
    }
}

#[test]
fn what_povray_accepts_is_rendered_with_a_warning() {
    let sandbox = Sandbox::with(&[]);
    for (scene, said) in
        [("divide-by-zero.pov", ":8"), ("nan-position.pov", ":7"), ("nan-colour.pov", ":7"), ("empty.pov", "empty")]
    {
        let stderr = render(&sandbox, scene).success().stderr;
        assert_says(&stderr, "warning");
        assert_says(&stderr, said);
        assert_eq!(sandbox.image("out.png").dimensions(), (32, 24));
    }
}

#[test]
fn faults_are_refused_at_their_line_and_leave_nothing() {
    let sandbox = Sandbox::with(&[]);
    for (scene, line) in [
        ("endless-while.pov", 9),
        ("endless-while-objects.pov", 9),
        ("macro-recursion.pov", 10),
        ("include-self.pov", 8),
        ("missing-include.pov", 7),
        ("missing-brace.pov", 7),
        ("unclosed-comment.pov", 7),
        ("huge-array.pov", 8),
        ("huge-array-overflow.pov", 8),
        ("truncated-png.pov", 7),
        ("mesh2-bad-index.pov", 9),
        ("zero-cylinder.pov", 8),
        ("camera-at-target.pov", 4),
    ] {
        render(&sandbox, scene).failure(&format!("{scene}:{line}:"));
        assert_eq!(sandbox.list(""), [""; 0], "{scene}");
    }
}

#[test]
fn a_huge_size_is_refused_with_its_lines_and_the_space_needed() {
    let outcome = render(&Sandbox::with(&[]), "huge-size.ini");
    ["192000 x 108000", "line 3", "line 4"].iter().for_each(|said| assert_says(&outcome.stderr, said));
    outcome.failure("331.8 GB");
}

#[test]
fn deep_nesting_never_overflows_the_stack() {
    let brackets = |depth| format!("#declare A = {}1{};", "(".repeat(depth), ")".repeat(depth));
    let unions = |depth| format!("{}sphere {{ z * 4, 1 }}{}", "union { box { 9, 8 } ".repeat(depth), "}".repeat(depth));
    let sandbox = Sandbox::with(&[
        ("fine.pov", &(brackets(1000) + &unions(1000))),
        ("a.pov", &brackets(100_000)),
        ("b.pov", &unions(100_000)),
    ]);
    sandbox.succeed("fine.pov +W8 +H6");
    sandbox.fail("a.pov +W8 +H6", "nesting");
    sandbox.fail("b.pov +W8 +H6", "nesting");
}
