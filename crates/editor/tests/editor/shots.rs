//! The strip of shots, and keys and objects within shots.

use crate::window::Window;
use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

const FILM: &str = "\
// FRAME_RATE 10
#version 3.7;
global_settings { assumed_gamma 1 }

#shot (\"Day\", 4)
  background { rgb 1 }
#end

#shot (\"Night\", 6)
  background { rgb 0 }
  sphere { -9*z, 1 translate From (1, 0) To (3, x) }
#end
";

fn shots(window: &Window) -> Vec<(String, f64)> {
    let list = window.session().shots();
    list.timeline.shots().iter().map(|placed| (placed.shot.name.clone(), placed.seconds())).collect()
}

#[test]
fn shots_are_trimmed_reordered_renamed_and_deleted() {
    let mut window = Window::on(&[("a.pov", FILM)]);
    window.drag_in_time("End of shot Day", 1.0);
    assert_eq!(window.text(), FILM.replace("\"Day\", 4", "\"Day\", 5"));
    window.drag_in_time("Shot Night", -6.0);
    window.choose("Shot Day", "Rename shot");
    window.fill("New name", "A \"new\" day");
    assert_eq!(shots(&window), [("Night".into(), 6.0), ("A \"new\" day".into(), 5.0)]);
    window.choose("Shot Night", "Rename shot");
    window.fill("New name", "A \"new\" day");
    assert!(window.shows("Another shot is called"));
    window.click("Shot Night");
    window.press(Modifiers::NONE, Key::Delete);
    window.settle();
    assert!(shots(&window).len() == 1 && window.session().status.error.is_none());
    (0..4).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.text(), FILM);
}

#[test]
fn a_dissolve_is_set_lengthened_and_seen() {
    let mut window = Window::on(&[("a.pov", FILM)]);
    window.choose("Shot Night", "Dissolve");
    window.drag_in_time("End of the transition into Night", 1.5);
    window.has("#shot (\"Night\", 6, dissolve 2)");
    window.fill("Frame", "46");
    window.settle();
    assert_eq!(window.session().status.shown.as_ref().unwrap().image.rgb[..3], [191; 3]);
    window.wait_until(|window| window.session().status.shown.as_ref().unwrap().is_finished);
    assert_eq!(window.session().status.shown.as_ref().unwrap().image.rgb[..3], [191; 3]);
    window.choose("Shot Night", "Cut");
    assert_eq!(window.text(), FILM);
}

#[test]
fn keys_and_new_objects_in_a_shot_have_the_movies_times() {
    let mut window = Window::on(&[("a.pov", FILM)]);
    let label = "sphere translate key 1";
    assert!(window.middle_of(label).distance(window.at_time(6.0, label)) < 1.0);
    window.click(label);
    assert_eq!(window.session().frame, 41);
    window.settle();
    window.fill("End time", "9");
    window.has("From (1, 0) To (5, x)");
    window.fill("Frame", "61");
    window.settle();
    window.click("Add");
    window.click("Torus");
    window.settle();
    window.click("Add rotate key");
    let night = window.text().split("\"Night\"").nth(1).unwrap();
    assert!(
        night.contains("\n  torus {\n    0.5") && night.contains("rotate From (2, ") && night.ends_with("  }\n#end\n")
    );
    assert!(!window.text().contains("ANIMATION"), "{}", window.text());
}

#[test]
fn a_split_keeps_the_motion() {
    let mut window = Window::on(&[("a.pov", FILM)]);
    window.fill("Frame", "61");
    window.press(Modifiers::COMMAND, Key::K);
    window.settle();
    assert_eq!(shots(&window)[1..], [("Night".into(), 2.0), ("Night 2".into(), 4.0)]);
    window.has("From (-1, 0) To (1, x)");
    assert!((window.session().snapshot().unwrap().nodes[0].boxes[0].centre().x - 0.5).abs() < 1e-6);
}

#[test]
fn a_new_scene_gets_shots_with_cameras_of_their_own() {
    let mut window = Window::on_new_scene();
    let fresh = window.text().to_owned();
    window.click("Add to Shots");
    window.settle();
    assert_eq!(shots(&window), [("Shot 1".into(), 3.0), ("Shot 2".into(), 3.0)]);
    window.has("#shot (\"Shot 2\", 3)\n  camera {\n    location");
    let status = &window.session().status;
    assert!(window.session().frame == 76 && status.error.is_none() && status.warnings.is_empty());
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.text(), fresh);
}

