//! Scene blocks: what they refuse, warn of and share. How they look is tested with pictures.

use crate::{assert_prints, assert_says, evaluate};
use kinora_base::{Content, Gamma};
use kinora_scene::{Object, Scene};

fn scene(text: &str) -> Scene {
    evaluate(text).frame().scene.clone()
}

fn objects(text: &str) -> Vec<Object> {
    scene(text).objects.iter().flat_map(|run| run.iter().cloned()).collect()
}

#[test]
fn mistakes_are_refused_with_their_cause() {
    let vertices = "vertex_vectors { 3, x, y, z }";
    let cases = [
        ("camera { location y look_at y }", "`location` equals its `look_at`"),
        ("camera { angle 180 }", "less than 180"),
        ("camera { mesh_camera { 1 0 sphere { 0, 1 } } }", "needs one or more meshes"),
        (&format!("mesh2 {{ {vertices} face_indices {{ 1, <1, 2, 3> }} }}"), "vertices are numbered 0 to 2"),
        (&format!("mesh2 {{ {vertices} face_indices {{ 2, <0, 1, 2> }} }}"), "ends after 1 of its 2"),
        (&format!("mesh2 {{ {vertices} face_indices {{ 1, <0, 1, 2>, 0 }} }}"), "into the textures, but none"),
        ("lathe { 90000000, <1, 0> }", "ends after 1 of its 90000000"),
        ("box { 0, 1 matrix <1, 1, 0, 1, 1, 0, 0, 0, 1, 0, 0, 0> }", "singular"),
        ("box { 0, 1 texture { } texture { checker } }", "cannot lie over or under"),
        ("box { 0, 1 texture { checker } finish { phong 1 } }", "no pigment, normal or finish of its own"),
        ("box { 0, 1 texture { bozo } }", "needs a texture_map"),
        ("box { 0, 1 texture { pigment { bozo } turbulence 1 } }", "cannot stand directly in a plain texture"),
        ("box { 0, 1 texture { pigment { bozo } checker } }", "cannot stand directly in a plain texture"),
        ("box { 0, 1 texture { pigment { bozo } uv_mapping } }", "found `uv_mapping`"),
        ("box { 0, 1 pigment { bozo transmit 0.5 } }", "found `transmit`"),
        ("box { 0, 1 pigment { bozo warp { repeat x + y } } }", "exactly one axis"),
        ("box { 0, 1 pigment { mandel 2e9 } }", "at most 1000000 iterations"),
        ("box { 0, 1 pigment { tiling 28 } }", "has to be 1 to 27"),
        ("box { 0, 1 pigment { image_map { function 99999, 99999 { x } } } }", "pixels limit"),
        ("#default { texture { checker } }", "cannot be layered or patterned"),
        ("rainbow { direction y color_map { [0 rgb 1] } }", "along one line"),
    ];
    for (text, words) in cases {
        assert_says(evaluate(text).error(), 1, words);
    }
}

#[test]
fn blocks_that_a_loop_deepens_or_doubles_are_refused() {
    let cases = [
        ("pigment { bozo }", "pigment { pigment_pattern { B } }", "nesting limit"),
        ("pigment { bozo }", "pigment { average pigment_map { [1 B] [1 B] } }", "holds more than"),
        ("normal { bumps }", "normal { checker normal { B } normal { B } }", "holds more than"),
        ("texture { }", "texture { bozo texture_map { [0 B] [1 B] } }", "holds more than"),
        ("texture { }", "texture { B } texture { B }", "nesting limit"),
        ("box { 0, 1 }", "box { 0, 1 clipped_by { B } }", "nesting limit"),
        ("box { 0, 1 }", "light_source { 0, 1 looks_like { B } }", "nesting limit"),
    ];
    for (first, next, words) in cases {
        let text = format!("#declare B = {first} #for (I, 1, 1e5) #declare B = {next} #end");
        assert_says(evaluate(&text).error(), 1, words);
    }
}

#[test]
fn doubtful_blocks_get_one_warning() {
    let cases = [
        ("sphere { 1e999, 1 }", "left out"),
        ("cylinder { 0, y, 1e999 }", "left out"),
        ("box { 0, 1 translate 1e999 }", "left out"),
        ("light_source { y }", "black"),
        ("box { 0, 1 color rgb 1 }", "belongs in `pigment { }`"),
        ("camera { location y look_at 0 }", "along its `sky`"),
        ("global_settings { assumed_gamma 1 assumed_gamma 2 }", "only the first"),
    ];
    for (text, words) in cases {
        let outcome = evaluate(text);
        outcome.frame();
        assert_eq!(outcome.warnings.len(), 1, "{text}");
        assert_says(&outcome.warnings[0], 1, words);
    }
}

