//! Telling when an export is out of date.

use kinora_film::WatchedFiles;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// The files that an export has read.
#[derive(Default)]
pub struct Watch {
    pub files: Arc<WatchedFiles>,
    is_stale: AtomicBool,
}

impl Watch {
    /// Whether a file has been saved since the export began, or since this was last asked. Ask once it has ended.
    pub fn take_change(&self) -> bool {
        self.files.changed(|_| false) | self.is_stale.swap(false, Ordering::Relaxed)
    }

    /// Whether the export is known to be out of date.
    pub fn is_stale(&self) -> bool {
        self.is_stale.load(Ordering::Relaxed)
    }

    /// Says that the export is out of date.
    pub fn outdate(&self) {
        self.is_stale.store(true, Ordering::Relaxed);
    }
}
