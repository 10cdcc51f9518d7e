//! Expressions that are evaluated again and again, turned into steps on single floats.
//!
//! A formula assumes that each variable is of the size that it had. It gives up, having changed nothing, when that is
//! not so or when there would be anything to report, and the interpreter then reads the text as ever.

pub mod compiler;
pub mod step;

use crate::source::Symbol;
use crate::source::precedence::Precedence;
use step::{Register, Step};

/// The formulas of a job, by the token where each starts.
#[derive(Default)]
pub struct Formulas {
    /// The state of each token so far: a count of visits, `HOT` plus the number of its newest formula, or `NEVER`.
    pub places: Vec<u32>,
    pub all: Vec<Formula>,
    /// The registers of all formulas. Each formula has a range of them, which holds its constants.
    pub registers: Vec<f64>,
}

/// What the reader of an expression asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Expectation {
    pub loosest: Precedence,
    /// The number of components wanted, or 0 for whatever size the expression has.
    pub size: u8,
}

/// The registers that hold a value. Those past `size` hold 0.
#[derive(Clone, Copy)]
pub struct Operand {
    pub parts: [Register; 5],
    pub size: usize,
}

/// One expression, compiled for the sizes that its variables had.
pub struct Formula {
    pub expectation: Expectation,
    pub steps: Box<[Step]>,
    pub first_register: usize,
    pub result: Operand,
    /// The token after the expression.
    pub end: u32,
    /// The clock if it reads that, or else the frame number if it reads that.
    pub time: Option<Symbol>,
    /// The formula that was compiled for this place before this one.
    pub older: Option<u32>,
    pub version: u8,
    /// How often no version has served.
    pub failures: u8,
}
