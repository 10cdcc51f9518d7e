//! The documents that the client has open, and the addresses of files.

use super::parameters::{Change, Range};
use super::uri;
use crate::analysis::{File, Lines, Place, Workspace};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use tempfile::TempDir;

pub struct Document {
    pub file: Arc<File>,
    pub version: i64,
}

#[derive(Default)]
pub struct Documents {
    /// The open documents, by their addresses as the client writes them.
    pub open: FxHashMap<String, Document>,
    /// Copies of the built-in include files that the user has been led to. They go when the server ends.
    copies: Option<TempDir>,
}

impl Documents {
    pub fn open(&mut self, workspace: &mut Workspace, uri: String, version: i64, text: String) {
        // A document that was never saved is a scene in the first folder, or else in the working folder.
        let unsaved = || {
            let name = uri.replace(|letter: char| !letter.is_alphanumeric(), "-") + ".pov";
            workspace.roots().first().cloned().unwrap_or_default().join(name)
        };
        let path = uri::to_path(&uri).unwrap_or_else(unsaved);
        self.open.insert(uri, Document { file: workspace.open(&path, text), version });
    }

    pub fn change(&mut self, workspace: &mut Workspace, uri: &str, version: i64, changes: Vec<Change>) {
        let Some(document) = self.open.get_mut(uri) else { return };
        let mut text = document.file.tree.text().to_owned();
        for Change { range, text: new } in changes {
            match range {
                Some(range) => text.replace_range(range.bytes(&Lines::new(&text), &text), &new),
                None => text = new,
            }
        }
        *document = Document { file: workspace.open(&document.file.path, text), version };
    }

    /// Finds the address and the version of an open file.
    pub fn find(&self, file: &File) -> Option<(&str, i64)> {
        self.open.iter().find(|(_, open)| open.file.path == file.path).map(|(uri, open)| (&**uri, open.version))
    }

    /// Returns an address at which the client can open a file.
    pub fn uri(&mut self, file: &File) -> Option<String> {
        if let Some((uri, _)) = self.find(file) {
            return Some(uri.into());
        }
        Some(uri::from_path(&if file.is_built_in() { self.copy(file).ok()? } else { file.path.clone() }))
    }

    pub fn location(&mut self, Place { file, bytes }: &Place) -> Option<Value> {
        Some(json!({ "uri": self.uri(file)?, "range": Range::of(file, bytes) }))
    }

    /// Whether a file is the copy of a built-in one.
    pub fn is_copy(&self, file: &File) -> bool {
        self.copies.as_ref().is_some_and(|folder| file.path.starts_with(folder))
    }

    fn copy(&mut self, file: &File) -> std::io::Result<PathBuf> {
        let folder = match self.copies.take() {
            Some(folder) => folder,
            None => TempDir::with_prefix("kinora-built-in-")?,
        };
        let path = self.copies.insert(folder).path().join(file.name());
        if !path.exists() {
            std::fs::write(&path, file.tree.text())?;
            let mut permissions = path.metadata()?.permissions();
            permissions.set_readonly(true);
            std::fs::set_permissions(&path, permissions)?;
        }
        Ok(path)
    }
}
