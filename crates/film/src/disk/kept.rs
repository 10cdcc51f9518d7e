//! The `.kinora` folder beside an output: stamps of finished files, and the frames of movies.

use super::stamp::{Found, Stamp};
use super::{Claim, digest_file, folder_of, lock};
use crate::{Error, Result, refuse};
use kinora_base::Digest;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const NAME: &str = ".kinora";

pub struct Kept {
    folder: PathBuf,
}

impl Kept {
    /// Creates missing folders, the output's too.
    pub fn beside(output: &Path) -> Result<Self> {
        let kept = Self { folder: folder_of(output).join(NAME) };
        fs::create_dir_all(kept.stamps()).map_err(Error::writing(output))?;
        Ok(kept)
    }

    pub fn claim(&self, output: &Path, frames: &[u32]) -> Result<Claim> {
        Claim::take(&self.folder, output, frames)
    }

    pub fn judge(&self, path: &Path, key: Digest) -> Found {
        let Ok(contents) = digest_file(path) else { return Found::Nothing };
        // Without a stamp it is somebody's earlier picture, which is no news.
        fs::read(self.stamp_of(path)).map_or(Found::Stale, |recorded| Stamp::new(key, contents).judge(&recorded))
    }

    pub fn record(&self, path: &Path, key: Digest, contents: Digest) -> Result<()> {
        let stamp = self.stamp_of(path);
        fs::write(&stamp, Stamp::new(key, contents).as_bytes()).map_err(Error::writing(&stamp))
    }

    /// Removes the stamps of files that are gone.
    pub fn tidy(&self) {
        for stamp in files_in(&self.stamps(), "stamp") {
            if !folder_of(&self.folder).join(stamp.file_stem().unwrap_or_default()).exists() {
                let _ = fs::remove_file(stamp);
            }
        }
    }

    pub fn store(&self) -> Result<Store> {
        Store::open(self.folder.join("frames"))
    }

    fn stamps(&self) -> PathBuf {
        self.folder.join("stamps")
    }

    fn stamp_of(&self, path: &Path) -> PathBuf {
        self.stamps().join(path.file_name().unwrap_or_default()).with_added_extension("stamp")
    }
}

/// Frames by their key, for all movies of a folder. Jobs that use it share its lock.
pub struct Store {
    folder: PathBuf,
    lock: File,
}

pub fn stored_name(key: Digest) -> String {
    format!("{key}.frame")
}

impl Store {
    pub fn open(folder: PathBuf) -> Result<Self> {
        let lock = fs::create_dir_all(&folder).and_then(|()| lock::open(&folder.join("lock")));
        let lock = lock.map_err(Error::writing(&folder))?;
        // Some file systems have no locks.
        let _ = lock.lock_shared();
        Ok(Self { folder, lock })
    }

    pub fn path(&self, key: Digest) -> PathBuf {
        self.folder.join(stored_name(key))
    }

    /// Marks a frame as just used.
    pub fn touch(&self, key: Digest) {
        let _ = File::options().write(true).open(self.path(key)).and_then(|file| file.set_modified(SystemTime::now()));
    }

    /// Removes the frames used longest ago until the rest fit, unless another job may need them.
    pub fn trim(&self, most_bytes: u64) {
        let _ = self.lock.unlock();
        if !lock::take(&self.lock) {
            return;
        }
        let describe = |path: PathBuf| {
            let found = fs::metadata(&path).ok()?;
            Some((found.modified().ok()?, found.len(), path))
        };
        let mut frames: Vec<_> = files_in(&self.folder, "frame").filter_map(describe).collect();
        frames.sort();
        let mut total = 0;
        for (_, size, path) in frames.iter().rev() {
            total += size;
            if total > most_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn files_in(folder: &Path, extension: &str) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(move |path| path.extension().is_some_and(|found| found == extension))
}

/// Removes all that is kept for the outputs in `folder`. Returns whether there was anything.
pub fn clear_kept(folder: &Path) -> Result<bool> {
    let kept = folder.join(NAME);
    if files_in(&kept, "lock").any(|path| lock::is_held(&path)) {
        refuse!("a job is still writing to {}", folder.display());
    }
    if !kept.exists() {
        return Ok(false);
    }
    fs::remove_dir_all(&kept).map_err(|source| Error::File { action: "remove", path: kept, source })?;
    Ok(true)
}
