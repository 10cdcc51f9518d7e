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

use super::{Grammar, Parser, errors, record};
use crate::analysis::formula::Demand;
use crate::diagnostic::Result;
use crate::numeric::{Numeric, is_true};
use crate::output::recording::Extension;
use crate::source::precedence::{Binding, binding};
use crate::source::token::{Span, Symbol, Token};
use crate::values::Value;
use crate::values::maths::{self, Comparison};
use kinora_base::DVec3;
use kinora_syntax::keyword::Keyword;

/// How far an expression may run.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub struct Reach {
    pub loosest: Binding,
    /// A directive or macro after an operand ends the expression, and does not run yet.
    pub held: bool,
    /// Not in parentheses.
    is_bare: bool,
    /// At the outermost level of a condition, argument or element, where POV-Ray would hold a directive back.
    pub is_outermost: bool,
}

impl Reach {
    /// Outside parentheses, where `<` and `>` belong to vectors.
    pub const SUM: Self = Self { loosest: Binding::Sum, held: false, is_bare: true, is_outermost: false };
    pub const FULL: Self = Self { loosest: Binding::Choice, held: false, is_bare: false, is_outermost: false };
    /// The right side of a declaration.
    pub const HELD: Self = Self { loosest: Binding::Sum, held: true, is_bare: true, is_outermost: false };
    /// A macro's argument or an array's element.
    pub const ARGUMENT: Self = Self { is_outermost: true, ..Self::SUM };
    /// What stands in the parentheses of a directive.
    pub const CONDITION: Self = Self { is_outermost: true, ..Self::FULL };

    /// Asks a formula for `size` components, or for whatever size it has if that is 0.
    #[inline(always)]
    pub fn demand(self, size: usize) -> Demand {
        Demand { loosest: self.loosest, size: size as u8 }
    }

    pub fn with_comparisons(self) -> Self {
        Self { loosest: Binding::Choice, ..self }
    }
}

/// Whether the token after the next certainly ends the expression.
#[inline(always)]
pub fn ends_after_next(p: &Parser, reach: Reach) -> bool {
    let following = p.following();
    following.is_settled() && binding(following) < reach.loosest
}

#[inline(always)]
pub fn float_within(p: &mut Parser, reach: Reach) -> Result<f64> {
    match formulas::by_formula(p, reach.demand(1)) {
        Some(value) => Ok(value.parts[0]),
        None => interpret_float(p, reach),
    }
}

fn interpret_float(p: &mut Parser, reach: Reach) -> Result<f64> {
    let mut value = Numeric::ZERO;
    let span = Span(p.cursor.at);
    interpret(p, &mut value, reach)?;
    if value.size == 1 { Ok(value.parts[0]) } else { Err(errors::too_wide(p, span, 1, &value)) }
}

/// The vector after `scale`. A 0 in it means 1, but from a key track it means nothing at all.
pub fn scale_vector(p: &mut Parser) -> Result<DVec3> {
    let (span, start, tracks) = (p.cursor.span, p.cursor.at, p.frame.tracks);
    let scale = p.vector()?;
    let zeros = scale.cmpeq(DVec3::ZERO);
    let for_zero = if !zeros.any() {
        return Ok(scale);
    } else if p.frame.tracks != tracks || p.job.keyed_names.any_in(&p.job.sources, start) {
        record::extension(p, span, Extension::KeyedScale);
        if zeros.all() { kinora_motion::VANISHING_SCALE } else { kinora_motion::FLATTENING_SCALE }
    } else {
        p.warn(span, "a scale of 0 was taken as 1");
        1.0
    };
    Ok(DVec3::select(zeros, DVec3::splat(for_zero), scale))
}

#[inline(always)]
pub fn vector_of_size<const SIZE: usize>(p: &mut Parser) -> Result<[f64; SIZE]> {
    if let Some(value) = formulas::by_formula(p, Reach::SUM.demand(SIZE)) {
        return Ok(std::array::from_fn(|i| value.parts[i]));
    }
    if let Token::Vector { size, first } = p.peek()?
        && usize::from(size) == SIZE
        && ends_after_next(p, Reach::SUM)
    {
        p.skip();
        return Ok(std::array::from_fn(|i| p.job.sources.numerals.component(first, i)));
    }
    let parts = interpret_vector(p, SIZE)?;
    Ok(std::array::from_fn(|i| parts[i]))
}

