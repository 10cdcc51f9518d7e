//! String expressions.

use super::{Mode, colour};
use crate::diagnostic::Result;
use crate::numeric::format::push_fixed;
use crate::source::{LongText, Span, Text, Token};
use crate::state::frame::{MILLENNIUM, SECONDS_A_DAY};
use crate::values::Value;
use crate::vm::{Vm, monitor, record};
use kinora_syntax::keyword::Keyword::{self, Chr, Concat, Datetime, InputFileName, Str, Strlwr, Strupr, Substr, Vstr};
use std::fmt::Write;
use std::sync::Arc;

/// A string of more bytes than this is checked against the memory limit.
const LONG_STRING: usize = 1 << 20;
/// POV-Ray cuts the result of `str` short after this many bytes.
const POVRAY_MAX_DIGITS: usize = 254;
/// POV-Ray refuses a `datetime` of more bytes than this.
const POVRAY_MAX_DATE: usize = 199;

/// Returns the difference of the first unequal characters, as C's `strcmp` does.
pub fn difference(a: &str, b: &str) -> f64 {
    let codes = |text| str::chars(text).map(u32::from).chain([0]).map(f64::from);
    codes(a).zip(codes(b)).map(|(a, b)| a - b).find(|difference| *difference != 0.0).unwrap_or(0.0)
}

/// Cuts a part from a text. `first` counts its characters from 1, and from 0 there is nothing to take.
fn part_of(text: &Text, first: i32, length: i32) -> Option<&str> {
    let (first, length) = (usize::try_from(first).ok()?, usize::try_from(length).ok()?);
    let end = (first + length).saturating_sub(1);
    text.part(first.checked_sub(1).unwrap_or(end)..end)
}

/// Returns the literal or variable that comes next.
#[inline]
pub fn ready_string(vm: &mut Vm) -> Result<Option<&Text>> {
    Ok(match vm.peek()? {
        Token::Text(index) => Some(&vm.job.sources.texts[index as usize].value),
        Token::Name(_) | Token::Element if let Value::Text(text) = vm.value_ahead() => Some(text),
        _ => None,
    })
}

/// Appends the string that comes next to `vm.cursor.text`.
pub fn push_string(vm: &mut Vm) -> Result<()> {
    if !vm.at_string()? {
        return Err(vm.expected("a string"));
    }
    let span = vm.cursor.span;
    match (vm.cursor.token, vm.frame.variables.at(&vm.cursor.place)) {
        (Token::Text(index), _) => vm.cursor.text.push_str(&vm.job.sources.texts[index as usize].value),
        (Token::Keyword(InputFileName), _) => vm.cursor.text.push_str(&vm.job.scene.to_string_lossy()),
        (Token::Keyword(name), _) => {
            vm.skip();
            vm.expect(Token::OpenParen)?;
            vm.nested(|vm| push_function(vm, name, span))?;
            return vm.expect(Token::CloseParen);
        }
        (_, Value::Text(text)) => vm.cursor.text.push_str(text),
        _ => {}
    }
    vm.skip();
    Ok(())
}

/// Reads a string function's arguments, without their parentheses, and appends its result to `vm.cursor.text`.
fn push_function(vm: &mut Vm, name: Keyword, span: Span) -> Result<()> {
    let start = vm.cursor.text.len();
    match name {
        Str => {
            let (value, width, precision) = (vm.then_comma(Vm::float)?, vm.then_comma(Vm::int)?, vm.int()?);
            push_fixed(&mut vm.cursor.text, value, width, precision);
            if vm.cursor.text.len() - start > POVRAY_MAX_DIGITS {
                record::unsupported(vm, span, format_args!("a `str` of more than {POVRAY_MAX_DIGITS} characters"));
            }
        }
        Vstr => {
            let size = vm.then_comma(Vm::int)?.clamp(2, 5) as usize;
            let parts = vm.then_comma(|vm| colour::read_any_numeric(vm, Mode::SUM))?.parts;
            let (separator, width, precision) = (vm.then_comma(Vm::string)?, vm.then_comma(Vm::int)?, vm.int()?);
            check_string_length(vm, span, 0, separator.len() * (size - 1))?;
            for (index, &part) in parts[..size].iter().enumerate() {
                vm.cursor.text.push_str(if index == 0 { "" } else { &separator });
                push_fixed(&mut vm.cursor.text, part, width, precision);
            }
        }
        Concat => push_operands(vm, span, 0)?,
        Chr => {
            let code = vm.int()?;
            let character = char::from_u32(code as u32)
                .ok_or_else(|| vm.error(span, format_args!("no character has the code {code}")))?;
            if code > 0xffff {
                record::unsupported(vm, span, "a `chr` above 65535");
            }
            if code != 0 {
                vm.cursor.text.push(character);
            }
        }
        Substr => {
            let (text, first, length) = (vm.then_comma(Vm::text)?, vm.then_comma(Vm::int)?, vm.int()?);
            let Some(part) = part_of(&text, first, length) else {
                let available = text.character_count();
                let problem =
                    format_args!("cannot take {length} characters from position {first} of a string of {available}");
                return Err(vm.error(span, problem));
            };
            vm.cursor.text.push_str(part);
        }
        Strlwr => push_string(vm).map(|()| vm.cursor.text[start..].make_ascii_lowercase())?,
        Strupr => push_string(vm).map(|()| vm.cursor.text[start..].make_ascii_uppercase())?,
        _ => date_and_time(vm, span).map(|date| vm.cursor.text.push_str(&date))?,
    }
    Ok(())
}

