//! Conditionals and `#break`s whose other end lies in another file, so that the lexer could not link them.

use super::{loops, macros};
use crate::diagnostic::Result;
use crate::source::{Directive, Span, Token, UNMATCHED};
use crate::vm::{Vm, directives, errors};

/// Runs a directive that has no link. The cursor is past it.
#[cold]
pub fn run_unlinked(vm: &mut Vm, directive: Directive, span: Span) -> Result<()> {
    vm.frame.regions.mark_impure();
    match directive {
        Directive::If | Directive::Ifdef | Directive::Ifndef => {
            let mut clause = directive;
            while !directives::is_taken(vm, clause)? {
                clause = skip_to_clause(vm, span)?;
            }
            if clause != Directive::End {
                vm.cursor.open_conditionals.push(span);
            }
        }
        Directive::Else | Directive::Elseif | Directive::End => {
            let opener = vm.cursor.open_conditionals.pop().ok_or_else(|| errors::unmatched(vm, directive, span))?;
            let mut clause = directive;
            while clause != Directive::End {
                clause = skip_to_clause(vm, opener)?;
            }
        }
        Directive::Break => return break_out_of_files(vm, span),
        _ => return Err(errors::unmatched(vm, directive, span)),
    }
    Ok(())
}

/// Refuses a conditional that is still open at the end of the scene.
pub fn check_all_ended(vm: &Vm) -> Result<()> {
    vm.cursor
        .open_conditionals
        .last()
        .map_or(Ok(()), |&opener| Err(errors::unmatched(vm, vm.job.sources.directive_at(opener.0).0, opener)))
}

/// Moves past the next `#else`, `#elseif` or `#end` of a conditional, and gives it.
fn skip_to_clause(vm: &mut Vm, opener: Span) -> Result<Directive> {
    let mut depth = 0u32;
    while let Some((directive, _)) = skip_to_directive(vm) {
        match directive {
            Directive::Else | Directive::Elseif | Directive::End if depth == 0 => return Ok(directive),
            Directive::End => depth -= 1,
            _ => depth += u32::from(directive.opens_construct()),
        }
    }
    Err(errors::unmatched(vm, vm.job.sources.directive_at(opener.0).0, opener))
}

/// Finds the `#end` of the loop, switch or macro that the running files were included from.
fn break_out_of_files(vm: &mut Vm, span: Span) -> Result<()> {
    let mut depth = 0u32;
    while let Some((directive, link)) = skip_to_directive(vm) {
        match directive {
            Directive::End if depth > 0 => depth -= 1,
            Directive::End if link == UNMATCHED => drop(vm.cursor.open_conditionals.pop()),
            Directive::End if !vm.job.sources.directive_at(link).0.is_conditional() => {
                return loops::break_out(vm, span, vm.cursor.at - 1);
            }
            _ => depth += u32::from(directive.opens_construct()),
        }
    }
    Err(errors::unmatched(vm, Directive::Break, span))
}

/// Moves past the next directive without running anything, out of included files if need be.
fn skip_to_directive(vm: &mut Vm) -> Option<(Directive, u32)> {
    loop {
        let token = vm.cursor.token;
        match token {
            Token::EndOfFile if macros::leave_finished_call(vm) => {}
            Token::EndOfFile => return None,
            Token::Directive(directive, link) => {
                vm.skip();
                return Some((directive, link));
            }
            _ => vm.skip(),
        }
    }
}
