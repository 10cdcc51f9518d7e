//! Reading and writing whole files.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

/// The editor holds a file's text, bytes and tree at once, so it refuses larger files.
const MAX_FILE_BYTES: u64 = 512 << 20;

/// What a file is known to hold.
pub(super) struct OnDisk {
    pub bytes: Arc<[u8]>,
    /// While the file's size and time stay these, it need not be read again.
    pub stamp: Option<(u64, SystemTime)>,
    /// What another program saved while there were edits here.
    pub theirs: Option<Arc<[u8]>>,
}

impl OnDisk {
    pub fn holding(bytes: Arc<[u8]>) -> Self {
        Self { bytes, stamp: None, theirs: None }
    }
}

/// Reads a whole file, or says why it cannot.
pub fn read(path: &Path) -> Result<Arc<[u8]>, String> {
    let read = || match fs::metadata(path)? {
        found if !found.is_file() => Err(io::Error::other("it is not a file")),
        found if found.len() > MAX_FILE_BYTES => Err(io::Error::other("the editor opens files of up to 512 MB")),
        _ => fs::read(path),
    };
    read().map(Arc::from).map_err(|cause| format!("cannot open {}: {cause}", path.display()))
}

/// Writes a file so that a reader sees the old or the new, never a part. Links and permissions stay.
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
