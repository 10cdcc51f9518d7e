//! `kinora library`.

use super::arguments::SceneOptions;
use super::console::{Console, Stream};
use super::values;
use kinora_film::{Result, drawings, units};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Subcommand)]
pub enum Library {
    /// Save a scene's cels at one moment as a drawing
    Save {
        #[command(flatten)]
        scene: SceneOptions,
        /// The library's folder and the drawing's name, as in drawings/half-cat
        #[arg(value_name = "FOLDER/NAME")]
        name: PathBuf,
        /// The moment
        #[arg(long, value_name = "SECONDS", value_parser = values::seconds, default_value = "0")]
        at: f64,
        /// Overwrite a drawing of that name
        #[arg(long)]
        replace: bool,
    },
    /// List the drawings in a folder
    List {
        #[arg(default_value = ".")]
        folder: PathBuf,
        /// Also write an image of them all
        #[arg(long, value_name = "FILE")]
        sheet: Option<PathBuf>,
    },
}

pub fn run(command: Library, console: &Arc<Console>) -> Result<()> {
    match command {
        Library::Save { scene, name, at, replace } => {
            let (engine, job) = scene.dry_run_job(Some(at), scene.plain_options(), console)?;
            let path = engine.save_drawing(&job, &name, replace)?;
            console.say(Stream::Statistic, &format!("{}: saved.", path.display()));
        }
        Library::List { folder, sheet } => {
            let mut named = Vec::new();
            for path in drawings::library(&folder)? {
                match drawings::read_drawing(&path) {
                    Ok(drawing) => {
                        named.push((path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), drawing))
                    }
                    Err(error) => console.warn(error.to_string()),
                }
            }
            for (name, drawing) in &named {
                let (parts, points) =
                    (units::count(drawing.parts.len(), "part"), units::count(drawing.point_count(), "point"));
                super::console::print(&format!("{name:24} {parts}, {points}\n"))?;
            }
            sheet.map_or(Ok(()), |path| drawings::library_sheet(&named, &path))?;
        }
    }
    Ok(())
}
