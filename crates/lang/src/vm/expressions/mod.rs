//! Float and vector expressions, evaluated as they are read.

pub mod any;
pub mod builtin;
pub mod calls;
pub mod colour;
pub mod containers;
pub mod formulas;
pub mod keyed;
pub mod keys;
pub mod retime;
pub mod strings;

use super::{Grammar, Vm, errors, record};
use crate::analysis::formula::Expectation;
use crate::diagnostic::Result;
use crate::numeric::{Numeric, is_true};
use crate::output::recording::Extension;
use crate::source::precedence::{Precedence, precedence};
use crate::source::{Keyword, Span, Symbol, Token};
use crate::values::Value;
use crate::values::maths::{self, Comparison};
use kinora_base::DVec3;

/// How far an expression may run.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub struct Mode {
    pub loosest: Precedence,
    /// Whether a directive or macro after an operand ends the expression, and does not run yet.
    pub is_raw: bool,
    /// Whether the expression lies outside all parentheses.
    is_bare: bool,
    /// Whether this is the outermost level of a condition, argument or element, where POV-Ray defers a directive.
    pub is_outermost: bool,
}

impl Mode {
    /// An expression outside parentheses, where `<` and `>` belong to vectors.
    pub const SUM: Self = Self { loosest: Precedence::Sum, is_raw: false, is_bare: true, is_outermost: false };
    pub const FULL: Self = Self { loosest: Precedence::Choice, is_raw: false, is_bare: false, is_outermost: false };
    /// The right side of a declaration.
    pub const RAW: Self = Self { loosest: Precedence::Sum, is_raw: true, is_bare: true, is_outermost: false };
    /// A macro's argument or an array's element.
    pub const ARGUMENT: Self = Self { is_outermost: true, ..Self::SUM };
    /// What stands in the parentheses of a directive.
    pub const CONDITION: Self = Self { is_outermost: true, ..Self::FULL };

    /// Asks a formula for `size` components, or for whatever size it has if that is 0.
    #[inline(always)]
    pub fn expectation(self, size: usize) -> Expectation {
        Expectation { loosest: self.loosest, size: size as u8 }
    }

    pub fn with_comparisons(self) -> Self {
        Self { loosest: Precedence::Choice, ..self }
    }
}

/// Whether the token after the next certainly ends the expression.
#[inline(always)]
pub fn ends_after_next(vm: &Vm, mode: Mode) -> bool {
    let following = vm.following();
    following.is_expanded() && precedence(following) < mode.loosest
}

#[inline(always)]
pub fn float_within(vm: &mut Vm, mode: Mode) -> Result<f64> {
    match formulas::by_formula(vm, mode.expectation(1)) {
        Some(value) => Ok(value.parts[0]),
        None => interpret_float(vm, mode),
    }
}

fn interpret_float(vm: &mut Vm, mode: Mode) -> Result<f64> {
    let mut value = Numeric::ZERO;
    let span = Span(vm.cursor.at);
    interpret(vm, &mut value, mode)?;
    if value.size == 1 { Ok(value.parts[0]) } else { Err(errors::too_wide(vm, span, 1, &value)) }
}

/// Reads the vector after `scale`. A 0 in it means 1, but from a key track it means nothing at all.
pub fn scale_vector(vm: &mut Vm) -> Result<DVec3> {
    let (span, start, tracks) = (vm.cursor.span, vm.cursor.at, vm.frame.tracks);
    let scale = vm.vector()?;
    let zeros = scale.cmpeq(DVec3::ZERO);
    let for_zero = if !zeros.any() {
        return Ok(scale);
    } else if vm.frame.tracks != tracks || vm.job.keyed_names.any_in(&vm.job.sources, start) {
        record::extension(vm, span, Extension::KeyedScale);
        record::check_room(vm, span, record::Added::MACRO);
        if zeros.all() { kinora_motion::VANISHING_SCALE } else { kinora_motion::FLATTENING_SCALE }
    } else {
        vm.warn(span, "a scale of 0 was taken as 1");
        1.0
    };
    Ok(DVec3::select(zeros, DVec3::splat(for_zero), scale))
}

