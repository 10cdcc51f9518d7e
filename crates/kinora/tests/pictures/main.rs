//! Every feature scene against the picture that POV-Ray made of it, and against itself under other conditions.

#![cfg(test)]

mod fields;
mod lights;
mod mutation;
mod radiosity;
mod rendering;
mod replay;
mod reuse;
mod text;

use rayon::prelude::*;
use xtask::feature_scene::FeatureScene;

const KINORA: &str = env!("CARGO_BIN_EXE_kinora");

fn check_all(check: impl Fn(&FeatureScene, &std::path::Path) -> xtask::Result<()> + Sync) {
    let scenes = FeatureScene::all().unwrap();
    assert!(!scenes.is_empty());
    let fault = |scene: &FeatureScene| {
        let error = check(scene, tempfile::tempdir().unwrap().path()).err()?;
        Some(format!("{}: {error}", scene.path.display()))
    };
    let faults: Vec<String> = scenes.par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn feature_scenes_agree_with_povray() {
    check_all(|scene, folder| {
        let ours = folder.join("ours.png");
        xtask::run(&mut scene.command_with_own_includes(KINORA, &ours))?;
        xtask::compare::agree(&ours, &scene.reference(), scene.tolerance)
    });
}

#[test]
fn pictures_have_their_stored_digests() {
    let stored = std::fs::read_to_string(xtask::digests::path()).unwrap();
    let rendered = xtask::digests::render(KINORA.as_ref()).unwrap();
    let changed: Vec<_> = rendered.lines().filter(|line| !stored.contains(line)).collect();
    assert!(changed.is_empty(), "if these are meant to change, run `cargo xtask digests`:\n{}", changed.join("\n"));
    assert_eq!(stored.lines().count(), rendered.lines().count(), "a scene has gone: run `cargo xtask digests`");
}

#[test]
fn pictures_are_the_same_bytes_at_every_simd_level_and_thread_count() {
    check_all(|scene, folder| {
        let render = |level: &str, threads: u32| -> xtask::Result<Vec<u8>> {
            let output = folder.join(format!("{level}.png"));
            let switches = ["+W48", "+H36", "+FN16", &format!("+WT{threads}")].map(String::from);
            xtask::run(scene.command(KINORA, &output).env("KINORA_SIMD", level).args(switches))?;
            Ok(std::fs::read(output)?)
        };
        let best = render("best", 1)?;
        for (level, threads) in [("avx2", 2), ("baseline", 3)] {
            if render(level, threads)? != best {
                return Err(format!("differs at level {level} on {threads} threads").into());
            }
        }
        Ok(())
    });
}
