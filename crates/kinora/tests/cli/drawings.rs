//! Cels, from the scene's text to pictures, SVG files and the library.

use crate::sandbox::{KINORA, Outcome, Sandbox, assert_says};

const HEAD: &str = "// ANIMATION 400\n#version 3.7;\nglobal_settings { assumed_gamma 1 }\n";
const SHAPES: &str = "
#declare Ring = drawing {
  outline { <200,200>, <800,200>, <800,800>, <200,800> }
  outline { <400,400>, <600,400>, <600,600>, <400,600> }
}
#declare Squat = drawing { Ring fx scaley { 0.5 } }
";
const BALL: &str = "camera { location -4 * z right x } sphere { 0, 0.6 pigment { rgb x } finish { emission 1 } }\n";

fn sandbox(body: &str) -> Sandbox {
    Sandbox::with(&[("a.pov", &format!("{HEAD}{SHAPES}{body}"))])
}

/// Renders the scene, and returns the colours at some places on the plane.
fn colours<const N: usize>(sandbox: &Sandbox, options: &str, places: [[u32; 2]; N]) -> [[u8; 4]; N] {
    sandbox.succeed(&format!("render a.pov --size 100x100 -o a.png {options}"));
    places.map(|[x, y]| sandbox.image("a.png")[(x / 10, 99 - y / 10)].0)
}

fn greatest_difference(sandbox: &Sandbox, a: &str, b: &str) -> u8 {
    sandbox.image(a).iter().zip(sandbox.image(b).iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn an_inbetween_lies_on_the_background_and_fades_in_linear_light() {
    let sandbox = sandbox(
        "background { rgb z } cel { inbetween { Ring, Squat, clock } fill rgb <1,1,0> opacity From (0, 1) To (1, 0.5) }",
    );
    let (blue, places) = ([0, 0, 255, 255], [[300, 500], [500, 500], [300, 700]]);
    assert_eq!(colours(&sandbox, "--at 0", places), [[255, 255, 0, 255], blue, [255, 255, 0, 255]]);
    assert_eq!(colours(&sandbox, "--at 0.4", places), [[188, 188, 188, 255], blue, blue]);
}

#[test]
fn cels_lie_over_and_under_the_3d_picture() {
    let sandbox = sandbox(&format!("{BALL} cel {{ Ring fill rgb y under }} cel {{ circle {{ 500, 50 }} fill rgb z }}"));
    let places = [[500, 500], [380, 500], [250, 500], [50, 500]];
    assert_eq!(
        colours(&sandbox, "--at 0", places),
        [[0, 0, 255, 255], [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 0, 255]]
    );
    assert_eq!(colours(&sandbox, "--at 0 --alpha", places)[2..], [[0, 255, 0, 255], [0; 4]]);
}

#[test]
fn an_under_cel_hides_the_sky_and_changes_nothing_beside_it() {
    let sandbox = sandbox(
        "camera { orthographic location <0.5, 0.5, -4> right x } sky_sphere { pigment { rgb <0, 1, 1> } }
        box { <0, 0.9, 0>, <1, 1, 1> pigment { rgbf <0, 1, 0, 1> } }
        box { <0, 0.7, 0>, <1, 0.8, 1> pigment { rgb 0 } finish { reflection 1 } }
        cel { Ring fill rgb x under } cel { circle { <500, 50>, 40 } fill rgb x opacity 0.5 under }",
    );
    let (through_glass, in_a_mirror) = ([500, 950], [500, 750]);
    assert_eq!(
        colours(&sandbox, "--at 0", [[250, 500], [500, 500], [500, 50], through_glass, in_a_mirror]),
        [[255, 0, 0, 255], [0, 255, 255, 255], [188, 188, 188, 255], [0, 255, 0, 255], [0, 255, 255, 255]]
    );
}

#[test]
fn a_stroke_leaves_a_tape_open_and_a_fill_closes_it() {
    let places = [[500, 500], [500, 250]];
    for (paint, reds) in [("stroke rgb 1 width 40", [0, 0]), ("fill rgb 1", [255, 255])] {
        let sandbox = sandbox(&format!("#declare A = drawing {{ \"a\" }} cel {{ inbetween {{ A, A, 0.5 }} {paint} }}"));
        sandbox.write("a.dmac", "TRACK\nE0000 F0000\nE0100 F0100\nE0200 F0000\n");
        assert_eq!(colours(&sandbox, "--at 0", places).map(|colour| colour[0]), reds);
    }
}

#[test]
fn an_image_keeps_its_colours_and_alpha() {
    let sandbox = sandbox("cel { image \"title.png\" }");
    image::RgbaImage::from_fn(100, 100, |x, _| [200, 100, 50, if x < 50 { 255 } else { 0 }].into())
        .save(sandbox.path("title.png"))
        .unwrap();
    assert_eq!(colours(&sandbox, "--at 0", [[495, 500], [505, 500]]), [[200, 100, 50, 255], [0, 0, 0, 255]]);
}

#[test]
fn an_extruded_drawing_is_a_solid_with_its_holes() {
    let sandbox = sandbox(
        "#declare S = extrude { Ring, 0.5 translate z } #debug concat(str(inside(S, <0.3, 0.5, 1.2>), 0, 0), str(inside(S, <0.5, 0.5, 1.2>), 0, 0), str(inside(S, <0.3, 0.5, 0.9>), 0, 0))",
    );
    assert!(sandbox.run("check a.pov --at 0").success().stdout.starts_with(b"100"));
}

#[test]
fn an_extrusion_has_its_drawings_strokes_and_colours_until_it_is_given_a_pigment() {
    let seen = |solid: &str| {
        let scene = format!(
            "camera {{ orthographic location <0.5, 0.5, -2> right x up y }}
            #declare S = extrude {{ drawing {{ drawing {{ circle {{ 500, 200 }} fill rgb x }}
              drawing {{ outline {{ open <100, 100>, <900, 900>, <900, 100>, <100, 900> }} stroke rgb z width 60 }} }}, 0.1
              finish {{ ambient 1 }} }} {solid}"
        );
        colours(&Sandbox::with(&[("a.pov", &scene)]), "", [[500, 650], [500, 500], [800, 800], [500, 900]])
    };
    let [red, green, blue, black] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 255]];
    assert_eq!(seen("object { S }"), [red, blue, blue, black]);
    assert_eq!(seen("object { S pigment { rgb y } }"), [green, green, green, black]);
}

