//! Selecting, moving, copying and timing keys in the timeline.

use crate::window::Window;
use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

const SCENE: &str = "\
// ANIMATION 10000
// CLOCK seconds
// FRAME_RATE 10
camera { location -8*z look_at 0 }
sphere { 0, 1 translate From (1, 0) To (2, x) To (5, y) }
box { 0, 1 rotate From (2, 0) To (3, 90*y) }
";

#[test]
fn keys_are_selected_together_moved_scaled_and_deleted() {
    let mut window = Window::on(&[("a.pov", SCENE)]);
    window.click("sphere translate key 1");
    window.harness.get_by_label("box rotate key 1").click_modifiers(Modifiers::SHIFT);
    window.harness.run_steps(3);
    window.drag_in_time("box rotate key 1", 1.0);
    window.has("From (2, 0) To (3, x) To (5, y)");
    window.has("From (3, 0) To (4, 90*y)");
    // The sphere's next keyframe stops both.
    window.drag_in_time("box rotate key 1", 4.0);
    window.has("From (5, 0) To (6, 90*y)");
    (0..2).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.text(), SCENE);

    let corner = window.at_time(8.0, "box rotate key 1");
    window.drag(corner, window.at_time(1.5, "sphere translate key 1") - corner);
    assert_eq!(window.session().selected_keys().count(), 3);
    window.click("box rotate key 1");
    window.press_over("Time ruler", Modifiers::NONE, Key::A);
    window.drag_in_time("End of selected keys", 4.0);
    window.has("From (1, 0) To (3, x) To (9, y)");
    window.has("From (3, 0) To (5, 90*y)");
    window.press_over("Time ruler", Modifiers::NONE, Key::X);
    window.has("sphere { 0, 1 }\nbox { 0, 1 }");
}

#[test]
fn keys_follow_the_pointer_after_g_until_esc_or_enter() {
    let mut window = Window::on(&[("a.pov", SCENE)]);
    window.click("box rotate key 1");
    for (ending, expected) in [(Key::Escape, "From (2, 0) To (3,"), (Key::Enter, "From (5.5, 0) To (6.5,")] {
        window.press_over("box rotate key 1", Modifiers::NONE, Key::G);
        window.harness.hover_at(window.at_time(6.0, "box rotate key 1"));
        window.harness.run_steps(2);
        window.has("From (5.5, 0)");
        window.press(Modifiers::NONE, ending);
        window.has(expected);
    }
}

#[test]
fn keys_are_pasted_at_the_playhead_into_their_track_or_another_object() {
    let mut window = Window::on(&[("a.pov", SCENE)]);
    window.choose("sphere translate key 1", "Slow down");
    window.choose("sphere translate key 1", "Copy keys");
    window.fill("Frame", "71");
    window.press_over("Time ruler", Modifiers::COMMAND, Key::V);
    window.has("To (5, y)\n  To (7, 0)\n  Using (\"D\", 1, 1, \"\") To (8, x) }");
    assert_eq!(Vec::from_iter(window.session().selected_keys().map(|key| key.keyframe)), [4]);
    window.settle();
    window.choose("box rotate key 1", "Paste keys at the playhead");
    window.has("90*y)\n  translate From (7, 0) Using (\"D\", 1, 1, \"\") To (8, x) }");
}

#[test]
fn deleting_the_first_bar_removes_the_first_keyframe() {
    let mut window = Window::on(&[("a.pov", "sphere { 4*z, 1 scale From (0,0) To (0.8,1) To (0.87,0) }")]);
    window.click("sphere scale key 1");
    window.press(Modifiers::NONE, Key::Delete);
    window.has("scale From (0.8, 1) To (0.87,0) }");
}

#[test]
fn a_focus_track_is_not_named_after_a_variable() {
    let scene = "#declare Hero = 4*z;\ncamera { focal_point Hero + From (0, 0) To (1, z) aperture 0 }";
    assert!(Window::on(&[("a.pov", scene)]).shows("camera focal_point key 1"));
}

