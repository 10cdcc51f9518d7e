//! The choice of sampling with which a job meets a deadline.

use crate::{Engine, Job, Result};
use kinora_render::Antialias;
use std::time::Instant;

/// Thresholds and samples a side, from the cheapest to the best.
const LEVELS: [Option<(f32, u32)>; 6] =
    [None, Some((0.3, 2)), Some((0.3, 3)), Some((0.1, 3)), Some((0.05, 4)), Some((0.02, 5))];
const USUAL_LEVEL: usize = 2;
/// Estimates can be this much too low.
const MARGIN: f64 = 1.3;
/// Each estimate may take this share of the time, and at most so many seconds.
const ESTIMATE_BUDGET: (f64, f64) = (0.02, 60.0);

/// The sampling that has been chosen for a deadline.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// The anti-aliasing, if there is time for any.
    pub antialias: Option<Antialias>,
    /// The job's estimated time with it.
    pub seconds: f64,
    /// Whether that meets the deadline. If not, this is the cheapest sampling.
    pub fits: bool,
}

impl Engine {
    /// Finds the best anti-aliasing with which a job is done `deadline` seconds from now. It changes [`Self::options`].
    pub fn sampling_for(&mut self, deadline: f64, job: &Job) -> Result<Sampling> {
        let (started, usual) = (Instant::now(), self.options.antialias.unwrap_or_default());
        let antialias = |level: usize| LEVELS[level].map(|(threshold, depth)| Antialias { threshold, depth, ..usual });
        let mut measure = |level: usize| {
            self.options.antialias = antialias(level);
            Result::Ok((level, self.estimate(job, (deadline * ESTIMATE_BUDGET.0).min(ESTIMATE_BUDGET.1))?.seconds))
        };
        let fits = |(_, seconds): (usize, f64)| started.elapsed().as_secs_f64() + seconds * MARGIN <= deadline;
        let mut best = measure(USUAL_LEVEL)?;
        while fits(best) && best.0 + 1 < LEVELS.len() {
            match measure(best.0 + 1)? {
                better if fits(better) => best = better,
                _ => break,
            }
        }
        while !fits(best) && best.0 > 0 {
            best = measure(best.0 - 1)?;
        }
        Ok(Sampling { antialias: antialias(best.0), seconds: best.1, fits: fits(best) })
    }
}
