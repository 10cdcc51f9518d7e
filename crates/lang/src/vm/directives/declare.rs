//! `#declare`, `#local` and `#undef`.

use crate::diagnostic::Result;
use crate::files::stand_ins;
use crate::output::recording::Extension;
use crate::source::{Keyword, Span, Symbol, Text, Token};
use crate::values::{Place, Slot, Value, is_guarded};
use crate::vm::expressions::{Mode, any, colour, containers, strings};
use crate::vm::{Vm, errors, places, record};
use std::sync::Arc;

/// Runs a `#declare` or `#local`. The cursor is past the directive.
#[inline]
pub fn run(vm: &mut Vm, is_local: bool) -> Result<()> {
    if vm.recorder.is_some() { record::declaration(vm, |vm| declare(vm, is_local)) } else { declare(vm, is_local) }
}

#[inline(always)]
fn declare(vm: &mut Vm, is_local: bool) -> Result<()> {
    let span = vm.cursor.span;
    if let (Token::Word(name), Token::Equal) = (vm.cursor.token, vm.following()) {
        let slot = if is_local { places::local_slot(vm, name) } else { vm.frame.variables.slot(name) };
        if !is_guarded(vm.frame.variables.get(slot)) {
            vm.jump(vm.cursor.at + 2);
            let is_numeric = any::take_numeric(
                vm,
                Mode::RAW,
                #[inline(always)]
                |vm, numeric| {
                    end_declaration(vm, span, true)?;
                    if let Some(old) = vm.frame.variables.overwrite(slot) {
                        old.set_numeric(numeric);
                    }
                    Ok(())
                },
            )?;
            if !is_numeric {
                let value = other_right_side(vm, span, &slot.into())?;
                if matches!(value, Value::Function(_)) && vm.frame.variables.get(slot).is_set() {
                    record::unsupported(vm, span, "a function under a name that is in use: `#undef` it first");
                }
                vm.frame.variables.write(slot, value);
            }
            return Ok(());
        }
    }
    declare_in_full(vm, span, is_local)
}

fn declare_in_full(vm: &mut Vm, span: Span, is_local: bool) -> Result<()> {
    let is_optional = declaration_prefixes(vm);
    if let Token::OpenParen | Token::Less | Token::OpenBrace = vm.peek_raw()? {
        return declare_several(vm, span, is_local, is_optional);
    }
    let is_bare_name = vm.following() == Token::Equal;
    let place = read_target(vm, is_local)?;
    vm.expect(Token::Equal)?;
    if is_optional && any::accept_unset(vm)? {
        return optional_semicolon(vm).map(drop);
    }
    let mut value = Value::Unset;
    if any::read_numeric(vm, &mut value, Mode::RAW)? {
        end_declaration(vm, span, true)?;
    } else {
        value = other_right_side(vm, span, &place)?;
    }
    // As in POV-Ray, a macro's parameter can give the element that it stands for another kind.
    if is_bare_name
        && !place.is_whole()
        && vm.frame.variables.at(&place).kind() != value.kind()
        && let Some(container) = vm.frame.variables.edit(place.slot)
    {
        place.with_path(|path| container.allow_any_kind(path));
    }
    places::store_from(vm, &place, &mut value, span)
}

/// Skips `deprecated` with its note. True after `optional`.
#[inline(always)]
fn declaration_prefixes(vm: &mut Vm) -> bool {
    if vm.cursor.token == Token::Keyword(Keyword::Deprecated) {
        vm.skip();
        while let Token::Keyword(Keyword::Once) | Token::Text(_) = vm.cursor.token {
            vm.skip();
        }
    }
    let is_optional = vm.cursor.token == Token::Word(Symbol::OPTIONAL)
        && matches!(vm.following(), Token::Word(_) | Token::OpenParen | Token::Less | Token::OpenBrace);
    if is_optional {
        record::newer_word(vm, Span(vm.cursor.at));
        vm.skip();
    }
    is_optional
}

