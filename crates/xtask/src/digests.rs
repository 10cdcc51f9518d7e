//! Digests of kinora's own pictures. They catch changes far too small to show in a comparison with POV-Ray.

use crate::example::Example;
use crate::feature_scene::FeatureScene;
use crate::{Result, workspace_root};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The file that holds the digests: a line for each scene, with its name and its digest.
pub fn path() -> PathBuf {
    workspace_root().join("crates/kinora/tests/pictures/digests.tsv")
}

/// Has `kinora` render every feature scene and the poster of every example, and returns the text of that file.
pub fn render(kinora: &Path) -> Result<String> {
    let (scenes, examples) = (FeatureScene::all()?, Example::all(&workspace_root().join("examples"))?);
    let scenes = scenes.par_iter().map(|scene| {
        line(&scene.path, |output| {
            let mut command = scene.command_with_own_includes(kinora, output);
            command.arg("+FN16");
            command
        })
    });
    let examples =
        examples.par_iter().map(|example| line(&example.path, |output| example.command(kinora, "96x54", output)));
    scenes.chain(examples).collect()
}

fn line(scene: &Path, command: impl Fn(&Path) -> Command) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let output = folder.path().join("picture.png");
    crate::run(&mut command(&output))?;
    // Hashing the pixels leaves the encoder free to change.
    let digest = xxhash_rust::xxh3::xxh3_64(image::open(&output)?.as_bytes());
    let area = scene.parent().and_then(Path::file_name).unwrap_or_default();
    Ok(format!("{}/{}\t{digest:016x}\n", area.display(), scene.file_stem().unwrap_or_default().display()))
}
