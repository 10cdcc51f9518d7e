//! `kinora includes`: POV-Ray's include files, on a machine without POV-Ray.

use super::console::{Console, Stream};
use super::{INTERRUPTED, signals};
use clap::Subcommand;
use kinora_film::Result;
use kinora_film::includes::{Installer, LICENCE, Outcome};
use std::ffi::OsString;

#[derive(Subcommand)]
pub enum Includes {
    /// Download POV-Ray's textures, fonts and other include files (CC BY-SA 3.0) into your data folder
    Install {
        /// A folder or an address that holds the files [default: POV-Ray's repository on GitHub]
        #[arg(long, value_name = "FOLDER_OR_URL")]
        from: Option<OsString>,
    },
}

pub fn run(Includes::Install { from }: Includes, console: &Console) -> Result<()> {
    let usual = Installer::default();
    let installer = Installer { source: from.unwrap_or(usual.source), ..usual };
    console.say(Stream::Statistic, LICENCE);
    let (count, folder) = (installer.files.len(), installer.folder()?.display());
    let report = match installer.install(&signals::cancel_on_interrupt(INTERRUPTED))? {
        Outcome::Installed => format!("Installed {count} files from {} in {folder}", installer.source.display()),
        Outcome::AlreadyInstalled => format!("All {count} files are already in {folder}"),
    };
    console.say(Stream::Statistic, &report);
    Ok(())
}
