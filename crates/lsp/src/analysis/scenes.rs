//! The search for the scenes that use an include file.

use super::file::{File, is_scene};
use super::project::Project;
use super::workspace::Workspace;
use kinora_lang::resolved;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::path::{Path, PathBuf};

/// The search ends after so many files and folders, since an editor may be opened on a whole home folder.
const MAX_ENTRIES: usize = 50_000;

impl Workspace {
    /// Returns the projects of up to `limit` scenes that pass a test: open ones, and then those on disk near a file.
    pub(super) fn search_scenes(&mut self, near: &File, limit: usize, test: impl Fn(&Project) -> bool) -> Vec<Project> {
        let mut paths = Vec::from_iter(self.open_scenes().iter().map(|scene| scene.path.clone()));
        paths.extend(scenes_near(&near.path, &self.roots));
        let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
        let mut kept = FxHashSet::from_iter(self.read.keys().cloned());
        for path in paths.into_iter().filter(|path| seen.insert(resolved(path))) {
            if let Some(project) = self.load(&path, None).map(|scene| self.project_of(scene)).filter(&test) {
                kept.extend(project.files.iter().map(|file| file.path.clone()));
                found.push(project);
            }
            // Other scenes' files would fill the memory.
            self.read.retain(|path, (_, file)| file.is_library || kept.contains(path));
            if found.len() == limit {
                break;
            }
        }
        found
    }
}

/// Lists the scenes in a file's folder and in the one above it, and then all those under the roots.
fn scenes_near(file: &Path, roots: &[PathBuf]) -> Vec<PathBuf> {
    let beside = file.ancestors().skip(1).take(2).map(|folder| (folder.to_owned(), false));
    let mut folders = VecDeque::from_iter(beside.chain(roots.iter().map(|root| (root.clone(), true))));
    let (mut scenes, mut entries_left) = (Vec::new(), MAX_ENTRIES);
    while let Some((folder, descends)) = folders.pop_front() {
        let mut entries = Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().take(entries_left));
        entries_left -= entries.len();
        entries.sort_by_cached_key(|entry| entry.file_name());
        for entry in entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")) {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() && descends => folders.push_back((entry.path(), true)),
                _ if is_scene(&entry.path()) => scenes.push(entry.path()),
                _ => {}
            }
        }
    }
    scenes
}
