//! Selecting many objects, and keeping the selection through edits.

use crate::window::Window;
use eframe::egui::{Key, Modifiers, vec2};
use kinora_editor::document::Document;
use kinora_editor::preview::Role;
use kinora_syntax::Edit;

#[test]
fn the_selected_key_stays_on_its_track_when_the_camera_gets_keys() {
    let mut window = Window::on_new_scene();
    window.click("Ball");
    window.click("Add rotate key");
    window.press(Modifiers::NONE, Key::K);
    window.press(Modifiers::SHIFT, Key::ArrowRight);
    window.settle();
    window.drag(window.middle_of("Viewport") + vec2(120.0, -90.0), vec2(60.0, 25.0));
    window.click("Set camera here");
    let property = |window: &Window| {
        let session = window.session();
        session.document.tree(0).property(session.track(session.key.unwrap()).unwrap()).to_owned()
    };
    window.has("location From");
    assert_eq!(property(&window), "rotate");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(property(&window), "rotate");
    window.press(Modifiers::COMMAND, Key::Y);
    window.click("Delete key");
    assert!(window.text().contains("location From") && !window.text().contains("rotate"), "{}", window.text());
}

#[test]
fn blocks_keep_their_identities_between_edits_and_when_they_move() {
    let text = "box { 0, 1 }\nsphere { 0, 1 }\ntorus { 2, 1 }\n";
    let mut document = Document::untitled("/scene.pov".as_ref(), text.as_bytes(), Default::default());
    let old = document.source(0).ids.clone();
    let edits = vec![Edit::replace(0..13, ""), Edit::insert(text.len(), "union {\n  box {\n 0, 1 }\n}")];
    document.edit("Move", 0, edits).unwrap();
    let new = &document.source(0).ids;
    assert_eq!([new[3], new[0], new[1]], old[..]);
    assert!(!old.contains(&new[2]));
}

const ROW: &str = "\
camera { location <0, 0, -10> look_at 0 right x*image_width/image_height }
light_source { <0, 30, -30> rgb 1 }
sphere { // Left
  0, 0.5 pigment { rgb x }
  translate <-3, 0, 0>
}

sphere { // Middle
  0, 0.5 pigment { rgb y }
}

sphere { // Right
  0, 0.5 pigment { rgb z }
  translate <3, 0, 0>
}
";

fn selected(window: &Window) -> String {
    let session = window.session();
    Vec::from_iter(session.selected_blocks().into_iter().map(|(id, _)| session.label(id))).join(" ")
}

fn centres(window: &mut Window) -> Vec<[f64; 3]> {
    window.settle();
    let shapes = window.session().snapshot().expect("a frame").nodes.iter().filter(|node| node.role == Role::Shape);
    shapes.map(|node| ((node.boxes[0].centre() * 100.0).round() / 100.0).to_array()).collect()
}

#[test]
fn objects_are_selected_by_shift_click_and_by_a_box_in_the_picture() {
    let mut window = Window::on(&[("scene.pov", ROW)]);
    window.click_at(window.place_of([-3.0, 0.0, 0.0]), Modifiers::NONE);
    window.wait_until(|window| selected(window) == "Left");
    window.click_at(window.place_of([3.0, 0.0, 0.0]), Modifiers::SHIFT);
    window.wait_until(|window| selected(window) == "Left Right");
    window.click_at(window.place_of([-3.0, 0.0, 0.0]), Modifiers::SHIFT);
    window.wait_until(|window| selected(window) == "Right");

    window.click("Box select");
    let [from, to] = [[-4.0, 1.0, 0.0], [1.0, -1.0, 0.0]].map(|corner| window.place_of(corner));
    window.drag(from, to - from);
    assert_eq!(selected(&window), "Left Middle");
    assert!(window.session().orbit.is_none());
}

#[test]
fn rows_of_the_outliner_are_selected_by_ctrl_shift_and_a_drag() {
    let mut window = Window::on(&[("scene.pov", ROW)]);
    window.click("Left");
    window.click_at(window.middle_of("Right"), Modifiers::COMMAND);
    assert_eq!(selected(&window), "Left Right");
    window.press(Modifiers::ALT, Key::A);
    window.click_at(window.middle_of("Right"), Modifiers::NONE);
    window.click_at(window.middle_of("Left"), Modifiers::SHIFT);
    assert_eq!(selected(&window), "Left Middle Right");
    window.press(Modifiers::ALT, Key::A);
    window.drag(window.middle_of("Middle"), vec2(0.0, 22.0));
    assert_eq!(selected(&window), "Middle Right");
}

#[test]
fn typed_amounts_move_turn_and_scale_many_objects_about_their_middle() {
    let mut window = Window::on(&[("scene.pov", ROW)]);
    window.drag(window.middle_of("Left"), vec2(0.0, 44.0));
    window.grab(Key::G, Some(Key::Y), "1.5-");
    assert_eq!(centres(&mut window), [[-3.0, -1.5, 0.0], [0.0, -1.5, 0.0], [3.0, -1.5, 0.0]]);
    window.has("  translate <-3, -1.5, 0>\n}");
    window.grab(Key::R, Some(Key::Z), "90");
    assert_eq!(centres(&mut window), [[0.0, -4.5, 0.0], [0.0, -1.5, 0.0], [0.0, 1.5, 0.0]]);
    window.grab(Key::S, None, ".5");
    assert_eq!(centres(&mut window), [[0.0, -3.0, 0.0], [0.0, -1.5, 0.0], [0.0, 0.0, 0.0]]);
    (0..3).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.text(), ROW);
}

#[test]
fn many_objects_are_copied_pasted_grouped_renamed_and_deleted() {
    let mut window = Window::on(&[("scene.pov", ROW)]);
    window.click("Left");
    window.click_at(window.middle_of("Right"), Modifiers::COMMAND);
    window.press(Modifiers::COMMAND, Key::C);
    window.press(Modifiers::COMMAND, Key::V);
    window.press(Modifiers::SHIFT, Key::D);
    assert_eq!((centres(&mut window).len(), &*selected(&window)), (7, "Left Right"));
    window.press(Modifiers::NONE, Key::Delete);
    window.press(Modifiers::COMMAND, Key::Z);
    (0..2).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.text(), ROW);

    window.settle();
    window.drag(window.middle_of("Middle"), vec2(0.0, 22.0));
    window.right_click_at(window.place_of([0.0, 3.0, 0.0]));
    window.click("Group");
    window.settle();
    window.press(Modifiers::NONE, Key::F2);
    window.fill("New name", "Pair");
    let pair = "}\n\nunion { // Pair\n  sphere { // Middle\n    0, 0.5 pigment { rgb y }\n  }\n  sphere { // Right\n";
    window.has(pair);
    window.wait_until(|window| selected(window) == "Pair");
}

#[test]
fn hiding_and_solo_change_the_picture_and_not_the_text() {
    let mut window = Window::on(&[("scene.pov", ROW)]);
    let seen = |window: &Window| {
        let pixels = window.session().status.shown.as_ref().unwrap().image.rgb.as_chunks::<3>().0;
        [0, 1, 2].map(|channel| pixels.iter().any(|pixel| pixel[channel] > 60))
    };
    window.click("Hide Left");
    window.wait_until(|window| seen(window) == [false, true, true]);
    window.click("Right");
    window.press(Modifiers::NONE, Key::Slash);
    window.wait_until(|window| seen(window) == [false, false, true]);
    window.click("Solo: show the rest");
    window.click("1 hidden: show all");
    window.wait_until(|window| seen(window) == [true; 3]);
    assert_eq!(window.text(), ROW);
}
