//! `kinora export`.

use super::arguments::{Export, ExportKind};
use super::console::{Console, Stream};
use kinora_film::{Event, Result, refuse, units};
use kinora_lang::has_extension;
use std::path::Path;
use std::sync::Arc;

pub fn run(arguments: &Export, console: &Arc<Console>) -> Result<()> {
    let Export { scene, sampling, to, output, at } = arguments;
    let ends_in = |wanted| has_extension(output, &[wanted]);
    let by_name = [("svg", ExportKind::Svg), ("wav", ExportKind::Wav)].into_iter().find(|(ending, _)| ends_in(*ending));
    let to = to.or(by_name.map(|(_, kind)| kind)).unwrap_or(ExportKind::Pov);
    // An export of one file takes the scene's name if it is given a folder.
    let file = |extension| match ends_in(extension) {
        true => output.clone(),
        false => output.join(Path::new(scene.scene.file_name().unwrap_or_default()).with_extension(extension)),
    };
    if at.is_some() && !matches!(to, ExportKind::Svg) {
        refuse!("--at is for --to svg: other exports hold the whole film");
    }
    let (engine, job) = scene.dry_run_job(*at, sampling.options(scene.size()), console)?;
    let written = |files| format!("{}: {} written.", output.display(), units::count(files, "file"));
    let verdict = match to {
        ExportKind::Pov => {
            let summary = kinora_export::to_povray(engine, &job, output, &|event| console.observe(event))?;
            console.end_progress();
            summary.notices().for_each(|notice| console.say(Stream::Warning, &notice));
            let command = if job.timeline.shots().is_empty() { "povray povray.ini" } else { "sh join.sh" };
            format!("{} Run `{command}` there.", written(summary.files))
        }
        ExportKind::Obj => {
            let export = kinora_export::to_obj(engine, &job, output)?;
            let note = if export.has_uncut { " Surfaces that CSG or clipping cuts are there whole." } else { "" };
            written(export.files) + note
        }
        ExportKind::Svg => {
            kinora_export::to_svg(engine, &job, &file("svg"))?;
            if job.frames.len() > 1 && engine.soundtrack(&job.timeline, |_| {})?.sounds().next().is_some() {
                console.observe(Event::NoSoundTrack);
            }
            format!("{}: written.", file("svg").display())
        }
        ExportKind::Wav if !job.timeline.is_animated() => refuse!("{}", scene.no_duration()),
        ExportKind::Wav => {
            kinora_export::to_wav(engine, &job, &file("wav"), &|event| console.observe(event))?;
            format!("{}: written.", file("wav").display())
        }
    };
    console.end_progress();
    console.say(Stream::Statistic, &verdict);
    Ok(())
}
