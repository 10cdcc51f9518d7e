//! `cargo xtask farm-test`: films through a real Slurm and real SSH servers, with workers killed on the way.

mod daemons;
pub mod overhead;
mod studio;

use daemons::{Hosts, Process, Slurm, wait_until};
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;
use std::{env, fs, thread};
use studio::Studio;
use xtask::{Result, entries, output, run};

const FILM: &str = "@.pov --size 80x60 --bits 16";
const MOVIE: &str = "@.pov --size 48x36";
const BLOOM: &str = "bloom.pov --size 48x36 --fps 1";
const STILL: &str = "@.pov --size 120x150 --at 0.01 --dither";

/// Kills the worker as soon as it has finished a frame. `$3` is the job's folder and `$4` the chunk.
const KILL_MIDWAY: &str = r#""$kinora" "$@" & worker=$!
has_frame() { [ -e "$1" ]; }
until has_frame "$3/parts/$4/"*.frame; do kill -0 $worker || exit 1; done
kill -9 $worker
[ -z "$SERVER_PID_FILE" ] || kill "$(cat "$SERVER_PID_FILE")"
exit 137"#;

pub fn test() -> Result<()> {
    let began = Instant::now();
    let studio = Studio::new(program()?)?;
    for (simd, folder) in [("best", "local"), ("avx2", "avx2"), ("baseline", "baseline")] {
        run(studio.kinora(&format!("render {FILM} -o {folder}/@.png")).env("KINORA_SIMD", simd))?;
        studio.compare("local", folder)?;
    }
    println!("ok: frames are the same at every SIMD level");
    run(&mut studio.kinora(&format!("render {MOVIE} -o movie/@.gif --contact-sheet movie/sheet.png")))?;
    fs::remove_file(studio.path("count.txt"))?;
    run(&mut studio.kinora(&format!("render {STILL} -o still/@.png --depth still/z.exr")))?;
    fs::copy(xtask::workspace_root().join("examples/bloom.pov"), studio.path("bloom.pov"))?;
    run(&mut studio.kinora(&format!("render {BLOOM} -o bloom/f.png")))?;

    // Both mostly wait.
    let (slurm, ssh) = thread::scope(|scope| {
        let slurm = scope.spawn(|| through_slurm(&studio));
        let ssh = through_ssh(&studio);
        (slurm.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), ssh)
    });
    slurm.and(ssh)?;
    println!("passed in {:.0} s", began.elapsed().as_secs_f64());
    Ok(())
}

/// Never builds one: `cargo test` has.
fn program() -> Result<PathBuf> {
    let path = env::var_os("KINORA").map_or(xtask::target_folder()?.join("debug/kinora"), PathBuf::from);
    Ok(path.canonicalize().map_err(|_| format!("{} is missing: run `cargo build`, or set KINORA", path.display()))?)
}

/// The command must end with `status` and say all of `phrases`. Returns what it said.
fn expect(command: &mut Command, status: i32, phrases: &[&str]) -> Result<String> {
    let ended = command.output()?;
    let said = String::from_utf8_lossy(&[ended.stdout, ended.stderr].concat()).into_owned();
    if ended.status.code() != Some(status) || !phrases.iter().all(|phrase| said.contains(phrase)) {
        return Err(
            format!("{command:?}\nshould exit with {status} and say {phrases:?}: {}\n{said}", ended.status).into()
        );
    }
    Ok(said)
}

