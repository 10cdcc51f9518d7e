//! Packs, and all of a farm that needs no scheduler. `cargo xtask farm-test` has the real ones.

use crate::desk::{Desk, FADE, KINORA, Outcome, assert_says};
use std::fs;
use std::os::unix::fs::PermissionsExt;

const JOB_FOLDER: &str = "out/.kinora/farm/f.png";
const SUBMIT: &str = "farm slurm a.pov --size 8x8 -o out/f.png --chunks 2";
const FRAMES: [&str; 4] = ["out/f000001.png", "out/f000002.png", "out/f000003.png", "out/f000004.png"];

/// Writes nothing until frame 2, and then adds to what the frame before it left.
const LATE_STATE: &str = r#"// ANIMATION 160
#declare Grey = 0;
#if (file_exists("grey.txt")) #fopen In "grey.txt" read #read (In, Grey) #end
#if (frame_number > 1) #fopen Out "grey.txt" write #write (Out, Grey + 0.2) #fclose Out #end
background { rgb Grey }
"#;

/// A Slurm that has arrays of three, notes every command in `jobs` and runs nothing. It has put the jobs on the cluster
/// `lab`, in a hidden partition, and the files `queued` and `ended` hold what squeue says of them.
const SLURM: [(&str, &str); 5] = [
    ("scontrol", "echo 'MaxArraySize = 3'"),
    ("sinfo", "echo 'short 4:00 1:00'; echo 'long* infinite n/a'"),
    ("sbatch", r#"echo "$@" >> "${0%/*}/jobs"; echo '7;lab'"#),
    ("scancel", r#"echo "$SCANCEL_STATE $@" >> "${0%/*}/jobs""#),
    (
        "squeue",
        r#"case "$SQUEUE_PARTITION$*" in --name=kinora-*--clusters=lab*--all*) echo 'CLUSTER: lab';; *) exit; esac
        case $* in *--states=all*) list=ended;; *) list=queued; esac
        [ ! -e "${0%/*}/$list" ] || cat "${0%/*}/$list""#,
    ),
];

