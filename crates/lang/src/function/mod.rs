//! `function` and `spline` blocks, and calls to them while parsing.

use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::parser::Parser;
use kinora_base::{Content, Shared};

#[derive(Clone, Debug, Content)]
pub struct Function {}

#[derive(Clone, Debug, Content)]
pub struct Spline {}

/// Reads what follows the keyword `function`.
pub fn definition(p: &mut Parser) -> Result<Shared<Function>> {
    Err(p.expected("a function"))
}

/// Reads what follows the keyword `spline`.
pub fn spline(p: &mut Parser) -> Result<Shared<Spline>> {
    Err(p.expected("a spline"))
}

/// Reads `(arguments)` after a function's name and calls it.
pub fn call(p: &mut Parser, _function: &Shared<Function>) -> Result<Numeric> {
    Err(p.expected("a call"))
}

/// Reads `(t)` or `(t, type)` after a spline's name.
pub fn call_spline(p: &mut Parser, _spline: &Shared<Spline>) -> Result<Numeric> {
    Err(p.expected("a call"))
}
