//! Values of any kind, as declarations, macro arguments and array elements hold them.

use super::colour::{self, starts_colour};
use super::{Reach, calls, containers, formulas};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::{Symbol, Token};
use crate::values::Value;
use crate::vm::{Grammar, Parser, record};
use kinora_syntax::keyword::Keyword;

/// Takes a name or element that has no value.
pub fn accept_unset(p: &mut Parser) -> Result<bool> {
    let is_unset = matches!(p.peek()?, Token::Name(_) | Token::Element)
        && !p.value_ahead().is_set()
        && !p.at_number()?
        && !p.at_own_value()?
        && p.cursor.token != Token::Name(Symbol::DICTIONARY);
    if is_unset {
        p.skip();
    }
    Ok(is_unset)
}

/// Whether a number or colour comes next for certain. A function's name may be a call or the function itself.
#[inline(always)]
fn at_plain_numeric(p: &mut Parser) -> Result<bool> {
    if p.word_value().is_some_and(Value::is_numeric) {
        return Ok(true);
    }
    Ok(match p.peek()? {
        Token::Name(_) | Token::Element if p.value_ahead().is_set() => p.value_ahead().is_numeric(),
        token => p.at_number()? || starts_colour(token),
    })
}

/// False, with the next token peeked, if no number or colour comes next for certain. `take` is inlined into each
/// branch, so that a formula's result stays in the processor's registers.
#[inline(always)]
pub fn take_numeric(
    p: &mut Parser,
    reach: Reach,
    take: impl FnOnce(&mut Parser, &Numeric) -> Result<()>,
) -> Result<bool> {
    record::start_of_value(p)?;
    let mut value;
    match formulas::by_formula(p, reach.demand(0)) {
        Some(result) if result.size < 5 => return take(p, &result).map(|()| true),
        Some(colour) => {
            value = colour;
            colour::colour_components(p, &mut value, reach)?;
        }
        None if at_plain_numeric(p)? => {
            value = Numeric::ZERO;
            colour::read_peeked_numeric(p, &mut value, reach)?;
        }
        None => return Ok(false),
    }
    take(p, &value).map(|()| true)
}

#[inline(always)]
pub fn read_numeric(p: &mut Parser, value: &mut Value, reach: Reach) -> Result<bool> {
    take_numeric(
        p,
        reach,
        #[inline(always)]
        |_, numeric| {
            value.set_numeric(numeric);
            Ok(())
        },
    )
}

/// Any value. An expression goes as far as `reach` lets it.
pub fn read_value(p: &mut Parser, reach: Reach) -> Result<Value> {
    let mut value = Value::Unset;
    if read_numeric(p, &mut value, reach)? { Ok(value) } else { identifier_or_literal(p, reach) }
}

pub fn identifier_or_literal(p: &mut Parser, reach: Reach) -> Result<Value> {
    if p.peek_value()?.is_some() { value_from_identifier(p, reach) } else { other_value(p) }
}

/// A copy of the identifier ahead, unless it turns out to be a function or spline that is being called.
fn value_from_identifier(p: &mut Parser, reach: Reach) -> Result<Value> {
    let value = p.value_ahead().clone();
    p.skip();
    if matches!(value, Value::Function(_) | Value::Spline(_)) && p.peek_held()? == Token::OpenParen {
        let mut result = calls::call(p, &value)?;
        colour::continue_value(p, &mut result, reach)?;
        return Ok(result.into());
    }
    Ok(value)
}

fn other_value(p: &mut Parser) -> Result<Value> {
    if p.at_string()? {
        return Ok(Value::Text(p.string()?));
    }
    match p.cursor.token {
        Token::Keyword(Keyword::Array) => p.nested(containers::read_array),
        Token::Name(Symbol::DICTIONARY) => {
            record::newer_word(p, p.cursor.span);
            p.nested(containers::read_dictionary)
        }
        _ => p.block_value()?.ok_or_else(|| p.expected("a value")),
    }
}