#[test]
fn other_spellings_give_the_same_scene() {
    let cases = [
        ("cone { 0 1 y 0, open, sturm }", "cone { 0, 1, y, 0 open }"),
        ("camera { angle 40 look_at x orthographic }", "camera { orthographic look_at x angle 40 }"),
        ("light_source { y 1 jitter area_light x z 2 2 }", "light_source { y, rgb 1 area_light x, z, 2, 2 jitter }"),
        ("fog { rgb x 10 }", "fog { distance 10 color red 1 }"),
        (
            "box { 0 1 pigment { bozo color_map { [0 0.5 color rgb x color rgb y] } } }",
            "box { 0 1 texture { pigment { bozo colour_map { [0 rgb x], [0.5, rgb y] } } } }",
        ),
    ];
    for (sloppy, clean) in cases {
        assert_eq!(scene(sloppy).digest(), scene(clean).digest(), "{sloppy}");
    }
}

#[test]
fn equal_textures_are_held_once() {
    let shared = |a: &Object, b: &Object| a.texture.as_ref().unwrap().value.ptr_eq(&b.texture.as_ref().unwrap().value);
    let inline = objects("#for (I, 0, 2) sphere { I, 1 pigment { rgb I } finish { phong mod(I, 2) } } #end");
    assert!(shared(&inline[0], &inline[2]) && !shared(&inline[0], &inline[1]));
    let moved =
        objects("#declare T = texture { pigment { bozo } } #for (I, 1, 2) box { 0, 1 texture { T scale I } } #end");
    assert!(shared(&moved[0], &moved[1]));
}

#[test]
fn the_version_at_the_end_decides_gamma_and_noise() {
    let settings = |text| {
        let settings = scene(text).settings;
        (settings.version, settings.gamma, settings.noise.generator)
    };
    assert_eq!(settings("camera { }"), (362, None, 2));
    assert_eq!(settings("#version 3.1; camera { } #version 3.7;"), (370, Some(Gamma::Linear), 2));
    assert_eq!(
        settings("#version 3.7; global_settings { assumed_gamma srgb } #version 3.1;"),
        (310, Some(Gamma::Srgb), 1)
    );
}

#[test]
fn a_turned_sphere_keeps_a_tight_extent() {
    assert_prints(&[
        ("#declare B = sphere { 0, 1 rotate 45 scale 2 translate x } V(max_extent(B), 3)", "<3.00,2.00,2.00>"),
        ("#declare B = sphere { 0, 1 rotate 45 scale <1, 2, 1> } V(max_extent(B), 3)", "<1.00,2.00,1.00>"),
    ]);
}

#[test]
fn a_box_that_can_crop_an_object_is_part_of_its_digest() {
    let sheared_and_back = |by: i32| {
        let shear = |by: i32| format!("matrix <1,{by},0, 0,1,0, 0,0,1, 0,0,0>");
        let solid = "disc { 0, z, 1 } box { -2, 2 }";
        objects(&format!("intersection {{ {solid} {} {} }}", shear(by), shear(-by))).remove(0)
    };
    let [narrow, wide] = [1, 2].map(sheared_and_back);
    assert_eq!(narrow.placement, wide.placement);
    assert_ne!(narrow.extent(), wide.extent());
    assert_ne!(narrow.digest(), wide.digest());
}

#[test]
fn version_3_8_has_its_own_defaults_until_the_scene_sets_any() {
    let ball = |head: &str| objects(&format!("{head} sphere {{ 0, 1 }}"))[0].texture.digest();
    let white = "#version 3.7; #default { pigment { rgb 1 } finish { ambient 0 } }";
    assert_eq!(ball("#version 3.8; #version 3.5; #version 3.8;"), ball(white));
    assert_eq!(ball("#version 3.8; #version 3.7;"), ball(""));
    assert_eq!(ball("#default { finish { phong 1 } } #version 3.8;"), ball("#default { finish { phong 1 } }"));
    assert_eq!(scene("#version 3.8; camera { }").camera.right.x, 800.0 / 600.0);
}

#[test]
fn colour_maps_blend_as_their_mode_says() {
    let middle = |mode: &str| {
        format!(
            "#declare F = function {{ pigment {{ gradient x color_map {{ {mode} [0 rgb <1, 0, 0>] [1 rgb 0] }} }} }}
            V(F(0.5, 0, 0), 3)"
        )
    };
    assert_prints(&[
        (&middle("blend_mode 1"), "<0.50,0.00,0.00>"),
        (&middle("blend_mode 2 blend_gamma 2"), "<0.25,0.00,0.00>"),
        (&middle("blend_mode 3"), "<0.18,0.00,0.00>"),
    ]);
}

#[test]
fn moved_and_recoloured_flat_objects_share_one_texture() {
    let outcome = evaluate(
        "#declare Ball = sphere { 0, 1 pigment { rgb 1 } rotate 9 }
        #for (N, 1, 3) object { Ball translate N pigment { rgb 1/N } scale N finish { phong 1 } } #end",
    );
    let objects: Vec<_> = outcome.frame().scene.objects.iter().flat_map(|run| run.iter()).collect();
    let textures: Vec<_> = objects.iter().filter_map(|object| object.texture.as_ref()).collect();
    assert_eq!(textures.len(), 3);
    assert!(textures.iter().all(|texture| texture.tint().is_some() && texture.value.ptr_eq(&textures[0].value)));
}