#[test]
fn an_extrusion_is_cut_by_mattes_and_only_tinted_by_faint_paint() {
    let scene = "global_settings { assumed_gamma srgb } background { rgb z }
        camera { orthographic location <0.5, 0.5, -2> right x up y }
        extrude { drawing {
          drawing { circle { 500, 400 } fill rgb x }
          drawing { outline { <0, 0>, <1000, 0>, <1000, 400>, <0, 400> } fill rgb 0 opacity 0.2 }
          fx matte { drawing { circle { <500, 700>, 100 } } invert }
          fx matte { drawing { outline { <0, 0>, <700, 0>, <700, 1000>, <0, 1000> } } }
        }, 0.1 finish { emission 1 ambient 0 diffuse 0 } }";
    let (red, shaded, ground) = ([255, 0, 0, 255], [204, 0, 0, 255], [0, 0, 255, 255]);
    let places = [[500, 500], [500, 300], [50, 50], [500, 700], [800, 500]];
    assert_eq!(colours(&Sandbox::with(&[("a.pov", scene)]), "", places), [red, shaded, ground, ground, ground]);
}

#[test]
fn a_scenes_own_names_win_over_the_words_for_drawings() {
    let sandbox = Sandbox::with(&[(
        "a.pov",
        "#declare cel = 1; #macro drawing(extrude) background { rgb extrude } #end drawing(cel)",
    )]);
    assert_eq!(colours(&sandbox, "", [[500, 500]]), [[255; 4]]);
}

#[test]
fn a_frame_alone_equals_the_frame_in_the_film_at_any_simd_level() {
    let sandbox = sandbox(&format!(
        "{BALL} cel {{ inbetween {{ Ring, drawing {{ text \"ok\" size 500 }}, clock }} stroke rgb 1 fx spin {{ 90 * clock }} }}"
    ));
    sandbox.succeed("render a.pov --size 64x48 -o film/a.png");
    let mut alone = sandbox.command(KINORA, "render a.pov --size 64x48 --frames 7 --threads 1 -o alone/a.png");
    Outcome::of(alone.env("KINORA_SIMD", "baseline")).success();
    assert_eq!(greatest_difference(&sandbox, "film/a000007.png", "alone/a000007.png"), 0);
}

