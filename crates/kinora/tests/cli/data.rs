//! Arrays of data in pictures, packs and exports.

use crate::exported_film::assert_export_agrees;
use crate::sandbox::{KINORA, Sandbox};
use kinora::data::{Array, write_npz};

pub const TABLE: &str = "name,x,y,z,mass,kind\nA,0,2,0,1,0\nB,1,3,0,2,1\nC,2,2,1,4,0\n";

/// Three frames with every shape and every kind of colour.
const FILM: &str = r#"// ANIMATION 120
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <1, 5, -11> look_at <1, 1, 0> }
light_source { <3, 8, -6> rgb 1.3 }
background { rgb 0.4 }
#declare Pos = data { "run.npz" "pos" step clock }
#declare Stars = data { "stars.csv" "x", "y", "z" };
#declare Mass = data { "stars.csv" "mass" }
#declare Now = data { "run.npz" "time" step clock }
#declare Rho = data { "run.npz" "rho" }
spheres { Pos radius 0.5 colormap "viridis", data { "run.npz" "heat" step clock } finish { phong 1 } translate -3 * x }
tubes { Pos pairs data { "run.npz" "bonds" } radius 0.3 colors array[2] { rgb x, rgb y }, array[6] { 0, 1, 0, 1, 1, 0 } }
tubes { Stars radius 0.2 pigment { rgb z } translate 3 * x }
difference { spheres { Stars radius 0.7 colormap "hot", Mass transmit 0.3 } plane { -y, -3.2 pigment { rgb 1 } } }
triangles { Stars, array[1] { <0, 1, 2> } colormap "plasma", Mass translate <-4, 1, 0> }
contour { Rho level 0.4 + 0.2 * clock box { <3, -2, -2>, <6, 1, 0> } colormap "RdBu", data { "run.npz" "charge" } }
#for (I, 0, dimension_size(Pos, 1) - 1) box { 0, 0.3 pigment { colormap("magma", Now) } translate Pos[I] - 2 * y } #end
box { <-4, -3, -2>, <-1, 0, 0> hollow pigment { rgbt 1 }
  interior { media { emission 0.6 density { volume { Rho box { <-4, -3, -2>, <-1, 0, 0> } range 0.3, 1 } } } } }
"#;

/// Returns two steps of six atoms, and two volumes.
pub fn archive() -> Vec<u8> {
    let array = |name: &str, shape: &[usize], number: &dyn Fn(usize) -> f32| {
        (name.to_owned(), Array::new(shape, Vec::from_iter((0..shape.iter().product()).map(number))).unwrap())
    };
    let square = |index: usize, middle: f32| (index as f32 / middle - 1.0).powi(2);
    let arrays = [
        array("pos", &[2, 6, 3], &|at| (at * at % 11) as f32 * 0.2),
        array("heat", &[2, 6], &|at| 300.0 + 100.0 * at as f32),
        array("bonds", &[3, 2], &|at| at as f32),
        array("time", &[2], &|at| 0.3 + 0.5 * at as f32),
        array("rho", &[9, 7, 11], &|at| 1.0 - square(at / 77, 4.0) - square(at / 11 % 7, 3.5) - square(at % 11, 5.0)),
        array("charge", &[2, 2, 2], &|at| at as f32),
    ];
    let mut file = Vec::new();
    write_npz(&mut file, &arrays).unwrap();
    file
}

fn sandbox(scene: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[("s/scene.pov", scene), ("s/stars.csv", TABLE)]);
    sandbox.write("s/run.npz", archive());
    sandbox
}