fn install(desk: &Desk, (name, script): (&str, &str)) {
    desk.write(&format!("bin/{name}"), format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(desk.path(&format!("bin/{name}")), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Runs kinora beside that Slurm, for a user whose environment narrows what its commands see.
pub fn submit(desk: &Desk, arguments: &str) -> Outcome {
    SLURM.into_iter().for_each(|program| install(desk, program));
    let mut command = desk.command(KINORA, arguments);
    command.env("PATH", format!("{}:/usr/bin:/bin", desk.path("bin").display()));
    Outcome::of(command.env("SQUEUE_PARTITION", "other").env("SCANCEL_STATE", "RUNNING"))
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
    let finish_after = |chunk: usize, pending: usize| {
        desk.succeed(&format!("farm work {JOB_FOLDER} {chunk}"));
        desk.write("bin/jobs", "");
        submit(&desk, &format!("farm finish {JOB_FOLDER} --after=7 --pending={pending}"))
    };
    // Job 5 was an earlier submission under the same name.
    desk.write("bin/ended", "5 CANCELLED\n7 FAILED\n");
    assert_says(&finish_after(1, 4).success().stderr, "3 unfinished chunks submitted again");
    let last_job = "afterany:7:7 finish.sh --after=7,7 --pending=3\n";
    for expected in ["--array=0-0,2-2 chunk.sh 0\n", "--array=0-0 chunk.sh 3\n", last_job] {
        assert_says(&desk.text("bin/jobs"), expected);
    }
    finish_after(1, 3).failure("3 frames (1, 3-4) did not arrive");
    desk.write("bin/ended", "7 CANCELLED\n");
    finish_after(0, 3).failure("2 frames (3-4) did not arrive");
    assert_eq!(desk.text("bin/jobs"), "");
}

#[test]
fn a_job_in_a_hidden_partition_of_another_cluster_is_seen_kept_and_cancelled() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    submit(&desk, &format!("{SUBMIT} --sbatch=--clusters=lab,annex")).success();
    assert_says(desk.text("bin/jobs").lines().last().unwrap(), "--clusters=lab,annex --clusters=lab ");
    desk.write("bin/queued", "7 PENDING\n7 PENDING\n8 PENDING\n");
    assert_eq!(submit(&desk, "farm status out --json").success().json()[0]["queue"]["pending"], 3);
    submit(&desk, SUBMIT).failure("still at work");
    submit(&desk, "clean out").failure("still at work");
    desk.write("bin/jobs", "");
    submit(&desk, "farm cancel out").success();
    assert!(desk.text("bin/jobs").starts_with(" --name=kinora-") && desk.text("bin/jobs").ends_with("=lab\n"));
    desk.write("bin/queued", "");
    submit(&desk, "clean out").success();
    assert!(!desk.path(JOB_FOLDER).exists());
}

#[test]
fn the_last_job_has_its_threads_and_time_enough_within_the_partitions_limit() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    let time_of_last_job = |options: &str| {
        let text = String::from_utf8(submit(&desk, &format!("{SUBMIT} --dry-run --cpus 3 {options}")).success().stdout);
        let text = text.unwrap();
        assert_says(text.lines().find(|line| line.contains("farm finish")).unwrap(), "--threads 3");
        let words = text.lines().last().unwrap().split([' ', '\'']);
        words.filter_map(|word| word.strip_prefix("--time=")).next_back().map(String::from)
    };
    assert_eq!(time_of_last_job("--time 0:30").as_deref(), Some("5"));
    assert_eq!(time_of_last_job("--time 1:00:00").as_deref(), Some("1:00:00"));
    assert_eq!(time_of_last_job("--partition short").as_deref(), Some("4"));
    assert_eq!(time_of_last_job("--partition long"), None);
}

#[test]
fn waiting_outlasts_a_disk_that_shows_the_finished_job_late() {
    let desk = Desk::with(&[("a.pov", FADE), ("bin/ended", "7 COMPLETED\n")]);
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| submit(&desk, &format!("{SUBMIT} --wait")));
        let is_submitted = || fs::read_to_string(desk.path("bin/jobs")).is_ok_and(|jobs| jobs.contains("finish.sh"));
        while !is_submitted() && !waiting.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        (0..2).for_each(|chunk| drop(desk.succeed(&format!("farm work {JOB_FOLDER} {chunk}"))));
        desk.succeed(&format!("farm finish {JOB_FOLDER}"));
        assert_says(&waiting.join().unwrap().success().stderr, "finished, 4 frames checked");
    });
    desk.write("bin/ended", "7 COMPLETED\n8 TIMEOUT\n");
    submit(&desk, &format!("{SUBMIT} --wait")).failure("the last job ran out of time");
}

#[test]
fn a_dropped_login_is_tried_again_and_a_dead_host_is_not() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    let dry_run = desk.run("farm ssh a.pov --size 8x8 -o f.png --hosts one --ssh bin/ssh --dry-run").success();
    let text = String::from_utf8(dry_run.stdout).unwrap();
    desk.write("login.sh", &text[..text.find("# worker.sh").unwrap()]);
    let ssh = r#"echo >> tries; [ "$(wc -l < tries)" -gt 1 ] && exec echo logged in
        case $* in *dead*) echo 'channel 0: open failed: connect failed: Connection refused' >&2; esac
        echo 'kex_exchange_identification: Connection closed by remote host' >&2; exit 255"#;
    install(&desk, ("ssh", ssh));
    assert_eq!(Outcome::of(&mut desk.command("/bin/sh", "login.sh one true")).success().stdout, b"logged in\n");
    desk.write("tries", "");
    let outcome = Outcome::of(&mut desk.command("/bin/sh", "login.sh dead true"));
    assert_eq!((outcome.status, desk.text("tries")), (Some(255), "\n".into()));
    assert_says(&outcome.stderr, "Connection refused");
}

