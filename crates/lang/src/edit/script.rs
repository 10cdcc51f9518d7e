//! A file's tokens and blocks, with the bytes that each covers.

use super::Track;
use crate::keyword::Keyword;
use crate::lexer::token_ends;
use crate::library::Library;
use crate::token::{Directive, Token};
use glam::DVec3;
use std::ops::Range;
use std::sync::OnceLock;

pub struct Script {
    text: String,
    pub(super) tokens: Vec<Token>,
    starts: Vec<u32>,
    ends: Vec<u32>,
    numerals: crate::numerals::Numerals,
    /// For each opening bracket that is closed, the token that closes it. Otherwise 0.
    partners: Vec<u32>,
    pub(super) remarks: Vec<Range<usize>>,
    blocks: Vec<Block>,
    /// Found when first asked for, which an export never does.
    tracks: OnceLock<Vec<Track>>,
}

/// `keyword { ... }`. Its numbers count tokens.
#[derive(Clone, Debug)]
pub struct Block {
    pub keyword: usize,
    /// `None` while the brace is open.
    pub close: Option<usize>,
    /// The number of the block around it.
    pub parent: Option<usize>,
}

/// An expression's bytes, and its value if it is made of plain numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub range: Range<usize>,
    pub numbers: Option<Vec<f64>>,
}

/// What a token is, for highlighting. What lies between tokens is blank or a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Block,
    Keyword,
    Directive,
    Key,
    Name,
    Number,
    Text,
    Sign,
}

impl Field {
    pub fn float(&self) -> Option<f64> {
        if let Some(&[number]) = self.numbers.as_deref() { Some(number) } else { None }
    }

    /// As so many numbers.
    pub fn parts(&self, size: usize) -> Option<Vec<f64>> {
        self.numbers.as_ref().map(|numbers| (0..size).map(|index| component(numbers, index)).collect())
    }

    /// A float counts in each component.
    pub fn vector(&self) -> Option<DVec3> {
        match *self.numbers.as_deref()? {
            [all] => Some(DVec3::splat(all)),
            [x, y] => Some(DVec3::new(x, y, 0.0)),
            [x, y, z] => Some(DVec3::new(x, y, z)),
            _ => None,
        }
    }
}

impl Script {
    pub fn new(text: String) -> Self {
        let mut library = Library::default();
        let (ends, findings) = token_ends(&mut library, &text);
        let Library { tokens, offsets, numerals, .. } = library;
        let starts = (0..tokens.len() as u32).map(|token| offsets.get(token)).collect();
        let (partners, remarks) = (vec![0; tokens.len()], findings.remarks);
        let mut script =
            Self { text, tokens, starts, ends, numerals, partners, remarks, blocks: vec![], tracks: OnceLock::new() };
        script.match_brackets();
        script
    }

