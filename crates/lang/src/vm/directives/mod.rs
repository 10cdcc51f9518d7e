//! Directives, and among them conditionals and loops, which are jumps along the links that the lexer made.

pub mod arguments;
pub mod data;
pub mod declare;
pub mod io;
pub mod loops;
pub mod macros;
pub mod unlinked;

use super::expressions::{self, Reach};
use super::{Grammar, Parser, errors, other_times, record, tokens};
use crate::diagnostic::Result;
use crate::numeric::{EPSILON, is_true};
use crate::output::recording::Extension;
use crate::source::token::{Directive, Span, Token, UNMATCHED};
use crate::state::scene::hundredths;

/// Runs the directive at the cursor.
#[inline]
pub fn run(p: &mut Parser, directive: Directive, link: u32) -> Result<()> {
    let span = Span(p.cursor.at);
    p.cursor.span = span;
    p.skip();
    p.nested(|p| match directive {
        Directive::Declare => declare::run(p, false),
        Directive::Local => declare::run(p, true),
        Directive::Undef => declare::undefine(p),
        Directive::Include => macros::include(p, span),
        Directive::Version => set_version(p),
        Directive::Default => p.default_block(),
        Directive::Debug | Directive::Warning | Directive::Error => io::run_message(p, directive, span),
        Directive::Fopen => io::open_file(p),
        Directive::Fclose => io::close_file(p),
        Directive::Read => io::read_file(p),
        Directive::Write => io::write_file(p),
        Directive::Other => other_directive(p),
        _ if link == UNMATCHED => unlinked::run_unlinked(p, directive, span),
        Directive::End => run_end(p, span, link),
        Directive::If | Directive::Ifdef | Directive::Ifndef => choose_branch(p, directive, link),
        Directive::Else | Directive::Elseif => {
            leave_conditional(p, link);
            Ok(())
        }
        Directive::Switch => choose_case(p, link),
        // Running into a clause falls through it.
        Directive::Case | Directive::Range | Directive::AnyCase => case_matches(p, directive, 0.0).map(drop),
        Directive::Break => loops::break_out(p, span, link),
        Directive::While => loops::start_while(p, span.0, link),
        Directive::For => loops::start_for(p, span.0, link),
        Directive::Macro => macros::define_macro(p, span, link),
    })
}

/// Old scenes put `#` before statements and macro calls too, and it means nothing there.
fn other_directive(p: &mut Parser) -> Result<()> {
    let Token::Word(symbol) = p.cursor.token else { return Ok(()) };
    p.cursor.span = Span(p.cursor.at);
    let is_declared = p.frame.variables.read(p.frame.variables.slot(symbol)).is_set();
    // `#breakpoint` stops only POV-Ray's own debugging builds.
    let hash = Span(p.cursor.at - 1);
    if is_declared {
        Ok(())
    } else if p.accept_word("breakpoint")? {
        for token in [hash, Span(hash.0 + 1)] {
            record::extension(p, token, Extension::Superfluous);
        }
        Ok(())
    } else {
        Err(p.expected("a directive after `#`"))
    }
}

fn set_version(p: &mut Parser) -> Result<()> {
    let span = Span(p.cursor.at);
    let version = expressions::float_within(p, Reach::HELD)?;
    if hundredths(version) > 380 {
        return Err(p.error(span, format_args!("this scene needs language version {version}, and 3.8 is the newest")));
    }
    if hundredths(version) > 370 {
        record::unsupported(p, span, format_args!("`#version {version}`: write the scene for 3.7"));
    }
    p.frame.defaults_for_version(hundredths(version));
    p.frame.context.version = Some(hundredths(version));
    declare::optional_semicolon(p).map(drop)
}

/// What `read` finds in the parentheses after a directive, which has to end in the macro or file where it began.
#[inline(always)]
pub fn parenthesised<T>(p: &mut Parser, read: impl FnOnce(&mut Parser) -> Result<T>) -> Result<T> {
    let calls = p.cursor.calls.len();
    p.expect(Token::OpenParen)?;
    let value = read(p)?;
    p.expect(Token::CloseParen)?;
    if p.cursor.calls.len() != calls {
        return Err(p.error(p.cursor.span, "this `)` closes a directive that began in another macro or file"));
    }
    Ok(value)
}

pub fn condition(p: &mut Parser) -> Result<f64> {
    parenthesised(p, float_in_condition)
}

/// Moves past the directive at `at`, and gives it.
#[inline(always)]
fn enter_clause(p: &mut Parser, at: u32) -> (Directive, u32) {
    p.jump(at + 1);
    p.job.sources.directive_at(at)
}

/// Reads the condition of a conditional's clause, if it has one.
#[inline(always)]
pub fn is_taken(p: &mut Parser, clause: Directive) -> Result<bool> {
    Ok(match clause {
        Directive::If | Directive::Elseif => is_true(condition(p)?),
        Directive::Ifdef => parenthesised(p, declare::is_defined)?,
        Directive::Ifndef => !parenthesised(p, declare::is_defined)?,
        _ => true,
    })
}

fn choose_branch(p: &mut Parser, mut clause: Directive, mut next: u32) -> Result<()> {
    loop {
        let is_taken = is_taken(p, clause)?;
        if enters_clause(p, is_taken, next) {
            return Ok(());
        }
        (clause, next) = enter_clause(p, next);
    }
}

#[inline(always)]
fn enters_clause(p: &mut Parser, is_taken: bool, next: u32) -> bool {
    if p.other_times.is_second_parser() { other_times::steer_clause(p, is_taken, next) } else { is_taken }
}

fn leave_conditional(p: &mut Parser, mut next: u32) {
    while let (Directive::Else | Directive::Elseif, link) = enter_clause(p, next) {
        next = link;
    }
}

fn choose_case(p: &mut Parser, mut next: u32) -> Result<()> {
    let value = condition(p)?;
    while p.cursor.at != next {
        match p.peek_held()? {
            _ if p.cursor.at == next => {}
            Token::Directive(directive, link) => run(p, directive, link)?,
            Token::Word(symbol) => tokens::look_up(p, symbol)?,
            _ => return Err(p.expected("`#case` or `#range`")),
        }
    }
    loop {
        let (clause, link) = enter_clause(p, next);
        let matches = case_matches(p, clause, value)?;
        if enters_clause(p, matches, link) {
            return Ok(());
        }
        next = link;
    }
}

fn case_matches(p: &mut Parser, clause: Directive, value: f64) -> Result<bool> {
    match clause {
        Directive::Case => Ok((condition(p)? - value).abs() <= EPSILON),
        Directive::Range => parenthesised(p, |p| {
            let low = float_in_condition(p)?;
            p.comma()?;
            Ok((low..=float_in_condition(p)?).contains(&value))
        }),
        _ => Ok(true),
    }
}

#[inline]
fn run_end(p: &mut Parser, span: Span, opener: u32) -> Result<()> {
    match p.job.sources.directive_at(opener).0 {
        Directive::While | Directive::For => loops::next_turn(p, span, opener),
        Directive::Macro => {
            p.jump(span.0);
            if macros::leave_finished_call(p) { Ok(()) } else { Err(errors::out_of_step(p, span)) }
        }
        _ => Ok(()),
    }
}

#[inline(always)]
fn float_in_condition(p: &mut Parser) -> Result<f64> {
    let start = record::begin_expression(p, false);
    let value = expressions::float_within(p, Reach::CONDITION)?;
    record::end_expression(p, start, true);
    Ok(value)
}
