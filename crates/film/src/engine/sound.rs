//! Finds a job's sounds before it renders anything.

use super::Source;
use super::guard::InputGuard;
use crate::{Job, Result, Soundtrack};
use kinora_lang::{Evaluator, Frame, Message, Setup};
use std::sync::Arc;

impl Source {
    /// Makes a second evaluator, which prints nothing and saves no files.
    pub fn quiet_evaluator(&self) -> Evaluator {
        let outer = self.setup.sink.clone();
        let sink = Arc::new(move |message: Message| {
            if let Message::Opening(_) | Message::Progress(_) = message {
                outer(message);
            }
        });
        Evaluator::new(&self.path, Setup { dry_run: true, reuse: true, record: false, sink, ..self.setup.clone() })
    }

    /// Reads and checks the sounds that a job needs, and counts their files among its inputs.
    ///
    /// A movie with a sound track needs those of all shots, since a sound may reach beyond its own. Any other job
    /// checks those of its own shots, unless its first frame will.
    pub fn soundtrack(&mut self, job: &Job, guard: &InputGuard) -> Result<Soundtrack> {
        let shots = job.frames.chunk_by(|&a, &b| job.timeline.shot_index(a) == job.timeline.shot_index(b));
        let firsts: Vec<_> = shots.map(|frames| frames[0]).collect();
        if job.output.is_shard || (!job.output.has_sound_track() && firsts.len() < 2) {
            return Ok(Soundtrack::new(&job.timeline));
        }
        let (mut evaluator, mut guarded) = (self.quiet_evaluator(), Ok(()));
        let visit = |frame: &Frame| {
            self.note_inputs(frame);
            for path in frame.files_read.iter().filter_map(|file| file.path.as_ref()) {
                if guarded.is_ok() {
                    guarded = guard.check(path, frame.clock.frame_number as u32);
                }
            }
        };
        let soundtrack = match job.output.has_sound_track() {
            true => Soundtrack::of_film(&mut evaluator, &job.timeline, visit),
            false => Soundtrack::of_frames(&mut evaluator, &job.timeline, &firsts, visit),
        };
        guarded.and(soundtrack)
    }
}
