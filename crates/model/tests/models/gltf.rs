//! glTF: its containers, nodes, materials, skins and animations.

use super::*;
use base64::Engine;
use kinora_base::Content;
use kinora_model::Looks;
use kinora_scene::Finish;

fn edited(old: &str, new: &str) -> String {
    let json = samples::gltf("the%20arm.bin");
    assert!(json.contains(old), "{old}");
    json.replace(old, new)
}

fn arm_at(model: &Model, animation: usize, seconds: f64) -> Assembly {
    let pose = model.pose(Some((&model.animations[animation], seconds))).unwrap();
    model.assemble(&["Arm"], Some(&pose)).unwrap()
}

#[test]
fn all_containers_give_the_same_closed_instances() {
    let data = base64::engine::general_purpose::STANDARD.encode(samples::gltf_parts().1);
    let whole = read("glb", samples::glb()).assemble(WHOLE, None).unwrap();
    for uri in ["./the%20arm.bin".into(), format!("data:application/octet-stream;base64,{data}")] {
        assert_eq!(read("gltf", samples::gltf(&uri)).assemble(WHOLE, None).unwrap().digest(), whole.digest());
    }
    assert_bounds(&whole, [0.0, 0.0, -2.0], [5.0, 2.0, 0.0]);
    assert!(is_closed(&whole) && std::ptr::eq(whole.pieces[1].mesh.data(), whole.pieces[2].mesh.data()));
}

#[test]
fn an_integer_may_have_a_point_or_an_exponent() {
    let digest = |json: String| read("gltf", json).assemble(WHOLE, None).unwrap().digest();
    for count in [r#""count":36.0"#, r#""count":3.6e1"#] {
        assert_eq!(digest(edited(r#""count":36"#, count)), digest(samples::gltf("the%20arm.bin")));
    }
    assert_refused("gltf", edited(r#""count":36"#, r#""count":36.5"#), "`36.5`, expected usize at line");
}

#[test]
fn up_stands_a_model_upright_and_fit_puts_it_on_the_ground() {
    let whole = read("glb", samples::glb()).assemble(&["Arm", "Lid"], None).unwrap();
    assert_bounds(&whole.moved(Assembly::upright(DVec3::Z)), [0.0; 3], [3.0, 1.0, 2.0]);
    assert_bounds(&whole.moved(Assembly::upright(DVec3::NEG_Y)), [0.0, -2.0, 0.0], [3.0, 0.0, 1.0]);
    assert_bounds(&whole.moved(whole.fitted(Assembly::upright(DVec3::Z), 6.0)), [-3.0, 0.0, -2.0], [3.0, 2.0, 2.0]);
}

#[test]
fn animations_bend_skins_and_mix_in_targets() {
    let (model, half) = (read("glb", samples::glb()), 0.5_f64.sqrt());
    assert_bounds(&arm_at(&model, 0, 0.5), [-half, 0.0, -1.0], [1.0, 1.0 + 2.0 * half, 0.0]);
    assert_bounds(&arm_at(&model, 0, 9.0), [-1.0, 0.0, -1.0], [1.0, 2.0, 0.0]);
    assert_bounds(&arm_at(&model, 1, 0.25), [0.0, 0.0, -1.0], [1.0, 2.25, 0.0]);
    assert!(is_closed(&arm_at(&model, 0, 0.3)));
    let stepped = read("gltf", edited(r#""output":11"#, r#""output":11,"interpolation":"STEP""#));
    assert_bounds(&arm_at(&stepped, 0, 0.9), [0.0, 0.0, -1.0], [1.0, 2.0, 0.0]);
}

#[test]
fn a_scaled_skeleton_poses_as_its_file_says() {
    let model = read("gltf", edited(r#""name":"root","#, r#""name":"root","scale":[2,3,1],"#));
    assert_bounds(&arm_at(&model, 0, 1.0), [-2.0, 0.0, -1.0], [2.0, 6.0, 0.0]);
}

#[test]
fn a_smooth_metal_mirrors_and_rough_paper_does_not() {
    let Looks(looks) = Looks::of(&read("glb", samples::glb()), &Finish::default());
    let [paper, cap] = [0, 1].map(|number| &looks[number].components[0].finish);
    assert!(paper.reflection.max.x == 0.0 && paper.specular == 0.0 && paper.diffuse == 0.6);
    assert!(cap.reflection.min.x > 0.4 && cap.metallic == 1.0 && cap.diffuse < 0.4);
}

#[test]
fn vertex_colours_under_a_texture_are_reported() {
    assert!(read("glb", samples::glb()).warnings.is_empty());
    let tinted = read("gltf", edited(r#""POSITION":0,"TEXCOORD_0":2"#, r#""POSITION":0,"TEXCOORD_0":2,"COLOR_0":0"#));
    assert!(tinted.warnings[0].contains("vertex colours are left out"), "{:?}", tinted.warnings);
}

#[test]
fn faults_name_their_cause() {
    let needs = r#"{"extensionsRequired":["KHR_draco_mesh_compression"],"asset""#;
    assert_refused("gltf", edited(r#"{"asset""#, needs), "export it without Draco compression");
    assert_refused("gltf", edited(r#""2.0""#, r#""1.0""#), "version 1.0 of glTF");
    assert_refused("gltf", edited(r#""indices":3"#, r#""indices":33"#), "the accessor index 33 is out of range");
    assert_refused("gltf", edited(r#""count":36"#, r#""count":39"#), "go past the end of buffer view 3");
    assert_refused("gltf", edited(r#""count":8"#, r#""count":7"#), "the vertex index 7 is out of range");
    assert_refused("gltf", edited(r#""joints":[0,1]"#, r#""joints":[0]"#), "the joint index 1 is out of range");
    assert_refused("gltf", edited(r#""name":"Elbow""#, r#""children":[0]"#), "its own ancestor");
    assert_refused("gltf", samples::gltf("lost.bin"), "the file `lost.bin` is not in the model's folder");
    for uri in ["../the%20arm.bin", "%2e%2e/a.bin", "/a.bin", "file:a.bin", "https://example.invalid/a.bin"] {
        assert_refused("gltf", samples::gltf(uri), "may use only files in its own folder");
    }
    let glb = samples::glb();
    assert_refused("glb", &glb[..glb.len() - 9], "cut short");
}

#[test]
fn a_file_without_nodes_gives_no_rig() {
    let model = read("gltf", r#"{"asset":{"version":"2.0"},"animations":[{}]}"#);
    assert_eq!(model.pose(None).unwrap_err().to_string(), "it has no nodes");
}
