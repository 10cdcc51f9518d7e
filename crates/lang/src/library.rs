//! The tokens of every file read so far, in one array, and the way back from a token to its text.

use crate::diagnostic::Location;
use crate::keyword::Keyword;
use crate::lexer::{Findings, lex};
use crate::token::{Span, Symbol, Token};
use kinora_base::{Cancel, Digest};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// The text of a larger file is read again if a message needs it.
const LARGEST_KEPT_TEXT: usize = 8 << 20;

pub struct Library {
    pub tokens: Vec<Token>,
    /// Where each token starts in its file.
    pub offsets: Vec<u32>,
    pub numbers: Vec<f64>,
    pub texts: Vec<Literal>,
    names: Vec<Arc<str>>,
    words: FxHashMap<Arc<str>, Token>,
    sources: Vec<Source>,
    /// The newest source of each path.
    current: FxHashMap<PathBuf, usize>,
    /// Counts evaluations.
    frame: u32,
}

pub struct Source {
    pub path: PathBuf,
    pub tokens: Range<u32>,
    pub findings: Findings,
    digest: Digest,
    last_used: u32,
    text: OnceLock<String>,
    line_starts: OnceLock<Vec<usize>>,
}

/// A string literal.
pub struct Literal {
    /// With backslashes as they stand, for file names.
    pub written: Arc<str>,
    pub value: Arc<str>,
}

impl Default for Library {
    fn default() -> Self {
        let mut words = FxHashMap::default();
        for &keyword in Keyword::ALL {
            words.insert(keyword.text().into(), Token::Keyword(keyword));
            if keyword.text().contains("color") {
                words.insert(keyword.text().replace("color", "colour").into(), Token::Keyword(keyword));
            }
        }
        let mut library = Self {
            tokens: Vec::new(),
            offsets: Vec::new(),
            numbers: Vec::new(),
            texts: Vec::new(),
            names: Vec::new(),
            words,
            sources: Vec::new(),
            current: FxHashMap::default(),
            frame: 0,
        };
        for name in Symbol::KNOWN {
            library.word(name);
        }
        library
    }
}

impl Library {
    /// The keyword or interned word with this text.
    #[inline]
    pub fn word(&mut self, text: &str) -> Token {
        if let Some(&token) = self.words.get(text) {
            return token;
        }
        let (text, token) = (Arc::<str>::from(text), Token::Word(Symbol(self.names.len() as u32)));
        self.names.push(text.clone());
        self.words.insert(text, token);
        token
    }

    pub fn name(&self, symbol: Symbol) -> &Arc<str> {
        &self.names[symbol.0 as usize]
    }

    pub fn symbol_count(&self) -> usize {
        self.names.len()
    }

    #[inline(always)]
    pub fn token(&self, at: u32) -> Token {
        self.tokens.get(at as usize).copied().unwrap_or(Token::EndOfFile)
    }

    /// The first token of the file, if it was lexed with this content.
    pub fn find(&mut self, path: &Path, digest: Digest) -> Option<Span> {
        let source = Some(&mut self.sources[*self.current.get(path)?]).filter(|source| source.digest == digest)?;
        source.last_used = self.frame;
        Some(Span(source.tokens.start))
    }

    pub fn add(&mut self, path: &Path, digest: Digest, bytes: &[u8], cancel: &Cancel) -> Span {
        let text = decode(bytes);
        let first = self.tokens.len() as u32;
        let findings = lex(self, &text, cancel);
        let keeps_text = text.len() <= LARGEST_KEPT_TEXT || !path.is_file();
        let text = if keeps_text { OnceLock::from(text.into_owned()) } else { OnceLock::new() };
        if !cancel.is_set() {
            self.current.insert(path.to_owned(), self.sources.len());
        }
        let tokens = first..self.tokens.len() as u32;
        let (path, last_used, line_starts) = (path.to_owned(), self.frame, OnceLock::new());
        self.sources.push(Source { path, tokens, findings, digest, last_used, text, line_starts });
        Span(first)
    }

    pub fn start_frame(&mut self) {
        self.frame += 1;
    }

    /// Whether the token's file has been read in this frame.
    pub fn is_in_use(&self, span: Span) -> bool {
        self.source(span).last_used == self.frame
    }

