//! Runs directives. Conditionals and loops are jumps along the links that the lexer made.

pub mod arguments;
pub mod data;
pub mod declare;
pub mod io;
pub mod loops;
pub mod macros;
pub mod shots;
pub mod unlinked;

use super::expressions::{self, Mode};
use super::{Grammar, Vm, errors, other_times, record, tokens};
use crate::diagnostic::Result;
use crate::numeric::{EPSILON, is_true};
use crate::output::recording::Extension;
use crate::source::{Directive, Span, Symbol, Token, UNMATCHED};
use crate::state::scene::hundredths;

/// Runs the directive at the cursor.
#[inline]
pub fn run(vm: &mut Vm, directive: Directive, link: u32) -> Result<()> {
    let span = Span(vm.cursor.at);
    vm.cursor.span = span;
    vm.skip();
    vm.nested(|vm| match directive {
        Directive::Declare => declare::run(vm, false),
        Directive::Local => declare::run(vm, true),
        Directive::Undef => declare::undefine(vm),
        Directive::Include => macros::include(vm, span),
        Directive::Version => set_version(vm),
        Directive::Default => vm.default_block(),
        Directive::Debug | Directive::Warning | Directive::Error => io::run_message(vm, directive, span),
        Directive::Fopen => io::open_file(vm),
        Directive::Fclose => io::close_file(vm),
        Directive::Read => io::read_file(vm),
        Directive::Write => io::write_file(vm),
        Directive::Other => other_directive(vm),
        _ if link == UNMATCHED => unlinked::run_unlinked(vm, directive, span),
        Directive::End => run_end(vm, span, link),
        Directive::If | Directive::Ifdef | Directive::Ifndef => choose_branch(vm, directive, link),
        Directive::Else | Directive::Elseif => {
            leave_conditional(vm, link);
            Ok(())
        }
        Directive::Switch => choose_case(vm, link),
        // Running into a clause falls through it.
        Directive::Case | Directive::Range | Directive::AnyCase => case_matches(vm, directive, 0.0).map(drop),
        Directive::Break => loops::break_out(vm, span, link),
        Directive::While => loops::start_while(vm, span.0, link),
        Directive::For => loops::start_for(vm, span.0, link),
        Directive::Shot => shots::run(vm, span, link),
        Directive::Macro => macros::define_macro(vm, span, link),
    })
}

/// Runs a `#` with no directive's word. Old scenes put one before statements and macro calls, where it means nothing.
fn other_directive(vm: &mut Vm) -> Result<()> {
    let Token::Word(symbol) = vm.cursor.token else { return Ok(()) };
    vm.cursor.span = Span(vm.cursor.at);
    let is_declared = vm.frame.variables.read(vm.frame.variables.slot(symbol)).is_set();
    // `#breakpoint` stops only POV-Ray's own debugging builds.
    let hash = Span(vm.cursor.at - 1);
    if symbol == Symbol::SHOT && !is_declared {
        Err(shots::malformed(vm))
    } else if is_declared {
        Ok(())
    } else if vm.accept_word("breakpoint")? {
        for token in [hash, Span(hash.0 + 1)] {
            record::extension(vm, token, Extension::Superfluous);
        }
        Ok(())
    } else {
        Err(vm.expected("a directive after `#`"))
    }
}

fn set_version(vm: &mut Vm) -> Result<()> {
    let span = Span(vm.cursor.at);
    let version = expressions::float_within(vm, Mode::RAW)?;
    if hundredths(version) > 380 {
        return Err(vm.error(span, format_args!("this scene needs language version {version}, and 3.8 is the newest")));
    }
    if hundredths(version) > 370 {
        record::unsupported(vm, span, format_args!("`#version {version}`: write the scene for 3.7"));
    }
    vm.frame.defaults_for_version(hundredths(version));
    vm.frame.context.version = Some(hundredths(version));
    declare::optional_semicolon(vm).map(drop)
}