#[test]
fn only_missing_and_damaged_frames_are_submitted_again() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    submit(&desk, &SUBMIT.replace("chunks 2", "chunks 4")).success();
    (0..3).for_each(|chunk| drop(desk.succeed(&format!("farm work {JOB_FOLDER} {chunk}"))));
    let damaged = format!("{JOB_FOLDER}/parts/2/{}", desk.list(&format!("{JOB_FOLDER}/parts/2"))[0]);
    desk.write(&damaged, &desk.read(&damaged)[..150]);
    desk.fail(&format!("farm finish {JOB_FOLDER}"), "2 frames (3-4) did not arrive");
    assert_says(&submit(&desk, SUBMIT).success().stderr, "2 of 4 frames to render");
    (0..2).for_each(|chunk| drop(desk.succeed(&format!("farm work {JOB_FOLDER} {chunk}"))));
    desk.succeed(&format!("farm finish {JOB_FOLDER}"));
    assert_eq!(desk.greys(&FRAMES), [0, 85, 170, 255]);
    assert_eq!(submit(&desk, "farm status out --json").success().json()[0]["state"], "finished");
    assert_says(&desk.succeed("render a.pov --size 8x8 -o out/f.png"), "4 reused");
}

#[test]
fn a_worker_with_other_inputs_or_another_version_is_refused() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    submit(&desk, SUBMIT).success();
    desk.write(&format!("{JOB_FOLDER}/scene/a.pov"), FADE.replace("clock", "0.5"));
    desk.fail(&format!("farm work {JOB_FOLDER} 0"), "frame 1 is not the one that was planned");
    let plan = format!("{JOB_FOLDER}/plan.json");
    desk.write(&plan, desk.text(&plan).replace("\"version\":\"", "\"version\":\"9"));
    desk.fail(&format!("farm work {JOB_FOLDER} 0"), "planned by version 9");
}

#[test]
fn state_that_starts_late_reaches_every_chunk_and_shard() {
    let desk = Desk::with(&[("a.pov", LATE_STATE)]);
    submit(&desk, SUBMIT).success();
    [1, 0].iter().for_each(|chunk| drop(desk.succeed(&format!("farm work {JOB_FOLDER} {chunk}"))));
    desk.succeed(&format!("farm finish {JOB_FOLDER}"));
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

#[test]
fn a_farm_mixes_transitions_and_sends_out_only_new_frames() {
    let shot =
        |name: &str, header: &str| format!("#shot (\"{name}\", {header}) background {{ rgb {name} + clock }} #end\n");
    let desk = Desk::with(&[]);
    let film = shot("0.1", "0.08") + &shot("0.5", "0.16, wipe 0.12");
    let longer = shot("0.8", "0.08") + &film;
    let dissolving = longer.replace("wipe", "dissolve");
    for (step, scene, work, chunks) in
        [(1, film, "6 of 6", 2), (2, longer, "2 of 8", 2), (3, dissolving, "no frame is missing", 0)]
    {
        desk.write("a.pov", scene);
        assert_says(&submit(&desk, SUBMIT).success().stderr, work);
        (0..chunks).for_each(|chunk| drop(desk.succeed(&format!("farm work {JOB_FOLDER} {chunk}"))));
        submit(&desk, &format!("farm finish {JOB_FOLDER}")).success();
        desk.succeed(&format!("render a.pov --size 8x8 -o cold{step}/f.png"));
        assert!(desk.frames("out") == desk.frames(&format!("cold{step}")), "{step}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_farm_mixes_the_packed_sounds_of_every_shot() {
    use crate::sound::{SHOTS, clicks, desk_with, heard};
    let desk = desk_with(&SHOTS.replace("click.wav\" at 1", "early.wav\" at 1"));
    desk.write("early.wav", desk.read("click.wav"));
    submit(&desk, "farm slurm a.pov --size 16x16 --shot Three -o a.mov --chunks 1").success();
    desk.write("early.wav", "changed since");
    desk.succeed("farm work .kinora/farm/a.mov 0");
    desk.succeed("farm finish .kinora/farm/a.mov");
    assert_eq!(clicks(&heard(&desk, "a.mov")), [(9600, 10_000)]);
}

#[test]
fn a_submission_names_the_files_that_it_takes_from_outside_the_scenes_folder() {
    let scene = "#include \"../far.inc\"\n#include \"near.inc\"\nbackground { rgb Far * Near }";
    let desk =
        Desk::with(&[("s/a.pov", scene), ("s/near.inc", "#declare Near = 1;"), ("far.inc", "#declare Far = 1;")]);
    let said = submit(&desk, "farm slurm s/a.pov --size 8x8 -o out/f.png").success().stderr;
    assert_says(&said, "far.inc from outside the scene's folder");
    assert!(!said.contains("near.inc"), "{said}");
}
