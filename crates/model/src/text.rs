//! Lines, words and numbers of the text formats, read straight from their bytes.

use crate::error::{ModelError, Result, invalid};
use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;

/// The bytes of text that one thread parses at a time.
const CHUNK: usize = 1 << 20;

/// Returns a file's bytes as UTF-8.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// Returns a file's text as UTF-8 if it has a byte order mark. Any other stays as it is, so that no name loses letters.
pub fn without_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes).map(|_| decode(bytes)) {
        Some(Cow::Owned(text)) => Cow::Owned(text.into_bytes()),
        Some(Cow::Borrowed(text)) => Cow::Borrowed(text.as_bytes()),
        None => Cow::Borrowed(bytes),
    }
}

/// Cuts a text into chunks of whole lines.
pub fn chunks(mut text: &[u8]) -> Vec<&[u8]> {
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let end = text.get(CHUNK..).and_then(|rest| memchr::memchr2(b'\n', b'\r', rest));
        let (chunk, rest) = text.split_at(end.map_or(text.len(), |end| CHUNK + end));
        chunks.push(chunk);
        text = rest;
    }
    chunks
}

/// Returns the lines that are not blank, whatever ends them.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = Line<'_>> {
    std::iter::from_fn(move || Line::take(&mut text))
}

/// What is left of a line.
#[derive(Clone, Copy)]
pub struct Line<'a>(pub &'a [u8]);

impl<'a> Line<'a> {
    /// Takes the first line that is not blank from a text, and leaves its line break there.
    #[inline]
    pub fn take(text: &mut &'a [u8]) -> Option<Self> {
        let (line, rest) = (text.trim_ascii_start(), text);
        let (line, after) = line.split_at(memchr::memchr2(b'\n', b'\r', line).unwrap_or(line.len()));
        *rest = after;
        (!line.is_empty()).then_some(Self(line))
    }

    /// Steps over blanks, and tells whether nothing but a comment is left.
    #[inline]
    pub fn is_done(&mut self) -> bool {
        self.0 = self.0.trim_ascii_start();
        matches!(self.0.first(), None | Some(b'#'))
    }

    /// Takes the next word, which is empty at the end of the line.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        let (rest, word) = (self.0.trim_ascii_start(), &mut self.0);
        let (first, after) = rest.split_at(rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len()));
        *word = after;
        first
    }

    /// Returns the rest of the line as a name, without any quotes around it.
    pub fn name(self) -> String {
        kinora_data::likely_encoding(self.0).decode_without_bom_handling(self.0).0.trim().trim_matches('"').into()
    }

    /// Takes a number.
    #[inline]
    pub fn number<T: fast_float2::FastFloat>(&mut self) -> Result<T> {
        self.0 = self.0.trim_ascii_start();
        match fast_float2::parse_partial(self.0) {
            Ok((number, used)) if self.0.get(used).is_none_or(|&next| next.is_ascii_whitespace() || next == b'#') => {
                self.0 = &self.0[used..];
                Ok(number)
            }
            _ => Err(self.expected("a number")),
        }
    }

    /// Takes three numbers.
    #[inline]
    pub fn vector(&mut self) -> Result<glam::Vec3> {
        Ok(glam::Vec3::new(self.number()?, self.number()?, self.number()?))
    }

    /// Makes the error for a line that goes on with something else.
    #[cold]
    pub fn expected(mut self, what: &str) -> ModelError {
        const MAX_SHOWN: usize = 40;
        match self.word() {
            [] => invalid!("expected {what}, found the end of the line"),
            word => {
                let word = String::from_utf8_lossy(&word[..word.len().min(MAX_SHOWN)]);
                invalid!("expected {what}, found `{}`", word.escape_debug())
            }
        }
    }

    /// Puts this line's number before an error. The line has to be a part of `text`.
    #[cold]
    pub fn locate(self, text: &[u8], error: ModelError) -> ModelError {
        let before = &text[..self.0.as_ptr().addr() - text.as_ptr().addr()];
        let breaks = memchr::memchr2_iter(b'\n', b'\r', before).filter(|&at| !text[at..].starts_with(b"\r\n"));
        error.within(format_args!("line {}", breaks.count() + 1))
    }
}
