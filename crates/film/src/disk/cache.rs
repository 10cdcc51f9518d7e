//! The `.kinora` folder beside an output: stamps of finished files, and the frames of movies.
//!
//! The folder may have come with a stranger's scene. So no link in it is ever written through, and nothing in it names
//! a path.

use super::stamp::{Freshness, Stamp};
use super::{OutputLock, digest_file, entries, folder_of, is_unlinked_file, lock, open_regular, write_unlinked};
use crate::{Error, Result, refuse};
use kinora_base::Digest;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const NAME: &str = ".kinora";
/// A search for caches looks at this many names at least, since one that the user removes leaves a gap in the numbers.
const NAMES_TO_SEARCH: usize = 8;
const SUBFOLDERS: [&str; 3] = ["stamps", "frames", "farm"];
const LONGEST_STAMP: u64 = 256;

/// A `.kinora` folder, or one that stands in for it.
pub struct CacheFolder {
    folder: PathBuf,
}

impl CacheFolder {
    /// The cache of an output: the first candidate beside it that is absent, or holds no link and can be written.
    pub fn of(output: &Path) -> Self {
        let is_usable = |folder: &PathBuf| {
            is_absent_or_writable(folder) && SUBFOLDERS.iter().all(|name| is_absent_or_writable(&folder.join(name)))
        };
        Self { folder: Self::candidates(folder_of(output)).find(is_usable).unwrap_or_default() }
    }

    /// The names that a cache in this folder may have: `.kinora`, `.kinora-2` and so on without end.
    fn candidates(folder: &Path) -> impl Iterator<Item = PathBuf> {
        let alternatives = (2u64..).map(|number| format!("{NAME}-{number}"));
        [NAME.to_owned()].into_iter().chain(alternatives).map(|name| folder.join(name))
    }

    /// The caches that are in this folder, usable or not.
    pub fn all_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
        let exists = |cache: &PathBuf| cache.symlink_metadata().is_ok();
        let searched = Self::candidates(folder).enumerate();
        let searched = searched.take_while(move |(index, cache)| *index < NAMES_TO_SEARCH || exists(cache));
        searched.map(|(_, cache)| cache).filter(exists)
    }

    /// Like [`Self::of`], and creates missing folders, the output's too.
    pub fn create_beside(output: &Path) -> Result<Self> {
        fs::create_dir_all(folder_of(output)).map_err(Error::writing(output))?;
        let cache = Self::of(output);
        fs::create_dir_all(cache.stamps()).map_err(Error::writing(output))?;
        Ok(cache)
    }

    pub fn path(&self) -> &Path {
        &self.folder
    }

    /// The stamp of an output in any cache beside it, if the file still has the contents that were stamped.
    pub fn intact_stamp(output: &Path) -> Option<Stamp> {
        let contents = digest_file(output).ok()?;
        let recorded = |folder| read_stamp(&Self { folder }.note_path(output, "stamp")).ok();
        Self::all_in(folder_of(output)).find_map(|folder| Stamp::if_intact(&recorded(folder)?, contents))
    }

    /// The stamp that was recorded for an output, whatever has become of the file.
    pub fn stamp(&self, output: &Path) -> Option<Stamp> {
        read_stamp(&self.note_path(output, "stamp")).ok().map(|bytes| Stamp::recorded(&bytes))
    }

    /// Whether this very file was made of only a part of its film.
    pub fn is_excerpt(&self, movie: &Path) -> bool {
        let recorded = read_stamp(&self.note_path(movie, "excerpt"));
        recorded.is_ok_and(|recorded| digest_file(movie).is_ok_and(|now| now.to_string().as_bytes() == recorded))
    }

    /// Notes whether a finished movie holds only a part of its film.
    pub fn set_excerpt(&self, movie: &Path, is_excerpt: bool) -> Result<()> {
        let note = self.note_path(movie, "excerpt");
        match is_excerpt.then(|| digest_file(movie).ok()).flatten() {
            Some(contents) => write_unlinked(&note, contents.to_string().as_bytes()).map_err(Error::writing(&note))?,
            None => _ = fs::remove_file(note),
        }
        Ok(())
    }

    /// Locks these frames of an output.
    pub fn lock(&self, output: &Path, frames: &[u32]) -> Result<OutputLock> {
        OutputLock::take(&self.folder, output, frames)
    }

    /// Whether an output is there, whole and made for this key.
    pub fn freshness(&self, path: &Path, key: Digest) -> Freshness {
        let Ok(contents) = digest_file(path) else { return Freshness::Nothing };
        // A file without a stamp counts as stale, since calling it damaged would alarm the user.
        read_stamp(&self.note_path(path, "stamp"))
            .map_or(Freshness::Stale, |recorded| Stamp::new(key, contents).freshness(&recorded))
    }

    /// Stamps an output that has just been written.
    pub fn record(&self, path: &Path, key: Digest, contents: Digest) -> Result<()> {
        let stamp = self.note_path(path, "stamp");
        write_unlinked(&stamp, Stamp::new(key, contents).as_bytes()).map_err(Error::writing(&stamp))
    }

    /// Removes the stamps of files that are gone.
    pub fn tidy(&self) {
        for stamp in files_in(&self.stamps(), "stamp").chain(files_in(&self.stamps(), "excerpt")) {
            if !folder_of(&self.folder).join(stamp.file_stem().unwrap_or_default()).exists() {
                let _ = fs::remove_file(stamp);
            }
        }
    }

    /// Opens the store of the frames of movies.
    pub fn store(&self) -> Result<FrameStore> {
        FrameStore::open(self.folder.join("frames"))
    }

    fn stamps(&self) -> PathBuf {
        self.folder.join("stamps")
    }

    fn note_path(&self, output: &Path, extension: &str) -> PathBuf {
        self.stamps().join(output.file_name().unwrap_or_default()).with_added_extension(extension)
    }
}

