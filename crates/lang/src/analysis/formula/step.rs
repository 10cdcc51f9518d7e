//! The steps of a formula, and running them.

use crate::numeric::{EPSILON, is_true};
use crate::source::Symbol;
use crate::values::maths::{self, Comparison};
use crate::values::{Value, Variables};
use kinora_base::{DVec3, rotation};

/// A register's number. It is one byte, so indexing [`Registers`] with it needs no bounds check.
pub type Register = u8;
pub const REGISTERS: usize = 1 << Register::BITS;
pub type Registers = [f64; REGISTERS];
pub type Triple = [Register; 3];

#[inline(always)]
pub fn window(all: &mut [f64], first: usize) -> &mut Registers {
    all[first..].first_chunk_mut().expect("the list has room after its last formula")
}

/// The first field is where the result goes, or its first component.
#[derive(Clone, Copy)]
pub enum Step {
    Float(Register, Symbol),
    Variable {
        to: Register,
        size: u8,
        name: Symbol,
    },
    Element {
        to: Register,
        size: u8,
        name: Symbol,
        subscripts: [Register; 5],
        count: u8,
    },
    /// The register after the result keeps the stream's state from before.
    Draw(Register, Register),
    Add(Register, Register, Register),
    Subtract(Register, Register, Register),
    Multiply(Register, Register, Register),
    Divide(Register, Register, Register),
    Compare(Register, Register, Register, Comparison),
    And(Register, Register, Register),
    Or(Register, Register, Register),
    Negate(Register, Register),
    Either(Register, Triple),
    Select(Register, Register, Triple),
    OfOne(Register, Register, fn(f64) -> f64),
    OfTwo(Register, Register, Register, fn(f64, f64) -> f64),
    Dot(Register, Triple, Triple),
    Length(Register, Triple),
    Cross(Register, Triple, Triple),
    Normalise(Register, Triple),
    Rotate(Register, Triple, Triple),
    TurnAbout(Register, Triple, Triple, Register),
}

/// Runs a formula's steps. Returns false, with nothing changed, if one of them gave up.
#[inline(always)]
pub fn run(steps: &[Step], registers: &mut Registers, variables: &mut Variables) -> bool {
    let mut rest = steps.iter();
    while let Some(step) = rest.next() {
        if execute(step, &mut RegisterFile(registers), variables).is_none() {
            undo_draws(&steps[..steps.len() - rest.len() - 1], registers, variables);
            return false;
        }
    }
    true
}

#[cold]
fn undo_draws(steps: &[Step], registers: &Registers, variables: &mut Variables) {
    for step in steps.iter().rev() {
        if let Step::Draw(to, stream) = *step
            && let Some(state) = variables.stream(registers[usize::from(stream)])
        {
            *state = registers[usize::from(to) + 1];
        }
    }
}

struct RegisterFile<'a>(&'a mut Registers);

impl RegisterFile<'_> {
    #[inline(always)]
    fn get(&self, register: Register) -> f64 {
        self.0[usize::from(register)]
    }

    #[inline(always)]
    fn set(&mut self, register: Register, value: f64) {
        self.0[usize::from(register)] = value;
    }

    #[inline(always)]
    fn vector(&self, [x, y, z]: Triple) -> DVec3 {
        DVec3::new(self.get(x), self.get(y), self.get(z))
    }

    #[inline(always)]
    fn set_all(&mut self, first: Register, values: &[f64]) {
        values.iter().enumerate().for_each(|(index, &value)| self.set(first.wrapping_add(index as u8), value));
    }

    #[inline(always)]
    fn load(&mut self, first: Register, size: u8, value: &Value) -> Option<()> {
        match (value, size) {
            (&Value::Float(float), 1) => self.set(first, float),
            (Value::Vector(3, parts), 3) => self.set_all(first, &parts[..3]),
            _ => self.load_rare(first, size, value)?,
        }
        Some(())
    }

    #[inline(never)]
    fn load_rare(&mut self, first: Register, size: u8, value: &Value) -> Option<()> {
        let numeric = value.numeric().filter(|numeric| numeric.size == usize::from(size))?;
        self.set_all(first, &numeric.parts[..numeric.size]);
        Some(())
    }

    #[inline(always)]
    fn element<'a>(&self, mut value: &'a Value, mut subscripts: &[Register]) -> Option<&'a Value> {
        while !subscripts.is_empty() {
            let Value::Array(array) = value else { return None };
            if let ([subscript], 0 | 1) = (subscripts, array.dimensions) {
                return array.get(maths::index(self.get(*subscript) + EPSILON, u32::MAX as usize)?);
            }
            let (own, rest) = subscripts.split_at_checked(array.dimensions.max(1))?;
            let mut index = 0;
            for (dimension, &subscript) in own.iter().enumerate() {
                let size = array.size(dimension);
                index = index * size + maths::index(self.get(subscript) + EPSILON, size)?;
            }
            (value, subscripts) = (array.get(index)?, rest);
        }
        Some(value)
    }
}

