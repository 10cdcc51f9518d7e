//! `kinora export`.

use super::arguments::{Export, ExportKind};
use super::console::{Console, Stream};
use kinora_film::{Result, refuse, units};
use std::path::Path;
use std::sync::Arc;

pub fn run(arguments: &Export, console: &Arc<Console>) -> Result<()> {
    let Export { scene, sampling, to, output, at } = arguments;
    let is_svg_file = output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    let to = to.unwrap_or(if is_svg_file { ExportKind::Svg } else { ExportKind::Pov });
    if at.is_some() && !matches!(to, ExportKind::Svg) {
        refuse!("--at is for --to svg: other exports hold the whole film");
    }
    let (engine, job) = scene.rehearse(*at, sampling.options(scene.size()), console)?;
    let written = |files| format!("{}: {} written.", output.display(), units::count(files, "file"));
    let verdict = match to {
        ExportKind::Pov => {
            let shipment = kinora_export::to_povray(engine, &job, output)?;
            console.end_progress();
            shipment.notices().for_each(|notice| console.say(Stream::Warning, &notice));
            let command = if job.timeline.shots().is_empty() { "povray povray.ini" } else { "sh join.sh" };
            format!("{} Run `{command}` there.", written(shipment.files))
        }
        ExportKind::Obj => {
            let export = kinora_export::to_obj(engine, &job, output)?;
            let note = if export.has_uncut { " Surfaces that CSG or clipping cuts are there whole." } else { "" };
            written(export.files) + note
        }
        ExportKind::Svg => {
            let name = Path::new(scene.scene.file_name().unwrap_or_default()).with_extension("svg");
            let path = if is_svg_file { output.clone() } else { output.join(name) };
            kinora_export::to_svg(engine, &job, &path)?;
            format!("{}: written.", path.display())
        }
    };
    console.end_progress();
    console.say(Stream::Statistic, &verdict);
    Ok(())
}
