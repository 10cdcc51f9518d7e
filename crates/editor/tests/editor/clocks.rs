//! Scenes whose clock does not run from 0 to 1: by a `CLOCK` line, or by an INI file.

use crate::window::Window;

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
