//! The arguments of a macro call, which are passed by value or by reference.

use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::{Keyword, SourceMap, Span, Token, comparisons};
use crate::values::{Place, Value};
use crate::vm::expressions::colour::{self, component};
use crate::vm::expressions::{self, Mode, any};
use crate::vm::{Vm, errors, record};
use std::iter::once_with;

/// Pushes a macro argument. One that is just an identifier stands for the caller's variable, unless that is among
/// the locals from `first_transient` on, which belong to a macro called within the arguments.
#[inline(always)]
fn read_argument(vm: &mut Vm, first_transient: usize) -> Result<()> {
    let is_reference = matches!(vm.cursor.token, Token::Name(_) | Token::Element)
        && vm.cursor.place.slot.local_index().is_none_or(|index| index < first_transient)
        && match (vm.value_ahead(), vm.following()) {
            (Value::Unset | Value::Function(_) | Value::Unavailable(_), _) | (Value::Spline(_), Token::OpenParen) => {
                false
            }
            (Value::Colour(_), _) if vm.frame.version() < 350 => false,
            (value, Token::Plus | Token::Minus | Token::Star | Token::Slash | Token::Dot) => !value.is_numeric(),
            _ => true,
        };
    if !is_reference {
        let is_numeric = any::take_numeric(
            vm,
            Mode::ARGUMENT,
            #[inline(always)]
            |vm, numeric| {
                vm.cursor.arguments.extend(once_with(|| Value::Unset));
                if let Some(argument) = vm.cursor.arguments.last_mut() {
                    argument.set_numeric(numeric);
                }
                Ok(())
            },
        )?;
        if !is_numeric {
            let is_texture = vm.cursor.token == Token::Keyword(Keyword::Texture);
            let value = any::identifier_or_literal(vm, Mode::ARGUMENT)?;
            if is_texture {
                record::after_operand(vm)?;
            }
            vm.cursor.arguments.push(value);
        }
        return Ok(());
    }
    record::start_of_value(vm)?;
    vm.skip();
    vm.cursor.arguments.extend(once_with(|| reference(&vm.cursor.place)));
    if !matches!(vm.cursor.token, Token::Comma | Token::CloseParen)
        && let Some(mut operand) = vm.value_ahead().numeric()
    {
        let (next, has_subscript) = (Span(vm.cursor.at), vm.following() == Token::OpenBracket);
        let argument = if value_goes_on(vm, &operand)? {
            colour::continue_value(vm, &mut operand, Mode::ARGUMENT)?;
            operand.into()
        } else if vm.cursor.span == next && !has_subscript && vm.peek_value()?.is_some_and(Value::is_numeric) {
            let name = vm.job.spelling(next);
            vm.warn(
                next,
                format_args!(
                    "no comma stands before `{name}`, so as in POV-Ray it also replaces the argument before it"
                ),
            );
            reference(&vm.cursor.place)
        } else {
            return Ok(());
        };
        vm.cursor.arguments.pop();
        vm.cursor.arguments.push(argument);
    }
    Ok(())
}

#[inline(always)]
fn value_goes_on(vm: &mut Vm, operand: &Numeric) -> Result<bool> {
    Ok(match expressions::peek_within(vm, Mode::ARGUMENT)? {
        Token::Plus | Token::Minus | Token::Star | Token::Slash | Token::Dot => true,
        Token::Keyword(keyword) => operand.size == 5 && component(keyword).is_some(),
        _ => false,
    })
}

/// Pushes one argument for each parameter.
#[inline]
pub fn read_arguments(vm: &mut Vm, site: Span, definition: Span) -> Result<()> {
    let locals = vm.frame.variables.local_count();
    if !vm.accept(Token::OpenParen)? {
        return Err(vm.error(site, format_args!("`{}` is a macro, so `(` has to follow it", vm.job.spelling(site))));
    }
    let mut at = SourceMap::parameters_of(definition);
    while let Some((name, is_optional)) = vm.job.sources.next_parameter(&mut at) {
        let start = record::begin_expression(vm, false);
        match vm.peek()? {
            Token::Comma | Token::CloseParen if is_optional => vm.cursor.arguments.push(Value::Unset),
            Token::Comma | Token::CloseParen => {
                let problem = format_args!("has no argument for `{}`", vm.job.name(name));
                return Err(errors::wrong_arguments(vm, site, definition, problem));
            }
            _ if is_optional && any::accept_unset(vm)? => vm.cursor.arguments.push(Value::Unset),
            _ => read_argument(vm, locals)?,
        }
        if start.is_some() {
            let is_numeric = !matches!(vm.cursor.arguments.last(), Some(Value::Block(_)));
            record::end_expression(vm, start, is_numeric);
        }
        vm.comma()?;
    }
    match vm.accept(Token::CloseParen)? {
        true => Ok(()),
        false if vm.cursor.token == Token::Less && comparisons::is_bare_argument(&vm.job.sources, vm.cursor.span) => {
            Err(errors::expected_token(vm, Token::CloseParen))
        }
        false if vm.at_number()? || vm.at_string()? || vm.peek_value()?.is_some() => {
            Err(errors::wrong_arguments(vm, site, definition, format_args!("has too many arguments")))
        }
        false => Err(errors::expected_token(vm, Token::CloseParen)),
    }
}

/// Returns a macro argument that stands for the caller's variable.
#[inline(always)]
fn reference(place: &Place) -> Value {
    if place.is_whole() { Value::Alias(place.slot) } else { Value::ElementAlias(place.clone()) }
}
