//! Float and vector expressions, evaluated as they are read.

pub mod builtin;
pub mod colour;
pub mod containers;
pub mod keyed;
pub mod keyed_names;
pub mod keys;
pub mod retime;
pub mod strings;

use super::formula::Demand;
use super::{Parser, record};
use crate::diagnostic::Result;
use crate::grammar::{function, words};
use crate::numeric::{Numeric, is_true};
use crate::output::recording::Extension;
use crate::source::token::{Span, Symbol, Token};
use crate::values::Value;
use crate::values::maths::{self, Comparison};
use kinora_base::{DVec2, DVec3};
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

    pub fn with_comparisons(self) -> Self {
        Self { loosest: Binding::Choice, ..self }
    }
}

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binding {
    NoOperator,
    Choice,
    Logic,
    Comparison,
    Sum,
    Product,
    Selector,
}

impl Binding {
    /// How far the right side of such an operator runs.
    #[inline(always)]
    pub fn tighter(self) -> Self {
        match self {
            Self::Logic => Self::Comparison,
            Self::Comparison => Self::Sum,
            Self::Sum => Self::Product,
            _ => Self::Selector,
        }
    }
}

#[inline(always)]
pub fn binding(token: Token) -> Binding {
    match token {
        Token::Dot => Binding::Selector,
        Token::Star | Token::Slash => Binding::Product,
        Token::Plus | Token::Minus => Binding::Sum,
        Token::Less | Token::LessOrEqual | Token::Equal | Token::NotEqual | Token::GreaterOrEqual | Token::Greater => {
            Binding::Comparison
        }
        Token::And | Token::Or => Binding::Logic,
        Token::Question => Binding::Choice,
        _ => Binding::NoOperator,
    }
}

impl Parser {
    /// Whether an expression starts here, other than with a colour keyword.
    #[inline]
    pub fn at_number(&mut self) -> Result<bool> {
        Ok(match self.peek()? {
            Token::Number(_) | Token::Vector { .. } => true,
            Token::OpenParen | Token::Less | Token::Plus | Token::Minus | Token::Not => true,
            Token::Keyword(keyword) => builtin::is_numeric(keyword),
            Token::Name(_) | Token::Element => match self.value_ahead() {
                Value::Float(_) | Value::Vector(..) | Value::Colour(_) | Value::Function(_) | Value::Spline(_) => true,
                Value::Unset => match self.token {
                    Token::Name(Symbol::FROM | Symbol::EASE | Symbol::TAU) => true,
                    Token::Name(word) => words::is_number(self.name(word)),
                    _ => false,
                },
                _ => false,
            },
            _ => false,
        })
    }

    #[inline(always)]
    pub fn float(&mut self) -> Result<f64> {
        self.float_within(Reach::SUM)
    }

    /// Whether the token after the next certainly ends the expression.
    #[inline(always)]
    fn ends_after_next(&self, reach: Reach) -> bool {
        let following = self.following();
        following.is_settled() && binding(following) < reach.loosest
    }

    #[inline(always)]
    pub fn float_within(&mut self, reach: Reach) -> Result<f64> {
        match self.by_formula(Demand::new(reach, 1)) {
            Some(value) => Ok(value.parts[0]),
            None => self.interpret_float(reach),
        }
    }

    fn interpret_float(&mut self, reach: Reach) -> Result<f64> {
        let mut value = Numeric::ZERO;
        let span = Span(self.at);
        self.interpret(&mut value, reach)?;
        if value.size == 1 { Ok(value.parts[0]) } else { Err(self.too_wide(span, 1, &value)) }
    }

    #[inline]
    pub fn optional_float(&mut self) -> Result<Option<f64>> {
        if self.at_number()? { self.float().map(Some) } else { Ok(None) }
    }

    /// Truncated and saturated; NaN is 0.
    #[inline]
    pub fn int(&mut self) -> Result<i32> {
        Ok(self.float()? as i32)
    }

