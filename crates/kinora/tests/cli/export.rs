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
    assert_eq!(desk.list("out").join(" "), ".kinora-export AutoClck.mcr assets dots.ppm parts povray.ini scene.pov");
    assert_says(&desk.text("out/povray.ini"), "Final_Frame=6\n");
    assert_same_film(&desk, KINORA, 0.01);
}

#[test]
#[ignore = "needs povray"]
fn povray_renders_the_same_film() {
    assert_same_film(&exported(), "povray", 0.2);
}

/// Tracks where POV-Ray would take a 0 for 1, or needs to be told of a colour.
const BARE_TRACKS: &str = r#"// ANIMATION 240
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 3, -8> look_at 0 }
light_source { <3, 5, -4> From (0, rgb 0.5) To (1, rgb 1) }
#macro Pop() From (0.5, 0) To (1, 1) #end
#macro Tint() #local Last = rgb z; From (0, rgb x) To (1, Last) #end
#macro Ball(Paint) sphere { 3 * y, 0.5 pigment { Paint } } #end
#for (I, 0, 2) sphere { 0, 0.5 pigment{lag(0.1, Tint())} scale stagger(I, 3, 0.6, Pop()) translate (I - 3) * x } #end
sphere { 0, 1 pigment { Tint() transmit 0.2 } scale Pop() translate x }
sphere { 0, 1 pigment{From (0, y) To (1, 1) * 0.5} scale <1, Pop(), 1> translate 3 * x }
box { -0.5, 0.5 pigment { rgb 1 - Tint() * <1, 1, 1, 1, 0> transmit 0 } scale 2 * From (0.5, 0) To (1, 0.5) translate 2 * y }
Ball(From (0, x) To (1, y))
#declare Ruby = rgb x;
#declare Glaze = Ruby filter 0.5;
object { Ball(Glaze transmit 0.2) translate -x }
#declare Paints = array[1][1] { { From (0, z) To (1, y) } }
sphere { <2, 2, 0>, 0.5 pigment { Paints[0][I - I] } }
sky_sphere { pigment { gradient y pigment_map { [0 Tint()] [1 gradient x color_map { [0 From (0, x) To (1, y)] [1 Tint()] }] } } }
fog { distance 50 From (0, rgbt 0.5) To (1, rgbt 0.8) }
"#;

fn exported_bare_tracks() -> Desk {
    let desk = Desk::with(&[("scene.pov", BARE_TRACKS)]);
    desk.succeed("render scene.pov -o ours/f.png --size 64x48");
    desk.succeed("export scene.pov --to pov -o out --size 64x48");
    desk
}

#[test]
fn keyed_zeros_and_bare_colours_are_spelt_out() {
    let desk = exported_bare_tracks();
    assert_says(
        &desk.text("out/scene.pov"),
        "{  color (Tint()) transmit 0.2 } scale Keyed_Scale(( (Pop()))) translate",
    );
    assert_says(&desk.text("out/scene.pov"), "=  color Ruby filter 0.5;\nobject { Ball( color Glaze transmit 0.2)");
    assert_same_film(&desk, KINORA, 0.01);
    desk.write("scene.pov", "\nbox { 0, 1 scale #if (1) From (0, 0) To (1, 1) #end }");
    desk.fail("export scene.pov -o out", "scene.pov:2: a `scale` that is keyed to 0");
}

#[test]
#[ignore = "needs povray"]
fn povray_reads_keyed_zeros_and_bare_colours() {
    assert_same_film(&exported_bare_tracks(), "povray", 0.2);
}