#[inline(always)]
pub fn vector_of_size<const SIZE: usize>(vm: &mut Vm) -> Result<[f64; SIZE]> {
    if let Some(value) = formulas::by_formula(vm, Mode::SUM.expectation(SIZE)) {
        return Ok(std::array::from_fn(|i| value.parts[i]));
    }
    if let Token::Vector { size, first } = vm.peek()?
        && usize::from(size) == SIZE
        && ends_after_next(vm, Mode::SUM)
    {
        vm.skip();
        return Ok(std::array::from_fn(|i| vm.job.sources.numerals.component(first, i)));
    }
    let parts = interpret_vector(vm, SIZE)?;
    Ok(std::array::from_fn(|i| parts[i]))
}

/// Reads a vector of `size` components, with two quirks of POV-Ray's. A leading float is widened at once, so `1 + <1,
/// 2>` is `<2, 3, 1>`. And a leading selector only replaces the first component, so with `V = <1, 2, 3>`, `scale V.y`
/// is `scale <2, 2, 3>`.
pub fn interpret_vector(vm: &mut Vm, size: usize) -> Result<[f64; 5]> {
    let (span, is_parenthesised) = (vm.cursor.span, vm.cursor.token == Token::OpenParen);
    let mut value = Numeric::ZERO;
    let selected_from = read_operand(vm, &mut value, Mode::SUM)?.then_some(vm.cursor.selected_from);
    if value.size == 1 && selected_from.is_none() && !is_parenthesised {
        value = value.widened(size);
    }
    operators(vm, &mut value, Mode::SUM)?;
    match selected_from {
        Some([_, y, z, t, _]) if value.size == 1 => Ok([value.parts[0], y, z, t, 0.0]),
        _ if value.size > size => Err(errors::too_wide(vm, span, size, &value)),
        _ => Ok(value.widened(size).parts),
    }
}

/// Reads one operand with its selectors, and no binary operator.
pub fn operand(vm: &mut Vm) -> Result<Numeric> {
    let mut value = Numeric::ZERO;
    read_operand(vm, &mut value, Mode::SUM)?;
    Ok(value)
}

#[inline(always)]
pub fn read_expression(vm: &mut Vm, value: &mut Numeric, mode: Mode) -> Result<()> {
    let Some(result) = formulas::by_formula(vm, mode.expectation(0)) else { return interpret(vm, value, mode) };
    *value = result;
    Ok(())
}

#[inline(always)]
fn interpret(vm: &mut Vm, value: &mut Numeric, mode: Mode) -> Result<()> {
    read_operand(vm, value, mode)?;
    operators(vm, value, mode)
}

#[inline(always)]
pub fn peek_within(vm: &mut Vm, mode: Mode) -> Result<Token> {
    if mode.is_raw {
        return vm.peek_raw();
    } else if !vm.cursor.token.is_expanded() && mode.is_outermost {
        record::after_operand(vm)?;
    }
    vm.peek()
}

/// Applies the operators that follow an operand. The token after the operand has been peeked.
#[inline(always)]
pub fn operators(vm: &mut Vm, left: &mut Numeric, mode: Mode) -> Result<()> {
    if precedence(vm.cursor.token) < mode.loosest { Ok(()) } else { apply_operators(vm, left, mode) }
}

