//! `kinora effects`.

use clap::Args;
use kinora_cel::effects::{self, manual};
use kinora_film::{Error, Result};
use std::io::Write;

#[derive(Args)]
#[group(multiple = false)]
pub struct Effects {
    /// Describe this one and its parameters
    name: Option<String>,
    /// Print a scene that shows every effect moving
    #[arg(long)]
    reel: bool,
    /// Print the whole reference as Markdown
    #[arg(long)]
    markdown: bool,
}

pub fn run(arguments: &Effects) -> Result<()> {
    let text = match &arguments.name {
        Some(name) => effects::find(&name.to_lowercase()).ok_or_else(|| unknown(name))?.description(),
        None if arguments.reel => manual::reel(),
        None if arguments.markdown => manual::markdown(),
        None => manual::list() + "\n`kinora effects NAME` gives an effect's parameters.\n",
    };
    // A reader such as `head` may leave early.
    _ = std::io::stdout().write_all(text.as_bytes());
    Ok(())
}

fn unknown(name: &str) -> Error {
    let nearest = effects::all().map(|kind| kind.name).min_by_key(|known| strsim::osa_distance(known, name));
    Error::Refused(format!("there is no effect `{name}`; the nearest name is `{}`", nearest.unwrap_or_default()))
}
