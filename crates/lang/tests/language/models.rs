//! `model`, the rigs of models, and loops over joints.

use crate::{Folder, Outcome, assert_says, model_samples as samples};
use kinora_base::Content;
use kinora_lang::Setup;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("m/arm.glb", samples::glb()).write("m/cube.stl", samples::binary_stl());
    folder.write("m/cube.obj", samples::obj()).write("m/cube.mtl", samples::MTL);
    folder.write("m/maps/dots.ppm", samples::PICTURE);
    folder
}

fn run(snippet: &str) -> Outcome {
    let extent = "#macro E(M_) V(min_extent(M_) + 1e-6, 3) V(max_extent(M_) + 1e-6, 3) #end ";
    folder().run(&format!("{extent}{snippet}"))
}

#[test]
fn fit_up_and_part_place_a_model() {
    let extent = |items: &str| run(&format!(r#"E(model {{ "m/arm.glb" {items} }})"#)).text().to_owned();
    assert_eq!(extent(""), "<0.00,0.00,-2.00> <5.00,2.00,0.00>");
    assert_eq!(extent("fit 10 translate y"), "<-5.00,1.00,-2.00> <5.00,5.00,2.00>");
    assert_eq!(extent(r#"part "Arm" up z"#), "<0.00,0.00,0.00> <1.00,1.00,2.00>");
    assert_eq!(extent(r#"part "Lid" material "Cap" { } part "Spare" fit 3"#), "<-1.50,0.00,-1.00> <1.50,1.00,1.00>");
}

#[test]
fn a_closed_model_has_an_inside() {
    for file in ["cube.stl", "cube.obj"] {
        let scene = format!(
            r#"#declare D = difference {{ box {{ -2, 2 }} model {{ "m/{file}" }} }}
            S(inside(D, <0.5, 0.5, -0.5>)) S(inside(D, 0.5)) V(trace(D, <0.5, 0.5, -0.5>, y), 3)"#
        );
        assert_eq!(run(&scene).text(), "0.0000 1.0000 <0.50,1.00,-0.50>");
    }
}

#[test]
fn a_pose_bends_its_model() {
    let posed = |rig: &str, model: &str| {
        let scene = format!(r#"#declare P = rig {{ "m/arm.glb" {rig} }} E(model {{ "m/arm.glb" pose P {model} }})"#);
        run(&scene).text().to_owned()
    };
    for rig in [r#"animation "Wave" time 1"#, "time 5", r#"turn "Elbow", 90 * z"#] {
        assert_eq!(posed(rig, r#"part "Arm""#), "<-1.00,0.00,-1.00> <1.00,2.00,0.00>");
    }
    for rig in ["animation 1 time 7.5 loop", r#"morph "Bulge", 0.5"#] {
        assert_eq!(posed(rig, r#"part "Arm""#), "<0.00,0.00,-1.00> <1.00,2.50,0.00>");
    }
    // The size is that at rest, whichever of the two asks for it.
    for (rig, model) in [("fit 10", ""), ("", "fit 10"), ("fit 10", "fit 10")] {
        assert_eq!(posed(&format!("{rig} time 1 translate y"), model), "<-7.00,1.00,-2.00> <5.00,5.00,2.00>");
    }
}

#[test]
fn a_model_can_be_the_skin_of_any_rig() {
    let scene = r#"#declare P = rig { rig { joint "a" { x } } turn "a", 90 * z }
        E(skin { model { "m/arm.glb" part "Lid" translate y }, P })"#;
    assert_eq!(run(scene).text(), "<-1.00,1.00,-1.00> <0.00,2.00,0.00>");
}

#[test]
fn a_scene_can_loop_over_joints() {
    let scene = r#"#declare P = rig { "m/arm.glb" fit 10 } S(joint_index(P, "Elbow"))
        #for (J, 0, joint_count(P) - 1) S(joint_parent(P, J)) V(joint_position(P, J), 3) #end"#;
    assert_eq!(run(scene).text(), "1.0000 0.0000 <-5.00,0.00,2.00> 0.0000 <-5.00,2.00,2.00>");
}

#[test]
fn the_words_for_models_stay_free_as_names() {
    let scene = r#"#declare fit = 2; #declare part = "Arm"; E(model { "m/arm.glb" part part fit fit })
        #declare model = sphere { 0, 1 } object { model } model"#;
    assert_eq!(run(scene).text(), "<-0.50,0.00,-0.50> <0.50,2.00,0.50>");
}

#[test]
fn mistakes_name_what_there_is() {
    for (snippet, words) in [
        (r#"model { "m/arm.glb" part "lid" }"#, r#"the nearest names are "Lid""#),
        (r#"model { "m/arm.glb" material "Cup" { } }"#, r#"the nearest names are "Cap", "Paper""#),
        (r#"model { "m/arm.glb" scale 2 fit 1 }"#, "`fit` has to come before"),
        (r#"model { "m/arm.glb" scale 2 material "Cap" { } }"#, "before its transforms and textures"),
        (r#"model { "m/arm.glb" up 1 }"#, "one of the model's axes"),
        (r#"model { "m/arm.glb" pose rig { joint "a" { 0 } } }"#, "no pose of the model's own rig"),
        (r#"#declare P = rig { "m/arm.glb" animation "Walk" }"#, r#"the nearest names are "Wave""#),
        (r#"#declare P = rig { "m/arm.glb" turn 2, x }"#, "the joints are numbered 0 to 1"),
        (r#"#declare P = rig { "m/cube.stl" }"#, "only a glTF or GLB model has joints"),
    ] {
        assert_says(run(snippet).error(), 4, words);
    }
}

#[test]
fn a_change_to_any_file_of_a_model_is_seen() {
    let folder = folder();
    // A file of the same name elsewhere is none of the model's.
    folder.write("scene.pov", r#"model { "m/cube.obj" }"#).write("cube.mtl", "newmtl Cap\nKd x");
    let mut job = folder.job(Setup { reuse: true, ..Setup::default() });
    let mut digest = || job.at(0.0).frame().scene.digest();
    let first = digest();
    assert_eq!(digest(), first);
    folder.write("m/maps/dots.ppm", "P3 1 1 255 9 9 9\n");
    let second = digest();
    std::fs::remove_file(folder.path("m/cube.mtl")).unwrap();
    assert!(first != second && second != digest());
    folder.write("m/cube.mtl", samples::MTL);
    assert_eq!(digest(), second);
}

#[test]
#[cfg(unix)]
fn a_link_cannot_lead_out_of_a_models_folder() {
    let folder = folder();
    folder.write("scene.pov", r#"model { "m/a.gltf" }"#).write("m/a.gltf", samples::gltf("a.bin"));
    std::os::unix::fs::symlink(folder.write("a.bin", samples::gltf_parts().1).path("a.bin"), folder.path("m/a.bin"))
        .unwrap();
    assert_says(folder.job(Setup::default()).at(0.0).error(), 1, "only files in its own folder");
}
