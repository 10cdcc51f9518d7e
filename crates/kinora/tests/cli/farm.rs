//! Packs, and all of a farm that needs no scheduler. `cargo xtask farm-test` has the real ones.

use crate::sandbox::{FADE, KINORA, Outcome, Sandbox, assert_says};
use std::fs;

const JOB_FOLDER: &str = "out/.kinora/farm/f.png";
const SUBMIT: &str = "farm slurm a.pov --size 8x8 -o out/f.png --chunks 2";
const FRAMES: [&str; 4] = ["out/f000001.png", "out/f000002.png", "out/f000003.png", "out/f000004.png"];

/// This scene writes nothing until frame 2, and then adds to what the frame before it left.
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

/// Runs kinora beside that Slurm, for a user whose environment narrows what its commands see.
pub fn submit(sandbox: &Sandbox, arguments: &str) -> Outcome {
    SLURM.into_iter().for_each(|(name, script)| sandbox.install(name, script));
    let mut command = sandbox.command(KINORA, arguments);
    command.env("PATH", sandbox.search_path());
    Outcome::of(command.env("SQUEUE_PARTITION", "other").env("SCANCEL_STATE", "RUNNING"))
}

#[test]
fn a_pack_holds_what_any_frame_finds_and_sees_nothing_else() {
    let sandbox =
        Sandbox::with(&[("up.inc", "#declare Up = 0.2;"), ("lib/Late.inc", "#declare Up = 0.6;"), ("s/flag", "")]);
    sandbox.write("far.inc", "#declare Far = 1;");
    let scene = format!(
        "// ANIMATION 80\n#include \"../up\"\n#include \"{}\"\n#if (clock) #include \"late.inc\" #end\n\
         background {{ rgb Up * Far * file_exists(\"flag\") + file_exists(\"stray\") }}",
        sandbox.path("far.inc").display()
    );
    sandbox.write("s/a.pov", scene);
    sandbox.succeed("pack s/a.pov -L lib -o pack");
    assert_eq!(sandbox.list("pack"), ["_root", "_up", "a.pov", "flag", "kinora-pack.txt", "late.inc"]);
    sandbox.fail("pack s/a.pov -L lib -o pack", "is not empty");
    ["up.inc", "far.inc", "stray"].iter().for_each(|name| sandbox.write(name, "#error \"outside\""));
    sandbox.succeed("render pack/a.pov --size 4x4 -o out/f.png");
    assert_eq!(sandbox.greys(&FRAMES[..2]), [51, 153]);
}

#[test]
fn a_dry_run_keeps_within_the_array_size_and_writes_nothing() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    let arguments = "farm slurm a.pov -o out/$a~b.gif --size 8x8 --chunks 4 --dry-run --memory 4G --account x~y";
    let text = String::from_utf8(submit(&sandbox, arguments).success().stdout).unwrap();
    for expected in ["0-2' chunk.sh 0", "0-0' chunk.sh 3", "afterany:ARRAY1:ARRAY2", "--mem=4G", "'--account=x y'"] {
        assert_says(&text, expected);
    }
    assert_eq!(sandbox.list(""), ["a.pov", "bin"]);
}

#[test]
fn the_last_job_submits_unfinished_chunks_again_while_that_brings_frames() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    submit(&sandbox, &SUBMIT.replace("chunks 2", "chunks 4")).success();
    let finish_after = |chunk: usize, pending: usize| {
        sandbox.succeed(&format!("farm work {JOB_FOLDER} {chunk}"));
        sandbox.write("bin/jobs", "");
        submit(&sandbox, &format!("farm finish {JOB_FOLDER} --after=7 --pending={pending}"))
    };
    // Job 5 was an earlier submission under the same name.
    sandbox.write("bin/ended", "5 CANCELLED\n7 FAILED\n");
    assert_says(&finish_after(1, 4).success().stderr, "3 unfinished chunks submitted again");
    let last_job = "afterany:7:7 finish.sh --after=7,7 --pending=3\n";
    for expected in ["--array=0-0,2-2 chunk.sh 0\n", "--array=0-0 chunk.sh 3\n", last_job] {
        assert_says(&sandbox.text("bin/jobs"), expected);
    }
    finish_after(1, 3).failure("3 frames (1, 3-4) did not arrive");
    sandbox.write("bin/ended", "7 CANCELLED\n");
    finish_after(0, 3).failure("2 frames (3-4) did not arrive");
    assert_eq!(sandbox.text("bin/jobs"), "");
}

