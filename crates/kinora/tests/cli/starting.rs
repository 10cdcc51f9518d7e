//! `kinora new`, the man pages and shell completions.

use crate::desk::{Desk, KINORA, Outcome, assert_says};

#[test]
fn every_template_renders_with_no_other_program_and_no_warning() {
    let desk = Desk::with(&[]);
    for name in ["bounce", "turntable", "title", "still"] {
        desk.succeed(&format!("new {name} --template {name}"));
        let mut render = desk.command(KINORA, &format!("render {name}.pov -q --size 32x24 --fps 1 -o {name}.gif"));
        assert_eq!(Outcome::of(render.env("PATH", "")).success().stderr, "");
        desk.succeed(&format!("render {name}.pov --size 32x24 --duration 3 --at 2 -o {name}.png"));
        let picture = desk.image(&format!("{name}.png"));
        assert!(picture.pixels().any(|pixel| *pixel != picture[(0, 0)]), "{name}");
    }
}

#[test]
fn new_scenes_are_named_as_scenes() {
    let desk = Desk::with(&[]);
    for name in ["", "take~1.2", "OLD.POV", "shots/", "shots/first"] {
        desk.succeed(&format!("new {name}"));
    }
    assert_eq!(desk.list("."), ["OLD.POV", "scene.pov", "shots", "take 1.2.pov"]);
    assert_eq!(desk.list("shots"), ["first.pov", "scene.pov"]);
}

#[test]
fn new_never_overwrites() {
    let desk = Desk::with(&[("mine.pov", "a year's work")]);
    desk.fail("new mine", "mine.pov exists already");
    assert_eq!(desk.text("mine.pov"), "a year's work");
}

#[test]
fn man_pages_and_completions_know_the_options() {
    let desk = Desk::with(&[]);
    desk.succeed("manual man1");
    assert_says(&desk.text("man1/kinora.1"), "kinora\\-render(1)");
    assert_says(&desk.text("man1/kinora-render.1"), "\\-\\-shutter");
    assert_says(&String::from_utf8(desk.run("completions bash").success().stdout).unwrap(), "--shutter");
}

#[test]
fn a_newcomers_slips_get_advice() {
    let desk = Desk::with(&[]);
    desk.succeed("new film");
    desk.fail("render film", "did you mean `film.pov`?");
    let outcome = desk.run("film.pov --size 8x8");
    assert_eq!(outcome.status, Some(2));
    assert_says(&outcome.stderr, "kinora render film.pov");
}
