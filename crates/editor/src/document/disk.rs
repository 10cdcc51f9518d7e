//! Saving, and noticing what other programs save.

use super::Document;
use std::fs;
use std::io::{self, Write};
use std::path::Component::{CurDir, Normal};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

const LARGEST: u64 = 512 << 20;

/// What a file is known to hold.
pub(super) struct OnDisk {
    pub bytes: Arc<[u8]>,
    /// While its size and time stay these, it need not be read again.
    stamp: Option<(u64, SystemTime)>,
    /// What another program saved while there were edits here.
    theirs: Option<Arc<[u8]>>,
}

impl OnDisk {
    pub fn holding(bytes: Arc<[u8]>) -> Self {
        Self { bytes, stamp: None, theirs: None }
    }
}

pub fn read(path: &Path) -> Result<Arc<[u8]>, String> {
    let read = || match fs::metadata(path)? {
        found if !found.is_file() => Err(io::Error::other("it is not a file")),
        found if found.len() > LARGEST => Err(io::Error::other("the editor opens files of up to 512 MB")),
        _ => fs::read(path),
    };
    read().map(Arc::from).map_err(|cause| format!("cannot open {}: {cause}", path.display()))
}

/// A reader sees the old file or the new, never a part. A link stays a link, and permissions stay.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let draft = target.with_file_name(format!(".{name}.{}.part", std::process::id()));
    let write = || {
        let permissions = fs::metadata(&target).ok().map(|old| old.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = fs::File::create_new(&draft)?;
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, &target)
    };
    write().map_err(|cause| {
        drop(fs::remove_file(&draft));
        format!("cannot save {}: {cause}", path.display())
    })
}

impl Document {
    /// Loads what other programs have saved. A file with edits here becomes a [`Self::conflict`] instead.
    pub fn look_at_disk(&mut self) {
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
            disk.stamp = Some(stamp).filter(|(_, time)| !time.elapsed().is_ok_and(|age| age < Duration::from_secs(2)));
            disk.theirs = (bytes != disk.bytes).then_some(bytes);
            if !has_edits {
                self.resolve(file, true);
            }
        }
    }

    /// A file that has been changed both here and elsewhere.
    pub fn conflict(&self) -> Option<usize> {
        self.files.iter().position(|file| file.disk.theirs.is_some())
    }

    /// Taking the other program's version can be undone.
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
        self.look_at_disk();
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

    /// Moves the scene to `path`. The files that it `names` go along, if they lie in its folder or below.
    pub fn save_as(&mut self, path: &Path, names: &[PathBuf]) -> Result<(), String> {
        let (scene, mut moves) = (&self.source(0).path, Vec::new());
        for name in names.iter().filter(|name| name.components().all(|part| matches!(part, Normal(_) | CurDir))) {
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
        self.has_home = true;
        self.touch();
        self.save()
    }
}
