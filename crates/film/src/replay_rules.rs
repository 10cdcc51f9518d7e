//! When the frames that were skipped have to be evaluated after all, for the files that they write.

use kinora_lang::{Evaluator, Frame};

/// Decides for one evaluator when a film is replayed from its start. Renders and the editor's preview both go by it.
#[derive(Default)]
pub struct ReplayRules {
    /// Whether frames have been skipped since the film's start.
    has_gaps: bool,
    /// Whether the film has been replayed. No frame is skipped from then on.
    is_needed: bool,
    /// Set if a frame fails without the state that an earlier run left, as a scene's second pass does.
    keeps_leftovers: bool,
}

impl ReplayRules {
    /// Makes the scene's files what they are before the film's first frame.
    pub fn rewind(&mut self, evaluator: &mut Evaluator) {
        evaluator.start_film(!self.keeps_leftovers);
        self.has_gaps = false;
    }

    /// Returns whether the frames before a wanted one may be skipped. If so, they count as skipped.
    pub fn try_skip(&mut self) -> bool {
        self.has_gaps |= !self.is_needed;
        !self.is_needed
    }

    /// Whether the frame that was just evaluated has to be evaluated again, after a rewind and all frames before it.
    /// `None` is a frame that failed. `is_stale` says that a frame took a file of an earlier run for the film's own.
    pub fn must_replay(&mut self, evaluator: &mut Evaluator, frame: Option<&Frame>, is_stale: bool) -> bool {
        let must_replay = is_stale
            || (self.has_gaps && evaluator.may_need_earlier_frames(frame))
            || (frame.is_none() && evaluator.hides_leftovers() && !std::mem::replace(&mut self.keeps_leftovers, true));
        self.is_needed |= must_replay;
        must_replay
    }
}
