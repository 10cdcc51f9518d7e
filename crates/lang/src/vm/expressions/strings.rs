//! String expressions.

use super::Reach;
use super::builtin::{MILLENNIUM, SECONDS_A_DAY};
use crate::diagnostic::Result;
use crate::numeric::format::push_fixed;
use crate::source::token::{Span, Token};
use crate::values::Value;
use crate::vm::Parser;
use kinora_syntax::keyword::Keyword::{self, Chr, Concat, Datetime, InputFileName, Str, Strlwr, Strupr, Substr, Vstr};
use std::fmt::Write;
use std::sync::Arc;

/// C's `strcmp`: the difference of the first unequal characters.
pub fn difference(a: &str, b: &str) -> f64 {
    let codes = |text| str::chars(text).map(u32::from).chain([0]).map(f64::from);
    codes(a).zip(codes(b)).map(|(a, b)| a - b).find(|difference| *difference != 0.0).unwrap_or(0.0)
}

/// Of a text of `count` characters. `first` counts them from 1, and from 0 there is nothing to take.
fn part_of(text: &str, count: usize, first: i32, length: i32) -> Option<&str> {
    let (first, length) = (usize::try_from(first).ok()?, usize::try_from(length).ok()?);
    let end = (first + length).saturating_sub(1);
    let (start, is_ascii) = (first.checked_sub(1).unwrap_or(end), count == text.len());
    let bytes_of = |text: &str, characters: usize| {
        if is_ascii || characters == 0 {
            return characters;
        }
        let mut rest = text.chars();
        rest.nth(characters - 1);
        text.len() - rest.as_str().len()
    };
    let rest = (end <= count).then(|| &text[bytes_of(text, start)..])?;
    Some(&rest[..bytes_of(rest, end - start)])
}

impl Parser {
    #[inline]
    pub fn at_string(&mut self) -> Result<bool> {
        Ok(match self.peek()? {
            Token::Text(_)
            | Token::Keyword(Chr | Concat | Datetime | InputFileName | Str | Strlwr | Strupr | Substr | Vstr) => true,
            Token::Name(_) | Token::Element => matches!(self.value_ahead(), Value::Text(_)),
            _ => false,
        })
    }

    pub fn string(&mut self) -> Result<Arc<str>> {
        if let Some(text) = self.ready_string()? {
            let text = text.clone();
            self.skip();
            return Ok(text);
        }
        let start = self.text.len();
        self.push_string()?;
        let text = self.text[start..].into();
        self.text.truncate(start);
        Ok(text)
    }

    /// The last long string's is remembered, since a loop may take that apart letter by letter.
    pub fn character_count(&mut self, text: &Arc<str>) -> usize {
        if text.len() < 256 {
            return text.chars().count();
        } else if !Arc::ptr_eq(text, &self.counted_text.0) {
            self.counted_text = (text.clone(), text.chars().count());
        }
        self.counted_text.1
    }

    /// The literal or variable that comes next.
    #[inline]
    fn ready_string(&mut self) -> Result<Option<&Arc<str>>> {
        Ok(match self.peek()? {
            Token::Text(index) => Some(&self.library.texts[index as usize].value),
            Token::Name(_) | Token::Element if let Value::Text(text) = self.value_ahead() => Some(text),
            _ => None,
        })
    }

    /// Appends the string that comes next to `self.text`.
    fn push_string(&mut self) -> Result<()> {
        if !self.at_string()? {
            return Err(self.expected("a string"));
        }
        let span = self.span;
        match (self.token, self.memory.at(&self.place)) {
            (Token::Text(index), _) => self.text.push_str(&self.library.texts[index as usize].value),
            (Token::Keyword(InputFileName), _) => self.text.push_str(&self.scene.to_string_lossy()),
            (Token::Keyword(name), _) => {
                self.skip();
                self.expect(Token::OpenParen)?;
                self.nested(|p| p.push_function(name, span))?;
                return self.expect(Token::CloseParen);
            }
            (_, Value::Text(text)) => self.text.push_str(text),
            _ => {}
        }
        self.skip();
        Ok(())
    }

    /// Reads the arguments, without their parentheses.
    fn push_function(&mut self, name: Keyword, span: Span) -> Result<()> {
        let start = self.text.len();
        match name {
            Str => {
                let (value, width, precision) =
                    (self.then_comma(Self::float)?, self.then_comma(Self::int)?, self.int()?);
                push_fixed(&mut self.text, value, width, precision);
            }
            Vstr => {
                let size = self.then_comma(Self::int)?.clamp(2, 5) as usize;
                let parts = self.then_comma(|p| p.numeric_or_colour(Reach::SUM))?.parts;
                let (separator, width, precision) =
                    (self.then_comma(Self::string)?, self.then_comma(Self::int)?, self.int()?);
                self.check_string_length(span, separator.len() * (size - 1))?;
                for (index, &part) in parts[..size].iter().enumerate() {
                    self.text.push_str(if index == 0 { "" } else { &separator });
                    push_fixed(&mut self.text, part, width, precision);
                }
            }
            Concat => {
                while self.peek()? != Token::CloseParen {
                    self.then_comma(Self::push_string)?;
                    self.check_string_length(span, self.text.len() - start)?;
                }
            }
            Chr => {
                let code = self.int()?;
                let character = char::from_u32(code as u32)
                    .ok_or_else(|| self.error(span, format_args!("no character has the code {code}")))?;
                self.text.extend((code != 0).then_some(character));
            }
            Substr => {
                let (text, first, length) = (self.then_comma(Self::string)?, self.then_comma(Self::int)?, self.int()?);
                let available = self.character_count(&text);
                let Some(part) = part_of(&text, available, first, length) else {
                    let problem = format_args!(
                        "cannot take {length} characters from position {first} of a string of {available}"
                    );
                    return Err(self.error(span, problem));
                };
                self.text.push_str(part);
            }
            Strlwr => self.push_string().map(|()| self.text[start..].make_ascii_lowercase())?,
            Strupr => self.push_string().map(|()| self.text[start..].make_ascii_uppercase())?,
            _ => self.date_and_time(span).map(|date| self.text.push_str(&date))?,
        }
        Ok(())
    }

    fn check_string_length(&mut self, span: Span, bytes: usize) -> Result<()> {
        if bytes as u64 > self.setup.limits.elements {
            return Err(self.past_limit(span, format_args!("a string of {bytes} bytes"), "elements"));
        }
        if bytes > 1 << 20 { self.check_memory(span, bytes) } else { Ok(()) }
    }

    fn date_and_time(&mut self, span: Span) -> Result<String> {
        let seconds = (self.then_comma(Self::float)? * SECONDS_A_DAY + MILLENNIUM).round();
        let format = if self.at_string()? { self.string()? } else { "%Y-%m-%d %H:%M:%SZ".into() };
        let time =
            chrono::DateTime::from_timestamp(seconds as i64, 0).ok_or_else(|| self.error(span, "this is no date"))?;
        let mut text = String::new();
        write!(text, "{}", time.format_with_items(chrono::format::StrftimeItems::new_lenient(&format)))
            .map_err(|_| self.error(span, format_args!("`{format}` is no date format")))?;
        self.check_string_length(span, text.len())?;
        Ok(text)
    }
}
