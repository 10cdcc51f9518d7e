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
fn the_rows_settle_the_number_of_frames() {
    for stated in [0, 2, 3, 4, 999_999_999] {
        let capture = Capture::read(&WAVE.replace("Frames: 3", &format!("Frames: {stated}"))).unwrap();
        assert_eq!((capture.seconds(), capture.miscount()), (1.0, (stated != 3).then_some([stated, 3])));
    }
    assert_eq!(Capture::read(&WAVE.replace("0 10 4 ", "0 10 4\n")).unwrap().seconds(), 1.0);
}

#[test]
fn faults_name_their_line() {
    let fault = |old, new| Capture::read(&WAVE.replace(old, new)).unwrap_err().to_string();
    assert_eq!(fault("1 0 2", "1 0,5 2"), "line 7: expected a number, found `0,5`");
    assert_eq!(fault("0 10 4 0", "0 10 4"), "line 19: this frame has 8 numbers for 9 channels");
    assert_eq!(fault("0 90 90\n", "0"), "line 20: this frame has 7 numbers for 9 channels");
    assert_eq!(fault("rig:Left Arm", "Hips"), "line 6: the joint \"Hips\" has the name of an earlier one");
    let deep = format!("HIERARCHY ROOT a {{ OFFSET 0 0 0 {}", "JOINT b { OFFSET 0 1 0 ".repeat(100_000));
    assert!(Capture::read(&deep).unwrap_err().message.contains("past the limit"));
}

/// Two roots, branches, a joint without channels and one with positions, in another exporter's spelling.
const PAIR: &str = "hierarchy\r
root Pelvis { offset 0.0 0.0 0.0 channels 6 xposition yposition zposition yrotation xrotation zrotation\r
  joint Left { offset 1.5 -1 0 channels 3 xrotation yrotation zrotation end site { offset 0 -4 0 } }\r
  joint Right { offset -1.5 -1 0\r
    joint Foot { offset 0 -4e0 0 channels 2 yposition zrotation end site { offset 0 0 0 } }\r
  }\r
}\r
root Prop { offset 5 0 0 channels 1 zrotation }\r
motion\r
frames:\t2\r
frame time:\t.0333333\r
0 5 0 10 -20 30 90 90 90 -4 180 360\r
1 5 2 -170 0 0 -90 0 45 -3.5 -180 0\r
";

#[test]
fn mutated_captures_give_an_error_or_finite_poses() {
    let extras = ["{", "}", "\n", "-", "1e49", "NaN", "JOINT x", "End", "CHANNELS 1", "Xposition", "MOTION", "é", ":"];
    assert_eq!(Capture::read(PAIR).unwrap().rig().joints().len(), 7);
    kinora_fuzz::run(5000, |random| {
        let bytes = kinora_fuzz::damage(random, &[WAVE, PAIR], &extras);
        let text = String::from_utf8_lossy(&bytes);
        let Ok(capture) = Capture::read(&text) else { return };
        for pose in [0.0, 0.02, 0.7, 1e300, f64::NAN].map(|seconds| capture.pose(seconds)) {
            assert!((0..pose.rig().joints().len()).all(|joint| pose.matrix(joint).is_finite()), "{text}");
        }
    });
}
