//! Runs one job on many machines, whichever scheduler starts them.
//!
//! The submitter evaluates every frame, packs the files that they read, and notes each frame's key in a [`Plan`].
//! Workers render chunks of the plan from the pack, into parts that are named by key and carry a checksum. The last
//! step turns parts into outputs. So a chunk may run twice or be killed, and a wrong frame has no way in.

mod balance;
mod gather;
mod pack;
mod parts;
mod plan;
mod strip;
mod work;

pub use gather::gather;
pub use pack::FolderSummary;
pub use plan::{Invocation, Plan, WorkUnit, Workload};

use crate::disk::{CacheFolder, entries, folder_of, lock, write_unlinked};
use crate::{Error, Result, refuse};
use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

/// The folder that holds everything of one output's farm job: `.kinora/farm/NAME` beside the output.
#[derive(Clone, Debug)]
pub struct JobFolder {
    /// The absolute path of the folder.
    pub root: PathBuf,
}

impl JobFolder {
    /// The name of the file that holds the [`Plan`].
    pub const PLAN: &str = "plan.json";
    /// The name of the folder that holds the scene and all that it reads.
    pub const PACK: &str = "scene";
    /// The name of the folder for workers' results, which has a folder for each chunk.
    pub const PARTS: &str = "parts";
    /// The name of the copy of kinora that workers run.
    pub const PROGRAM: &str = "kinora";
    /// The name of the folder for workers' messages.
    pub const LOGS: &str = "logs";
    /// The name of the folder in `.kinora` that holds all job folders.
    const PARENT: &str = "farm";
    /// The name of the empty file that marks a job whose outputs are made.
    const FINISHED: &str = "finished";

    /// Returns the job folder at this path, which need not exist.
    pub fn at(folder: &Path) -> Result<Self> {
        Ok(Self { root: path::absolute(folder).map_err(Error::reading(folder))? })
    }

    /// Returns the job folder that belongs to an output.
    pub fn of_output(output: &Path) -> Result<Self> {
        Self::at(&CacheFolder::of(output).path().join(Self::PARENT).join(output.file_name().unwrap_or_default()))
    }

    /// Lists the job folders of all outputs in a folder, sorted by path.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let parents = CacheFolder::all_in(folder).filter(|cache| !cache.is_symlink()).map(|it| it.join(Self::PARENT));
        let all = parents.filter(|parent| !parent.is_symlink()).flat_map(|parent| entries(&parent));
        let mut folders: Vec<_> = all.filter(|root| !root.is_symlink() && root.join(Self::PLAN).exists()).collect();
        folders.sort();
        folders.iter().map(|folder| Self::at(folder)).collect()
    }

    /// Returns the path of a file or folder in the job folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(name)
    }

    /// Returns the path of a file that another machine may have made, if it is there. NFS remembers for up to a minute
    /// that a name was absent, but checks with the server when a folder is listed.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let path = self.path(name);
        entries(folder_of(&path)).find(|entry| *entry == path)
    }

    /// Replaces a text file in one step, so that no other machine reads half of it.
    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        let (path, scratch) = (self.path(name), self.path(name).with_added_extension("new"));
        write_unlinked(&scratch, text.as_bytes())
            .and_then(|()| fs::rename(&scratch, &path))
            .map_err(Error::writing(&path))
    }

    /// Removes a file or a folder, if it is there.
    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.path(name);
        match if path.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) } {
            Err(source) if source.kind() != io::ErrorKind::NotFound => {
                Err(Error::File { action: "remove", path, source })
            }
            _ => Ok(()),
        }
    }

    /// Keeps other submitters out for as long as the file is open.
    pub fn lock(&self) -> Result<File> {
        remove_links(&self.root).map_err(Error::writing(&self.root))?;
        let open = |()| lock::open(&self.lock_path());
        let lock = fs::create_dir_all(&self.root).and_then(open).map_err(Error::writing(&self.root))?;
        if !lock::take(&lock) {
            refuse!("a farm job for this output is still running\nsee `kinora farm status` and `kinora farm cancel`");
        }
        Ok(lock)
    }

    /// Says whether a submitter holds the [lock](Self::lock).
    pub fn is_locked(&self) -> bool {
        lock::is_held(&self.lock_path())
    }

    /// The lock lies with those of renders, so that `kinora clean` minds it too.
    fn lock_path(&self) -> PathBuf {
        let name = self.root.file_name().unwrap_or_default();
        folder_of(folder_of(&self.root)).join(name).with_added_extension("farm.lock")
    }

    /// Says whether the job's outputs have been made.
    pub fn is_finished(&self) -> bool {
        self.find(Self::FINISHED).is_some()
    }

    /// Notes that the outputs are made, and frees the room of all but the plan and the logs.
    fn finish(&self) -> Result<()> {
        self.write(Self::FINISHED, "")?;
        // A network file system can refuse while another machine has one of these open, and the film is done anyway.
        let _ = [Self::PARTS, Self::PACK, Self::PROGRAM].map(|name| self.remove(name));
        Ok(())
    }
}

/// Removes every symbolic link at or below `path`, since a folder that came from a stranger could send writes elsewhere.
fn remove_links(path: &Path) -> io::Result<()> {
    if path.is_symlink() { fs::remove_file(path) } else { entries(path).try_for_each(|entry| remove_links(&entry)) }
}
