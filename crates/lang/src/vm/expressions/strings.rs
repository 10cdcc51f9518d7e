//! String expressions.

use super::{Reach, colour};
use crate::diagnostic::Result;
use crate::numeric::format::push_fixed;
use crate::source::token::{Span, Token};
use crate::state::frame::{MILLENNIUM, SECONDS_A_DAY};
use crate::values::Value;
use crate::vm::{Parser, monitor};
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

/// The literal or variable that comes next.
#[inline]
pub fn ready_string(p: &mut Parser) -> Result<Option<&Arc<str>>> {
    Ok(match p.peek()? {
        Token::Text(index) => Some(&p.job.sources.texts[index as usize].value),
        Token::Name(_) | Token::Element if let Value::Text(text) = p.value_ahead() => Some(text),
        _ => None,
    })
}

/// Appends the string that comes next to `p.cursor.text`.
pub fn push_string(p: &mut Parser) -> Result<()> {
    if !p.at_string()? {
        return Err(p.expected("a string"));
    }
    let span = p.cursor.span;
    match (p.cursor.token, p.frame.variables.at(&p.cursor.place)) {
        (Token::Text(index), _) => p.cursor.text.push_str(&p.job.sources.texts[index as usize].value),
        (Token::Keyword(InputFileName), _) => p.cursor.text.push_str(&p.job.scene.to_string_lossy()),
        (Token::Keyword(name), _) => {
            p.skip();
            p.expect(Token::OpenParen)?;
            p.nested(|p| push_function(p, name, span))?;
            return p.expect(Token::CloseParen);
        }
        (_, Value::Text(text)) => p.cursor.text.push_str(text),
        _ => {}
    }
    p.skip();
    Ok(())
}

/// Reads the arguments, without their parentheses.
fn push_function(p: &mut Parser, name: Keyword, span: Span) -> Result<()> {
    let start = p.cursor.text.len();
    match name {
        Str => {
            let (value, width, precision) = (p.then_comma(Parser::float)?, p.then_comma(Parser::int)?, p.int()?);
            push_fixed(&mut p.cursor.text, value, width, precision);
        }
        Vstr => {
            let size = p.then_comma(Parser::int)?.clamp(2, 5) as usize;
            let parts = p.then_comma(|p| colour::read_any_numeric(p, Reach::SUM))?.parts;
            let (separator, width, precision) = (p.then_comma(Parser::string)?, p.then_comma(Parser::int)?, p.int()?);
            check_string_length(p, span, separator.len() * (size - 1))?;
            for (index, &part) in parts[..size].iter().enumerate() {
                p.cursor.text.push_str(if index == 0 { "" } else { &separator });
                push_fixed(&mut p.cursor.text, part, width, precision);
            }
        }
        Concat => {
            while p.peek()? != Token::CloseParen {
                p.then_comma(push_string)?;
                check_string_length(p, span, p.cursor.text.len() - start)?;
            }
        }
        Chr => {
            let code = p.int()?;
            let character = char::from_u32(code as u32)
                .ok_or_else(|| p.error(span, format_args!("no character has the code {code}")))?;
            p.cursor.text.extend((code != 0).then_some(character));
        }
        Substr => {
            let (text, first, length) = (p.then_comma(Parser::string)?, p.then_comma(Parser::int)?, p.int()?);
            let available = p.cursor.character_count(&text);
            let Some(part) = part_of(&text, available, first, length) else {
                let problem =
                    format_args!("cannot take {length} characters from position {first} of a string of {available}");
                return Err(p.error(span, problem));
            };
            p.cursor.text.push_str(part);
        }
        Strlwr => push_string(p).map(|()| p.cursor.text[start..].make_ascii_lowercase())?,
        Strupr => push_string(p).map(|()| p.cursor.text[start..].make_ascii_uppercase())?,
        _ => date_and_time(p, span).map(|date| p.cursor.text.push_str(&date))?,
    }
    Ok(())
}

fn check_string_length(p: &mut Parser, span: Span, bytes: usize) -> Result<()> {
    if bytes as u64 > p.job.setup.limits.elements {
        return Err(p.past_limit(span, format_args!("a string of {bytes} bytes"), "elements"));
    }
    if bytes > 1 << 20 { monitor::check_memory(p, span, bytes) } else { Ok(()) }
}

fn date_and_time(p: &mut Parser, span: Span) -> Result<String> {
    let seconds = (p.then_comma(Parser::float)? * SECONDS_A_DAY + MILLENNIUM).round();
    let format = if p.at_string()? { p.string()? } else { "%Y-%m-%d %H:%M:%SZ".into() };
    let time = chrono::DateTime::from_timestamp(seconds as i64, 0).ok_or_else(|| p.error(span, "this is no date"))?;
    let mut text = String::new();
    write!(text, "{}", time.format_with_items(chrono::format::StrftimeItems::new_lenient(&format)))
        .map_err(|_| p.error(span, format_args!("`{format}` is no date format")))?;
    check_string_length(p, span, text.len())?;
    Ok(text)
}

/// If a string comes next, which of `names` it is.
pub fn option_among(p: &mut Parser, names: &[&str]) -> Result<Option<usize>> {
    if !p.at_string()? {
        return Ok(None);
    }
    let (span, name) = (p.cursor.span, p.then_comma(Parser::string)?);
    let unknown = || p.error(span, format_args!("expected \"{}\", found \"{name}\"", names.join("\" or \"")));
    names.iter().position(|known| known.eq_ignore_ascii_case(&name)).map(Some).ok_or_else(unknown)
}

/// Whether a keyword starts a string expression.
#[inline]
pub fn is_function(keyword: Keyword) -> bool {
    matches!(keyword, Chr | Concat | Datetime | InputFileName | Str | Strlwr | Strupr | Substr | Vstr)
}
