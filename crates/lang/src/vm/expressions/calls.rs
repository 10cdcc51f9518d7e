//! Calls of user functions and splines in expressions.

use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::{Keyword, Span, Token};
use crate::values::Value;
use crate::vm::Vm;
use kinora_base::Shared;
use kinora_field::{Function, Spline, SplineKind};
use smallvec::SmallVec;

/// Calls a function or spline whose name has been read.
pub fn call(vm: &mut Vm, callee: &Value) -> Result<Numeric> {
    match callee {
        Value::Function(function) => call_function(vm, function),
        Value::Spline(spline) => call_spline(vm, spline),
        _ => Err(vm.expected("a function")),
    }
}

/// Reads a list in parentheses.
pub fn arguments<T>(vm: &mut Vm, mut read: impl FnMut(&mut Vm) -> Result<T>) -> Result<SmallVec<[T; 4]>> {
    vm.expect(Token::OpenParen)?;
    let mut arguments = SmallVec::new();
    loop {
        arguments.push(read(vm)?);
        if !vm.comma()? && !vm.at_number()? {
            return vm.expect(Token::CloseParen).map(|()| arguments);
        }
    }
}

pub fn check_count(vm: &Vm, span: Span, wanted: usize, given: usize) -> Result<()> {
    if wanted == given {
        return Ok(());
    }
    let plural = if wanted == 1 { "" } else { "s" };
    Err(vm.error(span, format_args!("this function takes {wanted} argument{plural}, not {given}")))
}

/// Reads `(arguments)` after a function's name and calls it.
fn call_function(vm: &mut Vm, function: &Shared<Function>) -> Result<Numeric> {
    let span = vm.span();
    let arguments = arguments(vm, Vm::float)?;
    check_count(vm, span, function.parameter_count(), arguments.len())?;
    Ok(Numeric { parts: function.at(&arguments, vm.frame.noise()), size: function.result_count() })
}

/// Reads `(t)` or `(t, type)` after a spline's name.
fn call_spline(vm: &mut Vm, spline: &Shared<Spline>) -> Result<Numeric> {
    vm.expect(Token::OpenParen)?;
    let parameter = vm.float()?;
    vm.comma()?;
    let kind = spline_kind(vm)?.unwrap_or(spline.kind);
    vm.expect(Token::CloseParen)?;
    Ok(Numeric::new(&spline.at(parameter, kind)[..spline.size()]))
}

pub fn spline_kind(vm: &mut Vm) -> Result<Option<SplineKind>> {
    let kind = match vm.peek_keyword()? {
        Some(Keyword::LinearSpline) => SplineKind::Linear,
        Some(Keyword::QuadraticSpline) => SplineKind::Quadratic,
        Some(Keyword::CubicSpline) => SplineKind::Cubic,
        Some(Keyword::NaturalSpline) => SplineKind::Natural,
        _ => return Ok(None),
    };
    vm.skip();
    Ok(Some(kind))
}
