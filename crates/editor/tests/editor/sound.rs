//! Sounds, markers and snapping.

use crate::window::Window;
use eframe::egui::{Key, Modifiers};

const FILM: &str = "\
// FRAME_RATE 50
#shot (\"A\", 2)
  sphere { 4*z, 1 translate From (0, 0) To (0.5, x) }
#end
#shot (\"B\", 3)
#end
";

impl Window {
    /// Waits until the sounds and markers are those of the text.
    fn settle_sound(&mut self) {
        self.wait_until(|it| it.session().status.overview.revision == Some(it.session().document.revision()));
    }
}

/// Opens the film, and adds two seconds of sound at a frame.
fn with_sound(frame: &str) -> Window {
    let mut window = Window::on(&[("a.pov", FILM)]);
    let wav = crate::wav::mono_wav(8000, &[-16384, 16384].repeat(8000));
    std::fs::write(window.path("tone.wav"), wav).expect("a writable folder");
    window.fill("Frame", frame);
    window.click("Add");
    window.click("Sound…");
    window.fill("File name", "tone.wav");
    window.settle_sound();
    window
}

#[test]
fn a_sound_is_added_in_its_shot_moved_and_trimmed() {
    let mut window = with_sound("126");
    window.has("#shot (\"B\", 3)\n  sound { \"tone.wav\" at 0.5 }\n#end");
    // It snaps to the cut.
    window.drag_in_time("Sound tone.wav", -0.48);
    window.has("sound { \"tone.wav\" }");
    window.settle_sound();
    window.drag_in_time("Start of Sound tone.wav", 0.51);
    window.has("sound { \"tone.wav\" at 0.5 skip 0.5 }");
    window.settle_sound();
    window.choose("Sound tone.wav", "Delete sound");
    assert_eq!(window.text(), FILM);
}

#[test]
fn keys_and_cuts_snap_to_beats_and_markers() {
    let mut window = with_sound("1");
    window.right_click("Sound tone.wav");
    window.fill("Tempo of the sound", "100");
    window.press(Modifiers::NONE, Key::Escape);
    window.has("sound { \"tone.wav\" tempo 100 }\n\n#shot (\"A\"");
    window.fill("Frame", "131");
    window.press(Modifiers::NONE, Key::M);
    window.click("First frame");
    window.settle_sound();
    window.choose("Marker at Marker 1", "Rename marker");
    window.fill("New name", "drop");
    window.has("tempo 100 }\nmarker { \"drop\" 2.6 }\n");
    window.settle_sound();
    window.drag_in_time("End of sphere translate key 1", 0.74);
    window.has("To (1.2, x)");
    window.drag_in_time("End of shot A", 0.64);
    window.has("(\"A\", 2.6)");
    window.click("Snap");
    window.drag_in_time("End of sphere translate key 1", -0.56);
    window.has("To (0.64, x)");
    window.press(Modifiers::NONE, Key::PageDown);
    assert_eq!(window.session().frame, 131);
}

#[test]
fn the_sound_keeps_with_playback() {
    let mut window = with_sound("101");
    window.click("Play or pause");
    assert!(window.session().sound_position().is_some_and(|seconds| seconds >= 2.0));
    window.click("Play or pause");
    assert_eq!(window.session().sound_position(), None);
}

#[test]
fn a_missing_sound_in_another_shot_is_an_error() {
    let mut window = Window::new(&[("a.pov", &FILM.replace("3)\n", "3) sound { \"gone.wav\" }\n"))], Some("a.pov"));
    window
        .wait_until(|window| window.session().status.error.as_ref().is_some_and(|it| it.message.contains("gone.wav")));
}

#[test]
fn the_films_end_snaps_to_a_beat_beyond_it() {
    let mut window = with_sound("226");
    window.right_click("Sound tone.wav");
    window.fill("Tempo of the sound", "60");
    window.settle_sound();
    let beat = window.session().cue_near(5.48, 0.05, |_, _| true);
    assert!(beat.is_some_and(|beat| (beat - 5.5).abs() < 1e-9), "{beat:?}");
}
