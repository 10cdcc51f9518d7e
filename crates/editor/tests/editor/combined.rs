//! Films that use many features at once play.

use crate::repository_file;
use crate::window::Window;
use eframe::egui::{Key, Modifiers};

#[test]
fn a_film_of_shots_with_sound_a_skinned_model_data_and_a_formula_plays() {
    let mut window = Window::beside(&[
        ("film.pov", include_str!("../../../kinora/tests/cli/combined/film.pov")),
        ("points.csv", include_str!("../../../kinora/tests/cli/combined/points.csv")),
    ]);
    for name in ["crane.glb", "beat.wav"] {
        std::fs::copy(repository_file("examples").join(name), window.path(name)).unwrap();
    }
    window.restart_with("film.pov", kinora_lang::Setup::default());
    for frame in 1..=12 {
        window.settle();
        let session = window.session();
        assert!(session.frame == frame && session.status.error.is_none() && session.status.warnings.is_empty());
        let pixels = session.status.shown.as_ref().unwrap().image.rgb.as_chunks::<3>().0;
        assert!(pixels.iter().any(|pixel| *pixel != pixels[0]), "frame {frame} is blank");
        assert_eq!(session.snapshot().unwrap().scene.cels.len(), usize::from(frame > 8));
        window.press(Modifiers::NONE, Key::ArrowRight);
    }
    window.wait_until(|window| window.shows("Sound beat.wav"));

    // The picture of the last frame has to go first, or it would pass for that of the playback.
    window.click("First frame");
    window.settle();
    window.click("Play or pause");
    assert!(window.session().sound_position().is_some());
    window.wait_until(|window| window.session().status.shown.as_ref().is_some_and(|shown| shown.frame > 8));
}

#[test]
fn a_rig_a_surface_and_a_cel_play_together() {
    let mut window = Window::on(&[("bloom.pov", include_str!("../../../../examples/bloom.pov"))]);
    window.fill("Frame rate", "1");
    window.click("Loop");
    window.click("Play or pause");
    window.wait_until(|window| window.session().playback.is_none());
    window.settle();
    let snapshot = window.session().snapshot().unwrap();
    assert_eq!((snapshot.frame, snapshot.poses.len(), snapshot.scene.cels.len()), (6, 2, 1));
    assert!(window.session().status.error.is_none());
}
