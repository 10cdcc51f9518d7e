//! The choice of sampling for `--deadline`.

use super::console::{Console, Stream};
use kinora_film::{Engine, Job, Result, Sampling, units};
use kinora_render::Antialias;

pub const MAY_BE_MISSED: &str =
    "even the cheapest sampling may miss the deadline\na smaller --size, --fps or --quality is faster";

/// The best anti-aliasing with which the job is done `deadline` seconds from now. Says what it is.
pub fn sampling_for(deadline: f64, engine: &mut Engine, job: &Job, console: &Console) -> Result<Option<Antialias>> {
    let Sampling { antialias, seconds, fits } = engine.sampling_for(deadline, job)?;
    let choice = antialias.map_or("off".into(), |chosen| format!("{} --samples {}", chosen.threshold, chosen.depth));
    let (needed, allowed) = (units::seconds(seconds), units::seconds(deadline));
    console.say(Stream::Render, &format!("For a deadline of {allowed}, picked --antialias {choice}: about {needed}."));
    if !fits {
        console.warn(MAY_BE_MISSED.into());
    }
    Ok(antialias)
}
