//! Declarations, and the values that stand on their right side or serve as macro arguments.

use crate::diagnostic::Result;
use crate::output::recording::Extension;
use crate::source::token::{Span, Symbol, Token};
use crate::values::Value;
use crate::values::variables::{Place, Slot, is_guarded};
use crate::vm::expressions::{Reach, any, colour, containers};
use crate::vm::{Parser, errors, places, record};
use kinora_syntax::keyword::Keyword;

/// What follows `#declare` or `#local`.
#[inline]
pub fn run(p: &mut Parser, is_local: bool) -> Result<()> {
    let span = p.cursor.span;
    if let (Token::Word(name), Token::Equal) = (p.cursor.token, p.following()) {
        let slot = if is_local { places::local_slot(p, name) } else { p.frame.variables.slot(name) };
        if !is_guarded(p.frame.variables.get(slot)) {
            p.jump(p.cursor.at + 2);
            let is_numeric = any::take_numeric(
                p,
                Reach::HELD,
                #[inline(always)]
                |p, numeric| {
                    end_declaration(p, span, true)?;
                    if let Some(old) = p.frame.variables.overwrite(slot) {
                        old.set_numeric(numeric);
                    }
                    Ok(())
                },
            )?;
            if !is_numeric {
                let value = other_right_side(p, span)?;
                if matches!(value, Value::Function(_)) && p.frame.variables.get(slot).is_set() {
                    record::unsupported(p, span, "a function under a name that is in use: `#undef` it first");
                }
                p.frame.variables.write(slot, value);
            }
            return Ok(());
        }
    }
    declare_in_full(p, span, is_local)
}

fn declare_in_full(p: &mut Parser, span: Span, is_local: bool) -> Result<()> {
    let is_optional = declaration_prefixes(p);
    if let Token::OpenParen | Token::Less | Token::OpenBrace = p.peek_held()? {
        return declare_several(p, span, is_local, is_optional);
    }
    let is_bare_name = p.following() == Token::Equal;
    let place = read_target(p, is_local)?;
    p.expect(Token::Equal)?;
    if is_optional && any::accept_unset(p)? {
        return optional_semicolon(p).map(drop);
    }
    let mut value = Value::Unset;
    if any::read_numeric(p, &mut value, Reach::HELD)? {
        end_declaration(p, span, true)?;
    } else {
        value = other_right_side(p, span)?;
    }
    // As in POV-Ray, a macro's parameter can give the element that it stands for another kind.
    if is_bare_name && !place.is_whole() && p.frame.variables.at(&place).kind() != value.kind() {
        place.with_path(|path| {
            p.frame.variables.edit(place.slot).into_iter().for_each(|array| array.allow_any_kind(path))
        });
    }
    places::store_from(p, &place, &mut value, span)
}

/// Skips `deprecated` with its note. True after `optional`.
#[inline(always)]
fn declaration_prefixes(p: &mut Parser) -> bool {
    if p.cursor.token == Token::Keyword(Keyword::Deprecated) {
        p.skip();
        while let Token::Keyword(Keyword::Once) | Token::Text(_) = p.cursor.token {
            p.skip();
        }
    }
    let is_optional = p.cursor.token == Token::Word(Symbol::OPTIONAL)
        && matches!(p.following(), Token::Word(_) | Token::OpenParen | Token::Less | Token::OpenBrace);
    if is_optional {
        record::newer_word(p, Span(p.cursor.at));
        p.skip();
    }
    is_optional
}