#[inline(always)]
fn execute(step: &Step, file: &mut RegisterFile, variables: &mut Variables) -> Option<()> {
    // Whatever a function has to report, its result is not finite.
    let finite = |value: f64| value.is_finite().then_some(value);
    match *step {
        Step::Float(to, name) => match *variables.read_named(name) {
            Value::Float(float) => file.set(to, float),
            _ => return None,
        },
        Step::Variable { to, size, name } => file.load(to, size, variables.read_named(name))?,
        Step::Element { to, size, name, ref subscripts, count } => {
            file.load(to, size, file.element(variables.read_named(name), subscripts.get(..count.into())?)?)?;
        }
        Step::Draw(to, stream) => {
            let state = variables.stream(file.get(stream))?;
            let before = *state;
            file.set_all(to, &[maths::draw(state), before]);
        }
        Step::Add(to, a, b) => file.set(to, file.get(a) + file.get(b)),
        Step::Subtract(to, a, b) => file.set(to, file.get(a) - file.get(b)),
        Step::Multiply(to, a, b) => file.set(to, file.get(a) * file.get(b)),
        Step::Divide(to, a, b) => file.set(to, file.get(a) / Some(file.get(b)).filter(|&b| b != 0.0)?),
        Step::Compare(to, a, b, comparison) => file.set(to, comparison.apply(file.get(a), file.get(b))),
        Step::And(to, a, b) => file.set(to, maths::and(file.get(a), file.get(b))),
        Step::Or(to, a, b) => file.set(to, maths::or(file.get(a), file.get(b))),
        Step::Negate(to, a) => file.set(to, -file.get(a)),
        Step::Either(to, [test, a, b]) => file.set(to, file.get(if is_true(file.get(test)) { a } else { b })),
        Step::Select(to, test, arms) => file.set(to, maths::select(file.get(test), file.vector(arms).into())),
        Step::OfOne(to, a, function) => file.set(to, finite(function(file.get(a)))?),
        Step::OfTwo(to, a, b, function) => file.set(to, finite(function(file.get(a), file.get(b)))?),
        Step::Dot(to, a, b) => file.set(to, file.vector(a).dot(file.vector(b))),
        Step::Length(to, a) => file.set(to, file.vector(a).length()),
        Step::Cross(to, a, b) => file.set_all(to, &file.vector(a).cross(file.vector(b)).to_array()),
        Step::Normalise(to, a) => file.set_all(to, &maths::normalised(file.vector(a))?.to_array()),
        Step::Rotate(to, point, by) => file.set_all(to, &(rotation(file.vector(by)) * file.vector(point)).to_array()),
        Step::TurnAbout(to, point, axis, degrees) => {
            let axis = maths::normalised(file.vector(axis))?;
            file.set_all(to, &maths::turned_about(file.vector(point), axis, file.get(degrees)).to_array());
        }
    }
    Some(())
}
