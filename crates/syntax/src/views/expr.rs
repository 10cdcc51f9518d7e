//! Expressions: where they end, and their values if they are made of plain numbers.

use crate::keyword::Keyword;
use crate::scanner::{Lexeme, Punct, Scanner};
use crate::tree::{SyntaxTree, TokenKind};
use kinora_base::DVec3;
use std::ops::Range;

/// A float or vector expression.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    /// The expression's text.
    pub bytes: Range<usize>,
    /// The components, if the expression is a product of plain numbers, vectors and axes, such as `-90*y`.
    pub numbers: Option<Vec<f64>>,
}

impl Expr {
    /// Returns the value if it is a plain float.
    pub fn float(&self) -> Option<f64> {
        if let Some(&[number]) = self.numbers.as_deref() { Some(number) } else { None }
    }

    /// Returns a plain value as so many components.
    pub fn components(&self, size: usize) -> Option<Vec<f64>> {
        self.numbers.as_ref().map(|numbers| (0..size).map(|index| component(numbers, index)).collect())
    }

    /// Returns a plain value of up to three components as a vector.
    pub fn vector(&self) -> Option<DVec3> {
        to_vector(self.numbers.as_deref()?)
    }
}

/// Returns one component of a value. A float counts in each component, and a short vector ends in zeros.
pub fn component(numbers: &[f64], index: usize) -> f64 {
    if let [all] = numbers { *all } else { numbers.get(index).copied().unwrap_or(0.0) }
}

pub(crate) fn to_vector(numbers: &[f64]) -> Option<DVec3> {
    (1..=3).contains(&numbers.len()).then(|| DVec3::from_array([0, 1, 2].map(|index| component(numbers, index))))
}

impl SyntaxTree {
    /// Returns the token after the float or vector expression that starts at a token.
    pub fn expression_end(&self, mut at: usize) -> Option<usize> {
        use Punct::{Minus, Not, Plus, Slash, Star};
        loop {
            while matches!(self.kind(at), TokenKind::Punct(Plus | Minus | Not)) {
                at += 1;
            }
            at = self.operand_end(at)?;
            if !matches!(self.kind(at), TokenKind::Punct(Plus | Minus | Star | Slash)) {
                return Some(at);
            }
            at += 1;
        }
    }

    /// Returns the token after an operand and its subscripts and selectors.
    fn operand_end(&self, start: usize) -> Option<usize> {
        let mut at = match self.kind(start) {
            TokenKind::Number | TokenKind::Vector => start + 1,
            TokenKind::Punct(Punct::OpenParen) => self.after_brackets(start)?,
            TokenKind::Punct(Punct::Less) => {
                // Stopping at any brace keeps the search for an unclosed vector's end within its block.
                let ends = |&at: &usize| {
                    matches!(self.kind(at), TokenKind::Punct(Punct::Greater | Punct::OpenBrace | Punct::CloseBrace))
                };
                self.siblings(start..self.token_count()).find(ends).filter(|&at| self.is(at, Punct::Greater))? + 1
            }
            TokenKind::Name if self.is_call(start, "From") => self.track_end(start)?,
            TokenKind::Name | TokenKind::Keyword(_) if self.is(start + 1, Punct::OpenParen) => {
                self.after_brackets(start + 1)?
            }
            TokenKind::Name | TokenKind::Keyword(_) => start + 1,
            _ => return None,
        };
        loop {
            at = match self.kind(at) {
                // After a number, a bracket starts the entry of a map.
                TokenKind::Punct(Punct::OpenBracket) if self.kind(start) == TokenKind::Name => {
                    self.after_brackets(at)?
                }
                TokenKind::Punct(Punct::Dot) if !self.word(at + 1).is_empty() => at + 2,
                _ => return Some(at),
            };
        }
    }

