//! A replayed pixel has the colour that it has in the picture, and its recorded rays add up to that.

use crate::rendering::evaluator_of_text;
use kinora_base::{Cancel, Rgb};
use kinora_lang::Clock;
use kinora_render::{Antialias, Options, PixelReplay, Renderer, Watch};

const OBJECTS: &str = "light_source { <3, 9, 0> rgb 1 area_light x, z, 3, 3 jitter } fog { rgb 0.5 distance 30 }
    plane { y, -1 pigment { checker rgb 0 rgb 1 } normal { bumps 0.3 } finish { reflection 0.3 } }
    sphere { 4*z, 1 pigment { rgbf 0.9 } finish { reflection 0.2 } interior { ior 1.3 dispersion 1.05 } }";

#[test]
fn replayed_rays_add_up_to_the_pixel_of_the_picture() {
    let blur = "camera { aperture 0.3 blur_samples 7 focal_point 4*z }";
    let smooth = Some(Antialias { jitter: 0.0, threshold: 0.05, ..Antialias::default() });
    for (more, antialias) in
        [("", None), ("global_settings { radiosity { count 10 } }", None), (blur, None), ("", smooth)]
    {
        let options = Options { antialias, ..Options::new(40, 30) };
        let scene = evaluator_of_text(&format!("{OBJECTS} {more}")).evaluate(&Clock::default()).unwrap().scene;
        let picture = Renderer::default().render(&scene, &options, &Watch::default()).unwrap();
        let mut most_samples = 0;
        for [x, y] in [[0, 0], [20, 15], [17, 20], [35, 19], [39, 29]] {
            let replay = PixelReplay::new(&scene, &options, [x, y], &Cancel::default()).unwrap().unwrap();
            assert_eq!(replay.colour, picture.pixels[(y * 40 + x) as usize]);
            let rays = replay.samples.iter().flat_map(|sample| &sample.rays);
            let mut colours: Vec<Rgb> = rays.filter(|ray| ray.generation == 0).map(|ray| ray.colour).collect();
            if replay.samples.len() > 1 {
                // The centre counts both for itself and for the middle of the grid.
                colours.push(colours[0]);
            }
            let mean = colours.iter().sum::<Rgb>() / colours.len() as f32;
            let tolerance = if colours.len() == 1 { 0.0 } else { 1e-5 };
            assert!(mean.abs_diff_eq(Rgb::from_slice(&replay.colour), tolerance), "{more} at {x},{y}");
            most_samples = most_samples.max(replay.samples.len());
        }
        assert_eq!(most_samples, if antialias.is_some() { 9 } else { 1 });
    }
}
