//! Keying a scene from start to end.

use crate::SCENE;
use crate::window::Window;
use eframe::egui::{Key, Modifiers, vec2};

/// Returns the mean column of the red pixels of a PPM file.
fn red_column(file: &[u8], [width, height]: [usize; 2]) -> f64 {
    let pixels = file[file.len() - 3 * width * height..].as_chunks::<3>().0.iter().enumerate();
    let columns: Vec<_> = pixels.filter(|(_, pixel)| pixel[0] > 100).map(|(at, _)| (at % width) as f64 + 0.5).collect();
    columns.iter().sum::<f64>() / columns.len() as f64
}

#[test]
fn a_scene_is_opened_keyed_played_saved_reopened_and_exported() {
    let mut window = Window::beside(&[("scene.pov", SCENE)]);
    let scene = window.path("scene.pov").display().to_string();
    window.click("Open a scene…");
    window.fill("File name", &scene);
    window.settle();
    window.fill("Duration", "2000");
    window.fill("Frame rate", "5");

    window.click("Viewport");
    window.wait_until(|window| window.shows("sphere  ·  scene.pov"));
    window.click("Add translate key");
    for (field, value) in [("Start time", "400"), ("End time", "1600"), ("From x", "-2"), ("To x", "2")] {
        window.fill(field, value);
    }
    window.click("Motion clock");
    window.click("Accelerated");
    window.fill("Strength of motion", "2");
    window.click("Add scale key");
    window.click("Delete key");

    window.click("Marker of light_source");
    window.click("Add rotate key");
    window.fill("End time", "2000");
    window.click("Motion clock");
    window.click("Decelerated");
    window.click("camera");
    window.click("Add translate key");
    for (field, value) in [("End time", "1000"), ("To x", "0"), ("To y", "0.5")] {
        window.fill(field, value);
    }

    window.click("Next frame");
    assert_eq!(window.session().frame, 2);
    window.click("Loop");
    window.click("Play or pause");
    window.wait_until(|window| window.session().playback.is_none());
    assert_eq!(window.session().frame, 10);

    assert_eq!(window.saved("scene.pov"), SCENE);
    window.press(Modifiers::COMMAND, Key::S);
    let expected = r#"// ANIMATION 2000
// FRAME_RATE 5
// My first scene
#version 3.7;
#include "AutoClck.mcr"
camera { location <0, 0, -8> look_at 0
  translate From (0, <0, 0, 0>) Using ("", 1, 1, "") To (0.5, <0, 0.5, 0>) }
light_source { <3, 2, -1> rgb 1
  rotate From (0, <0, 0, 0>) Using ("D", 1, 1, "") To (1, <0, 90, 0>) } // the key light
sphere {
	0, 1   /* keep me */
	pigment { rgb <1, 0, 0> } finish { ambient 1 }
	translate From (0.2, <-2, 0, 0>) Using ("A", 2, 1, "") To (0.8, <2, 0, 0>)
}
"#;
    assert_eq!(window.saved("scene.pov"), expected);

    window.press(Modifiers::COMMAND, Key::W);
    window.click("scene.pov");
    window.settle();
    window.click("sphere translate key 1");
    assert_eq!(window.session().key_times(window.session().key.unwrap()), Some([0.2, 0.8]));

    window.click("Export film");
    window.fill("Width", "64");
    window.click("PPM");
    window.wait_until(|window| window.shows("for 10 frames."));
    window.click("Start export");
    window.wait_until(|window| window.shows("Wrote 10 frames"));
    for frame in 1..=10 {
        let share = ((f64::from(frame - 1) / 9.0 - 0.2) / 0.6).clamp(0.0, 1.0).powi(3);
        let expected = 32.0 + 64.0 * (4.0 * share - 2.0) / 8.0 / 1.33;
        let column = red_column(&std::fs::read(window.path(&format!("scene{frame:06}.ppm"))).unwrap(), [64, 48]);
        assert!((column - expected).abs() < 0.6, "frame {frame}: {column}, not {expected}");
    }
    assert!(window.saved("scene-to-gif.sh").contains("scene000010.ppm"));
}

#[test]
fn a_drag_with_auto_key_is_one_key_and_one_step_of_undo() {
    let mut window = Window::on(&[("scene.pov", SCENE)]);
    window.click("sphere");
    window.click("Auto-key");
    window.click("Last frame");
    window.settle();
    window.drag(window.middle_of("Viewport") + vec2(50.0, 0.0), vec2(60.0, 25.0));
    let moved = window.session().document.tree(0).tracks()[0].value_at(1.0).unwrap();
    assert!(moved[0] > 0.5 && moved[1..] == [0.0, 0.0], "{}", window.text());
    let keyed = window.text().to_owned();

    window.settle();
    window.drag(window.middle_of("End of sphere translate key 1"), vec2(-200.0, 0.0));
    let end = window.session().key_times(window.session().key.unwrap()).unwrap()[1];
    assert!(end < 0.9 && (end * 99.0 - (end * 99.0).round()).abs() < 1e-3, "{end} is no frame's clock");
    window.click("Curves");
    window.drag(window.middle_of("Bézier handle 1"), vec2(20.0, 30.0));
    window.has("Using (\"cubic-bezier(0.");

    (0..2).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.text(), keyed);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.text(), SCENE);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(window.text(), keyed);
}

#[test]
fn copies_made_by_a_macro_in_an_include_are_keyed_together() {
    let posts = "#macro Post(X)\r\n  box { -0.3, 0.3 translate X*x }\r\n#end\r\n";
    let scene = "camera { location -8*z }\n#include \"posts.inc\"\n#for (I, 1, 3) Post(I) #end\n";
    let mut window = Window::on(&[("scene.pov", scene), ("posts.inc", posts)]);
    window.click("Post");
    assert!(window.shows("the macro Post: a key will move all 3 copies"));
    window.click("Add rotate key");
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.saved("posts.inc").contains("0.3 rotate From (0, <0, 0, 0>)"));
    assert!(window.saved("scene.pov").starts_with("// ANIMATION 4000\n#include \"AutoClck.mcr\"\n"));
    window.press(Modifiers::COMMAND, Key::Z);
    window.press(Modifiers::COMMAND, Key::S);
    assert_eq!([window.saved("scene.pov"), window.saved("posts.inc")], [scene, posts]);
}
