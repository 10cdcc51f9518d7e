//! Installs POV-Ray's include folder for the user. This is the only code that downloads anything.

use crate::{Error, Result, refuse};
use kinora_base::Cancel;
use kinora_lang::{StandardFile, open_regular, standard_files, user_include_folder};
use sha2::{Digest, Sha256};
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The include folder of POV-Ray 3.7.0.10, in its makers' repository.
const ADDRESS: &str =
    "https://raw.githubusercontent.com/POV-Ray/povray/cd074e4d2698b3faa5b157c6b05c5f3ad432fddc/distribution/include";
/// The credit and the licence of the include files.
pub const LICENCE: &str = "POV-Ray's include files are the work of its makers and contributors, under the Creative \
    Commons Attribution-ShareAlike 3.0 licence (CC BY-SA 3.0): https://creativecommons.org/licenses/by-sa/3.0/";
const LICENCE_FILE: &str = "LICENCE.txt";
/// How long curl may take over one file, in seconds. The largest has 60 kB.
const MAX_SECONDS: &str = "60";

/// What to install, from where and to where.
#[derive(Clone, Debug)]
pub struct Installer {
    /// The folder or the address that holds the files.
    pub source: OsString,
    /// The folder to fill. There is none for a user without a home.
    pub folder: Option<PathBuf>,
    /// The files, with what they have to hold.
    pub files: Vec<StandardFile>,
}

/// How an installation ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The files are now in the folder.
    Installed,
    /// The files were all there and intact, so nothing was fetched.
    AlreadyInstalled,
}

impl Default for Installer {
    /// Installs POV-Ray's files from its makers' repository into the folder where scenes find them.
    fn default() -> Self {
        Self { source: ADDRESS.into(), folder: user_include_folder(), files: standard_files() }
    }
}

impl Installer {
    /// Returns the folder to fill.
    pub fn folder(&self) -> Result<&Path> {
        let no_home = || Error::Refused("there is no home folder to install into\nset XDG_DATA_HOME".into());
        self.folder.as_deref().ok_or_else(no_home)
    }

    /// Gathers and checks all the files beside the folder, and only then moves them into it.
    pub fn install(&self, cancel: &Cancel) -> Result<Outcome> {
        let folder = self.folder()?;
        if self.files.iter().all(|file| matches!(verified(file, folder), Ok(Some(_)))) {
            return Ok(Outcome::AlreadyInstalled);
        }
        let parent = folder.parent().unwrap_or(folder);
        fs::create_dir_all(parent).map_err(Error::writing(parent))?;
        let scratch = tempfile::tempdir_in(parent).map_err(Error::writing(parent))?;
        // A temporary folder is private, and one made inside it has the usual permissions.
        let staging = scratch.path().join("include");
        fs::create_dir(&staging).map_err(Error::writing(&staging))?;

        let address = self.source.to_str().filter(|source| source.contains("://"));
        let fetched = address.map_or(Ok(()), |address| self.download(address, &staging));
        cancel.check()?;
        fetched?;
        let origin = if address.is_some() { &staging } else { Path::new(&self.source) };
        for file in &self.files {
            let Some(bytes) = verified(file, origin)? else {
                let (name, source) = (file.name, self.source.display());
                refuse!("{name} from {source} is not the file of POV-Ray 3.7.0.10, so nothing was installed");
            };
            fs::write(staging.join(file.name), bytes).map_err(Error::writing(folder))?;
        }
        fs::write(staging.join(LICENCE_FILE), format!("{LICENCE}\n")).map_err(Error::writing(folder))?;
        cancel.check()?;

        if fs::rename(&staging, folder).is_err() {
            // A damaged folder is mended file by file, which keeps whatever else the user has put there.
            for name in self.files.iter().map(|file| file.name).chain([LICENCE_FILE]) {
                let path = folder.join(name);
                fs::rename(staging.join(name), &path).map_err(Error::writing(&path))?;
            }
        }
        Ok(Outcome::Installed)
    }

    /// Fetches the files with one run of curl, which keeps its connection.
    fn download(&self, address: &str, folder: &Path) -> Result<()> {
        let largest = self.files.iter().map(|file| file.size).max().unwrap_or_default();
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--show-error", "--fail", "--fail-early", "--location", "--globoff"]);
        curl.args(["--proto", "=https,http,file", "--proto-redir", "=https,http", "--max-time", MAX_SECONDS]);
        // The slack lets a wrong file of about the right size be named by the check.
        curl.args(["--max-filesize", &(2 * largest + 4096).to_string()]);
        for file in &self.files {
            curl.args(["--output", file.name, "--url", &format!("{}/{}", address.trim_end_matches('/'), file.name)]);
        }
        let output = match curl.current_dir(folder).stdin(Stdio::null()).output() {
            Ok(output) => output,
            Err(why) => refuse!("cannot run curl: {why}\ninstall it, or name a folder of the files with --from"),
        };
        if !output.status.success() {
            let is_short = |file: &&StandardFile| !matches!(verified(file, folder), Ok(Some(_)));
            let name = self.files.iter().find(is_short).map_or("the files", |file| file.name);
            let why = String::from_utf8_lossy(&output.stderr);
            refuse!("cannot fetch {name} from {address}, so nothing was installed\n{}", why.trim());
        }
        Ok(())
    }
}

/// Returns the bytes of a folder's copy of the file, if they are the right ones.
fn verified(file: &StandardFile, folder: &Path) -> Result<Option<Vec<u8>>> {
    let (path, mut bytes) = (folder.join(file.name), Vec::new());
    let read = open_regular(&path).and_then(|opened| opened.take(file.size + 1).read_to_end(&mut bytes));
    read.map_err(Error::reading(&path))?;
    let digest: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    Ok(file.digests.contains(&digest).then_some(bytes))
}
