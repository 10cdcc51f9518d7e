//! Tokens to steps. It takes only numbers, variables, operators and the built-in maths, and declines all else.
//!
//! Sizes are known here, so vectors, selectors and widening are only a choice of registers.

use super::step::{self, Register, Registers, Step, Triple};
use super::{Expectation, Formula, Operand};
use crate::numeric::Numeric;
use crate::source::precedence::{Precedence, precedence};
use crate::source::{Keyword, SourceMap, Symbol, Token};
use crate::values::maths::{self, Comparison};
use crate::values::{Value, Variables};
use std::mem::discriminant;

const ZERO: Register = 0;
/// The most operands in one formula, which bounds the depth of the compiler's recursion.
const MAX_OPERANDS: u32 = 250;

struct Compiler<'a> {
    sources: &'a SourceMap,
    variables: &'a mut Variables,
    registers: &'a mut Registers,
    at: u32,
    steps: Vec<Step>,
    /// For each register in use, whether its value is known already.
    is_known: Vec<bool>,
    /// The variables loaded so far. Nothing in a formula changes a variable, so each is read once.
    loaded: Vec<(Symbol, Operand)>,
    operands: u32,
}

/// Compiles the expression at a token. Returns its formula and the number of registers that it uses.
pub fn compile(
    sources: &SourceMap,
    variables: &mut Variables,
    registers: &mut Registers,
    at: u32,
    expectation: Expectation,
) -> Option<(Formula, usize)> {
    let mut compiler =
        Compiler { sources, variables, registers, at, steps: vec![], is_known: vec![], loaded: vec![], operands: 0 };
    compiler.constant(&Numeric::ZERO)?;
    let result = match expectation.size {
        0 => compiler.expression(expectation.loosest)?,
        1 => Operand::float(compiler.float(expectation.loosest)?),
        size => compiler.fitted(size.into())?,
    };
    let Compiler { steps, at: end, loaded, is_known, .. } = compiler;
    let time =
        [Symbol::CLOCK, Symbol::FRAME_NUMBER].into_iter().find(|time| loaded.iter().any(|(name, _)| name == time));
    let steps = steps.into();
    let formula =
        Formula { expectation, steps, first_register: 0, result, end, time, older: None, version: 0, failures: 0 };
    Some((formula, is_known.len()))
}

impl Operand {
    fn new(size: usize, mut part: impl FnMut(usize) -> Option<Register>) -> Option<Self> {
        let mut parts = [ZERO; 5];
        for (index, register) in parts.iter_mut().enumerate().take(size) {
            *register = part(index)?;
        }
        Some(Self { parts, size })
    }

    fn float(register: Register) -> Self {
        Self { parts: [register, ZERO, ZERO, ZERO, ZERO], size: 1 }
    }

    /// Widens the operand as [`Numeric::widened`] does a value.
    fn widened(self, size: usize) -> Self {
        let parts = std::array::from_fn(|i| self.parts[if self.size == 1 && i < size { 0 } else { i }]);
        Self { parts, size: self.size.max(size) }
    }
}

