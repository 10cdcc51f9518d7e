//! `kinora new`.

use super::console::{Console, Stream};
use kinora_film::{Error, Result, refuse};
use kinora_lang::has_extension;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{PathBuf, is_separator};

#[derive(clap::Args)]
pub struct New {
    /// The file to write, which must not exist yet. `.pov` is added if it is missing
    #[arg(default_value = "scene.pov")]
    scene: PathBuf,
    /// What the scene starts as
    #[arg(short, long, value_enum, default_value = "bounce")]
    template: Template,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Template {
    /// A short film with keys and easing
    Bounce,
    /// One turn of a model, as a loop
    Turntable,
    /// A title card, drawn with cels and effects
    Title,
    /// One picture of glass and metal
    Still,
}

impl Template {
    fn text(self) -> &'static str {
        match self {
            Self::Bounce => include_str!("../../templates/bounce.pov"),
            Self::Turntable => include_str!("../../templates/turntable.pov"),
            Self::Title => include_str!("../../templates/title.pov"),
            Self::Still => include_str!("../../templates/still.pov"),
        }
    }
}

pub fn run(New { scene, template }: New, console: &Console) -> Result<()> {
    let mut path = scene;
    if path.file_name().is_none() || path.to_string_lossy().ends_with(is_separator) {
        path.push("scene");
    }
    if !has_extension(&path, &["pov"]) {
        path.add_extension("pov");
    }
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).map_err(Error::writing(folder))?;
    }
    match File::create_new(&path).and_then(|mut file| file.write_all(template.text().as_bytes())) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            refuse!("{} exists already, and is left as it is\nchoose another name", path.display())
        }
        written => written.map_err(Error::writing(&path))?,
    }
    let path = path.display();
    console.say(Stream::Statistic, &format!("Wrote {path}. Give it to `kinora render`, or to `kinora` to edit it."));
    Ok(())
}
