//! An exported folder stands alone, and POV-Ray makes the same film of it.

use crate::exported_film::assert_same_film;
use crate::sandbox::{KINORA, Sandbox, assert_says};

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
fn exported() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("film/scene.pov", SCENE),
        ("film/parts/floor.inc", "plane { y, -1 pigment { rgb 0.5 } }"),
        ("film/dots.ppm", "P3\n2 1\n255\n255 0 0\n0 0 255\n\n"),
        ("common/ball.inc", BALL),
    ]);
    sandbox.succeed(&format!("render film/scene.pov -o ours/f.png {OPTIONS}"));
    sandbox.succeed(&format!("export film/scene.pov --to pov -o out {OPTIONS}"));
    ["film", "common"].iter().for_each(|folder| std::fs::remove_dir_all(sandbox.path(folder)).unwrap());
    sandbox
}

#[test]
fn the_folder_holds_all_that_any_frame_reads() {
    let sandbox = exported();
    assert_eq!(sandbox.list("out").join(" "), ".kinora-export AutoClck.mcr assets dots.ppm parts povray.ini scene.pov");
    assert_says(&sandbox.text("out/povray.ini"), "Final_Frame=6\n");
    assert_same_film(&sandbox, KINORA, 0.01);
}

#[test]
#[ignore = "needs povray"]
fn povray_renders_the_same_film() {
    assert_same_film(&exported(), "povray", 0.2);
}

const RIGGED: &str = r#"// ANIMATION 240
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 1, -5> look_at y }
light_source { <3, 5, -4> rgb 1 }
#declare Dice = seed(1);
#declare Arm = rig { joint "a" { 0 } joint "b" { y parent "a" hinge z } #declare Tip = 2 * y; joint "c" { Tip parent "b" } }
#declare Strip = mesh { triangle { -x, x, y } smooth_triangle { y, -z, x + y, x - z, 2 * y, -z } translate z }
#macro Paint() pigment { rgb <1, rand(Dice), 0> } #end
#for (Side, -1, 1, 2)
  #declare Pose = rig { Arm reach "c", <Side * From (0, 0.2) To (1, 1.5), 1 + rand(Dice) / 2, 0> translate Side * x }
  box { <-0.2, 1, 0>, <0.2, 2, 0.2> follow Pose, "b" Paint() }
  sphere { joint_position(Pose, "c") + y / 2, rand(Dice) / 2 + joint_position(Arm, "b").y / 9 Paint() }
  skin { Strip, Pose #if (Side > 0) Paint() #else pigment { rgb z } #end }
#end
"#;

fn exported_rig() -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    // A comment in Latin-1 must not shift the places of the blocks that are replaced.
    sandbox.write("scene.pov", [&RIGGED.as_bytes()[..17], b"// caf\xe9\n", &RIGGED.as_bytes()[17..]].concat());
    sandbox.succeed("render scene.pov -o ours/f.png --size 64x48");
    sandbox.succeed("export scene.pov --to pov -o out --size 64x48");
    sandbox
}

#[test]
fn rigs_and_skins_are_replaced_by_their_results() {
    let sandbox = exported_rig();
    let text = String::from_utf8_lossy(&sandbox.read("out/scene.pov")).into_owned();
    assert!(["rig", "joint", "follow", "skin"].iter().all(|word| !text.contains(word)), "{text}");
    assert_same_film(&sandbox, KINORA, 0.01);
}

#[test]
#[ignore = "needs povray"]
fn povray_renders_the_same_rigs() {
    assert_same_film(&exported_rig(), "povray", 0.3);
}

#[test]
fn cels_are_refused_at_a_quality_that_sees_through_nothing() {
    let sandbox = Sandbox::with(&[("a.pov", "sphere { 3 * z, 1 } cel { circle { 500, 50 } }")]);
    sandbox.fail("export a.pov -o out --size 8x6 --quality 5", "--quality 6");
    sandbox.succeed("export a.pov -o out --size 8x6 --quality 6");
}

#[test]
fn a_name_set_inside_a_replaced_block_is_refused() {
    let sandbox = Sandbox::with(&[("scene.pov", &*format!("{RIGGED}sphere {{ Tip, 1 }}"))]);
    sandbox.fail("export scene.pov --to pov -o out", "`Tip` is set inside a block that the export replaces");
}

