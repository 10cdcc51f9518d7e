//! Noticing that a file which a scene reads has been saved.

use crate::locked;
use kinora_lang::{FileVersion, Message, Setup};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// Every path that a scene asked for, as it looked when first asked for. Polling also sees network folders, and
/// editors that save by renaming.
#[derive(Default)]
pub struct WatchedFiles(Mutex<HashMap<PathBuf, Option<FileVersion>>>);

impl WatchedFiles {
    /// Watches a path, whether or not a file is there.
    pub fn add(&self, path: &Path) {
        locked(&self.0).entry(path.into()).or_insert_with(|| FileVersion::of(path));
    }

    /// Watches each path that a scene asks for under this setup.
    pub fn listen_to(self: &Arc<Self>, setup: &mut Setup) {
        let (watched, sink) = (self.clone(), setup.sink.clone());
        setup.sink = Arc::new(move |message| match message {
            Message::Opening(path) => watched.add(path),
            message => sink(message),
        });
    }

    /// Takes a new look, and says whether anything differs but the files that `is_ours`.
    pub fn changed(&self, is_ours: impl Fn(&Path) -> bool) -> bool {
        let mut changed = false;
        for (path, seen) in locked(&self.0).iter_mut() {
            changed |= std::mem::replace(seen, FileVersion::of(path)) != *seen && !is_ours(path);
        }
        changed
    }
}
