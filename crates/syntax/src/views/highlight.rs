//! Classes of text for syntax highlighting.

use super::track::TRACK_WORDS;
use crate::directive::Directive;
use crate::scanner::{Lexeme, Punct, Scanner};
use crate::tree::{SyntaxTree, TokenKind};
use std::ops::Range;

/// How a piece of text is to be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    /// A word that opens a block.
    Block,
    /// Any other reserved word.
    Keyword,
    /// A `#` and its word.
    Directive,
    /// `From`, `Using`, `To` or `To_Using`.
    Track,
    /// Any other word.
    Name,
    /// A number, or a vector of plain numbers.
    Number,
    /// A string.
    String,
    /// A sign, or text that cannot be read.
    Punct,
    /// A comment, or all that follows a Ctrl-Z.
    Comment,
    /// Blanks.
    Whitespace,
}

impl SyntaxTree {
    /// Cuts the whole text into pieces, and gives each piece's bytes and class.
    pub fn highlights(&self) -> impl Iterator<Item = (Range<usize>, Highlight)> {
        let (mut token, mut start) = (0, 0);
        std::iter::from_fn(move || {
            let bytes = self.bytes(token);
            let (class, end) = if start < bytes.start {
                let (class, length) = trivia(&self.text()[start..bytes.start]);
                (class, start + length)
            } else {
                token += 1;
                (self.highlight(token - 1), bytes.end)
            };
            (start < end).then(|| (std::mem::replace(&mut start, end)..end, class))
        })
    }

    pub(crate) fn highlight(&self, token: usize) -> Highlight {
        match self.kind(token) {
            TokenKind::Keyword(_) | TokenKind::Name if self.is(token + 1, Punct::OpenBrace) => Highlight::Block,
            TokenKind::Keyword(_) => Highlight::Keyword,
            TokenKind::Directive(_) => Highlight::Directive,
            TokenKind::Name if self.directive(token.wrapping_sub(1)) == Some(Directive::Shot) => Highlight::Directive,
            TokenKind::Name if TRACK_WORDS.contains(&self.word(token)) => Highlight::Track,
            TokenKind::Name => Highlight::Name,
            TokenKind::Number | TokenKind::Vector => Highlight::Number,
            TokenKind::String => Highlight::String,
            TokenKind::Punct(_) | TokenKind::Error | TokenKind::End => Highlight::Punct,
        }
    }
}

/// Returns the class and length of the first piece in the text between two tokens.
fn trivia(gap: &str) -> (Highlight, usize) {
    let mut scanner = Scanner::new(gap);
    loop {
        return match scanner.scan() {
            (_, Lexeme::Blank(_)) => continue,
            (0, Lexeme::End) => (Highlight::Comment, gap.len()),
            (0, _) => (Highlight::Comment, scanner.position()),
            (start, _) => (Highlight::Whitespace, start),
        };
    }
}
