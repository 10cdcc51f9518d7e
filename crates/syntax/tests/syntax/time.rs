//! Shots, cues, runs of keyframes and changes of clock.

use crate::{edited, parse};
use kinora_syntax::{Cut, Retiming, new_marker, new_shot};

const FILM: &str = "\
// My film
plane { y, 0 }

// The opening.
#shot (\"Open\", 4, fade 1)
\tsphere { 0, 1 rotate 90*clock*y translate From (1, 0) To (3, y) }
\tsound { \"a.wav\" }
\tmarker { \"hit\" 2.5 }
#end

#shot (\"Say \\\"hi\\\"\" 2 clock 0, 1 wipe 0.5) box { 0, 1 } #end // Old.
";

#[test]
fn headers_are_read_with_or_without_commas() {
    let shots = parse(FILM).shots();
    let read = |shot: &kinora_syntax::WrittenShot| {
        let (word, seconds) = shot.transition.clone().unwrap();
        (shot.name.clone().unwrap(), shot.length.float(), word, seconds.float(), shot.range())
    };
    assert_eq!(read(&shots[0]), ("Open".into(), Some(4.0), "fade".into(), Some(1.0), None));
    assert_eq!(read(&shots[1]), ("Say \"hi\"".into(), Some(2.0), "wipe".into(), Some(0.5), Some([0.0, 1.0])));
    assert!(!parse("#for (I, 1, 2) #shot (str(I, 0, 0), I) #end #end").shots()[0].is_top_level);
}

#[test]
fn a_shot_moves_with_its_remarks_in_any_line_ends() {
    for film in [FILM.to_owned(), FILM.replace('\n', "\r\n")] {
        let moved = edited(&film, |tree| tree.move_shot(&tree.shots()[0], &tree.shots()[1]).unwrap());
        let plain = moved.replace("\r\n", "\n");
        assert!(plain.contains("}\n\n#shot (\"Say") && plain.contains("// Old.\n\n// The opening.\n#shot"), "{moved}");
        assert_eq!(edited(&moved, |tree| tree.move_shot(&tree.shots()[1], &tree.shots()[0]).unwrap()), film);
        let added = edited(&film, |tree| vec![tree.insert_shot(&tree.shots()[0], &new_shot("B", 1.0, "")).unwrap()]);
        assert_eq!(edited(&added, |tree| vec![tree.remove_shot(&tree.shots()[1]).unwrap()]), film);
    }
}

#[test]
fn a_split_shifts_keys_and_shares_out_cues() {
    let split = |text, shot: usize, frames| {
        edited(text, |tree| tree.split_shot(&tree.shots()[shot], Cut { frames, frame_rate: 10.0 }, "B").unwrap())
    };
    let parts = "#shot (\"Open\", 2, fade 1)
\tsphere { 0, 1 rotate 90*clock*y translate From (1, 0) To (3, y) }
\tsound { \"a.wav\" }
#end

#shot (\"B\", 2)
\tsphere { 0, 1 rotate 90*(clock + 2)*y translate From (-1, 0) To (1, y) }
\tmarker { \"hit\" 0.5 }
#end\n";
    assert!(split(FILM, 0, [20, 20]).contains(parts), "{}", split(FILM, 0, [20, 20]));
    let ranged = split("#shot (\"A\", 1.1, clock 0, 1, wipe 0.5) #end", 0, [3, 8]);
    assert_eq!(ranged, "#shot (\"A\", 0.3, clock 0, 0.2, wipe 0.3) #end\n#shot (\"B\", 0.8, clock 0.3, 1) #end");
    let included = split("#shot (\"A\", 2) #include \"a.inc\" #end", 0, [5, 15]);
    assert!(included.ends_with("#shot (\"B\", 1.5, clock 0.5, 1.9) #include \"a.inc\" #end"), "{included}");
    let longer = edited(&included, |tree| tree.shots()[1].set_length(20, 10.0).unwrap());
    assert!(longer.contains("(\"B\", 2, clock 0.5, 2.4)"), "{longer}");
}

#[test]
fn new_text_goes_into_a_shot_and_cues_outside() {
    let text = edited(FILM, |tree| {
        let into = tree.shots().into_iter().map(|shot| tree.append_to_shot(&shot, "a {\n  b\n}"));
        into.chain([tree.add_cue(&new_marker("\"m\\", 1.0))]).collect()
    });
    assert!(text.contains("}\n\nmarker { \"\\\"m\\\\\" 1 }\n\n// The opening."), "{text}");
    assert!(text.contains("2.5 }\n\ta {\n\t  b\n\t}\n#end") && text.contains("1 }\n  a {\n    b\n  }\n#end // Old."));
}

#[test]
fn another_clock_gives_the_old_values() {
    let old = "// ANIMATION 4000\n#declare A = From (0, 1) To (0.252525, 2) To (T + 1, clock) + lag(0.5, clock_delta);\n\
               cel { Dot fx trail { 3 } }";
    let new = edited(old, |tree| {
        let retimed = tree.retime(0..tree.token_count(), Retiming { first: 0.0, span: 1.0, seconds: 3.96 });
        assert_eq!((retimed.keyframes, retimed.other_uses.len()), (3, 4));
        [retimed.edits, tree.set_clock_to_seconds(4000.0)].concat()
    });
    let expected = "// ANIMATION 4000\n// CLOCK seconds\n\
                    #declare A = From (0, 1) To (1, 2) To ((T + 1)*3.96, (clock/3.96)) + lag(1.98, (clock_delta/3.96));\n\
                    cel { Dot fx trail { 3 delay 0.0792 } }";
    assert_eq!(new, expected);
}

#[test]
fn keyframes_are_pasted_before_over_and_after_others() {
    let paste = |at: f64| {
        edited("From (1, 0) To_Using (2, 5, \"hop\") To (4, 7)", |tree| {
            let track = &tree.tracks()[0];
            let copied = [0, 1].map(|keyframe| tree.copy_keyframe(track, keyframe, at + keyframe as f64, true));
            tree.paste_keyframes(track, &copied, 0.01).unwrap()
        })
        .replace('\n', " ")
    };
    assert_eq!(paste(-1.0), "From (-1, 0) To_Using (0, 5, \"hop\") To (1, 0) To_Using (2, 5, \"hop\") To (4, 7)");
    assert_eq!(paste(2.0), "From (1, 0) To_Using (2, 0, \"hop\") To_Using (3, 5, \"hop\") To (4, 7)");
    assert_eq!(paste(3.5), "From (1, 0) To_Using (2, 5, \"hop\") To (3.5, 0) To_Using (4.5, 5, \"hop\")");
}

#[test]
fn tracks_are_named_by_what_they_animate() {
    let text = "#declare Lift = Base + 2*K;
        camera { focal_point Target + K*z aperture Wide*K }
        sphere { <0, K, 0>, K pigment { rgb K } }
        #declare Pose = rig { Arm turn \"elbow\", K }
        cel { Dot fx wave { 0.1 phase Speed*K } }
        Spin(Size, K)";
    let tree = parse(&text.replace('K', "From (0, 0) To (1, 1)"));
    let subjects = tree.track_subjects();
    let expected = ["Lift", "focal_point", "aperture", "centre y", "radius", "colour", "turn elbow", "phase", "Spin"];
    assert_eq!(Vec::from_iter(subjects.iter().map(|it| &it.name)), expected);
    assert_eq!(Vec::from_iter((0..subjects.len()).filter(|&track| subjects[track].is_colour)), [5]);
    assert_eq!(tree.property(&tree.tracks()[1]), "focal_point");
}
