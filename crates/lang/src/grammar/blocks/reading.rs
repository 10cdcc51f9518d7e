//! Small steps that the readers of all blocks share.

use super::BlockValue;
use crate::diagnostic::Result;
use crate::source::token::{Span, Token};
use crate::values::Value;
use crate::vm::{Parser, record};
use kinora_syntax::keyword::Keyword;
use std::fmt::Display;
use std::ops::RangeInclusive;

impl Parser {
    /// Steps over the token just peeked.
    #[inline]
    pub(crate) fn past(&mut self) -> &mut Self {
        self.skip();
        self
    }

    /// Steps over a comma, if there is one.
    #[inline]
    pub(crate) fn then(&mut self) -> Result<&mut Self> {
        if self.comma()? {
            record::loose_comma(self)?;
        }
        Ok(self)
    }

    /// Peeks at the keyword of a block's next item, past a stray comma.
    #[inline]
    pub(crate) fn item(&mut self) -> Result<Option<Keyword>> {
        let keyword = match self.peek()? {
            Token::Keyword(keyword) => Some(keyword),
            Token::Comma => self.then()?.peek_keyword()?,
            _ => None,
        };
        record::item(self);
        Ok(keyword)
    }

    /// Peeks at a reserved word, or one that the scene has given no meaning. Empty if something else comes.
    #[inline]
    pub(crate) fn spelling_ahead(&mut self) -> Result<&str> {
        match self.peek()? {
            Token::Keyword(keyword) => Ok(keyword.text()),
            _ => Ok(self.free_word()?.unwrap_or_default()),
        }
    }

    /// Takes the next token if it is this word, reserved or free.
    pub(crate) fn accept_word(&mut self, word: &str) -> Result<bool> {
        let found = self.spelling_ahead()? == word;
        if found {
            self.skip();
        }
        Ok(found)
    }

    #[inline]
    pub(crate) fn single(&mut self) -> Result<f32> {
        Ok(self.float()? as f32)
    }

    /// An optional float, after an optional comma.
    pub(crate) fn float_or(&mut self, default: f64) -> Result<f64> {
        Ok(self.then()?.optional_float()?.unwrap_or(default))
    }

    /// A whole number, moved into the range.
    pub(crate) fn clamped(&mut self, range: RangeInclusive<u32>) -> Result<u32> {
        Ok((self.int()?.max(0) as u32).clamp(*range.start(), *range.end()))
    }

    /// A whole number, raised to `least`.
    pub(crate) fn at_least(&mut self, least: u32) -> Result<u32> {
        self.clamped(least..=u32::MAX)
    }

    /// A whole number that has to lie in the range.
    pub(crate) fn choice(&mut self, what: impl Display, range: RangeInclusive<u8>) -> Result<u8> {
        let span = self.next_span()?;
        let number = self.int()?;
        u8::try_from(number).ok().filter(|number| range.contains(number)).ok_or_else(|| {
            self.error(span, format_args!("{what} is {number}, but has to be {} to {}", range.start(), range.end()))
        })
    }

    #[inline]
    pub(crate) fn next_span(&mut self) -> Result<Span> {
        self.peek()?;
        Ok(self.span())
    }

    #[inline]
    pub(crate) fn at_colour_or_number(&mut self) -> Result<bool> {
        Ok(self.at_colour()? || self.at_number()?)
    }

    /// `N` entries, with or without commas.
    #[inline]
    pub(crate) fn several<T: Copy + Default, const N: usize>(
        &mut self,
        read: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<[T; N]> {
        let mut entries = [T::default(); N];
        for entry in &mut entries {
            *entry = read(self.then()?)?;
        }
        Ok(entries)
    }

    /// A count, and then that many entries.
    #[inline]
    pub(crate) fn counted<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.count()?;
        let mut entries = room_for(count);
        while entries.len() < count {
            self.expect_entry(entries.len(), count)?;
            entries.push(read(self)?);
        }
        self.then()?;
        Ok(entries)
    }

    /// Steps to a list's next entry, and explains a list that is shorter than its count.
    #[inline]
    pub(crate) fn expect_entry(&mut self, read: usize, count: usize) -> Result<()> {
        match self.then()?.peek()? {
            Token::CloseBrace => {
                Err(self.error(self.span(), format_args!("the list ends after {read} of its {count} entries")))
            }
            _ => Ok(()),
        }
    }

    /// Floats between `<` and `>`, more than a vector holds.
    pub(crate) fn long_vector(&mut self, numbers: &mut [f64]) -> Result<()> {
        self.expect(Token::Less)?;
        for number in numbers {
            *number = self.float()?;
            self.comma()?;
        }
        self.expect(Token::Greater)
    }

    /// Takes the next token if it names a block that `pick` accepts.
    #[inline]
    pub(crate) fn named<T>(&mut self, pick: impl FnOnce(&BlockValue) -> Option<T>) -> Result<Option<T>> {
        self.identifier(|value| match value {
            Value::Block(block) => pick(block),
            _ => None,
        })
    }
}

/// A list with room for a count that the scene has only promised.
pub(crate) fn room_for<T>(count: usize) -> Vec<T> {
    Vec::with_capacity(count.min(1 << 24))
}

/// Takes the next token if it names a block of this kind, and gives the shared block.
macro_rules! named {
    ($p:expr, $kind:ident) => {
        $p.named(|block| match block {
            $crate::grammar::blocks::BlockValue::$kind(value) => Some(value.clone()),
            _ => None,
        })?
    };
}

/// Replaces `$target` by a copy of the block of this kind that the next token names, if it names one.
macro_rules! start_from_named {
    ($p:expr, $kind:ident, $target:expr) => {
        if let Some(value) = $crate::grammar::blocks::reading::named!($p, $kind) {
            $target = (*value).clone();
        }
    };
}

pub(super) use {named, start_from_named};
