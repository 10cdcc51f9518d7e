//! The crate's face: one scene file, evaluated frame after frame.

use crate::animation::Animation;
use crate::diagnostic::{Location, Result};
use crate::parser::Parser;
use crate::setup::{Clock, Setup, Unsaved};
use kinora_base::{Cancel, Digest};
use kinora_scene::{Origin, Scene};
use std::path::{Path, PathBuf};

/// Made once for a job. It notices edits to files between frames. Dropping it frees the tokens and caches.
pub struct Evaluator {
    parser: Box<Parser>,
}

/// One evaluated frame.
#[derive(Debug)]
pub struct Frame {
    pub scene: Scene,
    /// The scene file, includes, images, fonts and data, in the order first read.
    pub files_read: Vec<FileRead>,
    /// Also those that a dry run kept in memory. A scene that writes files needs its frames evaluated in order.
    pub files_written: Vec<PathBuf>,
    /// Every file that was read, tested for or written: its place in a pack, and its path.
    pub files_found: Vec<(PathBuf, PathBuf)>,
    /// Whether the text read so far has a `#write`, even if this frame never came to it.
    pub can_write: bool,
    pub read_clock: bool,
    /// What the first thousand `rig` blocks gave.
    pub poses: Vec<crate::Posed>,
    /// Under [`Setup::bake`], in the order of their evaluation.
    pub baked: Vec<crate::BakedUse>,
    /// Under [`Setup::bake`] too.
    pub hints: Vec<crate::HintedPlace>,
}

impl Frame {
    /// If not, every frame is this one.
    pub fn may_vary(&self) -> bool {
        self.read_clock || !self.files_written.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRead {
    /// As the scene wrote it.
    pub name: String,
    /// `None` for a built-in include file or font.
    pub path: Option<PathBuf>,
    pub digest: Digest,
    /// Whether it was read as the scene language: not an image, font, drawing or the like.
    pub is_source: bool,
}

/// Where an object was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Provenance {
    pub location: Location,
    /// The macros that led there and where each was called, innermost first.
    pub calls: Vec<(String, Location)>,
}

impl Evaluator {
    pub fn new(scene: &Path, setup: Setup) -> Self {
        Self { parser: Box::new(Parser::new(scene, setup)) }
    }

    /// Replaces [`Setup::unsaved`] and [`Setup::cancel`] for the frames to come.
    pub fn revise(&mut self, unsaved: Unsaved, cancel: Cancel) {
        self.parser.revise(unsaved, cancel);
    }

    /// Reads the scene file without evaluating it.
    pub fn animation(&mut self) -> Result<Animation> {
        self.parser.animation()
    }

    /// The result depends on the clock and the files alone, not on the frames evaluated before.
    pub fn evaluate(&mut self, clock: &Clock) -> Result<Frame> {
        kinora_base::with_stack(|| self.parser.evaluate(clock))
    }

    /// For an object of the frame evaluated last.
    pub fn provenance(&self, origin: Origin) -> Option<Provenance> {
        self.parser.provenance(origin)
    }
}
