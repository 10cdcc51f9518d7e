//! The text of a source file, kept only to show places in it.

use crate::diagnostic::Location;
use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// A larger file is left on disk, and parts are read again when a message needs them.
const LARGEST_KEPT: usize = 8 << 20;
const CHECKPOINT_SPACING: usize = 16 << 10;
/// How much of a long line is shown on each side of a place.
const CONTEXT: usize = 200;

pub struct Text {
    path: PathBuf,
    kept: Option<String>,
    /// Without trailing blanks, so that the end of the file is shown at the end of its last line.
    length: usize,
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

impl Text {
    /// `is_verbatim` says that the file holds exactly this text.
    pub fn new(path: &Path, text: &str, is_verbatim: bool) -> Self {
        let start = Position { offset: 0, line: 1, column: 1 };
        let checkpoints = std::iter::successors(Some(start), |last| {
            let rest = Some(&text[last.offset..]).filter(|rest| rest.len() > CHECKPOINT_SPACING)?;
            Some(last.advanced(rest, rest.floor_char_boundary(CHECKPOINT_SPACING)))
        });
        let is_left_on_disk = text.len() > LARGEST_KEPT && is_verbatim && path.is_file();
        Self {
            path: path.to_owned(),
            kept: (!is_left_on_disk).then(|| text.to_owned()),
            length: text.trim_end().len(),
            checkpoints: checkpoints.collect(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_empty(&self) -> bool {
        self.kept.as_ref().is_some_and(String::is_empty)
    }

    /// As much as there is of a range that starts at a character.
    pub fn part(&self, bytes: Range<usize>) -> Cow<'_, str> {
        let read = || {
            let (mut file, mut part) = (File::open(&self.path)?, Vec::new());
            file.seek(SeekFrom::Start(bytes.start as u64))?;
            file.take(bytes.len() as u64).read_to_end(&mut part)?;
            std::io::Result::Ok(String::from_utf8_lossy(&part).into_owned())
        };
        match &self.kept {
            Some(text) => text.get(bytes.start..text.floor_char_boundary(bytes.end)).unwrap_or_default().into(),
            None => read().unwrap_or_default().into(),
        }
    }

    /// `measure` gives the length of the thing at the start of its argument.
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
