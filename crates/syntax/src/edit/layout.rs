//! Adding and removing text in the file's own layout: its line ends, its indentation and its comments.

use super::Edit;
use crate::scanner::{BYTE_ORDER_MARK, CTRL_Z, Punct};
use crate::tree::{Block, SyntaxTree};
use std::ops::Range;

/// Statements of more bytes than this get lines of their own, even in a block that is written on one line.
const MAX_INLINE_BYTES: usize = 40;

impl SyntaxTree {
    /// Returns the file's first line end, which new lines copy.
    pub fn line_end(&self) -> &'static str {
        match self.text().find(['\n', '\r']).map(|at| &self.text().as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    /// Lists the byte at which each line starts. A line ends with LF, CR LF or CR.
    pub fn line_starts(&self) -> Vec<usize> {
        let text = self.text();
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n"));
        std::iter::once(self.start_of_line(0)).chain(ends.map(|at| at + 1)).collect()
    }

    /// Returns the start of the line that holds a byte. The first line starts after any byte-order mark.
    pub(super) fn start_of_line(&self, offset: usize) -> usize {
        let mark = if self.text().starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len_utf8() } else { 0 };
        self.text()[..offset].rfind(['\n', '\r']).map_or(mark, |end| end + 1)
    }

    /// Returns the end of the line that holds a byte, before its line end.
    pub(super) fn end_of_line(&self, offset: usize) -> usize {
        self.text()[offset..].find(['\n', '\r']).map_or(self.text().len(), |end| offset + end)
    }

    pub(super) fn indentation(&self, offset: usize) -> &str {
        let line = &self.text()[self.start_of_line(offset)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub(super) fn starts_line(&self, token: usize) -> bool {
        let before = self.text()[..self.bytes(token).start].trim_end_matches([' ', '\t']);
        matches!(before, "" | "\u{feff}") || before.ends_with(['\n', '\r'])
    }

    /// Returns what parts a token from the one before it: a space, or a new line indented as its own.
    pub(super) fn separator(&self, token: usize) -> String {
        match self.starts_line(token) {
            true => format!("{}{}", self.line_end(), self.indentation(self.bytes(token).start)),
            false => " ".into(),
        }
    }

    /// Puts statements before a token.
    pub fn insert_before(&self, token: usize, statements: &[String]) -> Edit {
        let separator = self.separator(token);
        Edit::insert(self.bytes(token).start, statements.join(&separator) + &separator)
    }

    /// Puts statements at the end of a closed block.
    pub fn append(&self, block: usize, statements: &[String]) -> Option<Edit> {
        let (keyword, close) = (self.blocks()[block].keyword, self.blocks()[block].close?);
        let outer = self.indentation(self.bytes(keyword).start);
        let first_line = self.direct_tokens(block).find(|&at| self.starts_line(at));
        let inner = first_line.map_or(format!("{outer}  "), |at| self.indentation(self.bytes(at).start).to_owned());
        let end = self.line_end();
        let each = |around: &dyn Fn(&String) -> String| statements.iter().map(around).collect::<String>();
        Some(if self.starts_line(close) {
            Edit::insert(self.start_of_line(self.bytes(close).start), each(&|line| format!("{inner}{line}{end}")))
        } else if statements.iter().map(String::len).sum::<usize>() > MAX_INLINE_BYTES {
            Edit::insert(self.bytes(close - 1).end, each(&|line| format!("{end}{inner}{line}")))
        } else {
            Edit::insert(self.bytes(close - 1).end, each(&|line| format!(" {line}")))
        })
    }

    /// Takes tokens out, with their lines if nothing else is on them.
    pub fn remove(&self, tokens: Range<usize>) -> Edit {
        let (bytes, text) = (self.bytes_of(tokens.clone()), self.text());
        let rest = text[bytes.end..].trim_start_matches([' ', '\t']);
        let next_line = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\n', '\r']));
        let before = tokens.start.checked_sub(1).map_or(bytes.start, |last| self.bytes(last).end);
        let keeps_words_apart = !text[bytes.end..].starts_with(|next: char| next.is_alphanumeric() || next == '_');
        let range = match next_line {
            Some(next) if self.starts_line(tokens.start) => self.start_of_line(bytes.start)..text.len() - next.len(),
            _ if text[before..bytes.start].trim().is_empty() && keeps_words_apart => before..bytes.end,
            _ => bytes,
        };
        Edit::replace(range, "")
    }

    /// Takes tokens out, with one of the blank lines that stood on both sides of them.
    pub fn cut(&self, tokens: Range<usize>) -> Edit {
        let (mut edit, end) = (self.remove(tokens), self.line_end());
        let (before, after) = (&self.text()[..edit.range.start], &self.text()[edit.range.end..]);
        if before.ends_with(&end.repeat(2)) && (after.is_empty() || after.starts_with(end)) {
            edit.range.start -= end.len();
        }
        edit
    }

    /// Puts lines, parted by `\n`, below the line of a token, or right after it if more follows on that line.
    pub(super) fn insert_line_after(&self, token: usize, lines: &str) -> Edit {
        let gap = self.bytes(token).end..self.bytes(token + 1).start;
        let between = &self.text()[gap.clone()];
        let end = between.find(['\n', '\r']).filter(|&end| !between[..end].contains("/*"));
        Edit::insert(gap.start + end.unwrap_or(0), format!("\n{lines}").replace('\n', self.line_end()))
    }

    /// Returns a block's tokens, unless it is open or something else needs it, such as a declaration.
    pub(super) fn removable_tokens(&self, block: usize) -> Option<Range<usize>> {
        let Block { keyword, close, parent, .. } = self.blocks()[block];
        let is_needed = self.is(keyword.wrapping_sub(1), Punct::Equal)
            || parent.is_some_and(|parent| matches!(self.keyword(parent), "object" | "looks_like"));
        (!is_needed).then_some(keyword..close? + 1)
    }

    /// Deletes a block.
    pub fn remove_block(&self, block: usize) -> Option<Edit> {
        Some(self.remove(self.removable_tokens(block)?))
    }

    /// Writes a block again after itself.
    pub fn duplicate_block(&self, block: usize) -> Option<Edit> {
        let tokens = self.followed_tokens(block).or_else(|| self.removable_tokens(block))?;
        let copy = self.separator(tokens.start) + &self.text()[self.block_bytes(block)];
        Some(Edit::insert(self.bytes(tokens.end - 1).end, copy))
    }

    /// Puts lines, parted by `\n`, at the end of the file.
    pub fn append_lines(&self, lines: &str) -> Edit {
        let last = self.bytes(self.token_count().saturating_sub(1)).end;
        let end = self.text()[last..].find(char::from(CTRL_Z)).map_or(self.text().len(), |at| last + at);
        let gap = if self.start_of_line(end) == end { "\n" } else { "\n\n" };
        Edit::insert(end, format!("{gap}{lines}\n").replace('\n', self.line_end()))
    }
}