/// Tracks whose keys come from macros, loops and an include file.
const SPLIT_TRACKS: &str = r#"// ANIMATION 240
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location -8 * z }
#default { finish { ambient 0 emission 1 } }
#macro Start(Value) From (0, Value) #end
#macro Hop(At) #local Height = 2 * At; To_Using (At, Height, "smooth") To (At + 0.2, 0) #end
#macro Hops() Hop(0.2) Hop(0.7) #end
#macro Key(At, Value) #if (At = 0) From (At, Value) #else To (At, Value) #end #end
#declare Lift = (2 * Start(0) Hops());
sphere { <-4, Lift, 0>, 0.8 pigment { Start(x) To (1, z) } }
sphere { <-2, From (0, -1) #include "keys.inc" * 2, 0>, 0.8 pigment { rgb 1 } }
sphere { 0, 0.8 pigment { #for (I, 0, 2) Key(I / 2, <1, I / 2, 0>) #end } scale Start(0) To (1, 1) * 1.5 }
sphere { <2, -#for (I, 0, 2) #if (I = 0) From (0, 2) #else To (I / 2, -I) #end #end, 0>, 0.8 pigment { rgb y } }
"#;

/// Tracks that are worked out between two keys of another.
const NESTED_TRACKS: &str = r#"#macro Sway() From (0.2, 3) To (0.6, -3) #end
sphere { <4, From (0, -2) Using ("A", 2, 1, "") To (1, Sway()), 0>, 0.8 pigment { Start(x) Key(1, Start(y) To (0.5, z)) } }
sphere { <From (0, 3) #declare Far = 2 * From (0.5, -1) To (0.9, 0); To (1, Far), -3, 0>, 0.8 pigment { rgb 1 } }
"#;

fn assert_same_split_tracks(program: &str, tolerance: f64) {
    for scene in [SPLIT_TRACKS.to_owned(), SPLIT_TRACKS.to_owned() + NESTED_TRACKS] {
        let desk = Desk::with(&[("scene.pov", &*scene), ("keys.inc", "To (0.5, 1) Hop(0.7)\n")]);
        desk.succeed("render scene.pov -o ours/f.png --size 64x48 --antialias off");
        desk.succeed("export scene.pov -o out --size 64x48 --antialias off");
        assert_same_film(&desk, program, tolerance);
    }
}

#[test]
fn split_and_nested_tracks_keep_their_values() {
    assert_same_split_tracks(KINORA, 0.01);
}

#[test]
#[ignore = "needs povray"]
fn povray_follows_split_and_nested_tracks() {
    assert_same_split_tracks("povray", 0.2);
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

fn exported_rig() -> Desk {
    let desk = Desk::with(&[]);
    std::fs::write(
        desk.path("scene.pov"),
        [&RIGGED.as_bytes()[..17], b"// caf\xe9\n", &RIGGED.as_bytes()[17..]].concat(),
    )
    .unwrap();
    desk.succeed("render scene.pov -o ours/f.png --size 64x48");
    desk.succeed("export scene.pov --to pov -o out --size 64x48");
    desk
}

#[test]
fn new_constructs_are_replaced_by_their_results() {
    let desk = exported_rig();
    let text = String::from_utf8_lossy(&std::fs::read(desk.path("out/scene.pov")).unwrap()).into_owned();
    assert!(["rig", "joint", "follow", "skin"].iter().all(|word| !text.contains(word)), "{text}");
    assert_same_film(&desk, KINORA, 0.01);
}

#[test]
#[ignore = "needs povray"]
fn povray_renders_the_same_rigs() {
    assert_same_film(&exported_rig(), "povray", 0.3);
}

#[test]
fn cels_are_refused_at_a_quality_that_sees_through_nothing() {
    let desk = Desk::with(&[("a.pov", "sphere { 3 * z, 1 } cel { circle { 500, 50 } }")]);
    desk.fail("export a.pov -o out --size 8x6 --quality 5", "--quality 6");
    desk.succeed("export a.pov -o out --size 8x6 --quality 6");
}

#[test]
fn a_name_set_inside_a_replaced_block_is_refused() {
    let desk = Desk::with(&[("scene.pov", &*format!("{RIGGED}sphere {{ Tip, 1 }}"))]);
    let output = desk.command(KINORA, "export scene.pov --to pov -o out").output().unwrap();
    assert_says(&String::from_utf8_lossy(&output.stderr), "`Tip` is set inside a block that the export replaces");
}

#[test]
fn names_that_lead_out_of_the_folder_are_changed_however_they_are_spelt() {
    let scene = r#"#include "..\parts\grey.inc" #include "../parts/grey.inc" background { rgb Grey }"#;
    let desk = Desk::with(&[("film/a.pov", scene), ("parts/grey.inc", "#declare Grey = 0.2;")]);
    desk.succeed("export film/a.pov -o out");
    assert_eq!(desk.list("out/assets"), ["1-grey.inc"]);
    assert_eq!(desk.text("out/a.pov").matches("\"assets/1-grey.inc\"").count(), 2);
    desk.write("film/a.pov", r#"#include concat("../parts/", "grey.inc")"#);
    desk.succeed("export film/a.pov -o out");
    assert_eq!(desk.list("out/assets"), ["1-grey.inc", "names.inc"]);
}

#[test]
fn a_file_is_not_taken_for_the_folder() {
    let desk = Desk::with(&[("a.pov", "background { rgb 1 }"), ("out", "mine")]);
    desk.fail("export a.pov -o out", "out is a file, but the export needs a folder there");
    assert_eq!(desk.text("out"), "mine");
}

const BLOOM: &str = "scene.pov --size 64x48 --fps 1";

/// The example with a rig, a morphing surface and a cel, rendered in two goes.
fn exported_bloom() -> Desk {
    let desk = Desk::with(&[("scene.pov", include_str!("../../../../examples/bloom.pov"))]);
    desk.succeed(&format!("render {BLOOM} -o ours/f.png --frames 4-5"));
    assert_says(&desk.succeed(&format!("render {BLOOM} -o ours/f.png")), "4 frames rendered, 2 reused");
    desk.succeed(&format!("export {BLOOM} -o out"));
    desk
}

#[test]
fn a_film_of_every_feature_resumes_and_is_exported() {
    let desk = exported_bloom();
    desk.succeed(&format!("render {BLOOM} -o cold/f.png"));
    for name in (1..=6).map(|number| format!("f{number:06}.png")) {
        assert!(desk.read(&format!("cold/{name}")) == desk.read(&format!("ours/{name}")), "{name}");
    }
    assert_same_film(&desk, KINORA, 0.3);
}

#[test]
#[ignore = "needs povray"]
fn povray_renders_the_same_film_of_every_feature() {
    assert_same_film(&exported_bloom(), "povray", 0.4);
}

#[test]
fn the_built_in_clockmod_inc_goes_with_a_scene_that_includes_it() {
    let scene = "// ANIMATION 240\n#version 3.7; global_settings { assumed_gamma 1 } #declare clock_type = \"D\";\n\
                 #include \"ClockMod.inc\"\nbackground { rgb mclock }";
    let desk = Desk::with(&[("scene.pov", scene)]);
    desk.succeed("render scene.pov -o ours/f.png --size 8x6");
    desk.succeed("export scene.pov --to pov -o out --size 8x6");
    assert_eq!(desk.list("out").join(" "), ".kinora-export AutoClck.mcr ClockMod.inc povray.ini scene.pov");
    assert_same_film(&desk, KINORA, 0.01);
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

/// Its own key macros, a file that it reads and then writes, and two that it only tests for.
fn exported_state() -> Desk {
    let desk = Desk::with(&[
        ("film/scene.pov", STATEFUL),
        ("film/AutoClck.mcr", "#macro From(A, B) 0.5 #end"),
        ("film/near", "private"),
        ("far", ""),
        ("state.txt", "0.2,"),
        ("logs/other.txt", ""),
    ]);
    desk.succeed("export film/scene.pov -o out --size 8x6");
    desk.succeed("render film/scene.pov -o ours/f.png --size 8x6");
    ["far", "state.txt"].iter().for_each(|name| std::fs::remove_file(desk.path(name)).unwrap());
    desk
}

#[test]
fn the_folder_holds_what_the_scene_tests_for_or_writes_over() {
    let desk = exported_state();
    assert_eq!(desk.text("out/near"), "");
    assert_same_film(&desk, KINORA, 0.01);
}

#[test]
#[ignore = "needs povray"]
fn povray_starts_from_the_same_state() {
    assert_same_film(&exported_state(), "povray", 0.3);
}