#[test]
fn an_inbetween_saved_in_the_library_or_exported_as_svg_is_the_same_picture() {
    let sandbox = sandbox("cel { inbetween { Ring, drawing { circle { 500, 300 } }, clock } fill rgb x stroke rgb 1 }");
    sandbox.succeed("render a.pov --size 100x100 --at 0.2 -o a.png");
    sandbox.succeed("library save a.pov --size 100x100 --at 0.2 shelf/half");
    assert!(sandbox.run("library save a.pov shelf/half").stderr.contains("in the library already"));
    sandbox.succeed("export a.pov --to svg --size 100x100 --at 0.2 -o frame.svg");
    for name in ["shelf/half", "frame.svg"] {
        sandbox.write("b.pov", format!("{HEAD}cel {{ \"{name}\" }}"));
        sandbox.succeed("render b.pov --size 100x100 --at 0 -o b.png");
        assert!(greatest_difference(&sandbox, "a.png", "b.png") <= 13, "{name}");
    }
    assert!(sandbox.run("library list shelf --sheet sheet.png").success().stdout.starts_with(b"half "));
    assert_eq!(sandbox.image("sheet.png").dimensions(), (200, 200));
    sandbox.succeed("export a.pov --to svg -o film.svg");
    assert_eq!(sandbox.text("film.svg").matches("<animate").count(), 10);
}

#[test]
#[ignore = "needs povray"]
fn povray_renders_exported_cels_and_extrusions() {
    let solid = "extrude { drawing { circle { 500, 300 } fill rgb 1 stroke rgb y width 90 }, 0.1 translate <0.4, 0.4, 0> finish { emission 1 } }";
    let sandbox = sandbox(&format!(
        "{BALL}{solid} cel {{ Ring fill rgb y under }} cel {{ inbetween {{ Squat, Ring, clock }} fill rgb z opacity 0.5 }}"
    ));
    sandbox.succeed("render a.pov --size 60x60 --antialias off --frames 4 -o a.png");
    sandbox.succeed("export a.pov --to pov --size 60x60 --antialias off -o out");
    sandbox.run_in("out", "povray", "povray.ini +SF4 +EF4").success();
    assert!(greatest_difference(&sandbox, "a000004.png", "out/a04.png") <= 4);
}

#[test]
fn a_projected_dot_covers_its_point_under_every_camera() {
    let lenses = "perspective; orthographic angle 70; fisheye angle 200; ultra_wide_angle angle 150; panoramic; spherical angle 200 120; \
                  cylinder 1 angle 120; cylinder 2 angle 120; cylinder 3 angle 120 up 5*y; cylinder 4 angle 120 right 7*x";
    for (lens, mirror) in lenses.split("; ").zip([1, 1, -1].into_iter().cycle()) {
        let sandbox = sandbox(&format!(
            "#declare P = <1.3, 0.8, 0.5>; cel {{ circle {{ project(P), 40 }} fill rgb z opacity clock }}
             sphere {{ P, 0.1 pigment {{ rgb x }} finish {{ emission 1 }} }}
             camera {{ location <0, 1, -4> right {mirror}*1.5*x {lens} look_at -0.3*y rotate 20*z }}"
        ));
        let shows_sphere = |seconds: &str| {
            sandbox.succeed(&format!("render a.pov --size 180x120 -o a.png --at {seconds}"));
            sandbox.image("a.png").pixels().any(|pixel| pixel[0] > 0)
        };
        assert_eq!([shows_sphere("0"), shows_sphere("0.4")], [true, false], "{lens}");
    }
}

#[test]
fn diagrams_and_measures_of_drawings_are_exported() {
    let sandbox = sandbox(
        "#include \"diagrams.inc\"
         #declare Sum = drawing { math \"\\frac{1}{2}\" anchor top, 20 }
         #declare G = Graph_Of(<0, 0>, <1, 1>, <100, 100>, <900, 700>);
         cel { Sum Graph_Axes(G, \"$x$\", \"y\") Graph_Plot(G, function(x) { x * clock }) }
         sphere { max_extent(Sum) / 1000, project(y).x / 5000 }
         camera { location -4 * z }",
    );
    sandbox.succeed("export a.pov --to pov -o out --size 40x30");
    let scene = sandbox.text("out/a.pov");
    assert!(scene.contains("sphere { (<530,978.6") && scene.contains(",750>) .x / 5000"), "{scene}");
}

#[test]
fn an_export_takes_its_format_from_the_extension_svg() {
    let sandbox = Sandbox::with(&[("a.pov", "cel { outline { <0, 0>, <9, 0>, <0, 9> } }")]);
    sandbox.succeed("export a.pov -o a.svg");
    assert_says(&sandbox.text("a.svg"), "<svg");
}
