//! Declarations, and the values that stand on their right side or serve as macro arguments.

use super::macros::Call;
use crate::diagnostic::Result;
use crate::grammar::{blocks, function, words};
use crate::numeric::Numeric;
use crate::output::recording::Extension;
use crate::source::token::{Span, Symbol, Token};
use crate::values::Value;
use crate::values::variables::{Place, Slot, is_guarded};
use crate::vm::expressions::Reach;
use crate::vm::expressions::colour::{component, starts_colour};
use crate::vm::formula::Demand;
use crate::vm::{Parser, record};
use kinora_syntax::keyword::Keyword;
use std::iter::once_with;

/// A macro argument that stands for the caller's variable.
#[inline(always)]
fn reference(place: &Place) -> Value {
    if place.is_whole() { Value::Alias(place.slot) } else { Value::ElementAlias(place.clone()) }
}

impl Parser {
    /// What follows `#declare` or `#local`.
    #[inline]
    pub fn declare(&mut self, is_local: bool) -> Result<()> {
        let span = self.span;
        if let (Token::Word(name), Token::Equal) = (self.token, self.following()) {
            let slot = if is_local { self.local_slot(name) } else { self.memory.slot(name) };
            if !is_guarded(self.memory.get(slot)) {
                self.jump(self.at + 2);
                let is_numeric = self.take_numeric(
                    Reach::HELD,
                    #[inline(always)]
                    |p, numeric| {
                        p.end_declaration(span, true)?;
                        if let Some(old) = p.memory.overwrite(slot) {
                            old.set_numeric(numeric);
                        }
                        Ok(())
                    },
                )?;
                if !is_numeric {
                    let value = self.other_right_side(span)?;
                    if matches!(value, Value::Function(_)) && self.memory.get(slot).is_set() {
                        record::unsupported(self, span, "a function under a name that is in use: `#undef` it first");
                    }
                    self.memory.write(slot, value);
                }
                return Ok(());
            }
        }
        self.declare_in_full(span, is_local)
    }

    fn declare_in_full(&mut self, span: Span, is_local: bool) -> Result<()> {
        let is_optional = self.declaration_prefixes();
        if let Token::OpenParen | Token::Less | Token::OpenBrace = self.peek_held()? {
            return self.declare_several(span, is_local, is_optional);
        }
        let is_bare_name = self.following() == Token::Equal;
        let place = self.target(is_local)?;
        self.expect(Token::Equal)?;
        if is_optional && self.accept_unset()? {
            return self.optional_semicolon().map(drop);
        }
        let mut value = Value::Unset;
        if self.read_numeric(&mut value, Reach::HELD)? {
            self.end_declaration(span, true)?;
        } else {
            value = self.other_right_side(span)?;
        }
        // As in POV-Ray, a macro's parameter can give the element that it stands for another kind.
        if is_bare_name && !place.is_whole() && self.memory.at(&place).kind() != value.kind() {
            place.with_path(|path| {
                self.memory.edit(place.slot).into_iter().for_each(|array| array.allow_any_kind(path))
            });
        }
        self.store_from(&place, &mut value, span)
    }

    /// Skips `deprecated` with its note. True after `optional`.
    #[inline(always)]
    fn declaration_prefixes(&mut self) -> bool {
        if self.token == Token::Keyword(Keyword::Deprecated) {
            self.skip();
            while let Token::Keyword(Keyword::Once) | Token::Text(_) = self.token {
                self.skip();
            }
        }
        let is_optional = self.token == Token::Word(Symbol::OPTIONAL)
            && matches!(self.following(), Token::Word(_) | Token::OpenParen | Token::Less | Token::OpenBrace);
        if is_optional {
            record::newer_word(self, Span(self.at));
            self.skip();
        }
        is_optional
    }

