//! The choice of sampling for `--deadline`.

use super::console::{Console, Stream};
use super::estimate::LONGEST_ESTIMATE;
use kinora_film::{Engine, Job, Result, units};
use kinora_render::Antialias;
use std::time::Instant;

/// Thresholds and samples a side, from the cheapest to the best.
const LADDER: [Option<(f32, u32)>; 6] =
    [None, Some((0.3, 2)), Some((0.3, 3)), Some((0.1, 3)), Some((0.05, 4)), Some((0.02, 5))];
const USUAL_RUNG: usize = 2;
/// Estimates can be this much too low.
const MARGIN: f64 = 1.3;

/// The best anti-aliasing with which the job is done `deadline` seconds from now. Says what it is.
pub fn sampling_for(deadline: f64, engine: &mut Engine, job: &Job, console: &Console) -> Result<Option<Antialias>> {
    let (started, usual) = (Instant::now(), engine.options.antialias.unwrap_or_default());
    let antialias = |rung: usize| LADDER[rung].map(|(threshold, depth)| Antialias { threshold, depth, ..usual });
    let mut measure = |rung: usize| {
        engine.options.antialias = antialias(rung);
        Result::Ok((rung, engine.estimate(job, (deadline * 0.02).min(LONGEST_ESTIMATE))?.seconds))
    };
    let fits = |(_, seconds): (usize, f64)| started.elapsed().as_secs_f64() + seconds * MARGIN <= deadline;
    let mut best = measure(USUAL_RUNG)?;
    while fits(best) && best.0 + 1 < LADDER.len() {
        match measure(best.0 + 1)? {
            better if fits(better) => best = better,
            _ => break,
        }
    }
    while !fits(best) && best.0 > 0 {
        best = measure(best.0 - 1)?;
    }
    let choice = LADDER[best.0].map_or("off".into(), |(threshold, samples)| format!("{threshold} --samples {samples}"));
    let (needed, allowed) = (units::seconds(best.1), units::seconds(deadline));
    console.say(Stream::Render, &format!("For a deadline of {allowed}, picked --antialias {choice}: about {needed}."));
    if !fits(best) {
        console.warn(
            "even the cheapest sampling may miss the deadline\na smaller --size, --fps or --quality is faster".into(),
        );
    }
    Ok(antialias(best.0))
}
