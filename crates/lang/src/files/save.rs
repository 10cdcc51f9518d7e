//! Puts what a scene wrote on disk, without destroying a file of the user's or making one that is obeyed or run.

use super::PACK_MARK;
use super::identity::{open_regular, resolved};
use super::record::{self, BACKUP_EXTENSION, Record, backup_path, checksum, checksum_of_file, fingerprint};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

const SETTINGS: &str = "a later run would take its settings from it";
const PROGRAM: &str = "it would be a program";

/// The extensions of files that a shell, an interpreter or a double click runs, with or without an executable bit.
const PROGRAM_EXTENSIONS: &str = "sh bash zsh csh ksh fish command desktop bat cmd com exe dll so dylib scr lnk ps1 \
    vbs wsf hta js py pyw pth pl rb php";

/// How a file came to be written, for its record.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    /// Whether the scene read, tested for or appended to the file before it had replaced it.
    pub needs_original: bool,
    /// The value for [`Record::is_state`].
    pub is_state: bool,
}

/// Returns why a scene may not put these bytes at this path, going by the name and the first bytes.
pub fn hazard(path: &Path, bytes: &[u8]) -> Option<&'static str> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    // Windows drops dots and spaces from the end of a name.
    let name = name.trim_end_matches(['.', ' ']);
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    if extension == "ini" || ["povray.conf", PACK_MARK].contains(&name) {
        Some(SETTINGS)
    } else if extension == BACKUP_EXTENSION {
        Some("it is the name of a backup")
    } else {
        let is_program = PROGRAM_EXTENSIONS.split_whitespace().any(|known| known == extension)
            || ["makefile", "gnumakefile"].contains(&name)
            || bytes.starts_with(b"#!")
            || bytes.starts_with(b"\x7fELF");
        is_program.then_some(PROGRAM)
    }
}

/// What a user should know about a file that was not simply written.
pub enum Notice {
    /// The file is not saved, for this reason.
    Withheld(&'static str),
    /// The old bytes are in this file.
    BackedUp(PathBuf),
}

impl Notice {
    pub fn describe(&self, path: &Path) -> String {
        let path = path.display();
        match self {
            Self::Withheld(reason) => format!("what the scene writes to `{path}` is not saved, since {reason}"),
            Self::BackedUp(backup) => {
                format!("the scene has changed `{path}`, whose old contents are kept in `{}`", backup.display())
            }
        }
    }
}

/// Replaces the file at a resolved path in one step, so that other hard links to it keep the old bytes.
///
/// `own` is the fingerprint of what this job saved there last. It spares further backups where no record can be stored.
pub fn save(path: &Path, bytes: &[u8], scene: u64, usage: Usage, own: &mut Option<u64>) -> io::Result<Option<Notice>> {
    if let Some(reason) = hazard(path, bytes) {
        return Ok(Some(Notice::Withheld(reason)));
    }
    let _lock = record::create_and_lock(path);
    let (old, earlier, new_checksum) = (fs::symlink_metadata(path).ok(), Record::of(path), checksum(bytes)?);
    let old_checksum = old.as_ref().map(|_| checksum_of_file(path)).transpose()?;
    let old_fingerprint = fingerprint(path).ok();
    let is_users = old.is_some() && ![*own, earlier.as_ref().map(|it| it.fingerprint)].contains(&old_fingerprint);
    let is_other_scenes = earlier.as_ref().is_some_and(|earlier| earlier.scene != scene);
    let earlier = earlier.filter(|_| !is_other_scenes);
    let is_state = usage.is_state || (usage.needs_original && earlier.as_ref().is_some_and(|it| it.is_state));
    if old_checksum == Some(new_checksum) {
        if let Some(earlier) = earlier.filter(|earlier| earlier.is_state != is_state) {
            Record { is_state, ..earlier }.store(path);
        }
        return Ok(None);
    }
    match &old {
        Some(old) if is_users && is_executable(old) => return Ok(Some(Notice::Withheld(PROGRAM))),
        Some(old) if old.permissions().readonly() => return Ok(Some(Notice::Withheld("the file is read-only"))),
        // Without a record, the next run would take this run's last state for its start.
        _ if usage.needs_original && !record::can_store(path) => {
            return Ok(Some(Notice::Withheld("no record of it can be written in `.kinora-written`")));
        }
        _ => {}
    }
    let temporary = TempFile::beside(path, bytes)?;
    if let Some(old) = old.filter(|old| !is_executable(old)) {
        // Some file systems have no permissions.
        let _ = fs::set_permissions(&temporary.0, old.permissions());
    }
    let backup = (is_users || (is_other_scenes && usage.needs_original)).then(|| numbered_backup(path)).transpose()?;
    let original = earlier.map(|earlier| earlier.original).or(backup).unwrap_or(0);
    let (checksums, fingerprint) = ([new_checksum, old_checksum.unwrap_or(new_checksum)], fingerprint(&temporary.0)?);
    // The record goes first, so that another job never takes the new file for the user's.
    Record { scene, checksums, fingerprint, original, is_state }.store(path);
    temporary.rename(path)?;
    *own = Some(fingerprint);
    Ok(backup.map(|number| Notice::BackedUp(backup_path(path, number))))
}

/// Saves text that a scene has chosen, such as its `#debug` output, by the rules for the files that it writes itself.
/// Returns a warning for the user, if the file was withheld or a backup was made.
pub fn save_scene_text(scene: &Path, path: &Path, bytes: &[u8]) -> io::Result<Option<String>> {
    let notice = save(&resolved(path), bytes, record::scene_number(scene), Usage::default(), &mut None)?;
    Ok(notice.map(|notice| notice.describe(path)))
}

/// Returns why a scene may not choose the text of the file at this path, going by its name.
pub fn name_hazard(path: &Path) -> Option<&'static str> {
    hazard(path, &[]).or_else(|| hazard(&resolved(path), &[]))
}

