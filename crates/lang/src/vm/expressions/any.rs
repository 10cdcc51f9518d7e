//! Values of any kind, as declarations, macro arguments and array elements hold them.

use super::colour::{self, starts_colour};
use super::{Mode, calls, containers, formulas};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::{Keyword, Symbol, Token};
use crate::values::Value;
use crate::vm::{Grammar, Vm, record};

/// Takes a name or element that has no value.
pub fn accept_unset(vm: &mut Vm) -> Result<bool> {
    let is_unset = matches!(vm.peek()?, Token::Name(_) | Token::Element)
        && !vm.value_ahead().is_set()
        && !vm.at_number()?
        && !vm.at_own_value()?
        && vm.cursor.token != Token::Name(Symbol::DICTIONARY);
    if is_unset {
        vm.skip();
    }
    Ok(is_unset)
}

/// Whether a number or colour comes next for certain. A function's name may be a call or the function itself.
#[inline(always)]
fn at_plain_numeric(vm: &mut Vm) -> Result<bool> {
    if vm.word_value().is_some_and(Value::is_numeric) {
        return Ok(true);
    }
    Ok(match vm.peek()? {
        Token::Name(_) | Token::Element if vm.value_ahead().is_set() => vm.value_ahead().is_numeric(),
        token => vm.at_number()? || starts_colour(token),
    })
}

/// Reads a number or colour and hands it to `take`. Returns false, with the next token peeked, if none comes for
/// certain. `take` is inlined into each branch, so that a formula's result stays in the processor's registers.
#[inline(always)]
pub fn take_numeric(vm: &mut Vm, mode: Mode, take: impl FnOnce(&mut Vm, &Numeric) -> Result<()>) -> Result<bool> {
    record::start_of_value(vm)?;
    let mut value;
    match formulas::by_formula(vm, mode.expectation(0)) {
        Some(result) if result.size < 5 => return take(vm, &result).map(|()| true),
        Some(colour) => {
            value = colour;
            colour::colour_components(vm, &mut value, mode)?;
        }
        None if at_plain_numeric(vm)? => {
            value = Numeric::ZERO;
            colour::read_peeked_numeric(vm, &mut value, mode)?;
        }
        None => return Ok(false),
    }
    take(vm, &value).map(|()| true)
}

#[inline(always)]
pub fn read_numeric(vm: &mut Vm, value: &mut Value, mode: Mode) -> Result<bool> {
    take_numeric(
        vm,
        mode,
        #[inline(always)]
        |_, numeric| {
            value.set_numeric(numeric);
            Ok(())
        },
    )
}

/// Reads any value. An expression goes as far as `mode` lets it.
pub fn read_value(vm: &mut Vm, mode: Mode) -> Result<Value> {
    let mut value = Value::Unset;
    if read_numeric(vm, &mut value, mode)? { Ok(value) } else { identifier_or_literal(vm, mode) }
}

pub fn identifier_or_literal(vm: &mut Vm, mode: Mode) -> Result<Value> {
    if vm.peek_value()?.is_some() { value_from_identifier(vm, mode) } else { other_value(vm) }
}

/// Copies the identifier ahead, unless it turns out to be a function or spline that is being called.
fn value_from_identifier(vm: &mut Vm, mode: Mode) -> Result<Value> {
    let value = vm.value_ahead().clone();
    if matches!(value, Value::Unavailable(_)) {
        return Err(vm.expected("a value"));
    }
    vm.skip();
    if matches!(value, Value::Function(_) | Value::Spline(_)) && vm.peek_raw()? == Token::OpenParen {
        let mut result = calls::call(vm, &value)?;
        colour::continue_value(vm, &mut result, mode)?;
        return Ok(result.into());
    }
    Ok(value)
}

fn other_value(vm: &mut Vm) -> Result<Value> {
    if vm.at_string()? {
        return Ok(Value::Text(vm.text()?));
    }
    match vm.cursor.token {
        Token::Keyword(Keyword::Array) => vm.nested(containers::read_array),
        Token::Name(Symbol::DICTIONARY) => {
            record::newer_word(vm, vm.cursor.span);
            vm.nested(containers::read_dictionary)
        }
        _ => vm.block_value()?.ok_or_else(|| vm.expected("a value")),
    }
}
