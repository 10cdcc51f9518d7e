//! An exported folder stands alone, and POV-Ray makes the same film of it.

use crate::desk::{Desk, KINORA, Outcome, assert_says, difference};

const SCENE: &str = r#"// ANIMATION 240
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 1, -5> look_at From (0, <0, 0, 0>) Using ("S", 1, 1, "") To (1, x / 2) }
light_source { <3, 5, -4> rgb 2 * From (0, 0.2) To (1, 0.5) }
#declare Turn = From (0, 0) To (1, 20);
#include "../common/ball.inc"
#if (clock > 0.9) #include "parts/floor.inc" #end
box { -0.4, 0.4 rotate x * Turn rotate y * From (0, 0) #for (Key, 1, 2) To (Key / 2, 30 * Key * Key) #end
  translate <-1.5, ease("in-out-cubic", clock), 0> pigment { rgb Tint } }
"#;

const BALL: &str =
    r#"sphere { 0, 1 pigment { image_map { ppm "dots.ppm" } } scale From (0.1, 0) To_Using (1, 1, "out-bounce") }"#;
const OPTIONS: &str = "--size 64x48 --declare Tint=<0,1,0>";

/// Renders the scene to `ours`, exports it to `out`, and removes the originals.
fn exported() -> Desk {
    let desk = Desk::with(&[
        ("film/scene.pov", SCENE),
        ("film/parts/floor.inc", "plane { y, -1 pigment { rgb 0.5 } }"),
        ("film/dots.ppm", "P3\n2 1\n255\n255 0 0\n0 0 255\n\n"),
        ("common/ball.inc", BALL),
    ]);
    desk.succeed(&format!("render film/scene.pov -o ours/f.png {OPTIONS}"));
    desk.succeed(&format!("export film/scene.pov --to pov -o out {OPTIONS}"));
    ["film", "common"].iter().for_each(|folder| std::fs::remove_dir_all(desk.path(folder)).unwrap());
    desk
}

fn assert_same_film(desk: &Desk, program: &str, tolerance: f64) {
    Outcome::of(desk.command(program, "povray.ini").current_dir(desk.path("out"))).success();
    for number in 1..=6 {
        let found =
            difference(&desk.image(&format!("out/scene{number}.png")), &desk.image(&format!("ours/f{number:06}.png")));
        assert!(found < tolerance, "frame {number}: {found}");
    }
}

#[test]
fn the_folder_holds_all_that_any_frame_reads() {
    let desk = exported();
    assert_eq!(desk.list("out").join(" "), "AutoClck.mcr assets dots.ppm parts povray.ini scene.pov");
    assert_says(&desk.text("out/povray.ini"), "Final_Frame=6\n");
    assert_same_film(&desk, KINORA, 0.01);
}

#[test]
#[ignore = "needs povray"]
fn povray_renders_the_same_film() {
    assert_same_film(&exported(), "povray", 0.2);
}
