//! One version of one file.

use kinora_lang::Location;
use kinora_syntax::{Edit, Encoding, SyntaxTree};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A block's identity, which lasts through edits to the text around and within it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(u64);

/// One version of one file, which never changes.
pub struct Source {
    /// The file's absolute path.
    pub path: PathBuf,
    /// The file's text and syntax.
    pub tree: SyntaxTree,
    /// The text in the file's own encoding.
    pub bytes: Arc<[u8]>,
    /// The identity of each block of the tree.
    pub ids: Vec<BlockId>,
    /// The byte at which each line starts.
    pub lines: Vec<usize>,
    /// Whether this is one of POV-Ray's own include files, which the editor leaves alone.
    pub is_library: bool,
    encoding: Encoding,
}

fn fresh_ids(count: usize) -> impl Iterator<Item = BlockId> {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let first = NEXT.fetch_add(count as u64, Ordering::Relaxed);
    (first..first + count as u64).map(BlockId)
}

impl Source {
    /// Decodes and parses a file, and gives its blocks new identities.
    pub fn new(path: &Path, bytes: Arc<[u8]>) -> Self {
        let (text, encoding) = Encoding::decode(&bytes);
        let tree = SyntaxTree::new(text);
        let is_library =
            path.extension().is_some_and(|kind| kind != "pov") && path.with_file_name("stdinc.inc").is_file();
        let (ids, lines) = (fresh_ids(tree.blocks().len()).collect(), tree.line_starts());
        Self { path: path.into(), tree, bytes, ids, lines, is_library, encoding }
    }

    /// Returns the file's name without its folder.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn with_text(&self, text: String) -> Result<Self, String> {
        if self.is_library {
            return Err(format!("{} is one of POV-Ray's own files, so it is not edited here.", self.name()));
        }
        let lacks = || format!("{} is in {}, which lacks that character.", self.name(), self.encoding.name());
        let bytes = self.encoding.encode(&text).ok_or_else(lacks)?;
        Ok(self.with_bytes(bytes.into()))
    }

    /// Blocks before and after the change keep their identities, and so do those within it if their number stays.
    pub(super) fn with_bytes(&self, bytes: Arc<[u8]>) -> Self {
        let mut next = Self::new(&self.path, bytes);
        let changed = Edit::between(self.tree.text(), next.tree.text()).range;
        let before = |offset| self.tree.blocks_before(offset);
        let shared = self.ids.len().min(next.ids.len());
        let head = if self.ids.len() == next.ids.len() { shared } else { before(changed.start).min(shared) };
        let tail = (self.ids.len() - before(changed.end)).min(shared - head);
        next.ids[..head].copy_from_slice(&self.ids[..head]);
        let first_of_tail = next.ids.len() - tail;
        next.ids[first_of_tail..].copy_from_slice(&self.ids[self.ids.len() - tail..]);
        next
    }

    pub(super) fn moved_to(&self, path: &Path) -> Self {
        Self { ids: self.ids.clone(), ..Self::new(path, self.bytes.clone()) }
    }

    /// Returns the line that holds a byte, counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.lines.partition_point(|&start| start <= offset).max(1)
    }

    /// Returns the byte that a diagnostic's line and column point to.
    pub fn offset_of(&self, location: &Location) -> Option<usize> {
        let start = *self.lines.get(location.line.checked_sub(1)?)?;
        let line = &self.tree.text()[start..];
        Some(start + line.char_indices().nth(location.column.saturating_sub(1)).map_or(line.len(), |(at, _)| at))
    }
}