    /// Whether so much belongs to files no longer read, or to their old versions, that it is time to start afresh.
    pub fn is_mostly_stale(&self) -> bool {
        const TOKENS_OF_OVERHEAD: usize = 256;
        let stale = self.sources.iter().filter(|source| source.last_used != self.frame);
        stale.map(|source| source.tokens.len() + TOKENS_OF_OVERHEAD).sum::<usize>()
            > (self.tokens.len() / 2).max(1 << 18)
    }

    pub fn source(&self, span: Span) -> &Source {
        &self.sources[self.sources.partition_point(|source| source.tokens.start <= span.0).saturating_sub(1)]
    }

    pub fn locate(&self, span: Span) -> Location {
        let source = self.source(span);
        let start = self.offsets.get(span.0 as usize).map_or(0, |&offset| offset as usize);
        let rest = source.text().get(start..).unwrap_or_default();
        let length = match self.token(span.0) {
            Token::Text(index) => self.texts[index as usize].written.len() + 2,
            Token::Vector { .. } => rest.find('>').map_or(1, |end| end + 1),
            token => token.punctuation().map(str::len).unwrap_or_else(|| {
                let ends_word = |character: char| !character.is_ascii_alphanumeric() && character != '_';
                rest.char_indices()
                    .skip(1)
                    .find(|(_, character)| ends_word(*character))
                    .map_or(rest.len(), |(at, _)| at)
            }),
        };
        source.locate(start..start + length)
    }
}

impl Source {
    pub fn text_is_empty(&self) -> bool {
        self.text.get().is_some_and(String::is_empty)
    }

    pub fn text(&self) -> &str {
        self.text.get_or_init(|| decode(&std::fs::read(&self.path).unwrap_or_default()).into_owned())
    }

    pub fn locate(&self, bytes: Range<usize>) -> Location {
        const CONTEXT: usize = 200;
        let text = self.text();
        let line_starts = self.line_starts.get_or_init(|| {
            let ends =
                memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).filter(|&at| !text[at..].starts_with("\r\n"));
            std::iter::once(0).chain(ends.map(|at| at + 1)).collect()
        });
        // The end of the file is shown at the end of its last line.
        let start = text.floor_char_boundary(bytes.start.min(text.trim_end().len()));
        let line = line_starts.partition_point(|&line_start| line_start <= start);
        let line_start = line_starts[line - 1];
        let from = text.floor_char_boundary(start.saturating_sub(CONTEXT)).max(line_start);
        let nearby = &text[start..text.floor_char_boundary(start + CONTEXT)];
        let to = start + nearby.find(['\n', '\r']).unwrap_or(nearby.len());
        Location {
            file: self.path.clone(),
            line,
            column: text[line_start..start].chars().count() + 1,
            excerpt: text[from..to].to_owned(),
            marked: start - from..text.floor_char_boundary(bytes.end.clamp(start, to)) - from,
        }
    }
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

impl Literal {
    pub fn new(written: &str) -> Self {
        let shared = Arc::<str>::from(written);
        Self { value: if written.contains('\\') { unescape(written).into() } else { shared.clone() }, written: shared }
    }
}

/// A backslash that starts no escape stays.
fn unescape(written: &str) -> String {
    let mut value = String::new();
    let mut rest = written;
    while let Some((plain, escape)) = rest.split_once('\\') {
        let code = || char::from_u32(u32::from_str_radix(escape.get(1..5)?, 16).ok()?);
        let (character, length) = match escape.bytes().next() {
            Some(b'a') => ('\x07', 1),
            Some(b'b') => ('\x08', 1),
            Some(b'f') => ('\x0c', 1),
            Some(b'n') => ('\n', 1),
            Some(b'r') => ('\r', 1),
            Some(b't') => ('\t', 1),
            Some(b'v') => ('\x0b', 1),
            Some(same @ (b'\\' | b'\'' | b'"')) => (char::from(same), 1),
            Some(b'u') => code().map_or(('\\', 0), |character| (character, 5)),
            _ => ('\\', 0),
        };
        value.push_str(plain);
        value.push(character);
        rest = &escape[length..];
    }
    value + rest
}
