//! Changing and keying properties in the inspector.

use crate::window::{HEAD, Window, selecting};
use crate::{evaluate, repository_file};
use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use kinora_base::Content;
use kinora_editor::document::Document;
use kinora_editor::{Preview, Session};
use kinora_lang::Setup;
use kinora_syntax::{Properties, PropertyPath};
use std::path::Path;

#[test]
fn a_shapes_numbers_transforms_and_surface_are_written_as_by_hand() {
    let mut window = selecting("sphere", "sphere {\n  <0, 0, 5> 1 // a ball\n}\n");
    for (field, value) in [("sphere radius", "0,5"), ("Position y", "2"), ("Rotation z", "30"), ("Scaling", "2")] {
        window.fill(field, value);
        window.settle();
    }
    window.fill("Pivot x", "1");
    window.fill("pigment colour x", "0.8");
    window.fill("pigment filter", "0.9");
    window.click("Finish");
    window.fill("finish specular", "0.4");
    window.click("Add to sphere");
    window.click("Add no_shadow");
    let expected = "sphere {
  <0, 0, 5> 0.5 // a ball
  no_shadow
  pigment { rgb <0.8, 0, 0> filter 0.9 }
  finish { specular 0.4 }
  translate <-1, 0, -5>
  scale 2
  rotate <0, 0, 30>
  translate <1, 0, 5>
  translate <0, 2, 0>
}
";
    assert_eq!(window.body(), expected);
    window.click("sphere no_shadow");
    assert_eq!(window.body(), expected.replace("  no_shadow\n", ""));
}

#[test]
fn a_drag_of_a_value_that_is_not_written_yet_is_one_step_of_undo() {
    let scene = "sphere { 5*z, 1 }\n";
    let mut window = selecting("sphere", scene);
    window.drag(window.middle_of("Position x"), vec2(80.0, 0.0));
    let moved = window.session().document.tree(0).transforms(1).next().unwrap().value.vector().unwrap();
    assert!(moved.x > 0.5 && moved.y == 0.0, "{}", window.text());
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.body(), scene);
}

#[test]
fn a_first_key_starts_at_the_playhead_and_a_change_sets_the_next() {
    let mut window = selecting("light_source", "light_source { <1, 2, 3> rgb <1, 1, 1> }\n");
    window.step_frames(10);
    window.click("Key light_source colour");
    window.fill("light_source colour y", "0.5");
    window.step_frames(15);
    window.click("Swatch of light_source colour");
    window.fill("Hex colour", "0000ff");
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.body(), "light_source { <1, 2, 3> rgb From (0.4, <1, 0.5, 1>) To (1, <0, 0, 1>) }\n");
    window.click("Key light_source colour");
    assert!(window.body().contains("From (0.4, <1, 0.5, 1>) To (0.4, <1, 0.5, 1>)"));
    window.right_click("Key light_source colour");
    window.click("Delete all its keys");
    assert_eq!(window.body(), "light_source { <1, 2, 3> rgb <1, 0.5, 1> }\n");
}

#[test]
fn an_expression_is_shown_and_typed_over_and_a_broken_one_is_refused() {
    let mut window = selecting("cylinder", "#declare R = 2;\ncylinder { 0 y R/4 translate 5*z }\n");
    assert_eq!(window.harness.get_by_label("cylinder radius").value().as_deref(), Some("R/4"));
    window.fill("cylinder radius", "-1 + R");
    window.fill("Position x", "R*2");
    let expected = "#declare R = 2;\ncylinder { 0 y, -1 + R translate <R*2, 0, 5> }\n";
    assert_eq!(window.body(), expected);
    window.fill("cylinder radius", "1 } box { 0, 1");
    assert!(window.body() == expected && window.shows("is not one whole value"));
}

#[test]
fn inherited_values_are_shown_and_kept_when_another_part_changes() {
    let declared = "#declare T = texture { pigment { rgb <0.2, 0.4, 0.6> } finish { diffuse 0.9 } }\n";
    let mut window = selecting("sphere", &format!("{declared}sphere {{ 5*z, 1 texture {{ T }} }}\n"));
    window.click("Finish");
    assert_eq!(window.harness.get_by_label("finish diffuse").value().as_deref(), Some("0.9"));
    window.fill("pigment transmit", "0.5");
    assert!(
        window.body().ends_with("texture { T } pigment { rgb <0.2, 0.4, 0.6> transmit 0.5 } }\n"),
        "{}",
        window.text()
    );
}

