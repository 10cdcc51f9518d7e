//! One film of shots, sound, a skinned model, data and a formula, through every command.

use crate::desk::{Desk, Outcome, assert_says, difference};
use std::collections::HashSet;

const SIZE: &str = "--size 96x54 --antialias off";

/// Lays the film in `s`, and renders it to `whole`.
fn rendered() -> Desk {
    let desk = Desk::with(&[("s/film.pov", include_str!("film.pov")), ("s/points.csv", include_str!("points.csv"))]);
    desk.write("s/crane.glb", include_bytes!("../../../../../examples/crane.glb"));
    desk.write("s/beat.wav", include_bytes!("../../../../../examples/beat.wav"));
    desk.succeed(&format!("render s/film.pov {SIZE} -o whole/f.png"));
    assert_eq!(HashSet::<_>::from_iter(desk.frames("whole")).len(), 12, "every frame shows something new");
    desk
}

#[test]
fn it_resumes_in_the_middle_of_a_dissolve() {
    let desk = rendered();
    desk.succeed(&format!("render s/film.pov {SIZE} --frames 1-5 -o out/f.png"));
    assert_says(&desk.succeed(&format!("render s/film.pov {SIZE} -o out/f.png")), "7 frames rendered, 5 reused");
    assert!(desk.frames("out") == desk.frames("whole"));
}

#[test]
fn its_pack_gives_the_same_pictures_and_sound() {
    let desk = rendered();
    desk.succeed("export s/film.pov -o whole.wav");
    desk.succeed("pack s/film.pov -o pack");
    std::fs::remove_dir_all(desk.path("s")).unwrap();
    desk.succeed(&format!("render pack/film.pov {SIZE} -o out/f.png"));
    desk.succeed("export pack/film.pov -o packed.wav");
    assert!(desk.frames("out") == desk.frames("whole") && desk.read("packed.wav") == desk.read("whole.wav"));
}

#[cfg(unix)]
#[test]
fn a_farm_gives_the_same_pictures() {
    let desk = rendered();
    crate::farm::submit(&desk, &format!("farm slurm s/film.pov {SIZE} -o out/f.png --chunks 3")).success();
    std::fs::remove_dir_all(desk.path("s")).unwrap();
    for chunk in [2, 0, 1] {
        desk.succeed(&format!("farm work out/.kinora/farm/f.png {chunk}"));
    }
    desk.succeed("farm finish out/.kinora/farm/f.png");
    assert!(desk.frames("out") == desk.frames("whole"));
}

#[test]
#[ignore = "needs POV-Ray and ffmpeg"]
fn povray_makes_the_same_film_of_its_export() {
    let desk = rendered();
    desk.succeed(&format!("export s/film.pov {SIZE} -o out"));
    std::fs::remove_dir_all(desk.path("s")).unwrap();
    Outcome::of(&mut desk.command("sh", "out/join.sh")).success();
    for frame in 1..=12 {
        let [theirs, own] = ["out/joined/", "whole/f"].map(|stem| desk.image(&format!("{stem}{frame:06}.png")));
        assert!(difference(&theirs, &own) < 0.5, "frame {frame}: {}", difference(&theirs, &own));
    }
    assert!(crate::sound::heard(&desk, "out/film.mp4").iter().any(|sample| sample.unsigned_abs() > 1000));
}
