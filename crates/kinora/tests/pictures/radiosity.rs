//! Radiosity in films.

use crate::rendering::{evaluator, render};
use kinora_render::{Options, Renderer};

/// The camera slides by whole pixels, so each point of the scene can be followed exactly from frame to frame.
#[test]
fn a_still_scene_does_not_flicker_under_a_moving_camera() {
    const WIDTH: usize = 80;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.pov");
    let scene = "#version 3.7;
        global_settings { assumed_gamma 1 radiosity { count 40 error_bound 0.5 } }
        camera { orthographic location <0.1*clock, 6, -8> look_at 0.1*clock*x right 8*x up 6*y }
        sky_sphere { pigment { gradient x scale 2 translate -1 } }
        union { plane { y, 0 } sphere { <-1.03, 1, 0>, 1 } box { <0.52, 0, 0>, <2.02, 1.51, 1> } pigment { rgb 1 } }";
    std::fs::write(&path, scene).unwrap();
    let options = Options::new(WIDTH as u32, 60);
    let frames = [0.0, 1.0, 2.0, 3.0]
        .map(|clock| render(&mut evaluator(&path, false), &mut Renderer::default(), &options, clock));
    for pair in frames.windows(2) {
        let rows = pair[0].pixels.chunks(WIDTH).zip(pair[1].pixels.chunks(WIDTH));
        let changes: Vec<f32> =
            rows.flat_map(|(before, after)| before[1..].iter().zip(after).map(|(a, b)| (a[0] - b[0]).abs())).collect();
        let mean = changes.iter().sum::<f32>() / changes.len() as f32;
        let visible = changes.iter().filter(|&&change| change > 2.0 / 255.0).count();
        assert!(mean < 0.05 / 255.0 && visible < changes.len() / 500, "mean change {mean}, {visible} visible");
    }
    assert!(frames[0].pixels.iter().filter(|pixel| pixel[0] > 0.1).count() > 3000, "the scene is dark");
}
