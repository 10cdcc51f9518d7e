//! The mix of a film's sounds as a WAV file.

use crate::destination::Destination;
use kinora_film::{Engine, Error, Event, Job, Result, Soundtrack, refuse};
use kinora_sound::{Mixer, write_wav};
use std::path::Path;

/// Writes the mix of the scene's sounds during the job's frames. It has the samples that a movie of them is given.
/// `observe` is told if it clips.
pub fn to_wav(engine: &Engine, job: &Job, path: &Path, observe: &dyn Fn(Event)) -> Result<()> {
    let name = path.file_name().unwrap_or_default();
    let mut destination = Destination::open(path.parent().unwrap_or(path), &format!("wav {}", name.display()))?;
    let soundtrack = engine.soundtrack(&job.timeline, |frame| destination.spare_inputs(frame))?;
    if soundtrack.sounds().next().is_none() {
        refuse!("{} has no `sound` to export", engine.scene_path().display());
    }
    put_mix(engine, job, &soundtrack, name.as_ref(), &mut destination, observe)?;
    destination.publish().map(drop)
}

/// Adds the mix during the job's frames to an export.
pub fn put_mix(
    engine: &Engine,
    job: &Job,
    soundtrack: &Soundtrack,
    name: &Path,
    destination: &mut Destination,
    observe: &dyn Fn(Event),
) -> Result<()> {
    let (frames, cancel) = (job.frames.first().zip(job.frames.last()), &engine.setup().cancel);
    let samples = frames.map_or(0..0, |(&first, &last)| soundtrack.samples_of(first..=last));
    let mut mixer = Mixer::new(soundtrack.clips());
    let written = write_wav(&mut mixer, samples, &mut destination.create(name)?, cancel);
    cancel.check()?;
    written.map_err(Error::writing(name))?;
    if let Some(decibels) = mixer.clipping() {
        observe(Event::Clipped(decibels));
    }
    Ok(())
}
