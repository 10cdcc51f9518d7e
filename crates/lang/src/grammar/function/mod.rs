//! `function` and `spline` blocks, and the shapes that functions define.

mod body;
mod lists;
mod shapes;
mod spline;

pub use lists::{channels, components};
pub use shapes::{isosurface, julia_fractal, parametric, potential};
pub use spline::spline;

use super::blocks;
use crate::diagnostic::Result;
use crate::source::{Keyword, Token};
use crate::vm::{Vm, record};
use body::{Scope, Variable};
use kinora_field::Function;
use kinora_field::function::Graph;

/// Reads the keyword `function`, which has to come next, and then does as [`of_point`].
pub fn required(vm: &mut Vm) -> Result<Function> {
    vm.expect_keyword(Keyword::Function)?;
    of_point(vm)
}

/// Reads what follows the keyword `function` where one number is wanted at each point. A pigment gives its grey.
pub fn of_point(vm: &mut Vm) -> Result<Function> {
    let span = vm.span();
    let function = definition(vm)?;
    if function.result_count() == 1 {
        return Ok(function);
    }
    let graph = Graph::default();
    let grey = body::grey(&graph.call(&function, &graph.parameters(3)))
        .ok_or_else(|| vm.error(span, "this function gives a vector, but a single number is needed here"))?;
    graph.finish(3, &[grey]).map_err(|fault| vm.error(span, fault))
}

/// Reads what follows the keyword `function`, and keeps all the results.
pub fn definition(vm: &mut Vm) -> Result<Function> {
    let (span, variables) = (vm.span(), parameter_list(vm)?);
    let body = |vm: &mut Vm| {
        if let Some(function) = special(vm)? {
            return Ok(function);
        }
        let graph = Graph::default();
        let value = Scope::new(&graph, &variables).expression(vm)?;
        graph.finish(variables.len(), &[value]).map_err(|fault| vm.error(span, fault))
    };
    record::function(vm, span, |vm| vm.braced(body))
}

fn parameter_list(vm: &mut Vm) -> Result<Vec<Variable>> {
    if !vm.accept(Token::OpenParen)? {
        return Ok(Variable::POINT.to_vec());
    }
    let mut variables = Vec::new();
    loop {
        let variable = Variable::read(vm)?;
        if variables.contains(&variable) {
            return Err(vm.error(vm.span(), "this parameter is named twice (u is the same as x, and v as y)"));
        }
        variables.push(variable);
        vm.comma()?;
        if vm.accept(Token::CloseParen)? {
            return Ok(variables);
        }
    }
}

/// Reads a body that is a block, not an expression.
fn special(vm: &mut Vm) -> Result<Option<Function>> {
    let read: fn(&mut Vm) -> Result<Function> = match vm.peek_keyword()? {
        Some(Keyword::Pigment) => |vm| blocks::pigment(vm).map(Function::pigment),
        Some(Keyword::Pattern) => |vm| blocks::pattern(vm).map(Function::pattern),
        Some(Keyword::Transform) => |vm| Ok(Function::transform(&blocks::transform(vm)?)),
        Some(Keyword::Spline) => |vm| spline(vm).map(Function::spline),
        Some(Keyword::Internal) => internal,
        _ => return Ok(None),
    };
    vm.skip();
    read(vm).map(Some)
}

fn internal(vm: &mut Vm) -> Result<Function> {
    vm.expect(Token::OpenParen)?;
    let (number, span) = (vm.int()?, vm.span());
    vm.expect(Token::CloseParen)?;
    (usize::try_from(number).ok().and_then(Function::internal))
        .ok_or_else(|| vm.error(span, format_args!("there is no internal function {number}")))
}
