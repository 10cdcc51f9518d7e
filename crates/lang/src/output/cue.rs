//! Sounds and markers, as a scene states them. They are no part of a frame's picture.

use crate::diagnostic::Location;
use kinora_sound::Clip;
use std::ops::Range;
use std::sync::Arc;

/// One evaluation of a `sound` or a `marker` statement.
#[derive(Clone, Debug)]
pub struct Cue {
    /// A sound's file name as it was written, or a marker's name.
    pub name: Arc<str>,
    /// What it is. Times count from the start of the shot that it stands in, or else of the film.
    pub kind: CueKind,
    /// Where its first word stands.
    pub location: Location,
    /// The bytes of that file's text from that word to the closing brace.
    pub bytes: Range<usize>,
}

/// What a cue puts on the timeline.
#[derive(Clone, Debug, PartialEq)]
pub enum CueKind {
    /// A `sound`.
    Sound(Clip),
    /// A `marker`, at this time in seconds.
    Marker(f64),
}

/// The cues of one frame, in the order of evaluation.
#[derive(Clone, Debug, Default)]
pub struct Cues {
    /// Those outside any shot.
    pub of_film: Vec<Arc<Cue>>,
    /// Those in the shot that plays.
    pub of_shot: Vec<Arc<Cue>>,
}

impl Cues {
    /// Whether any cue is a sound.
    pub fn has_sound(&self) -> bool {
        self.of_film.iter().chain(&self.of_shot).any(|cue| matches!(cue.kind, CueKind::Sound(_)))
    }
}
