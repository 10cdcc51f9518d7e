//! Neither a stranger's scene or folder nor a slip in an output's name costs the user a file.

use crate::sandbox::{FADE, Sandbox, assert_says, wait_until};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

fn writing(name: &str, mode: &str, text: &str) -> String {
    format!("#fopen F \"{name}\" {mode} #write (F, \"{text}\") #fclose F\n")
}

#[test]
fn a_users_file_is_backed_up_once_and_its_other_links_stay() {
    for (mode, expected) in [("write", "new"), ("append", "minenew")] {
        let sandbox = Sandbox::with(&[("a.pov", &writing("link", mode, "new")), ("notes.txt", "mine")]);
        symlink("notes.txt", sandbox.path("link")).unwrap();
        fs::hard_link(sandbox.path("notes.txt"), sandbox.path("hard")).unwrap();
        assert_says(&sandbox.succeed("a.pov +W2 +H2"), "notes.txt.1.kinora-backup");
        assert_eq!([sandbox.text("notes.txt"), sandbox.text("hard")], [expected, "mine"]);
        sandbox
            .write("a.pov", writing("notes.txt", "write", "x") + &writing("notes.txt.1.kinora-backup", "write", "x"));
        sandbox.succeed("a.pov +W2 +H2");
        assert_eq!(sandbox.text("notes.txt.1.kinora-backup"), "mine");
        assert!(!sandbox.path("notes.txt.2.kinora-backup").exists());
    }
}

#[test]
fn a_record_from_another_folder_does_not_vouch_for_a_file() {
    let sandbox = Sandbox::with(&[("a.pov", &writing("notes.txt", "write", "same"))]);
    sandbox.succeed("a.pov +W2 +H2");
    let user = Sandbox::with(&[("a.pov", &writing("notes.txt", "write", "lost")), ("notes.txt", "same")]);
    user.write(".kinora-written/notes.txt", sandbox.read(".kinora-written/notes.txt"));
    user.succeed("a.pov +W2 +H2");
    assert_eq!(user.text("notes.txt.1.kinora-backup"), "same");
}

#[test]
fn settings_and_programs_stay_in_memory() {
    let sandbox = Sandbox::with(&[("tool", "echo"), ("job.txt", "+W2 +H2")]);
    fs::set_permissions(sandbox.path("tool"), PermissionsExt::from_mode(0o755)).unwrap();
    for (name, text) in
        [("povray.ini", "1"), ("B.INI.", "1"), ("job.txt", "1"), ("run.sh", "1"), ("tool", "1"), ("run", "#!/bin/sh")]
    {
        let check = format!("#if (!file_exists(\"{name}\")) #error \"lost\" #end");
        sandbox.write("a.pov", writing(name, "append", text) + &check);
        assert_says(&sandbox.succeed("job.txt a.pov -F"), "is not saved");
    }
    assert_eq!([sandbox.text("tool"), sandbox.text("job.txt")], ["echo", "+W2 +H2"]);
    assert_eq!(sandbox.list("")[1..], ["a.pov", "job.txt", "tool"]);
    sandbox.write("a.pov", writing("more.txt", "write", "+W9"));
    sandbox.succeed("job.txt a.pov -F");
    sandbox.fail("more.txt a.pov -F", "written by a scene");
}

#[test]
fn an_ini_file_gives_a_scenes_text_no_more_rights() {
    let sandbox = Sandbox::with(&[("a.pov", "#debug \"+W9\""), ("notes.txt", "mine")]);
    for setting in ["Debug_File=povray.ini", "Debug_File=run.sh", "Create_Ini=povray.ini"] {
        sandbox.write("job.ini", format!("+Ia.pov +W2 +H2\n{setting}"));
        sandbox.fail("job.ini", "is refused");
    }
    sandbox.write("tool", "");
    fs::set_permissions(sandbox.path("tool"), PermissionsExt::from_mode(0o755)).unwrap();
    sandbox.write("job.ini", "+Ia.pov +W2 +H2 -F\nDebug_File=tool");
    assert_says(&sandbox.succeed("job.ini"), "is not saved");
    assert_eq!(sandbox.text("tool"), "");
    sandbox.write("job.ini", "+Ia.pov +W2 +H2 -F\nDebug_File=notes.txt\nRender_File=log.txt");
    for text in ["one", "two"] {
        sandbox.write("a.pov", format!("#debug \"{text}\""));
        sandbox.succeed("job.ini");
    }
    assert_eq!([sandbox.text("notes.txt"), sandbox.text("notes.txt.1.kinora-backup")], ["two", "mine"]);
    assert_eq!(sandbox.list("").iter().filter(|name| name.contains("backup")).count(), 1);
}

#[test]
fn no_output_overwrites_an_input_of_a_frame_outside_the_job() {
    let texture = "P3 1 1 255 10 10 10\n";
    let scene = r#"// ANIMATION 160
        #if (frame_number = 3) #include concat("la", "te.inc") plane { z, 1 pigment { image_map { ppm concat("t", "1.ppm") } } } #end"#;
    let sandbox =
        Sandbox::with(&[("a.pov", scene), ("t1.ppm", texture), ("late.inc", "// mine"), ("empty.ini", "; mine")]);
    fs::hard_link(sandbox.path("late.inc"), sandbox.path("hard.txt")).unwrap();
    for job in [
        "render a.pov --size 2x2 -o t%d.ppm",
        "render a.pov --size 2x2 -o t%d.ppm --frames 1",
        "render a.pov --size 2x2 -o new/../t1.ppm --at 0",
        "render a.pov --size 2x2 -o f.png --frames 4 --contact-sheet t1.ppm",
        "render a.pov --size 2x2 -o f.png --frames 1 --depth t%d.ppm",
        "estimate a.pov --size 2x2 --frames 1 --heat-map t1.ppm",
        "a.pov +W2 +H2 +KFF4 +EF1 +FP +Ot",
        "a.pov +W2 +H2 +KFF4 +GDlate.inc",
        "a.pov +W2 +H2 +KFF4 +EF1 +GAhard.txt +GP",
        "a.pov +W2 +H2 +KFF4 +SF4 +GIlate.inc",
        "a.pov empty.ini +GIempty.ini",
    ] {
        sandbox.fail(job, "overwrite");
        assert_eq!(
            [sandbox.text("t1.ppm"), sandbox.text("late.inc"), sandbox.text("empty.ini")],
            [texture, "// mine", "; mine"]
        );
    }
}