fn apply_operators(vm: &mut Vm, left: &mut Numeric, mode: Mode) -> Result<()> {
    // Before version 1.5 operators needed parentheses, so that `<1 -2 -3>` had three components.
    if mode.is_bare && vm.frame.version() < 150 {
        return Ok(());
    }
    let mut right = Numeric::ZERO;
    loop {
        let (operator, span) = (vm.cursor.token, Span(vm.cursor.at));
        let tighter = match precedence(operator) {
            looser if looser < mode.loosest => return Ok(()),
            Precedence::Choice => return vm.nested(|vm| conditional(vm, left, mode)),
            other => other.tighter(),
        };
        vm.skip();
        read_expression(vm, &mut right, Mode { loosest: tighter, ..mode })?;
        match operator {
            Token::Plus => left.combine(&right, |a, b| a + b),
            Token::Minus => left.combine(&right, |a, b| a - b),
            Token::Star => left.combine(&right, |a, b| a * b),
            Token::Slash => {
                let mut by_zero = false;
                left.combine(&right, |a, b| {
                    by_zero |= b == 0.0;
                    if b == 0.0 { f64::INFINITY } else { a / b }
                });
                if by_zero {
                    vm.warn_of_non_number(span, "division by zero gives infinity");
                }
            }
            Token::And => left.combine(&right, maths::and),
            Token::Or => left.combine(&right, maths::or),
            _ => left.combine(&right, |a, b| Comparison::of(operator).apply(a, b)),
        }
    }
}

/// Reads `? a : b`. Both arms are evaluated.
fn conditional(vm: &mut Vm, value: &mut Numeric, mode: Mode) -> Result<()> {
    if value.size != 1 {
        return Err(errors::too_wide(vm, vm.cursor.span, 1, value));
    }
    vm.skip();
    let mut arms = [Numeric::ZERO; 2];
    read_expression(vm, &mut arms[0], Mode { is_outermost: mode.is_outermost, ..Mode::FULL })?;
    vm.expect(Token::Colon)?;
    read_expression(vm, &mut arms[1], mode)?;
    *value = arms[usize::from(!is_true(value.parts[0]))];
    Ok(())
}

/// Reads an operand and peeks at what follows. True if it ends with a selector.
#[inline(always)]
fn read_operand(vm: &mut Vm, value: &mut Numeric, mode: Mode) -> Result<bool> {
    let token = vm.cursor.token;
    *value = Numeric::float(match token {
        Token::Number(numeral) => vm.job.number(numeral),
        _ if let Some(&Value::Float(float)) = vm.word_value() => float,
        _ => return other_operand(vm, value, mode),
    });
    vm.skip();
    selectors(vm, value, mode)
}

fn other_operand(vm: &mut Vm, value: &mut Numeric, mode: Mode) -> Result<bool> {
    match vm.peek()? {
        Token::Number(numeral) => {
            *value = Numeric::float(vm.job.number(numeral));
            vm.skip();
        }
        Token::Name(_) | Token::Element if let Some(known) = vm.value_ahead().numeric() => {
            *value = known;
            vm.skip();
        }
        Token::Vector { size, first } => {
            *value = vm.job.sources.numerals.vector(size, first);
            vm.skip();
        }
        sign @ (Token::Plus | Token::Minus | Token::Not) => {
            vm.skip();
            let is_selected = vm.nested(|vm| read_operand(vm, value, mode))?;
            match sign {
                Token::Minus => value.apply(|part| -part),
                Token::Not => value.apply(maths::not),
                _ => {}
            }
            return Ok(is_selected);
        }
        Token::OpenParen => {
            vm.skip();
            vm.nested(|vm| read_expression(vm, value, Mode::FULL))?;
            vm.expect(Token::CloseParen)?;
        }
        Token::Less => vm.nested(|vm| read_components(vm, value))?,
        Token::Keyword(keyword) if builtin::is_numeric(keyword) => builtin::read_builtin(vm, keyword, value)?,
        _ => *value = vm.nested(|vm| uncommon_operand(vm, mode))?,
    }
    selectors(vm, value, mode)
}

