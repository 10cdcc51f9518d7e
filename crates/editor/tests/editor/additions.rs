//! Adding shapes, files, captions and characters.

use crate::window::Window;
use crate::{SVG, repository_file};
use eframe::egui::{Key, Modifiers, vec2};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const SCENE: &str = include_str!("../../src/new_scene.pov");

#[derive(Debug)]
struct Dropped(PathBuf);

impl eframe::egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_drawing_is_added_by_menu_and_by_dropping_it() {
    let mut window = Window::on(&[("scene.pov", SCENE), ("My logo.SVG", SVG)]);
    window.click("Add");
    window.click("SVG drawing…");
    assert!(window.shows("My logo.SVG"));
    window.fill("File name", "My logo.SVG");
    let dropped = Dropped(window.path("My logo.SVG"));
    window.harness.input_mut().dropped_files.push(Arc::new(dropped));
    window.harness.run_steps(3);
    window.settle();
    assert_eq!(window.text().matches("cel { // My logo\n  \"My logo.SVG\"\n").count(), 2, "{}", window.text());
    assert_eq!(window.session().snapshot().unwrap().scene.cels.len(), 2);
}

#[test]
fn a_title_and_a_lower_third_lie_within_a_square_picture_too() {
    let mut window = Window::on(&[("scene.pov", SCENE)]);
    for label in ["Aspect ratio", "Square", "Add", "Lower third", "Add", "Title"] {
        window.click(label);
    }
    window.settle();
    let bounds = Vec::from_iter(window.session().snapshot().unwrap().scene.cels.iter().map(|cel| cel.drawing.bounds()));
    assert!(bounds.len() == 2 && bounds.iter().all(|it| it.min.min_element() > 50.0 && it.max.max_element() < 950.0));
}

#[test]
fn a_character_walks_in_and_waves_by_mouse_alone() {
    let mut window = Window::on(&[("scene.pov", &SCENE.replace("ANIMATION 3000", "ANIMATION 8000"))]);
    window.click("Add");
    window.click("Character");
    window.click("Biped");
    for point in [[-3.0, 0.0, 0.0], [-2.0, 0.0, -1.0], [-1.5, 0.0, -3.0]] {
        window.click_at(window.place_of(point), Modifiers::NONE);
    }
    window.click("Walk");
    window.fill("walk stride", "0.8");
    window.has("stride 0.8");
    let joints = |window: &mut Window, frame: &str| {
        window.fill("Frame", frame);
        window.settle();
        let pose = &window.session().snapshot().unwrap().poses.last().unwrap().1.pose;
        ["pelvis", "head", "right hand"].map(|name| pose.position(pose.rig().find(name).unwrap()))
    };
    let (walking, arrived) = (joints(&mut window, "40"), joints(&mut window, "130"));
    assert!(arrived[0].with_y(0.0).distance([-1.5, 0.0, -3.0].into()) < 0.05, "{}", window.text());

    window.click("Auto-key");
    window.drag(window.middle_of("Target of right hand"), vec2(-12.0, -50.0));
    let raised = joints(&mut window, "130");
    assert!(raised[..2] == arrived[..2] && raised[2].y > arrived[2].y + 0.5, "{}", window.text());
    window.right_click_at(window.middle_of("Target of right hand"));
    window.click("Wave from here");
    assert!(window.session().rows().iter().any(|row| row.property == "weight right hand"));
    assert!(joints(&mut window, "136")[2].distance(joints(&mut window, "142")[2]) > 0.1, "{}", window.text());
    joints(&mut window, "170");
    window.right_click_at(window.middle_of("Target of right hand"));
    window.click("Let go from here");
    assert_eq!([joints(&mut window, "40"), joints(&mut window, "190")], [walking, arrived]);

    // At the end of its walk, the character's handles hide the first point.
    joints(&mut window, "1");
    window.drag(window.middle_of("Path point 1"), vec2(-20.0, 0.0));
    assert!(joints(&mut window, "40")[0].x < walking[0].x - 0.05);
    assert!(window.session().status.warnings.is_empty());
    window.press(Modifiers::NONE, Key::Delete);
    assert!(!window.text().contains("Robot"), "{}", window.text());
}

