//! Models in pictures, packs and exports.

use crate::desk::{Desk, KINORA, Outcome, difference, wait_until};
use crate::model_samples as samples;

const START: &str = "#version 3.7; global_settings { assumed_gamma 1 }\n";

/// Three frames with every way of changing a model's materials.
const FILM: &str = r#"// ANIMATION 120
#version 3.7;
global_settings { assumed_gamma 2.2 }
camera { location <1, 5, -9> look_at <1, 0.5, 0> }
light_source { <3, 8, -6> rgb 1.3 }
background { rgb 0.4 }
#declare Green = material { texture { pigment { checker rgb y rgb 1 scale 0.3 translate 0.01 } } }
#declare Wave = rig { "m/arm.glb" animation "Wave" time clock }
model { "m/arm.glb" pose Wave translate 3 * z }
model { "m/arm.glb" material "Cap" { Green } fit 4 material "Paper" { finish { emission 0.5 } } rotate 20 * y }
model { "m/cube.stl" translate <3, 0, -2> }
model { "m/cube.ply" finish { ambient 0.4 } translate <1.5, 0, -2> }
model { "m/cube.obj" pigment { rgb z } translate <0, 0, -2> }
difference {
  model { "m/cube.obj" material "Cap" { pigment { rgb y } } material "Paper" { pigment { rgb x } } }
  sphere { <0.8, 1, -1>, 0.6 }
  pigment { rgb 1 } translate <-2, 0, -2>
}
"#;

fn desk(scene: &str) -> Desk {
    let desk = Desk::with(&[("s/a.pov", scene), ("s/m/cube.obj", &samples::obj()), ("s/m/cube.mtl", samples::MTL)]);
    desk.write("s/m/maps/dots.ppm", samples::PICTURE);
    desk.write("s/m/arm.glb", samples::glb());
    desk.write("s/m/cube.stl", samples::binary_stl());
    desk.write("s/m/cube.ply", samples::ply("binary_big_endian"));
    desk
}

/// Shows the unit square's four quarters as four pixels, in their pigments' colours.
fn front_view(objects: &str) -> String {
    let camera = "camera { orthographic location <0.5, 0.5, -9> right x up y }";
    format!("{START}{camera} #default {{ finish {{ ambient 1 diffuse 0 }} }} {objects}")
}

fn quarters(objects: &str) -> Vec<[u8; 3]> {
    let desk = desk(&front_view(objects));
    desk.succeed("+Is/a.pov +Oa.png +W2 +H2 -A -D");
    desk.image("a.png")
        .pixels()
        .map(|pixel| [0, 1, 2].map(|part| (f32::from(pixel[part]) / 255.0 * 9.0).round() as u8))
        .collect()
}

