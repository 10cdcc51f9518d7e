//! A film that keeps state in files has the frames of one unbroken run, however it is cut up.

use crate::sandbox::{Sandbox, assert_says};

/// This scene starts its state if there is no file. Its five frames have the greys 10, 20, 30, 40 and 50.
const COUNTING: &str = r#"// ANIMATION 200
#declare Shade = 10;
#if (file_exists("state.txt")) #fopen F "state.txt" read #read (F, Shade) #fclose F #end
#fopen F "state.txt" write #write (F, Shade + 10) #fclose F
background { rgb Shade / 255 }"#;

/// This scene first writes in frame 3, in a file that no other frame includes. Its greys are 10, 10, 10, 70 and 70.
const LATE: [(&str, &str); 2] = [
    (
        "a.pov",
        r#"// ANIMATION 200
        #declare Shade = 10;
        #if (file_exists("state.inc")) #include "state.inc" #end
        #if (frame_number = 3) #include "writer.inc" #end
        background { rgb Shade / 255 }"#,
    ),
    ("writer.inc", r##"#fopen F "state.inc" write #write (F, "#declare Shade = ", Shade + 60, ";") #fclose F"##),
];

fn film(sandbox: &Sandbox, pattern: &str) -> Vec<u8> {
    (1..=5).flat_map(|frame| sandbox.greys(&[&pattern.replace('#', &frame.to_string())])).collect()
}

#[test]
fn any_order_of_ranges_gives_the_unbroken_film() {
    let own = |range: &str| format!("render a.pov --size 2x2 -o f%d.png --frames {range}");
    let povrays = |range: &str| format!("a.pov +W2 +H2 +KFF5 +Of +SF{}", range.replace('-', " +EF"));
    for (files, expected) in [(&[("a.pov", COUNTING)][..], [10, 20, 30, 40, 50]), (&LATE, [10, 10, 10, 70, 70])] {
        for ranges in [&["1-2", "3-5"][..], &["5-5", "4-4", "1-3"], &["1-1", "1-5"], &["1-5", "1-2", "4-4"]] {
            for job in [&own as &dyn Fn(&str) -> String, &povrays] {
                let sandbox = Sandbox::with(files);
                ranges.iter().for_each(|range| drop(sandbox.succeed(&job(range))));
                assert_eq!(film(&sandbox, "f#.png"), expected, "{ranges:?} {}", job(ranges[0]));
            }
        }
    }
}

#[test]
fn moments_shards_steps_and_shell_outs_follow_the_unbroken_film() {
    let sandbox = Sandbox::with(&[("a.pov", COUNTING)]);
    sandbox.succeed("render a.pov --size 2x2 -o a.gif");
    sandbox.succeed("clean");
    sandbox.succeed("render a.pov --size 2x2 --at 0.1 -o at.png");
    sandbox.succeed("render a.pov --size 2x2 --shard 4/5 -o shard%d.png");
    sandbox.succeed("a.pov +W2 +H2 +KFF5 +STP2 +Ostep");
    sandbox.succeed("a.pov +W2 +H2 +KFF5 +SF2 +Oshell --allow-shell Post_Frame_Command=exit");
    assert_eq!(sandbox.greys(&["at.png", "shard4.png", "step5.png", "shell2.png", "shell5.png"]), [30, 40, 50, 20, 50]);
    assert!(!sandbox.list("").iter().any(|name| name.contains("backup")));
}

#[test]
fn state_moves_once_a_frame_under_motion_blur() {
    let at_zero = COUNTING.replace("file_exists(\"state.txt\")", "clock > 0");
    let in_shots = COUNTING.to_owned() + "\n#shot (\"A\", 0.08) #end #shot (\"B\", 0.12, dissolve 0.08) #end";
    let films = [&[("a.pov", COUNTING)][..], &[("a.pov", &at_zero)], &[("a.pov", &in_shots)], &LATE];
    for (files, ending) in films.map(|files| (files, "")).into_iter().chain([(films[1], "--loop")]) {
        let sandbox = Sandbox::with(files);
        for range in ["4-5", "1-2", "3"] {
            sandbox.succeed(&format!("render a.pov --size 2x2 -o f%d.png --shutter 1 --frames {range} {ending}"));
        }
        let expected = if files == LATE { [10, 10, 10, 70, 70] } else { [10, 20, 30, 40, 50] };
        assert_eq!(film(&sandbox, "f#.png"), expected, "{}", files[0].1);
    }
}

#[test]
fn a_file_that_a_frame_writes_for_itself_is_blurred_too() {
    let scene = r##"// ANIMATION 120
        #fopen F "shade.inc" write #write (F, "background { rgb ", (clock > 0.5), " }") #fclose F #include "shade.inc""##;
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    sandbox.succeed("render a.pov --size 2x2 -o f%d.png --shutter 0.5 --frames 1-2");
    assert_eq!(sandbox.greys(&["f1.png", "f2.png"]), [0, 128]);
    assert_eq!(sandbox.text("shade.inc"), "background { rgb 0 }");
}

#[test]
fn a_starting_state_is_kept_for_every_run_until_the_user_changes_it() {
    let sandbox = Sandbox::with(&[("a.pov", COUNTING)]);
    for start in [100, 200] {
        sandbox.write("state.txt", start.to_string());
        assert_says(&sandbox.succeed("render a.pov --size 2x2 -o f%d.png --frames 1-2"), "old contents are kept");
        assert!(!sandbox.succeed("render a.pov --size 2x2 -o f%d.png --frames 3-5").contains("old contents"));
        assert_eq!(film(&sandbox, "f#.png"), [0, 10, 20, 30, 40].map(|step| start + step));
    }
    assert_eq!([1, 2].map(|number| sandbox.text(&format!("state.txt.{number}.kinora-backup"))), ["100", "200"]);
    sandbox.succeed("pack a.pov -o pack");
    assert_eq!(sandbox.text("pack/state.txt"), "200");
}

#[test]
fn state_that_cannot_be_recorded_stays_in_memory() {
    let sandbox = Sandbox::with(&[("a.pov", COUNTING), (".kinora-written", "a file")]);
    for range in ["1-2", "3-5"] {
        assert_says(&sandbox.succeed(&format!("render a.pov --size 2x2 -o f%d.png --frames {range}")), "is not saved");
    }
    assert_eq!(film(&sandbox, "f#.png"), [10, 20, 30, 40, 50]);
}

#[test]
fn a_pack_leaves_out_the_state_of_an_earlier_run() {
    let sandbox = Sandbox::with(&[("a.pov", COUNTING)]);
    sandbox.succeed("render a.pov --size 2x2 -o a.gif");
    sandbox.succeed("pack a.pov -o pack");
    sandbox.succeed("render pack/a.pov --size 2x2 -o f%d.png");
    assert_eq!(film(&sandbox, "f#.png"), [10, 20, 30, 40, 50]);
}

#[test]
fn jobs_that_run_side_by_side_do_not_share_state() {
    let sandbox = Sandbox::with(&[("a.pov", &COUNTING.replace("200", "4000").replace("+ 10", "+ 1"))]);
    let jobs = ["a", "b", "c"].map(|name| sandbox.start(&format!("render a.pov --size 2x2 -o {name}/%d.png")));
    assert!(jobs.into_iter().all(|mut job| job.0.wait().unwrap().success()));
    assert_eq!(sandbox.greys(&["a/100.png", "b/100.png", "c/100.png"]), [109; 3]);
}

#[test]
fn a_cache_a_still_and_a_second_pass_see_what_earlier_runs_wrote() {
    let cached = r#"// ANIMATION 80
        #if (!file_exists("cache.inc")) #debug "computing" #fopen F "cache.inc" write #write (F, "sphere { 0, 1 }") #fclose F #end
        #include "cache.inc""#;
    let sandbox = Sandbox::with(&[("cached.pov", cached), ("a.pov", COUNTING)]);
    assert_says(&sandbox.succeed("render cached.pov --size 2x2"), "computing");
    assert!(!sandbox.succeed("render cached.pov --size 2x2").contains("computing"));

    ["one", "two"].iter().for_each(|name| drop(sandbox.succeed(&format!("a.pov +W2 +H2 +O{name}"))));
    assert_eq!(sandbox.greys(&["one.png", "two.png"]), [10, 20]);

    sandbox.succeed("render a.pov --size 2x2 -o a.gif");
    sandbox.write(
        "a.pov",
        "// ANIMATION 200\n#fopen F \"state.txt\" read #read (F, Shade) background { rgb Shade / 255 }",
    );
    sandbox.succeed("render a.pov --size 2x2 -o f%d.png");
    assert_eq!(film(&sandbox, "f#.png"), [60; 5]);
}

#[test]
fn a_film_without_state_evaluates_only_the_frames_that_are_wanted() {
    let scene = "// ANIMATION 200\n#include \"b.inc\" #if (frame_number < 5) #warning \"skipped\" #end";
    let sandbox = Sandbox::with(&[("a.pov", scene), ("b.inc", "#include \"strings.inc\"")]);
    assert!(!sandbox.succeed("render a.pov --size 2x2 --frames 5").contains("skipped"));
}