/// Two quirks of POV-Ray's matter here. A leading float is widened at once, so `1 + <1, 2>` is `<2, 3, 1>`. And a
/// leading selector only replaces the first component, so with `V = <1, 2, 3>`, `scale V.y` is `scale <2, 2, 3>`.
pub fn interpret_vector(p: &mut Parser, size: usize) -> Result<[f64; 5]> {
    let (span, is_parenthesised) = (p.cursor.span, p.cursor.token == Token::OpenParen);
    let mut value = Numeric::ZERO;
    let selected_from = read_operand(p, &mut value, Reach::SUM)?.then_some(p.cursor.selected_from);
    if value.size == 1 && selected_from.is_none() && !is_parenthesised {
        value = value.widened(size);
    }
    operators(p, &mut value, Reach::SUM)?;
    match selected_from {
        Some([_, y, z, t, _]) if value.size == 1 => Ok([value.parts[0], y, z, t, 0.0]),
        _ if value.size > size => Err(errors::too_wide(p, span, size, &value)),
        _ => Ok(value.widened(size).parts),
    }
}

/// One operand with its selectors, and no binary operator.
pub fn operand(p: &mut Parser) -> Result<Numeric> {
    let mut value = Numeric::ZERO;
    read_operand(p, &mut value, Reach::SUM)?;
    Ok(value)
}

#[inline(always)]
pub fn read_expression(p: &mut Parser, value: &mut Numeric, reach: Reach) -> Result<()> {
    let Some(result) = formulas::by_formula(p, reach.demand(0)) else { return interpret(p, value, reach) };
    *value = result;
    Ok(())
}

#[inline(always)]
fn interpret(p: &mut Parser, value: &mut Numeric, reach: Reach) -> Result<()> {
    read_operand(p, value, reach)?;
    operators(p, value, reach)
}

#[inline(always)]
pub fn peek_within(p: &mut Parser, reach: Reach) -> Result<Token> {
    if reach.held {
        return p.peek_held();
    } else if !p.cursor.token.is_settled() && reach.is_outermost {
        record::after_operand(p)?;
    }
    p.peek()
}

/// Applies the operators that follow an operand. The token after the operand has been peeked.
#[inline(always)]
pub fn operators(p: &mut Parser, left: &mut Numeric, reach: Reach) -> Result<()> {
    if binding(p.cursor.token) < reach.loosest { Ok(()) } else { apply_operators(p, left, reach) }
}

fn apply_operators(p: &mut Parser, left: &mut Numeric, reach: Reach) -> Result<()> {
    // Before version 1.5 operators needed parentheses, so that `<1 -2 -3>` had three components.
    if reach.is_bare && p.frame.version() < 150 {
        return Ok(());
    }
    let mut right = Numeric::ZERO;
    loop {
        let (operator, span) = (p.cursor.token, Span(p.cursor.at));
        let tighter = match binding(operator) {
            looser if looser < reach.loosest => return Ok(()),
            Binding::Choice => return p.nested(|p| conditional(p, left, reach)),
            other => other.tighter(),
        };
        p.skip();
        read_expression(p, &mut right, Reach { loosest: tighter, ..reach })?;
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
                    p.warn_of_non_number(span, "division by zero gives infinity");
                }
            }
            Token::And => left.combine(&right, maths::and),
            Token::Or => left.combine(&right, maths::or),
            _ => left.combine(&right, |a, b| Comparison::of(operator).apply(a, b)),
        }
    }
}

/// `? a : b`. Both arms are evaluated.
fn conditional(p: &mut Parser, value: &mut Numeric, reach: Reach) -> Result<()> {
    if value.size != 1 {
        return Err(errors::too_wide(p, p.cursor.span, 1, value));
    }
    p.skip();
    let mut arms = [Numeric::ZERO; 2];
    read_expression(p, &mut arms[0], Reach { is_outermost: reach.is_outermost, ..Reach::FULL })?;
    p.expect(Token::Colon)?;
    read_expression(p, &mut arms[1], reach)?;
    *value = arms[usize::from(!is_true(value.parts[0]))];
    Ok(())
}

/// Reads an operand and peeks at what follows. True if it ends with a selector.
#[inline(always)]
fn read_operand(p: &mut Parser, value: &mut Numeric, reach: Reach) -> Result<bool> {
    let token = p.cursor.token;
    *value = Numeric::float(match token {
        Token::Number(numeral) => p.job.number(numeral),
        _ if let Some(&Value::Float(float)) = p.word_value() => float,
        _ => return other_operand(p, value, reach),
    });
    p.skip();
    selectors(p, value, reach)
}

