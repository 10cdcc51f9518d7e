//! Handles, paths, guides and the ways of showing the picture.

use crate::SCENE;
use crate::window::Window;
use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use kinora_syntax::TransformKind;

const CAMERA: &str = "// ANIMATION 1000\ncamera { location <0, 0, -10> look_at 0 }\n";

#[test]
fn rotation_rings_lie_at_the_point_that_the_object_turns_about() {
    for (transforms, pivot) in [
        ("rotate From (0, <0, 0, 0>) To (1, <0, 0, 90>) translate y", [0.0, 1.0, 0.0]),
        ("translate Place", [-1.0, 2.0, 0.0]),
    ] {
        let scene = format!("{CAMERA}#declare Place = <-1, 2, 0>;\nbox {{ <2, 0, 0>, <3, 1, 1> {transforms} }}");
        let mut window = Window::on(&[("scene.pov", &scene)]);
        window.click("box");
        assert_eq!(window.session().grip(TransformKind::Rotate).unwrap().centre.to_array(), pivot);
        let distance = |window: &Window| window.session().node().unwrap().boxes[0].centre().distance(pivot.into());
        let before = distance(&window);
        window.grab(Key::R, Some(Key::Z), "90");
        window.settle();
        assert!(window.text() != scene && (distance(&window) - before).abs() < 1e-6, "{}", window.text());
    }
}

#[test]
fn without_auto_key_set_camera_moves_a_track_and_adds_no_key() {
    let keyed = "location From (0, <0, 0, -8>) To (1, <2, 0, -8>)";
    let mut window = Window::on(&[("scene.pov", &SCENE.replace("location <0, 0, -8>", keyed))]);
    window.click("Next frame");
    window.settle();
    window.drag(window.middle_of("Viewport") + vec2(150.0, 0.0), vec2(60.0, 25.0));
    let view = window.session().viewpoint().unwrap();
    window.click("Set camera here");
    window.settle();
    assert!(window.session().viewpoint().unwrap().location.distance(view.location) < 0.01);
    assert_eq!(window.session().document.tree(0).tracks()[0].keyframes.len(), 2, "{}", window.text());
}

#[test]
fn the_path_of_a_fast_turn_is_a_circle() {
    let mut window = Window::on(&[("scene.pov", &format!("{CAMERA}sphere {{ 2*x, 0.3 rotate 3456*clock*z }}"))]);
    window.click("sphere");
    window.wait_until(|window| !window.session().status.path.is_empty());
    let path = &window.session().status.path;
    assert!(path.array_windows().all(|[from, to]| from.place.midpoint(to.place).length() > 1.95));
    assert_eq!(path.iter().filter(|point| point.frame.fract() == 0.0).count(), 25);
}

#[test]
fn a_cel_outside_the_frame_can_be_dragged_back() {
    let mut window = Window::on(&[("scene.pov", "cel { // Dot\n  circle { <500, 500>, 50 }\n  translate <4000, 0> }")]);
    window.click("Dot");
    let handle = window.middle_of("Move the cel");
    assert!(window.harness.get_by_label("Viewport").rect().contains(handle));
    window.drag(handle, vec2(-100.0, 0.0));
    window.has("translate <3");
}

#[test]
fn a_square_aspect_ratio_reshapes_the_picture_of_the_camera() {
    let mut window = Window::on(&[("scene.pov", SCENE)]);
    window.click("Guides");
    window.click("Thirds");
    window.click("Square crop");
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.text(), SCENE);
    window.click("Aspect ratio");
    window.click("Square");
    window.settle();
    let [width, height] = window.session().status.shown.as_ref().unwrap().image.size;
    assert!(width == height && window.text().contains("right x*image_width/image_height"), "{}", window.text());
}

#[test]
fn a_scene_opens_with_the_aspect_ratio_that_was_chosen_for_it() {
    let mut window = Window::on(&[("scene.pov", SCENE), ("other.pov", SCENE)]);
    window.click("Aspect ratio");
    window.click("Square");
    for (scene, size) in [("other.pov", [1280, 720]), ("scene.pov", [720, 720])] {
        window.crash(scene);
        assert_eq!(window.session().display.image_size, size, "{scene}");
    }
    let stored = std::fs::read_dir(window.path("state/image-sizes")).unwrap().next().unwrap().unwrap();
    std::fs::write(stored.path(), "[720, 0]").unwrap();
    window.crash("scene.pov");
    assert_eq!(window.session().display.image_size, [1280, 720]);
}

#[test]
fn the_solid_view_shows_an_unlit_scene() {
    let mut window = Window::on(&[("scene.pov", &format!("{CAMERA}sphere {{ 0, 2 pigment {{ rgb 1 }} }}"))]);
    let brightest = |window: &Window| *window.session().status.shown.as_ref().unwrap().image.rgb.iter().max().unwrap();
    assert!(brightest(&window) < 100);
    window.click("Solid");
    window.wait_until(|window| brightest(window) > 130);
}

#[test]
fn thirds_are_four_lines_over_the_picture() {
    let mut window = Window::on(&[("a.pov", SCENE)]);
    let lines = |window: &Window| {
        let (room, shapes) = (window.harness.get_by_label("Viewport").rect(), window.harness.output().shapes.iter());
        let is_long = |[a, b]: [eframe::egui::Pos2; 2]| room.contains(a) && room.contains(b) && a.distance(b) > 250.0;
        shapes
            .filter(|it| matches!(it.shape, eframe::egui::Shape::LineSegment { points, .. } if is_long(points)))
            .count()
    };
    window.click("Guides");
    let before = lines(&window);
    window.click("Thirds");
    assert_eq!(lines(&window), before + 4);
}

#[test]
fn a_drag_on_the_divider_below_the_picture_does_not_orbit() {
    let mut window = Window::on(&[("a.pov", SCENE)]);
    let room = |window: &Window| window.harness.get_by_label("Viewport").rect();
    let before = room(&window);
    window.drag(before.center_bottom() + vec2(0.0, 2.0), vec2(0.0, -60.0));
    assert!(window.session().orbit.is_none() && room(&window).height() < before.height() - 50.0);
}

#[test]
fn a_camera_on_a_path_is_set_from_the_view_and_stays_on_its_path() {
    let camera = "camera { location <4*clock, 0, -8> look_at <clock, 0, 9> }";
    let mut window = Window::on(&[("scene.pov", &SCENE.replace("camera { location <0, 0, -8> look_at 0 }", camera))]);
    window.drag(window.middle_of("Viewport") + vec2(150.0, 0.0), vec2(60.0, 25.0));
    let view = window.session().viewpoint().unwrap();
    window.click("Set camera here");
    window.settle();
    let set = window.session().viewpoint().unwrap();
    assert!(set.location.distance(view.location) < 0.01 && set.direction.normalize().distance(view.direction) < 0.01);
    window.click("Last frame");
    window.settle();
    assert!(
        (window.session().viewpoint().unwrap().location.x - set.location.x - 4.0).abs() < 1e-6,
        "{}",
        window.text()
    );
}