#[test]
fn shots_of_loops_and_includes_are_listed_with_their_keys() {
    let scene = "#macro Ball() sphere { 4*z, 1 scale From (0, 1) To (0.04, 2) } #end\n#include \"shots.inc\"\n";
    let many = "#for (I, 1, 200) #shot (str(I, 0, 0), 0.04) #end #end\n#shot (\"Last\", 2) Ball() #end\n";
    let mut window = Window::on(&[("a.pov", scene), ("shots.inc", many)]);
    window.wait_until(|window| window.shows("Shot Last"));
    assert_eq!((shots(&window).len(), window.session().rows()[0].shot), (201, Some(200)));
    window.drag_in_time("End of shot Last", -1.0);
    window.wait_until(|window| shots(window)[200].1 == 1.0);
    assert_eq!(window.harness.query_all_by_label_contains("End of shot").count(), 1);
}

#[test]
fn an_old_scene_that_is_split_keeps_every_frame() {
    let scene = "// ANIMATION 2000\ncamera { location <9*clock, 0, -8> translate From (0.1, 0) To (0.9, y) }\n\
                 sphere { clock*z, 1 translate From (0, 0) To_Using (1, x, \"smooth\") }\n";
    let mut window = Window::on(&[("a.pov", scene)]);
    let places = |window: &mut Window| {
        ["1", "21", "37", "50"].map(|frame| {
            window.fill("Frame", frame);
            window.settle();
            Vec::from_iter(window.session().snapshot().unwrap().nodes.iter().map(|node| node.boxes[0].centre()))
        })
    };
    let before = places(&mut window).concat();
    window.fill("Frame", "21");
    window.press(Modifiers::COMMAND, Key::K);
    assert_eq!(shots(&window), [("Shot 1".into(), 0.8), ("Shot 2".into(), 1.2)]);
    let after = places(&mut window).concat();
    assert!(after.len() == 8 && before.iter().zip(&after).all(|(a, b)| a.distance(*b) < 1e-5), "{}", window.text());
}

#[test]
fn an_object_is_put_in_all_shots_and_back_with_its_keys_at_the_same_times() {
    let mut window = Window::on(&[("a.pov", FILM)]);
    window.click("sphere translate key 1");
    window.settle();
    window.choose("sphere", "Put in all shots");
    window.has("\nsphere { -9*z, 1 translate From (5, 0) To (7, x) }\n\n#shot (\"Day\"");
    window.settle();
    window.choose("sphere", "Put in this shot only");
    assert_eq!(window.text(), FILM);
    window.fill("Frame", "1");
    window.click("This is in Night. Go there");
    assert_eq!(window.session().frame, 41);
}

#[test]
fn the_list_has_only_the_titles_of_the_playing_shot() {
    let mut window = Window::on(&[("a.pov", &FILM.replace("rgb 0 }", "rgb 0 } cel { text \"Dusk\" }"))]);
    assert!(!window.shows("cel Dusk"));
    window.click("Shot Night");
    window.settle();
    assert!(window.shows("cel Dusk"));
}

#[test]
fn the_inspector_shows_the_settings_of_the_shot_that_is_playing() {
    let film = FILM.replace("background { rgb 0 }", "fog { rgb 1 distance 9 }");
    let mut window = Window::on(&[("a.pov", &film)]);
    assert!(window.shows("Add fog") && !window.shows("Add background"));
    window.fill("Frame", "50");
    window.settle();
    assert!(window.shows("Add background") && !window.shows("Add fog"));
}

#[test]
fn keys_outside_the_shots_stay_with_the_shots_that_they_play_in() {
    let film = |day: &str, [a, b, c]: [&str; 3]| {
        format!(
            "box {{ 0, 1 rotate From (1, 0) To (4, y) translate From ({a}, 0) To ({b}, x) To ({c}, y) }}\n{}",
            FILM.replace("\"Day\", 4", &format!("\"Day\", {day}"))
        )
    };
    let first = film("4", ["3", "4", "7"]);
    let mut window = Window::on(&[("a.pov", &first)]);
    for (by, expected) in [(1.0, film("5", ["3", "5", "8"])), (-2.0, film("2", ["2", "2", "5"]))] {
        window.drag_in_time("End of shot Day", by);
        assert_eq!(window.text(), expected);
        window.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(window.text(), first);
    }
    for (action, expected) in [
        ("Add a shot after", "From (3, 0) To (7, x) To (10, y)"),
        ("Duplicate shot", "From (3, 0) To (8, x) To (11, y)"),
        ("Delete shot", "From (0, 0) To (0, x) To (3, y)"),
    ] {
        window.choose("Shot Day", action);
        assert!(window.text().contains(&format!("To (4, y) translate {expected}")), "{}", window.text());
        window.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(window.text(), first);
    }
}
