//! Calls of user functions and splines in expressions.

use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::{Span, Token};
use crate::values::Value;
use crate::vm::Parser;
use kinora_base::Shared;
use kinora_field::{Function, Spline, SplineKind};
use kinora_syntax::keyword::Keyword;
use smallvec::SmallVec;

/// Calls a function or spline whose name has been read.
pub fn call(p: &mut Parser, callee: &Value) -> Result<Numeric> {
    match callee {
        Value::Function(function) => call_function(p, function),
        Value::Spline(spline) => call_spline(p, spline),
        _ => Err(p.expected("a function")),
    }
}

/// Reads a list in parentheses.
pub fn arguments<T>(p: &mut Parser, mut read: impl FnMut(&mut Parser) -> Result<T>) -> Result<SmallVec<[T; 4]>> {
    p.expect(Token::OpenParen)?;
    let mut arguments = SmallVec::new();
    loop {
        arguments.push(read(p)?);
        if !p.comma()? && !p.at_number()? {
            return p.expect(Token::CloseParen).map(|()| arguments);
        }
    }
}

pub fn check_count(p: &Parser, span: Span, wanted: usize, given: usize) -> Result<()> {
    if wanted == given {
        return Ok(());
    }
    let plural = if wanted == 1 { "" } else { "s" };
    Err(p.error(span, format_args!("this function takes {wanted} argument{plural}, not {given}")))
}

/// Reads `(arguments)` after a function's name and calls it.
fn call_function(p: &mut Parser, function: &Shared<Function>) -> Result<Numeric> {
    let span = p.span();
    let arguments = arguments(p, Parser::float)?;
    check_count(p, span, function.parameter_count(), arguments.len())?;
    Ok(Numeric { parts: function.at(&arguments, p.frame.noise()), size: function.result_count() })
}

/// Reads `(t)` or `(t, type)` after a spline's name.
fn call_spline(p: &mut Parser, spline: &Shared<Spline>) -> Result<Numeric> {
    p.expect(Token::OpenParen)?;
    let parameter = p.float()?;
    p.comma()?;
    let kind = spline_kind(p)?.unwrap_or(spline.kind);
    p.expect(Token::CloseParen)?;
    Ok(Numeric::new(&spline.at(parameter, kind)[..spline.size()]))
}

pub fn spline_kind(p: &mut Parser) -> Result<Option<SplineKind>> {
    let kind = match p.peek_keyword()? {
        Some(Keyword::LinearSpline) => SplineKind::Linear,
        Some(Keyword::QuadraticSpline) => SplineKind::Quadratic,
        Some(Keyword::CubicSpline) => SplineKind::Cubic,
        Some(Keyword::NaturalSpline) => SplineKind::Natural,
        _ => return Ok(None),
    };
    p.skip();
    Ok(Some(kind))
}