/// `(A, B) = (1, 2)`, `<A, B> = vector` and `{A, B} = array`. A name may be left out.
#[inline(never)]
fn declare_several(p: &mut Parser, span: Span, is_local: bool, is_optional: bool) -> Result<()> {
    record::unsupported(p, span, "a declaration of several names at once, which is syntax of 3.8");
    let closer = match p.next()? {
        Token::OpenParen => Token::CloseParen,
        Token::Less => Token::Greater,
        _ => Token::CloseBrace,
    };
    let mut targets = Vec::new();
    loop {
        let is_optional = declaration_prefixes(p) || is_optional;
        let is_left_out = p.peek_held()? == Token::Comma || p.cursor.token == closer;
        targets.push((if is_left_out { None } else { Some(read_target(p, is_local)?) }, is_optional));
        if !p.comma()? {
            break;
        }
    }
    if !(closer == Token::Greater && p.accept(Token::GreaterOrEqual)?) {
        p.expect(closer)?;
        p.expect(Token::Equal)?;
    }
    let values = match closer {
        Token::CloseParen => read_tuple(p)?,
        Token::Greater => {
            let vector = colour::read_any_numeric(p, Reach::HELD)?.widened(targets.len().min(5));
            vector.parts[..vector.size].iter().map(|&part| Value::Float(part)).collect()
        }
        _ => containers::leading_elements(p, targets.len())?,
    };
    optional_semicolon(p)?;
    if closer == Token::CloseParen && values.len() > targets.len() {
        return Err(p.error(span, "this declaration has more values than names"));
    }
    let mut values = values.into_iter();
    for (number, (place, is_optional)) in (1..).zip(targets) {
        match (place, values.next().filter(Value::is_set)) {
            (Some(place), Some(value)) => places::store(p, &place, value, span)?,
            (Some(_), None) if !is_optional => {
                return Err(p.error(span, format_args!("name {number} gets no value")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn read_tuple(p: &mut Parser) -> Result<Vec<Value>> {
    p.expect(Token::OpenParen)?;
    let mut values = Vec::new();
    while !p.accept(Token::CloseParen)? {
        let is_left_out = p.cursor.token == Token::Comma || any::accept_unset(p)?;
        values.push(if is_left_out { Value::Unset } else { any::read_value(p, Reach::SUM)? });
        p.comma()?;
    }
    Ok(values)
}

/// The left side of a declaration. A new local exists from here on, without a value.
#[inline(always)]
pub fn read_target(p: &mut Parser, is_local: bool) -> Result<Place> {
    let span = Span(p.cursor.at);
    let name = match p.peek_held()? {
        Token::Word(name) if !places::at_scope_word(p) => name,
        _ => return places::read_place(p, true),
    };
    if let Token::OpenBracket | Token::Dot = p.following() {
        p.skip();
        let mut element = p.frame.variables.aliased(p.frame.variables.slot(name));
        places::follow_subscripts(p, &mut element)?;
        // POV-Ray's `#local Outer[0] = 1` makes a plain local, and leaves the array alone.
        return Ok(if is_local && places::slot_in_scope(p, name).is_none() {
            places::local_slot(p, name).into()
        } else {
            element
        });
    }
    p.skip();
    let slot = if is_local { places::local_slot(p, name) } else { p.frame.variables.slot(name) };
    let place = if is_guarded(p.frame.variables.get(slot)) { p.frame.variables.aliased(slot) } else { slot.into() };
    check_overwrite(p, place.slot, name, span)?;
    Ok(place)
}

#[inline(always)]
pub fn check_overwrite(p: &Parser, slot: Slot, name: Symbol, span: Span) -> Result<()> {
    match p.frame.variables.get(slot) {
        old @ (Value::Macro(_) | Value::Function(_)) => Err(p
            .error(span, format_args!("`{}` is already {}", p.job.name(name), old.kind()))
            .with_help(format_args!("`#undef {}` first, or choose another name", p.job.name(name)))),
        _ => Ok(()),
    }
}

fn other_right_side(p: &mut Parser, declaration: Span) -> Result<Value> {
    let value = any::identifier_or_literal(p, Reach::HELD)?;
    end_declaration(p, declaration, value.is_numeric())?;
    Ok(value)
}

/// A number needs a `;`, and anything else may have one.
#[inline(always)]
fn end_declaration(p: &mut Parser, declaration: Span, is_numeric: bool) -> Result<()> {
    if optional_semicolon(p)? {
        if matches!(p.cursor.token, Token::Semicolon) {
            if !is_numeric {
                record::extension(p, Span(p.cursor.at), Extension::Superfluous);
            }
            p.skip();
        }
    } else if is_numeric && p.frame.version() >= 350 {
        return Err(errors::missing_semicolon(p, declaration));
    }
    Ok(())
}

#[inline(always)]
pub fn optional_semicolon(p: &mut Parser) -> Result<bool> {
    let found = matches!(p.peek_held()?, Token::Semicolon);
    if found {
        p.skip();
    }
    Ok(found)
}

pub fn undefine(p: &mut Parser) -> Result<()> {
    let span = Span(p.cursor.at);
    if let Token::Word(name) = p.cursor.token
        && !matches!(p.following(), Token::OpenBracket | Token::Dot)
    {
        p.skip();
        let slot = p.frame.variables.slot(name);
        if !p.frame.variables.read(slot).is_set() {
            let name = p.job.sources.name(name).clone();
            p.warn(span, format_args!("`{name}` is not declared, so `#undef` does nothing"));
        }
        slot.local_index().into_iter().for_each(|index| p.frame.regions.spoil_if_begun_after(index));
        p.frame.variables.remove(name);
        return Ok(());
    }
    record::unsupported(p, span, "`#undef` of an element, which is syntax of 3.8");
    let place = places::read_place(p, false)?;
    places::store(p, &place, Value::Unset, span)
}

/// What stands in the parentheses of `#ifdef` or `defined`.
pub fn is_defined(p: &mut Parser) -> Result<bool> {
    if !matches!(p.peek_held()?, Token::Word(_)) {
        return p.next().map(|_| false);
    }
    let place = places::read_place(p, false)?;
    Ok(p.frame.variables.at(&place).is_set())
}
