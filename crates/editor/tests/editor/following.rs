//! A camera that follows an object, and pulls focus.

use crate::window::{HEAD, Window, selecting};
use eframe::egui::{Key, Modifiers};
use kinora_base::DVec3;
use kinora_lang::{Evaluator, Setup};
use kinora_scene::Camera;

const CAMERA: &str = "camera {\n  location <0, 0, -8>\n  look_at 0\n}\n";
const BALL: &str = "sphere { // Red ball\n  0, 1\n  translate From (0, 0) To (2, <4, 0, 0>)\n}\n";
const CRATE: &str = "box { // Crate\n  <-1, -1, 9>, <1, 1, 11>\n}\n";

/// Evaluates the text by itself, and returns the camera at a time in the movie.
fn camera_at(window: &Window, seconds: f64) -> Camera {
    let setup = Setup { text: Some(window.text().into()), ..Setup::default() };
    let mut evaluator = Evaluator::new(&window.path("scene.pov"), setup);
    let (animation, shots) =
        (evaluator.animation().expect("a scene that evaluates"), evaluator.shots().expect("a scene that evaluates"));
    let timeline = kinora_film::Timeline::of_scene(animation, shots, &Default::default(), &Default::default())
        .expect("a scene that evaluates");
    evaluator.evaluate(&timeline.clock(timeline.frame_at(seconds), 0.0)).expect("a scene that evaluates").scene.camera
}

#[track_caller]
fn assert_faces(window: &Window, seconds: f64, point: DVec3) {
    let camera = camera_at(window, seconds);
    let error = camera.direction.normalize().distance((point - camera.location).normalize());
    assert!(error < 1e-4, "{error} at {seconds} s in {}", window.text());
}

fn aim(window: &mut Window, aim: &str, subject: &str) {
    window.click(aim);
    window.click(&format!("{aim} {subject}"));
    window.body();
}

#[test]
fn a_camera_follows_an_object_that_stands_after_it_and_that_is_moved_later() {
    let mut window = selecting("camera", &format!("{CAMERA}\n{BALL}\n{CRATE}"));
    aim(&mut window, "Look at", "Red ball");
    let centre = "#declare Red_Ball_Centre = (min_extent(Red_Ball) + max_extent(Red_Ball))/2;";
    let camera = CAMERA.replace("look_at 0", "look_at Red_Ball_Centre");
    assert_eq!(window.body(), format!("\n#declare Red_Ball = {BALL}{centre}\nRed_Ball\n\n{camera}\n{CRATE}"));
    assert!(window.shows("camera  ·  scene.pov"));
    assert_faces(&window, 1.0, DVec3::X * 2.0);
    window.click("Red ball");
    window.fill("sphere centre y", "3");
    assert_faces(&window, 2.0, DVec3::new(4.0, 3.0, 0.0));
}

#[test]
fn focus_is_pulled_between_objects_and_the_cameras_own_moves_stay() {
    let camera = CAMERA.replace("}", "  translate From (0, 0) To (2, <0, 2, 0>)\n}");
    let mut window = selecting("camera", &format!("{BALL}{camera}{CRATE}"));
    window.click("Focus on");
    window.click("Pick in the picture");
    window.click("Red ball");
    window.body();
    window.step_frames(50);
    aim(&mut window, "Pull focus to", "Crate");
    assert!(window.body().contains("focal_point From (2, Red_Ball_Centre) To (3, Crate_Centre)"), "{}", window.text());
    for (seconds, subject) in [(2.0, DVec3::X * 4.0), (3.0, DVec3::Z * 10.0)] {
        let Camera { location, blur, .. } = camera_at(&window, seconds);
        assert_eq!(location, DVec3::new(0.0, 2.0, -8.0));
        assert!(
            (blur.focal_distance - location.distance(subject)).abs() < 1e-4
                && blur.aperture > 0.0
                && blur.max_samples > 1
        );
    }
}

#[test]
fn an_object_from_a_loop_is_looked_at_where_it_stands() {
    let mut window = selecting("camera", &format!("{CAMERA}#for (I, 1, 2) sphere {{ I*x, 0.5 }} #end\n"));
    aim(&mut window, "Look at", "sphere");
    assert!(window.body().contains("look_at <1, 0, 0>") && window.shows("cannot be followed"));
}

#[test]
fn following_works_into_and_out_of_shots() {
    let shots = |first: &str, second: &str| format!("#shot (\"A\", 2)\n{first}#end\n#shot (\"B\", 2)\n{second}#end\n");
    let other = "camera { location <0, 9, 0> look_at <0, 9, 1> }\n";
    let rising = CAMERA.replace("<0, 0, -8>", "<0, clock, -8>");
    for scene in [
        shots(&format!("{CAMERA}{BALL}"), other),
        shots(CAMERA, other) + BALL,
        CAMERA.to_owned() + &shots("", other) + BALL,
        CAMERA.to_owned() + &shots(BALL, other),
        rising + &shots(BALL, other),
    ] {
        let mut window = Window::on(&[("scene.pov", &format!("{}{scene}", HEAD.replace("// ANIMATION 4000\n", "")))]);
        window.click("camera");
        aim(&mut window, "Look at", "Red ball");
        window.has("look_at Red_Ball_Centre");
        assert_faces(&window, 1.0, DVec3::X * 2.0);
        assert_faces(&window, 3.0, DVec3::new(0.0, 9.0, 1.0));
    }
}

#[test]
fn a_followed_object_can_be_duplicated_and_deleted() {
    let mut window = selecting("camera", &format!("{CRATE}{CAMERA}"));
    aim(&mut window, "Look at", "Crate");
    window.click("Crate");
    window.click("Duplicate");
    assert!(window.body().contains(&format!("\nCrate\n{CRATE}camera")), "{}", window.text());
    window.press(Modifiers::COMMAND, Key::Z);
    window.settle();
    window.click("Crate");
    window.click("Delete");
    assert_eq!(window.body(), CAMERA.replace("look_at 0", "look_at <0, 0, 10>"));
}

#[test]
fn a_new_shot_gets_a_camera_though_the_last_follows_an_object_of_its_own_shot() {
    let mut window = Window::on(&[("scene.pov", &format!("#version 3.7;\n#shot (\"A\", 2)\n{CRATE}{CAMERA}#end\n"))]);
    window.click("camera");
    aim(&mut window, "Look at", "Crate");
    window.click("Add to Shots");
    assert!(
        window.body().ends_with("    location <0, 0, -8>\n    look_at <0, 0, 10>\n  }\n#end\n"),
        "{}",
        window.text()
    );
    // The selection has crossed the cut with the playhead, so this changes the camera that is seen.
    window.fill("camera location y", "5");
    assert_eq!([1.0, 3.0].map(|seconds| camera_at(&window, seconds).location.y), [0.0, 5.0]);
}
