//! The text of a scene and its includes, with undo across them all.

mod disk;
mod identity;
mod saving;
mod source;

pub use disk::{read, write_atomically};
pub use source::{BlockId, Source};

use disk::OnDisk;
use kinora_lang::{Setup, Unsaved};
use kinora_syntax::{Edit, SyntaxTree, apply};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Undo forgets its oldest steps beyond this much text.
const MAX_UNDO_BYTES: usize = 64 << 20;

/// A scene and those of its includes that have been opened.
pub struct Document {
    /// The scene comes first. Files are only ever added, so their indices last.
    files: Vec<File>,
    numbers: FxHashMap<PathBuf, usize>,
    /// The files that come with an example, which are on no disk until it is saved.
    attachments: Unsaved,
    has_file: bool,
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// Whether the last step takes more edits, as during a drag.
    is_step_open: bool,
    revision: u64,
    /// The current version, which is made when it is first asked for after a change.
    version: OnceCell<Arc<Version>>,
}

struct File {
    source: Arc<Source>,
    disk: OnDisk,
}

struct Step {
    label: String,
    /// What the step puts back, by file number.
    sources: Vec<(usize, Arc<Source>)>,
}

/// A block of the document as it is now. A [`BlockId`] is what lasts through edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockRef {
    /// The file's index in [`Document::source`].
    pub file: usize,
    /// The block's index in [`SyntaxTree::blocks`].
    pub block: usize,
}

/// Files by their paths.
pub type Sources = FxHashMap<PathBuf, Arc<Source>>;

/// The document at one moment, for other threads.
pub struct Version {
    /// The scene's own file.
    pub scene: Arc<Source>,
    /// All the files, the scene among them.
    pub sources: Sources,
    /// The files that come with an example that has not been saved.
    pub attachments: Unsaved,
    /// The document's [`Document::revision`] at that moment.
    pub revision: u64,
}

impl Version {
    /// Returns the bytes that the evaluator is to read in place of each file.
    pub fn unsaved(&self) -> Unsaved {
        let sources = self.sources.iter().map(|(path, source)| (path.clone(), source.bytes.clone()));
        self.attachments.clone().into_iter().chain(sources).collect()
    }

    /// Reads a file that the document has not opened: one that came with the example, or else one on disk.
    pub(crate) fn read(&self, path: &Path) -> Result<Arc<[u8]>, String> {
        self.attachments.get(path).cloned().map_or_else(|| read(path), Ok)
    }

    /// Finds a file in this version or among `others`, to which it is added if it has to be read.
    pub(crate) fn source_at(&self, path: &Path, others: &mut Sources) -> Option<Arc<Source>> {
        if let Some(source) = self.sources.get(path).or(others.get(path)) {
            return Some(source.clone());
        }
        let source = Arc::new(Source::new(path, self.read(path).ok()?));
        others.insert(path.to_owned(), source.clone());
        Some(source)
    }

    /// Makes a setup for this version. File names start from the scene's folder, and what it writes stays in memory.
    pub fn setup(&self, base_setup: &Setup) -> Setup {
        Setup {
            library_paths: base_setup.library_paths.iter().flat_map(std::path::absolute).collect(),
            unsaved: self.unsaved(),
            working_folder: self.scene.path.parent().unwrap_or(&self.scene.path).into(),
            dry_run: true,
            reuse: true,
            cancel: Default::default(),
            ..base_setup.clone()
        }
    }
}

impl Document {
    /// Opens a scene from its file.
    pub fn open(path: &Path) -> Result<Self, String> {
        let path = std::path::absolute(path).map_err(|cause| format!("cannot open {}: {cause}", path.display()))?;
        Ok(Self::of(Source::new(&path, read(&path)?), Unsaved::new(), true))
    }

    /// Makes a scene that has never been saved. Nothing is at `path`.
    pub fn untitled(path: &Path, bytes: &[u8], attachments: Unsaved) -> Self {
        Self::of(Source::new(path, bytes.into()), attachments, false)
    }

    fn of(scene: Source, attachments: Unsaved, has_file: bool) -> Self {
        let (files, numbers, undo, redo, version) = Default::default();
        let mut document =
            Self { files, numbers, attachments, has_file, undo, redo, is_step_open: false, revision: 0, version };
        document.adopt(&Arc::new(scene));
        document
    }

    /// Takes in an included file as it is on disk, unless it is here already. Returns its number.
    pub fn adopt(&mut self, source: &Arc<Source>) -> usize {
        self.file_at(&source.path).unwrap_or_else(|| {
            self.version.take();
            self.numbers.insert(source.path.clone(), self.files.len());
            self.files.push(File { source: source.clone(), disk: OnDisk::holding(source.bytes.clone()) });
            self.files.len() - 1
        })
    }

    /// Opens an included file, unless it is here already, and returns its index.
    pub fn include(&mut self, path: &Path) -> Result<usize, String> {
        if let Some(file) = self.file_at(path) {
            return Ok(file);
        }
        let bytes = self.attachments.get(path).cloned().map_or_else(|| read(path), Ok)?;
        Ok(self.adopt(&Arc::new(Source::new(path, bytes))))
    }

    /// Finds the index of an open file.
    pub fn file_at(&self, path: &Path) -> Option<usize> {
        self.numbers.get(path).copied()
    }

