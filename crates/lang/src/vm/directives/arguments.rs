//! The arguments of a macro call, which are passed by value or by reference.

use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::Library;
use crate::source::token::{Span, Token};
use crate::values::Value;
use crate::values::variables::Place;
use crate::vm::expressions::colour::{self, component};
use crate::vm::expressions::{self, Reach, any};
use crate::vm::{Parser, errors, record};
use kinora_syntax::keyword::Keyword;
use std::iter::once_with;

/// Pushes a macro argument. One that is just an identifier stands for the caller's variable, unless that is among
/// the locals from `first_transient` on, which belong to a macro called within the arguments.
#[inline(always)]
fn read_argument(p: &mut Parser, first_transient: usize) -> Result<()> {
    let is_reference = matches!(p.cursor.token, Token::Name(_) | Token::Element)
        && p.cursor.place.slot.local_index().is_none_or(|index| index < first_transient)
        && match (p.value_ahead(), p.following()) {
            (Value::Unset | Value::Function(_), _) | (Value::Spline(_), Token::OpenParen) => false,
            (Value::Colour(_), _) if p.frame.version() < 350 => false,
            (value, Token::Plus | Token::Minus | Token::Star | Token::Slash | Token::Dot) => !value.is_numeric(),
            _ => true,
        };
    if !is_reference {
        let is_numeric = any::take_numeric(
            p,
            Reach::ARGUMENT,
            #[inline(always)]
            |p, numeric| {
                p.cursor.arguments.extend(once_with(|| Value::Unset));
                if let Some(argument) = p.cursor.arguments.last_mut() {
                    argument.set_numeric(numeric);
                }
                Ok(())
            },
        )?;
        if !is_numeric {
            let is_texture = p.cursor.token == Token::Keyword(Keyword::Texture);
            let value = any::identifier_or_literal(p, Reach::ARGUMENT)?;
            if is_texture {
                record::after_operand(p)?;
            }
            p.cursor.arguments.push(value);
        }
        return Ok(());
    }
    record::start_of_value(p)?;
    p.skip();
    p.cursor.arguments.extend(once_with(|| reference(&p.cursor.place)));
    if !matches!(p.cursor.token, Token::Comma | Token::CloseParen)
        && let Some(mut operand) = p.value_ahead().numeric()
    {
        let (next, has_subscript) = (Span(p.cursor.at), p.following() == Token::OpenBracket);
        let argument = if value_goes_on(p, &operand)? {
            colour::continue_value(p, &mut operand, Reach::ARGUMENT)?;
            operand.into()
        } else if p.cursor.span == next && !has_subscript && p.peek_value()?.is_some_and(Value::is_numeric) {
            let name = p.job.spelling(next);
            p.warn(
                next,
                format_args!(
                    "no comma stands before `{name}`, so as in POV-Ray it also replaces the argument before it"
                ),
            );
            reference(&p.cursor.place)
        } else {
            return Ok(());
        };
        p.cursor.arguments.pop();
        p.cursor.arguments.push(argument);
    }
    Ok(())
}

#[inline(always)]
fn value_goes_on(p: &mut Parser, operand: &Numeric) -> Result<bool> {
    Ok(match expressions::peek_within(p, Reach::ARGUMENT)? {
        Token::Plus | Token::Minus | Token::Star | Token::Slash | Token::Dot => true,
        Token::Keyword(keyword) => operand.size == 5 && component(keyword).is_some(),
        _ => false,
    })
}

/// Pushes one argument for each parameter.
#[inline]
pub fn read_arguments(p: &mut Parser, site: Span, definition: Span) -> Result<()> {
    let locals = p.frame.variables.local_count();
    if !p.accept(Token::OpenParen)? {
        return Err(p.error(site, format_args!("`{}` is a macro, so `(` has to follow it", p.job.spelling(site))));
    }
    let mut at = Library::parameters_of(definition);
    while let Some((name, is_optional)) = p.job.sources.next_parameter(&mut at) {
        let start = record::begin_expression(p, false);
        match p.peek()? {
            Token::Comma | Token::CloseParen if is_optional => p.cursor.arguments.push(Value::Unset),
            Token::Comma | Token::CloseParen => {
                let problem = format_args!("has no argument for `{}`", p.job.name(name));
                return Err(errors::wrong_arguments(p, site, definition, problem));
            }
            _ if is_optional && any::accept_unset(p)? => p.cursor.arguments.push(Value::Unset),
            _ => read_argument(p, locals)?,
        }
        if start.is_some() {
            let is_numeric = !matches!(p.cursor.arguments.last(), Some(Value::Block(_)));
            record::end_expression(p, start, is_numeric);
        }
        p.comma()?;
    }
    match p.accept(Token::CloseParen)? {
        true => Ok(()),
        false if p.at_number()? || p.at_string()? || p.peek_value()?.is_some() => {
            Err(errors::wrong_arguments(p, site, definition, format_args!("has too many arguments")))
        }
        false => Err(errors::expected_token(p, Token::CloseParen)),
    }
}

/// A macro argument that stands for the caller's variable.
#[inline(always)]
fn reference(place: &Place) -> Value {
    if place.is_whole() { Value::Alias(place.slot) } else { Value::ElementAlias(place.clone()) }
}
