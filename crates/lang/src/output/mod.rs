//! What the evaluation of a frame gives.

mod cue;
pub mod recording;
mod shot;

pub use cue::{Cue, CueKind, Cues};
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
    /// The frame's objects, camera, settings and cels.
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
    /// Whether the frame read the clock, the frame number or the time of day.
    pub read_clock: bool,
    /// What the first thousand `rig` blocks gave.
    pub poses: Vec<Posed>,
    /// The sounds and markers.
    pub cues: Cues,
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
    /// The place of the object's keyword.
    pub location: Location,
    /// The macros that led there and where each was called, innermost first.
    pub calls: Vec<(String, Location)>,
}

/// One evaluation of a `rig` block, for an editor to show.
#[derive(Clone, Debug)]
pub struct Posed {
    /// The place of the `rig` block, for [`Evaluator::provenance`](crate::Evaluator::provenance).
    pub origin: Origin,
    /// The pose that the block gave.
    pub pose: Shared<Pose>,
    /// The goals that the pose was solved for.
    pub goals: std::sync::Arc<[Goal]>,
}
