//! Finding, reading and writing files.

use crate::{Folder, Job, PRINTERS, assert_says};
use kinora_lang::Setup;

#[test]
fn includes_are_sought_in_the_working_folder_the_libraries_and_beside_the_scene() {
    let folder = Folder::new();
    for path in ["a.inc", "library/a.inc", "library/b.inc", "film/b.inc", "film/c.inc"] {
        folder.write(path, format!(r#"#debug "{path} ""#));
    }
    folder
        .write("film/scene.pov", r#"#include "a.inc" #include "b" #include "c.inc""#)
        .write("head.inc", r#"#debug "head ""#);
    let (library_paths, header) = (vec!["library".into()], Some("head.inc".into()));
    let setup = Setup { working_folder: folder.path(""), library_paths, header, ..Setup::default() };
    let outcome = Job::new("film/scene.pov", setup).at(0.0);
    assert_eq!(outcome.text(), "head a.inc library/b.inc film/c.inc");
    let names: Vec<_> = outcome.frame().files_read.iter().map(|file| file.name.as_str()).collect();
    assert_eq!(names, ["film/scene.pov", "head.inc", "a.inc", "b", "c.inc"]);
}

#[test]
fn names_written_on_windows_are_found() {
    let folder = Folder::new();
    folder.write("pièces/ball.inc", "S(1)");
    let outcome = folder.run(r#"#include "pièces\ball.inc" #include "pièces\\ball.inc" #include "PIÈCES/Ball.INC""#);
    assert_eq!(outcome.text(), "1.0000 1.0000 1.0000");
}

#[test]
fn a_missing_file_lists_the_folders_and_a_folder_is_no_file() {
    let folder = Folder::new();
    let outcome = folder.run(r#"#include "none.inc""#);
    assert_says(outcome.error(), 4, &folder.0.path().display().to_string());
    folder.write("parts/a", "");
    assert_says(folder.run(r#"#include "parts""#).error(), 4, "not a regular file");
    folder.write("parts/wheel.inc", "");
    for misspelt in ["parts/weel.inc", "parts/whele"] {
        assert_says(folder.run(&format!("#include \"{misspelt}\"")).error(), 4, "did you mean `wheel.inc`?");
    }
}

#[test]
fn what_is_written_can_be_read_back_and_included() {
    let snippet = r##"
        #fopen F "data.txt" write #write (F, "\"a\",", -1.5e-7, ",", <1, 2.5>, ",") #fclose F
        #fopen F "data.txt" append #write (F, 1234567, "\n") #fclose F
        #fopen F "data.txt" read #read (F, A, B, C) S(defined(F)) #read (F, D) S(defined(F))
        #debug A S(B*1e7) V(C, 2) S(D)
        #for (I, 1, 2) #fopen F "made.inc" write #write (F, "S(", I, ")") #fclose F #include "made.inc" #end"##;
    for dry_run in [true, false] {
        let folder = Folder::new();
        let outcome = folder
            .write("scene.pov", format!("{PRINTERS}{snippet}"))
            .job(Setup { dry_run, ..Setup::default() })
            .at(0.0);
        assert_eq!(outcome.text(), "1.0000 0.0000 a-1.5000 <1.00,2.50> 1234570.0000 1.0000 2.0000");
        assert_eq!(outcome.frame().files_written, [folder.path("data.txt"), folder.path("made.inc")]);
        let on_disk = std::fs::read_to_string(folder.path("data.txt")).ok();
        assert_eq!(on_disk.as_deref(), (!dry_run).then_some("\"a\",-1.5e-07,<1,2.5> ,1.23457e+06\n"));
    }
}

#[test]
fn a_final_comma_takes_one_more_read() {
    let folder = Folder::new();
    folder.write("data.txt", "1, 2,\n");
    let outcome = folder.run(r#"#fopen F "data.txt" read #while (defined(F)) #read (F, A) S(A) #end"#);
    assert_eq!(outcome.text(), "1.0000 2.0000 2.0000");
}

#[test]
fn a_data_file_gives_its_numbers_or_the_reason_why_not() {
    let read = |data: &str| {
        let snippet = r#"#fopen F "data" read #while (defined(F)) #read (F, A) #debug str(A, 5, 1) #end"#;
        Folder::new().write("data", data).run(snippet)
    };
    for data in [
        "1.5,-2\r\n3,40\r\n",
        "\u{feff}1.5;-2\n3;4e+1",
        "// x y\n1.5\t-2\n\n+3 40",
        "# width in \", if /* any\n# end\n1.5e+00,-2 # first\r#\r3, 40",
        "1.5,-2.0 3,\t40",
        "#x,y\n1.5,-2\n,,\n#1,2\n3,40",
        "\t1.5\t\t-2\n3\t40",
        "/* 1,5\t2 # */ 1.5 -2\n3,40\t",
    ] {
        assert_eq!(read(data).text(), "1.5 -2.0 3.0 40.0", "{data}");
    }
    for (data, words) in [
        ("1,5;2", "decimal comma"),
        ("1;-2,5", "decimal comma"),
        ("2024-01-02", "straight after a number"),
        ("20-\n3", "straight after a number"),
        ("1.234.567", "only numbers"),
        ("#N/A,2", "spreadsheet"),
        ("#DIV/0!\t2", "spreadsheet"),
        ("###,2", "spreadsheet"),
        ("1,#VALUE!", "spreadsheet"),
        ("1,,2", "a value is missing"),
        ("width,height", "needs double quotes"),
    ] {
        assert_says(read(data).error(), 1, words);
    }
    for data in ["1,5\t2,5", "1\t2\r\n3\t-4,5", "1,5 2,5", "\"a\"\t1.234,5"] {
        assert_says(read(data).error(), 4, "decimal comma");
    }
    for data in ["1\t2\t3\n4\t\t6", "\t2\n3\t4"] {
        assert_says(read(data).error(), 4, "a value is missing");
    }
    let strings = r#"#fopen F "data" read #read (F, A, B) #debug concat(A, B)"#;
    assert_eq!(Folder::new().write("data", "\"#1,5\t2\n#\", \"b\"").run(strings).text(), "#1,5 2 #b");
    assert_says(&read("").warnings[0], 4, "has ended");
}

#[test]
fn binary_words_are_rounded_and_clamped() {
    let folder = Folder::new();
    folder.run(r#"#fopen F "a.df3" write #write (F, uint8 300, sint8 -1.4, uint16be <1, 258>, sint32le -2)"#).frame();
    assert_eq!(std::fs::read(folder.path("a.df3")).unwrap(), [255, 255, 0, 1, 1, 2, 254, 255, 255, 255]);
}

#[test]
fn a_scene_writes_only_where_it_may() {
    let folder = Folder::new();
    folder.write("work/.git/config", "kept").write("outside.txt", "kept").write("frames/a", "");
    let attempt = |name: &str| {
        folder.write("work/scene.pov", format!(r#"#fopen F "{name}" write #write (F, "lost")"#));
        let setup = Setup {
            working_folder: folder.path("work"),
            writable_folders: vec!["../frames".into()],
            ..Setup::default()
        };
        Job::new("scene.pov", setup).at(0.0)
    };
    attempt("../frames/log.txt").frame();
    assert_says(attempt("../outside.txt").error(), 1, "only inside");
    assert_says(attempt(".git/config").error(), 1, "hidden");
    assert_says(attempt("scene.pov").error(), 1, "the scene file itself");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.path("outside.txt"), folder.path("work/link")).unwrap();
        std::os::unix::fs::symlink(folder.path("new.txt"), folder.path("work/dangling")).unwrap();
        assert_says(attempt("link").error(), 1, "only inside");
        assert_says(attempt("dangling").error(), 1, "not a regular file");
    }
    for name in ["outside.txt", "work/.git/config"] {
        assert_eq!(std::fs::read_to_string(folder.path(name)).unwrap(), "kept");
    }
}

#[test]
fn conditionals_and_breaks_may_end_in_another_file() {
    let folder = Folder::new();
    for (name, text) in [
        ("yes", "#if (1) #debug \"a\""),
        ("no", "#if (0) #if (1) #debug \"a\" #end #elseif (0) #debug \"a\""),
        ("else", "#debug \"b\" #else #debug \"c\" #end #debug \"d\""),
        ("break", "#debug \"b\" #if (I = 2) #break #end #debug \"c\""),
    ] {
        folder.write(&format!("{name}.inc"), text);
    }
    let outcome = |scene: &str| folder.write("scene.pov", scene).job(Setup::default()).at(0.0);
    for (scene, printed) in [
        (r#"#include "yes" #debug "x" #else #debug "y" #end #debug "z""#, "axz"),
        (r#"#include "no" #debug "x" #else #debug "y" #end #debug "z""#, "yz"),
        (r#"#if (1) #include "else" #debug "z""#, "bdz"),
        (r#"#for (I, 1, 5) #if (1) #include "break" #end #debug "x" #end #debug "z""#, "bcxbz"),
    ] {
        assert_eq!(outcome(scene).text(), printed, "{scene}");
    }
    assert_says(outcome(r#"#include "yes""#).error(), 1, "has no `#end`");
    assert_says(outcome(r#"#declare I = 2; #include "break""#).error(), 1, "not inside a loop");
}

#[test]
fn clockmod_inc_bends_the_clock_anew_at_each_include() {
    let scene = r#"#include "ClockMod.inc" #debug str(mclock, 0, 2)
        #declare clock_type = "Accelerate"; #declare clock_start = 0.5; #include "ClockMod.inc" #debug str(mclock, 5, 2)"#;
    let mut job = Job::of_text(scene, Setup::default());
    assert_eq!([0.25, 0.75].map(|clock| job.at(clock).text().to_owned()), ["0.25 0.00", "0.75 0.25"]);
}

#[test]
fn a_byte_order_mark_moves_no_place_in_a_short_or_a_long_file() {
    for blanks in [0, 8 << 20] {
        let folder = Folder::new();
        folder.write("scene.pov", format!("\u{feff}sphere {{ squash(2), 1 scale 0 }}{}", " ".repeat(blanks)));
        let outcome = folder.job(Setup { record: true, ..Setup::default() }).at(0.0);
        let place = outcome.warnings[0].location.as_ref().unwrap();
        assert_eq!((place.column, &place.excerpt[place.marked.clone()]), (23, "scale"));
        assert_eq!(outcome.frame().recording.constructs[0].extent.bytes(), 9..18);
    }
}

#[test]
fn a_file_that_is_read_in_pieces_gives_what_the_whole_text_gives() {
    // Pieces end within comments, strings, vectors and conditionals, and one comment spans many.
    let lines = "\u{e9}\n".repeat(20_000);
    let part = |number: usize| {
        let gap = "\n".repeat(number * 997);
        format!(
            "#if (1) /* {lines} */ #declare T = \"{lines}\"; box {{ <1,{gap}2, 3>, <strlen(T), {number}, 0> }} #end\n"
        )
    };
    let text: String = (0..50).map(part).chain([format!("/*{}*/\n// ANIMATION 500\n", lines.repeat(30))]).collect();
    let folder = Folder::new();
    let mut job = folder.write("scene.pov", &text).job(Setup::default());
    assert!(text.len() > 8 << 20);
    assert_eq!(job.evaluator.animation().unwrap().milliseconds, Some(500.0));
    let digest = |outcome: crate::Outcome| kinora_base::Content::digest(&outcome.frame().scene);
    assert_eq!(digest(job.at(0.0)), digest(crate::evaluate(&text)));
    for (end, words) in [("sphere { 0 }", "expected"), ("/* open", "never closed")] {
        folder.write("scene.pov", format!("{text}{end}"));
        assert_says(job.at(0.0).error(), text.lines().count() + 1, words);
    }
}
