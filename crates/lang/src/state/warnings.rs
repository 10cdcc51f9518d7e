//! Keeps warnings from being repeated.

use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::setup::{Message, Setup};
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::PathBuf;

pub const MAX_WARNINGS: usize = 50;
/// A costly trial is made at this many first visits to a place.
const FIRST_TRIALS: u32 = 4;
/// After those, it is made at one visit in this many.
const TRIAL_INTERVAL: u32 = 16;

/// What has been said already.
#[derive(Default)]
pub struct Warnings {
    pub spans: FxHashSet<Span>,
    /// The file, line and text of each warning given. Spans would not do, since they change when a file does.
    pub said: FxHashSet<(PathBuf, usize, String)>,
    pub has_explained_non_number: bool,
    /// How often each place has asked whether a trial is due.
    pub visits: FxHashMap<Span, u32>,
}

impl Warnings {
    pub fn forget_spans(&mut self) {
        self.spans.clear();
        self.visits.clear();
    }

    /// Gives a warning, unless its line has had the same or there have been too many.
    pub fn say(&mut self, warning: Diagnostic, setup: &Setup) {
        let Some(Location { file, line, .. }) = &warning.location else { return };
        let count = self.said.len();
        if count <= MAX_WARNINGS && self.said.insert((file.clone(), *line, warning.message.clone())) {
            let warning =
                if count < MAX_WARNINGS { warning } else { *Diagnostic::error("further warnings are not shown") };
            (setup.sink)(Message::Warning(&Diagnostic { severity: Severity::Warning, ..warning }));
        }
    }

    /// Whether to make a costly trial that may end in a warning at `span`. A place that is reached often, in a loop or
    /// a film, is tried at first and then now and again.
    pub fn is_trial_due(&mut self, span: Span) -> bool {
        let visits = self.visits.entry(span).or_default();
        *visits = visits.wrapping_add(1);
        !self.spans.contains(&span) && (*visits <= FIRST_TRIALS || visits.is_multiple_of(TRIAL_INTERVAL))
    }
}