/// Reads `(A, B) = (1, 2)`, `<A, B> = vector` and `{A, B} = array`. A name may be left out.
#[inline(never)]
fn declare_several(vm: &mut Vm, span: Span, is_local: bool, is_optional: bool) -> Result<()> {
    record::unsupported(vm, span, "a declaration of several names at once, which is syntax of 3.8");
    let closer = match vm.next()? {
        Token::OpenParen => Token::CloseParen,
        Token::Less => Token::Greater,
        _ => Token::CloseBrace,
    };
    let mut targets = Vec::new();
    loop {
        let is_optional = declaration_prefixes(vm) || is_optional;
        let is_left_out = vm.peek_raw()? == Token::Comma || vm.cursor.token == closer;
        targets.push((if is_left_out { None } else { Some(read_target(vm, is_local)?) }, is_optional));
        if !vm.comma()? {
            break;
        }
    }
    if !(closer == Token::Greater && vm.accept(Token::GreaterOrEqual)?) {
        vm.expect(closer)?;
        vm.expect(Token::Equal)?;
    }
    let values = match closer {
        Token::CloseParen => read_tuple(vm)?,
        Token::Greater => {
            let vector = colour::read_any_numeric(vm, Mode::RAW)?.widened(targets.len().min(5));
            vector.parts[..vector.size].iter().map(|&part| Value::Float(part)).collect()
        }
        _ => containers::leading_elements(vm, targets.len())?,
    };
    optional_semicolon(vm)?;
    if closer == Token::CloseParen && values.len() > targets.len() {
        return Err(vm.error(span, "this declaration has more values than names"));
    }
    let mut values = values.into_iter();
    for (number, (place, is_optional)) in (1..).zip(targets) {
        match (place, values.next().filter(Value::is_set)) {
            (Some(place), Some(value)) => places::store(vm, &place, value, span)?,
            (Some(_), None) if !is_optional => {
                return Err(vm.error(span, format_args!("name {number} gets no value")));
            }
            _ => {}
        }
    }
    Ok(())
}

fn read_tuple(vm: &mut Vm) -> Result<Vec<Value>> {
    vm.expect(Token::OpenParen)?;
    let mut values = Vec::new();
    while !vm.accept(Token::CloseParen)? {
        let is_left_out = vm.cursor.token == Token::Comma || any::accept_unset(vm)?;
        values.push(if is_left_out { Value::Unset } else { any::read_value(vm, Mode::SUM)? });
        vm.comma()?;
    }
    Ok(values)
}

/// Reads the left side of a declaration. A new local exists from here on, without a value.
#[inline(always)]
pub fn read_target(vm: &mut Vm, is_local: bool) -> Result<Place> {
    let span = Span(vm.cursor.at);
    let name = match vm.peek_raw()? {
        Token::Word(name) if !places::at_scope_word(vm) => name,
        _ => return places::read_place(vm, true),
    };
    if let Token::OpenBracket | Token::Dot = vm.following() {
        vm.skip();
        let mut element = vm.frame.variables.aliased(vm.frame.variables.slot(name));
        places::follow_subscripts(vm, &mut element)?;
        // POV-Ray's `#local Outer[0] = 1` makes a plain local, and leaves the array alone.
        return Ok(if is_local && places::slot_in_scope(vm, name).is_none() {
            places::local_slot(vm, name).into()
        } else {
            element
        });
    }
    vm.skip();
    let slot = if is_local { places::local_slot(vm, name) } else { vm.frame.variables.slot(name) };
    let place = if is_guarded(vm.frame.variables.get(slot)) { vm.frame.variables.aliased(slot) } else { slot.into() };
    check_overwrite(vm, place.slot, name, span)?;
    Ok(place)
}

