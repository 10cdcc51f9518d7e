//! Gives each frame the files that it would find in one unbroken run of the film, by the rules of a render.
//!
//! Frames are skipped until one shows that it may rely on their files. From then on, those before it are evaluated too.

use kinora_film::{ReplayRules, Timeline};
use kinora_lang::{Evaluator, Frame, Result, Severity};
use kinora_scene::Scene;

/// A frame, after the scene of the shot before if it lies in a transition.
type Sides = (Option<Scene>, Frame);

/// How far the scene's files have got in the film.
#[derive(Default)]
pub(super) struct Replay {
    /// The frame after the one that was evaluated last, unless the files have to start afresh.
    next: Option<u32>,
    rules: ReplayRules,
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
                self.rules.rewind(evaluator);
                *timeline.frames().start()
            });
            let start = if first < number && self.rules.try_skip() { number } else { first };
            for clock in (start..number).flat_map(|earlier| timeline.clocks(earlier)) {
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
            let is_stale = evaluator.stale_since().is_some() && !std::mem::replace(&mut was_stale, true);
            if !self.rules.must_replay(evaluator, result.as_ref().ok().map(|sides| &sides.1), is_stale) {
                self.next = Some(number.saturating_add(1));
                return result;
            }
        }
    }
}

fn evaluate_sides(evaluator: &mut Evaluator, timeline: &Timeline, number: u32) -> Result<Sides> {
    let outgoing = timeline.outgoing_clock(number, 0.0).map(|clock| evaluator.evaluate(&clock)).transpose()?;
    Ok((outgoing.map(|frame| frame.scene), evaluator.evaluate(&timeline.clock(number, 0.0))?))
}