#[test]
fn typed_times_take_units_and_are_never_refused_in_silence() {
    let mut window = Window::on(&[("a.pov", SCENE)]);
    window.click("box rotate key 1");
    window.fill("Start time", "1.5s");
    window.has("From (1.5, 0) To (3,");
    window.fill("Start time", "6000 ms");
    window.has("From (6, 0) To (7.5,");
    assert!(window.shows("the whole key moved"));
    window.fill("End time", "soon");
    window.has("From (6, 0) To (7.5,");
    assert!(window.shows("\"soon\" is not a time"));
}

#[test]
fn a_first_key_starts_where_auto_key_began() {
    let mut window = Window::on(&[("a.pov", &format!("// ANIMATION 4000\n// CLOCK seconds\n{}", crate::SCENE))]);
    window.click("sphere");
    window.fill("Frame", "51");
    window.click("Auto-key");
    window.fill("Frame", "76");
    window.settle();
    window.drag(window.middle_of("Viewport") + vec2(50.0, 0.0), vec2(60.0, 25.0));
    window.has("translate From (2, <0, 0, 0>) To (3, <");
}

#[test]
fn keys_take_typed_seconds_and_factors() {
    let mut window = Window::on(&[("a.pov", SCENE)]);
    window.click("box rotate key 1");
    for (key, amount, expected) in [(Key::G, "1.5", "From (3.5, 0) To (4.5,"), (Key::S, "2", "From (7, 0) To (9,")] {
        window.press_over("Time ruler", Modifiers::NONE, key);
        window.harness.event(eframe::egui::Event::Text(amount.into()));
        window.press(Modifiers::NONE, Key::Enter);
        window.has(expected);
    }
}

#[test]
fn a_new_track_is_scrolled_into_view() {
    let boxes = "box { 0, 1 rotate From (2, 0) To (3, 90*y) }\n".repeat(12);
    let mut window = Window::on(&[("a.pov", &format!("{SCENE}{boxes}light_source {{ y rgb 1 }}"))]);
    window.click("Marker of light_source");
    window.click("Key light_source colour");
    assert!(window.shows("Track of light_source colour"));
}

#[test]
fn bars_and_curves_show_values_and_colours() {
    use eframe::egui::Shape;
    let scene = "light_source { 0 rgb From (0, x) To (1, z) }\nsphere { 0, From (0, 1.25) To (1, 3.75) }\n";
    let mut window = Window::on(&[("scene.pov", scene)]);
    let paints = |window: &Window, is_meant: &dyn Fn(&Shape) -> bool| {
        window.harness.output().shapes.iter().any(|clipped| is_meant(&clipped.shape))
    };
    let writes = |window: &Window, words: &str| {
        paints(window, &|shape| matches!(shape, Shape::Text(text) if text.galley.text() == words))
    };
    let has_strip = |window: &Window, bright: usize| {
        let is_pure = |fill: [u8; 4]| fill[bright] > 250 && fill[1] == 0 && fill[2 - bright] < 60;
        paints(window, &|shape| matches!(shape, Shape::Rect(strip) if is_pure(strip.fill.to_array())))
    };
    assert!(writes(&window, "1.25") && writes(&window, "3.75") && writes(&window, "radius"));
    assert!(has_strip(&window, 0) && has_strip(&window, 2));
    window.click("light_source colour key 1");
    window.click("Curves");
    assert!(has_strip(&window, 0) && has_strip(&window, 2));
}

#[test]
fn a_crowded_track_gets_only_the_bars_and_lines_that_there_is_room_for() {
    let keys: String = (1..=2000).map(|key| format!("To ({}, {})\n", f64::from(key) / 2000.0, key % 2)).collect();
    let mut window = Window::on(&[("scene.pov", &format!("sphere {{ 0, 1 translate From (0, 0) {keys} }}"))]);
    window.click("Track of sphere translate");
    let count = |words| window.harness.query_all_by_label_contains(words).count();
    assert!((100..300).contains(&count("End of sphere translate key")) && (1..40).contains(&count(" ms")));
    assert!(window.shows("0 to 2 ms") && window.harness.query_by_label("End of sphere translate key 1").is_some());
}