#[test]
fn a_job_in_a_hidden_partition_of_another_cluster_is_seen_kept_and_cancelled() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    submit(&sandbox, &format!("{SUBMIT} --sbatch=--clusters=lab,annex")).success();
    assert_says(sandbox.text("bin/jobs").lines().last().unwrap(), "--clusters=lab,annex --clusters=lab ");
    sandbox.write("bin/queued", "7 PENDING\n7 PENDING\n8 PENDING\n");
    assert_eq!(submit(&sandbox, "farm status out --json").success().json()[0]["queue"]["pending"], 3);
    submit(&sandbox, SUBMIT).failure("still at work");
    submit(&sandbox, "clean out").failure("still at work");
    sandbox.write("bin/jobs", "");
    submit(&sandbox, "farm cancel out").success();
    assert!(sandbox.text("bin/jobs").starts_with(" --name=kinora-") && sandbox.text("bin/jobs").ends_with("=lab\n"));
    sandbox.write("bin/queued", "");
    submit(&sandbox, "clean out").success();
    assert!(!sandbox.path(JOB_FOLDER).exists());
}

#[test]
fn the_last_job_has_its_threads_and_time_enough_within_the_partitions_limit() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    let time_of_last_job = |options: &str| {
        let text =
            String::from_utf8(submit(&sandbox, &format!("{SUBMIT} --dry-run --cpus 3 {options}")).success().stdout);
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
    let sandbox = Sandbox::with(&[("a.pov", FADE), ("bin/ended", "7 COMPLETED\n")]);
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| submit(&sandbox, &format!("{SUBMIT} --wait")));
        let is_submitted = || fs::read_to_string(sandbox.path("bin/jobs")).is_ok_and(|jobs| jobs.contains("finish.sh"));
        while !is_submitted() && !waiting.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        (0..2).for_each(|chunk| drop(sandbox.succeed(&format!("farm work {JOB_FOLDER} {chunk}"))));
        sandbox.succeed(&format!("farm finish {JOB_FOLDER}"));
        assert_says(&waiting.join().unwrap().success().stderr, "finished, 4 frames checked");
    });
    sandbox.write("bin/ended", "7 COMPLETED\n8 TIMEOUT\n");
    submit(&sandbox, &format!("{SUBMIT} --wait")).failure("the last job ran out of time");
}

#[test]
fn a_dropped_login_is_tried_again_and_a_dead_host_is_not() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    let text = sandbox.printed("farm ssh a.pov --size 8x8 -o f.png --hosts one --ssh bin/ssh --dry-run");
    sandbox.write("login.sh", &text[..text.find("# worker.sh").unwrap()]);
    let ssh = r#"echo >> tries; [ "$(wc -l < tries)" -gt 1 ] && exec echo logged in
        case $* in *dead*) echo 'channel 0: open failed: connect failed: Connection refused' >&2; esac
        echo 'kex_exchange_identification: Connection closed by remote host' >&2; exit 255"#;
    sandbox.install("ssh", ssh);
    assert_eq!(sandbox.run_program("/bin/sh", "login.sh one true").success().stdout, b"logged in\n");
    sandbox.write("tries", "");
    let outcome = sandbox.run_program("/bin/sh", "login.sh dead true");
    assert_eq!((outcome.status, sandbox.text("tries")), (Some(255), "\n".into()));
    assert_says(&outcome.stderr, "Connection refused");
}

#[test]
fn only_missing_and_damaged_frames_are_submitted_again() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    submit(&sandbox, &SUBMIT.replace("chunks 2", "chunks 4")).success();
    (0..3).for_each(|chunk| drop(sandbox.succeed(&format!("farm work {JOB_FOLDER} {chunk}"))));
    let damaged = format!("{JOB_FOLDER}/parts/2/{}", sandbox.list(&format!("{JOB_FOLDER}/parts/2"))[0]);
    sandbox.write(&damaged, &sandbox.read(&damaged)[..150]);
    sandbox.fail(&format!("farm finish {JOB_FOLDER}"), "2 frames (3-4) did not arrive");
    assert_says(&submit(&sandbox, SUBMIT).success().stderr, "2 of 4 frames to render");
    (0..2).for_each(|chunk| drop(sandbox.succeed(&format!("farm work {JOB_FOLDER} {chunk}"))));
    sandbox.succeed(&format!("farm finish {JOB_FOLDER}"));
    assert_eq!(sandbox.greys(&FRAMES), [0, 85, 170, 255]);
    assert_eq!(submit(&sandbox, "farm status out --json").success().json()[0]["state"], "finished");
    assert_says(&sandbox.succeed("render a.pov --size 8x8 -o out/f.png"), "4 reused");
}

#[test]
fn a_worker_with_other_inputs_or_another_version_is_refused() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    submit(&sandbox, SUBMIT).success();
    sandbox.write(&format!("{JOB_FOLDER}/scene/a.pov"), FADE.replace("clock", "0.5"));
    sandbox.fail(&format!("farm work {JOB_FOLDER} 0"), "frame 1 is not the one that was planned");
    let plan = format!("{JOB_FOLDER}/plan.json");
    sandbox.write(&plan, sandbox.text(&plan).replace("\"version\":\"", "\"version\":\"9"));
    sandbox.fail(&format!("farm work {JOB_FOLDER} 0"), "planned by version 9");
}