#[inline(always)]
pub fn check_overwrite(vm: &Vm, slot: Slot, name: Symbol, span: Span) -> Result<()> {
    match vm.frame.variables.get(slot) {
        old @ (Value::Macro(_) | Value::Function(_)) => Err(vm
            .error(span, format_args!("`{}` is already {}", vm.job.name(name), old.kind()))
            .with_help(format_args!("`#undef {}` first, or choose another name", vm.job.name(name)))),
        _ => Ok(()),
    }
}

fn other_right_side(vm: &mut Vm, declaration: Span, target: &Place) -> Result<Value> {
    let value = if vm.cursor.token == Token::Keyword(Keyword::Concat) && target.is_whole() {
        concatenation(vm, declaration, target.slot)?
    } else {
        // A `data` block may give a number, and needs no semicolon even then.
        let is_block = matches!(vm.following(), Token::OpenBrace);
        let value = any::identifier_or_literal(vm, Mode::RAW)?;
        end_declaration(vm, declaration, value.is_numeric() && !is_block)?;
        value
    };
    Ok(match &value {
        Value::Text(text) if let Some(file) = stand_ins::marked_file(text) => Value::Unavailable(file.into()),
        _ => value,
    })
}

/// Reads a `concat` for a variable. The old value is dropped first, so that `S = concat(S, ..)` appends in place.
fn concatenation(vm: &mut Vm, declaration: Span, target: Slot) -> Result<Value> {
    let (head, tail) = strings::concat_in_two(vm)?;
    end_declaration(vm, declaration, false)?;
    let Some(mut head) = head else { return Ok(Value::Text(tail)) };
    vm.frame.variables.write(target, Value::Unset);
    Arc::make_mut(&mut head).push_str(&tail);
    Ok(Value::Text(Text::Long(head)))
}

/// Reads the end of a declaration. A number needs a `;`, and anything else may have one.
#[inline(always)]
fn end_declaration(vm: &mut Vm, declaration: Span, is_numeric: bool) -> Result<()> {
    if optional_semicolon(vm)? {
        if matches!(vm.cursor.token, Token::Semicolon) {
            if !is_numeric {
                record::extension(vm, Span(vm.cursor.at), Extension::Superfluous);
            }
            vm.skip();
        }
    } else if is_numeric && vm.frame.version() >= 350 {
        return Err(errors::missing_semicolon(vm, declaration));
    }
    Ok(())
}

#[inline(always)]
pub fn optional_semicolon(vm: &mut Vm) -> Result<bool> {
    let found = matches!(vm.peek_raw()?, Token::Semicolon);
    if found {
        vm.skip();
    }
    Ok(found)
}

pub fn undefine(vm: &mut Vm) -> Result<()> {
    let span = Span(vm.cursor.at);
    if let Token::Word(name) = vm.cursor.token
        && !matches!(vm.following(), Token::OpenBracket | Token::Dot)
    {
        vm.skip();
        let slot = vm.frame.variables.slot(name);
        if !vm.frame.variables.read(slot).is_set() {
            let name = vm.job.sources.name(name).clone();
            vm.warn(span, format_args!("`{name}` is not declared, so `#undef` does nothing"));
        }
        if let Some(index) = slot.local_index() {
            vm.frame.regions.mark_impure_if_begun_after(index);
        }
        vm.frame.variables.remove(name);
        return Ok(());
    }
    record::unsupported(vm, span, "`#undef` of an element, which is syntax of 3.8");
    let place = places::read_place(vm, false)?;
    places::store(vm, &place, Value::Unset, span)
}

/// Reads what stands in the parentheses of `#ifdef` or `defined`.
pub fn is_defined(vm: &mut Vm) -> Result<bool> {
    let Token::Word(name) = vm.peek_raw()? else { return vm.next().map(|_| false) };
    let (span, place) = (Span(vm.cursor.at), places::read_place(vm, false)?);
    let is_set = vm.frame.variables.at(&place).is_set();
    if !is_set && place.is_whole() {
        record::undefined_name(vm, span, name);
    }
    Ok(is_set)
}
