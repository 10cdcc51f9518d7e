//! What a newcomer meets first: `kinora new`, help, the man pages and shell completions.

use crate::sandbox::{KINORA, Outcome, Sandbox, assert_says};

#[test]
fn every_template_renders_with_no_other_program_and_no_warning() {
    let sandbox = Sandbox::with(&[]);
    for name in ["bounce", "turntable", "title", "still"] {
        sandbox.succeed(&format!("new {name} --template {name}"));
        let mut render = sandbox.command(KINORA, &format!("render {name}.pov -q --size 32x24 --fps 1 -o {name}.gif"));
        assert_eq!(Outcome::of(render.env("PATH", "")).success().stderr, "");
        sandbox.succeed(&format!("render {name}.pov --size 32x24 --duration 3 --at 2 -o {name}.png"));
        let picture = sandbox.image(&format!("{name}.png"));
        assert!(picture.pixels().any(|pixel| *pixel != picture[(0, 0)]), "{name}");
    }
}

#[test]
fn new_scenes_are_named_as_scenes() {
    let sandbox = Sandbox::with(&[]);
    for name in ["", "take~1.2", "OLD.POV", "shots/", "shots/first"] {
        sandbox.succeed(&format!("new {name}"));
    }
    assert_eq!(sandbox.list("."), ["OLD.POV", "scene.pov", "shots", "take 1.2.pov"]);
    assert_eq!(sandbox.list("shots"), ["first.pov", "scene.pov"]);
}

#[test]
fn new_never_overwrites() {
    let sandbox = Sandbox::with(&[("mine.pov", "a year's work")]);
    sandbox.fail("new mine", "mine.pov exists already");
    assert_eq!(sandbox.text("mine.pov"), "a year's work");
}

#[test]
fn man_pages_and_completions_know_the_options() {
    let sandbox = Sandbox::with(&[]);
    sandbox.succeed("manual man1");
    assert_says(&sandbox.text("man1/kinora.1"), "kinora\\-render(1)");
    assert_says(&sandbox.text("man1/kinora-render.1"), "\\-\\-shutter");
    assert_says(&sandbox.printed("completions bash"), "--shutter");
}

#[test]
fn a_newcomers_slips_get_advice() {
    let sandbox = Sandbox::with(&[]);
    sandbox.succeed("new film");
    sandbox.fail("render film", "did you mean `film.pov`?");
    let outcome = sandbox.run("film.pov --size 8x8");
    assert_eq!(outcome.status, Some(2));
    assert_says(&outcome.stderr, "kinora render film.pov");
}

/// Other systems always have a display.
#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_editor_points_to_render() {
    let sandbox = Sandbox::with(&[("film.pov", "")]);
    sandbox.fail("", "kinora render");
    sandbox.fail("film.pov", "kinora render film.pov");
    sandbox.fail("edit film.pov --limit objects=5 --declare A=1 -L parts", "kinora render film.pov");
    sandbox.fail("-q edit --limit things=5", "is not a limit");
}

#[test]
fn help_offers_what_each_command_takes() {
    let sandbox = Sandbox::with(&[]);
    assert_says(&sandbox.printed("export --help"), "SVG, OBJ or WAV");
    let render = sandbox.printed("render --help");
    for words in ["--bits <5-16>", "--quality <0-11>", "Threads that do all the work", "--deadline", "--shard"] {
        assert_says(&render, words);
    }
    for command in ["farm slurm", "farm ssh", "pack"] {
        let help = sandbox.printed(&format!("{command} --help"));
        assert!(["--deadline", "--shard"].iter().all(|words| !help.contains(words)), "{help}");
    }
    sandbox.fail("farm slurm a.pov --shard 1/2 --dry-run", "neither --deadline nor --shard");
}
