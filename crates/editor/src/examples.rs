//! The scenes that come with the program, and their thumbnails.

use crate::document::Document;
use crate::preview::{self, Film, Image};
use kinora_base::Cancel;
use kinora_lang::{Evaluator, Setup, Unsaved};
use kinora_syntax::header::{Setting, opening_comments};
use std::path::Path;

const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));
/// The text that File > New starts with.
pub const NEW_SCENE: &[u8] = include_bytes!("new_scene.pov");

/// A scene that is built into the program.
#[derive(Clone, Copy)]
pub struct Example {
    pub file_name: &'static str,
    pub bytes: &'static [u8],
}

fn is_scene(name: &str) -> bool {
    name.ends_with(".pov") && !name.contains('/')
}

/// Lists the examples.
pub fn all() -> impl Iterator<Item = Example> {
    FILES.iter().filter(|(name, _)| is_scene(name)).map(|&(file_name, bytes)| Example { file_name, bytes })
}

/// Returns the files that examples read, as if they lay beside `scene`. Other examples are among them, for the showreel.
pub fn attachments(scene: &Path) -> Unsaved {
    FILES
        .iter()
        .map(|&(name, bytes)| (scene.with_file_name(name), bytes.into()))
        .filter(|(path, _)| path != scene)
        .collect()
}

impl Example {
    /// Makes a title of the file's name.
    pub fn title(&self) -> String {
        let words = self.file_name.trim_end_matches(".pov").replace('-', " ");
        words.chars().take(1).flat_map(char::to_uppercase).chain(words.chars().skip(1)).collect()
    }

    fn comments(&self) -> impl Iterator<Item = &'static str> {
        opening_comments(str::from_utf8(self.bytes).unwrap_or_default())
    }

    /// Returns the prose of the opening comment.
    pub fn caption(&self) -> String {
        let is_setting = |line: &&str| Setting::read(line).is_some() || line.starts_with("Poster:");
        self.comments().filter(|line| !is_setting(line)).collect::<Vec<_>>().join(" ")
    }

    /// Opens the example as an unsaved scene.
    pub fn open(&self, path: &Path) -> Document {
        Document::untitled(path, self.bytes, attachments(path))
    }

    /// Renders the moment that a `// Poster: SECONDS` comment names, or else the middle of the film.
    pub fn thumbnail(&self, size: [u32; 2], cancel: &Cancel) -> Option<Image> {
        let version = self.open(&Path::new("/<example>").join(self.file_name)).version().clone();
        let poster = self.comments().find_map(|line| line.strip_prefix("Poster:")?.trim().parse::<f64>().ok());
        let shots = preview::plain_shots(&version.scene)?.into_iter().map(|listed| listed.shot).collect();
        let (film, timeline) = Film::of(version.scene.tree.animation()).with_shots(shots).ok()?;
        let frame = film.frame_near(poster.unwrap_or(film.span()[1] / 2.0));
        let setup =
            Setup { image_size: size, cancel: cancel.clone(), reuse: false, ..version.setup(&Setup::default()) };
        let scene = Evaluator::new(&version.scene.path, setup).evaluate(&timeline.clock(frame, 0.0)).ok()?.scene;
        Image::render(&scene, size, cancel)
    }
}
