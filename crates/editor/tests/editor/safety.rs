//! Work is never lost, and the window never freezes.

use crate::window::Window;
use crate::{SCENE, SVG};
use eframe::egui::{Key, Modifiers};
use std::fs;

fn with_unsaved_key() -> Window {
    let mut window = Window::on(&[("scene.pov", SCENE)]);
    window.click("sphere");
    window.click("Add translate key");
    window
}

#[test]
fn an_error_keeps_the_last_picture_and_other_programs_edits_reload() {
    let mut window = Window::on(&[("scene.pov", SCENE)]);
    assert_eq!(fs::read_dir(window.folder.path()).unwrap().count(), 1, "opening wrote a file");
    fs::write(window.path("scene.pov"), SCENE.replace("pigment", "pigmint")).unwrap();
    window.wait_until(|window| window.shows("scene.pov, line 7"));
    assert_eq!(window.session().status.shown.as_ref().unwrap().revision, 0);
}

#[test]
fn a_save_elsewhere_and_edits_here_overwrite_neither_without_asking() {
    let (mut window, theirs) = (with_unsaved_key(), format!("{SCENE}// theirs\n"));
    fs::write(window.path("scene.pov"), &theirs).unwrap();
    window.wait_until(|window| window.shows("Changed on disk"));
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.text().contains("From") && window.saved("scene.pov") == theirs);
    window.click("OK");
    window.click("Load theirs");
    assert_eq!(window.text(), theirs);
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.text().contains("From"));
}

#[test]
fn unsaved_work_is_asked_about_and_survives_a_crash() {
    let mut window = with_unsaved_key();
    let keyed = window.text().to_owned();
    window.press(Modifiers::COMMAND, Key::Q);
    window.click("Cancel");
    window.wait_until(|window| {
        let kept = fs::read_dir(window.path("state/unsaved")).into_iter().flatten().flatten();
        kept.into_iter().any(|file| file.path().extension().is_some_and(|kind| kind == "json"))
    });
    window.crash("scene.pov");
    window.click("Recover changes");
    assert_eq!((window.text(), &*window.saved("scene.pov")), (&*keyed, SCENE));
    window.press(Modifiers::COMMAND, Key::W);
    window.click("Discard changes");
    assert_eq!(fs::read_dir(window.path("state/unsaved")).unwrap().count(), 0);
}

#[test]
fn a_recovery_file_of_format_version_1_opens() {
    let mut window = Window::on(&[("scene.pov", SCENE)]);
    let (scene, text) = (window.path("scene.pov"), format!("{SCENE}// unsaved\n"));
    let name = kinora_base::Digest::of_bytes(scene.as_os_str().as_encoded_bytes());
    let file = serde_json::json!({ "has_home": true, "scene": scene.to_str(), "texts": [[scene.to_str(), text]] });
    fs::create_dir_all(window.path("state/unsaved")).unwrap();
    fs::write(window.path(&format!("state/unsaved/{name}.json")), file.to_string()).unwrap();
    window.crash("scene.pov");
    window.click("Recover changes");
    assert_eq!(window.text(), text);
    assert!(window.session().document.has_file());
}

#[test]
fn saving_in_another_folder_takes_the_scenes_files_along_and_leaves_the_old_alone() {
    let scene = "#include \"./part.inc\"\ncel { \"dot\" }\n";
    let mut window = Window::on(&[("scene.pov", scene), ("part.inc", SCENE), ("dot.svg", SVG)]);
    window.click("sphere");
    window.click("Add translate key");
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.fill("File name", "other/copy.pov");
    window.settle();
    assert_eq!(["scene.pov", "other/dot.svg", "part.inc"].map(|name| window.saved(name)), [scene, SVG, SCENE]);
    assert!(window.saved("other/part.inc").contains("translate From") && window.session().status.error.is_none());
}

#[test]
fn an_endless_loop_gives_way_to_the_next_edit() {
    let endless = "#declare I = 0;\n#while (I >= 0) #declare I = I + 1; #end\n";
    let mut window = Window::new(&[("scene.pov", endless)], Some("scene.pov"));
    window.wait_until(|window| window.shows("scene.pov, line 2"));
    fs::write(window.path("scene.pov"), SCENE).unwrap();
    window.settle();
    assert!(window.shows("Marker of light_source"));
}

#[test]
fn a_scene_with_its_own_use_for_a_key_word_is_not_broken_by_a_key() {
    let mut window = Window::on(&[("scene.pov", &format!("{SCENE}#declare From = 1; #declare To = From;\n"))]);
    window.click("sphere");
    window.click("Add translate key");
    assert!(
        window.text().contains("#declare From_ = 1; #declare To_ = From_;")
            && window.text().contains("translate From (")
    );
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.text().ends_with("#declare From = 1; #declare To = From;\n"));

    let scene = format!("{SCENE}#declare From = 1; #include \"part.inc\"\n");
    let mut window = Window::on(&[("scene.pov", &scene), ("part.inc", "#declare Twice = 2 * From;")]);
    window.click("sphere");
    window.click("Add translate key");
    assert!(window.text() == scene && window.shows("scene.pov declares From"));
}
