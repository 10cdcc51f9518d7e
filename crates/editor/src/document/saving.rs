//! Saving, and noticing what other programs save.

use super::Document;
use super::disk::{OnDisk, read, write_atomically};
use std::collections::BTreeSet;
use std::fs;
use std::path::Component::{CurDir, Normal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// A file's time says nothing until it is this old, which is the coarsest tick of a file system's clock.
const MTIME_RESOLUTION: Duration = Duration::from_secs(2);

impl Document {
    /// Loads what other programs have saved. A file with edits here becomes a [`Self::conflict`] instead.
    pub fn check_disk(&mut self) {
        for file in 0..self.files.len() {
            let path = &self.source(file).path;
            let Ok(stamp) = fs::metadata(path).and_then(|found| Ok((found.len(), found.modified()?))) else { continue };
            if self.files[file].disk.stamp == Some(stamp) {
                continue;
            }
            let Ok(bytes) = read(path) else { continue };
            let has_edits = self.is_modified(file) && bytes != self.source(file).bytes;
            let disk = &mut self.files[file].disk;
            // Another save within the same tick of the file system's clock would leave the same time.
            disk.stamp = Some(stamp).filter(|(_, time)| !time.elapsed().is_ok_and(|age| age < MTIME_RESOLUTION));
            disk.theirs = (bytes != disk.bytes).then_some(bytes);
            if !has_edits {
                self.resolve(file, true);
            }
        }
    }

    /// Finds a file that has been changed both here and by another program.
    pub fn conflict(&self) -> Option<usize> {
        self.files.iter().position(|file| file.disk.theirs.is_some())
    }

    /// Settles a conflict. Taking the other program's version can be undone.
    pub fn resolve(&mut self, file: usize, takes_theirs: bool) {
        let Some(theirs) = self.files[file].disk.theirs.take() else { return };
        if takes_theirs && theirs != self.source(file).bytes {
            self.end_step();
            self.set_bytes("Reload", file, theirs.clone());
            self.end_step();
        }
        self.files[file].disk.bytes = theirs;
    }

    /// Writes the files that have edits.
    pub fn save(&mut self) -> Result<(), String> {
        self.check_disk();
        if let Some(file) = self.conflict() {
            return Err(format!("{} was changed by another program, so nothing was saved.", self.source(file).name()));
        }
        for file in 0..self.files.len() {
            let source = self.source(file).clone();
            if self.is_modified(file) || (file == 0 && !source.path.exists()) {
                write_atomically(&source.path, &source.bytes)?;
                self.files[file].disk = OnDisk::holding(source.bytes.clone());
            }
        }
        Ok(())
    }

    /// Moves the scene to `path`. Its open includes and the files that it `names` go along, if they lie in its folder or
    /// below. Returns their paths from there.
    pub fn save_as(&mut self, path: &Path, names: &[PathBuf]) -> Result<Vec<PathBuf>, String> {
        let (scene, mut moves) = (&self.source(0).path, Vec::new());
        let open = self.sources().filter_map(|source| source.path.strip_prefix(scene.parent()?).ok());
        let mut names = Vec::from_iter(names.iter().map(PathBuf::as_path).chain(open));
        names.retain(|name| name.components().all(|part| matches!(part, Normal(_) | CurDir)));
        let names = BTreeSet::from_iter(
            names.iter().map(|name| PathBuf::from_iter(name.components().filter(|part| *part != CurDir))),
        );
        for name in &names {
            let (from, to) = (scene.with_file_name(name), path.with_file_name(name));
            let (file, attached) = (self.file_at(&from), self.attachments.get(&from));
            if attached.is_none() && (from == *scene || from == to || !from.exists()) {
                continue;
            }
            let bytes =
                file.map(|file| &self.source(file).bytes).or(attached).cloned().map_or_else(|| read(&from), Ok)?;
            if to.exists() && read(&to)? != bytes {
                return Err(format!("the scene needs {}, but another file has that name", to.display()));
            }
            moves.push((file, to, bytes));
        }
        moves.push((Some(0), path.into(), self.source(0).bytes.clone()));
        moves.iter().try_for_each(|(_, to, bytes)| write_atomically(to, bytes))?;
        for (file, to, bytes) in moves {
            if let Some(file) = file.map(|file| &mut self.files[file]) {
                (file.source, file.disk) = (Arc::new(file.source.moved_to(&to)), OnDisk::holding(bytes));
            }
        }
        self.numbers = self.sources().map(|source| source.path.clone()).zip(0..).collect();
        self.attachments.clear();
        self.has_file = true;
        self.touch();
        self.save().map(|()| names.into_iter().collect())
    }
}
