//! `function` and `spline` blocks, calls to them while parsing, and the shapes that functions define.

mod body;
mod lists;
mod shapes;
mod spline;

pub use lists::{channels, components};
pub use shapes::{isosurface, julia_fractal, parametric, potential};
pub use spline::spline;

use super::blocks;
use crate::diagnostic::Result;
use crate::source::token::Token;
use crate::vm::Parser;
use body::{Scope, Variable};
use kinora_field::Function;
use kinora_field::function::Graph;
use kinora_syntax::keyword::Keyword;

/// Reads what follows the keyword `function` where one number is wanted at each point. A pigment gives its grey.
pub fn of_point(p: &mut Parser) -> Result<Function> {
    let span = p.span();
    let function = definition(p)?;
    if function.result_count() == 1 {
        return Ok(function);
    }
    let graph = Graph::default();
    let grey = body::grey(&graph.call(&function, &graph.parameters(3)))
        .ok_or_else(|| p.error(span, "this function gives a vector, but a single number is needed here"))?;
    graph.finish(3, &[grey]).map_err(|fault| p.error(span, fault))
}

/// Reads what follows the keyword `function`, and keeps all the results.
pub fn definition(p: &mut Parser) -> Result<Function> {
    let (span, variables) = (p.span(), parameter_list(p)?);
    p.braced(|p| {
        if let Some(function) = special(p)? {
            return Ok(function);
        }
        let graph = Graph::default();
        let value = Scope::new(&graph, &variables).expression(p)?;
        graph.finish(variables.len(), &[value]).map_err(|fault| p.error(span, fault))
    })
}

fn parameter_list(p: &mut Parser) -> Result<Vec<Variable>> {
    if !p.accept(Token::OpenParen)? {
        return Ok(Variable::POINT.to_vec());
    }
    let mut variables = Vec::new();
    loop {
        let variable = Variable::read(p)?;
        if variables.contains(&variable) {
            return Err(p.error(p.span(), "this parameter is named twice (u is the same as x, and v as y)"));
        }
        variables.push(variable);
        p.comma()?;
        if p.accept(Token::CloseParen)? {
            return Ok(variables);
        }
    }
}

/// A body that is a block, not an expression.
fn special(p: &mut Parser) -> Result<Option<Function>> {
    let read: fn(&mut Parser) -> Result<Function> = match p.peek_keyword()? {
        Some(Keyword::Pigment) => |p| blocks::pigment(p).map(Function::pigment),
        Some(Keyword::Pattern) => |p| blocks::pattern(p).map(Function::pattern),
        Some(Keyword::Transform) => |p| Ok(Function::transform(&blocks::transform(p)?)),
        Some(Keyword::Spline) => |p| spline(p).map(Function::spline),
        Some(Keyword::Internal) => internal,
        _ => return Ok(None),
    };
    p.skip();
    read(p).map(Some)
}

fn internal(p: &mut Parser) -> Result<Function> {
    p.expect(Token::OpenParen)?;
    let (number, span) = (p.int()?, p.span());
    p.expect(Token::CloseParen)?;
    (usize::try_from(number).ok().and_then(Function::internal))
        .ok_or_else(|| p.error(span, format_args!("there is no internal function {number}")))
}