fn other_operand(p: &mut Parser, value: &mut Numeric, reach: Reach) -> Result<bool> {
    match p.peek()? {
        Token::Number(numeral) => {
            *value = Numeric::float(p.job.number(numeral));
            p.skip();
        }
        Token::Name(_) | Token::Element if let Some(known) = p.value_ahead().numeric() => {
            *value = known;
            p.skip();
        }
        Token::Vector { size, first } => {
            *value = p.job.sources.numerals.vector(size, first);
            p.skip();
        }
        sign @ (Token::Plus | Token::Minus | Token::Not) => {
            p.skip();
            let is_selected = p.nested(|p| read_operand(p, value, reach))?;
            match sign {
                Token::Minus => value.apply(|part| -part),
                Token::Not => value.apply(maths::not),
                _ => {}
            }
            return Ok(is_selected);
        }
        Token::OpenParen => {
            p.skip();
            p.nested(|p| read_expression(p, value, Reach::FULL))?;
            p.expect(Token::CloseParen)?;
        }
        Token::Less => p.nested(|p| read_components(p, value))?,
        Token::Keyword(keyword) if builtin::is_numeric(keyword) => builtin::read_builtin(p, keyword, value)?,
        _ => *value = p.nested(|p| uncommon_operand(p, reach))?,
    }
    selectors(p, value, reach)
}

fn uncommon_operand(p: &mut Parser, reach: Reach) -> Result<Numeric> {
    if p.at_string()? {
        return string_comparison(p);
    }
    if let Some(callee) =
        p.identifier(|value| matches!(value, Value::Function(_) | Value::Spline(_)).then(|| value.clone()))?
    {
        return calls::call(p, &callee);
    }
    let is_undeclared = p.peek_value()?.is_none();
    if matches!(p.cursor.token, Token::Name(Symbol::FROM | Symbol::EASE)) && p.frame.version() < 310 {
        record::unsupported(p, p.cursor.span, "the macros that stand for keys under a `#version` below 3.1");
    }
    match p.cursor.token {
        Token::Name(Symbol::FROM) if is_undeclared => keys::read_track(p, reach),
        Token::Name(Symbol::EASE) if is_undeclared => keys::ease(p),
        Token::Name(Symbol::TAU) if is_undeclared => {
            record::extension(p, p.cursor.span, Extension::Tau);
            p.skip();
            Ok(Numeric::float(std::f64::consts::TAU))
        }
        _ => p.own_number()?.ok_or_else(|| p.expected("a number")),
    }
}

fn string_comparison(p: &mut Parser) -> Result<Numeric> {
    let span = p.cursor.span;
    let left = p.string()?;
    let operator = p.next()?;
    if binding(operator) != Binding::Comparison {
        return Err(p.error(span, "expected a number, found a string"));
    }
    Ok(Numeric::float(Comparison::of(operator).apply(strings::difference(&left, &p.string()?), 0.0)))
}

/// `<a, b, ..>`.
#[inline]
fn read_components(p: &mut Parser, vector: &mut Numeric) -> Result<()> {
    let span = p.cursor.span;
    p.skip();
    *vector = Numeric { parts: [0.0; 5], size: 0 };
    while vector.size < 2 || p.peek()? != Token::Greater {
        if vector.size >= 2 && (vector.size == 5 || !p.at_number()?) {
            return Err(p.expected("`>`").with_note("the vector starts here", p.job.sources.locate(span)));
        }
        vector.parts[vector.size] = p.float()?;
        vector.size += 1;
        p.comma()?;
    }
    p.skip();
    Ok(())
}

/// Applies any `.x` and the like, and peeks at what follows. True if there was one.
#[inline(always)]
pub fn selectors(p: &mut Parser, value: &mut Numeric, reach: Reach) -> Result<bool> {
    if matches!(peek_within(p, reach)?, Token::Dot) {
        apply_selectors(p, value, reach).map(|()| true)
    } else {
        Ok(false)
    }
}

fn apply_selectors(p: &mut Parser, value: &mut Numeric, reach: Reach) -> Result<()> {
    let whole = *value;
    while p.cursor.token == Token::Dot {
        p.skip();
        let parts = value.widened(5).parts;
        let (selected, size_needed) = match p.peek_keyword()? {
            Some(name) if let Some(index) = maths::selected_component(name) => (parts[index], index + 1),
            Some(Keyword::Gray) => (0.297 * parts[0] + 0.589 * parts[1] + 0.114 * parts[2], 3),
            _ => return Err(p.expected("a component such as `x` or `red`")),
        };
        if value.size > 1 && value.size < size_needed {
            let kind = Value::from(*value).kind();
            return Err(p.error(p.cursor.span, format_args!("{kind} has no `{}`", p.job.spelling(p.cursor.span))));
        }
        if value.size < size_needed {
            record::unsupported(p, p.cursor.span, "a component other than `x` of a float: give a vector");
        }
        *value = Numeric::float(selected);
        p.skip();
        peek_within(p, reach)?;
    }
    p.cursor.selected_from = whole.widened(5).parts;
    Ok(())
}
