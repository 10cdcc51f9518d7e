//! `kinora export`.

use super::arguments::{Export, ExportKind, Selection};
use super::console::{Console, Stream};
use super::estimate::rehearsal;
use kinora_film::{Engine, Result, units};
use std::sync::Arc;

pub fn run(arguments: &Export, console: &Arc<Console>) -> Result<()> {
    let Export { scene, sampling, to: ExportKind::Pov, output: folder } = arguments;
    let setup = rehearsal(scene.setup(console)?, console);
    let engine = super::keep(Engine::new(&scene.scene, setup, sampling.options(scene.size))?);
    let job = scene.job(&Selection::default(), engine.animation()?)?;
    let files = units::count(engine.export(&job, folder)?, "file");
    console.end_progress();
    console.say(Stream::Statistic, &format!("{}: {files} written. Run `povray povray.ini` there.", folder.display()));
    Ok(())
}