#[test]
fn a_title_keeps_its_quotes_and_fades_in_with_two_clicks() {
    let mut window = selecting("cel Title", "cel {\n  text \"Title\"\n  fill rgb 1\n}\n");
    window.click("Fade in");
    window.fill("cel text", r#"Say "hi" \n C:\new"#);
    window.click("Choose cel font");
    window.click("Serif");
    window.click("cel align");
    window.click("left");
    let expected = r#"cel {
  text "Say \"hi\" \\n C:\\new"
  font "timrom.ttf"
  align left
  fill rgb 1
  opacity From (0, 0) To (1, 1)
}
"#;
    assert_eq!(window.body(), expected);
    assert_eq!(window.harness.get_by_label("cel text").value().as_deref(), Some(r#"Say "hi" \n C:\new"#));
}

#[test]
fn a_keys_repeat_a_sound_and_a_walk_have_fields() {
    let mut window = selecting("sphere", "sphere { 5*z, 1 translate From (0, 0) To (1, y) }\n");
    window.click("sphere translate key 1");
    window.fill("Repeat of motion", "3");
    assert!(window.body().contains("From (0, 0) Using (\"\", 1, 3, \"\") To (1, y)"));

    let beat = repository_file("examples/beat.wav");
    let sound = format!("sound {{ {} }}\n", kinora_syntax::quote(&beat.display().to_string()));
    let mut window = Window::on(&[("scene.pov", &format!("{HEAD}{sound}"))]);
    window.fill("sound gain", "-6");
    assert_eq!(window.body(), sound.replace(" }", " gain -6 }"));

    let mut window = selecting("Stroll", WALKER);
    window.click("Add to walk");
    window.click("Add stride");
    window.fill("walk stride", "0.3");
    assert!(window.body().contains("path { 0, 4*z } stride 0.3 }"), "{}", window.text());
}

const WALKER: &str = "#declare Legs = rig { joint \"hip\" { y }
  joint \"a\" { <1, 0.5, 0.3> parent \"hip\" } joint \"left\" { x parent \"a\" }
  joint \"b\" { <-1, 0.5, 0.3> parent \"hip\" } joint \"right\" { -x parent \"b\" } }
#declare Stroll = rig { Legs walk { feet { \"left\", \"right\" } path { 0, 4*z } } }\n";

/// Lists the paths of all that can be added, each with whether it is shown as a default.
fn additions(properties: &Properties, path: &PropertyPath, found: &mut Vec<(PropertyPath, bool)>) {
    found.extend(properties.offered.iter().map(|word| ([&path[..], &[(word.name, 0)]].concat(), false)));
    for property in &properties.list {
        found.extend(property.tokens.is_none().then(|| (property.path.clone(), true)));
        property.inner.iter().for_each(|inner| additions(inner, &property.path, found));
    }
}

#[test]
fn all_that_is_offered_evaluates_and_a_default_changes_nothing() {
    let mut faults = Vec::new();
    for block in [
        "cylinder { 0, y, 1 pigment { } finish { } interior { } }",
        "union { sphere { 0, 1 } #if (0) no_shadow #end }",
        "text { ttf \"timrom.ttf\" \"a\" 1, 0 texture { } }",
        "light_source { y rgb 1 }",
        "camera { }",
        "cel { text \"a\" }",
        "fog { rgb 1 distance 1 }",
        "global_settings { radiosity { } }",
        WALKER,
    ] {
        let text = format!("{HEAD}{block}");
        let document = Document::untitled(Path::new("/scene.pov"), text.as_bytes(), Default::default());
        let last = document.tree(0).blocks().iter().rposition(|block| block.parent.is_none()).unwrap();
        let (id, mut paths) = (document.source(0).ids[last], Vec::new());
        let mut session = Session::new(document, Preview::new(Setup::default(), || {}));
        additions(&session.properties(id).unwrap().1, &Vec::new(), &mut paths);
        assert!(!paths.is_empty());
        for (path, is_default) in paths {
            session.add_property(id, &path);
            let new = session.document.tree(0).text().to_owned();
            let is_compared = is_default && matches!(path[0].0, "pigment" | "finish" | "radiosity");
            match evaluate(&new) {
                _ if new == text => faults.push(format!("{path:?} is not added to {block}")),
                Err(error) => faults.push(format!("{new}: {}", error.message)),
                Ok(scene)
                    if is_compared
                        && block.contains(path[0].0)
                        && scene.digest() != evaluate(&text).unwrap().digest() =>
                {
                    faults.push(format!("{path:?} has another default in {block}"));
                }
                Ok(_) => {}
            }
            session.document.undo();
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn with_auto_key_a_changed_value_sets_off_from_where_that_began() {
    let mut window = selecting("sphere", "sphere { 5*z, 1 }\n");
    window.step_frames(10);
    window.click("Auto-key");
    window.step_frames(15);
    window.fill("sphere radius", "2");
    assert_eq!(window.body(), "sphere { 5*z, From (0.4, 1) To (1, 2) }\n");
}

#[test]
fn an_effects_numbers_and_colours_have_diamonds_and_take_expressions() {
    let mut window = selecting("cel Hi", "cel { text \"Hi\" fx spin { 90 } }\n");
    window.step_frames(25);
    window.click("Key spin angle");
    window.step_frames(25);
    window.fill("spin angle", "-45");
    window.fill("spin pivot x", "1/4");
    assert_eq!(window.body(), "cel { text \"Hi\" fx spin { From (1, 90) To (2, -45) pivot <1/4, 0.5> } }\n");

    let mut window = selecting("cel Hi", "cel { text \"Hi\" fx extrude { 0.1 } }\n");
    window.click("extrude color");
    window.click("Key extrude color");
    assert!(window.body().contains("0.1 color rgb From (0, 0.5) To (0, 0.5) }"), "{}", window.text());
    window.click("Remove");
    assert_eq!(window.body(), "cel { text \"Hi\" }\n");
}

#[test]
fn a_pivot_takes_keys() {
    let mut window = selecting("box", "box { -1, 1 rotate 90*y translate 5*z }\n");
    window.click("Key Pivot");
    window.step_frames(25);
    window.fill("Pivot x", "-1");
    let pivot = "#local Pivot = From (0, <0, 0, 0>) To (1, <-1, 0, 0>);";
    let moves = "translate -Pivot rotate 90*y translate Pivot translate 5*z";
    assert_eq!(window.body(), format!("box {{ -1, 1 {pivot} {moves} }}\n"));
    assert_eq!(
        window.session().grip(kinora_syntax::TransformKind::Rotate).unwrap().centre.to_array(),
        [-1.0, 0.0, 5.0]
    );
    assert!(window.shows("box Pivot key 1") && !window.shows("Position 2"));
}

#[test]
fn a_colour_is_picked_by_its_hue() {
    let mut window = selecting("light_source", "light_source { 0 rgb <1, 0, 0> }\n");
    window.click("Swatch of light_source colour");
    assert_eq!(window.session().document.revision(), 0);
    window.click("Hue");
    assert_eq!(window.body(), "light_source { 0 rgb <0, 1, 1> }\n");
}

#[test]
fn the_inspector_keeps_its_width() {
    let mut window = Window::on(&[("a.pov", "cel { text \"Hi\" font \"timrom.ttf\" }\n")]);
    let before = window.middle_of("Viewport");
    window.click("cel Hi");
    window.harness.run_steps(20);
    assert_eq!(window.middle_of("Viewport"), before);
}

#[test]
fn an_inherited_pattern_and_a_models_colours_are_not_shown_as_black() {
    let crane = repository_file("examples/crane.glb");
    let model = format!("model {{ // Crane\n  {}\n}}\n", kinora_syntax::quote(&crane.display().to_string()));
    let mut window = selecting("Crane", &model);
    window.click("Make it one colour");
    assert_eq!(window.body(), model.replace("\n}", "\n  pigment { rgb 0.7 }\n}"));

    let declared = "#declare T = texture { pigment { checker rgb 1 rgb x } }\n";
    let mut window = selecting("sphere", &format!("{declared}sphere {{ 5*z, 1 texture {{ T }} }}\n"));
    assert!(!window.shows("Swatch of pigment colour"));
    window.click("Make it one colour");
    assert!(window.body().ends_with("texture { T } pigment { rgb 0.7 } }\n"), "{}", window.text());
    assert!(window.shows("Swatch of pigment colour"));
}
