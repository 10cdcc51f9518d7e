//! Exporting in the background, and saving elsewhere.

use crate::inspector::HEAD;
use crate::window::Window;
use eframe::egui::{Key, Modifiers};

const BALL: &str = "camera { location -4*z }\nsphere { 0, 1 pigment { rgb x } finish { emission 1 } }\n";

#[test]
fn a_film_is_delivered_square_without_stretching_while_editing_goes_on() {
    let mut window = Window::on(&[("scene.pov", &format!("{HEAD}{BALL}"))]);
    window.click("Export film");
    window.click("Square");
    window.fill("Width", "40");
    window.click("PPM");
    window.click("Frames to export");
    window.click("A range of frames");
    window.fill("First frame to export", "3");
    window.fill("Last frame to export", "4");
    window.click("More options");
    window.fill("File of the depth pass", "depth.png");
    window.click("Start export");
    window.click("sphere");
    window.fill("sphere radius", "0.1");
    window.wait_until(|window| window.shows("Wrote 2 frames"));
    assert!(window.path("depth000003.png").exists() && !window.path("scene-square000002.ppm").exists());
    let file = std::fs::read(window.path("scene-square000004.ppm")).unwrap();
    let is_red = |x: usize, y: usize| file[file.len() - 3 * 40 * 40 + 3 * (40 * y + x)] > 128;
    let [across, down] = [(0..40).filter(|&x| is_red(x, 20)).count(), (0..40).filter(|&y| is_red(20, y)).count()];
    assert!(across == down && (19..=22).contains(&across), "the ball is {across} x {down}");
}

#[test]
fn an_export_says_whether_it_replaces_any_of_its_own_frames() {
    let scene = "#shot (\"A\", 1) #end\n#shot (\"B\", 1) #end\n";
    let mut window = Window::on(&[("scene.pov", scene), ("scene000030.ppm", "")]);
    window.click("Export film");
    window.fill("Width", "8");
    window.click("PPM");
    assert!(window.shows("Export and replace"));
    for (part, replaces) in [("The shot A", false), ("The shot B", true), ("One shard", false)] {
        window.click("Frames to export");
        window.click(part);
        assert_eq!(window.shows("Export and replace"), replaces, "{part}");
    }
    window.fill("Shard", "2");
    assert!(window.shows("Export and replace"));
}

#[test]
fn quitting_asks_about_an_export_that_is_under_way() {
    let mut window = Window::on(&[("scene.pov", &format!("{HEAD}{BALL}#for (I, 0, 1e12*(clock > 3)) #end"))]);
    window.click("Export film");
    window.fill("Width", "8");
    window.click("Start export");
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Stay");
    window.click("Cancel: Exporting scene.gif");
    window.wait_until(|window| window.shows("Cancelled."));
}

#[test]
fn save_as_takes_along_what_later_frames_and_shots_read_and_says_so_in_green() {
    let scene = "#shot (\"A\", 1) #end\n#shot (\"B\", 1) #if (clock > 0.5) #include \"late.inc\" #end #end\n";
    let dot = r#"<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>"#;
    let late = "cel { \"dot\" }";
    let mut window = Window::on(&[("scene.pov", scene), ("late.inc", late), ("dot.svg", dot), ("unused.inc", "")]);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.fill("File name", "other/copy.pov");
    assert!(window.shows("Saved ") && window.session().is_confirmation);
    window.wait_until(|window| window.shows("Took along"));
    assert_eq!(["other/late.inc", "other/dot.svg"].map(|name| window.saved(name)), [late, dot]);
    assert!(!window.path("other/unused.inc").exists());
}