#[test]
fn names_that_lead_out_of_the_folder_are_changed_however_they_are_spelt() {
    let scene = r#"#include "..\parts\grey.inc" #include "../parts/grey.inc" background { rgb Grey }"#;
    let sandbox = Sandbox::with(&[("film/a.pov", scene), ("parts/grey.inc", "#declare Grey = 0.2;")]);
    sandbox.succeed("export film/a.pov -o out");
    assert_eq!(sandbox.list("out/assets"), ["1-grey.inc"]);
    assert_eq!(sandbox.text("out/a.pov").matches("\"assets/1-grey.inc\"").count(), 2);
    sandbox.write("film/a.pov", r#"#include concat("../parts/", "grey.inc")"#);
    sandbox.succeed("export film/a.pov -o out");
    assert_eq!(sandbox.list("out/assets"), ["1-grey.inc", "names.inc"]);
}

#[test]
fn a_file_is_not_taken_for_the_folder() {
    let sandbox = Sandbox::with(&[("a.pov", "background { rgb 1 }"), ("out", "mine")]);
    sandbox.fail("export a.pov -o out", "out is a file, but the export needs a folder there");
    assert_eq!(sandbox.text("out"), "mine");
}

const BLOOM: &str = "scene.pov --size 64x48 --fps 1";

/// Renders the example with a rig, a morphing surface and a cel in two runs, and exports it.
fn exported_bloom() -> Sandbox {
    let sandbox = Sandbox::with(&[("scene.pov", include_str!("../../../../examples/bloom.pov"))]);
    sandbox.succeed(&format!("render {BLOOM} -o ours/f.png --frames 4-5"));
    assert_says(&sandbox.succeed(&format!("render {BLOOM} -o ours/f.png")), "4 frames rendered, 2 reused");
    sandbox.succeed(&format!("export {BLOOM} -o out"));
    sandbox
}

#[test]
fn a_film_of_a_rig_a_surface_and_a_cel_resumes_and_is_exported() {
    let sandbox = exported_bloom();
    sandbox.succeed(&format!("render {BLOOM} -o cold/f.png"));
    assert!(sandbox.frames("cold") == sandbox.frames("ours"));
    assert_same_film(&sandbox, KINORA, 0.3);
}

#[test]
#[ignore = "needs povray"]
fn povray_renders_the_same_rig_surface_and_cel() {
    assert_same_film(&exported_bloom(), "povray", 0.4);
}

#[test]
fn the_built_in_clockmod_inc_goes_with_a_scene_that_includes_it() {
    let scene = "// ANIMATION 240\n#version 3.7; global_settings { assumed_gamma 1 } #declare clock_type = \"D\";\n\
                 #include \"ClockMod.inc\"\nbackground { rgb mclock }";
    let sandbox = Sandbox::with(&[("scene.pov", scene)]);
    sandbox.succeed("render scene.pov -o ours/f.png --size 8x6");
    sandbox.succeed("export scene.pov --to pov -o out --size 8x6");
    assert_eq!(sandbox.list("out").join(" "), ".kinora-export AutoClck.mcr ClockMod.inc povray.ini scene.pov");
    assert_same_film(&sandbox, KINORA, 0.01);
}

const STATEFUL: &str = r#"// ANIMATION 240
#version 3.7;
global_settings { assumed_gamma 1 }
#include "AutoClck.mcr"
#fopen F "state.txt" read #read (F, Shade) #fclose F
#fopen F "state.txt" write #write (F, Shade + 0.1, ",") #fclose F
#fopen F "logs/last.txt" write #write (F, Shade) #fclose F
background { rgb <Shade, file_exists("near") * file_exists("../far"), From(0, 0) * ease("in-cubic", clock)> }
"#;

/// Exports a scene with its own key macros, a file that it reads and then writes, and two that it only tests for.
fn exported_state() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("film/scene.pov", STATEFUL),
        ("film/AutoClck.mcr", "#macro From(A, B) 0.5 #end"),
        ("film/near", "private"),
        ("far", ""),
        ("state.txt", "0.2,"),
        ("logs/other.txt", ""),
    ]);
    sandbox.succeed("export film/scene.pov -o out --size 8x6");
    sandbox.succeed("render film/scene.pov -o ours/f.png --size 8x6");
    ["far", "state.txt"].iter().for_each(|name| std::fs::remove_file(sandbox.path(name)).unwrap());
    sandbox
}

#[test]
fn the_folder_holds_what_the_scene_tests_for_or_writes_over() {
    let sandbox = exported_state();
    assert_eq!(sandbox.text("out/near"), "");
    assert_same_film(&sandbox, KINORA, 0.01);
}

#[test]
#[ignore = "needs povray"]
fn povray_starts_from_the_same_state() {
    assert_same_film(&exported_state(), "povray", 0.3);
}
