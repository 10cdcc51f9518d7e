//! Small inputs of the kind that people produce by accident.

use crate::desk::{Desk, KINORA, Outcome, assert_says};

fn render(desk: &Desk, scene: &str) -> Outcome {
    let _ = std::fs::remove_file(desk.path("out.png"));
    let mut command = desk.command(KINORA, "+W32 +H24");
    command.arg(scene).arg(format!("+O{}", desk.path("out.png").display()));
    Outcome::of(command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/mistakes")))
}

#[test]
fn files_as_people_save_them_give_the_clean_picture() {
    let desk = Desk::with(&[]);
    render(&desk, "clean.pov").success();
    let clean = desk.image("out.png");
    for (scene, said) in [
        ("utf8-bom.pov", ""),
        ("crlf.pov", ""),
        ("latin1-comment.pov", ""),
        ("utf16.pov", ""),
        ("spaces in name.pov", ""),
        ("scène.pov", ""),
        ("backslash-include.pov", ""),
        ("double-backslash-include.pov", ""),
        ("no-break-space.pov", "no-break space"),
        ("wrong-case-include.pov", "ball.inc"),
        ("zero-scale.pov", "zero-scale.pov:7"),
        ("zero-normalize.pov", "zero-normalize.pov:7"),
        ("nan-light.pov", "nan-light.pov:8"),
    ] {
        assert_says(&render(&desk, scene).success().stderr, said);
        assert!(desk.image("out.png") == clean, "{scene}");
    }
}

#[test]
fn what_povray_accepts_is_rendered_with_a_warning() {
    let desk = Desk::with(&[]);
    for (scene, said) in
        [("divide-by-zero.pov", ":8"), ("nan-position.pov", ":7"), ("nan-colour.pov", ":7"), ("empty.pov", "empty")]
    {
        let stderr = render(&desk, scene).success().stderr;
        assert_says(&stderr, "warning");
        assert_says(&stderr, said);
        assert_eq!(desk.image("out.png").dimensions(), (32, 24));
    }
}

#[test]
fn faults_are_refused_at_their_line_and_leave_nothing() {
    let desk = Desk::with(&[]);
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
        render(&desk, scene).failure(&format!("{scene}:{line}:"));
        assert_eq!(desk.list(""), [""; 0], "{scene}");
    }
}

#[test]
fn a_huge_size_is_refused_with_its_lines_and_the_space_needed() {
    let outcome = render(&Desk::with(&[]), "huge-size.ini");
    ["192000 x 108000", "line 3", "line 4"].iter().for_each(|said| assert_says(&outcome.stderr, said));
    outcome.failure("331.8 GB");
}

#[test]
fn deep_nesting_never_overflows_the_stack() {
    let brackets = |depth| format!("#declare A = {}1{};", "(".repeat(depth), ")".repeat(depth));
    let unions = |depth| format!("{}sphere {{ z * 4, 1 }}{}", "union { box { 9, 8 } ".repeat(depth), "}".repeat(depth));
    let desk = Desk::with(&[
        ("fine.pov", &(brackets(1000) + &unions(1000))),
        ("a.pov", &brackets(100_000)),
        ("b.pov", &unions(100_000)),
    ]);
    desk.succeed("fine.pov +W8 +H6");
    desk.fail("a.pov +W8 +H6", "nesting");
    desk.fail("b.pov +W8 +H6", "nesting");
}