fn uncommon_operand(vm: &mut Vm, mode: Mode) -> Result<Numeric> {
    if vm.at_string()? {
        return string_comparison(vm);
    }
    if let Some(callee) =
        vm.identifier(|value| matches!(value, Value::Function(_) | Value::Spline(_)).then(|| value.clone()))?
    {
        return calls::call(vm, &callee);
    }
    let is_undeclared = vm.peek_value()?.is_none();
    if matches!(vm.cursor.token, Token::Name(Symbol::FROM | Symbol::EASE)) && vm.frame.version() < 310 {
        record::unsupported(vm, vm.cursor.span, "the macros that stand for keys under a `#version` below 3.1");
    }
    match vm.cursor.token {
        Token::Name(Symbol::FROM) if is_undeclared => keys::read_track(vm, mode),
        Token::Name(Symbol::EASE) if is_undeclared => keys::ease(vm),
        Token::Name(Symbol::TAU) if is_undeclared => {
            record::extension(vm, vm.cursor.span, Extension::Respelled("(2*pi)".into()));
            vm.skip();
            Ok(Numeric::float(std::f64::consts::TAU))
        }
        _ => vm.own_number()?.ok_or_else(|| vm.expected("a number")),
    }
}

fn string_comparison(vm: &mut Vm) -> Result<Numeric> {
    let span = vm.cursor.span;
    let left = vm.text()?;
    if left.starts_with('#') && precedence(vm.peek()?) != Precedence::Comparison {
        return colour::from_hex(vm, span, &left);
    }
    let operator = vm.next()?;
    if precedence(operator) != Precedence::Comparison {
        return Err(vm.error(span, "expected a number, found a string"));
    }
    Ok(Numeric::float(Comparison::of(operator).apply(strings::difference(&left, &vm.text()?), 0.0)))
}

/// Reads `<a, b, ..>`.
#[inline]
fn read_components(vm: &mut Vm, vector: &mut Numeric) -> Result<()> {
    let span = vm.cursor.span;
    vm.skip();
    *vector = Numeric { parts: [0.0; 5], size: 0 };
    while vector.size < 2 || vm.peek()? != Token::Greater {
        if vector.size >= 2 && (vector.size == 5 || !vm.at_number()?) {
            return Err(vm.expected("`>`").with_note("the vector starts here", vm.job.sources.locate(span)));
        }
        vector.parts[vector.size] = vm.float()?;
        vector.size += 1;
        vm.comma()?;
    }
    vm.skip();
    Ok(())
}

/// Applies any `.x` and the like, and peeks at what follows. True if there was one.
#[inline(always)]
pub fn selectors(vm: &mut Vm, value: &mut Numeric, mode: Mode) -> Result<bool> {
    if matches!(peek_within(vm, mode)?, Token::Dot) {
        apply_selectors(vm, value, mode).map(|()| true)
    } else {
        Ok(false)
    }
}

fn apply_selectors(vm: &mut Vm, value: &mut Numeric, mode: Mode) -> Result<()> {
    let whole = *value;
    while vm.cursor.token == Token::Dot {
        vm.skip();
        let (parts, [red, green, blue]) = (value.widened(5).parts, maths::GREY_WEIGHTS);
        let (selected, size_needed) = match vm.peek_keyword()? {
            Some(name) if let Some(index) = maths::selected_component(name) => (parts[index], index + 1),
            Some(Keyword::Gray) => (red * parts[0] + green * parts[1] + blue * parts[2], 3),
            _ => return Err(vm.expected("a component such as `x` or `red`")),
        };
        if value.size > 1 && value.size < size_needed {
            let kind = Value::from(*value).kind();
            return Err(vm.error(vm.cursor.span, format_args!("{kind} has no `{}`", vm.job.spelling(vm.cursor.span))));
        }
        if value.size < size_needed {
            record::unsupported(vm, vm.cursor.span, "a component other than `x` of a float: give a vector");
        }
        *value = Numeric::float(selected);
        vm.skip();
        peek_within(vm, mode)?;
    }
    vm.cursor.selected_from = whole.widened(5).parts;
    Ok(())
}
