//! One scene with the files that it includes.

use super::checker::Report;
use super::file::File;
use kinora_lang::Setup;
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use std::sync::Arc;

/// One scene with the files that it includes, as they are at one moment. Offsets are bytes of [`Self::file`].
#[derive(Clone)]
pub struct Project {
    /// The scene comes first.
    pub(super) files: Vec<Arc<File>>,
    /// The index of the file that is asked about.
    pub(super) current: usize,
    /// The index of the file that each path leads to: the file's own, and those that an evaluation spells.
    pub(super) paths: FxHashMap<PathBuf, usize>,
    /// The index of the file that each name in an `#include` leads to.
    pub(super) included: FxHashMap<String, Option<usize>>,
    /// An include file that was found but is too large to read.
    pub(super) unread: Option<PathBuf>,
    /// The folders that file names are looked for in.
    pub(super) folders: Vec<PathBuf>,
    pub(super) setup: Setup,
    /// The scene's last finished check, which may be of an earlier text.
    pub(super) report: Option<Arc<Report>>,
}

impl Project {
    /// Returns the file that is asked about.
    pub fn file(&self) -> &Arc<File> {
        &self.files[self.current]
    }

    /// Returns the file that includes the others.
    pub fn scene(&self) -> &Arc<File> {
        &self.files[0]
    }

    /// Whether two projects are of the same versions of the same files.
    pub fn has_same_text(&self, other: &Self) -> bool {
        self.files.iter().map(Arc::as_ptr).eq(other.files.iter().map(Arc::as_ptr))
    }

    /// Turns to another of the project's files.
    pub(super) fn turned_to(self, file: &File) -> Option<Self> {
        Some(Self { current: self.index_of(file)?, ..self })
    }

    pub(super) fn index_of(&self, file: &File) -> Option<usize> {
        self.paths.get(&file.path).copied()
    }
}
