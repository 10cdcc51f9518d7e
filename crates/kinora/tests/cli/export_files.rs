//! Exports and packs destroy no file of the user's, and pass on none unawares.

use crate::sandbox::{KINORA, Sandbox, assert_says};

const FILM: &str = "#include \"parts.inc\" cel { circle { 500, R } } bspline { size 2, 2 points { 0, x, y, x + y } }";

#[test]
fn an_export_replaces_only_its_own_unchanged_files() {
    for (kind, name) in [("pov", "parts.inc"), ("pov", "povray.ini"), ("svg", "film.svg"), ("obj", "film.obj")] {
        let path = format!("out/{name}");
        let sandbox = Sandbox::with(&[("film.pov", FILM), ("parts.inc", "#declare R = 90;"), (&path, "mine")]);
        let export = format!("export film.pov --to {kind} -o out --size 8x6");
        sandbox.fail(&export, "was not written by an export");
        assert_eq!((sandbox.list("out"), sandbox.text(&path)), (vec![name.to_owned()], "mine".into()));

        std::fs::remove_file(sandbox.path(&path)).unwrap();
        sandbox.succeed(&export);
        sandbox.write("parts.inc", "#declare R = 200;");
        sandbox.succeed(&export);
        sandbox.write(&path, "edited");
        sandbox.fail(&export, "has changed since it was exported");
        assert_eq!(sandbox.text(&path), "edited");
    }
}

#[test]
fn a_second_export_removes_what_the_scene_must_no_longer_find() {
    let sandbox = Sandbox::with(&[("a.pov", "background { rgb file_exists(\"flag\") }"), ("flag", "")]);
    sandbox.succeed("export a.pov -o out");
    sandbox.write("out/notes", "mine");
    std::fs::remove_file(sandbox.path("flag")).unwrap();
    sandbox.succeed("export a.pov -o out");
    assert_eq!(sandbox.list("out").join(" "), ".kinora-export a.pov notes povray.ini");
}

#[test]
fn an_export_is_refused_if_the_scene_would_write_over_a_file_of_the_folder() {
    let sandbox = Sandbox::with(&[("a.pov", "#fopen F \"log\" write #fclose F"), ("out/log", "mine")]);
    sandbox.fail("export a.pov -o out", "was not written by an export");
}

const READING_SCENE: &str = r##"#fopen F "log.txt" append #fclose F
#fopen F "made.inc" write #write (F, "#declare Blue = 0.5;") #fclose F #include "made.inc"
#include "../common.inc"
background { rgb <file_exists("../secret"), Green, Blue> * file_exists("log.txt") }"##;

fn texts_in(folder: &std::path::Path) -> String {
    let text =
        |path: std::path::PathBuf| if path.is_dir() { texts_in(&path) } else { std::fs::read_to_string(path).unwrap() };
    folder.read_dir().unwrap().map(|entry| text(entry.unwrap().path())).collect()
}

#[test]
fn only_what_is_read_is_taken_and_what_lies_outside_is_named() {
    for command in ["pack", "export"] {
        let private = ["secret", "project/log.txt", "project/made.inc"].map(|name| (name, "// PRIVATE"));
        let sandbox = Sandbox::with(
            &[&private[..], &[("project/a.pov", READING_SCENE), ("common.inc", "#declare Green = 0.2;")]].concat(),
        );
        let run = |folder: &str, arguments: &str| sandbox.run_in(folder, KINORA, arguments).success().stderr;
        let said = run("project", &format!("{command} a.pov -o ../out"));
        assert_says(&said, "common.inc from outside the scene's folder");
        assert!(
            said.matches("from outside").count() == 1 && !texts_in(&sandbox.path("out")).contains("PRIVATE"),
            "{said}"
        );

        run("project", "render a.pov -o ../ours.png --size 4x3");
        std::fs::remove_file(sandbox.path("secret")).unwrap();
        run("out", "render a.pov -o ../theirs.png --size 4x3");
        assert!(sandbox.image("ours.png") == sandbox.image("theirs.png"));
    }
}

#[test]
fn a_pack_goes_only_into_an_empty_folder() {
    let sandbox = Sandbox::with(&[("a.pov", "sphere { 0, 1 }"), ("out/a.pov", "mine")]);
    sandbox.fail("pack a.pov -o out", "is not empty");
    assert_eq!(sandbox.text("out/a.pov"), "mine");
}
