//! The literals of a data file, as `#read` takes them.

use crate::diagnostic::{Diagnostic, Result};
use crate::numeric::Numeric;
use crate::source::token::{Span, Token};
use crate::values::Value;
use crate::vm::Parser;

/// Of the token after a value in a data file.
pub fn is_separator(p: &Parser, at: u32) -> Result<bool> {
    let token = |offset: i32| p.job.sources.token(at.wrapping_add_signed(offset));
    let may_be_decimal = |first: i32| {
        matches!([first, first + 1, first + 2].map(token), [Token::Number(_), Token::Comma, Token::Number(_)])
    };
    match token(0) {
        Token::Semicolon if may_be_decimal(-3) || may_be_decimal(1 + i32::from(token(1) == Token::Minus)) => {
            Err(data_error(p, at, "beside this `;`, a comma may be a decimal comma or part two numbers")
                .with_help("write decimals with a point, and use one kind of separator"))
        }
        separator => Ok(matches!(separator, Token::Comma | Token::Semicolon)),
    }
}

/// The literal at `at` in a data file, which it moves past. `None` at the end.
pub fn read_datum(p: &Parser, at: &mut u32) -> Result<Option<Value>> {
    let value = match p.job.sources.token(*at) {
        Token::EndOfFile => return Ok(None),
        Token::Text(index) => Value::Text(p.job.sources.texts[index as usize].value.clone()),
        Token::Vector { size, first } => p.job.sources.numerals.vector(size, first).into(),
        Token::Less => {
            *at += 1;
            let mut vector = Numeric { parts: [0.0; 5], size: 0 };
            while vector.size < 2 || (vector.size < 5 && p.job.sources.token(*at) != Token::Greater) {
                vector.parts[vector.size] = signed_number(p, at)?;
                vector.size += 1;
                *at += u32::from(p.job.sources.token(*at) == Token::Comma);
            }
            if p.job.sources.token(*at) != Token::Greater {
                return Err(bad_datum(p, *at));
            }
            vector.into()
        }
        _ => return Ok(Some(Value::Float(signed_number(p, at)?))),
    };
    *at += 1;
    Ok(Some(value))
}

fn signed_number(p: &Parser, at: &mut u32) -> Result<f64> {
    let sign = p.job.sources.token(*at);
    if let Token::Plus | Token::Minus = sign {
        if p.job.sources.source(Span(*at)).findings.joining_sign == Some(Span(*at)) {
            let error = data_error(p, *at, "this sign comes straight after a number, so its meaning is unclear");
            return Err(error.with_help("put a comma between numbers, and double quotes round a date"));
        }
        *at += 1;
    }
    let Token::Number(index) = p.job.sources.token(*at) else { return Err(bad_datum(p, *at)) };
    *at += 1;
    Ok(if sign == Token::Minus { -p.job.number(index) } else { p.job.number(index) })
}

fn bad_datum(p: &Parser, at: u32) -> Box<Diagnostic> {
    let rule = "a data file holds only numbers, vectors and strings, with commas between them";
    match p.job.sources.token(at) {
        Token::Comma | Token::Semicolon => data_error(p, at, "a value is missing before this separator"),
        Token::Word(_) | Token::Keyword(_) => {
            data_error(p, at, rule).with_help("text needs double quotes, and `#` or `//` makes a heading a comment")
        }
        Token::Directive(..) => data_error(p, at, rule)
            .with_help("a spreadsheet writes `#` in a cell that has no value, and a comment needs a blank after it"),
        _ => data_error(p, at, rule),
    }
}

fn data_error(p: &Parser, at: u32, problem: &str) -> Box<Diagnostic> {
    p.error(Span(at), problem).with_note("it is being read here", p.job.sources.locate(p.cursor.span))
}
