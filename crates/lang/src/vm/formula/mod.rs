//! Expressions that are evaluated again and again, turned into steps on single floats.
//!
//! A formula assumes that each variable is of the size that it had. It gives up, having changed nothing, when that is
//! not so or when there would be anything to report, and the interpreter then reads the text as ever.

mod compiler;
mod step;

use super::Parser;
use super::expressions::{Binding, Reach};
use crate::numeric::Numeric;
use crate::source::token::{Span, Symbol, Token};
use step::{REGISTERS, Register, Step};

/// A place is compiled at this visit, and again after failing this often.
const HOT: u32 = 12;
/// How many formulas one place may have, for a macro that is called with floats and with vectors.
const MOST_VERSIONS: u8 = 4;
const NEVER: u32 = u32::MAX;

#[derive(Default)]
pub struct Formulas {
    /// For each token so far: a count of visits, `HOT` plus the number of its newest formula, or `NEVER`.
    places: Vec<u32>,
    all: Vec<Formula>,
    /// Each formula has a stretch of these, which holds its constants.
    registers: Vec<f64>,
}

/// What the reader of an expression asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Demand {
    loosest: Binding,
    /// 0 for whatever size it has.
    size: u8,
}

impl Demand {
    #[inline(always)]
    pub fn new(reach: Reach, size: usize) -> Self {
        Self { loosest: reach.loosest, size: size as u8 }
    }
}

/// The registers that hold a value. Those past `size` hold 0.
#[derive(Clone, Copy)]
struct Operand {
    parts: [Register; 5],
    size: usize,
}

struct Formula {
    demand: Demand,
    steps: Box<[Step]>,
    first_register: usize,
    result: Operand,
    /// The token after it.
    end: u32,
    /// The clock if it reads that, or else the frame number if it reads that.
    time: Option<Symbol>,
    /// The version before it.
    older: Option<u32>,
    version: u8,
    /// How often no version has served.
    failures: u8,
}

impl Parser {
    /// Evaluates the expression ahead and peeks at what follows, if a formula can.
    #[inline(always)]
    pub fn by_formula(&mut self, demand: Demand) -> Option<Numeric> {
        match self.formulas.places.get(self.at as usize) {
            Some(&NEVER) => None,
            Some(&place) if place >= HOT => {
                // Gathered here, the components go straight to where they are wanted.
                let number = self.run_formulas(place - HOT, demand)?;
                let Formula { result, first_register, .. } = &self.formulas.all[number as usize];
                let registers = step::window(&mut self.formulas.registers, *first_register);
                let part = |index: usize| registers[usize::from(result.parts[index])];
                Some(Numeric { parts: [part(0), part(1), part(2), part(3), part(4)], size: result.size })
            }
            _ => {
                if !self.loops.is_empty() || self.macro_depth() > 0 {
                    self.count_visit(demand);
                }
                None
            }
        }
    }

    /// Gives the number of the one that served.
    #[inline(never)]
    fn run_formulas(&mut self, newest: u32, demand: Demand) -> Option<u32> {
        if !self.suits_formulas() {
            return None;
        }
        let mut next = Some(newest);
        while let Some(number) = next {
            let formula = &self.formulas.all[number as usize];
            let registers = step::window(&mut self.formulas.registers, formula.first_register);
            if formula.demand == demand && step::run(&formula.steps, registers, &mut self.memory) {
                let Formula { end, time, .. } = *formula;
                self.jump(end);
                self.span = Span(end);
                if let Some(time) = time {
                    self.note_time(time);
                }
                return next;
            }
            next = formula.older;
        }
        self.count_failure(newest, demand);
        None
    }

    /// An element's subscripts have been evaluated, so the cursor is not at its start.
    #[inline(always)]
    fn suits_formulas(&self) -> bool {
        !matches!(self.token, Token::Element) && self.version() >= 150
    }

    #[cold]
    fn count_visit(&mut self, demand: Demand) {
        let (places, at) = (&mut self.formulas.places, self.at as usize);
        places.resize(places.len().max(at + 1), 0);
        places[at] += 1;
        if places[at] == HOT {
            self.formulas.places[at] = NEVER;
            self.add_formula(demand, None, 0);
        }
    }

    #[cold]
    fn count_failure(&mut self, newest: u32, demand: Demand) {
        let Formula { failures, version, .. } = &mut self.formulas.all[newest as usize];
        *failures = failures.saturating_add(1);
        let version = *version + 1;
        if u32::from(*failures) == HOT && version < MOST_VERSIONS {
            self.add_formula(demand, Some(newest), version);
        }
    }

    fn add_formula(&mut self, demand: Demand, older: Option<u32>, version: u8) {
        // An export has to see each call of `rand`.
        if !self.suits_formulas() || self.setup.record {
            return;
        }
        let Formulas { places, all, registers } = &mut self.formulas;
        let first_register = registers.len().saturating_sub(REGISTERS);
        registers.resize(first_register + REGISTERS, 0.0);
        let window = step::window(registers, first_register);
        let Some((formula, used)) = compiler::compile(&self.library, &mut self.memory, window, self.at, demand) else {
            return;
        };
        registers.resize(registers.len() + used, 0.0);
        places[self.at as usize] = HOT + all.len() as u32;
        all.push(Formula { first_register, older, version, ..formula });
    }
}
