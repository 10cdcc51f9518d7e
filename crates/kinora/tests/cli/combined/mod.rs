//! One film of shots, sound, a skinned model, data and a formula, through every command.

use crate::sandbox::{Sandbox, assert_says, difference};
use crate::sound::{exported, heard};
use std::collections::HashSet;

const SIZE: &str = "--size 96x54 --antialias off";

/// Writes the film to `s`, and renders it to `whole`.
fn rendered() -> Sandbox {
    let sandbox =
        Sandbox::with(&[("s/film.pov", include_str!("film.pov")), ("s/points.csv", include_str!("points.csv"))]);
    sandbox.write("s/crane.glb", include_bytes!("../../../../../examples/crane.glb"));
    sandbox.write("s/beat.wav", include_bytes!("../../../../../examples/beat.wav"));
    sandbox.succeed(&format!("render s/film.pov {SIZE} -o whole/f.png"));
    assert_eq!(HashSet::<_>::from_iter(sandbox.frames("whole")).len(), 12, "every frame shows something new");
    sandbox
}

/// Returns the samples of a scene's sound, which must not be silent.
fn mix(sandbox: &Sandbox, scene: &str) -> Vec<i16> {
    sandbox.succeed(&format!("export {scene} -o mix.wav"));
    let samples = exported(sandbox, "mix.wav");
    assert!(is_audible(&samples));
    std::fs::remove_file(sandbox.path("mix.wav")).unwrap();
    samples
}

fn is_audible(samples: &[i16]) -> bool {
    samples.iter().any(|sample| sample.unsigned_abs() > 1000)
}

#[test]
fn the_film_resumes_in_the_middle_of_a_dissolve() {
    let sandbox = rendered();
    sandbox.succeed(&format!("render s/film.pov {SIZE} --frames 1-5 -o out/f.png"));
    assert_says(&sandbox.succeed(&format!("render s/film.pov {SIZE} -o out/f.png")), "7 frames rendered, 5 reused");
    assert!(sandbox.frames("out") == sandbox.frames("whole"));
}

#[test]
fn a_pack_gives_the_same_pictures_and_sound() {
    let sandbox = rendered();
    let sound = mix(&sandbox, "s/film.pov");
    sandbox.succeed("pack s/film.pov -o pack");
    std::fs::remove_dir_all(sandbox.path("s")).unwrap();
    sandbox.succeed(&format!("render pack/film.pov {SIZE} -o out/f.png"));
    assert!(sandbox.frames("out") == sandbox.frames("whole") && mix(&sandbox, "pack/film.pov") == sound);
}

/// Renders the film to `out/NAME` in three chunks, which run out of order and without the original files.
#[cfg(unix)]
fn render_on_a_farm(sandbox: &Sandbox, name: &str) {
    crate::farm::submit(sandbox, &format!("farm slurm s/film.pov {SIZE} -o out/{name} --chunks 3")).success();
    std::fs::remove_dir_all(sandbox.path("s")).unwrap();
    for chunk in [2, 0, 1] {
        sandbox.succeed(&format!("farm work out/.kinora/farm/{name} {chunk}"));
    }
    sandbox.succeed(&format!("farm finish out/.kinora/farm/{name}"));
}

#[cfg(unix)]
#[test]
fn a_farm_gives_the_same_pictures() {
    let sandbox = rendered();
    render_on_a_farm(&sandbox, "f.png");
    assert!(sandbox.frames("out") == sandbox.frames("whole"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs ffmpeg"]
fn a_farm_gives_the_same_sound() {
    let sandbox = rendered();
    let mix = mix(&sandbox, "s/film.pov");
    render_on_a_farm(&sandbox, "film.mov");
    assert!(heard(&sandbox, "out/film.mov") == mix);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn povray_makes_the_same_film_of_its_export() {
    let sandbox = rendered();
    sandbox.succeed(&format!("export s/film.pov {SIZE} -o out"));
    std::fs::remove_dir_all(sandbox.path("s")).unwrap();
    sandbox.run_program("sh", "out/join.sh").success();
    for frame in 1..=12 {
        let [theirs, own] = ["out/joined/", "whole/f"].map(|stem| sandbox.image(&format!("{stem}{frame:06}.png")));
        assert!(difference(&theirs, &own) < 0.5, "frame {frame}: {}", difference(&theirs, &own));
    }
    assert!(is_audible(&heard(&sandbox, "out/film.mp4")));
}
