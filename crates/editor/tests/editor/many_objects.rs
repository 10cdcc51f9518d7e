//! Changing a property of many objects at once.

use crate::window::{HEAD, Window};
use eframe::egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;
use kinora_base::Gamma;
use kinora_editor::document::Document;
use kinora_editor::session::{Change, Entry, value_at};
use kinora_editor::{Preview, Session};
use kinora_lang::Setup;
use kinora_syntax::{Properties, Property};
use std::path::Path;

/// Opens a film, and selects these rows of its list. The last is the active one.
fn selecting(labels: &[&str], body: &str) -> Window {
    let mut window = Window::on(&[("scene.pov", &format!("{HEAD}{body}"))]);
    labels.iter().for_each(|label| window.click_at(window.middle_of(label), Modifiers::COMMAND));
    assert_eq!(window.session().selected().len(), labels.len());
    window
}

const OBJECTS: &str = "\
light_source { <1, 2, 3> rgb 1 spotlight radius 20 }
cylinder { 0, y, 1 texture { pigment { srgbt <1, 0, 0, 0.5> } } translate 4*x }
box { 0, 1 translate -y rotate 30*z translate y }
sphere { 0, 1 pigment { rgb <0, 1, 0> } translate <-4, 0, 5> }
";

#[test]
fn a_shared_property_changes_in_all_objects_as_one_step_of_undo() {
    let mut window = selecting(&["light_source", "cylinder", "box", "sphere"], OBJECTS);
    for (field, value) in [("sphere radius", "0.5"), ("Position y", "2"), ("pigment colour z", "0.214")] {
        window.fill(field, value);
        window.settle();
    }
    let expected = "\
light_source { <1, 2, 3> rgb 1 spotlight radius 20 }
cylinder { 0, y, 0.5 texture { pigment { srgbt <0, 1, 0.5, 0.5> } } translate <4, 2, 0> }
box { 0, 1 pigment { rgb <0, 1, 0.214> } translate -y rotate 30*z translate y translate <0, 2, 0> }
sphere { 0, 0.5 pigment { rgb <0, 1, 0.214> } translate <-4, 2, 5> }
";
    assert_eq!(window.body(), expected);
    (0..3).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.body(), OBJECTS);
}

const PAIR: &str = "box { 0, 1 translate <1, 2, 3> }\nsphere { 0, 1 translate <4, 5, 6> }\n";

#[test]
fn a_dragged_position_moves_all_by_as_much_and_a_value_is_copied_by_its_label() {
    let mut window = selecting(&["box", "sphere"], PAIR);
    window.drag(window.middle_of("Position x"), vec2(100.0, 0.0));
    window.settle();
    let middles = window.session().snapshot().unwrap().nodes.iter().map(|node| node.boxes[0].centre().x);
    let [cube, ball] = Vec::from_iter(middles)[..] else { panic!("{}", window.text()) };
    assert!(ball > 4.5 && (ball - cube - 2.5).abs() < 1e-4, "{}", window.text());
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.body(), PAIR);

    window.right_click_at(window.harness.get_by_label("Position x").rect().left_center() - vec2(40.0, 0.0));
    window.click("Copy to all selected");
    assert_eq!(window.body(), PAIR.replace("<1, 2, 3>", "<4, 5, 6>"));
}

#[test]
fn a_diamond_keys_each_object_at_its_own_value() {
    let mut window = selecting(&["box", "sphere"], PAIR);
    window.click("Key Position");
    window.step_frames(25);
    window.fill("Position z", "0");
    let expected = "box { 0, 1 translate From (0, <1, 2, 3>) To (1, <1, 2, 0>) }\n\
        sphere { 0, 1 translate From (0, <4, 5, 6>) To (1, <4, 5, 0>) }\n";
    assert_eq!(window.body(), expected);
    window.click("Key Position");
    window.press(Modifiers::SHIFT, Key::ArrowLeft);
    window.click("Key Position");
    assert_eq!(window.body(), PAIR);
}

#[test]
fn a_setting_is_added_to_all_and_removed_from_all_and_an_expression_is_left_out() {
    let pair = PAIR.replace("<1, 2, 3>", "vrotate(x, 30*y)");
    let mut window = selecting(&["box", "sphere"], &pair);
    window.click("Add to sphere");
    window.click("Add no_shadow");
    assert_eq!(window.body(), pair.replace("0, 1 ", "0, 1 no_shadow "));
    window.click("sphere no_shadow");
    window.fill("Position x", "0");
    assert_eq!(window.body(), pair.replace("<4", "<0"));
    assert!(window.shows("That left out 1 object"));
}

#[test]
fn titles_fade_together_and_share_their_effects() {
    let titles = "cel { // One\n  text \"1\" fx zoom { 2 }\n}\ncel { // Two\n  text \"2\" fx zoom { 3 }\n}\n";
    let mut window = selecting(&["One", "Two"], titles);
    window.click("Fade in");
    window.settle();
    window.fill("zoom k", "0.5");
    let body = window.body();
    let counts = ["opacity From (0, 0) To (1, 1)", "zoom { 0.5 }"].map(|text| body.matches(text).count());
    assert_eq!(counts, [2, 2], "{body}");
    window.click("zoom ratio");
    assert_eq!(window.text().matches("ratio").count(), 2, "{}", window.text());
    window.click("Remove");
    assert!(!window.body().contains("fx"));
    window.click("Add effect");
    window.harness.get_by_label_contains(kinora_cel::effects::GROUPS[0].title).click();
    window.harness.run_steps(3);
    window.click("zoom");
    assert_eq!(window.body().matches("fx zoom").count(), 2, "{}", window.text());
}