    /// Returns the token after a colour, with or without keywords such as `rgb` and `filter`.
    pub fn colour_end(&self, mut at: usize) -> Option<usize> {
        use Keyword::{Alpha, Blue, Color, Filter, Green, Red, Transmit};
        use Keyword::{Rgb, Rgbf, Rgbft, Rgbt, Srgb, Srgbf, Srgbft, Srgbt};
        let is_component =
            |at| matches!(self.kind(at), TokenKind::Keyword(Red | Green | Blue | Filter | Alpha | Transmit));
        while self.kind(at) == TokenKind::Keyword(Color) {
            at += 1;
        }
        at = match self.kind(at) {
            TokenKind::Keyword(Rgb | Rgbf | Rgbt | Rgbft | Srgb | Srgbf | Srgbt | Srgbft) => {
                self.expression_end(at + 1)?
            }
            _ if is_component(at) => at,
            _ => self.expression_end(at)?,
        };
        while is_component(at) {
            at = self.expression_end(at + 1)?;
        }
        Some(at)
    }

    /// Returns the token after a value of any kind: a number, colour, string, array, function or block.
    pub fn value_end(&self, start: usize) -> Option<usize> {
        match self.kind(start) {
            TokenKind::String => Some(start + 1),
            TokenKind::Keyword(Keyword::Array | Keyword::Function) => {
                let mut at = start + 1 + usize::from(self.word(start + 1) == "mixed");
                while self.is(at, Punct::OpenBracket) || self.is(at, Punct::OpenParen) {
                    at = self.after_brackets(at)?;
                }
                if self.is(at, Punct::OpenBrace) { self.after_brackets(at) } else { Some(at) }
            }
            TokenKind::Keyword(_) | TokenKind::Name if self.is(start + 1, Punct::OpenBrace) => {
                self.after_brackets(start + 1)
            }
            _ => self.colour_end(start),
        }
    }

    /// Reads one or more tokens as an expression.
    pub fn expr(&self, tokens: Range<usize>) -> Expr {
        let is_bracketed = self.is(tokens.start, Punct::Less) && self.is(tokens.end.wrapping_sub(1), Punct::Greater);
        let numbers = match is_bracketed {
            true => self.components(tokens.start + 1..tokens.end - 1),
            false => self.product(tokens.clone()),
        };
        Expr { bytes: self.bytes_of(tokens), numbers }
    }

    /// Reads the inside of a vector that is in pieces, as one is after a name: in `via <5, 9>`, `<` could compare.
    fn components(&self, tokens: Range<usize>) -> Option<Vec<f64>> {
        let float = |tokens| Some(self.product(tokens)?).filter(|numbers| numbers.len() == 1)?.pop();
        self.split_at_commas(tokens).map(float).collect()
    }

    /// Lists the runs of tokens between the commas that lie directly in a range.
    pub(crate) fn split_at_commas(&self, tokens: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let Range { mut start, end } = tokens;
        let ends = self.siblings(tokens).filter(|&at| self.is(at, Punct::Comma)).chain([end]);
        ends.map(move |end| std::mem::replace(&mut start, end + 1)..end)
    }

    fn product(&self, tokens: Range<usize>) -> Option<Vec<f64>> {
        let (mut product, mut wants_factor) = (vec![1.0], true);
        for at in tokens {
            let factor: &[f64] = match (self.kind(at), wants_factor) {
                (TokenKind::Punct(Punct::Star), false) => &[1.0],
                (TokenKind::Punct(Punct::Minus), true) => &[-1.0],
                (TokenKind::Number | TokenKind::Vector, true) => &self.literal(at),
                (TokenKind::Keyword(Keyword::X), true) => &[1.0, 0.0, 0.0],
                (TokenKind::Keyword(Keyword::Y), true) => &[0.0, 1.0, 0.0],
                (TokenKind::Keyword(Keyword::Z), true) => &[0.0, 0.0, 1.0],
                _ => return None,
            };
            wants_factor = matches!(self.kind(at), TokenKind::Punct(_));
            let size = product.len().max(factor.len());
            product = (0..size).map(|index| component(&product, index) * component(factor, index)).collect();
        }
        (!wants_factor && product.iter().all(|number| number.is_finite())).then_some(product)
    }

    /// Scans a number or vector token again, since the tree stores no values.
    fn literal(&self, token: usize) -> Vec<f64> {
        let (mut scanner, mut numbers) = (Scanner::new(self.token_text(token)), Vec::new());
        if let (_, Lexeme::Number(number)) = scanner.scan() {
            return vec![number.value()];
        }
        scanner
            .vector(|_, number, is_negative| numbers.push(if is_negative { -number.value() } else { number.value() }));
        numbers
    }
}