    /// `(A, B) = (1, 2)`, `<A, B> = vector` and `{A, B} = array`. A name may be left out.
    #[inline(never)]
    fn declare_several(&mut self, span: Span, is_local: bool, is_optional: bool) -> Result<()> {
        record::unsupported(self, span, "a declaration of several names at once, which is syntax of 3.8");
        let closer = match self.next()? {
            Token::OpenParen => Token::CloseParen,
            Token::Less => Token::Greater,
            _ => Token::CloseBrace,
        };
        let mut targets = Vec::new();
        loop {
            let is_optional = self.declaration_prefixes() || is_optional;
            let is_left_out = self.peek_held()? == Token::Comma || self.token == closer;
            targets.push((if is_left_out { None } else { Some(self.target(is_local)?) }, is_optional));
            if !self.comma()? {
                break;
            }
        }
        if !(closer == Token::Greater && self.accept(Token::GreaterOrEqual)?) {
            self.expect(closer)?;
            self.expect(Token::Equal)?;
        }
        let values = match closer {
            Token::CloseParen => self.tuple()?,
            Token::Greater => {
                let vector = self.numeric_or_colour(Reach::HELD)?.widened(targets.len().min(5));
                vector.parts[..vector.size].iter().map(|&part| Value::Float(part)).collect()
            }
            _ => self.leading_elements(targets.len())?,
        };
        self.optional_semicolon()?;
        if closer == Token::CloseParen && values.len() > targets.len() {
            return Err(self.error(span, "this declaration has more values than names"));
        }
        let mut values = values.into_iter();
        for (number, (place, is_optional)) in (1..).zip(targets) {
            match (place, values.next().filter(Value::is_set)) {
                (Some(place), Some(value)) => self.store(&place, value, span)?,
                (Some(_), None) if !is_optional => {
                    return Err(self.error(span, format_args!("name {number} gets no value")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn tuple(&mut self) -> Result<Vec<Value>> {
        self.expect(Token::OpenParen)?;
        let mut values = Vec::new();
        while !self.accept(Token::CloseParen)? {
            let is_left_out = self.token == Token::Comma || self.accept_unset()?;
            values.push(if is_left_out { Value::Unset } else { self.value(Reach::SUM)? });
            self.comma()?;
        }
        Ok(values)
    }

    /// Takes a name or element that has no value.
    pub fn accept_unset(&mut self) -> Result<bool> {
        let is_unset = matches!(self.peek()?, Token::Name(_) | Token::Element)
            && !self.value_ahead().is_set()
            && !self.at_number()?
            && !words::at_value(self)?
            && self.token != Token::Name(Symbol::DICTIONARY);
        if is_unset {
            self.skip();
        }
        Ok(is_unset)
    }

    /// The name's binding in the newest scope, made if there is none.
    #[inline(always)]
    pub fn local_slot(&mut self, name: Symbol) -> Slot {
        match self.slot_in_scope(name) {
            Some(slot) => slot,
            None => {
                if record::is_on(self) && matches!(self.memory.get(self.memory.slot(name)), Value::Macro(_)) {
                    record::unsupported(self, self.span, "a local with the name of a macro: rename one");
                }
                self.memory.new_local(name).0
            }
        }
    }

    #[inline(always)]
    pub fn slot_in_scope(&self, name: Symbol) -> Option<Slot> {
        let slot = self.memory.slot(name);
        let is_in_scope = |call: &Call| slot.local_index().is_some_and(|index| index >= call.locals);
        self.calls.last().is_none_or(is_in_scope).then_some(slot)
    }

    /// The left side of a declaration. A new local exists from here on, without a value.
    #[inline(always)]
    pub fn target(&mut self, is_local: bool) -> Result<Place> {
        let span = Span(self.at);
        let name = match self.peek_held()? {
            Token::Word(name) if !self.at_scope_word() => name,
            _ => return self.variable(true),
        };
        if let Token::OpenBracket | Token::Dot = self.following() {
            self.skip();
            let mut element = self.aliased(self.memory.slot(name));
            self.follow_subscripts(&mut element)?;
            // POV-Ray's `#local Outer[0] = 1` makes a plain local, and leaves the array alone.
            return Ok(if is_local && self.slot_in_scope(name).is_none() {
                self.local_slot(name).into()
            } else {
                element
            });
        }
        self.skip();
        let slot = if is_local { self.local_slot(name) } else { self.memory.slot(name) };
        let place = if is_guarded(self.memory.get(slot)) { self.aliased(slot) } else { slot.into() };
        self.check_overwrite(place.slot, name, span)?;
        Ok(place)
    }

    #[inline(always)]
    pub fn check_overwrite(&self, slot: Slot, name: Symbol, span: Span) -> Result<()> {
        match self.memory.get(slot) {
            old @ (Value::Macro(_) | Value::Function(_)) => Err(self
                .error(span, format_args!("`{}` is already {}", self.name(name), old.kind()))
                .with_help(format_args!("`#undef {}` first, or choose another name", self.name(name)))),
            _ => Ok(()),
        }
    }

    fn other_right_side(&mut self, declaration: Span) -> Result<Value> {
        let value = self.identifier_or_literal(Reach::HELD)?;
        self.end_declaration(declaration, value.is_numeric())?;
        Ok(value)
    }

    /// A number needs a `;`, and anything else may have one.
    #[inline(always)]
    fn end_declaration(&mut self, declaration: Span, is_numeric: bool) -> Result<()> {
        if self.optional_semicolon()? {
            if matches!(self.token, Token::Semicolon) {
                if !is_numeric {
                    record::extension(self, Span(self.at), Extension::Superfluous);
                }
                self.skip();
            }
        } else if is_numeric && self.version() >= 350 {
            return Err(self.missing_semicolon(declaration));
        }
        Ok(())
    }

    #[inline(always)]
    pub fn optional_semicolon(&mut self) -> Result<bool> {
        let found = matches!(self.peek_held()?, Token::Semicolon);
        if found {
            self.skip();
        }
        Ok(found)
    }

    /// Whether a number or colour comes next for certain. A function's name may be a call or the function itself.
    #[inline(always)]
    fn at_plain_numeric(&mut self) -> Result<bool> {
        if self.word_value().is_some_and(Value::is_numeric) {
            return Ok(true);
        }
        Ok(match self.peek()? {
            Token::Name(_) | Token::Element if self.value_ahead().is_set() => self.value_ahead().is_numeric(),
            token => self.at_number()? || starts_colour(token),
        })
    }

    /// False, with the next token peeked, if no number or colour comes next for certain. `take` is inlined into each
    /// branch, so that a formula's result stays in the processor's registers.
    #[inline(always)]
    fn take_numeric(&mut self, reach: Reach, take: impl FnOnce(&mut Self, &Numeric) -> Result<()>) -> Result<bool> {
        record::start_of_value(self)?;
        let mut value;
        match self.by_formula(Demand::new(reach, 0)) {
            Some(result) if result.size < 5 => return take(self, &result).map(|()| true),
            Some(colour) => {
                value = colour;
                self.colour_components(&mut value, reach)?;
            }
            None if self.at_plain_numeric()? => {
                value = Numeric::ZERO;
                self.read_numeric_or_colour(&mut value, reach)?;
            }
            None => return Ok(false),
        }
        take(self, &value).map(|()| true)
    }

    #[inline(always)]
    fn read_numeric(&mut self, value: &mut Value, reach: Reach) -> Result<bool> {
        self.take_numeric(
            reach,
            #[inline(always)]
            |_, numeric| {
                value.set_numeric(numeric);
                Ok(())
            },
        )
    }

    /// A name or a literal of any kind.
    pub fn any_value(&mut self) -> Result<Value> {
        self.value(Reach::SUM)
    }

    /// Any value. An expression goes as far as `reach` lets it.
    pub fn value(&mut self, reach: Reach) -> Result<Value> {
        let mut value = Value::Unset;
        if self.read_numeric(&mut value, reach)? { Ok(value) } else { self.identifier_or_literal(reach) }
    }

    fn identifier_or_literal(&mut self, reach: Reach) -> Result<Value> {
        if self.peek_value()?.is_some() { self.value_from_identifier(reach) } else { self.other_value() }
    }

    /// A copy of the identifier ahead, unless it turns out to be a function or spline that is being called.
    fn value_from_identifier(&mut self, reach: Reach) -> Result<Value> {
        let value = self.value_ahead().clone();
        self.skip();
        if matches!(value, Value::Function(_) | Value::Spline(_)) && self.peek_held()? == Token::OpenParen {
            let mut result = self.call(&value)?;
            self.continue_value(&mut result, reach)?;
            return Ok(result.into());
        }
        Ok(value)
    }

    fn other_value(&mut self) -> Result<Value> {
        if self.at_string()? {
            return Ok(Value::Text(self.string()?));
        }
        match self.token {
            Token::Keyword(Keyword::Array) => self.nested(Self::array),
            Token::Name(Symbol::DICTIONARY) => {
                record::newer_word(self, self.span);
                self.nested(Self::dictionary)
            }
            Token::Keyword(Keyword::Function) => {
                self.skip();
                Ok(Value::Function(function::definition(self)?.into()))
            }
            Token::Keyword(Keyword::Spline) => {
                self.skip();
                Ok(Value::Spline(function::spline(self)?))
            }
            _ => blocks::value(self)?.ok_or_else(|| self.expected("a value")),
        }
    }

    /// Pushes a macro argument. One that is just an identifier stands for the caller's variable, unless that is among
    /// the locals from `first_transient` on, which belong to a macro called within the arguments.
    #[inline(always)]
    pub fn argument(&mut self, first_transient: usize) -> Result<()> {
        let is_reference = matches!(self.token, Token::Name(_) | Token::Element)
            && self.place.slot.local_index().is_none_or(|index| index < first_transient)
            && match (self.value_ahead(), self.following()) {
                (Value::Unset | Value::Function(_), _) | (Value::Spline(_), Token::OpenParen) => false,
                (Value::Colour(_), _) if self.version() < 350 => false,
                (value, Token::Plus | Token::Minus | Token::Star | Token::Slash | Token::Dot) => !value.is_numeric(),
                _ => true,
            };
        if !is_reference {
            let is_numeric = self.take_numeric(
                Reach::ARGUMENT,
                #[inline(always)]
                |p, numeric| {
                    p.arguments.extend(once_with(|| Value::Unset));
                    if let Some(argument) = p.arguments.last_mut() {
                        argument.set_numeric(numeric);
                    }
                    Ok(())
                },
            )?;
            if !is_numeric {
                let is_texture = self.token == Token::Keyword(Keyword::Texture);
                let value = self.identifier_or_literal(Reach::ARGUMENT)?;
                if is_texture {
                    record::after_operand(self)?;
                }
                self.arguments.push(value);
            }
            return Ok(());
        }
        record::start_of_value(self)?;
        self.skip();
        self.arguments.extend(once_with(|| reference(&self.place)));
        if !matches!(self.token, Token::Comma | Token::CloseParen)
            && let Some(mut operand) = self.value_ahead().numeric()
        {
            let (next, has_subscript) = (Span(self.at), self.following() == Token::OpenBracket);
            let argument = if self.value_goes_on(&operand)? {
                self.continue_value(&mut operand, Reach::ARGUMENT)?;
                operand.into()
            } else if self.span == next && !has_subscript && self.peek_value()?.is_some_and(Value::is_numeric) {
                let name = self.spelling(next);
                self.warn(
                    next,
                    format_args!(
                        "no comma stands before `{name}`, so as in POV-Ray it also replaces the argument before it"
                    ),
                );
                reference(&self.place)
            } else {
                return Ok(());
            };
            self.arguments.pop();
            self.arguments.push(argument);
        }
        Ok(())
    }

    #[inline(always)]
    fn value_goes_on(&mut self, operand: &Numeric) -> Result<bool> {
        Ok(match self.peek_within(Reach::ARGUMENT)? {
            Token::Plus | Token::Minus | Token::Star | Token::Slash | Token::Dot => true,
            Token::Keyword(keyword) => operand.size == 5 && component(keyword).is_some(),
            _ => false,
        })
    }

    pub fn undefine(&mut self) -> Result<()> {
        let span = Span(self.at);
        if let Token::Word(name) = self.token
            && !matches!(self.following(), Token::OpenBracket | Token::Dot)
        {
            self.skip();
            let slot = self.memory.slot(name);
            if !self.memory.read(slot).is_set() {
                let name = self.library.name(name).clone();
                self.warn(span, format_args!("`{name}` is not declared, so `#undef` does nothing"));
            }
            slot.local_index().into_iter().for_each(|index| self.reuse.spoil_if_begun_after(index));
            self.memory.remove(name);
            return Ok(());
        }
        record::unsupported(self, span, "`#undef` of an element, which is syntax of 3.8");
        let place = self.variable(false)?;
        self.store(&place, Value::Unset, span)
    }

    /// What stands in the parentheses of `#ifdef` or `defined`.
    pub fn is_defined(&mut self) -> Result<bool> {
        if !matches!(self.peek_held()?, Token::Word(_)) {
            return self.next().map(|_| false);
        }
        let place = self.variable(false)?;
        Ok(self.memory.at(&place).is_set())
    }
}
