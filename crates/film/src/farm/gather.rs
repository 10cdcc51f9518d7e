//! The last step of a farm job turns parts into frames, and frames into a movie.

use super::parts::Parts;
use super::{JobFolder, Plan, WorkUnit, strip};
use crate::engine::{Composite, Destinations, Encoders, SideKeys, Writer};
use crate::{Encoder, Engine, Error, Freshness, Job, Observer, Result, refuse, units};
use kinora_base::Cancel;
use kinora_render::Options;

/// Makes the job's outputs. It checks every frame itself, whatever the scheduler believes, and delivers the intact ones
/// even if others are missing.
pub fn gather(
    job: &Job,
    engine: &mut Engine,
    plan: &Plan,
    job_folder: &JobFolder,
    cancel: &Cancel,
    observe: Observer,
) -> Result<()> {
    kinora_scene::enter_pool!(gather(job, engine, plan, job_folder, cancel, observe));
    let options = &engine.options;
    let (parts, destinations, mut missing) = (Parts::list(job_folder), Destinations::open(job)?, Vec::new());
    for frame in &plan.frames {
        cancel.check()?;
        if let Some(sides) = plan.sides.get(&frame.number) {
            gather_transition(job, options, frame, *sides, &parts, &destinations)?;
        }
        let bands = strip::bands(frame.key, options, job.output.depth.is_some());
        let joined = plan.is_in_strips.then(|| strip::join(bands.map(|band| parts.band(band.key)))).flatten();
        for destination in destinations.all() {
            let encoded = joined.as_ref().map(|picture| Encoder::new(destination.format.clone()).encode(picture));
            let encoded = encoded.transpose().map_err(Error::writing(&destination.path(frame.number, frame.key)))?;
            match encoded.or_else(|| parts.image(frame.key, &destination.format)) {
                Some(file) => destination.put(frame.number, frame.key, file)?,
                None if destination.freshness(frame.number, frame.key) == Freshness::Current => {}
                None => match destination.kept(frame.key) {
                    Some(file) => destination.put(frame.number, frame.key, file)?,
                    None => missing.push(frame.number),
                },
            }
        }
    }
    missing.dedup();
    if !missing.is_empty() {
        let what = match plan.is_in_strips {
            true => "strips of the picture".into(),
            false => format!("{} ({})", units::count(missing.len(), "frame"), ranges(&missing)),
        };
        let logs = job_folder.path(JobFolder::LOGS);
        refuse!("{what} did not arrive\nsubmit the job again to render only those; {} may say why", logs.display());
    }
    let mut writer = Writer::new(job, &destinations, options, &engine.sound_of_movie(job)?, cancel)?;
    plan.frames.iter().try_for_each(|frame| writer.add(frame.number, frame.key, true, None, observe))?;
    writer.finish(observe)?;
    job_folder.finish()
}

/// Keeps the sides that workers have traced for a frame in a transition. If no worker was given the frame, since its
/// sides were kept already, it is mixed here.
fn gather_transition(
    job: &Job,
    options: &Options,
    frame: &WorkUnit,
    sides: SideKeys,
    parts: &Parts,
    destinations: &Destinations,
) -> Result<()> {
    let mut is_missing = false;
    for destination in destinations.all() {
        for key in sides.into_iter().flatten() {
            if let Some(file) = parts.image(key, &destination.format) {
                destination.keep(key, file)?;
            }
        }
        is_missing |= parts.image(frame.key, &destination.format).is_none()
            && destination.freshness(frame.number, frame.key) != Freshness::Current;
    }
    let blend = job.timeline.blend(frame.number, job.offset).filter(|_| is_missing);
    let Some(composite) = blend.and_then(|blend| Composite::of_kept_sides(blend, sides, destinations)) else {
        return Ok(());
    };
    let files = Encoders::new(job, destinations).encode_composite(
        frame.number,
        frame.key,
        composite,
        [options.width, options.height],
    )?;
    destinations
        .all()
        .zip(files.contents)
        .try_for_each(|(destination, file)| destination.put(frame.number, frame.key, file))
}

/// Writes sorted numbers as in "1-3, 7", and cuts a long list short.
fn ranges(numbers: &[u32]) -> String {
    const MAX_RUNS: usize = 8;
    let describe = |(index, run): (usize, &[u32])| match run {
        _ if index == MAX_RUNS => "...".into(),
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs = numbers.chunk_by(|one, next| one + 1 == *next).take(MAX_RUNS + 1);
    runs.enumerate().map(describe).collect::<Vec<_>>().join(", ")
}