    /// A number of list entries.
    pub fn count(&mut self) -> Result<usize> {
        self.peek()?;
        let (span, count) = (self.span, self.float()?.trunc());
        if count < 0.0 || count.is_nan() {
            Err(self.error(span, format_args!("expected a count, found {count}")))
        } else if count > self.setup.limits.elements as f64 {
            Err(self.past_limit(span, format_args!("a list of {count} entries"), "elements"))
        } else {
            Ok(count as usize)
        }
    }

    /// An optional float after a keyword such as `hollow`: true if absent.
    pub fn switch(&mut self) -> Result<bool> {
        if !self.at_number()? {
            return Ok(true);
        }
        record::switch_item(self);
        self.float().map(is_true)
    }

    #[inline]
    pub fn uv(&mut self) -> Result<DVec2> {
        self.fitted().map(DVec2::from_array)
    }

    #[inline]
    pub fn vector(&mut self) -> Result<DVec3> {
        self.fitted().map(DVec3::from_array)
    }

    pub fn vector4(&mut self) -> Result<[f64; 4]> {
        self.fitted()
    }

    /// The vector after `scale`. A 0 in it means 1, but from a key track it means nothing at all.
    pub fn scale_vector(&mut self) -> Result<DVec3> {
        let (span, start, tracks) = (self.span, self.at, self.tracks);
        let scale = self.vector()?;
        let zeros = scale.cmpeq(DVec3::ZERO);
        let for_zero = if !zeros.any() {
            return Ok(scale);
        } else if self.tracks != tracks || self.keyed_names.any_in(&self.library, start) {
            record::extension(self, span, Extension::KeyedScale);
            if zeros.all() { kinora_motion::VANISHING_SCALE } else { kinora_motion::FLATTENING_SCALE }
        } else {
            self.warn(span, "a scale of 0 was taken as 1");
            1.0
        };
        Ok(DVec3::select(zeros, DVec3::splat(for_zero), scale))
    }

    #[inline(always)]
    fn fitted<const SIZE: usize>(&mut self) -> Result<[f64; SIZE]> {
        if let Some(value) = self.by_formula(Demand::new(Reach::SUM, SIZE)) {
            return Ok(std::array::from_fn(|i| value.parts[i]));
        }
        if let Token::Vector { size, first } = self.peek()?
            && usize::from(size) == SIZE
            && self.ends_after_next(Reach::SUM)
        {
            self.skip();
            return Ok(std::array::from_fn(|i| self.library.numerals.component(first, i)));
        }
        let parts = self.fitted_expression(SIZE)?;
        Ok(std::array::from_fn(|i| parts[i]))
    }

    /// Two quirks of POV-Ray's matter here. A leading float is widened at once, so `1 + <1, 2>` is `<2, 3, 1>`. And a
    /// leading selector only replaces the first component, so with `V = <1, 2, 3>`, `scale V.y` is `scale <2, 2, 3>`.
    fn fitted_expression(&mut self, size: usize) -> Result<[f64; 5]> {
        let (span, is_parenthesised) = (self.span, self.token == Token::OpenParen);
        let mut value = Numeric::ZERO;
        let selected_from = self.read_operand(&mut value, Reach::SUM)?.then_some(self.selected_from);
        if value.size == 1 && selected_from.is_none() && !is_parenthesised {
            value = value.widened(size);
        }
        self.operators(&mut value, Reach::SUM)?;
        match selected_from {
            Some([_, y, z, t, _]) if value.size == 1 => Ok([value.parts[0], y, z, t, 0.0]),
            _ if value.size > size => Err(self.too_wide(span, size, &value)),
            _ => Ok(value.widened(size).parts),
        }
    }

    /// One operand with its selectors, and no binary operator.
    pub fn operand(&mut self) -> Result<Numeric> {
        let mut value = Numeric::ZERO;
        self.read_operand(&mut value, Reach::SUM)?;
        Ok(value)
    }

    /// An expression of whatever size it has.
    #[inline]
    pub fn numeric(&mut self) -> Result<Numeric> {
        if let Token::Vector { size, first } = self.token
            && self.ends_after_next(Reach::SUM)
        {
            self.skip();
            return Ok(self.library.numerals.vector(size, first));
        }
        let mut value = Numeric::ZERO;
        self.expression(&mut value, Reach::SUM)?;
        Ok(value)
    }

