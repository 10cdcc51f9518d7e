//! What lies around a cursor, in text that may be half typed.

use crate::scanner::{Lexeme, Punct, Scanner};
use crate::tree::{SyntaxTree, TokenKind};
use std::ops::Range;

/// The search for an open bracket gives up after so many tokens, so that its time does not grow with the file.
const MAX_LOOK_BACK: usize = 4096;

/// The parentheses after a word or a directive, and a place in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// The token before the opening parenthesis.
    pub name: usize,
    /// How many arguments come before the place.
    pub argument: usize,
}

impl SyntaxTree {
    /// Whether text that is typed at a byte goes into a comment.
    pub fn is_in_comment(&self, offset: usize) -> bool {
        let next = self.tokens_before(offset);
        if next > 0 && self.kind(next - 1) == TokenKind::Error && self.token_text(next - 1).starts_with("/*") {
            return true;
        }
        self.comments_before(next).any(|bytes| {
            let takes_its_end = self.text()[bytes.clone()].starts_with("//");
            bytes.start < offset && offset < bytes.end + usize::from(takes_its_end)
        })
    }

    /// Lists the bytes of the comments between a token and the one before it.
    pub fn comments_before(&self, token: usize) -> impl Iterator<Item = Range<usize>> {
        let start = token.checked_sub(1).map_or(0, |last| self.bytes(last).end);
        let mut scanner = Scanner::new(&self.text()[start..self.bytes(token).start]);
        std::iter::from_fn(move || {
            loop {
                match scanner.scan() {
                    (_, Lexeme::Blank(_)) => {}
                    (at, Lexeme::LineComment | Lexeme::BlockComment) => {
                        return Some(start + at..start + scanner.position());
                    }
                    _ => return None,
                }
            }
        })
    }

    /// Finds the innermost `(`, `[` or `<` that is open before a token, within its block and statement. It need never
    /// be closed.
    pub fn open_bracket(&self, token: usize) -> Option<usize> {
        use Punct::*;
        let (mut depth, mut vectors) = (0_usize, 0_usize);
        for at in (token.saturating_sub(MAX_LOOK_BACK)..token).rev() {
            match self.kind(at) {
                TokenKind::Punct(CloseParen | CloseBracket | CloseBrace) => depth += 1,
                TokenKind::Punct(OpenParen | OpenBracket | OpenBrace) if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                TokenKind::Punct(Greater) => vectors += 1,
                TokenKind::Punct(Less) if vectors > 0 => vectors -= 1,
                TokenKind::Punct(OpenParen | OpenBracket | Less) => return Some(at),
                TokenKind::Punct(OpenBrace | Semicolon) | TokenKind::Directive(_) => break,
                _ => {}
            }
        }
        None
    }

    /// Finds the innermost call that is open before a token.
    pub fn call_around(&self, token: usize) -> Option<Call> {
        let is_call = |&bracket: &usize| {
            let name = bracket.wrapping_sub(1);
            self.is(bracket, Punct::OpenParen) && (!self.word(name).is_empty() || self.directive(name).is_some())
        };
        let paren = std::iter::successors(self.open_bracket(token), |&inner| self.open_bracket(inner)).find(is_call)?;
        Some(Call { name: paren - 1, argument: self.count_commas(paren + 1..token) })
    }

    /// Counts the commas among some tokens, apart from those in brackets and vectors.
    pub fn count_commas(&self, tokens: Range<usize>) -> usize {
        let (mut commas, mut vectors) = (0, 0_usize);
        for at in self.siblings(tokens) {
            let follows_operand = matches!(
                self.kind(at.wrapping_sub(1)),
                TokenKind::Name | TokenKind::Number | TokenKind::Punct(Punct::CloseParen | Punct::CloseBracket)
            );
            match self.kind(at) {
                TokenKind::Punct(Punct::Less) if !follows_operand => vectors += 1,
                TokenKind::Punct(Punct::Greater) => vectors = vectors.saturating_sub(1),
                TokenKind::Punct(Punct::Comma) if vectors == 0 => commas += 1,
                _ => {}
            }
        }
        commas
    }
}