    /// Returns a file by its index. File 0 is the scene.
    pub fn source(&self, file: usize) -> &Arc<Source> {
        &self.files[file].source
    }

    /// Lists the open files.
    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.files.iter().map(|file| &file.source)
    }

    /// Returns a file's syntax tree.
    pub fn tree(&self, file: usize) -> &SyntaxTree {
        &self.source(file).tree
    }

    /// Finds where a block is now.
    pub fn find(&self, id: BlockId) -> Option<BlockRef> {
        let place = |(file, source): (_, &Arc<Source>)| {
            Some(BlockRef { file, block: source.ids.iter().position(|&it| it == id)? })
        };
        self.sources().enumerate().find_map(place)
    }

    /// Returns the document as it is now, for other threads.
    pub fn version(&self) -> &Arc<Version> {
        self.version.get_or_init(|| {
            Arc::new(Version {
                scene: self.source(0).clone(),
                sources: self.sources().map(|source| (source.path.clone(), source.clone())).collect(),
                attachments: self.attachments.clone(),
                revision: self.revision,
            })
        })
    }

    /// Returns a number that grows with each change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Says that something else which the scene reads has changed.
    pub fn touch(&mut self) {
        self.revision += 1;
        self.version.take();
    }

    /// Whether the scene has a file.
    pub fn has_file(&self) -> bool {
        self.has_file
    }

    /// Whether a file differs from what is on disk.
    pub fn is_modified(&self, file: usize) -> bool {
        let File { source, disk } = &self.files[file];
        !Arc::ptr_eq(&source.bytes, &disk.bytes) && source.bytes != disk.bytes
    }

    /// Lists the files that differ from what is on disk.
    pub fn modified(&self) -> impl Iterator<Item = usize> {
        (0..self.files.len()).filter(|&file| self.is_modified(file))
    }

    /// Edits a file. Edits with one label are one step of undo until [`Self::end_step`].
    pub fn edit(&mut self, label: &str, file: usize, edits: Vec<Edit>) -> Result<(), String> {
        self.edit_from(label, file, &self.source(file).clone(), edits)
    }

    /// Returns a file as it was before the open step with this label. A drag works from that, so no error builds up.
    pub fn before(&self, label: &str, file: usize) -> Arc<Source> {
        let step = self.undo.last().filter(|step| self.is_step_open && step.label == label);
        let kept = step.and_then(|step| step.sources.iter().find(|(number, _)| *number == file));
        kept.map_or(self.source(file), |(_, source)| source).clone()
    }

    /// Replaces a file by the result of edits to an earlier version of it.
    pub fn edit_from(&mut self, label: &str, file: usize, base: &Source, mut edits: Vec<Edit>) -> Result<(), String> {
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let text = apply(base.tree.text(), edits.clone());
        if text != self.tree(file).text() {
            self.replace(label, file, base.with_text(text, &edits)?);
        }
        Ok(())
    }

    /// Puts other contents in a file's place, as a step that can be undone.
    pub fn set_bytes(&mut self, label: &str, file: usize, bytes: Arc<[u8]>) {
        self.replace(label, file, self.source(file).with_bytes(bytes));
    }

    fn replace(&mut self, label: &str, file: usize, source: Source) {
        let old = std::mem::replace(&mut self.files[file].source, Arc::new(source));
        match self.undo.last_mut().filter(|step| self.is_step_open && step.label == label) {
            Some(step) if step.sources.iter().any(|(number, _)| *number == file) => {}
            Some(step) => step.sources.push((file, old)),
            None => self.undo.push(Step { label: label.into(), sources: vec![(file, old)] }),
        }
        let mut total = 0;
        let too_old = self.undo.iter().rposition(|step| {
            total += step.sources.iter().map(|(_, source)| source.bytes.len()).sum::<usize>();
            total > MAX_UNDO_BYTES
        });
        self.undo.drain(..too_old.unwrap_or(0));
        self.redo.clear();
        self.is_step_open = true;
        self.touch();
    }

    /// Ends the open step of undo, so that the next edit starts another.
    pub fn end_step(&mut self) {
        self.is_step_open = false;
    }

    /// Takes back the open step, leaving nothing to redo.
    pub fn abandon_step(&mut self) {
        if self.is_step_open {
            self.undo();
            self.redo.clear();
        }
    }

    /// Returns the label of the step that undo would take back.
    pub fn undo_label(&self) -> Option<&str> {
        self.undo.last().map(|step| &*step.label)
    }

    /// Returns the label of the step that redo would make again.
    pub fn redo_label(&self) -> Option<&str> {
        self.redo.last().map(|step| &*step.label)
    }

    /// Takes back the last step.
    pub fn undo(&mut self) {
        let inverse = self.undo.pop().map(|step| self.restore(step));
        self.redo.extend(inverse);
    }

    /// Makes the last undone step again.
    pub fn redo(&mut self) {
        let inverse = self.redo.pop().map(|step| self.restore(step));
        self.undo.extend(inverse);
    }

    fn restore(&mut self, mut step: Step) -> Step {
        for (file, source) in &mut step.sources {
            let current = &mut self.files[*file].source;
            if source.path != current.path {
                *source = Arc::new(source.moved_to(&current.path));
            }
            std::mem::swap(current, source);
        }
        self.end_step();
        self.touch();
        step
    }
}
