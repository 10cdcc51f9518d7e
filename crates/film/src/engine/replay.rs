//! Gives each frame the files that it would find in one unbroken run of the film.
//!
//! A job skips the frames that it does not render, until a frame shows that it may rely on their files. That frame's
//! result is then thrown away, and the film is replayed from its start, without rendering.

use super::Source;
use super::messages::Mode;
use crate::{Error, Job, ReplayRules, Result};
use kinora_lang::{Clock, Frame, Message, Severity};
use std::time::{Duration, Instant};

/// A film saves the scene's files this often and when it ends, so that a growing log is not rewritten for each frame.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// How far the scene's files have got in the film.
#[derive(Default)]
pub struct Replay {
    /// The frame after the one that was evaluated last.
    next: u32,
    /// The first frame that went on to the job.
    first_delivered: Option<u32>,
    rules: ReplayRules,
    last_saved: Option<Instant>,
    /// Set if frames that went on to the job have turned out to show the state of an earlier run.
    pub has_delivered_stale: bool,
}

impl Source {
    /// Makes the scene's files what they are before the film's first frame.
    pub fn start_film(&mut self, job: &Job) {
        self.replay = Replay::default();
        self.rewind(job);
    }

    fn rewind(&mut self, job: &Job) {
        self.replay.rules.rewind(&mut self.evaluator);
        self.replay.next = *job.timeline.frames().start();
    }

    /// Evaluates one moment of a frame, which must not come before the last. `attempt` makes the first try.
    pub fn evaluate_in_film(
        &mut self,
        job: &Job,
        (number, clock): (u32, &Clock),
        attempt: impl FnOnce(&mut Self) -> Result<Frame>,
    ) -> Result<Frame> {
        if job.catch_up && number > self.replay.next && !self.replay.rules.try_skip() {
            self.evaluate_up_to(job, number)?;
        }
        let buffering = || if job.timeline.is_animated() { Mode::Buffer(Vec::new()) } else { Mode::Pass };
        self.messages.set(buffering());
        let mut result = attempt(self);
        while self.must_replay(number, &result) {
            self.rewind(job);
            self.evaluate_up_to(job, number)?;
            self.evaluate_for_files(
                job.timeline.outgoing_clock(number, 0.0).into_iter().filter(|_| !clock.is_outgoing()),
            )?;
            self.messages.set(buffering());
            result = self.evaluate(clock);
        }
        for message in self.messages.set(Mode::Pass) {
            (self.setup.sink)(message.borrowed());
        }
        self.replay.next = number.saturating_add(1);
        self.replay.first_delivered.get_or_insert(number);
        if self.replay.last_saved.is_none_or(|last| last.elapsed() > SAVE_INTERVAL) {
            result = self.after_saving(result);
        }
        result
    }

    fn must_replay(&mut self, number: u32, result: &Result<Frame>) -> bool {
        let Self { evaluator, replay, .. } = self;
        if matches!(result, Err(Error::Cancelled)) {
            return false;
        }
        let stale_since = evaluator.stale_since();
        replay.has_delivered_stale |=
            stale_since.is_some_and(|stale| stale < i64::from(number)) && replay.first_delivered.is_some();
        replay.rules.must_replay(evaluator, result.as_ref().ok(), stale_since.is_some())
    }

    /// Evaluates the frames from the next to the one before `end`, for their files alone.
    fn evaluate_up_to(&mut self, job: &Job, end: u32) -> Result<()> {
        if !self.setup.reuse && self.replay.next < end {
            self.evaluator.restart(true);
        }
        let frames = std::mem::replace(&mut self.replay.next, end)..end;
        self.evaluate_for_files(frames.flat_map(|number| job.timeline.clocks(number)))
    }

    /// Evaluates these moments for their files alone.
    fn evaluate_for_files(&mut self, mut clocks: impl Iterator<Item = Clock>) -> Result<()> {
        self.messages.set(Mode::Mute);
        let blurred_frame = self.blurred_frame.take();
        let result = clocks.try_for_each(|clock| match self.evaluate(&clock) {
            // A fault in a frame that nobody asked for does not stop the others.
            Err(Error::Scene(mut fault)) => {
                fault.severity = Severity::Warning;
                fault.help.push("an earlier frame stops here, so any files that it writes may be unfinished".into());
                (self.setup.sink)(Message::Warning(&fault));
                Ok(())
            }
            other => other.map(drop),
        });
        self.blurred_frame = blurred_frame;
        self.messages.set(Mode::Pass);
        result
    }

    /// Saves the scene's files, unless this is a dry run, and passes on the earlier of two errors.
    pub fn after_saving<T>(&mut self, result: Result<T>) -> Result<T> {
        self.replay.last_saved = Some(Instant::now());
        let saved = if self.setup.dry_run { Ok(()) } else { self.evaluator.save_files() };
        result.and_then(|value| Ok(saved.map(|()| value)?))
    }

    /// Prepares the scene's files for the job's first frame, for callers that go on with [`Self::evaluate`].
    pub fn catch_up(&mut self, job: &Job) -> Result<()> {
        self.start_film(job);
        let Some(&first) = job.frames.first().filter(|&&first| job.catch_up && first > self.replay.next) else {
            return Ok(());
        };
        self.messages.set(Mode::Buffer(Vec::new()));
        let trial = self.evaluate(&job.timeline.clock(first, job.offset));
        self.messages.set(Mode::Pass);
        self.rewind(job);
        match self.evaluator.may_need_earlier_frames(trial.as_ref().ok()) {
            true => self.evaluate_up_to(job, first),
            false => Ok(()),
        }
    }
}