fn read_stamp(path: &Path) -> io::Result<Vec<u8>> {
    let mut stamp = Vec::new();
    open_regular(path)?.take(LONGEST_STAMP).read_to_end(&mut stamp).map(|_| stamp)
}

/// Whether nothing is at the path, or a real folder in which this user may create files.
fn is_absent_or_writable(folder: &Path) -> bool {
    let Ok(found) = folder.symlink_metadata() else { return true };
    // Only a trial gives the right answer for access lists, network servers and read-only mounts alike.
    // The trial's file has no name, so a job that is killed leaves nothing behind.
    let is_forbidden =
        |error: io::Error| matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem);
    found.is_dir() && !tempfile::tempfile_in(folder).is_err_and(is_forbidden)
}

/// Holds frames by their keys, for all movies of a folder. Jobs that use it share its lock.
pub struct FrameStore {
    folder: PathBuf,
    lock: File,
}

/// The name of a frame's file in a store.
pub fn stored_name(key: Digest) -> String {
    format!("{key}.frame")
}

impl FrameStore {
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
        let path = self.path(key);
        if is_unlinked_file(&path) {
            let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        }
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
    entries(folder).filter(move |path| path.extension().is_some_and(|found| found == extension))
}

/// Removes the caches of the outputs in `folder`. Returns whether there were any.
pub fn clear_cache(folder: &Path) -> Result<bool> {
    let caches: Vec<_> = CacheFolder::all_in(folder).collect();
    if caches.iter().flat_map(|cache| files_in(cache, "lock")).any(|path| lock::is_held(&path)) {
        refuse!("a job is still writing to {}", folder.display());
    }
    // Another user's cache is an error, but only once this user's has gone. A link is removed and not followed.
    let remove = |path: &PathBuf| {
        let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
        removed.map_err(|source| Error::File { action: "remove", path: path.clone(), source })
    };
    let results: Vec<_> = caches.iter().map(remove).collect();
    results.into_iter().collect::<Result<()>>().map(|()| !caches.is_empty())
}
