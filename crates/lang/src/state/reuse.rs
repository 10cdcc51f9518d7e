//! The memos that let later frames reuse work, and the regions of text that are being recorded for them.

use super::Position;
use super::assets::FileDependency;
use super::scene::Context;
use crate::output::{Cue, Posed};
use crate::source::Span;
use crate::values::{Effects, Mark};
use kinora_base::{Digest, Shared};
use kinora_scene::{Object, Origin};
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub const FRAMES_TO_KEEP: u32 = 8;

/// The regions that have begun and not ended in this frame.
#[derive(Default)]
pub struct OpenRegions {
    /// The regions, outermost first.
    pub open: Vec<Region>,
    /// What they have done so far besides using variables.
    pub events: Vec<Event>,
}

/// The memos of a job, by the place where each starts.
#[derive(Default)]
pub struct Reuse {
    pub sites: FxHashMap<SiteKey, Site>,
    pub frame: u32,
    /// For each token so far, whether inner regions have been given up there.
    pub given_up: Vec<bool>,
    /// The time spent so far on copying shared containers in order to change them.
    pub copying: Duration,
}

impl OpenRegions {
    fn recordings(&mut self) -> impl Iterator<Item = &mut PendingMemo> {
        self.open.iter_mut().filter_map(|region| region.recording.as_mut())
    }

    /// Notes that the open regions have done something that cannot be replayed.
    pub fn mark_impure(&mut self) {
        self.recordings().for_each(|recording| recording.is_impure = true);
    }

    /// Notes an `#undef` of the local at this index, which a replay cannot do to a local that it did not make.
    pub fn mark_impure_if_begun_after(&mut self, local: usize) {
        self.recordings().for_each(|recording| recording.is_impure |= recording.mark.locals > local);
    }
}

/// Where a region starts, and the macro calls that led there.
pub type SiteKey = (Span, Origin);

/// A place where regions start, and its memos.
#[derive(Default)]
pub struct Site {
    /// The frame of the last visit, and the number of visits in it.
    pub frame: u32,
    pub visits: usize,
    pub misses: u8,
    pub is_outer: bool,
    /// The memo of each visit in a frame, where one was kept.
    pub memos: Vec<Option<Arc<Memo>>>,
}

/// What a region did to the world outside the interpreter, or learnt from it.
#[derive(Clone)]
pub enum Event {
    Debug(Arc<str>),
    File(FileDependency),
    Pose(Posed),
    Cue(Arc<Cue>),
}

/// What a region read and did. Replaying it stands in for evaluating the region.
pub struct Memo {
    pub environment: Digest,
    pub effects: Effects,
    pub events: Vec<Event>,
    pub context: Context,
    pub end: u32,
    pub runs: Vec<Shared<Vec<Object>>>,
    pub loose: Vec<Object>,
    pub count: u64,
}

/// A run of whole statements that is recorded and replayed as one.
pub struct Region {
    pub position: Position,
    /// The region goes on at least to this token.
    pub end: u32,
    pub is_outer: bool,
    pub is_chunk: bool,
    /// Whether it, or the outer region that it lies in, had to be evaluated in an earlier frame too.
    pub is_volatile: bool,
    pub recording: Option<PendingMemo>,
}

/// A memo whose region is still being evaluated.
pub struct PendingMemo {
    pub site: SiteKey,
    pub visit: usize,
    pub environment: Digest,
    pub mark: Mark,
    pub started: Instant,
    /// Whether the region did something that cannot be replayed.
    pub is_impure: bool,
    /// This field and those after it hold the counts at the region's start, so that its own share can be cut off.
    pub events: usize,
    pub copying: Duration,
    pub runs: usize,
    pub loose: usize,
    pub count: u64,
}