/// Whether the file holds just what a scene wrote to it.
pub fn is_written_by_scene(path: &Path) -> bool {
    let path = resolved(path);
    Record::of(&path).is_some_and(|record| checksum_of_file(&path).is_ok_and(|now| now == record.checksums[0]))
}

/// Copies a file to a name that kinora never overwrites, and returns that.
pub fn back_up(path: &Path) -> io::Result<PathBuf> {
    numbered_backup(path).map(|number| backup_path(path, number))
}

/// Copies a file to the first free name of a backup, unless one has its bytes already. Returns the backup's number.
fn numbered_backup(path: &Path) -> io::Result<u64> {
    let (wanted, mut number) = (checksum_of_file(path)?, 1);
    while let Ok(taken) = fs::symlink_metadata(backup_path(path, number)) {
        // A link to the file itself would be no backup.
        if taken.is_file() && checksum_of_file(&backup_path(path, number)).is_ok_and(|found| found == wanted) {
            return Ok(number);
        }
        number += 1;
    }
    let (mut old, temporary) = (open_regular(path)?, TempFile::beside(path, &[])?);
    let mut copy = File::options().write(true).open(&temporary.0)?;
    let _ = copy.set_permissions(old.metadata()?.permissions());
    io::copy(&mut old, &mut copy)?;
    copy.sync_all()?;
    temporary.rename(&backup_path(path, number)).map(|()| number)
}

fn is_executable(metadata: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0;
    #[cfg(not(unix))]
    false
}

/// A new hidden file, which is removed unless it is given its final name.
pub struct TempFile(PathBuf);

impl TempFile {
    pub fn beside(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        loop {
            let count = COUNT.fetch_add(1, Ordering::Relaxed);
            let name = path.with_file_name(format!(".kinora-draft-{}-{count}", std::process::id()));
            match File::create_new(&name) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                file => {
                    let (mut file, temporary) = (file?, Self(name));
                    return file.write_all(bytes).map(|()| temporary);
                }
            }
        }
    }

    pub fn rename(self, path: &Path) -> io::Result<()> {
        fs::rename(&self.0, path)
    }
}

impl Drop for TempFile {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