    #[inline(always)]
    pub fn expression(&mut self, value: &mut Numeric, reach: Reach) -> Result<()> {
        let Some(result) = self.by_formula(Demand::new(reach, 0)) else { return self.interpret(value, reach) };
        *value = result;
        Ok(())
    }

    #[inline(always)]
    fn interpret(&mut self, value: &mut Numeric, reach: Reach) -> Result<()> {
        self.read_operand(value, reach)?;
        self.operators(value, reach)
    }

    #[inline(always)]
    pub fn peek_within(&mut self, reach: Reach) -> Result<Token> {
        if reach.held {
            return self.peek_held();
        } else if !self.token.is_settled() && reach.is_outermost {
            record::after_operand(self)?;
        }
        self.peek()
    }

    /// Applies the operators that follow an operand. The token after the operand has been peeked.
    #[inline(always)]
    pub fn operators(&mut self, left: &mut Numeric, reach: Reach) -> Result<()> {
        if binding(self.token) < reach.loosest { Ok(()) } else { self.apply_operators(left, reach) }
    }

    fn apply_operators(&mut self, left: &mut Numeric, reach: Reach) -> Result<()> {
        // Before version 1.5 operators needed parentheses, so that `<1 -2 -3>` had three components.
        if reach.is_bare && self.version() < 150 {
            return Ok(());
        }
        let mut right = Numeric::ZERO;
        loop {
            let (operator, span) = (self.token, Span(self.at));
            let tighter = match binding(operator) {
                looser if looser < reach.loosest => return Ok(()),
                Binding::Choice => return self.nested(|p| p.either(left, reach)),
                other => other.tighter(),
            };
            self.skip();
            self.expression(&mut right, Reach { loosest: tighter, ..reach })?;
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
                        self.warn_of_non_number(span, "division by zero gives infinity");
                    }
                }
                Token::And => left.combine(&right, maths::and),
                Token::Or => left.combine(&right, maths::or),
                _ => left.combine(&right, |a, b| Comparison::of(operator).apply(a, b)),
            }
        }
    }

    /// `? a : b`. Both arms are evaluated.
    fn either(&mut self, value: &mut Numeric, reach: Reach) -> Result<()> {
        if value.size != 1 {
            return Err(self.too_wide(self.span, 1, value));
        }
        self.skip();
        let mut arms = [Numeric::ZERO; 2];
        self.expression(&mut arms[0], Reach { is_outermost: reach.is_outermost, ..Reach::FULL })?;
        self.expect(Token::Colon)?;
        self.expression(&mut arms[1], reach)?;
        *value = arms[usize::from(!is_true(value.parts[0]))];
        Ok(())
    }

    /// Reads an operand and peeks at what follows. True if it ends with a selector.
    #[inline(always)]
    fn read_operand(&mut self, value: &mut Numeric, reach: Reach) -> Result<bool> {
        let token = self.token;
        *value = Numeric::float(match token {
            Token::Number(numeral) => self.number(numeral),
            _ if let Some(&Value::Float(float)) = self.word_value() => float,
            _ => return self.other_operand(value, reach),
        });
        self.skip();
        self.selectors(value, reach)
    }

    fn other_operand(&mut self, value: &mut Numeric, reach: Reach) -> Result<bool> {
        match self.peek()? {
            Token::Number(numeral) => {
                *value = Numeric::float(self.number(numeral));
                self.skip();
            }
            Token::Name(_) | Token::Element if let Some(known) = self.value_ahead().numeric() => {
                *value = known;
                self.skip();
            }
            Token::Vector { size, first } => {
                *value = self.library.numerals.vector(size, first);
                self.skip();
            }
            sign @ (Token::Plus | Token::Minus | Token::Not) => {
                self.skip();
                let is_selected = self.nested(|p| p.read_operand(value, reach))?;
                match sign {
                    Token::Minus => value.apply(|part| -part),
                    Token::Not => value.apply(maths::not),
                    _ => {}
                }
                return Ok(is_selected);
            }
            Token::OpenParen => {
                self.skip();
                self.nested(|p| p.expression(value, Reach::FULL))?;
                self.expect(Token::CloseParen)?;
            }
            Token::Less => self.nested(|p| p.components(value))?,
            Token::Keyword(keyword) if builtin::is_numeric(keyword) => self.builtin(keyword, value)?,
            _ => *value = self.nested(|p| p.rare_operand(reach))?,
        }
        self.selectors(value, reach)
    }

    fn rare_operand(&mut self, reach: Reach) -> Result<Numeric> {
        if self.at_string()? {
            return self.string_comparison();
        }
        if let Some(callee) =
            self.identifier(|value| matches!(value, Value::Function(_) | Value::Spline(_)).then(|| value.clone()))?
        {
            return self.call(&callee);
        }
        let is_undeclared = self.peek_value()?.is_none();
        if matches!(self.token, Token::Name(Symbol::FROM | Symbol::EASE)) && self.version() < 310 {
            record::unsupported(self, self.span, "the macros that stand for keys under a `#version` below 3.1");
        }
        match self.token {
            Token::Name(Symbol::FROM) if is_undeclared => self.track(reach),
            Token::Name(Symbol::EASE) if is_undeclared => self.ease(),
            Token::Name(Symbol::TAU) if is_undeclared => {
                record::extension(self, self.span, Extension::Tau);
                self.skip();
                Ok(Numeric::float(std::f64::consts::TAU))
            }
            _ => words::number(self)?.ok_or_else(|| self.expected("a number")),
        }
    }

    /// Calls a function or spline whose name has been read.
    pub fn call(&mut self, callee: &Value) -> Result<Numeric> {
        match callee {
            Value::Function(function) => function::call(self, function),
            Value::Spline(spline) => function::call_spline(self, spline),
            _ => Err(self.expected("a function")),
        }
    }

    fn string_comparison(&mut self) -> Result<Numeric> {
        let span = self.span;
        let left = self.string()?;
        let operator = self.next()?;
        if binding(operator) != Binding::Comparison {
            return Err(self.error(span, "expected a number, found a string"));
        }
        Ok(Numeric::float(Comparison::of(operator).apply(strings::difference(&left, &self.string()?), 0.0)))
    }

    /// `<a, b, ..>`.
    #[inline]
    fn components(&mut self, vector: &mut Numeric) -> Result<()> {
        let span = self.span;
        self.skip();
        *vector = Numeric { parts: [0.0; 5], size: 0 };
        while vector.size < 2 || self.peek()? != Token::Greater {
            if vector.size >= 2 && (vector.size == 5 || !self.at_number()?) {
                return Err(self.expected("`>`").with_note("the vector starts here", self.library.locate(span)));
            }
            vector.parts[vector.size] = self.float()?;
            vector.size += 1;
            self.comma()?;
        }
        self.skip();
        Ok(())
    }

    /// Applies any `.x` and the like, and peeks at what follows. True if there was one.
    #[inline(always)]
    pub fn selectors(&mut self, value: &mut Numeric, reach: Reach) -> Result<bool> {
        if matches!(self.peek_within(reach)?, Token::Dot) {
            self.apply_selectors(value, reach).map(|()| true)
        } else {
            Ok(false)
        }
    }

    fn apply_selectors(&mut self, value: &mut Numeric, reach: Reach) -> Result<()> {
        let whole = *value;
        while self.token == Token::Dot {
            self.skip();
            let parts = value.widened(5).parts;
            let (selected, size_needed) = match self.peek_keyword()? {
                Some(name) if let Some(index) = maths::selected_component(name) => (parts[index], index + 1),
                Some(Keyword::Gray) => (0.297 * parts[0] + 0.589 * parts[1] + 0.114 * parts[2], 3),
                _ => return Err(self.expected("a component such as `x` or `red`")),
            };
            if value.size > 1 && value.size < size_needed {
                let kind = Value::from(*value).kind();
                return Err(self.error(self.span, format_args!("{kind} has no `{}`", self.spelling(self.span))));
            }
            if value.size < size_needed {
                record::unsupported(self, self.span, "a component other than `x` of a float: give a vector");
            }
            *value = Numeric::float(selected);
            self.skip();
            self.peek_within(reach)?;
        }
        self.selected_from = whole.widened(5).parts;
        Ok(())
    }
}
