//! Reading BVH files, whole and damaged.

use super::*;

const WAVE: &str = "HIERARCHY
ROOT Hips
{
\tOFFSET 0 9 0
\tCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
\tJOINT rig:Left Arm {
\t\tOFFSET 1 0 2
\t\tCHANNELS 3 Zrotation Xrotation Yrotation
\t\tEnd Site
\t\t{
\t\t\tOFFSET 3 0 0
\t\t}
\t}
}
MOTION
Frames: 3
Frame Time: 0.5
0 9 0 0 0 0 0 0 0
0 10 4 0 0 0 90 0 0
0 0 0 0 0 0 0 90 90
";

#[test]
fn channels_apply_in_their_order_and_frames_blend() {
    for text in [WAVE.to_owned(), WAVE.replace('\n', "\r\n"), WAVE.replace('\n', "\r")] {
        let capture = Capture::read(&text).unwrap();
        let hand = capture.rig().find("rig:Left Arm_end").unwrap();
        assert_eq!(capture.seconds(), 1.0);
        assert_near(capture.pose(-1.0).position(hand), [4.0, 9.0, -2.0], 1e-12);
        assert_near(capture.pose(0.5).position(hand), [1.0, 13.0, -6.0], 1e-12);
        assert_near(capture.pose(0.25).position(hand), [1.0 + 4.5_f64.sqrt(), 9.5 + 4.5_f64.sqrt(), -4.0], 1e-12);
        // y takes the arm from x to -z, and then x takes it from -z to y.
        assert_near(capture.pose(7.0).position(hand), [1.0, 3.0, -2.0], 1e-12);
    }
}

#[test]
fn faults_name_their_line() {
    let fault = |old, new| Capture::read(&WAVE.replace(old, new)).unwrap_err().to_string();
    assert_eq!(fault("1 0 2", "1 0,5 2"), "line 7: expected a number, found `0,5`");
    assert_eq!(
        fault("Frames: 3", "Frames: 99999999999"),
        "line 20: 27 numbers do not make 99999999999 frames of 9 channels"
    );
    assert_eq!(fault("rig:Left Arm", "Hips"), "line 6: the joint \"Hips\" has the name of an earlier one");
    let deep = format!("HIERARCHY ROOT a {{ OFFSET 0 0 0 {}", "JOINT b { OFFSET 0 1 0 ".repeat(100_000));
    assert!(Capture::read(&deep).unwrap_err().message.contains("past the limit"));
}

#[test]
fn damaged_files_give_an_error_or_finite_poses() {
    let pieces =
        ["{", "}", "\n", " ", "-", "1e308", "1e49", "NaN", "0", "JOINT x", "End", "CHANNELS 1", "MOTION", "é", ":"];
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..5000 {
        let mut text = WAVE.to_owned();
        for _ in 0..rng.usize(1..4) {
            let start = text.floor_char_boundary(rng.usize(..text.len()));
            let end = text.floor_char_boundary(start + rng.usize(..6));
            text.replace_range(start..end, pieces[rng.usize(..pieces.len())]);
        }
        let Ok(capture) = Capture::read(&text) else { continue };
        accepted += 1;
        for pose in [0.0, 0.7, 1e300, f64::NAN].map(|seconds| capture.pose(seconds)) {
            assert!((0..pose.rig().joints().len()).all(|joint| pose.matrix(joint).is_finite()), "{text}");
        }
    }
    assert!(accepted > 20, "{accepted}");
}
