//! `sound` and `marker` statements.

use crate::wav::mono_wav;
use crate::{Folder, Outcome, evaluate};
use kinora_base::Content;
use kinora_lang::{CueKind, Setup};
use kinora_sound::Tempo;

fn with_sounds(scene: &str) -> Outcome {
    let (folder, file) = (Folder::new(), mono_wav(100, &[9000; 2000]));
    folder.write("a.wav", &file).write("cut.wav", &file[..2044]).write("text.mp3", "text").write("scene.pov", scene);
    folder.job(Setup::default()).at(0.0)
}

#[test]
fn every_word_is_read_and_the_picture_stays_the_same() {
    let sound = r#"sound { "a.wav" at -0.5 skip 2 length 10 gain -6 fade_in 0.2 fade_out 1 tempo 120 first_beat 3 }"#;
    let scene = format!("sphere {{ 0, 1 }}\n{sound} marker {{ \"drop\" 7.2 }} sphere {{ x, 1 }}");
    let outcome = with_sounds(&scene);
    let [first, second] = &outcome.frame().cues.of_film[..] else { panic!("there are not two cues") };
    let CueKind::Sound(clip) = &first.kind else { panic!("the first is no sound") };
    assert_eq!([clip.at, clip.skip, clip.gain, clip.fade_in, clip.fade_out], [-0.5, 2.0, -6.0, 0.2, 1.0]);
    assert_eq!((clip.length, clip.tempo), (Some(10.0), Some(Tempo { beats_a_minute: 120.0, first_beat: 3.0 })));
    assert_eq!((&scene[first.bytes.clone()], first.location.line), (sound, 2));
    assert_eq!((&*second.name, &second.kind), ("drop", &CueKind::Marker(7.2)));
    assert_eq!(outcome.frame().scene.digest(), evaluate("sphere { 0, 1 } sphere { x, 1 }").frame().scene.digest());
}

#[test]
fn the_words_for_sound_stay_free_as_names() {
    let scene = "#declare sound = 2; #declare marker = sphere { 0, sound } object { marker }";
    assert!(evaluate(scene).frame().cues.of_film.is_empty());
    let outcome = with_sounds(r#"#declare gain = 3; #declare length = 4; sound { "a" length length gain -gain }"#);
    let CueKind::Sound(clip) = &outcome.frame().cues.of_film[0].kind else { panic!("it is no sound") };
    assert_eq!((clip.length, clip.gain), (Some(4.0), -3.0));
}

#[test]
fn reused_macros_loops_and_includes_state_their_cues_in_every_frame() {
    let folder = Folder::new();
    folder.write("a.wav", mono_wav(100, &[9000; 9])).write("steps.inc", "#for (I, 1, 3) Step(I) #end");
    folder.write(
        "scene.pov",
        r#"#macro Step(T) sound { "a.wav" at T } #end #include "steps.inc" Step(4) sphere { clock, 1 }"#,
    );
    let mut job = folder.job(Setup { reuse: true, ..Setup::default() });
    for clock in [0.0, 0.5, 1.0] {
        let time = |kind: &CueKind| if let CueKind::Sound(clip) = kind { clip.at } else { f64::NAN };
        assert_eq!(
            Vec::from_iter(job.at(clock).frame().cues.of_film.iter().map(|cue| time(&cue.kind))),
            [1.0, 2.0, 3.0, 4.0]
        );
    }
}

#[test]
fn mistakes_are_named() {
    for (scene, expected) in [
        (r#"sound { "b.wav" }"#, "cannot find `b.wav`"),
        (r#"sound { "cut.wav" }"#, "it holds only 10.00 of its"),
        (r#"sound { "text.mp3" }"#, "it is not a WAV, FLAC, MP3 or Ogg"),
        (r#"sound { at 1 }"#, "the sound's file name in quotes"),
        (r#"sound { "a.wav" fadein 1 }"#, "`fade_in`"),
        (r#"sound { "a.wav" skip -1 }"#, "`skip` is -1, but has to be at least 0"),
        (r#"sound { "a.wav" at 1e300 }"#, "`at` is 1e300, but has to be at most 100000000"),
        (r#"sound { "a.wav" gain 500 }"#, "at most 120"),
        (r#"union { sound { "a.wav" } }"#, "only at the top level"),
        (r#"marker { 7.2 }"#, "the marker's name in quotes"),
    ] {
        let message = with_sounds(scene).error().to_string();
        assert!(message.contains(expected), "{scene}: {message}");
    }
    assert!(with_sounds(r#"sound { "a.wav" skip 30 }"#).warnings.iter().any(|it| it.message.contains("only 20.000 s")));
}
