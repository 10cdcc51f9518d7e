//! Where a scene's file names lead, for programs that follow them without evaluating.

use super::{Files, Found};
use crate::setup::Setup;
use std::path::{Path, PathBuf};

/// Finds files as an evaluation of one scene would.
pub struct SearchPath(Files);

impl SearchPath {
    /// Makes the search path of the scene at this path.
    pub fn new(scene: &Path, setup: &Setup) -> Self {
        Self(Files::new(scene, setup))
    }

    /// Lists the folders in the order that they are searched.
    pub fn folders(&self) -> &[PathBuf] {
        self.0.folders()
    }

    /// Returns the path of the file that an `#include` names, as messages show it, and its bytes if it is built in.
    pub fn include(&mut self, name: &str) -> Option<(PathBuf, Option<&'static [u8]>)> {
        let found = self.0.find(name, &["inc".to_owned()])?;
        let bytes = if let Found::BuiltIn { bytes, .. } = found { Some(bytes) } else { None };
        Some((found.path().into_owned(), bytes))
    }
}
