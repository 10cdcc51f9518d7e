//! A damaged file gives an error or a model that can be shown, and never a panic.

use super::*;
use kinora_fuzz::{Rng, damage};
use kinora_model::Looks;
use kinora_scene::Finish;

fn exercise(extension: &str, bytes: &[u8], files: &mut Files) {
    let Ok(model) = Model::read(bytes, extension, files, &OPTIONS) else { return };
    let poses = model.animations.iter().flat_map(|animation| model.pose(Some((animation, 0.4))).ok()).map(Some);
    for assembly in poses.chain([None]).flat_map(|pose| model.assemble(WHOLE, pose.as_ref()).ok()) {
        assembly.fitted(Assembly::upright(DVec3::Z), 2.0);
        assembly.textured_body(&Looks::of(&model, &Finish::default())).unwrap();
    }
}

/// Changes a few bytes in place, which keeps a binary file's lengths right.
fn with_bytes_changed(random: &mut Rng, mut bytes: Vec<u8>) -> Vec<u8> {
    for _ in 0..random.usize(1..5) {
        let at = random.usize(..bytes.len());
        bytes[at] = [0, 0x7f, 0xff, random.u8(..)][random.usize(..4)];
    }
    bytes
}

#[test]
fn mutated_obj_and_mtl_files_never_panic() {
    let extras =
        ["/", "//", "-", "\\\n", "\ns 1\n", "\nvn 0 0 1\n", "\nf 1 2 8 4 6 3\n", "\nKe 1\n", "\nd 0.5\n", "nan"];
    kinora_fuzz::run(2000, |random| {
        let (mut files, mut obj) = (Files::default(), samples::obj().into_bytes());
        match random.u8(..3) {
            0 => files.0.push(("cube.mtl", damage(random, &[samples::MTL], &extras))),
            _ => obj = damage(random, &[obj], &extras),
        }
        exercise("obj", &obj, &mut files);
    });
}

#[test]
fn mutated_stl_files_never_panic() {
    let (extras, files) = (["solid", "endloop", "vertex 1 1 1", "inf", "COLOR="], &mut Files::default());
    kinora_fuzz::run(1000, |random| {
        exercise("stl", &damage(random, &[samples::ascii_stl().into(), samples::binary_stl()], &extras), files);
        exercise("stl", &with_bytes_changed(random, samples::binary_stl()), files);
    });
}

#[test]
fn mutated_ply_files_never_panic() {
    let extras = ["list", "double", "tristrips", "\nproperty list uchar float texcoord\n", "\nelement edge 3\n", "nan"];
    let (all, files) =
        (["ascii", "binary_little_endian", "binary_big_endian"].map(samples::ply), &mut Files::default());
    kinora_fuzz::run(1500, |random| {
        exercise("ply", &damage(random, &all, &extras), files);
        exercise("ply", &with_bytes_changed(random, all[1].clone()), files);
    });
}

#[test]
fn mutated_gltf_files_never_panic() {
    let extras = ["3", "5", "7", "11", "5121", "5126", r#"1,"mode":5"#, r#"1,"byteStride":3"#, r#"1,"scale":[0,1,1]"#];
    let ((json, buffer), files) = (samples::gltf_parts(), &mut Files::default());
    kinora_fuzz::run(700, |random| {
        exercise("glb", &samples::glb_of(kinora_fuzz::mutate(random, &json, &extras).as_bytes(), &buffer), files);
        exercise("glb", &samples::glb_of(json.as_bytes(), &with_bytes_changed(random, buffer.clone())), files);
        exercise("glb", &damage(random, &[samples::glb()], &extras), files);
    });
}
