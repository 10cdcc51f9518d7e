//! Whatever is kept from frame to frame, a picture is the one that a cold start gives.

use crate::rendering::{evaluator, evaluator_of_text, render};
use fastrand::Rng;
use kinora_render::{Antialias, AntialiasMethod, Options, Renderer};

fn pick(rng: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[rng.usize(..choices.len())]
}

fn random_object(rng: &mut Rng) -> String {
    let shape = pick(
        rng,
        &[
            "sphere { 0, 0.5",
            "box { -0.4, 0.4 rotate 30",
            "torus { 0.4, 0.15 rotate 40*x",
            "disc { 0, <0, 1, -1>, 0.5",
            "object { Pair",
            "difference { box { -0.4, 0.4 } sphere { -0.4, 0.4 + 0.1*clock }",
            "isosurface { function { x*x + y*y + z*z - 0.2 }",
            "mesh { triangle { 0, x, y } triangle { 0, y, z }",
            "light_group { light_source { <0, 4, -4> rgb x } sphere { 0, 0.5 }",
        ],
    );
    let look = pick(
        rng,
        &[
            "pigment { rgb <rand(Chance), 0.5, 0.5> }",
            "pigment { bozo scale 0.2 } finish { phong 1 }",
            "pigment { rgb 0.2 } finish { reflection 0.7 }",
            "pigment { rgbf <1, 1, 0.8, 0.9> } interior { ior 1.4 }",
            "pigment { rgbt 1 } hollow interior { media { scattering { 1, 1 } samples 3 } }",
            "pigment { rgb 1 } no_image",
            "pigment { rgb From (0.3, x) To (0.6, y) }",
        ],
    );
    let motion = pick(rng, &["", "", "", "", "translate clock*x", "translate From (0.5, 0) To (1, y)"]);
    let condition = pick(rng, &["1", "1", "1", "1", "clock > 0.4"]);
    let (x, z) = (rng.i32(-8..8), rng.i32(-2..6));
    format!("#if ({condition}) {shape} {look} {motion} translate <{x}, 0.5, {z}> }} #end")
}

fn random_scene(rng: &mut Rng) -> Vec<String> {
    let choices: [&[&str]; 5] = [
        &["", "", "", "", "", "global_settings { radiosity { count 10 } }"],
        &["camera { location <0, 7, -12> look_at 0 }", "camera { location <max(clock, 0.7), 7, -12> look_at 0 }"],
        &["light_source { <-9, 9, -9> rgb 1 }", "light_source { <9, 9, -4> rgb 1 area_light x, z, 3, 3 jitter }"],
        &["plane { y, 0 pigment { checker } }", "plane { y, 0 pigment { rgb 0.5 } finish { reflection 0.3 } }"],
        &["", "", "fog { rgb 1 distance 90 }", "#if (clock > 0.8) light_source { 9 rgb 0.5 } #end"],
    ];
    let head =
        "#version 3.7; #declare Chance = seed(1); #declare Pair = union { sphere { 0, 0.3 } cone { 0, 0.2, y, 0 } }";
    let mut lines: Vec<String> = [head].into_iter().chain(choices.map(|set| pick(rng, set))).map(Into::into).collect();
    lines.extend((0..6).map(|_| random_object(rng)));
    lines
}

#[test]
fn edited_and_animated_scenes_render_as_from_cold_in_any_order_on_any_threads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.pov");
    let pools = [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let mut pixels_kept = 0;
    for seed in 0..16 {
        let rng = &mut Rng::with_seed(seed);
        let method = [AntialiasMethod::Grid, AntialiasMethod::Recursive][rng.usize(..2)];
        let antialias = rng.bool().then_some(Antialias { method, depth: 2, ..Antialias::default() });
        let options = Options { antialias, ..Options::new(150, 70) };
        let (mut lines, mut warm, mut renderer) = (random_scene(rng), evaluator(&path, true), Renderer::for_film());
        for step in 0..6 {
            let (a, b) = (rng.usize(6..lines.len()), rng.usize(6..lines.len()));
            match rng.usize(..6) {
                0 => lines[a] = random_object(rng),
                1 => lines.swap(a, b),
                2 => lines.insert(a, random_object(rng)),
                _ => {}
            }
            std::fs::write(&path, lines.join("\n")).unwrap();
            let clock = f64::from(rng.u8(..=10)) / 10.0;
            let reused = pools[step % 2].install(|| render(&mut warm, &mut renderer, &options, clock));
            let cold = render(&mut evaluator(&path, false), &mut Renderer::default(), &options, clock);
            assert!(reused == cold, "seed {seed}, step {step}, clock {clock}:\n{}", lines.join("\n"));
            pixels_kept += renderer.effort().pixels_kept;
        }
    }
    assert!(pixels_kept > 50_000, "only {pixels_kept} pixels were reused");
}

#[test]
fn an_object_out_of_sight_that_changes_which_copy_is_seen_has_it_traced_again() {
    let text = "plane { y, -9 } sphere { 3*z, 1 pigment { rgb x } } sphere { 3*z, 1 pigment { rgb y } }
        #for (N, 1, 2 + clock) sphere { <N, 50, -9>, 0.1 } #end";
    let mut evaluator = evaluator_of_text(text);
    let mut renderer = Renderer::for_film();
    let is_red = [0.0, 1.0, 0.0]
        .map(|clock| render(&mut evaluator, &mut renderer, &Options::new(1, 1), clock).pixels[0][0] > 0.0);
    assert_eq!(is_red, [false, true, false]);
}
