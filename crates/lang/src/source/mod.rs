//! The tokens of every file read so far, in one array, and the way back from a token to its text.

pub mod animation;
pub mod braces;
pub mod comparisons;
pub mod lexer;
pub mod numerals;
pub mod offsets;
mod origins;
pub mod precedence;
mod string;
pub mod text;
mod token;

pub use kinora_syntax::keyword::Keyword;
pub use origins::Origins;
pub use string::{LongText, Text};
pub use token::{Directive, Span, Symbol, Token, UNMATCHED};

use crate::diagnostic::Location;
use kinora_base::{Cancel, Digest};
use lexer::{LexerNotes, lex};
use numerals::Numerals;
use offsets::Offsets;
use rustc_hash::FxHashMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use text::SourceText;

/// The tokens, names and literals of every file that has been read.
pub struct SourceMap {
    pub tokens: Vec<Token>,
    pub offsets: Offsets,
    pub numerals: Numerals,
    pub texts: Vec<Literal>,
    names: Vec<Arc<str>>,
    words: FxHashMap<Arc<str>, Token>,
    sources: Vec<SourceFile>,
    /// The newest source of each path.
    current: FxHashMap<PathBuf, usize>,
    /// The number of frames that have been started.
    frame: u32,
}

/// One version of one file.
pub struct SourceFile {
    pub text: SourceText,
    pub tokens: Range<u32>,
    pub notes: LexerNotes,
    digest: Digest,
    last_used: u32,
}

/// A string literal.
pub struct Literal {
    /// The string with its backslashes as they stand, for file names.
    pub written: Arc<str>,
    pub value: Text,
}

impl Default for SourceMap {
    fn default() -> Self {
        let mut words = FxHashMap::with_capacity_and_hasher(3 * Keyword::ALL.len(), Default::default());
        words.extend(Keyword::spellings().map(|(text, keyword)| (text.into(), Token::Keyword(keyword))));
        let mut sources = Self {
            tokens: Vec::new(),
            offsets: Offsets::default(),
            numerals: Numerals::default(),
            texts: Vec::new(),
            names: Vec::new(),
            words,
            sources: Vec::new(),
            current: FxHashMap::default(),
            frame: 0,
        };
        for name in Symbol::KNOWN {
            sources.word(name);
        }
        sources
    }
}

impl SourceMap {
    /// Returns the keyword or interned word with this text.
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

    /// Returns the first token of the file, if it was lexed with this content.
    pub fn find(&mut self, path: &Path, digest: Digest) -> Option<Span> {
        let source = Some(&mut self.sources[*self.current.get(path)?]).filter(|source| source.digest == digest)?;
        source.last_used = self.frame;
        Some(Span(source.tokens.start))
    }

    pub fn add(&mut self, path: &Path, digest: Digest, bytes: &[u8], cancel: &Cancel) -> Span {
        let (whole, ..) = encoding_rs::UTF_8.decode(bytes);
        let first = self.tokens.len() as u32;
        let notes = lex(self, [&*whole].into_iter(), whole.len(), cancel);
        self.add_source(SourceText::whole(path, whole.into_owned()), (first, notes), digest, cancel)
    }

    /// Lexes the pieces of a file of `size` bytes, whose text is not kept.
    pub fn add_long(
        &mut self,
        path: &Path,
        digest: Digest,
        (pieces, size): (impl Iterator<Item = io::Result<String>>, usize),
        cancel: &Cancel,
    ) -> io::Result<Span> {
        let (first, mut text, mut failure) = (self.tokens.len() as u32, SourceText::on_disk(path), None);
        let pieces = pieces.map_while(|piece| piece.map_err(|why| failure = Some(why)).ok());
        let notes = lex(self, pieces.map(|piece| text.unmarked(piece)), size, cancel);
        failure.map_or_else(|| Ok(self.add_source(text, (first, notes), digest, cancel)), Err)
    }

