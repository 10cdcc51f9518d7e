//! Selecting many objects, and keeping the selection through edits.

use crate::window::Window;
use eframe::egui::{Key, Modifiers, vec2};
use kinora_editor::document::Document;
use kinora_syntax::Edit;

#[test]
fn the_selected_key_stays_on_its_track_when_the_camera_gets_keys() {
    let mut window = Window::beside(&[]);
    window.click("New scene");
    window.settle();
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
    assert!(window.text().contains("location From"), "{}", window.text());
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
