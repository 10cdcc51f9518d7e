//! B-spline surfaces through the program: drafts and exports.

use crate::sandbox::{Sandbox, difference};

fn sandbox(look: &str) -> Sandbox {
    let scene = format!(
        "#version 3.7; global_settings {{ assumed_gamma 1 }} camera {{ location <0, 3, -4> look_at 0 }}
        light_source {{ <-4, 6, -2> rgb 1 }} plane {{ y, -1 pigment {{ rgb 0.7 }} }} sphere {{ x, 0.5 pigment {{ rgb z }} }}
        bspline {{ revolve {{ -y, 2 * x - y, 0.5 * x, x + y, y }} colours pigment {{ gradient y scale 3 translate -1.5 }}
          look {look} rotate 20 * z }}"
    );
    Sandbox::with(&[("a.pov", &scene)])
}

#[test]
fn a_draft_is_close_to_the_traced_picture_in_each_look() {
    let empty = sandbox("points { count 0 }");
    empty.succeed("render a.pov --size 160x120 --draft -o a.png");
    for look in ["solid", "fibres { count 9 radius 0.05 }", "points { count 300 radius 0.07 }"] {
        let sandbox = sandbox(look);
        sandbox.succeed("render a.pov --size 160x120 --antialias off -o traced.png");
        sandbox.succeed("render a.pov --size 160x120 --draft -o draft.png");
        let (traced, draft) = (sandbox.image("traced.png"), sandbox.image("draft.png"));
        let (error, effect) = (difference(&traced, &draft), difference(&traced, &empty.image("a.png")));
        assert!(0.0 < error && error < effect / 5.0, "{look}: {error} of {effect}");
    }
}

#[test]
fn a_mirror_close_to_a_vast_draft_still_shows_it() {
    let scene = "camera { location <0, 1, -3> look_at y } sphere { y, 0.9 finish { reflection 1 } }
        bspline { size 2 points { -x - z, x - z, z - x, z + x } scale 900 pigment { rgb 1 } finish { ambient 1 } }";
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    sandbox.succeed("render a.pov --size 80x60 --draft -o a.png");
    assert_eq!(sandbox.image("a.png").get_pixel(40, 41).0, [255; 4]);
}

#[test]
fn obj_holds_the_surface_in_right_handed_space() {
    let sandbox = Sandbox::with(&[("a.pov", "bspline { size 2, 2 points { 0, x, y, x + y } translate 3 * z }")]);
    sandbox.succeed("export a.pov --to obj -o out");
    let text = sandbox.text("out/a.obj");
    assert!(text.contains("\nv 1 1 -3\n") && text.contains("\nvt 1 1\n") && text.contains("\nf "));
    assert!(text.contains("\nvn "));
    assert!(text.lines().filter(|line| line.starts_with("vn ")).all(|line| line.ends_with(" 1")));
}

#[test]
#[ignore = "needs povray"]
fn povray_draws_the_export_alike() {
    for look in ["solid", "fibres { count 9 radius 0.05 }"] {
        let sandbox = sandbox(look);
        sandbox.succeed("render a.pov --size 160x120 --antialias off -o own.png");
        sandbox.succeed("export a.pov --to pov -o out");
        sandbox.run_program("povray", "+Iout/a.pov +Lout +W160 +H120 -D +Opeer.png").success();
        let error = difference(&sandbox.image("own.png"), &sandbox.image("peer.png"));
        assert!(error < 1.0, "{look}: {error}");
    }
}

/// Returns a flat sheet that fills the picture, under a near light.
fn sheet(texture: &str) -> Sandbox {
    let scene = format!(
        "#version 3.7; global_settings {{ assumed_gamma 1 }} camera {{ orthographic location -9 * z right x up y }}
        light_source {{ <0.2, 0.1, -0.4> rgb 1 }} sphere {{ <0, 0, -0.1>, 0.05 no_image }}
        bspline {{ size 2 points {{ -x - y, x - y, y - x, x + y }} {texture} }}"
    );
    let sandbox = Sandbox::with(&[("a.pov", &scene)]);
    sandbox.succeed("render a.pov --size 96x96 --antialias off -o traced.png");
    sandbox.succeed("render a.pov --size 96x96 --draft -o draft.png");
    sandbox
}

#[test]
fn a_draft_blends_colours_between_its_samples_but_keeps_shadows_and_patterns_sharp() {
    let errors = |sandbox: Sandbox| {
        let (traced, draft) = (sandbox.image("traced.png"), sandbox.image("draft.png"));
        let errors: Vec<_> = traced.iter().zip(draft.iter()).map(|(a, b)| a.abs_diff(*b)).collect();
        (errors.iter().filter(|&&error| error > 0).count(), errors.into_iter().max().unwrap())
    };
    // The sheet is flat, so shading each pixel would give the traced picture.
    let (changed, worst) = errors(sheet("pigment { rgb 1 } finish { specular 0.3 }"));
    assert!(changed > 300 && worst <= 4, "{changed} {worst}");
    let (changed, worst) = errors(sheet("pigment { bozo scale 0.01 } finish { specular 0.3 }"));
    assert!(changed < 100 && worst <= 1, "{changed} {worst}");
}

#[test]
fn colours_on_control_points_are_exact_at_any_zoom() {
    // A knot a millionth of the way along takes the colour from black to white.
    let scene = "camera { orthographic location <5e-4, 0, -1> right x / 1000 up y }
        bspline { order 2 size 3, 2 u_knots { 0, 0, 1e-6, 1, 1 }
          points { -y, x / 1000 - y, x - y, y, x / 1000 + y, x + y } colours { 0, 1, 1, 0, 1, 1 } finish { ambient 1 } }";
    let sandbox = Sandbox::with(&[("a.pov", scene)]);
    sandbox.succeed("render a.pov --size 5x1 --antialias off -o a.png");
    let reds = sandbox.image("a.png").pixels().map(|pixel| f64::from(pixel[0])).collect::<Vec<_>>();
    assert!(
        reds.iter().zip([0.1, 0.3, 0.5, 0.7, 0.9]).all(|(red, share)| (red - 255.0 * share).abs() < 1.0),
        "{reds:?}"
    );
}
