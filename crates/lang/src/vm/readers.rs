//! The operands that the readers of blocks ask for: numbers, vectors, colours, strings and lists of them.

use super::expressions::colour::{self, starts_colour};
use super::expressions::{self, Mode, any, builtin, strings};
use super::load::FileName;
use super::{Grammar, Vm, record};
use crate::diagnostic::Result;
use crate::numeric::{Numeric, is_true};
use crate::source::{Symbol, Text, Token};
use crate::values::Value;
use kinora_base::{DVec2, DVec3, Rgb, Rgbft};
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// The most entries to make room for before they have been read.
const MAX_RESERVED: usize = 1 << 24;

impl Vm {
    #[inline]
    pub fn single(&mut self) -> Result<f32> {
        Ok(self.float()? as f32)
    }

    /// Reads an optional float, after an optional comma.
    pub fn float_or(&mut self, default: f64) -> Result<f64> {
        Ok(self.then()?.optional_float()?.unwrap_or(default))
    }

    /// Reads a whole number, moved into the range.
    pub fn clamped(&mut self, range: RangeInclusive<u32>) -> Result<u32> {
        Ok((self.int()?.max(0) as u32).clamp(*range.start(), *range.end()))
    }

    /// Reads a whole number, raised to `least`.
    pub fn at_least(&mut self, least: u32) -> Result<u32> {
        self.clamped(least..=u32::MAX)
    }

    /// Reads a whole number that has to lie in the range.
    pub fn choice(&mut self, what: impl Display, range: RangeInclusive<u8>) -> Result<u8> {
        let span = self.next_span()?;
        let number = self.int()?;
        u8::try_from(number).ok().filter(|number| range.contains(number)).ok_or_else(|| {
            self.error(span, format_args!("{what} is {number}, but has to be {} to {}", range.start(), range.end()))
        })
    }

    #[inline]
    pub fn at_colour_or_number(&mut self) -> Result<bool> {
        Ok(self.at_colour()? || self.at_number()?)
    }

    /// Reads `N` entries, with or without commas.
    #[inline]
    pub fn several<T: Copy + Default, const N: usize>(
        &mut self,
        read: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<[T; N]> {
        let mut entries = [T::default(); N];
        for entry in &mut entries {
            *entry = read(self.then()?)?;
        }
        Ok(entries)
    }

    /// Reads entries in braces, with or without commas.
    pub fn braced_list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.braced(|vm| {
            let mut entries = Vec::new();
            while vm.then()?.peek()? != Token::CloseBrace {
                entries.push(read(vm)?);
            }
            Ok(entries)
        })
    }

