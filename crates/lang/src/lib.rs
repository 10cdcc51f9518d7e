//! POV-Ray's scene language: text in, scenes out.
//!
//! An [`Evaluator`] turns each file into tokens once, and runs them for every frame. The language has no syntax tree:
//! directives and macros act while the next token is fetched, so the parser is the interpreter.

mod blocks;
mod diagnostic;
mod evaluator;
mod function;
mod includes;
mod keyword;
mod numeric;
mod parser;
mod setup;
mod token;
mod value;

pub use diagnostic::{Diagnostic, Location, Result, Severity, Style};
pub use evaluator::{Animation, Evaluator, FileRead, Frame, Provenance};
pub use setup::{Clock, Limits, Message, Setup};
