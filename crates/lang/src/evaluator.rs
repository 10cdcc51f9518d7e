//! The crate's face: one scene file, evaluated frame after frame.

use crate::diagnostic::{Location, Result};
use crate::setup::{Clock, Setup};
use kinora_base::Digest;
use kinora_scene::{Origin, Scene};
use std::path::{Path, PathBuf};

/// Made once for a job. It notices edits to files between frames. Dropping it frees the tokens and caches.
pub struct Evaluator {}

/// One evaluated frame.
#[derive(Debug)]
pub struct Frame {
    pub scene: Scene,
    /// The scene file, includes, images, fonts and data, in the order first read.
    pub files_read: Vec<FileRead>,
    /// Also those that a dry run kept in memory. A scene that writes files needs its frames evaluated in order.
    pub files_written: Vec<PathBuf>,
    /// If not, and no file was written, every frame is this one.
    pub read_clock: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRead {
    /// As the scene wrote it.
    pub name: String,
    /// `None` for a built-in include file or font.
    pub path: Option<PathBuf>,
    pub digest: Digest,
}

/// What a scene's `// ANIMATION` and `// FRAME_RATE` comments say.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Animation {
    pub milliseconds: Option<f64>,
    pub frame_rate: Option<f64>,
}

/// Where an object was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Provenance {
    pub location: Location,
    /// The macros that led there and where each was called, innermost first.
    pub calls: Vec<(String, Location)>,
}

impl Evaluator {
    pub fn new(_scene: &Path, _setup: Setup) -> Self {
        Self {}
    }

    /// Reads the scene file without evaluating it.
    pub fn animation(&mut self) -> Result<Animation> {
        todo!()
    }

    pub fn evaluate(&mut self, _clock: &Clock) -> Result<Frame> {
        todo!()
    }

    /// For an object of the frame evaluated last.
    pub fn provenance(&self, _origin: Origin) -> Option<Provenance> {
        todo!()
    }
}