/// Appends the remaining operands of a `concat`, which follow so many bytes that are kept elsewhere.
fn push_operands(vm: &mut Vm, span: Span, bytes_before: usize) -> Result<()> {
    let start = vm.cursor.text.len();
    while vm.peek()? != Token::CloseParen {
        vm.then_comma(push_string)?;
        check_string_length(vm, span, bytes_before, vm.cursor.text.len() - start)?;
    }
    Ok(())
}

/// Reads the `concat` that has been peeked. Returns its first operand, if that is a long variable or literal, and the
/// rest joined.
pub fn concat_in_two(vm: &mut Vm) -> Result<(Option<Arc<LongText>>, Text)> {
    let (span, start) = (vm.cursor.span, vm.cursor.text.len());
    vm.skip();
    vm.expect(Token::OpenParen)?;
    let head = vm.nested(|vm| {
        let Some(Text::Long(head)) = ready_string(vm)?.cloned() else {
            return push_operands(vm, span, 0).map(|()| None);
        };
        vm.skip();
        vm.comma()?;
        push_operands(vm, span, head.byte_count()).map(|()| Some(head))
    })?;
    vm.expect(Token::CloseParen)?;
    Ok((head, take_text(vm, start)))
}

/// Removes the string that was put together from `start` on in `vm.cursor.text`.
pub fn take_text(vm: &mut Vm, start: usize) -> Text {
    let text = vm.cursor.text[start..].into();
    vm.cursor.text.truncate(start);
    text
}

/// Checks a string that has `kept` bytes in memory already, and `new` more.
fn check_string_length(vm: &mut Vm, span: Span, kept: usize, new: usize) -> Result<()> {
    let bytes = kept + new;
    if bytes as u64 > vm.job.setup.limits.elements {
        return Err(vm.past_limit(span, format_args!("a string of {bytes} bytes"), "elements"));
    }
    if new > LONG_STRING { monitor::check_memory(vm, span, new) } else { Ok(()) }
}

fn date_and_time(vm: &mut Vm, span: Span) -> Result<String> {
    let seconds = (vm.then_comma(Vm::float)? * SECONDS_A_DAY + MILLENNIUM).round();
    let format = if vm.at_string()? { vm.string()? } else { "%Y-%m-%d %H:%M:%SZ".into() };
    let time = chrono::DateTime::from_timestamp(seconds as i64, 0).ok_or_else(|| vm.error(span, "this is no date"))?;
    let mut text = String::new();
    write!(text, "{}", time.format_with_items(chrono::format::StrftimeItems::new_lenient(&format)))
        .map_err(|_| vm.error(span, format_args!("`{format}` is no date format")))?;
    check_string_length(vm, span, 0, text.len())?;
    if text.len() > POVRAY_MAX_DATE {
        record::unsupported(vm, span, format_args!("a `datetime` of more than {POVRAY_MAX_DATE} characters"));
    }
    Ok(text)
}

/// Reads a string if one comes next, and returns its position among `names`.
pub fn option_among(vm: &mut Vm, names: &[&str]) -> Result<Option<usize>> {
    if !vm.at_string()? {
        return Ok(None);
    }
    let (span, name) = (vm.cursor.span, vm.then_comma(Vm::string)?);
    let unknown = || vm.error(span, format_args!("expected \"{}\", found \"{name}\"", names.join("\" or \"")));
    names.iter().position(|known| known.eq_ignore_ascii_case(&name)).map(Some).ok_or_else(unknown)
}

/// Whether a keyword starts a string expression.
#[inline]
pub fn is_function(keyword: Keyword) -> bool {
    matches!(keyword, Chr | Concat | Datetime | InputFileName | Str | Strlwr | Strupr | Substr | Vstr)
}
