//! Packs, and all of a farm that needs no scheduler. `cargo xtask farm-test` has the real ones.

use crate::desk::{Desk, FADE, KINORA, Outcome, assert_says};
use std::fs;
use std::os::unix::fs::PermissionsExt;

const YARD: &str = "out/.kinora/farm/f.png";
const SUBMIT: &str = "farm slurm a.pov --size 8x8 -o out/f.png --chunks 2";
const FRAMES: [&str; 4] = ["out/f000001.png", "out/f000002.png", "out/f000003.png", "out/f000004.png"];

/// Writes nothing until frame 2, and then adds to what the frame before it left.
const LATE_STATE: &str = r#"// ANIMATION 160
#declare Grey = 0;
#if (file_exists("grey.txt")) #fopen In "grey.txt" read #read (In, Grey) #end
#if (frame_number > 1) #fopen Out "grey.txt" write #write (Out, Grey + 0.2) #fclose Out #end
background { rgb Grey }
"#;

/// Runs kinora beside a Slurm that has arrays of three, notes every job in `jobs` and runs none.
fn submit(desk: &Desk, arguments: &str) -> Outcome {
    let sbatch = "echo \"$@\" >> \"${0%/*}/jobs\"; echo '7;lab'";
    let squeue = "case $* in *CANCELLED*) [ ! -e \"${0%/*}/cancelled\" ] || echo CANCELLED; esac";
    for (name, script) in [("scontrol", "echo 'MaxArraySize = 3'"), ("sbatch", sbatch), ("squeue", squeue)] {
        desk.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(desk.path(&format!("bin/{name}")), fs::Permissions::from_mode(0o755)).unwrap();
    }
    Outcome::of(desk.command(KINORA, arguments).env("PATH", desk.path("bin")))
}

#[test]
fn a_pack_holds_what_any_frame_finds_and_sees_nothing_else() {
    let desk = Desk::with(&[("up.inc", "#declare Up = 0.2;"), ("lib/Late.inc", "#declare Up = 0.6;"), ("s/flag", "")]);
    desk.write("far.inc", "#declare Far = 1;");
    let scene = format!(
        "// ANIMATION 80\n#include \"../up\"\n#include \"{}\"\n#if (clock) #include \"late.inc\" #end\n\
         background {{ rgb Up * Far * file_exists(\"flag\") + file_exists(\"stray\") }}",
        desk.path("far.inc").display()
    );
    desk.write("s/a.pov", scene);
    desk.succeed("pack s/a.pov -L lib -o pack");
    assert_eq!(desk.list("pack"), ["_root", "_up", "a.pov", "flag", "kinora-pack.txt", "late.inc"]);
    desk.fail("pack s/a.pov -L lib -o pack", "is not empty");
    ["up.inc", "far.inc", "stray"].iter().for_each(|name| desk.write(name, "#error \"outside\""));
    desk.succeed("render pack/a.pov --size 4x4 -o out/f.png");
    assert_eq!(desk.greys(&FRAMES[..2]), [51, 153]);
}

#[test]
fn a_dry_run_keeps_within_the_array_size_and_writes_nothing() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    let arguments = "farm slurm a.pov -o out/$a~b.gif --size 8x8 --chunks 4 --dry-run --memory 4G --account x~y";
    let text = String::from_utf8(submit(&desk, arguments).success().stdout).unwrap();
    for expected in ["0-2' chunk.sh 0", "0-0' chunk.sh 3", "afterany:ARRAY1:ARRAY2", "--mem=4G", "'--account=x y'"] {
        assert_says(&text, expected);
    }
    assert_eq!(desk.list(""), ["a.pov", "bin"]);
}

