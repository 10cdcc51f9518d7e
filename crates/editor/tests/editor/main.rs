//! The editor, through its window.

mod additions;
mod assistance;
mod clocks;
mod combined;
mod drawings;
mod examples;
mod export;
mod following;
mod includes;
mod inspector;
mod keying;
mod keys;
mod looks;
mod many_objects;
mod mistakes;
mod pointer;
mod safety;
mod selection;
mod shots;
mod sound;
mod surfaces;
mod viewport;
#[path = "../../../sound/tests/sound/wav.rs"]
mod wav;
mod window;

use kinora_lang::{Clock, Evaluator, Setup};
use std::path::{Path, PathBuf};

const SCENE: &str = "\
// My first scene
#version 3.7;
camera { location <0, 0, -8> look_at 0 }
light_source { <3, 2, -1> rgb 1 } // the key light
sphere {
\t0, 1   /* keep me */
\tpigment { rgb <1, 0, 0> } finish { ambient 1 }
}
";

const SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle cx="4" cy="4" r="3"/></svg>"#;

/// Returns the path of a file of the repository.
fn repository_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

/// Evaluates a scene's text at its first clock, without the editor.
fn evaluate(text: &str) -> kinora_lang::Result<kinora_scene::Scene> {
    let setup = Setup { text: Some(text.into()), ..Setup::default() };
    Evaluator::new(Path::new("scene.pov"), setup).evaluate(&Clock::default()).map(|frame| frame.scene)
}
