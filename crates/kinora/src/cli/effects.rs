//! `kinora effects`.

use clap::Args;
use kinora_cel::effects::{self, manual};
use kinora_film::{Error, Result};
use std::io::ErrorKind;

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
    match super::console::print(&text) {
        // A reader such as `head` may leave early.
        Err(Error::File { source, .. }) if source.kind() == ErrorKind::BrokenPipe => Ok(()),
        printed => printed,
    }
}

fn unknown(name: &str) -> Error {
    let help = kinora_lang::did_you_mean(name, effects::all().map(|kind| kind.name));
    Error::Refused(format!("there is no effect `{name}`\n{}", help.as_deref().unwrap_or("`kinora effects` lists them")))
}