fn through_slurm(studio: &Studio) -> Result<()> {
    let slurm = Slurm::start(2)?;
    let farm = |arguments: &str| {
        let mut command = studio.kinora(&format!("farm {arguments}"));
        command.env("SLURM_CONF", slurm.config()).env("SQUEUE_STATES", "SUSPENDED").env("SCANCEL_STATE", "SUSPENDED");
        command
    };

    let film = format!("slurm {FILM} -o slurm/@.png --wait --chunks");
    let killer = studio.saboteur("slurm-killer", KILL_MIDWAY)?;
    expect(farm(&format!("{film} 3")).arg(killer), 0, &["12 of 12 frames", "Submitted 3 jobs", "finished"])?;
    let log = fs::read_to_string(studio.path("slurm/.kinora/farm/@.png/logs/finish.log"))?;
    if !log.contains("1 unfinished chunk submitted again") {
        return Err(format!("no chunk was submitted again:\n{log}").into());
    }
    studio.compare("local", "slurm")?;
    println!("ok: Slurm, with two arrays and a killed worker, whose chunk was submitted again");

    let bloom = format!("slurm {BLOOM} -o slurm-bloom/f.png --wait --chunks");
    let canceller = studio.saboteur(
        "canceller",
        "unset SCANCEL_STATE; scancel \"${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID\"; exec sleep 60",
    )?;
    expect(farm(&format!("{bloom} 2")).arg(canceller), 1, &["did not arrive"])?;
    expect(&mut farm("status slurm-bloom"), 0, &["stopped", "1 of 2 chunks done"])?;
    let missing = 6 - entries(&studio.path("slurm-bloom"))?.iter().filter(|path| path.is_file()).count();
    expect(&mut farm(&format!("{bloom} 1")), 0, &[&format!(" {missing} of 6 frames"), "finished"])?;
    studio.compare("bloom", "slurm-bloom")?;
    println!("ok: Slurm, with a rig, a surface and a cel, and a cancelled task that waited to be submitted by hand");

    let movie = format!("slurm {MOVIE} -o slurm-movie/@.gif --contact-sheet slurm-movie/sheet.png --chunks 2");
    run(&mut farm(&format!("{movie} --sbatch=--hold --partition render --time 7 --memory 900M --account art")))?;
    expect(slurm.command("squeue").args(["-ah", "-o", "%P %l %m %a"]), 0, &["render 7:00 900M art"])?;
    expect(&mut farm("status slurm-movie/@.gif"), 0, &["running", "3 pending"])?;
    expect(&mut farm(&movie), 1, &["still at work"])?;
    expect(studio.kinora("clean slurm-movie").env("SLURM_CONF", slurm.config()), 1, &["still at work"])?;
    expect(&mut farm("cancel slurm-movie/@.gif"), 0, &["cancelled"])?;
    slurm.wait_until_empty()?;
    expect(&mut farm(&format!("{movie} --partition nowhere")), 1, &["invalid partition"])?;
    run(&mut farm(&format!("{movie} --wait")))?;
    studio.compare("movie", "slurm-movie")?;
    println!("ok: Slurm, with a movie that was held, cancelled and submitted again");
    Ok(())
}

fn through_ssh(studio: &Studio) -> Result<()> {
    let hosts = Hosts::start()?;
    let farm = |arguments: &str| {
        let mut command = studio.kinora(&format!("farm ssh {arguments}"));
        command.args(hosts.options());
        command
    };

    let still = format!("{STILL} -o ssh-still/@.png --depth ssh-still/z.exr --hosts one,two,dead --chunks 3");
    expect(&mut farm(&still), 0, &["3 strips", "dead is left out"])?;
    studio.compare("still", "ssh-still")?;
    expect(&mut farm(&still), 0, &["no frame is missing"])?;
    if !entries(&hosts.remote_folder())?.is_empty() {
        return Err("the job was left on its hosts".into());
    }
    println!("ok: SSH, with a still in strips, a shipped program and a dead host");

    let said = expect(&mut farm(&format!("{BLOOM} -o ssh-bloom/f.png --hosts one,alias,two --chunks 3")), 0, &[])?;
    if said.contains("left out") {
        return Err(format!("a host whose login was dropped is left out:\n{said}").into());
    }
    studio.compare("bloom", "ssh-bloom")?;
    println!("ok: SSH, with a rig, a surface and a cel, and dropped logins");

    let film = format!("{FILM} -o ssh/@.png --chunks 3");
    let sleeper = studio.saboteur("sleeper", "echo $$ > \"$0.new\"; mv \"$0.new\" \"$0.pid\"; exec sleep 60")?;
    let mut job = Process::start(farm(&format!("{film} --hosts one")).arg(sleeper), &studio.path("sleeper.log"))?;
    wait_until("a worker has started", || studio.path("sleeper.pid").exists())?;
    expect(&mut studio.kinora("farm status ssh"), 0, &["running, 0 of 12 frames"])?;
    expect(&mut studio.kinora("farm cancel ssh"), 0, &["cancelled"])?;
    wait_until("the submitter has stopped", || job.has_ended())?;
    let probe = format!("kill -0 {}", fs::read_to_string(studio.path("sleeper.pid"))?);
    wait_until("the worker has stopped", || output(Command::new("sh").args(["-c", &probe])).is_err())?;
    println!("ok: SSH, cancelled");

    let killer = studio.saboteur("ssh-killer", KILL_MIDWAY)?;
    expect(farm(&format!("{film} --hosts one,two")).arg(killer), 0, &["was lost", "finished"])?;
    studio.compare("local", "ssh")?;
    println!("ok: SSH, with a host that died in the middle of a chunk");
    Ok(())
}
