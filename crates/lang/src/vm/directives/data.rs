//! The literals of a data file, as `#read` takes them.

use crate::diagnostic::{Diagnostic, Result};
use crate::numeric::Numeric;
use crate::source::{Span, Token};
use crate::values::Value;
use crate::vm::Vm;

/// Whether the token after a value in a data file is a separator.
pub fn is_separator(vm: &Vm, at: u32) -> Result<bool> {
    let token = |offset: i32| vm.job.sources.token(at.wrapping_add_signed(offset));
    let may_be_decimal = |first: i32| {
        matches!([first, first + 1, first + 2].map(token), [Token::Number(_), Token::Comma, Token::Number(_)])
    };
    match token(0) {
        Token::Semicolon if may_be_decimal(-3) || may_be_decimal(1 + i32::from(token(1) == Token::Minus)) => {
            Err(data_error(vm, at, "beside this `;`, a comma may be a decimal comma or part two numbers")
                .with_help("write decimals with a point, and use one kind of separator"))
        }
        separator => Ok(matches!(separator, Token::Comma | Token::Semicolon)),
    }
}

/// Reads the literal at `at` in a data file, and moves `at` past it. Returns `None` at the file's end.
pub fn read_datum(vm: &Vm, at: &mut u32) -> Result<Option<Value>> {
    let value = match vm.job.sources.token(*at) {
        Token::EndOfFile => return Ok(None),
        Token::Text(index) => Value::Text(vm.job.sources.texts[index as usize].value.clone()),
        Token::Vector { size, first } => vm.job.sources.numerals.vector(size, first).into(),
        Token::Less => {
            *at += 1;
            let mut vector = Numeric { parts: [0.0; 5], size: 0 };
            while vector.size < 2 || (vector.size < 5 && vm.job.sources.token(*at) != Token::Greater) {
                vector.parts[vector.size] = signed_number(vm, at)?;
                vector.size += 1;
                *at += u32::from(vm.job.sources.token(*at) == Token::Comma);
            }
            if vm.job.sources.token(*at) != Token::Greater {
                return Err(bad_datum(vm, *at));
            }
            vector.into()
        }
        _ => return Ok(Some(Value::Float(signed_number(vm, at)?))),
    };
    *at += 1;
    Ok(Some(value))
}

fn signed_number(vm: &Vm, at: &mut u32) -> Result<f64> {
    let sign = vm.job.sources.token(*at);
    if let Token::Plus | Token::Minus = sign {
        if vm.job.sources.source(Span(*at)).notes.joining_sign == Some(Span(*at)) {
            let error = data_error(vm, *at, "this sign comes straight after a number, so its meaning is unclear");
            return Err(error.with_help("put a comma between numbers, and double quotes round a date"));
        }
        *at += 1;
    }
    let Token::Number(index) = vm.job.sources.token(*at) else { return Err(bad_datum(vm, *at)) };
    *at += 1;
    Ok(if sign == Token::Minus { -vm.job.number(index) } else { vm.job.number(index) })
}

fn bad_datum(vm: &Vm, at: u32) -> Box<Diagnostic> {
    let rule = "a data file holds only numbers, vectors and strings, with commas between them";
    match vm.job.sources.token(at) {
        Token::Comma | Token::Semicolon => data_error(vm, at, "a value is missing before this separator"),
        Token::Word(_) | Token::Keyword(_) => {
            data_error(vm, at, rule).with_help("text needs double quotes, and `#` or `//` makes a heading a comment")
        }
        Token::Directive(..) => data_error(vm, at, rule)
            .with_help("a spreadsheet writes `#` in a cell that has no value, and a comment needs a blank after it"),
        _ => data_error(vm, at, rule),
    }
}

fn data_error(vm: &Vm, at: u32, problem: &str) -> Box<Diagnostic> {
    vm.error(Span(at), problem).with_note("it is being read here", vm.job.sources.locate(vm.cursor.span))
}
