//! How many frames each stage takes at once. More keep idle threads busy, but each costs memory and a cold start.

use kinora_render::{Effort, TILE};
use std::time::Duration;

/// The memory that all frames beyond the first may take together, for each thread.
const BYTES_A_THREAD: u64 = 128 << 20;
/// The most memory that those frames may take, on any number of threads.
const MAX_BYTES: u64 = 2 << 30;
/// The memory that a thread holds for itself once it has traced, however many frames there are.
const THREAD_SCRATCH: u64 = 8 << 20;
/// A stage is given this many times its share of the threads, since frames differ in cost.
const MARGIN: f64 = 1.25;
/// The slowest tile, which ends a frame, takes about this many times the mean.
const SLOWEST_TILE: f64 = 4.0;
/// A frame takes about this many times the memory of its scene, since its `Stage` is about as large again.
pub const SCENE_AND_STAGE: u64 = 2;
/// Besides the frames that are traced, one may be evaluated and one written.
const FRAMES_IN_OTHER_STAGES: usize = 2;

/// The physical memory of the whole process, where the system tells it.
pub fn bytes_in_use() -> Option<u64> {
    Some(memory_stats::memory_stats()?.physical_mem as u64)
}

/// The time that one stage takes for a frame, in seconds summed over all threads.
#[derive(Clone, Copy, Default)]
struct Cost {
    /// The time of the first frame, which has nothing to reuse.
    cold: Option<f64>,
    /// The time of the latest frame.
    whole: f64,
    /// The part of `whole` that more threads cannot shorten.
    serial: f64,
}

impl Cost {
    fn note(&mut self, whole: f64, serial: f64) {
        // The first frame says little of the others, so its serial time is left out.
        *self = Self { cold: self.cold.or(Some(whole)), whole, serial: if self.cold.is_some() { serial } else { 0.0 } };
    }
}

/// Decides from the measured costs how many evaluators and renderers a job runs.
#[derive(Default)]
pub struct Concurrency {
    threads: usize,
    frames_left: usize,
    spare_bytes: u64,
    /// The memory that was in use once the first frame had been evaluated.
    scene_bytes: Option<u64>,
    /// How many frames fit in memory, once one has been traced.
    room: Option<usize>,
    evaluating: Cost,
    tracing: Cost,
    encoding: f64,
}

impl Concurrency {
    pub fn new(threads: usize, frames: usize, limit_in_megabytes: u64) -> Self {
        // The evaluator's limit is on the growth of the whole process, so further frames get only half of it.
        let spare_bytes =
            (BYTES_A_THREAD * threads as u64).min(MAX_BYTES).min(limit_in_megabytes.saturating_mul(1 << 20) / 2);
        Self { threads, frames_left: frames, spare_bytes, ..Self::default() }
    }

    pub fn note_evaluating(&mut self, took: Duration, bytes_in_use: impl FnOnce() -> Option<u64>) {
        self.scene_bytes = self.scene_bytes.or_else(bytes_in_use);
        self.evaluating.note(took.as_secs_f64(), took.as_secs_f64());
    }

    pub fn note_tracing(&mut self, effort: Effort) {
        let (preparing, tracing) = (effort.preparing.as_secs_f64(), effort.tracing.as_secs_f64());
        let tiles = effort.pixels_traced as f64 / f64::from(TILE * TILE);
        self.tracing.note(preparing + tracing, preparing + tracing / (tiles / SLOWEST_TILE).max(1.0));
    }

    pub fn note_encoding(&mut self, took: Duration) {
        self.encoding = took.as_secs_f64();
    }

    /// Counts a traced frame. `bytes_in_use` is called once, when all that one frame needs is in memory.
    pub fn note_frame(&mut self, bytes_in_use: impl FnOnce() -> Option<u64>) {
        self.frames_left = self.frames_left.saturating_sub(1);
        if self.room.is_none() && self.frames_left > 0 {
            // The memory of indirect light and of pictures shows only once a frame has been traced.
            let traced = bytes_in_use().map(|used| used.saturating_sub(THREAD_SCRATCH * self.threads as u64));
            let each = traced.max(self.scene_bytes.map(|scene| SCENE_AND_STAGE * scene));
            self.room = Some(1 + each.and_then(|each| self.spare_bytes.checked_div(each)).unwrap_or(0) as usize);
        }
    }

    pub fn evaluators(&self) -> usize {
        self.workers(self.evaluating)
    }

    pub fn renderers(&self) -> usize {
        self.workers(self.tracing)
    }

    /// The most frames that may be between their evaluation and the disk.
    pub fn frames_under_way(&self) -> usize {
        FRAMES_IN_OTHER_STAGES + self.room.unwrap_or(1).min(self.threads)
    }

    /// The number of frames that a stage should take at once.
    fn workers(&self, stage: Cost) -> usize {
        let (serial, all) =
            (stage.serial * self.threads as f64, self.evaluating.whole + self.tracing.whole + self.encoding);
        let useful = (MARGIN * serial / all).ceil();
        // Beyond this many workers, another cold start takes longer than it saves.
        let repaid = (self.frames_left as f64 * serial / stage.cold.unwrap_or(f64::INFINITY)).sqrt();
        (useful.min(repaid) as usize).clamp(1, self.room.unwrap_or(1).min(self.threads))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Evaluators and renderers after two frames, each given as milliseconds of evaluating, preparing and tracing.
    fn workers(threads: usize, megabytes: u64, frames: [[u64; 3]; 2]) -> [usize; 2] {
        let mut concurrency = Concurrency::new(threads, 1000, 4096);
        for [evaluating, preparing, tracing] in frames.map(|frame| frame.map(Duration::from_millis)) {
            concurrency.note_evaluating(evaluating, || Some(megabytes << 19));
            concurrency.note_tracing(Effort { preparing, tracing, pixels_traced: 1 << 20, ..Effort::default() });
            concurrency.note_frame(|| Some(megabytes << 20));
        }
        [concurrency.evaluators(), concurrency.renderers()]
    }

    #[test]
    fn only_a_stage_that_would_leave_threads_idle_takes_several_frames() {
        assert_eq!(workers(16, 50, [[5, 5, 900]; 2]), [1, 1]);
        assert_eq!(workers(16, 50, [[900, 5, 5]; 2]), [16, 1]);
        assert_eq!(workers(16, 50, [[300, 200, 500]; 2]), [6, 5]);
        assert_eq!(workers(1, 50, [[900, 900, 5]; 2]), [1, 1]);
    }

    #[test]
    fn a_big_scene_or_a_costly_first_frame_is_not_repeated() {
        assert_eq!(workers(16, 900, [[900, 900, 5]; 2]), [3, 3]);
        assert_eq!(workers(16, 50, [[60_000, 5, 90_000], [5, 5, 0]]), [1, 1]);
    }
}
