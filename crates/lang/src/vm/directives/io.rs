//! Messages, and the files that a scene opens itself.

use super::{data, declare};
use crate::diagnostic::{Diagnostic, Result};
use crate::numeric::format::general;
use crate::output::recording::Purpose;
use crate::setup::Message;
use crate::source::{Directive, Keyword, Span, Token};
use crate::state::reuse::Event;
use crate::values::{Slot, Value};
use crate::vm::expressions::{Mode, colour};
use crate::vm::{Vm, load, places, record, tokens};
use std::sync::Arc;

/// Returns the size in bytes of a word such as `sint16be`, whether it is signed, and whether it is big-endian.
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

pub fn run_message(vm: &mut Vm, directive: Directive, span: Span) -> Result<()> {
    let text = vm.string()?;
    match directive {
        Directive::Error => return Err(vm.error(span, text.trim())),
        Directive::Warning => vm.warn_with_text(span, text.trim()),
        _ => debug(vm, text),
    }
    Ok(())
}

pub fn debug(vm: &mut Vm, text: Arc<str>) {
    (vm.job.setup.sink)(Message::Debug(&text));
    vm.frame.log(|| Event::Debug(text));
}

pub fn open_file(vm: &mut Vm) -> Result<()> {
    let handle = Slot::global(tokens::new_name(vm)?);
    let file = vm.file_name()?;
    release(vm, handle)?;
    let value = match vm.peek_keyword()? {
        Some(Keyword::Read) => Value::Input(load::data_named(vm, &file)?),
        Some(mode @ (Keyword::Write | Keyword::Append)) => {
            before_writing(vm);
            if vm.job.assets.files.outputs.is_provisional {
                record::unsupported(
                    vm,
                    file.span,
                    "a file that is written outside the shots of a film with transitions",
                );
            }
            let opened = vm.job.assets.files.open_output(&file.name, mode == Keyword::Append);
            Value::Output(
                opened.map_err(|why| vm.error(file.span, format_args!("cannot write `{}`: {why}", file.name)))?,
            )
        }
        _ => return Err(vm.expected("`read`, `write` or `append`")),
    };
    match vm.cursor.token {
        Token::Keyword(Keyword::Write) => record::file_purpose(vm, Purpose::Write),
        Token::Keyword(Keyword::Append) => record::file_purpose(vm, Purpose::Append),
        _ => record::opened(vm, handle, &file),
    }
    vm.skip();
    vm.frame.variables.write(handle, value);
    Ok(())
}

pub fn close_file(vm: &mut Vm) -> Result<()> {
    let handle = places::read_place(vm, false)?.slot;
    release(vm, handle)
}

/// Closes the file, if the slot holds one.
fn release(vm: &mut Vm, handle: Slot) -> Result<()> {
    match *vm.frame.variables.read(handle) {
        Value::Output(number) => {
            before_writing(vm);
            vm.job.assets.files.outputs.close(number);
        }
        Value::Input(_) => {}
        _ => return Ok(()),
    }
    vm.frame.variables.write(handle, Value::Unset);
    Ok(())
}

fn before_writing(vm: &mut Vm) {
    vm.frame.regions.mark_impure();
    vm.job.assets.forget_lookups();
}

fn cannot_write(vm: &Vm, why: std::io::Error) -> Box<Diagnostic> {
    vm.error(vm.cursor.span, format_args!("cannot write to the file: {why}"))
}

pub fn read_file(vm: &mut Vm) -> Result<()> {
    vm.expect(Token::OpenParen)?;
    let Some(&Value::Input(Span(mut at))) = vm.peek_value()? else {
        return Err(vm.expected("a file that is open for reading"));
    };
    let handle = vm.cursor.place.slot;
    vm.skip();
    loop {
        if vm.peek_raw()? == Token::Comma {
            vm.skip();
        }
        if vm.peek_raw()? == Token::CloseParen {
            break;
        }
        let (span, target) = (vm.cursor.span, declare::read_target(vm, false)?);
        if let Some(value) = data::read_datum(vm, &mut at)? {
            // After a final comma, it takes one more `#read` to find the end.
            let is_at_end = vm.job.sources.token(at) == Token::EndOfFile;
            record::datum(vm, handle, &value, is_at_end);
            if !target.is_whole() && !vm.frame.variables.at(&target).is_set() {
                record::unsupported(vm, span, "`#read` into an element that has no value yet");
            }
            places::store(vm, &target, value, span)?;
            at += u32::from(data::is_separator(vm, at)?);
            vm.frame.variables.write(handle, if is_at_end { Value::Unset } else { Value::Input(Span(at)) });
        } else {
            if !vm.frame.variables.at(&target).is_set() {
                vm.warn(span, "the data file has ended, so this gets no value");
            }
            vm.frame.variables.write(handle, Value::Unset);
        }
    }
    vm.skip();
    Ok(())
}

pub fn write_file(vm: &mut Vm) -> Result<()> {
    vm.expect(Token::OpenParen)?;
    let number = vm.identifier(|value| if let Value::Output(number) = value { Some(*number) } else { None })?;
    let number = number.ok_or_else(|| vm.expected("a file that is open for writing"))?;
    vm.comma()?;
    while !vm.accept(Token::CloseParen)? {
        let bytes = vm.then_comma(item_to_write)?;
        before_writing(vm);
        vm.job.assets.files.outputs.write(number, &bytes).map_err(|why| cannot_write(vm, why))?;
        if vm.job.assets.files.outputs.bytes >> 20 >= vm.job.setup.limits.file {
            return Err(vm.past_limit(vm.cursor.span, "the number of megabytes that the scene has written", "file"));
        }
    }
    Ok(())
}

fn item_to_write(vm: &mut Vm) -> Result<Vec<u8>> {
    if vm.at_string()? {
        return Ok(vm.string()?.as_bytes().to_vec());
    }
    let word = vm.peek_keyword()?.and_then(binary_word);
    if word.is_some() {
        vm.skip();
    }
    let value = colour::read_any_numeric(vm, Mode::SUM)?;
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
