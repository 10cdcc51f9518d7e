//! From bytes to lines and UTF-16 columns, and back.

use serde::{Deserialize, Serialize};

/// A place in a text as code editors count it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Position {
    /// The line, from 0.
    pub line: usize,
    /// The UTF-16 code units before the place on its line.
    pub character: usize,
}

/// Where the lines of one text start. A line ends with LF, CR LF or CR.
pub struct Lines {
    starts: Vec<usize>,
    /// The end of each character of several bytes, and by how much the bytes so far outnumber the code units.
    excess: Vec<(usize, usize)>,
}

impl Lines {
    /// Indexes a text.
    pub fn new(text: &str) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n"));
        let (mut excess, mut sum) = (Vec::new(), 0);
        if !text.is_ascii() {
            for (at, wide) in text.char_indices().filter(|(_, letter)| !letter.is_ascii()) {
                sum += wide.len_utf8() - wide.len_utf16();
                excess.push((at + wide.len_utf8(), sum));
            }
        }
        Self { starts: std::iter::once(0).chain(ends.map(|at| at + 1)).collect(), excess }
    }

    /// Returns the line that holds a byte, from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start <= offset) - 1
    }

    /// Returns the position of a byte that starts a character.
    pub fn position(&self, offset: usize) -> Position {
        let units = |offset: usize| {
            let passed = self.excess.partition_point(|&(end, _)| end <= offset);
            offset - passed.checked_sub(1).map_or(0, |last| self.excess[last].1)
        };
        let line = self.line_of(offset);
        Position { line, character: units(offset) - units(self.starts[line]) }
    }

    /// Returns the byte at a position in the indexed text. One past the end of its line is taken as that end.
    pub fn offset(&self, text: &str, Position { line, character }: Position) -> usize {
        self.advance(text, line, character, char::len_utf16)
    }

    /// Returns the byte that lies so many `columns` into a line, where `width` gives each character's.
    pub(super) fn advance(&self, text: &str, line: usize, mut columns: usize, width: fn(char) -> usize) -> usize {
        let Some(&start) = self.starts.get(line) else { return text.len() };
        for (at, letter) in text[start..].char_indices() {
            match columns.checked_sub(width(letter)) {
                Some(rest) if !matches!(letter, '\r' | '\n') => columns = rest,
                _ => return start + at,
            }
        }
        text.len()
    }
}