#[test]
fn a_model_is_sized_to_the_view_and_stands_on_the_floor_beside_the_ball() {
    let model = "v 0 0 0\nv 50 0 0\nv 0 100 0\nv 0 0 50\nf 1 2 3\nf 1 3 4\nf 2 4 3\n";
    let mut window = Window::on(&[("scene.pov", SCENE), ("Tent.obj", model)]);
    window.click("Add");
    window.click("Model…");
    window.fill("File name", "Tent.obj");
    window.settle();
    window.has("model { // Tent\n  \"Tent.obj\" fit 2\n");
    let bounds = window.session().node().unwrap().boxes[0];
    assert!(bounds.min.y.abs() < 1e-3 && (bounds.max.y - 2.0).abs() < 1e-3 && bounds.centre().x.abs() > 1.2);
}

#[test]
fn a_lower_thirds_words_are_typed_without_selecting_its_parts() {
    let mut window = Window::on(&[("scene.pov", SCENE)]);
    window.click("Add");
    window.click("Lower third");
    window.fill("Words of Role", "Pilot");
    window.has("drawing { // Role\n    text \"Pilot\" size");
}

#[test]
fn a_file_that_is_added_before_the_first_save_is_then_named_from_the_scenes_folder() {
    let mut window = Window::beside(&[("logo.svg", SVG)]);
    window.click("New scene");
    window.settle();
    window.click("Add");
    window.click("SVG drawing…");
    window.fill("File name", &window.path("logo.svg").display().to_string());
    window.press(Modifiers::COMMAND, Key::S);
    window.fill("File name", &window.path("film.pov").display().to_string());
    assert!(window.saved("film.pov").contains("cel { // logo\n  \"logo.svg\"\n"), "{}", window.text());
}

#[test]
fn a_quadruped_and_an_insect_walk_to_the_ends_of_their_paths() {
    for kind in ["Quadruped", "Insect"] {
        let mut window = Window::on(&[("scene.pov", SCENE)]);
        for label in ["Add", "Character", kind] {
            window.click(label);
        }
        for point in [[-3.0, 0.0, -2.0], [-1.0, 0.0, -2.0]] {
            window.click_at(window.place_of(point), Modifiers::NONE);
        }
        window.click("Walk");
        window.click("Last frame");
        window.settle();
        let middle = window.session().node().unwrap().boxes[0].centre();
        assert!(middle.with_y(0.0).distance([-1.0, 0.0, -2.0].into()) < 0.4, "{kind} is at {middle}");
    }
}

#[test]
fn an_image_is_added_as_a_cel() {
    let mut window = Window::on(&[("scene.pov", SCENE)]);
    std::fs::write(window.path("photo.png"), include_bytes!("../../../../docs/pictures/editor-timeline.png")).unwrap();
    window.click("Add");
    window.click("Image…");
    window.fill("File name", "photo.png");
    window.settle();
    window.has("cel { // photo\n  image \"photo.png\"\n");
    assert_eq!(window.session().snapshot().unwrap().scene.cels.len(), 1);
}

#[test]
fn new_shapes_stand_on_the_floor_even_when_its_first_row_is_full() {
    let mut window = Window::on(&[("scene.pov", SCENE)]);
    for _ in 0..9 {
        window.click("Add");
        window.click("Box");
        window.settle();
        assert!(window.session().node().unwrap().boxes[0].min.y.abs() < 1e-3, "{}", window.text());
    }
}

#[test]
fn a_model_a_sound_and_an_image_are_added_by_dropping_them() {
    let mut window = Window::on(&[("scene.pov", SCENE)]);
    for (file, written) in [
        ("examples/crane.glb", "model { // crane\n  \"crane.glb\""),
        ("examples/beat.wav", "sound { \"beat.wav\""),
        ("docs/pictures/editor.png", "image \"editor.png\""),
    ] {
        let from = repository_file(file);
        let to = window.folder.path().join(from.file_name().unwrap());
        std::fs::copy(from, &to).unwrap();
        window.harness.input_mut().dropped_files.push(Arc::new(Dropped(to)));
        window.harness.run_steps(3);
        window.settle();
        window.has(written);
    }
}

#[test]
fn objects_are_added_duplicated_and_deleted_in_a_new_scene() {
    let mut window = Window::on_new_scene();
    let fresh = window.text().to_owned();
    window.click("Add");
    window.click("Torus");
    window.press(Modifiers::SHIFT, Key::D);
    window.settle();
    assert_eq!(window.session().snapshot().unwrap().nodes.iter().filter(|node| node.label == "torus").count(), 2);
    window.press(Modifiers::NONE, Key::Delete);
    window.press(Modifiers::COMMAND, Key::S);
    let path = window.path("mine").display().to_string();
    window.fill("File name", &path);
    let saved = window.saved("mine.pov");
    assert!(saved.starts_with(&fresh) && saved.matches("torus {").count() == 1, "{saved}");
}