#[test]
fn the_last_job_submits_unfinished_chunks_again_while_that_brings_frames() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    submit(&desk, &SUBMIT.replace("chunks 2", "chunks 4")).success();
    let finish_after = |chunk: usize| {
        desk.succeed(&format!("farm work {YARD} {chunk}"));
        desk.write("bin/jobs", "");
        let mut command = desk.command(KINORA, &format!("farm finish {YARD}"));
        command.env("PATH", desk.path("bin")).env("SLURM_JOB_NAME", desk.text(&format!("{YARD}/slurm-name")));
        Outcome::of(&mut command)
    };
    assert_says(&finish_after(1).success().stderr, "3 unfinished chunks submitted again");
    for expected in ["--array=0-0,2-2 chunk.sh 0\n", "--array=0-0 chunk.sh 3\n", "afterany:7:7 finish.sh\n"] {
        assert_says(&desk.text("bin/jobs"), expected);
    }
    finish_after(1).failure("3 frames (1, 3-4) did not arrive");
    desk.write("bin/cancelled", "");
    finish_after(0).failure("2 frames (3-4) did not arrive");
    assert_eq!(desk.text("bin/jobs"), "");
}

#[test]
fn only_missing_and_damaged_frames_are_submitted_again() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    submit(&desk, &SUBMIT.replace("chunks 2", "chunks 4")).success();
    (0..3).for_each(|chunk| drop(desk.succeed(&format!("farm work {YARD} {chunk}"))));
    let damaged = format!("{YARD}/parts/2/{}", desk.list(&format!("{YARD}/parts/2"))[0]);
    desk.write(&damaged, &desk.read(&damaged)[..150]);
    desk.fail(&format!("farm finish {YARD}"), "2 frames (3-4) did not arrive");
    assert_says(&submit(&desk, SUBMIT).success().stderr, "2 of 4 frames to render");
    (0..2).for_each(|chunk| drop(desk.succeed(&format!("farm work {YARD} {chunk}"))));
    desk.succeed(&format!("farm finish {YARD}"));
    assert_eq!(desk.greys(&FRAMES), [0, 85, 170, 255]);
    assert_eq!(submit(&desk, "farm status out --json").success().json()[0]["state"], "finished");
    assert_says(&desk.succeed("render a.pov --size 8x8 -o out/f.png"), "4 reused");
}

#[test]
fn a_worker_with_other_inputs_or_another_version_is_refused() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    submit(&desk, SUBMIT).success();
    desk.write(&format!("{YARD}/scene/a.pov"), FADE.replace("clock", "0.5"));
    desk.fail(&format!("farm work {YARD} 0"), "frame 1 is not the one that was planned");
    let plan = format!("{YARD}/plan.json");
    desk.write(&plan, desk.text(&plan).replace("\"version\":\"", "\"version\":\"9"));
    desk.fail(&format!("farm work {YARD} 0"), "planned by version 9");
}

#[test]
fn state_that_starts_late_reaches_every_chunk_and_shard() {
    let desk = Desk::with(&[("a.pov", LATE_STATE)]);
    submit(&desk, SUBMIT).success();
    [1, 0].iter().for_each(|chunk| drop(desk.succeed(&format!("farm work {YARD} {chunk}"))));
    desk.succeed(&format!("farm finish {YARD}"));
    assert_eq!(desk.greys(&FRAMES), [0, 0, 51, 102]);
    desk.succeed("render a.pov --size 8x8 -o last.png --shard 4/4");
    assert_eq!(desk.greys(&["last000004.png"]), [102]);
}

#[test]
fn scenes_that_cannot_be_split_are_refused() {
    let feedback = "// ANIMATION 160\nbackground { rgb file_exists(\"out/f000001.png\") }";
    let desk = Desk::with(&[("a.pov", feedback)]);
    submit(&desk, SUBMIT).failure("cannot be split");
    desk.fail("render a.pov --size 8x8 -o out/f.png --shard 2/2", "cannot be split");
    desk.write("a.pov", "sphere { now, 1 }");
    submit(&desk, SUBMIT).failure("depends on `now`");
}

#[test]
fn hosts_are_only_names() {
    let outcome = Desk::with(&[]).run("farm ssh a.pov --dry-run --hosts a,b;c");
    assert_eq!(outcome.status, Some(2));
    assert_says(&outcome.stderr, "write a name or user@name");
}
