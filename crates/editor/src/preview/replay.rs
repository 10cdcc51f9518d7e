//! Gives each frame the files that it would find in one unbroken run of the film, by the rules of a render.
//!
//! Frames are skipped until one shows that it may rely on their files. From then on, those before it are evaluated too.

use kinora_film::Timeline;
use kinora_lang::{Evaluator, Frame, Result, Severity};
use kinora_scene::Scene;

/// A frame, after the scene of the shot before if it lies in a transition.
type Sides = (Option<Scene>, Frame);

/// How far the scene's files have got in the film.
#[derive(Default)]
pub(super) struct Replay {
    /// The frame after the one that was evaluated last, unless the files have to start afresh.
    next: Option<u32>,
    /// Whether frames before `next` were skipped.
    has_gaps: bool,
    /// Whether the film has been replayed. No frame is skipped from then on.
    is_needed: bool,
    /// Set if a frame fails without the state that an earlier run left, as a scene's second pass does.
    keeps_leftovers: bool,
}

impl Replay {
    /// Starts afresh, since the text has changed.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    /// Evaluates any frame.
    pub fn evaluate(&mut self, evaluator: &mut Evaluator, timeline: &Timeline, number: u32) -> Result<Sides> {
        let mut next = self.next.take().filter(|&next| next <= number);
        let mut was_stale = false;
        loop {
            let first = next.take().unwrap_or_else(|| {
                evaluator.start_film(!self.keeps_leftovers);
                self.has_gaps = false;
                *timeline.frames().start()
            });
            self.has_gaps |= first < number && !self.is_needed;
            for clock in (first..number).take_while(|_| self.is_needed).flat_map(|earlier| timeline.clocks(earlier)) {
                // A fault in a frame that nobody asked for does not stop the others.
                match evaluator.evaluate(&clock) {
                    Err(error) if error.severity == Severity::Cancelled => return Err(error),
                    _ => {}
                }
            }
            let result = evaluate_sides(evaluator, timeline, number);
            if result.as_ref().is_err_and(|error| error.severity == Severity::Cancelled) {
                return result;
            }
            let must_replay = (evaluator.stale_since().is_some() && !std::mem::replace(&mut was_stale, true))
                || (self.has_gaps && evaluator.may_need_earlier_frames(result.as_ref().ok().map(|sides| &sides.1)))
                || (result.is_err()
                    && evaluator.hides_leftovers()
                    && !std::mem::replace(&mut self.keeps_leftovers, true));
            if !must_replay {
                self.next = Some(number.saturating_add(1));
                return result;
            }
            self.is_needed = true;
        }
    }
}

fn evaluate_sides(evaluator: &mut Evaluator, timeline: &Timeline, number: u32) -> Result<Sides> {
    let outgoing = timeline.outgoing_clock(number, 0.0).map(|clock| evaluator.evaluate(&clock)).transpose()?;
    Ok((outgoing.map(|frame| frame.scene), evaluator.evaluate(&timeline.clock(number, 0.0))?))
}
