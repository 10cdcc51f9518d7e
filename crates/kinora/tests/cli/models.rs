//! Models in pictures, packs and exports.

use crate::exported_film::assert_export_agrees;
use crate::model_samples as samples;
use crate::sandbox::{KINORA, Sandbox, wait_until};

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

fn sandbox(scene: &str) -> Sandbox {
    let sandbox =
        Sandbox::with(&[("s/scene.pov", scene), ("s/m/cube.obj", &samples::obj()), ("s/m/cube.mtl", samples::MTL)]);
    sandbox.write("s/m/maps/dots.ppm", samples::PICTURE);
    sandbox.write("s/m/arm.glb", samples::glb());
    sandbox.write("s/m/cube.stl", samples::binary_stl());
    sandbox.write("s/m/cube.ply", samples::ply("binary_big_endian"));
    sandbox
}

/// Shows the unit square's four quarters as four pixels, in their pigments' colours.
fn front_view(objects: &str) -> String {
    let camera = "camera { orthographic location <0.5, 0.5, -9> right x up y }";
    format!("{START}{camera} #default {{ finish {{ ambient 1 diffuse 0 }} }} {objects}")
}

fn quarters(objects: &str) -> Vec<[u8; 3]> {
    let sandbox = sandbox(&front_view(objects));
    sandbox.succeed("+Is/scene.pov +Oa.png +W2 +H2 -A -D");
    sandbox
        .image("a.png")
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
        let sandbox = sandbox(&front_view(objects));
        sandbox.write("s/open.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
        sandbox.succeed("check s/scene.pov").contains("a mesh here has no inside")
    };
    assert!(warns(r#"difference { box { 0, 1 } model { "open.obj" } }"#));
    assert!(warns("intersection { union { mesh { triangle { 0, x, y } } } box { 0, 1 } }"));
    assert!(!warns(
        r#"difference { box { 0, 1 } model { "m/cube.stl" } } union { box { 0, 1 } model { "open.obj" } }"#
    ));
}

#[test]
fn a_pack_holds_a_models_own_files() {
    let sandbox = sandbox(FILM);
    sandbox.succeed("render s/scene.pov --size 40x30 -o ours/f.png");
    sandbox.succeed("pack s/scene.pov -o pack");
    std::fs::remove_dir_all(sandbox.path("s")).unwrap();
    assert_eq!(sandbox.succeed("render pack/scene.pov -q --size 40x30 -o packed/f.png"), "");
    assert_eq!(sandbox.frames("packed"), sandbox.frames("ours"));
}

#[test]
fn a_watched_render_follows_a_models_texture() {
    let sandbox = sandbox(&front_view(r#"model { "m/cube.obj" }"#));
    let _running = sandbox.start("render s/scene.pov --watch --size 2x2 -o a.png");
    let shows = |grey: u8| image::open(sandbox.path("a.png")).is_ok_and(|image| image.to_rgb8()[(0, 0)].0 == [grey; 3]);
    wait_until(|| sandbox.path("a.png").exists());
    sandbox.write("s/m/maps/dots.ppm", "P3 1 1 255 0 0 0\n");
    wait_until(|| shows(0));
}

#[test]
fn an_export_stands_alone() {
    assert_export_agrees(&sandbox(FILM), KINORA);
}

#[test]
#[ignore = "needs povray"]
fn povray_renders_the_same_models() {
    assert_export_agrees(&sandbox(FILM), "povray");
}

#[test]
fn an_export_refuses_a_grey_that_povray_would_leave_black() {
    sandbox(r#"#declare M = model { "m/cube.stl" } object { M }"#)
        .fail("export s/scene.pov --to pov -o out", "give this object a `pigment`");
}

#[test]
fn an_export_refuses_bumps_on_a_models_own_colours() {
    sandbox(r#"model { "m/cube.obj" normal { bumps 1 } }"#)
        .fail("export s/scene.pov --to pov -o out", "give it a `pigment` too");
}