#[test]
fn colours_from_data_are_shown_as_they_were_given() {
    let start = "#version 3.7; global_settings { assumed_gamma 1 } #default { finish { ambient 1 diffuse 0 } }
        camera { orthographic location <0.5, 0, -9> right 2 * x up y } #declare P = array[2] { <0, 0, 0>, x }";
    let (purple, yellow, brown, blue) = ([68, 1, 84], [253, 231, 37], [120, 60, 0], [0, 30, 200]);
    for (object, colours) in [
        (r#"spheres { P radius 0.4 colormap "viridis", array[2] { 5, 7 } }"#, [purple, yellow]),
        (r#"spheres { P radius 0.4 colormap "viridis", array[2] { 5, 7 }, 7, 6 pigment { rgb x } }"#, [yellow, purple]),
        (r#"spheres { P radius 0.4 colors data { "c.csv" } normal { bumps 1 } }"#, [brown, blue]),
        (r#"tubes { P colors data { "c.csv" } rotate 180 * y translate x }"#, [blue, brown]),
        (r#"tubes { P colors data { "c.csv" }, array[1] { 1 } }"#, [blue, blue]),
    ] {
        let sandbox =
            Sandbox::with(&[("a.pov", &format!("{start} {object}")), ("c.csv", "r,g,b\n120,60,0\n0,30,200\n")]);
        sandbox.succeed("+Ia.pov +Oa.png +W2 +H1 -A -D");
        for (pixel, colour) in sandbox.image("a.png").pixels().zip(colours) {
            assert!((0..3).all(|part| pixel[part].abs_diff(colour[part]) <= 1), "{object}: {pixel:?}");
        }
    }
}

#[test]
fn a_pack_holds_the_data_and_a_changed_file_is_rendered_anew() {
    let sandbox = sandbox(FILM);
    sandbox.succeed("render s/scene.pov --size 40x30 -o ours/f.png");
    let first = sandbox.frames("ours");
    sandbox.succeed("pack s/scene.pov -o pack");
    sandbox.write("s/stars.csv", TABLE.replace("B,1,3", "B,1,1"));
    sandbox.succeed("render s/scene.pov --size 40x30 -o ours/f.png");
    assert_ne!(sandbox.frames("ours"), first);
    std::fs::remove_dir_all(sandbox.path("s")).unwrap();
    assert_eq!(sandbox.succeed("render pack/scene.pov -q --size 40x30 -o packed/f.png"), "");
    assert_eq!(sandbox.frames("packed"), first);
}

#[test]
fn an_export_stands_alone() {
    assert_export_agrees(&sandbox(FILM), KINORA);
}

#[test]
#[ignore = "needs povray"]
fn povray_renders_the_same_data() {
    assert_export_agrees(&sandbox(FILM), "povray");
}

#[test]
fn an_export_refuses_what_povray_cannot_lay_under_colours() {
    let shape = "spheres { array[1] { x } colors array[1] { rgb 1 }";
    sandbox(&format!("{shape} normal {{ bumps 1 }} }}"))
        .fail("export s/scene.pov --to pov -o out", "give it only a `finish`");
    sandbox(&format!("#declare A = {shape} }} object {{ A finish {{ phong 1 }} }}"))
        .fail("export s/scene.pov --to pov -o out", "put it in the shape's block");
}

#[test]
fn the_alpha_of_colours_lets_light_through() {
    let scene = "background { rgb 1 } camera { orthographic location -z }\n\
        triangles { array[3] { <-9, -9>, <9, -9>, <0, 9> }, array[1] { <0, 1, 2> } colors data { \"c.csv\" } }";
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    for (alpha, grey) in [("255", 0), ("51", 204), ("0.6", 102)] {
        sandbox.write("c.csv", format!("r,g,b,a\n{}", format!("0,0,0,{alpha}\n").repeat(3)));
        sandbox.succeed("render a.pov --size 4x4");
        assert_eq!(sandbox.greys(&["a.png"]), [grey], "{alpha}");
    }
    sandbox.write("c.csv", "r,g,b,a\n0,0,0,1\n0,0,0,0.5\n0,0,0,1\n");
    sandbox.fail("render a.pov --size 4x4", "has several alphas");
}
