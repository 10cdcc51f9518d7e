//! One version of one file.

use super::identity::{Spans, predecessors};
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
    /// The identity of each track of the tree.
    track_ids: Vec<u64>,
    encoding: Encoding,
}

fn fresh_ids(count: usize) -> std::ops::Range<u64> {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    let first = NEXT.fetch_add(count as u64, Ordering::Relaxed);
    first..first + count as u64
}

/// Returns where a text's blocks lie, and where its tracks do.
fn spans(tree: &SyntaxTree) -> [Spans<'_>; 2] {
    let blocks = (0..tree.blocks().len()).map(|block| tree.block_bytes(block)).collect();
    let tracks = tree.tracks().iter().map(|track| track.bytes.clone()).collect();
    [blocks, tracks].map(|bytes| Spans { text: tree.text(), bytes })
}

impl Source {
    /// Decodes and parses a file, and gives its blocks new identities.
    pub fn new(path: &Path, bytes: Arc<[u8]>) -> Self {
        let (text, encoding) = Encoding::decode(&bytes);
        let tree = SyntaxTree::new(text);
        let is_library =
            path.extension().is_some_and(|kind| kind != "pov") && path.with_file_name("stdinc.inc").is_file();
        let (ids, lines) = (fresh_ids(tree.blocks().len()).map(BlockId).collect(), tree.line_starts());
        let track_ids = fresh_ids(tree.tracks().len()).collect();
        Self { path: path.into(), tree, bytes, ids, lines, is_library, track_ids, encoding }
    }

    /// Returns the file's name without its folder.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Takes the text that these edits make of this one.
    pub(super) fn with_text(&self, text: String, edits: &[Edit]) -> Result<Self, String> {
        if self.is_library {
            return Err(format!("{} is one of POV-Ray's own files, so it is not edited here.", self.name()));
        }
        let lacks = || format!("{} is in {}, which lacks that character.", self.name(), self.encoding.name());
        let bytes = self.encoding.encode(&text).ok_or_else(lacks)?;
        Ok(Self::new(&self.path, bytes.into()).succeeding(self, edits))
    }

    pub(super) fn with_bytes(&self, bytes: Arc<[u8]>) -> Self {
        let next = Self::new(&self.path, bytes);
        let change = Edit::between(self.tree.text(), next.tree.text());
        next.succeeding(self, &[change])
    }

    /// Takes over the identities of the blocks and tracks of the version that these edits were made to.
    fn succeeding(mut self, old: &Self, edits: &[Edit]) -> Self {
        fn inherit<Id: Copy>(ids: &mut [Id], old_ids: &[Id], predecessors: Vec<Option<usize>>) {
            for (id, predecessor) in ids.iter_mut().zip(predecessors) {
                *id = predecessor.map_or(*id, |number| old_ids[number]);
            }
        }
        let ([old_blocks, old_tracks], [blocks, tracks]) = (spans(&old.tree), spans(&self.tree));
        inherit(&mut self.ids, &old.ids, predecessors(&old_blocks, &blocks, edits));
        inherit(&mut self.track_ids, &old.track_ids, predecessors(&old_tracks, &tracks, edits));
        self
    }

    /// Finds the index here of a track of another version of this file.
    pub fn same_track(&self, other: &Self, track: usize) -> Option<usize> {
        let id = other.track_ids.get(track)?;
        // A track that a drag makes is made anew at each of the drag's steps.
        let is_remade = self.track_ids.len() == other.track_ids.len();
        self.track_ids.iter().position(|own| own == id).or(is_remade.then_some(track))
    }

    pub(super) fn moved_to(&self, path: &Path) -> Self {
        Self { ids: self.ids.clone(), track_ids: self.track_ids.clone(), ..Self::new(path, self.bytes.clone()) }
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
