//! What the window asks of the worker, and what it gets back.

use super::display::Display;
use super::film::{Film, Playback};
use super::image::Image;
use super::motion_path::PathPoint;
use super::onion_skin::OnionSkin;
use super::overview::Overview;
use super::snapshot::Snapshot;
use crate::document::{BlockId, Version};
use crate::viewpoint::Viewpoint;
use kinora_film::Timeline;
use kinora_lang::{Diagnostic, Location};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

/// What the window wants to see.
#[derive(Clone)]
pub struct Request {
    /// The text to evaluate.
    pub version: Arc<Version>,
    /// The film's length and rate.
    pub film: Film,
    /// The film's shots and clocks.
    pub timeline: Timeline,
    /// The frame at the playhead.
    pub frame: u32,
    /// The playback, which decides the frame while there is one.
    pub playback: Option<Playback>,
    /// What to look through.
    pub view: View,
    /// How the scene is shown.
    pub display: Display,
    /// The block whose path and onion skins are wanted.
    pub subject: Option<BlockId>,
    /// Whether the subject's onion skins are wanted.
    pub wants_onion_skins: bool,
    /// Whether idle time goes to the other frames.
    pub renders_ahead: bool,
}

/// The viewport's camera and size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The free view. Without one, the picture of the scene's camera is fitted into `size`.
    pub viewpoint: Option<Viewpoint>,
    /// The viewport's size in pixels.
    pub size: [u32; 2],
}

/// A picture for the viewport.
#[derive(Clone)]
pub struct RenderedFrame {
    /// The pixels.
    pub image: Arc<Image>,
    /// The frame that they show.
    pub frame: u32,
    /// The revision of the text that they show.
    pub revision: u64,
    /// The picture's width as a share of the full width.
    pub scale: f64,
    /// Whether the picture is final, and not a draft.
    pub is_finished: bool,
}

/// All that the worker has found out.
#[derive(Clone, Default)]
pub struct Status {
    /// The objects of the last evaluation that succeeded, playback aside.
    pub snapshot: Option<Arc<Snapshot>>,
    /// The newest picture.
    pub shown: Option<RenderedFrame>,
    /// The error that stopped the last evaluation.
    pub error: Option<Arc<Diagnostic>>,
    /// The scene's first few warnings.
    pub warnings: Arc<[Diagnostic]>,
    /// The files that were looked for before the error, with their times then. A change in one may mend it.
    pub looked_for: Arc<[(PathBuf, Option<SystemTime>)]>,
    /// Where a long evaluation has got to.
    pub evaluating: Option<Location>,
    /// The subject's motion path: where it is in a run of frames.
    pub path: Arc<[PathPoint]>,
    /// The subject in nearby frames.
    pub onion_skins: Arc<[OnionSkin]>,
    /// The frames that have been rendered ahead, in rising order.
    pub ready: Arc<[u32]>,
    /// The shots, sounds and markers of the whole film.
    pub overview: Overview,
    /// Whether the newest request has yet to get a picture or an error.
    pub is_behind: bool,
}

impl Request {
    /// Returns the scene's own number for one of the editor's frames.
    pub(super) fn number_of(&self, frame: u32) -> u32 {
        self.film.first_frame + frame.saturating_sub(1)
    }

    /// Whether two requests evaluate alike in every frame.
    pub(super) fn has_scenes_of(&self, other: &Self) -> bool {
        (self.version.revision, self.film, &self.timeline) == (other.version.revision, other.film, &other.timeline)
    }

    /// Whether two requests have the same film to show.
    pub(super) fn has_frames_of(&self, other: &Self) -> bool {
        self.has_scenes_of(other) && self.view == other.view && self.display == other.display
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        let rest = |it: &Self| (it.playback.ok_or(it.frame), it.subject, it.wants_onion_skins, it.renders_ahead);
        self.has_frames_of(other) && rest(self) == rest(other)
    }
}

/// Pairs a path with the time of its file's last change, if the file is there.
pub fn with_mtime(path: PathBuf) -> (PathBuf, Option<SystemTime>) {
    let time = path.metadata().and_then(|it| it.modified()).ok();
    (path, time)
}
