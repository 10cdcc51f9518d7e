//! The record of each file that a scene has written, in a hidden folder beside that file.
//!
//! Records may come from a stranger. So one shows that a file is a scene's only by its inode and its time of birth,
//! which no archive can set, and a record names no path.

use super::identity::{digest_stream, open_regular};
use super::save::TempFile;
use kinora_base::{Content, Digest};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const FOLDER: &str = ".kinora-written";
const MAX_RECORD_BYTES: u64 = 256;
/// The extension that ends the name of each backup.
pub const BACKUP_EXTENSION: &str = "kinora-backup";

#[derive(Clone, PartialEq, Eq)]
pub struct Record {
    /// The [`scene_number`] of the scene that wrote the file.
    pub scene: u64,
    /// The checksum of the file, then of the version before it, which stays if a job is killed while it saves.
    pub checksums: [u64; 2],
    /// The file's [`fingerprint`].
    pub fingerprint: u64,
    /// The number of the backup that holds what was there before the scene first wrote, or 0 for no file.
    pub original: u64,
    /// Whether frames depend on what earlier frames put in the file.
    pub is_state: bool,
}

impl Record {
    /// Returns the record of the file at a resolved path, unless the file has been changed since.
    pub fn of(path: &Path) -> Option<Self> {
        let (place, mut text) = (folder(path).join(path.file_name()?), String::new());
        open_regular(&place).ok()?.take(MAX_RECORD_BYTES).read_to_string(&mut text).ok()?;
        let numbers: Option<Vec<u64>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
        let [scene, now, before, fingerprint, original, is_state] = numbers?.try_into().ok()?;
        let record = Self { scene, checksums: [now, before], fingerprint, original, is_state: is_state != 0 };
        record.checksums.contains(&checksum_of_file(path).ok()?).then_some(record)
    }

    /// Stores the record of the file at `path`, if its folder of records is a real folder that can be written.
    pub fn store(&self, path: &Path) {
        let Self { scene, checksums: [now, before], fingerprint, original, is_state } = self;
        let text = format!("{scene} {now} {before} {fingerprint} {original} {}\n", u8::from(*is_state));
        let place = folder(path).join(path.file_name().unwrap_or_default());
        if has_real_folder(path) {
            // Without a record the file counts as the user's, which costs a backup and loses nothing.
            let _ = TempFile::beside(&place, text.as_bytes()).and_then(|temporary| temporary.rename(&place));
        }
    }

    /// Returns the file that holds what was at `path` before the scene first wrote there.
    pub fn original_of(&self, path: &Path) -> Option<PathBuf> {
        Some(backup_path(path, self.original)).filter(|backup| self.original > 0 && backup.is_file())
    }
}

/// Keeps other jobs from saving in the folder of `path` until it is dropped, where the file system has locks.
pub fn lock(path: &Path) -> Option<File> {
    let folder = folder(path);
    let file = folder.is_dir().then(|| File::open(&folder).ok())??;
    file.lock().ok().map(|()| file)
}

/// Creates the folder of records for `path`, and takes its [`lock`].
pub fn create_and_lock(path: &Path) -> Option<File> {
    if fs::create_dir(folder(path)).is_ok()
        && let Some(Ok(parent)) = path.parent().map(fs::metadata)
    {
        // All who may write the files may write their records. Some file systems have no permissions.
        let _ = fs::set_permissions(folder(path), parent.permissions());
    }
    lock(path)
}

/// Whether a record of the file at `path` can be stored.
pub fn can_store(path: &Path) -> bool {
    has_real_folder(path) && TempFile::beside(&folder(path).join("probe"), &[]).is_ok()
}

fn has_real_folder(path: &Path) -> bool {
    fs::symlink_metadata(folder(path)).is_ok_and(|metadata| metadata.is_dir())
}

fn folder(path: &Path) -> PathBuf {
    path.with_file_name(FOLDER)
}

pub fn backup_path(path: &Path, number: u64) -> PathBuf {
    path.with_added_extension(format!("{number}.{BACKUP_EXTENSION}"))
}

pub fn checksum(bytes: impl Read) -> io::Result<u64> {
    digest_stream(bytes).map(|digest| digest.0[0])
}

pub fn checksum_of_file(path: &Path) -> io::Result<u64> {
    checksum(open_regular(path)?)
}

/// Returns a scene's number in records. It goes by the file's name alone, so that a folder can be moved.
pub fn scene_number(scene: &Path) -> u64 {
    Digest::of_bytes(scene.file_name().unwrap_or_default().as_encoded_bytes()).0[0]
}

/// Identifies one version of one file on this disk. Renaming keeps the number, and copying or editing does not.
pub fn fingerprint(path: &Path) -> io::Result<u64> {
    let metadata = fs::symlink_metadata(path)?;
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&metadata);
    #[cfg(not(unix))]
    let inode = 0u64;
    let nanoseconds = |time: io::Result<std::time::SystemTime>| {
        Some(time.ok()?.duration_since(std::time::UNIX_EPOCH).ok()?.as_nanos() as u64)
    };
    Ok((inode, metadata.len(), nanoseconds(metadata.modified()), nanoseconds(metadata.created())).digest().0[0])
}