#[test]
fn a_film_reads_its_own_earlier_pictures_but_spares_another_scenes() {
    let scene = r#"// ANIMATION 160
        #if (frame_number > 1) cel { image concat("shot", str(frame_number - 1, 0, 0), ".png") } #end"#;
    let sandbox = Sandbox::with(&[("plate.pov", FADE), ("a.pov", scene)]);
    sandbox.succeed("render plate.pov --size 2x2 -o shot%d.png");
    sandbox.fail("render a.pov --size 2x2 -o shot%d.png", "overwrite");
    assert_eq!(sandbox.greys(&["shot1.png", "shot2.png"]), [0, 85]);
    (1..=4).for_each(|frame| fs::remove_file(sandbox.path(&format!("shot{frame}.png"))).unwrap());
    for options in ["", "--fresh", "--fresh --frames 2"] {
        sandbox.succeed(&format!("render a.pov --size 2x2 -o shot%d.png {options}"));
    }
}

#[test]
fn a_part_of_a_film_replaces_only_another_part() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    for options in ["--frames 1-2", "--frames 2-3", ""] {
        sandbox.succeed(&format!("render a.pov --size 2x2 {options}"));
    }
    let whole = sandbox.read("a.gif");
    for options in ["--frames 1-2", "--frames 2 -o a.gif", "--at 0 -o a.gif"] {
        sandbox.fail(&format!("render a.pov --size 2x2 {options}"), "whole film");
    }
    sandbox.succeed("render a.pov --size 2x2 --frames 2");
    sandbox.succeed("render a.pov --size 2x2 --shard 2/4");
    assert_eq!((sandbox.read("a.gif"), sandbox.greys(&["a.png"])), (whole, vec![85]));
}

#[test]
fn placeholders_number_the_frames_of_every_output() {
    let sandbox = Sandbox::with(&[("a.pov", FADE)]);
    sandbox.succeed("render a.pov --size 2x2 --frames 2 -o out/f####.ppm --depth out/z%03d.png");
    sandbox.succeed("a.pov +W2 +H2 +KFF4 +SF4 +Oout/p##.png");
    assert_eq!(sandbox.list("out")[1..], ["f-to-gif.sh", "f0002.ppm", "p04.png", "z002.png"]);
    sandbox.fail("render a.pov -o f####.gif", "a movie is one file");
}

#[test]
fn links_in_a_cache_folder_lead_no_write_elsewhere() {
    let jobs =
        ["render a.pov --size 2x2 -o project/a.gif --cache-size 0kB", "render a.pov --size 2x2 -o project/f.png"];
    for link in [".kinora", ".kinora/stamps", ".kinora/frames"] {
        let sandbox = Sandbox::with(&[("a.pov", FADE), ("private/a.stamp", "mine"), ("private/a.frame", "mine")]);
        let link = sandbox.path("project").join(link);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(sandbox.path("private"), link).unwrap();
        jobs.iter().chain(&["clean project"]).for_each(|job| drop(sandbox.succeed(job)));
        assert_eq!(sandbox.list("private"), ["a.frame", "a.stamp"]);
    }
    let sandbox = Sandbox::with(&[("a.pov", FADE), ("private/notes", "mine"), ("project/.kinora/stamps/x", "")]);
    fs::create_dir(sandbox.path("project/.kinora/frames")).unwrap();
    symlink(sandbox.path("private/notes"), sandbox.path("project/.kinora/stamps/a.gif.stamp")).unwrap();
    symlink(sandbox.path("private/new"), sandbox.path("project/.kinora/frames/lock")).unwrap();
    fs::hard_link(sandbox.path("private/notes"), sandbox.path("project/.kinora/stamps/f000001.png.stamp")).unwrap();
    jobs.iter().for_each(|job| drop(sandbox.succeed(job)));
    assert_eq!((sandbox.list("private"), sandbox.text("private/notes")), (vec!["notes".into()], "mine".into()));
}

#[test]
fn a_cache_folder_that_cannot_be_used_gives_way_to_another() {
    let sandbox = Sandbox::with(&[("a.pov", FADE), (".kinora", "a file")]);
    sandbox.succeed("render a.pov --size 2x2");
    assert_says(&sandbox.succeed("render a.pov --size 2x2"), "4 reused");
    assert_eq!(sandbox.list(".kinora-2"), ["frames", "stamps"]);
}

#[test]
fn watching_notices_an_edit_that_keeps_the_size_and_the_time() {
    let sandbox = Sandbox::with(&[("a.pov", "#include \"sky.inc\"")]);
    let save = |grey: &str| {
        sandbox.write("sky.inc", format!("background {{ rgb {grey} }}"));
        let file = fs::File::options().write(true).open(sandbox.path("sky.inc")).unwrap();
        file.set_modified(std::time::UNIX_EPOCH).unwrap();
    };
    save("0.2");
    let _running = sandbox.start("render a.pov --size 2x2 --watch");
    wait_until(|| sandbox.path("a.png").exists());
    save("1.0");
    wait_until(|| sandbox.greys(&["a.png"]) == [255]);
}
