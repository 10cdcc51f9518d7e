//! Exporting in the background, and saving elsewhere.

use crate::SVG;
use crate::window::{HEAD, Window};
use eframe::egui::{Key, Modifiers};

const BALL: &str = "camera { location -4*z }\nsphere { 0, 1 pigment { rgb x } finish { emission 1 } }\n";

#[test]
fn a_film_is_exported_square_without_stretching_while_editing_goes_on() {
    let mut window = Window::on(&[("scene.pov", &format!("{HEAD}{BALL}"))]);
    window.click("Export film");
    window.click("More options");
    window.fill("File of the depth pass", "depth.png");
    window.click("Square");
    window.fill("Width", "40");
    window.click("PPM");
    window.click("Frames to export");
    window.click("A range of frames");
    window.fill("First frame to export", "3");
    window.fill("Last frame to export", "4");
    window.click("Start export");
    window.click("sphere");
    window.fill("sphere radius", "0.1");
    window.wait_until(|window| window.shows("Wrote 2 frames"));
    assert!(window.path("depth-square000003.png").exists() && !window.path("scene-square000002.ppm").exists());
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
    let late = "cel { \"dot\" }";
    let mut window = Window::on(&[("scene.pov", scene), ("late.inc", late), ("dot.svg", SVG), ("unused.inc", "")]);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.fill("File name", "other/copy.pov");
    assert!(window.shows("Saved ") && window.session().is_confirmation);
    window.wait_until(|window| window.shows("Took along"));
    assert_eq!(["other/late.inc", "other/dot.svg"].map(|name| window.saved(name)), [late, SVG]);
    assert!(!window.path("other/unused.inc").exists());
}

/// Returns the colour of the last pixel of a PPM file, once that is there.
fn corner(window: &Window, name: &str) -> Option<[u8; 3]> {
    std::fs::read(window.path(name)).ok()?.last_chunk().copied()
}

#[test]
fn an_export_is_made_again_when_the_scene_or_a_file_that_it_reads_is_saved() {
    let scene = "#include \"blue.inc\"\nbox { <-9, -9, 1>, 9 pigment { rgb <0, 0, Blue> } finish { ambient 1 } }\n";
    let mut window = Window::on(&[("scene.pov", scene), ("blue.inc", "#declare Blue = 1;")]);
    window.click("Export film");
    window.fill("Width", "8");
    window.click("PPM");
    window.click("Export again after each save");
    window.click("Start export");
    window.wait_until(|window| window.shows("Stop watching"));
    assert_eq!(corner(&window, "scene.ppm"), Some([0, 0, 255]));

    std::fs::write(window.path("blue.inc"), "#declare Blue = 0.0;").unwrap();
    window.wait_until(|window| corner(window, "scene.ppm") == Some([0, 0, 0]));
    window.click("box");
    window.fill("pigment colour", "<1, 0, 0>");
    window.press(Modifiers::COMMAND, Key::S);
    window.wait_until(|window| corner(window, "scene.ppm") == Some([255, 0, 0]) && window.shows("Stop watching"));
    window.click("Stop watching: Exporting scene.ppm");
    assert!(!window.shows("Exporting"));
}

#[test]
fn an_export_counts_its_rays_and_keeps_to_its_own_limits_and_library() {
    let mut window = Window::new(&[("scene.pov", "#include \"far.inc\"")], Some("scene.pov"));
    std::fs::create_dir(window.path("parts")).unwrap();
    std::fs::write(window.path("parts/far.inc"), "sphere { 9*z, 1 } sphere { 12*z, 1 }").unwrap();
    window.click("Export film");
    window.fill("Width", "51");
    window.fill("Height", "20");
    window.click("Jagged");
    window.click("More options");
    window.fill("Further library folder", "parts");
    window.click("Count them");
    window.click("Start export");
    window.wait_until(|window| window.shows("1,020 camera rays  ·  0 reflected rays"));

    window.click("Export film");
    window.click("Limit to change");
    window.click("objects");
    window.fill("Value of the limit", "1");
    window.wait_until(|window| window.shows("past the objects limit of 1"));
}

#[test]
fn the_rays_of_a_pixel_are_listed_after_a_right_click_on_it() {
    let mut window = Window::on(&[("scene.pov", BALL)]);
    for label in ["Export film", "Square", "More options", "List those of one pixel…"] {
        window.click(label);
    }
    window.wait_until(|window| window.shows("as exported at 722 × 722") && window.shows("sample at <361.5, 361.5>"));
    window.click("Close");

    // A click is in the camera's shape, whatever the export's is.
    window.right_click_at(window.place_of([0.0, 0.8, 0.0]));
    window.click("List this pixel's rays…");
    window.wait_until(|window| window.shows("scene.pov:2 at <"));
    assert!(window.shows("camera ray from <0, 0, -4>") && window.shows("colour <1.1, 0, 0>"));
    window.fill("Row of the pixel", "0");
    window.wait_until(|window| window.shows("escapes to the sky"));
    assert!(window.shows("pixel 480,0: colour <0, 0, 0>"));
}