impl Compiler<'_> {
    fn token(&self) -> Token {
        self.sources.token(self.at)
    }

    fn next(&mut self) -> Token {
        self.at += 1;
        self.sources.token(self.at - 1)
    }

    /// Takes the next token if it is this punctuation.
    fn accept(&mut self, token: Token) -> bool {
        let is_found = discriminant(&self.token()) == discriminant(&token);
        self.at += u32::from(is_found);
        is_found
    }

    fn expect(&mut self, token: Token) -> Option<()> {
        self.accept(token).then_some(())
    }

    fn then(&mut self) -> &mut Self {
        self.accept(Token::Comma);
        self
    }

    fn allocate(&mut self, size: usize, is_known: bool) -> Option<Operand> {
        let first = self.is_known.len();
        self.is_known.resize(first + size, is_known);
        Operand::new(size, |index| (first + index).try_into().ok())
    }

    fn constant(&mut self, value: &Numeric) -> Option<Operand> {
        let operand = self.allocate(value.size, true)?;
        self.registers[operand.parts[0].into()..][..value.size].copy_from_slice(&value.parts[..value.size]);
        Some(operand)
    }

    /// Appends a step without folding it, for one that depends on more than its registers.
    fn emit(&mut self, size: usize, step: impl FnOnce(Register) -> Step) -> Option<Operand> {
        let result = self.allocate(size, false)?;
        self.steps.push(step(result.parts[0]));
        Some(result)
    }

    /// Takes the step at once if all its inputs are known.
    fn fold(&mut self, size: usize, inputs: &[Register], step: impl FnOnce(Register) -> Step) -> Option<Operand> {
        if inputs.iter().any(|&input| !self.is_known[usize::from(input)]) {
            return self.emit(size, step);
        }
        let result = self.allocate(size, true)?;
        step::run(&[step(result.parts[0])], self.registers, self.variables).then_some(result)
    }

    fn fold_float(&mut self, inputs: &[Register], step: impl FnOnce(Register) -> Step) -> Option<Register> {
        Some(self.fold(1, inputs, step)?.parts[0])
    }

    fn expression(&mut self, loosest: Precedence) -> Option<Operand> {
        let (first, _) = self.operand()?;
        self.operators(first, loosest)
    }

    fn float(&mut self, loosest: Precedence) -> Option<Register> {
        self.expression(loosest).filter(|value| value.size == 1).map(|value| value.parts[0])
    }

    /// Compiles a vector as the interpreter's `interpret_vector` reads one, but declines its quirk of selectors.
    fn fitted(&mut self, size: usize) -> Option<Operand> {
        let is_parenthesised = self.token() == Token::OpenParen;
        let (first, is_selected) = self.operand()?;
        let is_widened = first.size == 1 && !is_selected && !is_parenthesised;
        let value = self.operators(if is_widened { first.widened(size) } else { first }, Precedence::Sum)?;
        (value.size <= size && !(is_selected && value.size == 1)).then(|| value.widened(size))
    }

    fn vector(&mut self) -> Option<Triple> {
        self.fitted(3)?.parts.first_chunk().copied()
    }

    fn operators(&mut self, mut left: Operand, loosest: Precedence) -> Option<Operand> {
        while precedence(self.token()) >= loosest {
            let operator = self.next();
            if operator == Token::Question {
                return self.either(left, loosest);
            }
            let right = self.expression(precedence(operator).tighter())?;
            let size = left.size.max(right.size);
            let (mut last, [a, b]) = (None, [left, right].map(|side| side.widened(size).parts));
            left = Operand::new(size, |index| {
                // A widened float meets the same register again.
                let pair = [a[index], b[index]];
                let known = last.filter(|&(before, _)| before == pair).map(|(_, result)| result);
                Some(last.insert((pair, known.or_else(|| self.operation(operator, pair))?)).1)
            })?;
        }
        Some(left)
    }

    fn operation(&mut self, operator: Token, [a, b]: [Register; 2]) -> Option<Register> {
        self.fold_float(&[a, b], |to| match operator {
            Token::Plus => Step::Add(to, a, b),
            Token::Minus => Step::Subtract(to, a, b),
            Token::Star => Step::Multiply(to, a, b),
            Token::Slash => Step::Divide(to, a, b),
            Token::And => Step::And(to, a, b),
            Token::Or => Step::Or(to, a, b),
            _ => Step::Compare(to, a, b, Comparison::of(operator)),
        })
    }

    fn either(&mut self, test: Operand, loosest: Precedence) -> Option<Operand> {
        let first = self.expression(Precedence::Choice)?;
        self.expect(Token::Colon)?;
        let second = self.expression(loosest).filter(|second| second.size == first.size && test.size == 1)?;
        Operand::new(first.size, |index| {
            let inputs = [test.parts[0], first.parts[index], second.parts[index]];
            self.fold_float(&inputs, |to| Step::Either(to, inputs))
        })
    }

    /// Compiles an operand, and says whether it ends with a selector.
    fn operand(&mut self) -> Option<(Operand, bool)> {
        self.operands = Some(self.operands + 1).filter(|&count| count <= MAX_OPERANDS)?;
        let value = match self.next() {
            Token::Number(numeral) => self.constant(&Numeric::float(self.sources.numerals.value(numeral))),
            Token::Vector { size, first } => self.constant(&self.sources.numerals.vector(size, first)),
            Token::Word(name) if self.token() == Token::OpenBracket => self.element(name),
            Token::Word(name) => self.variable(name),
            Token::Plus => return self.operand(),
            Token::Minus => return self.signed(Step::Negate),
            Token::Not => return self.signed(|to, a| Step::OfOne(to, a, maths::not)),
            Token::OpenParen => self.expression(Precedence::Choice).filter(|_| self.accept(Token::CloseParen)),
            Token::Less => self.components(),
            Token::Keyword(name) if let Some(value) = maths::constant(name) => self.constant(&value),
            Token::Keyword(name) if let Some(symbol) = maths::frame_symbol(name) => self.variable(symbol),
            Token::Keyword(name) if self.accept(Token::OpenParen) => {
                self.function(name).filter(|_| self.accept(Token::CloseParen))
            }
            _ => None,
        }?;
        let is_selected = self.accept(Token::Dot);
        let value = if is_selected { self.selected(value)? } else { value };
        // A word or a directive here could turn out to be more of the expression.
        (self.token().is_expanded() && self.token() != Token::Dot).then_some((value, is_selected))
    }

    fn signed(&mut self, step: fn(Register, Register) -> Step) -> Option<(Operand, bool)> {
        let (Operand { parts, size }, is_selected) = self.operand()?;
        let value = Operand::new(size, |index| self.fold_float(&[parts[index]], |to| step(to, parts[index])))?;
        Some((value, is_selected))
    }

    fn selected(&mut self, value: Operand) -> Option<Operand> {
        let Token::Keyword(name) = self.next() else { return None };
        let index = maths::selected_component(name).filter(|&index| index < value.size)?;
        Some(Operand::float(value.parts[index]))
    }

    fn components(&mut self) -> Option<Operand> {
        let mut vector = Operand { parts: [ZERO; 5], size: 0 };
        while vector.size < 2 || !self.accept(Token::Greater) {
            *vector.parts.get_mut(vector.size)? = self.float(Precedence::Sum)?;
            vector.size += 1;
            self.then();
        }
        Some(vector)
    }

    fn variable(&mut self, name: Symbol) -> Option<Operand> {
        if let Some(&(_, operand)) = self.loaded.iter().find(|(loaded, _)| *loaded == name) {
            return Some(operand);
        }
        let size = self.variables.read_named(name).numeric()?.size;
        let operand = self.emit(size, |to| match size {
            1 => Step::Float(to, name),
            _ => Step::Variable { to, size: size as u8, name },
        })?;
        self.loaded.push((name, operand));
        Some(operand)
    }

    fn element(&mut self, name: Symbol) -> Option<Operand> {
        let (mut subscripts, mut count) = ([ZERO; 5], 0u8);
        while self.accept(Token::OpenBracket) {
            *subscripts.get_mut(usize::from(count))? = self.float(Precedence::Sum)?;
            count += 1;
            self.expect(Token::CloseBracket)?;
        }
        // Elements are mostly alike, so any will do to guess the size from.
        let mut sample = self.variables.read_named(name);
        while let Value::Array(array) = sample {
            sample = array.last()?;
        }
        let size = sample.numeric()?.size;
        self.emit(size, |to| Step::Element { to, size: size as u8, name, subscripts, count })
    }

    /// Reads the arguments, without their parentheses.
    fn function(&mut self, name: Keyword) -> Option<Operand> {
        match name {
            _ if let Some(function) = maths::of_one_float(name) => {
                let a = self.float(Precedence::Choice)?;
                self.fold(1, &[a], |to| Step::OfOne(to, a, function))
            }
            _ if let Some(function) = maths::of_two_floats(name).or(maths::fold(name)) => {
                let mut a = self.float(Precedence::Sum)?;
                self.expect(Token::Comma)?;
                loop {
                    let b = self.float(Precedence::Sum)?;
                    a = self.fold_float(&[a, b], |to| Step::OfTwo(to, a, b, function))?;
                    if maths::fold(name).is_none() || !self.accept(Token::Comma) {
                        return Some(Operand::float(a));
                    }
                }
            }
            Keyword::Rand => {
                let stream = self.float(Precedence::Choice)?;
                Some(Operand::float(self.emit(2, |to| Step::Draw(to, stream))?.parts[0]))
            }
            Keyword::Select => {
                let (test, negative) = (self.float(Precedence::Sum)?, self.then().float(Precedence::Sum)?);
                let zero = self.then().float(Precedence::Sum)?;
                let positive = if self.accept(Token::Comma) { self.float(Precedence::Sum)? } else { zero };
                self.emit(1, |to| Step::Select(to, test, [negative, zero, positive]))
            }
            Keyword::Vlength => self.vector().and_then(|a| self.fold(1, &a, |to| Step::Length(to, a))),
            Keyword::Vnormalize => self.vector().and_then(|a| self.fold(3, &a, |to| Step::Normalise(to, a))),
            Keyword::Vdot => self.of_two_vectors(1, Step::Dot),
            Keyword::Vcross => self.of_two_vectors(3, Step::Cross),
            Keyword::Vrotate => self.of_two_vectors(3, Step::Rotate),
            Keyword::VaxisRotate => {
                let (point, axis, degrees) =
                    (self.vector()?, self.then().vector()?, self.then().float(Precedence::Sum)?);
                self.emit(3, |to| Step::TurnAbout(to, point, axis, degrees))
            }
            _ => None,
        }
    }

    fn of_two_vectors(&mut self, size: usize, step: fn(Register, Triple, Triple) -> Step) -> Option<Operand> {
        let (a, b) = (self.vector()?, self.then().vector()?);
        self.fold(size, [a, b].as_flattened(), |to| step(to, a, b))
    }
}
