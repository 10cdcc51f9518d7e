//! Nothing is lost or overwritten by accident.

use crate::desk::{Desk, FADE, FILM, KINORA, Outcome, Running, wait_until};
use nix::sys::signal::{SIGHUP, SIGINT, kill};
use nix::unistd::Pid;
use std::process::Stdio;

/// Its third frame is evaluated for as long as anybody waits.
const STUCK: &str = "// ANIMATION 160\nbackground { rgb clock }
#if (frame_number = 3) #for (A, 0, 1e15) #declare B = A; #end #end";

#[test]
fn inputs_are_never_overwritten() {
    let texture = "P3 1 1 255 10 10 10\n";
    let desk = Desk::with(&[("a.pov", "plane { z, 1 pigment { image_map { ppm \"a.ppm\" } } }"), ("a.ppm", texture)]);
    std::os::unix::fs::symlink("a.pov", desk.path("link.png")).unwrap();
    for job in [
        "a.pov +FP",
        "render a.pov -o ./a.ppm",
        "render a.pov -o link.png",
        "render a.pov --depth a.ppm",
        "a.pov +GDa.pov",
    ] {
        desk.fail(job, "overwrite");
    }
    desk.fail("estimate a.pov --size 8x8 --heat-map a.ppm", "overwrite");
    desk.fail("export a.pov --to pov -o .", "overwrite");
    assert_eq!(desk.text("a.ppm"), texture);
}

#[test]
fn a_file_for_text_replaces_an_old_log_but_not_an_include() {
    let include = "#declare Size = 1;";
    let desk = Desk::with(&[("a.pov", "#debug \"new\" #include \"b.inc\""), ("b.inc", include), ("log.txt", "old")]);
    desk.fail("+Ia.pov +W2 +H2 Debug_File=b.inc", "would overwrite");
    assert_eq!(desk.text("b.inc"), include);
    desk.succeed("+Ia.pov +W2 +H2 Debug_File=log.txt");
    assert_eq!(desk.text("log.txt"), "new");
}

#[test]
fn an_ini_file_cannot_send_text_out_of_its_folder() {
    let desk = Desk::with(&[("work/a.pov", "#debug \"text\"")]);
    for place in ["../outside.txt", ".profile"] {
        desk.write("work/job.ini", format!("+Ia.pov +W2 +H2\nDebug_File={place}"));
        Outcome::of(desk.command(KINORA, "job.ini").current_dir(desk.path("work"))).failure("is refused");
    }
    assert_eq!((desk.list("").len(), desk.list("work").len()), (1, 2));
}

#[test]
fn a_second_job_on_one_output_is_refused_and_ctrl_c_keeps_finished_frames() {
    let desk = Desk::with(&[("a.pov", STUCK)]);
    for (job, second, status) in
        [("render a.pov --size 2x2 -o f.png", "f000002.png", 130), ("a.pov +W2 +H2 +KFF4", "a2.png", 2)]
    {
        let mut running = desk.start(job);
        wait_until(|| desk.path(second).exists());
        desk.fail(job, "another job is writing");
        kill(Pid::from_raw(running.0.id() as i32), SIGINT).unwrap();
        assert_eq!((running.0.wait().unwrap().code(), desk.greys(&[second])), (Some(status), vec![85]));
    }
}

#[test]
fn a_hang_up_does_not_stop_a_job_under_nohup() {
    let desk = Desk::with(&[("a.pov", FADE)]);
    let mut command = desk.command("nohup", "");
    command.arg(KINORA).args(["render", "a.pov", "--size", "2x2", "--at", "0", "--watch"]);
    let running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| desk.path("a.png").exists());
    kill(Pid::from_raw(running.0.id() as i32), SIGHUP).unwrap();
    desk.write("a.pov", "background { rgb 1 }");
    wait_until(|| desk.greys(&["a.png"]) == [255]);
}

#[test]
fn a_full_disk_leaves_earlier_results_whole() {
    let desk = Desk::with(&[("a.pov", FILM)]);
    desk.succeed("render a.pov --at 0 --size 96x72 -o a.ppm");
    let before = desk.read("a.ppm");
    let mut command = desk.command("sh", "-c ulimit~-f~8;exec~\"$0\"~render~a.pov~--at~0.4~--size~96x72~-o~a.ppm");
    Outcome::of(command.arg(KINORA)).failure("cannot write a.ppm");
    assert_eq!((desk.read("a.ppm"), desk.list(".kinora")), (before, vec!["stamps".into()]));
}

#[test]
fn a_missing_ffmpeg_is_said_first_and_a_dying_one_loses_no_frames() {
    use std::os::unix::fs::PermissionsExt;
    let desk = Desk::with(&[("a.pov", FADE), ("a.mp4", "earlier")]);
    let run = || Outcome::of(desk.command(KINORA, "render a.pov --size 8x8 -o a.mp4").env("PATH", desk.path("bin")));
    run().failure("needs ffmpeg");
    assert_eq!(desk.list(".kinora/frames"), ["lock"]);
    desk.write("bin/ffmpeg", "#!/bin/sh\n[ -e tried ] || { : >tried; exit 0; }\necho out of tape >&2\nexit 1\n");
    std::fs::set_permissions(desk.path("bin/ffmpeg"), PermissionsExt::from_mode(0o755)).unwrap();
    // A test that forks while the script is open for writing keeps it busy for a moment.
    wait_until(|| !run().stderr.contains("busy"));
    // The script passes the trial before rendering, and fails from then on.
    std::fs::remove_file(desk.path("tried")).unwrap();
    run().failure("out of tape");
    assert_eq!((desk.text("a.mp4"), desk.list(".kinora/frames").len()), ("earlier".into(), 5));
}

#[test]
fn a_contact_sheet_does_not_take_the_place_of_a_frame() {
    let desk = Desk::with(&[("a.pov", crate::desk::FADE)]);
    desk.fail("render a.pov --size 2x2 -o f.png --contact-sheet ./f000002.png", "two different outputs");
}
