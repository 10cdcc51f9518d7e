//! String expressions.

use super::Parser;
use super::builtin::{MILLENNIUM, SECONDS_A_DAY};
use super::expression::Reach;
use crate::diagnostic::Result;
use crate::format::fixed;
use crate::keyword::Keyword::{self, Chr, Concat, Datetime, InputFileName, Str, Strlwr, Strupr, Substr, Vstr};
use crate::token::{Span, Token};
use crate::value::Value;
use std::fmt::Write;
use std::sync::Arc;

/// C's `strcmp`: the difference of the first unequal characters.
pub(super) fn difference(a: &str, b: &str) -> f64 {
    let codes = |text| str::chars(text).map(u32::from).chain([0]).map(f64::from);
    codes(a).zip(codes(b)).map(|(a, b)| a - b).find(|difference| *difference != 0.0).unwrap_or(0.0)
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
        if !self.at_string()? {
            return Err(self.expected("a string"));
        }
        let span = self.span;
        let text = match (self.token, self.value_ahead()) {
            (Token::Text(index), _) => self.library.texts[index as usize].value.clone(),
            (Token::Keyword(InputFileName), _) => self.scene.to_string_lossy().into(),
            (Token::Keyword(name), _) => {
                self.skip();
                self.expect(Token::OpenParen)?;
                let text = self.nested(|p| p.string_function(name, span))?;
                self.expect(Token::CloseParen)?;
                return Ok(text.into());
            }
            (_, Value::Text(text)) => text.clone(),
            _ => Arc::default(),
        };
        self.skip();
        Ok(text)
    }

    /// Reads the arguments, without their parentheses.
    fn string_function(&mut self, name: Keyword, span: Span) -> Result<String> {
        match name {
            Str => Ok(fixed(self.then_comma(Self::float)?, self.then_comma(Self::int)?, self.int()?)),
            Vstr => {
                let size = self.then_comma(Self::int)?.clamp(2, 5) as usize;
                let parts = self.then_comma(|p| p.numeric_or_colour(Reach::SUM))?.parts;
                let (separator, width, precision) =
                    (self.then_comma(Self::string)?, self.then_comma(Self::int)?, self.int()?);
                self.check_string_length(span, separator.len() * (size - 1))?;
                Ok(parts.map(|part| fixed(part, width, precision))[..size].join(&separator))
            }
            Concat => {
                let mut text = String::new();
                while self.peek()? != Token::CloseParen {
                    let part = self.then_comma(Self::string)?;
                    self.check_string_length(span, text.len() + part.len())?;
                    text.push_str(&part);
                }
                Ok(text)
            }
            Chr => match self.int()? {
                0 => Ok(String::new()),
                code => char::from_u32(code as u32)
                    .map(String::from)
                    .ok_or_else(|| self.error(span, format_args!("no character has the code {code}"))),
            },
            Substr => {
                let (text, first, length) = (self.then_comma(Self::string)?, self.then_comma(Self::int)?, self.int()?);
                let available = text.chars().count() as i64;
                if first < 0 || length < 0 || i64::from(first) + i64::from(length) - 1 > available {
                    let problem = format_args!(
                        "cannot take {length} characters from position {first} of a string of {available}"
                    );
                    return Err(self.error(span, problem));
                }
                Ok(text.chars().skip((first as usize).wrapping_sub(1)).take(length as usize).collect())
            }
            Strlwr => Ok(self.string()?.to_ascii_lowercase()),
            Strupr => Ok(self.string()?.to_ascii_uppercase()),
            _ => self.date_and_time(span),
        }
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
        write!(text, "{}", time.format(&format))
            .map_err(|_| self.error(span, format_args!("`{format}` is no date format")))?;
        self.check_string_length(span, text.len())?;
        Ok(text)
    }
}