/// Reads what `read` finds in the parentheses after a directive, which has to end in the macro or file where it began.
#[inline(always)]
pub fn parenthesised<T>(vm: &mut Vm, read: impl FnOnce(&mut Vm) -> Result<T>) -> Result<T> {
    let calls = vm.cursor.calls.len();
    vm.expect(Token::OpenParen)?;
    let value = read(vm)?;
    vm.expect(Token::CloseParen)?;
    if vm.cursor.calls.len() != calls {
        return Err(vm.error(vm.cursor.span, "this `)` closes a directive that began in another macro or file"));
    }
    Ok(value)
}

pub fn condition(vm: &mut Vm) -> Result<f64> {
    parenthesised(vm, float_in_condition)
}

/// Moves past the directive at `at`, and gives it.
#[inline(always)]
fn enter_clause(vm: &mut Vm, at: u32) -> (Directive, u32) {
    vm.jump(at + 1);
    vm.job.sources.directive_at(at)
}

/// Reads the condition of a conditional's clause, if it has one.
#[inline(always)]
pub fn is_taken(vm: &mut Vm, clause: Directive) -> Result<bool> {
    Ok(match clause {
        Directive::If | Directive::Elseif => is_true(condition(vm)?),
        Directive::Ifdef => parenthesised(vm, declare::is_defined)?,
        Directive::Ifndef => !parenthesised(vm, declare::is_defined)?,
        _ => true,
    })
}

fn choose_branch(vm: &mut Vm, mut clause: Directive, mut next: u32) -> Result<()> {
    loop {
        let is_taken = is_taken(vm, clause)?;
        if enters_clause(vm, is_taken, next) {
            return Ok(());
        }
        (clause, next) = enter_clause(vm, next);
    }
}

#[inline(always)]
fn enters_clause(vm: &mut Vm, is_taken: bool, next: u32) -> bool {
    if vm.other_times.is_second_vm() { other_times::steer_clause(vm, is_taken, next) } else { is_taken }
}

fn leave_conditional(vm: &mut Vm, mut next: u32) {
    while let (Directive::Else | Directive::Elseif, link) = enter_clause(vm, next) {
        next = link;
    }
}

fn choose_case(vm: &mut Vm, mut next: u32) -> Result<()> {
    let value = condition(vm)?;
    while vm.cursor.at != next {
        match vm.peek_raw()? {
            _ if vm.cursor.at == next => {}
            Token::Directive(directive, link) => run(vm, directive, link)?,
            Token::Word(symbol) => tokens::look_up(vm, symbol)?,
            _ => return Err(vm.expected("`#case` or `#range`")),
        }
    }
    if vm.job.sources.directive_at(next).0 == Directive::End {
        record::unsupported(vm, Span(next), "a `#switch` without a `#case`");
    }
    loop {
        let (clause, link) = enter_clause(vm, next);
        let matches = case_matches(vm, clause, value)?;
        if enters_clause(vm, matches, link) {
            return Ok(());
        }
        next = link;
    }
}

fn case_matches(vm: &mut Vm, clause: Directive, value: f64) -> Result<bool> {
    match clause {
        Directive::Case => Ok((condition(vm)? - value).abs() <= EPSILON),
        Directive::Range => parenthesised(vm, |vm| {
            let low = float_in_condition(vm)?;
            vm.comma()?;
            Ok((low..=float_in_condition(vm)?).contains(&value))
        }),
        _ => Ok(true),
    }
}

#[inline]
fn run_end(vm: &mut Vm, span: Span, opener: u32) -> Result<()> {
    match vm.job.sources.directive_at(opener).0 {
        Directive::While | Directive::For => loops::next_turn(vm, span, opener),
        Directive::Shot => {
            shots::end(vm);
            Ok(())
        }
        Directive::Macro => {
            vm.jump(span.0);
            if macros::leave_finished_call(vm) { Ok(()) } else { Err(errors::out_of_step(vm, span)) }
        }
        _ => Ok(()),
    }
}

#[inline(always)]
fn float_in_condition(vm: &mut Vm) -> Result<f64> {
    let start = record::begin_expression(vm, false);
    let value = expressions::float_within(vm, Mode::CONDITION)?;
    record::end_expression(vm, start, true);
    Ok(value)
}
