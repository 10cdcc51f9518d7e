//! What the evaluation of a frame gives.

pub mod recording;
mod shot;

pub use shot::{Shot, Transition, TransitionKind};

use crate::diagnostic::Location;
use crate::files::{FileRead, Reliance};
use crate::setup::Clock;
use kinora_base::Shared;
use kinora_motion::rig::{Goal, Pose};
use kinora_scene::{Origin, Scene};
use std::path::PathBuf;

/// One evaluated frame.
#[derive(Debug)]
pub struct Frame {
    pub scene: Scene,
    /// The time that it was evaluated at.
    pub clock: Clock,
    /// The scene file, includes, images, fonts and data, in the order first read.
    pub files_read: Vec<FileRead>,
    /// The files written, with those that a dry run kept in memory. If there are any, frames have to be evaluated in
    /// order.
    pub files_written: Vec<PathBuf>,
    /// Every file that was read, tested for or written: its place in a pack, and its path.
    pub files_found: Vec<(PathBuf, PathBuf)>,
    /// How far the frame relies on earlier frames' files, for
    /// [`may_need_earlier_frames`](crate::Evaluator::may_need_earlier_frames).
    pub reliance: Reliance,
    pub read_clock: bool,
    /// What the first thousand `rig` blocks gave.
    pub poses: Vec<Posed>,
    /// What an export needs to know. It is empty unless [`Setup::record`](crate::Setup::record) is on.
    pub recording: recording::Recording,
}

impl Frame {
    /// Whether another frame could differ from this one.
    pub fn may_vary(&self) -> bool {
        self.read_clock || !self.files_written.is_empty()
    }
}

/// Where an object was written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Provenance {
    pub location: Location,
    /// The macros that led there and where each was called, innermost first.
    pub calls: Vec<(String, Location)>,
}

/// One evaluation of a `rig` block, for an editor to show.
#[derive(Clone, Debug)]
pub struct Posed {
    pub origin: Origin,
    pub pose: Shared<Pose>,
    pub goals: std::sync::Arc<[Goal]>,
}
