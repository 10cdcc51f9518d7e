//! The text of a source file, kept only to show places in it.

use crate::diagnostic::Location;
use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

const CHECKPOINT_SPACING: usize = 16 << 10;
/// How much of a long line is shown on each side of a place.
const CONTEXT: usize = 200;

#[derive(Default)]
pub struct SourceText {
    path: PathBuf,
    /// A long file is left on disk, and parts are read again when a message needs them.
    kept: Option<String>,
    /// The bytes of a byte-order mark on disk, which offsets leave out.
    mark: usize,
    /// The length without trailing blanks, so that the end of the file is shown at the end of its last line.
    length: usize,
    /// Known positions in the text, in order. The last is at the end of the text so far.
    checkpoints: Vec<Position>,
}

#[derive(Clone, Copy)]
struct Position {
    offset: usize,
    line: usize,
    column: usize,
}

impl Position {
    /// Moves over the first `length` bytes of `text`. A line ends with LF, CR LF or CR.
    fn advanced(self, text: &str, length: usize) -> Self {
        let (passed, offset) = (&text[..length], self.offset + length);
        let lone_returns = memchr::memchr_iter(b'\r', passed.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n"));
        let line = self.line + memchr::memchr_iter(b'\n', passed.as_bytes()).count() + lone_returns.count();
        match memchr::memrchr2(b'\n', b'\r', passed.as_bytes()) {
            Some(end) => Self { offset, line, column: passed[end..].chars().count() },
            None => Self { offset, line, column: self.column + passed.chars().count() },
        }
    }
}

impl SourceText {
    pub fn whole(path: &Path, whole: String) -> Self {
        let mut text = Self::on_disk(path);
        text.pass(&whole);
        Self { kept: Some(whole), ..text }
    }

    /// Starts a text that stays on disk. Each piece of the file has to go through [`Self::unmarked`].
    pub fn on_disk(path: &Path) -> Self {
        Self { path: path.to_owned(), checkpoints: vec![Position { offset: 0, line: 1, column: 1 }], ..Self::default() }
    }

    /// Takes note of the file's next piece, and gives it back without a byte-order mark.
    pub fn unmarked(&mut self, mut piece: String) -> String {
        if self.checkpoints.len() == 1 && piece.starts_with('\u{feff}') {
            self.mark = piece.remove(0).len_utf8();
        }
        self.pass(&piece);
        piece
    }

    fn pass(&mut self, mut piece: &str) {
        let mut position = self.checkpoints[self.checkpoints.len() - 1];
        if !piece.trim_end().is_empty() {
            self.length = position.offset + piece.trim_end().len();
        }
        while !piece.is_empty() {
            let length = piece.floor_char_boundary(CHECKPOINT_SPACING);
            (position, piece) = (position.advanced(piece, length), &piece[length..]);
            self.checkpoints.push(position);
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_empty(&self) -> bool {
        self.kept.as_ref().is_some_and(String::is_empty)
    }

    /// Returns as much as there is of a range of bytes that starts at a character.
    pub fn part(&self, bytes: Range<usize>) -> Cow<'_, str> {
        let read = || {
            let (mut file, mut part) = (File::open(&self.path)?, Vec::new());
            file.seek(SeekFrom::Start((self.mark + bytes.start) as u64))?;
            file.take(bytes.len() as u64).read_to_end(&mut part)?;
            std::io::Result::Ok(String::from_utf8_lossy(&part).into_owned())
        };
        match &self.kept {
            Some(text) => text.get(bytes.start..text.floor_char_boundary(bytes.end)).unwrap_or_default().into(),
            None => read().unwrap_or_default().into(),
        }
    }

    /// Finds the line and column of an offset. `measure` gives the length of the token at the start of its argument.
    pub fn locate(&self, offset: usize, measure: impl FnOnce(&str) -> usize) -> Location {
        let offset = offset.min(self.length);
        let later = self.checkpoints.partition_point(|checkpoint| checkpoint.offset + CONTEXT <= offset);
        let checkpoint = self.checkpoints[later.saturating_sub(1)];
        let text = self.part(checkpoint.offset..offset + CONTEXT);
        let start = text.floor_char_boundary(offset - checkpoint.offset);
        let Position { line, column, .. } = checkpoint.advanced(&text, start);
        let before = text[text.floor_char_boundary(start.saturating_sub(CONTEXT))..start].rsplit(['\n', '\r']).next();
        let (before, after) =
            (before.unwrap_or_default(), text[start..].split(['\n', '\r']).next().unwrap_or_default());
        let marked = before.len()..before.len() + after.floor_char_boundary(measure(after));
        Location { file: self.path.clone(), line, column, excerpt: [before, after].concat(), marked }
    }
}