    /// Reads a count, and then that many entries.
    #[inline]
    pub fn counted<T>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.count()?;
        let mut entries = room_for(count);
        while entries.len() < count {
            expect_entry(self, entries.len(), count)?;
            entries.push(read(self)?);
        }
        self.then()?;
        Ok(entries)
    }

    /// Reads a name or a literal of any kind.
    pub fn any_value(&mut self) -> Result<Value> {
        any::read_value(self, Mode::SUM)
    }

    /// Reads an argument, and the comma after it if there is one.
    #[inline(always)]
    pub fn then_comma<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let argument = read(self)?;
        self.comma()?;
        Ok(argument)
    }

    /// Whether `color`, `rgb`.., `red`.. or a colour identifier comes next.
    #[inline]
    pub fn at_colour(&mut self) -> Result<bool> {
        Ok(starts_colour(self.peek()?) || matches!(self.peek_value()?, Some(Value::Colour(_))) || colour::at_hex(self)?)
    }

    /// Reads a whole colour, with or without keywords. A component that is no number becomes 0.
    pub fn colour(&mut self) -> Result<Rgbft> {
        self.peek()?;
        let span = self.cursor.span;
        let parts = colour::colour_within(self, Mode::SUM)?.parts;
        if parts.iter().any(|part| part.is_nan()) {
            self.warn_unless_explained(span, "part of this colour is not a number, and was taken as 0");
        }
        Ok(Rgbft::from_array(parts.map(|part| if part.is_nan() { 0.0 } else { part as f32 })))
    }

    /// Reads a colour where only red, green and blue count, as in a finish.
    pub fn rgb(&mut self) -> Result<Rgb> {
        Ok(self.colour()?.rgb)
    }

    /// Whether an expression starts here, other than with a colour keyword.
    #[inline]
    pub fn at_number(&mut self) -> Result<bool> {
        Ok(match self.peek()? {
            Token::Number(_) | Token::Vector { .. } => true,
            Token::OpenParen | Token::Less | Token::Plus | Token::Minus | Token::Not => true,
            Token::Keyword(keyword) => builtin::is_numeric(keyword),
            Token::Name(_) | Token::Element => match self.value_ahead() {
                Value::Float(_) | Value::Vector(..) | Value::Colour(_) | Value::Function(_) | Value::Spline(_) => true,
                Value::Unset => match self.cursor.token {
                    Token::Name(Symbol::FROM | Symbol::EASE | Symbol::TAU) => true,
                    Token::Name(word) => Vm::is_own_number(self.job.name(word)),
                    _ => false,
                },
                _ => false,
            },
            _ => false,
        })
    }

    #[inline(always)]
    pub fn float(&mut self) -> Result<f64> {
        expressions::float_within(self, Mode::SUM)
    }

    #[inline]
    pub fn optional_float(&mut self) -> Result<Option<f64>> {
        if self.at_number()? { self.float().map(Some) } else { Ok(None) }
    }

    /// Reads a float, and truncates it to the range of an `i32`. NaN becomes 0.
    #[inline]
    pub fn int(&mut self) -> Result<i32> {
        Ok(self.float()? as i32)
    }

    /// Reads a number of list entries.
    pub fn count(&mut self) -> Result<usize> {
        self.peek()?;
        let (span, count) = (self.cursor.span, self.float()?.trunc());
        if count < 0.0 || count.is_nan() {
            Err(self.error(span, format_args!("expected a count, found {count}")))
        } else if count > self.job.setup.limits.elements as f64 {
            Err(self.past_limit(span, format_args!("a list of {count} entries"), "elements"))
        } else {
            Ok(count as usize)
        }
    }

    /// Reads the optional float after a keyword such as `hollow`. An absent one counts as true.
    pub fn switch(&mut self) -> Result<bool> {
        if !self.at_number()? {
            return Ok(true);
        }
        record::switch_item(self);
        self.float().map(is_true)
    }

    #[inline]
    pub fn uv(&mut self) -> Result<DVec2> {
        expressions::vector_of_size(self).map(DVec2::from_array)
    }

    #[inline]
    pub fn vector(&mut self) -> Result<DVec3> {
        expressions::vector_of_size(self).map(DVec3::from_array)
    }

    pub fn vector4(&mut self) -> Result<[f64; 4]> {
        expressions::vector_of_size(self)
    }

    /// Reads an expression of whatever size it has.
    #[inline]
    pub fn numeric(&mut self) -> Result<Numeric> {
        if let Token::Vector { size, first } = self.cursor.token
            && expressions::ends_after_next(self, Mode::SUM)
        {
            self.skip();
            return Ok(self.job.sources.numerals.vector(size, first));
        }
        let mut value = Numeric::ZERO;
        expressions::read_expression(self, &mut value, Mode::SUM)?;
        Ok(value)
    }

    #[inline]
    pub fn at_string(&mut self) -> Result<bool> {
        Ok(match self.peek()? {
            Token::Text(_) => true,
            Token::Keyword(keyword) => strings::is_function(keyword),
            Token::Name(_) | Token::Element => matches!(self.value_ahead(), Value::Text(_)),
            _ => false,
        })
    }

    pub fn string(&mut self) -> Result<Arc<str>> {
        self.text().map(Text::into_shared)
    }

    /// Does as [`Self::string`], but never copies a long variable or literal.
    pub fn text(&mut self) -> Result<Text> {
        if let Some(text) = strings::ready_string(self)? {
            let text = text.clone();
            self.skip();
            return Ok(text);
        }
        let start = self.cursor.text.len();
        strings::push_string(self)?;
        Ok(strings::take_text(self, start))
    }

    /// Reads a string in which backslashes are not escapes.
    pub fn file_name(&mut self) -> Result<FileName> {
        let (token, span) = (self.peek()?, self.cursor.span);
        let value = self.string()?;
        let name =
            if let Token::Text(index) = token { self.job.sources.texts[index as usize].written.clone() } else { value };
        let file = FileName { name, span };
        record::file_name(self, &file);
        Ok(file)
    }
}

/// Steps to a list's next entry, and explains a list that is shorter than its count.
#[inline]
pub fn expect_entry(vm: &mut Vm, read: usize, count: usize) -> Result<()> {
    match vm.then()?.peek()? {
        Token::CloseBrace => {
            Err(vm.error(vm.span(), format_args!("the list ends after {read} of its {count} entries")))
        }
        _ => Ok(()),
    }
}

/// Returns a list with room for a count that the scene has only promised.
pub(crate) fn room_for<T>(count: usize) -> Vec<T> {
    Vec::with_capacity(count.min(MAX_RESERVED))
}
