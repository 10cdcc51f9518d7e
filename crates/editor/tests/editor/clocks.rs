//! Which clock a frame gets: from a `CLOCK` line or an INI file, after a conversion to seconds, and after a jump.

use crate::window::Window;
use eframe::egui::{Key, Modifiers};

const SCENE: &str = "#if (clock != 10*frame_number | Top != 9) #error \"another clock\" #end\nsphere { 4*z, 1 }";
const INI: &str =
    "Input_File_Name=ball.pov\nInitial_Frame=2\nFinal_Frame=6\nInitial_Clock=20\nFinal_Clock=60\nDeclare=Top=9";

#[test]
fn an_ini_file_is_opened_or_offered() {
    let mut offered = Window::new(&[("ball.pov", SCENE), ("job.ini", INI)], Some("ball.pov"));
    offered.wait_until(|window| window.session().status.error.is_some());
    offered.click("Use the INI file");
    for mut window in [offered, Window::new(&[("job.ini", INI), ("ball.pov", SCENE)], Some("job.ini"))] {
        window.wait_until(|window| window.session().snapshot().is_some());
        let film = window.session().film();
        assert_eq!((film.last_frame(), film.clock_of(5), film.frame_near(film.seconds_at(41.0))), (5, 60.0, 3));
        assert_eq!(window.session().document.source(0).tree.text(), SCENE);
    }
}

#[test]
fn a_scene_that_is_converted_to_seconds_is_not_exported_with_its_ini_files_clock() {
    let ini = "Input_File_Name=a.pov\nFinal_Frame=5\nFinal_Clock=60\n";
    let mut window = Window::on(&[("a.ini", ini), ("a.pov", "sphere { clock*x, 1 }")]);
    assert!(window.session().timing().clocks.is_some());
    window.click("Film");
    window.click("Convert to seconds");
    assert!(window.session().timing().clocks.is_none());
}

#[test]
fn a_film_in_seconds_has_the_movies_times() {
    let window = Window::on(&[("a.pov", "// ANIMATION 4000\n// CLOCK seconds\nsphere { 4*z, 1 }")]);
    let film = window.session().film();
    assert_eq!(
        (film.timeline().clock(26, 0.0).clock, film.clock_of(film.frame_near(2.01)), film.ends()),
        (1.0, 2.0, [0.0, 4.0])
    );
}

#[test]
fn an_old_scene_is_converted_to_seconds_with_the_same_pictures() {
    let scene =
        "// ANIMATION 2040\n#include \"spin.inc\"\nsphere { 4*z, 1 translate From (0.2, 0) To (1, x) rotate Spin*y }\n";
    let mut window = Window::on(&[("a.pov", scene), ("spin.inc", "\n#declare Spin = 20*clock;\n")]);
    window.fill("Frame", "26");
    window.settle();
    assert!(window.shows("of 51  ·  1000 ms"));
    let place = |window: &Window| window.session().snapshot().unwrap().nodes[0].boxes[0].centre();
    let before = place(&window);
    window.click("Film");
    window.click("Convert to seconds");
    window.settle();
    window.has("// ANIMATION 2040\n// CLOCK seconds\n");
    window.has("From (0.4, 0) To (2, x)");
    assert!(window.shows("rescaled at spin.inc:2") && place(&window).distance(before) < 1e-6);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.session().document.modified().count(), 0);
}

#[test]
fn a_state_file_is_replayed_when_frames_are_skipped() {
    let scene = "// ANIMATION 1000\n#declare N = 0;\n\
        #if (frame_number > 1) #fopen F \"n.txt\" read #read (F, N) #fclose F #end\n\
        #fopen F \"n.txt\" write #write (F, N + 1) #fclose F\nsphere { <N, 0, 9>, 1 }";
    let mut window = Window::on(&[("a.pov", scene)]);
    for frame in [20, 7, 8] {
        window.fill("Frame", &frame.to_string());
        window.settle();
        assert_eq!(window.session().snapshot().unwrap().nodes[0].boxes[0].centre().x.round(), f64::from(frame - 1));
    }
    assert!(!window.path("n.txt").exists());
}
