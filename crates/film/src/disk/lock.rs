//! Files that are locked for as long as a job lives. Where a file system has no locks, none is ever held.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

pub fn open(path: &Path) -> io::Result<File> {
    // Windows does not lock a file that is open for appending alone.
    File::options().read(true).append(true).create(true).open(path)
}

/// Locks the file for this job alone, unless another holds it.
pub fn take(lock: &File) -> bool {
    !matches!(lock.try_lock(), Err(TryLockError::WouldBlock))
}

/// Whether a job has taken this file.
pub fn is_held(path: &Path) -> bool {
    File::open(path).is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
}
