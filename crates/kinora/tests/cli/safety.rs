//! Nothing is lost or overwritten by accident.

use crate::sandbox::{FADE, FILM, KINORA, Outcome, Running, Sandbox, wait_until};
use nix::sys::signal::{SIGHUP, SIGINT, kill};
use nix::unistd::Pid;
use std::process::Stdio;

/// This film's third frame is evaluated for as long as anybody waits.
const STUCK: &str = "// ANIMATION 160\nbackground { rgb clock }
#if (frame_number = 3) #for (A, 0, 1e15) #declare B = A; #end #end";

#[test]
fn inputs_are_never_overwritten() {
    let texture = "P3 1 1 255 10 10 10\n";
    let sandbox =
        Sandbox::with(&[("a.pov", "plane { z, 1 pigment { image_map { ppm \"a.ppm\" } } }"), ("a.ppm", texture)]);
    std::os::unix::fs::symlink("a.pov", sandbox.path("link.png")).unwrap();
    for job in [
        "a.pov +FP",
        "render a.pov -o ./a.ppm",
        "render a.pov -o link.png",
        "render a.pov --depth a.ppm",
        "a.pov +GDa.pov",
    ] {
        sandbox.fail(job, "overwrite");
    }
    sandbox.fail("estimate a.pov --size 8x8 --heat-map a.ppm", "overwrite");
    sandbox.fail("export a.pov --to pov -o .", "overwrite");
    assert_eq!(sandbox.text("a.ppm"), texture);
}

#[test]
fn a_file_for_text_replaces_an_old_log_but_not_an_include() {
    let include = "#declare Size = 1;";
    let sandbox =
        Sandbox::with(&[("a.pov", "#debug \"new\" #include \"b.inc\""), ("b.inc", include), ("log.txt", "old")]);
    sandbox.fail("+Ia.pov +W2 +H2 Debug_File=b.inc", "would overwrite");
    assert_eq!(sandbox.text("b.inc"), include);
    sandbox.succeed("+Ia.pov +W2 +H2 Debug_File=log.txt");
    assert_eq!(sandbox.text("log.txt"), "new");
}

#[test]
fn an_ini_file_cannot_send_text_out_of_its_folder() {
    let sandbox = Sandbox::with(&[("work/a.pov", "#debug \"text\"")]);
    for place in ["../outside.txt", ".profile"] {
        sandbox.write("work/job.ini", format!("+Ia.pov +W2 +H2\nDebug_File={place}"));
        sandbox.run_in("work", KINORA, "job.ini").failure("is refused");
    }
    assert_eq!((sandbox.list("").len(), sandbox.list("work").len()), (1, 2));
}

#[test]
fn a_second_job_on_one_output_is_refused_and_ctrl_c_keeps_finished_frames() {
    let sandbox = Sandbox::with(&[("a.pov", STUCK)]);
    for (job, second, status) in
        [("render a.pov --size 2x2 -o f.png", "f000002.png", 130), ("a.pov +W2 +H2 +KFF4", "a2.png", 2)]
    {
        let mut running = sandbox.start(job);
        wait_until(|| sandbox.path(second).exists());
        sandbox.fail(job, "another job is writing");
        kill(Pid::from_raw(running.0.id() as i32), SIGINT).unwrap();
        assert_eq!((running.0.wait().unwrap().code(), sandbox.greys(&[second])), (Some(status), vec![85]));
    }
}

#[test]
fn a_hang_up_does_not_stop_a_job_under_nohup() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    let mut command = sandbox.command("nohup", "");
    command.arg(KINORA).args(["render", "a.pov", "--size", "2x2", "--at", "0", "--watch"]);
    let running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| sandbox.path("a.png").exists());
    kill(Pid::from_raw(running.0.id() as i32), SIGHUP).unwrap();
    sandbox.write("a.pov", "background { rgb 1 }");
    wait_until(|| sandbox.greys(&["a.png"]) == [255]);
}

#[test]
fn a_full_disk_leaves_earlier_results_whole() {
    let sandbox = Sandbox::with(&[("a.pov", FILM)]);
    sandbox.succeed("render a.pov --at 0 --size 96x72 -o a.ppm");
    let before = sandbox.read("a.ppm");
    let mut command = sandbox.command("sh", "-c ulimit~-f~8;exec~\"$0\"~render~a.pov~--at~0.4~--size~96x72~-o~a.ppm");
    Outcome::of(command.arg(KINORA)).failure("cannot write a.ppm");
    assert_eq!((sandbox.read("a.ppm"), sandbox.list(".kinora")), (before, vec!["stamps".into()]));
}

#[test]
fn a_missing_ffmpeg_is_said_first_and_a_dying_one_loses_no_frames() {
    let sandbox = Sandbox::with(&[("a.pov", FADE), ("a.mp4", "earlier")]);
    let run =
        || Outcome::of(sandbox.command(KINORA, "render a.pov --size 8x8 -o a.mp4").env("PATH", sandbox.path("bin")));
    run().failure("needs ffmpeg");
    assert_eq!(sandbox.list(".kinora/frames"), ["lock"]);
    // The script passes the trial before rendering, and fails from then on.
    sandbox.install("ffmpeg", "[ -e tried ] || { : >tried; exit 0; }\necho out of tape >&2\nexit 1");
    run().failure("out of tape");
    assert_eq!((sandbox.text("a.mp4"), sandbox.list(".kinora/frames").len()), ("earlier".into(), 5));
}

#[test]
fn a_contact_sheet_does_not_take_the_place_of_a_frame() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    sandbox.fail("render a.pov --size 2x2 -o f.png --contact-sheet ./f000002.png", "two different outputs");
}