#[test]
fn a_key_is_added_to_all_objects_and_its_fields_change_all_those_keys() {
    let pair = "box { 0, 1 rotate From (0, 0) To (1, y) }\nsphere { 0, 1 }\n";
    let mut window = selecting(&["sphere", "box"], pair);
    window.click("Add translate key");
    for (field, value) in [("To x", "0"), ("To y", "3"), ("End time", "2")] {
        window.fill(field, value);
    }
    window.click("Motion clock");
    window.click("Accelerated");
    window.fill("Strength of motion", "2");
    window.fill("Repeat of motion", "3");
    let body = window.body();
    let key = "translate From (0, <0, 0, 0>) Using (\"A\", 2, 3, \"\") To (2, <0, 3, 0>)";
    assert!(body.matches(key).count() == 2 && body.contains("rotate From (0, 0) To (1, y)"), "{body}");
    window.click("Delete 2 keys");
    assert_eq!(window.body(), pair);
}

#[test]
fn characters_share_the_settings_of_their_walks() {
    let walker = |name: &str| {
        format!(
            "#declare {name}_Pose = rig {{ Biped_Rig walk {{ Biped_Limbs() stride 0.9 path {{ <0, 0, 0>, <0, 0, 5> }} }} }}\n\
             object {{ // {name}\n  Biped_Body({name}_Pose)\n}}\n"
        )
    };
    let body = format!("#include \"characters.inc\"\n{}{}", walker("Ann"), walker("Bob"));
    let mut window = selecting(&["Ann", "Bob"], &body);
    window.fill("walk stride", "0.5");
    assert_eq!(window.body(), body.replace("0.9", "0.5"));
}

fn flattened(properties: &Properties) -> Vec<Property> {
    let with_inner = |it: &Property| [vec![it.clone()], it.inner.as_ref().map(flattened).unwrap_or_default()].concat();
    properties.list.iter().flat_map(with_inner).collect()
}

#[test]
fn any_field_of_any_object_can_go_to_all_others_and_the_scene_still_evaluates() {
    let text = format!(
        "{HEAD}#declare Red = rgb x;
camera {{ location -9*z look_at 0 }}
light_source {{ y rgb 1 spotlight point_at 0 radius 20 falloff 30 }}
sphere {{ 0, 1 pigment {{ Red }} finish {{ reflection {{ 0.1, 0.3 }} }} scale 2 }}
cone {{ 0, 1, y, 0 open pigment {{ checker rgb 1 rgb 0 scale 2 }} normal {{ bumps 0.3 }} }}
box {{ 0, 1 material {{ texture {{ pigment {{ srgbft <1, 0, 0, 0.1, 0.2> }} }} interior {{ ior 1.3 }} }} }}
torus {{ 2, 1 pigment {{ red 1 green 0.5 filter 0.2 }} rotate From (0, 0) To (1, y) }}
lathe {{ quadratic_spline 3, <0, 0>, <1, 1>, <0, 2> pigment {{ gradient y color_map {{ [0 rgb 0] [1 rgb 1] }} }} }}
sphere_sweep {{ b_spline 4, 0, 1, x, 1, y, 1, z, 1 pigment {{ color rgb 1 }} }}
plane {{ y, 0 pigment {{ rgb From (0, 1) To (1, x) }} }}
text {{ ttf \"timrom.ttf\" \"a\" 1, 0 }}
union {{ sphere {{ 0, 1 }} box {{ 0, 1 }} no_shadow }}
cel {{ text \"a\" fill rgb 1 translate <1, 2> }}
cel {{ circle {{ <1, 2>, 3 }} rotate 30 }}
"
    );
    let document = Document::untitled(Path::new("/scene.pov"), text.as_bytes(), Default::default());
    let source = document.source(0).clone();
    let outermost = source.tree.blocks().iter().zip(&source.ids).filter(|(block, _)| block.parent.is_none());
    let ids = Vec::from_iter(outermost.map(|(_, &id)| id));
    let (mut session, mut faults) = (Session::new(document, Preview::new(Setup::default(), || {})), Vec::new());
    for &id in &ids {
        session.select_many(ids.iter().copied().chain([id]));
        for property in flattened(&session.properties(id).unwrap().1) {
            for (index, field) in property.fields.iter().enumerate().filter(|(_, it)| !value_at(it, 0.0).is_empty()) {
                for change in [Change::Set, Change::Key].map(|make| make(value_at(field, 0.0))) {
                    let entry = Entry { change, component: None, colour_word: field.colour_word, gamma: Gamma::Srgb };
                    session.change_property(id, &property.path, (index, field), &entry);
                    if let Err(error) = crate::evaluate(session.document.tree(0).text()) {
                        faults.push(format!("{:?} {:?}: {error:?}", property.path, entry.change));
                    }
                    session.document.undo();
                    assert_eq!(session.document.tree(0).text(), text);
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
