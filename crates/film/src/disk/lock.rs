//! Files that are locked for as long as a job lives. Where a file system has no locks, none is ever held.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// Opens or creates a lock file. A link in its place is removed, since following it could create a file elsewhere.
pub fn open(path: &Path) -> io::Result<File> {
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        std::fs::remove_file(path)?;
    }
    // Windows does not lock a file that is open for appending alone.
    File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)
        // Another user's lock file can still be locked.
        .or_else(|error| File::open(path).map_err(|_| error))
}

/// Locks the file for this job alone, unless another holds it.
pub fn take(lock: &File) -> bool {
    !matches!(lock.try_lock(), Err(TryLockError::WouldBlock))
}

/// Whether a job has taken this file.
pub fn is_held(path: &Path) -> bool {
    super::open_regular(path).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