#[test]
fn a_texture_lies_the_right_way_up_wherever_the_model_goes() {
    let picture = [[9, 0, 0], [0, 9, 0], [0, 0, 9], [9, 9, 9]];
    assert_eq!(quarters(r#"model { "m/arm.glb" part "Lid" fit 1 translate x / 2 }"#), picture);
    assert_eq!(quarters(r#"model { "m/arm.glb" part "Arm" scale <1, 0.5, 1> finish { crand 1e-6 } }"#), picture);
}

#[test]
fn a_scene_can_paint_all_of_a_model_or_one_material() {
    for (objects, colour) in [
        (r#"model { "m/cube.obj" pigment { rgb y } }"#, [0, 9, 0]),
        (r#"model { "m/cube.obj" pigment { rgb 0 } }"#, [0, 0, 0]),
        (r#"model { "m/cube.ply" texture { pigment { rgb y } } }"#, [0, 9, 0]),
        (r#"model { "m/cube.obj" material "Paper" { pigment { rgb z } } pigment { rgb y } }"#, [0, 0, 9]),
        (r#"union { model { "m/cube.stl" } pigment { rgb x } }"#, [9, 0, 0]),
        (r#"model { "m/cube.stl" }"#, [8, 8, 8]),
        (r#"#declare M = model { "m/cube.stl" } object { M }"#, [8, 8, 8]),
        (r#"#declare M = model { "m/cube.stl" } object { M pigment { rgb 0 } }"#, [0, 0, 0]),
        (r#"#declare M = model { "m/cube.stl" } #default { pigment { rgb z } } object { M }"#, [0, 0, 9]),
        (r#"#declare M = model { "m/cube.stl" } object { M finish { phong 1 } }"#, [8, 8, 8]),
        (r#"#declare M = model { "m/cube.stl" normal { bumps 1 } } union { M pigment { rgb x } }"#, [8, 8, 8]),
        (r#"#declare M = model { "m/cube.stl" finish { phong 1 } } object { M pigment { rgb x } }"#, [9, 0, 0]),
        (r#"#declare M = model { "m/cube.stl" pigment { rgb 0 } } object { M finish { phong 1 } }"#, [0, 0, 0]),
        (r#"union { model { "m/cube.stl" } finish { phong 1 } }"#, [8, 8, 8]),
        (r#"model { "m/cube.stl" finish { phong 1 } }"#, [8, 8, 8]),
        (r#"difference { model { "m/cube.stl" } plane { z, -0.5 } }"#, [8, 8, 8]),
        (r#"union { model { "m/cube.stl" pigment { rgb x } } box { -2, 2 } }"#, [0, 0, 0]),
    ] {
        assert_eq!(quarters(objects), [colour; 4], "{objects}");
    }
}

#[test]
fn an_open_mesh_is_reported_where_it_needs_an_inside() {
    let warns = |objects: &str| {
        let desk = desk(&front_view(objects));
        desk.write("s/open.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        desk.succeed("check s/a.pov").contains("a mesh here has no inside")
    };
    assert!(warns(r#"difference { box { 0, 1 } model { "open.obj" } }"#));
    assert!(warns("intersection { union { mesh { triangle { 0, x, y } } } box { 0, 1 } }"));
    assert!(!warns(
        r#"difference { box { 0, 1 } model { "m/cube.stl" } } union { box { 0, 1 } model { "open.obj" } }"#
    ));
}

#[test]
fn a_pack_holds_a_models_own_files() {
    let desk = desk(FILM);
    desk.succeed("render s/a.pov --size 40x30 -o ours/f.png");
    desk.succeed("pack s/a.pov -o pack");
    std::fs::remove_dir_all(desk.path("s")).unwrap();
    assert_eq!(desk.succeed("render pack/a.pov -q --size 40x30 -o packed/f.png"), "");
    assert_eq!(desk.frames("packed"), desk.frames("ours"));
}

#[test]
fn a_watched_render_follows_a_models_texture() {
    let desk = desk(&front_view(r#"model { "m/cube.obj" }"#));
    let _running = desk.start("render s/a.pov --watch --size 2x2 -o a.png");
    let shows = |grey: u8| image::open(desk.path("a.png")).is_ok_and(|image| image.to_rgb8()[(0, 0)].0 == [grey; 3]);
    wait_until(|| desk.path("a.png").exists());
    desk.write("s/m/maps/dots.ppm", "P3 1 1 255 0 0 0\n");
    wait_until(|| shows(0));
}

/// Checks that a program makes the same three frames from the export of `s/a.pov`.
pub fn assert_export_agrees(desk: &Desk, program: &str) {
    desk.succeed("render s/a.pov --size 96x72 -o ours/f.png");
    desk.succeed("export s/a.pov --to pov --size 96x72 -o out");
    std::fs::remove_dir_all(desk.path("s")).unwrap();
    Outcome::of(desk.command(program, "povray.ini").current_dir(desk.path("out"))).success();
    for number in 1..=3 {
        let found =
            difference(&desk.image(&format!("out/a{number}.png")), &desk.image(&format!("ours/f{number:06}.png")));
        assert!(found < 0.2, "frame {number}: {found}");
    }
}

#[test]
fn an_export_stands_alone() {
    assert_export_agrees(&desk(FILM), KINORA);
}

#[test]
#[ignore = "needs povray"]
fn povray_renders_the_same_models() {
    assert_export_agrees(&desk(FILM), "povray");
}

#[test]
fn an_export_refuses_a_grey_that_povray_would_leave_black() {
    desk(r#"#declare M = model { "m/cube.stl" } object { M }"#)
        .fail("export s/a.pov --to pov -o out", "give this object a `pigment`");
}

#[test]
fn an_export_refuses_bumps_on_a_models_own_colours() {
    desk(r#"model { "m/cube.obj" normal { bumps 1 } }"#)
        .fail("export s/a.pov --to pov -o out", "give it a `pigment` too");
}
