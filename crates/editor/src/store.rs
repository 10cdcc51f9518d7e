//! What the editor keeps between runs: recent scenes, their aspect ratios, and unsaved work in case of a crash.

use crate::document::{Document, write_atomically};
use crate::examples;
use kinora_base::Digest;
use kinora_syntax::Edit;
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};

const MAX_RECENT: usize = 8;
/// A stored image size with a longer side than this is taken for damage.
const MAX_IMAGE_SIDE: u32 = 16_384;

/// The editor's folder of state.
pub struct Store {
    folder: PathBuf,
    /// The scenes that were opened last, the newest first.
    pub recent: Vec<PathBuf>,
}

/// A recovery file, which holds work that was never saved.
#[derive(Clone)]
pub struct Recovery {
    pub scene: PathBuf,
    has_file: bool,
    texts: Vec<(PathBuf, String)>,
}

/// Returns the folder in which the platform keeps a program's state.
pub fn default_folder() -> PathBuf {
    let variable = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let in_home = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
    let named = variable(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_STATE_HOME" });
    named.unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(in_home)).join("kinora")
}

impl Store {
    /// Reads the list of recent scenes.
    pub fn new(folder: PathBuf) -> Self {
        let list = fs::read_to_string(folder.join("recent")).unwrap_or_default();
        Self { recent: list.lines().map(PathBuf::from).filter(|path| path.is_file()).collect(), folder }
    }

    /// Returns a path where nothing is, for a scene that has not been saved.
    pub fn untitled_path(&self, name: &str) -> PathBuf {
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        self.folder.join(format!("untitled-{now}")).join(name)
    }

    /// Puts a scene first in the list. Only [`Self::write_recent`] writes that, so opening a scene writes nothing.
    pub fn note_recent(&mut self, scene: &Path) {
        self.recent.retain(|other| other != scene);
        self.recent.insert(0, scene.into());
        self.recent.truncate(MAX_RECENT);
    }

    /// Writes the list of recent scenes.
    pub fn write_recent(&self) {
        let lines: String = self.recent.iter().map(|path| format!("{}\n", path.display())).collect();
        if !lines.is_empty() {
            // Losing the list is no reason to interrupt anyone.
            drop(write_atomically(&self.folder.join("recent"), lines.as_bytes()));
        }
    }

    /// Returns the path of a scene's file in one of the store's folders.
    fn path_in(&self, folder: &str, scene: &Path) -> PathBuf {
        self.folder.join(folder).join(format!("{}.json", Digest::of_bytes(scene.as_os_str().as_encoded_bytes())))
    }

    fn image_size_path(&self, scene: &Path) -> PathBuf {
        self.path_in("image-sizes", scene)
    }

    /// Reads the `image_width` and `image_height` that were last chosen for a scene.
    pub fn image_size_of(&self, scene: &Path) -> Option<[u32; 2]> {
        let size: [u32; 2] = serde_json::from_slice(&fs::read(self.image_size_path(scene)).ok()?).ok()?;
        size.iter().all(|side| (1..=MAX_IMAGE_SIDE).contains(side)).then_some(size)
    }

    /// Writes a scene's `image_width` and `image_height`, or with `None` deletes them.
    pub fn keep_image_size(&self, scene: &Path, size: Option<[u32; 2]>) {
        let path = self.image_size_path(scene);
        // Losing the size is no reason to interrupt anyone.
        match size {
            Some(size) => drop(write_atomically(&path, json!(size).to_string().as_bytes())),
            None => drop(fs::remove_file(path)),
        }
    }

    fn recovery_path(&self, scene: &Path) -> PathBuf {
        self.path_in("unsaved", scene)
    }

    /// Writes the document's edits to its recovery file, or deletes that if it has none.
    pub fn keep(&self, document: &Document) -> Result<(), String> {
        let scene = &document.source(0).path;
        if document.modified().next().is_none() {
            self.forget(scene);
            return Ok(());
        }
        let entry = |file| json!([document.source(file).path.to_string_lossy(), document.tree(file).text()]);
        let is_kept = |&file: &usize| document.is_modified(file) || (file == 0 && !document.has_file());
        let texts: Vec<Value> = (0..document.sources().count()).filter(is_kept).map(entry).collect();
        // The keys must not change, or work that was unsaved before an upgrade would be lost.
        let recovery = json!({ "scene": scene.to_string_lossy(), "has_home": document.has_file(), "texts": texts });
        write_atomically(&self.recovery_path(scene), recovery.to_string().as_bytes())
    }

    /// Deletes a scene's recovery file.
    pub fn forget(&self, scene: &Path) {
        drop(fs::remove_file(self.recovery_path(scene)));
    }

    /// Reads a scene's recovery file.
    pub fn recovery_of(&self, scene: &Path) -> Option<Recovery> {
        Recovery::read(&self.recovery_path(scene))
    }

    /// Reads all the recovery files.
    pub fn recoveries(&self) -> Vec<Recovery> {
        let entries = fs::read_dir(self.folder.join("unsaved")).into_iter().flatten().flatten();
        entries.filter_map(|entry| Recovery::read(&entry.path())).collect()
    }
}

impl Recovery {
    fn read(path: &Path) -> Option<Self> {
        let value: Value = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
        let text = |entry: &Value| Some((entry[0].as_str()?.into(), entry[1].as_str()?.into()));
        let texts = value["texts"].as_array()?.iter().map(text).collect::<Option<_>>()?;
        Some(Self { scene: value["scene"].as_str()?.into(), has_file: value["has_home"].as_bool()?, texts })
    }

    /// Opens the scene with the work put back, as a step that can be undone.
    pub fn restore(&self) -> Result<Document, String> {
        let mut document = match self.has_file && self.scene.exists() {
            true => Document::open(&self.scene)?,
            false => Document::untitled(&self.scene, b"", examples::attachments(&self.scene)),
        };
        for (path, text) in &self.texts {
            let file = document.include(path)?;
            document.edit("Recover", file, vec![Edit::between(document.tree(file).text(), text)])?;
        }
        document.end_step();
        Ok(document)
    }
}
