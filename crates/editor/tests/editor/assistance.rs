//! Completion, hover, go to definition and search in the source pane.

use crate::window::Window;
use eframe::egui::{Event, Key, Modifiers, Pos2, vec2};
use egui_kittest::kittest::Queryable;

const PARTS: &str =
    "// Parts.\r\n\r\n#declare Spare = 1;\r\n// How far it has grown.\r\n#declare Radius = 1 + 2 * Spare;\r\n";

/// Opens a scene, with the cursor at the end of its text.
fn typing_in(scene: &str) -> Window {
    let mut window = Window::on(&[("scene.pov", scene), ("parts.inc", PARTS)]);
    window.harness.get_by_label("Source text").focus();
    window.harness.run_steps(2);
    window.press(Modifiers::COMMAND, Key::End);
    window
}

fn type_text(window: &mut Window, text: &str) {
    window.harness.event(Event::Text(text.into()));
    window.harness.run_steps(3);
}

/// Returns the middle of a character of the pane, by its line and column from 0.
fn place(window: &Window, line: usize, column: usize) -> Pos2 {
    let advance = window.harness.ctx.fonts_mut(|fonts| fonts.glyph_width(&eframe::egui::FontId::monospace(12.0), 'x'));
    let corner = window.harness.get_by_label("Source text").rect().min;
    corner + vec2(44.0 + advance * (column as f32 + 0.5), 6.0 + 17.0 * (line as f32 + 0.5))
}

#[test]
fn the_list_follows_the_typing_and_takes_keys_and_clicks() {
    let mut window = typing_in("#include \"parts.inc\" // é\r\n");
    type_text(&mut window, "sph");
    assert!(window.shows("Complete sphere_sweep") && window.shows("A ball."));
    window.press(Modifiers::NONE, Key::Enter);
    type_text(&mut window, " { 0, Radi");
    window.click("Complete Radius");
    type_text(&mut window, " no_");
    window.press(Modifiers::NONE, Key::ArrowDown);
    window.press(Modifiers::NONE, Key::ArrowUp);
    window.press(Modifiers::NONE, Key::Escape);
    assert!(!window.shows("Complete "));
    type_text(&mut window, "sha");
    window.press(Modifiers::NONE, Key::Tab);
    // After a whole word, Enter starts a line.
    type_text(&mut window, " hollow");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(window.text(), "#include \"parts.inc\" // é\r\nsphere { 0, Radius no_shadow hollow\r\n");
    type_text(&mut window, "} #include \"parts.inc\"");
    assert!(!window.shows("Complete "));
    type_text(&mut window, " ");
    window.press(Modifiers::CTRL, Key::Space);
    assert!(window.shows("Complete "));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!window.shows("Complete "));
}

#[test]
fn a_word_and_a_name_are_explained_under_the_pointer() {
    let mut window = typing_in("#include \"parts.inc\"\nsphere { 0, Radius }\n");
    window.harness.hover_at(place(&window, 1, 2));
    window.wait_until(|window| window.shows("A ball."));
    window.harness.hover_at(place(&window, 1, 14));
    window.wait_until(|window| window.shows("A float, from parts.inc. Its value:"));
    assert!(window.shows("// How far it has grown.\n#declare Radius = 1 + 2 * Spare;"));
}

#[test]
fn a_name_has_its_value_at_the_playhead_when_an_ini_file_counts_frames_from_0() {
    let ini = "Input_File_Name=scene.pov\nInitial_Frame=0\nFinal_Frame=4\n";
    let scene = "#declare Radius = 1 + frame_number;\nsphere { 4*z, Radius }\n";
    let mut window = Window::on(&[("job.ini", ini), ("scene.pov", scene)]);
    window.harness.hover_at(place(&window, 1, 16));
    window.wait_until(|window| window.shows("Its value in frame"));
    assert!(window.shows("A float. Its value in frame 0:"));
}

#[test]
fn f12_leads_to_the_definition_in_an_include_file() {
    let mut window = typing_in("#include \"parts.inc\"\n#declare Twice = 2 * Radius;");
    window.press(Modifiers::NONE, Key::ArrowLeft);
    window.press(Modifiers::NONE, Key::F12);
    type_text(&mut window, "Big");
    assert_eq!(window.session().document.tree(1).text(), PARTS.replace("Radius", "BigRadius"));
}

#[test]
fn words_are_found_in_the_source() {
    let mut window = Window::on(&[("scene.pov", "sphere { 5*z, 1 } // Sphère\r\nsphere { 6*z, 1 } // SPHERE\r\n")]);
    window.press(Modifiers::COMMAND, Key::F);
    window.fill("Find in the source", "sphere");
    assert!(window.shows("2 of 3"));
    window.click("Next match");
    window.click("Next match");
    assert!(window.shows("1 of 3"));
    window.fill("Find in the source", "SPHERE");
    assert!(window.shows("1 of 1"));
    window.click("Close find");
    assert!(!window.shows("1 of 1") && window.session().document.revision() == 0);
}
