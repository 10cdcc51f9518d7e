//! `kinora export`.

use super::arguments::{Export, ExportKind, Selection};
use super::console::{Console, Stream};
use super::estimate::rehearsal;
use kinora_film::{Engine, Result, units};
use std::sync::Arc;

pub fn run(arguments: &Export, console: &Arc<Console>) -> Result<()> {
    let Export { scene, sampling, to, output: folder, at } = arguments;
    if at.is_some() && !matches!(to, ExportKind::Svg) {
        kinora_film::refuse!("--at is for --to svg: other exports hold the whole film");
    }
    let setup = rehearsal(scene.setup(console)?, console);
    let engine = super::keep(Engine::new(&scene.scene, setup, sampling.options(scene.size))?);
    let job = scene.job(&Selection { at: *at, ..Selection::default() }, engine.animation()?)?;
    if matches!(to, ExportKind::Svg) {
        let is_file = folder.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
        let name = std::path::Path::new(scene.scene.file_name().unwrap_or_default()).with_extension("svg");
        let path = if is_file { folder.clone() } else { folder.join(name) };
        engine.export_svg(&job, &path)?;
        console.end_progress();
        console.say(Stream::Statistic, &format!("{}: written.", path.display()));
        return Ok(());
    }
    if matches!(to, ExportKind::Obj) {
        let export = engine.export_obj(&job, folder)?;
        let note = if export.has_uncut { " Surfaces that CSG or clipping cuts are there whole." } else { "" };
        console.end_progress();
        let files = units::count(export.files, "file");
        console.say(Stream::Statistic, &format!("{}: {files} written.{note}", folder.display()));
        return Ok(());
    }
    let files = units::count(engine.export(&job, folder)?, "file");
    console.end_progress();
    console.say(Stream::Statistic, &format!("{}: {files} written. Run `povray povray.ini` there.", folder.display()));
    Ok(())
}