#[test]
fn state_that_starts_late_reaches_every_chunk_and_shard() {
    let sandbox = Sandbox::with(&[("a.pov", LATE_STATE)]);
    submit(&sandbox, SUBMIT).success();
    [1, 0].iter().for_each(|chunk| drop(sandbox.succeed(&format!("farm work {JOB_FOLDER} {chunk}"))));
    sandbox.succeed(&format!("farm finish {JOB_FOLDER}"));
    assert_eq!(sandbox.greys(&FRAMES), [0, 0, 51, 102]);
    sandbox.succeed("render a.pov --size 8x8 -o last.png --shard 4/4");
    assert_eq!(sandbox.greys(&["last000004.png"]), [102]);
}

#[test]
fn scenes_that_cannot_be_split_are_refused() {
    let feedback = "// ANIMATION 160\nbackground { rgb file_exists(\"out/f000001.png\") }";
    let sandbox = Sandbox::with(&[("a.pov", feedback)]);
    submit(&sandbox, SUBMIT).failure("cannot be split");
    sandbox.fail("render a.pov --size 8x8 -o out/f.png --shard 2/2", "cannot be split");
    sandbox.write("a.pov", "sphere { now, 1 }");
    submit(&sandbox, SUBMIT).failure("depends on `now`");
}

#[test]
fn hosts_are_only_names() {
    let outcome = Sandbox::with(&[]).run("farm ssh a.pov --dry-run --hosts a,b;c");
    assert_eq!(outcome.status, Some(2));
    assert_says(&outcome.stderr, "write a name or user@name");
}

#[test]
fn a_farm_mixes_transitions_and_sends_out_only_new_frames() {
    let shot =
        |name: &str, header: &str| format!("#shot (\"{name}\", {header}) background {{ rgb {name} + clock }} #end\n");
    let sandbox = Sandbox::with(&[]);
    let film = shot("0.1", "0.08") + &shot("0.5", "0.16, wipe 0.12");
    let longer = shot("0.8", "0.08") + &film;
    let dissolving = longer.replace("wipe", "dissolve");
    for (step, scene, work, chunks) in
        [(1, film, "6 of 6", 2), (2, longer, "2 of 8", 2), (3, dissolving, "no frame is missing", 0)]
    {
        sandbox.write("a.pov", scene);
        assert_says(&submit(&sandbox, SUBMIT).success().stderr, work);
        (0..chunks).for_each(|chunk| drop(sandbox.succeed(&format!("farm work {JOB_FOLDER} {chunk}"))));
        submit(&sandbox, &format!("farm finish {JOB_FOLDER}")).success();
        sandbox.succeed(&format!("render a.pov --size 8x8 -o cold{step}/f.png"));
        assert!(sandbox.frames("out") == sandbox.frames(&format!("cold{step}")), "{step}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_farm_mixes_the_packed_sounds_of_every_shot() {
    use crate::sound::{SHOTS, clicks, heard, sandbox_with};
    let sandbox = sandbox_with(&SHOTS.replace("click.wav\" at 1", "early.wav\" at 1"));
    sandbox.write("early.wav", sandbox.read("click.wav"));
    submit(&sandbox, "farm slurm a.pov --size 16x16 --shot Three -o a.mov --chunks 1").success();
    sandbox.write("early.wav", "changed since");
    sandbox.succeed("farm work .kinora/farm/a.mov 0");
    sandbox.succeed("farm finish .kinora/farm/a.mov");
    assert_eq!(clicks(&heard(&sandbox, "a.mov")), [(9600, 10_000)]);
}

#[test]
fn a_submission_names_the_files_that_it_takes_from_outside_the_scenes_folder() {
    let scene = "#include \"../far.inc\"\n#include \"near.inc\"\nbackground { rgb Far * Near }";
    let sandbox =
        Sandbox::with(&[("s/a.pov", scene), ("s/near.inc", "#declare Near = 1;"), ("far.inc", "#declare Far = 1;")]);
    let said = submit(&sandbox, "farm slurm s/a.pov --size 8x8 -o out/f.png").success().stderr;
    assert_says(&said, "far.inc from outside the scene's folder");
    assert!(!said.contains("near.inc"), "{said}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn the_last_job_places_sounds_by_the_declarations() {
    let scene = "// ANIMATION 200\n#ifndef (Start) #declare Start = 0; #end sound { \"s.wav\" at Start }";
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    sandbox.write("s.wav", crate::wav::mono_wav(48_000, &[9000; 480]));
    submit(&sandbox, "farm slurm a.pov --size 8x8 -o out/f.mov --chunks 1 --declare Start=0.1").success();
    sandbox.succeed("farm work out/.kinora/farm/f.mov 0");
    submit(&sandbox, "farm finish out/.kinora/farm/f.mov").success();
    let samples = sandbox.command("ffmpeg", "-i out/f.mov -ac 1 -f s16le -").output().unwrap().stdout;
    assert_eq!(samples.chunks(2).position(|sample| sample != [0, 0]), Some(4800));
}
