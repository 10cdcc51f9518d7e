//! Everyday mistakes fare in the editor as they do on the command line.

use crate::SCENE;
use crate::window::Window;
use std::fs;

fn open(name: &str) -> Window {
    Window::at(&format!("{}/../kinora/tests/cli/mistakes/{name}.pov", env!("CARGO_MANIFEST_DIR")))
}

#[test]
fn files_as_people_save_them_give_the_clean_scene() {
    let objects = |name: &str| {
        let window = open(name);
        assert!(window.session().status.error.is_none(), "{name}");
        kinora_base::Content::digest(
            &window.session().snapshot().unwrap().scene.objects.iter().flat_map(|run| run.iter()).collect::<Vec<_>>(),
        )
    };
    let clean = objects("clean");
    for name in [
        "utf8-bom",
        "crlf",
        "latin1-comment",
        "utf16",
        "spaces in name",
        "scène",
        "backslash-include",
        "no-break-space",
    ] {
        assert_eq!(objects(name), clean, "{name}");
    }
}

#[test]
fn warnings_are_shown_with_their_line() {
    for (name, said) in [
        ("wrong-case-include", "ball.inc"),
        ("zero-scale", "zero-scale.pov, line 7"),
        ("zero-normalize", "zero-normalize.pov, line 7"),
        ("divide-by-zero", "divide-by-zero.pov, line 8"),
        ("nan-position", "nan-position.pov, line 7"),
        ("nan-light", "nan-light.pov, line 8"),
        ("nan-colour", "nan-colour.pov, line 7"),
        ("empty", "is empty"),
    ] {
        let window = open(name);
        assert!(window.session().status.shown.is_some() && window.shows(said), "{name}");
    }
}

#[test]
fn faults_are_shown_at_their_line_with_the_places_that_led_there() {
    for (name, lines) in [
        ("endless-while", &[9][..]),
        ("endless-while-objects", &[9]),
        ("macro-recursion", &[10, 12]),
        ("include-self", &[8]),
        ("missing-include", &[7]),
        ("missing-brace", &[9, 7]),
        ("unclosed-comment", &[7]),
        ("huge-array", &[8]),
        ("huge-array-overflow", &[8]),
        ("truncated-png", &[7]),
        ("mesh2-bad-index", &[9]),
        ("zero-cylinder", &[8]),
        ("camera-at-target", &[4]),
    ] {
        let window = open(name);
        assert!(lines.iter().all(|line| window.shows(&format!("{name}.pov, line {line}:"))), "{name}");
    }
}

#[test]
fn a_warning_stays_through_other_edits_and_goes_with_its_cause() {
    let flat = SCENE.replace("0, 1 ", "0, 1 scale <1, 0, 1> ");
    let mut window = Window::on(&[("scene.pov", &flat)]);
    fs::write(window.path("scene.pov"), format!("\n{flat}")).unwrap();
    window.wait_until(|window| window.shows("Warning: scene.pov, line 7"));
    fs::write(window.path("scene.pov"), SCENE).unwrap();
    window.wait_until(|window| window.session().status.warnings.is_empty());
}

#[test]
fn a_missing_file_is_taken_up_once_it_is_there() {
    let mut window = Window::new(&[("scene.pov", "#include \"ball.inc\"\n")], Some("scene.pov"));
    window.wait_until(|window| window.shows("scene.pov, line 1"));
    fs::write(window.path("ball.inc"), SCENE).unwrap();
    window.wait_until(|window| window.session().status.error.is_none() && window.session().status.shown.is_some());
}

#[test]
fn a_scene_may_not_write_outside_its_folder() {
    let outside = tempfile::tempdir().unwrap();
    let path = outside.path().join("note.txt");
    let scene =
        format!("#fopen F \"{}\" write #write (F, 1) #fclose F\n", path.display().to_string().replace('\\', "/"));
    let mut window = Window::new(&[("scene.pov", &scene)], Some("scene.pov"));
    window.wait_until(|window| window.shows("scene.pov, line 1"));
    assert!(window.session().status.error.is_some() && !path.exists());
}

#[test]
fn limits_and_declarations_from_the_command_line_reach_the_preview() {
    let mut window = Window::beside(&[("scene.pov", "#declare A = array[Count];\n")]);
    let limits = kinora_lang::Limits { elements: 5, ..Default::default() };
    let declarations = vec![("Count".into(), "6".into())];
    window.restart_with("scene.pov", kinora_lang::Setup { limits, declarations, ..Default::default() });
    window.wait_until(|window| window.session().status.error.is_some());
    assert!(window.shows("--limit elements"));
}

#[test]
fn a_library_path_starts_from_the_working_folder() {
    let mut window = Window::beside(&[("scene.pov", "cel { \"duck\" }\n")]);
    let library_paths = vec!["../../examples".into()];
    window.restart_with("scene.pov", kinora_lang::Setup { library_paths, ..Default::default() });
    window.wait_until(|window| window.session().status.shown.is_some() || window.session().status.error.is_some());
    assert!(window.session().status.error.is_none(), "{:?}", window.session().status.error);
}