    fn add_source(
        &mut self,
        text: SourceText,
        (first, notes): (u32, LexerNotes),
        digest: Digest,
        cancel: &Cancel,
    ) -> Span {
        if !cancel.is_set() {
            self.current.insert(text.path().to_owned(), self.sources.len());
        }
        debug_assert_eq!(self.tokens.last(), Some(&Token::EndOfFile), "every file ends with its own token");
        let tokens = first..self.tokens.len() as u32;
        self.sources.push(SourceFile { text, tokens, notes, digest, last_used: self.frame });
        Span(first)
    }

    /// Makes [`Self::find`] miss the file.
    pub fn forget(&mut self, path: &Path) {
        self.current.remove(path);
    }

    /// Returns the newest text of a file.
    pub fn text_of(&self, path: &Path) -> Option<String> {
        Some(self.sources[*self.current.get(path)?].text.part(0..u32::MAX as usize).into_owned())
    }

    /// Returns the tokens of the newest version of each file.
    pub fn newest_tokens(&self) -> impl Iterator<Item = Range<u32>> {
        self.current.values().map(|&index| self.sources[index].tokens.clone())
    }

    pub fn start_frame(&mut self) {
        self.frame += 1;
    }

    /// Whether the token's file has been read in this frame.
    pub fn is_in_use(&self, span: Span) -> bool {
        self.source(span).last_used == self.frame
    }

    /// Returns the files that have been read in this frame.
    pub fn sources_in_use(&self) -> impl Iterator<Item = &SourceFile> {
        self.sources.iter().filter(|source| source.last_used == self.frame)
    }

    /// Whether so much belongs to files no longer read, or to their old versions, that it is time to start afresh.
    pub fn is_mostly_stale(&self) -> bool {
        const TOKENS_OF_OVERHEAD: usize = 256;
        const MIN_STALE_TOKENS: usize = 1 << 18;
        let stale = self.sources.iter().filter(|source| source.last_used != self.frame);
        stale.map(|source| source.tokens.len() + TOKENS_OF_OVERHEAD).sum::<usize>()
            > (self.tokens.len() / 2).max(MIN_STALE_TOKENS)
    }

    pub fn source(&self, span: Span) -> &SourceFile {
        &self.sources[self.sources.partition_point(|source| source.tokens.start <= span.0).saturating_sub(1)]
    }

    pub fn locate(&self, span: Span) -> Location {
        let offset = self.offsets.get(span.0) as usize;
        self.source(span).text.locate(offset, |rest| match self.token(span.0) {
            Token::Text(index) => self.texts[index as usize].written.len() + 2,
            Token::Vector { .. } => rest.find('>').map_or(1, |end| end + 1),
            token if let Some(punctuation) = token.punctuation() => punctuation.len(),
            token => {
                let is_number = matches!(token, Token::Number(_));
                let goes_on = |next: char| next.is_alphanumeric() || next == '_' || (is_number && next == '.');
                rest.char_indices().skip(1).find(|&(_, next)| !goes_on(next)).map_or(rest.len(), |(end, _)| end)
            }
        })
    }

    /// Returns the parameter at or after `at`, and whether it is optional. Moves `at` past it, or past the `)`.
    #[inline(always)]
    pub fn next_parameter(&self, at: &mut u32) -> Option<(Symbol, bool)> {
        loop {
            *at += 1;
            match (self.token(*at - 1), self.token(*at)) {
                (Token::Comma, _) => {}
                (Token::Word(Symbol::OPTIONAL), Token::Word(name)) => {
                    *at += 1;
                    return Some((name, true));
                }
                (Token::Word(name), _) => return Some((name, false)),
                _ => return None,
            }
        }
    }

    /// Returns the token where a macro's parameters start: after `#macro`, the name and `(`.
    pub fn parameters_of(definition: Span) -> u32 {
        definition.0 + 3
    }

    #[inline(always)]
    pub fn directive_at(&self, at: u32) -> (Directive, u32) {
        match self.token(at) {
            Token::Directive(directive, link) => (directive, link),
            _ => (Directive::End, UNMATCHED),
        }
    }
}

impl Literal {
    pub fn new(written: &str) -> Self {
        let shared = Arc::<str>::from(written);
        Self {
            value: if written.contains('\\') { kinora_syntax::unescape(written).into() } else { shared.clone().into() },
            written: shared,
        }
    }
}