    fn match_brackets(&mut self) {
        use Directive::{AnyCase, Case, Else, Elseif, End};
        let (mut brackets, mut blocks, mut constructs) = (Vec::new(), Vec::<usize>::new(), Vec::new());
        for (at, token) in self.tokens.iter().enumerate() {
            match token {
                Token::OpenParen | Token::OpenBracket => brackets.push(at),
                Token::CloseParen | Token::CloseBracket => {
                    brackets.pop().into_iter().for_each(|opening| self.partners[opening] = at as u32);
                }
                Token::OpenBrace if at > 0 => {
                    self.blocks.push(Block { keyword: at - 1, close: None, parent: blocks.last().copied() });
                    blocks.push(self.blocks.len() - 1);
                }
                Token::CloseBrace if let Some(block) = blocks.pop() => {
                    self.blocks[block].close = Some(at);
                    self.partners[self.blocks[block].keyword + 1] = at as u32;
                }
                Token::Directive(directive, _) if directive.opens_construct() => constructs.push(blocks.len()),
                // Each branch may open a block that one brace closes later.
                Token::Directive(Else | Elseif | Case | AnyCase | Directive::Range, _) => {
                    blocks.truncate(constructs.last().copied().unwrap_or(blocks.len()));
                }
                Token::Directive(End, _) => drop(constructs.pop()),
                _ => {}
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    pub(super) fn token(&self, at: usize) -> Token {
        self.tokens.get(at).copied().unwrap_or(Token::EndOfFile)
    }

    /// The bytes of a token, or an empty range at the end of the text.
    pub fn bytes(&self, at: usize) -> Range<usize> {
        match self.starts.get(at) {
            Some(&start) => start as usize..self.ends[at] as usize,
            None => self.text.len()..self.text.len(),
        }
    }

    /// The bytes of one or more tokens.
    pub fn bytes_of(&self, tokens: Range<usize>) -> Range<usize> {
        self.bytes(tokens.start).start..self.bytes(tokens.end.saturating_sub(1).max(tokens.start)).end
    }

    /// A token as it is written. Empty past the end.
    pub fn word(&self, at: usize) -> &str {
        &self.text[self.bytes(at)]
    }

    /// A directive's word, without its `#`.
    pub fn directive(&self, at: usize) -> Option<&str> {
        let is_directive = matches!(self.token(at), Token::Directive(..));
        is_directive.then(|| self.word(at).trim_start_matches('#').trim_start())
    }

    /// What lies between a string's quotes.
    pub fn string(&self, at: usize) -> Option<&str> {
        self.word(at).strip_prefix('"')?.strip_suffix('"')
    }

    pub fn is_call(&self, at: usize, name: &str) -> bool {
        self.token(at + 1) == Token::OpenParen && self.word(at) == name
    }

    /// Whether the file gives a name a meaning of its own.
    pub fn defines(&self, name: &str) -> bool {
        let is_definition = |at| matches!(self.directive(at), Some("macro" | "declare" | "local"));
        (0..self.token_count()).any(|at| is_definition(at) && self.word(at + 1) == name)
    }

    pub fn class(&self, at: usize) -> Class {
        match self.token(at) {
            Token::Keyword(_) | Token::Word(_) if self.token(at + 1) == Token::OpenBrace => Class::Block,
            Token::Keyword(_) => Class::Keyword,
            Token::Directive(..) => Class::Directive,
            Token::Word(_) if matches!(self.word(at), "From" | "Using" | "To" | "To_Using") => Class::Key,
            Token::Word(_) => Class::Name,
            Token::Number(_) | Token::Vector { .. } => Class::Number,
            Token::Text(_) => Class::Text,
            _ => Class::Sign,
        }
    }

    /// The token after the bracket or brace that closes the one at `opening`.
    pub fn after_brackets(&self, opening: usize) -> Option<usize> {
        self.partners.get(opening).filter(|&&partner| partner > 0).map(|&partner| partner as usize + 1)
    }

    /// In the order that they open.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// In the order written.
    pub fn tracks(&self) -> &[Track] {
        self.tracks.get_or_init(|| (0..self.token_count()).filter_map(|at| self.track_at(at)).collect())
    }

    pub fn keyword(&self, block: usize) -> &str {
        self.word(self.blocks[block].keyword)
    }

    /// From the keyword to the closing brace.
    pub fn block_bytes(&self, block: usize) -> Range<usize> {
        let Block { keyword, close, .. } = self.blocks[block];
        self.bytes_of(keyword..close.unwrap_or(keyword + 1) + 1)
    }

    /// The blocks around a byte, innermost first.
    pub fn blocks_around(&self, offset: usize) -> impl Iterator<Item = usize> {
        let last = self.blocks.partition_point(|block| self.bytes(block.keyword).start <= offset).checked_sub(1);
        let outward = std::iter::successors(last, |&block| self.blocks[block].parent);
        outward.filter(move |&block| offset <= self.block_bytes(block).end)
    }

    /// The block whose keyword starts nearest to a byte, on the same line.
    pub fn block_near(&self, offset: usize) -> Option<usize> {
        let start = |block: usize| self.bytes(self.blocks[block].keyword).start;
        let next = self.blocks.partition_point(|block| self.bytes(block.keyword).start < offset);
        let nearest =
            (next.saturating_sub(1)..self.blocks.len().min(next + 1)).min_by_key(|&b| start(b).abs_diff(offset))?;
        let between = self.text.get(start(nearest).min(offset)..start(nearest).max(offset))?;
        (!between.contains(['\n', '\r'])).then_some(nearest)
    }

    /// The name that `#declare` or `#local` gives to what starts at a token.
    pub fn declared_name(&self, at: usize) -> Option<&str> {
        let is_declared = matches!(self.directive(at.checked_sub(3)?), Some("declare" | "local"));
        (is_declared && self.token(at - 1) == Token::Equal).then(|| self.word(at - 2))
    }

    /// A block's declared name, the name that it copies, or a short comment after its opening brace.
    pub fn title(&self, block: usize) -> Option<&str> {
        let keyword = self.blocks[block].keyword;
        let gap = &self.text[self.bytes(keyword + 1).end..self.bytes(keyword + 2).start];
        let comment = gap.split(['\n', '\r']).next().and_then(|line| line.trim().strip_prefix("//")).map(str::trim);
        let copied = Some(keyword + 2).filter(|&at| self.keyword(block) == "object" && self.class(at) == Class::Name);
        (comment.filter(|comment| (1..=28).contains(&comment.len())))
            .or(self.declared_name(keyword))
            .or(copied.map(|at| self.word(at)))
    }

    /// The tokens directly inside a block: of each bracket or inner block, only the one that opens it.
    pub fn items(&self, block: usize) -> impl Iterator<Item = usize> {
        let Block { keyword, close, .. } = self.blocks[block];
        let next = |&at: &usize| Some(self.after_brackets(at).unwrap_or(at + 1));
        std::iter::successors(Some(keyword + 2), next).take_while(move |&at| Some(at) < close)
    }

    /// The token after the float or vector expression that starts at `at`.
    pub fn expression_end(&self, mut at: usize) -> Option<usize> {
        loop {
            while matches!(self.token(at), Token::Plus | Token::Minus | Token::Not) {
                at += 1;
            }
            at = match self.token(at) {
                Token::Number(_) | Token::Vector { .. } => at + 1,
                Token::OpenParen => self.after_brackets(at)?,
                Token::Less => {
                    let next = |&at: &usize| Some(self.after_brackets(at).unwrap_or(at + 1));
                    let ends = |&at: &usize| matches!(self.token(at), Token::Greater | Token::EndOfFile);
                    std::iter::successors(Some(at), next).find(ends)? + 1
                }
                Token::Word(_) if self.is_call(at, "From") => self.track_end(at)?,
                Token::Word(_) | Token::Keyword(_) if self.token(at + 1) == Token::OpenParen => {
                    self.after_brackets(at + 1)?
                }
                Token::Word(_) | Token::Keyword(_) => at + 1,
                _ => return None,
            };
            loop {
                at = match self.token(at) {
                    Token::OpenBracket => self.after_brackets(at)?,
                    Token::Dot => at + 2,
                    _ => break,
                };
            }
            if !matches!(self.token(at), Token::Plus | Token::Minus | Token::Star | Token::Slash) {
                return Some(at);
            }
            at += 1;
        }
    }

    /// The expression that starts at a token.
    pub fn field_at(&self, at: usize) -> Option<Field> {
        Some(self.field(at..self.expression_end(at)?))
    }

    pub fn field(&self, tokens: Range<usize>) -> Field {
        Field { range: self.bytes_of(tokens.clone()), numbers: self.product(tokens) }
    }

    /// The value of numbers, vectors and axes that are multiplied together, such as `-90*y`.
    fn product(&self, tokens: Range<usize>) -> Option<Vec<f64>> {
        // After a name, as in `via <5, 9>`, the lexer cannot tell a vector from a comparison and leaves it in pieces.
        if tokens.len() > 2 && (self.token(tokens.start), self.token(tokens.end - 1)) == (Token::Less, Token::Greater) {
            let inner: Vec<usize> = (tokens.start + 1..tokens.end - 1).collect();
            let number = |part: &[usize]| match self.product(*part.first()?..part.last()? + 1)?[..] {
                [number] => Some(number),
                _ => None,
            };
            if inner.iter().any(|&at| self.token(at) == Token::Less) {
                return None;
            }
            return inner.split(|&at| self.token(at) == Token::Comma).map(number).collect();
        }
        let (mut product, mut wants_factor) = (vec![1.0], true);
        for at in tokens {
            let factor: &[f64] = match (self.token(at), wants_factor) {
                (Token::Star, false) => &[1.0],
                (Token::Minus, true) => &[-1.0],
                (Token::Number(numeral), true) => &[self.numerals.value(numeral)],
                (Token::Vector { size, first }, true) => &self.numerals.vector(size, first).parts[..size.into()],
                (Token::Keyword(Keyword::X), true) => &[1.0, 0.0, 0.0],
                (Token::Keyword(Keyword::Y), true) => &[0.0, 1.0, 0.0],
                (Token::Keyword(Keyword::Z), true) => &[0.0, 0.0, 1.0],
                _ => return None,
            };
            wants_factor = matches!(self.token(at), Token::Star | Token::Minus);
            let size = product.len().max(factor.len());
            product = (0..size).map(|index| component(&product, index) * component(factor, index)).collect();
        }
        (!wants_factor && product.iter().all(|number| number.is_finite())).then_some(product)
    }
}

/// A float counts in each component, and a short vector ends in zeros.
pub(super) fn component(numbers: &[f64], index: usize) -> f64 {
    if let [all] = numbers { *all } else { numbers.get(index).copied().unwrap_or(0.0) }
}
