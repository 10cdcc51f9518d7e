//! Messages, and the files that a scene opens itself.

use super::{data, declare};
use crate::diagnostic::{Diagnostic, Result};
use crate::numeric::format::general;
use crate::output::recording::Purpose;
use crate::setup::Message;
use crate::source::token::{Directive, Span, Token};
use crate::state::reuse::Event;
use crate::values::Value;
use crate::values::variables::Slot;
use crate::vm::expressions::{Reach, colour};
use crate::vm::{Parser, load, places, record, tokens};
use kinora_syntax::keyword::Keyword;
use std::sync::Arc;

/// The size in bytes, whether signed and whether big-endian.
fn binary_word(keyword: Keyword) -> Option<(usize, bool, bool)> {
    Some(match keyword {
        Keyword::Uint8 => (1, false, false),
        Keyword::Sint8 => (1, true, false),
        Keyword::Uint16be => (2, false, true),
        Keyword::Uint16le => (2, false, false),
        Keyword::Sint16be => (2, true, true),
        Keyword::Sint16le => (2, true, false),
        Keyword::Sint32be => (4, true, true),
        Keyword::Sint32le => (4, true, false),
        _ => return None,
    })
}

pub fn run_message(p: &mut Parser, directive: Directive, span: Span) -> Result<()> {
    let text = p.string()?;
    match directive {
        Directive::Error => return Err(p.error(span, text.trim())),
        Directive::Warning => p.warn_with_text(span, text.trim()),
        _ => debug(p, text),
    }
    Ok(())
}

pub fn debug(p: &mut Parser, text: Arc<str>) {
    (p.job.setup.sink)(Message::Debug(&text));
    p.frame.log(|| Event::Debug(text));
}

pub fn open_file(p: &mut Parser) -> Result<()> {
    let handle = Slot::global(tokens::new_name(p)?);
    let file = p.file_name()?;
    release(p, handle)?;
    let value = match p.peek_keyword()? {
        Some(Keyword::Read) => Value::Input(load::data_named(p, &file)?),
        Some(mode @ (Keyword::Write | Keyword::Append)) => {
            before_writing(p);
            let opened = p.job.assets.files.open_output(&file.name, mode == Keyword::Append);
            Value::Output(
                opened.map_err(|why| p.error(file.span, format_args!("cannot write `{}`: {why}", file.name)))?,
            )
        }
        _ => return Err(p.expected("`read`, `write` or `append`")),
    };
    match p.cursor.token {
        Token::Keyword(Keyword::Write) => record::file_purpose(p, Purpose::Write),
        Token::Keyword(Keyword::Append) => record::file_purpose(p, Purpose::Append),
        _ => record::opened(p, handle, &file),
    }
    p.skip();
    p.frame.variables.write(handle, value);
    Ok(())
}

pub fn close_file(p: &mut Parser) -> Result<()> {
    let handle = places::read_place(p, false)?.slot;
    release(p, handle)
}

/// Closes the file, if the slot holds one.
fn release(p: &mut Parser, handle: Slot) -> Result<()> {
    match *p.frame.variables.read(handle) {
        Value::Output(number) => {
            before_writing(p);
            p.job.assets.files.outputs.close(number);
        }
        Value::Input(_) => {}
        _ => return Ok(()),
    }
    p.frame.variables.write(handle, Value::Unset);
    Ok(())
}

fn before_writing(p: &mut Parser) {
    p.frame.regions.spoil();
    p.job.assets.forget_lookups();
}

fn cannot_write(p: &Parser, why: std::io::Error) -> Box<Diagnostic> {
    p.error(p.cursor.span, format_args!("cannot write to the file: {why}"))
}

pub fn read_file(p: &mut Parser) -> Result<()> {
    p.expect(Token::OpenParen)?;
    let Some(&Value::Input(Span(mut at))) = p.peek_value()? else {
        return Err(p.expected("a file that is open for reading"));
    };
    let handle = p.cursor.place.slot;
    p.skip();
    loop {
        if p.peek_held()? == Token::Comma {
            p.skip();
        }
        if p.peek_held()? == Token::CloseParen {
            break;
        }
        let (span, target) = (p.cursor.span, declare::read_target(p, false)?);
        if let Some(value) = data::read_datum(p, &mut at)? {
            // After a final comma, it takes one more `#read` to find the end.
            let is_at_end = p.job.sources.token(at) == Token::EndOfFile;
            record::datum(p, handle, &value, is_at_end);
            if !target.is_whole() && !p.frame.variables.at(&target).is_set() {
                record::unsupported(p, span, "`#read` into an element that has no value yet");
            }
            places::store(p, &target, value, span)?;
            at += u32::from(data::is_separator(p, at)?);
            p.frame.variables.write(handle, if is_at_end { Value::Unset } else { Value::Input(Span(at)) });
        } else {
            if !p.frame.variables.at(&target).is_set() {
                p.warn(span, "the data file has ended, so this gets no value");
            }
            p.frame.variables.write(handle, Value::Unset);
        }
    }
    p.skip();
    Ok(())
}

pub fn write_file(p: &mut Parser) -> Result<()> {
    p.expect(Token::OpenParen)?;
    let number = p.identifier(|value| if let Value::Output(number) = value { Some(*number) } else { None })?;
    let number = number.ok_or_else(|| p.expected("a file that is open for writing"))?;
    p.comma()?;
    while !p.accept(Token::CloseParen)? {
        let bytes = p.then_comma(item_to_write)?;
        before_writing(p);
        p.job.assets.files.outputs.write(number, &bytes).map_err(|why| cannot_write(p, why))?;
        if p.job.assets.files.outputs.bytes >> 20 >= p.job.setup.limits.file {
            return Err(p.past_limit(p.cursor.span, "the number of megabytes that the scene has written", "file"));
        }
    }
    Ok(())
}

fn item_to_write(p: &mut Parser) -> Result<Vec<u8>> {
    if p.at_string()? {
        return Ok(p.string()?.as_bytes().to_vec());
    }
    let word = p.peek_keyword()?.and_then(binary_word);
    if word.is_some() {
        p.skip();
    }
    let value = colour::read_any_numeric(p, Reach::SUM)?;
    let parts = value.parts[..value.size].iter();
    let Some((size, is_signed, is_big_endian)) = word else {
        let text = parts.map(|&part| general(part)).collect::<Vec<_>>().join(",");
        return Ok(if value.size == 1 { text } else { format!("<{text}> ") }.into_bytes());
    };
    let range = 1i64 << (8 * size);
    let least = if is_signed { -range / 2 } else { 0 };
    let encode = |part: &f64| {
        let mut bytes = ((part + 0.5).floor() as i64).clamp(least, least + range - 1).to_le_bytes();
        if is_big_endian {
            bytes[..size].reverse();
        }
        bytes.into_iter().take(size)
    };
    Ok(parts.flat_map(encode).collect())
}
