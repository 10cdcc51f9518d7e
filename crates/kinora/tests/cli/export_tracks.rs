//! Key tracks keep their values in an export, however they are written.

use crate::exported_film::assert_same_film;
use crate::sandbox::{KINORA, Sandbox, assert_says};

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

fn exported_bare_tracks() -> Sandbox {
    let sandbox = Sandbox::with(&[("scene.pov", BARE_TRACKS)]);
    sandbox.succeed("render scene.pov -o ours/f.png --size 64x48");
    sandbox.succeed("export scene.pov --to pov -o out --size 64x48");
    sandbox
}

#[test]
fn keyed_zeros_and_bare_colours_are_spelt_out() {
    let sandbox = exported_bare_tracks();
    assert_says(
        &sandbox.text("out/scene.pov"),
        "{  color (Tint()) transmit 0.2 } scale Keyed_Scale(( (Pop()))) translate",
    );
    assert_says(&sandbox.text("out/scene.pov"), "=  color Ruby filter 0.5;\nobject { Ball( color Glaze transmit 0.2)");
    assert_same_film(&sandbox, KINORA, 0.01);
    sandbox.write("scene.pov", "\nbox { 0, 1 scale #if (1) From (0, 0) To (1, 1) #end }");
    sandbox.fail("export scene.pov -o out", "scene.pov:2: a `scale` that is keyed to 0");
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
        let sandbox = Sandbox::with(&[("scene.pov", &*scene), ("keys.inc", "To (0.5, 1) Hop(0.7)\n")]);
        sandbox.succeed("render scene.pov -o ours/f.png --size 64x48 --antialias off");
        sandbox.succeed("export scene.pov -o out --size 64x48 --antialias off");
        assert_same_film(&sandbox, program, tolerance);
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
