//! Recording the expressions that POV-Ray would read otherwise.
//!
//! POV-Ray runs no directive or macro after an operand at the outermost level of a condition or a macro's argument, nor
//! between the items of an array's initialiser or of a declared texture's later layers. Within parentheses it does.

use super::{Vm, extension, extension_over, is_on, open_directives, recorder, start_of_operand, unsupported};
use crate::diagnostic::Result;
use crate::output::recording::Extension;
use crate::source::{Keyword, Span, Token};
use crate::values::Value;
use crate::vm::expressions::builtin;
use crate::vm::expressions::colour::component;
use std::ops::Range;

/// What has been found at the outermost level of the condition, argument or element that is being read.
#[derive(Clone, Copy, Default)]
pub(super) struct Findings {
    needs_parentheses: bool,
    /// A word such as `rgb` cannot stand in parentheses.
    has_colour_keyword: bool,
}

/// Where a condition, argument or element began.
pub struct Start {
    at: u32,
    call_serial: Option<u64>,
    outer: Findings,
}

fn runs(vm: &Vm, token: Token) -> bool {
    match token {
        Token::Word(name) => matches!(vm.frame.variables.get(vm.frame.variables.slot(name)), Value::Macro(_)),
        token => matches!(token, Token::Directive(..)),
    }
}

/// Begins a condition, an argument or an element, before its first token is peeked. POV-Ray lets no macro start a
/// numeric element.
#[inline(always)]
pub fn begin_expression(vm: &mut Vm, is_element: bool) -> Option<Start> {
    recorder(vm)?;
    let own = Findings { needs_parentheses: is_element && runs(vm, vm.cursor.token), has_colour_keyword: false };
    let outer = std::mem::replace(&mut recorder(vm)?.expression, own);
    Some(Start { at: vm.cursor.at, call_serial: vm.cursor.calls.last().map(|call| call.serial), outer })
}

/// Ends what [`begin_expression`] began. Only a numeric value can be put in parentheses.
#[inline(always)]
pub fn end_expression(vm: &mut Vm, start: Option<Start>, is_numeric: bool) {
    if let Some(start) = start {
        judge_expression(vm, start, is_numeric);
    }
}

#[cold]
fn judge_expression(vm: &mut Vm, start: Start, is_numeric: bool) {
    let Some(recorder) = recorder(vm) else { return };
    let own = std::mem::replace(&mut recorder.expression, start.outer);
    if !own.needs_parentheses {
        return;
    }
    let is_whole = vm.cursor.calls.last().map(|call| call.serial) == start.call_serial
        && start.at < vm.cursor.at
        && open_directives(vm, start.at..vm.cursor.at).is_some_and(|open| open.is_empty());
    if is_numeric && is_whole && !own.has_colour_keyword {
        extension_over(vm, start.at..vm.cursor.at, Extension::Unbracketed);
    } else {
        unsupported(
            vm,
            Span(start.at),
            "a directive or macro in this place: declare the value first, and use its name",
        );
    }
}

/// Looks at what follows an operand at the outermost level, before that is expanded.
#[inline(always)]
pub fn after_operand(vm: &mut Vm) -> Result<()> {
    if is_on(vm) {
        let next = vm.peek_raw()?;
        if runs(vm, next)
            && let Some(recorder) = recorder(vm)
        {
            recorder.expression.needs_parentheses = true;
        }
    }
    Ok(())
}

/// Records a word such as `rgb` or `filter` at the outermost level of a declaration, an argument or an element. The
/// cursor is on that word.
#[inline(always)]
pub fn colour_keyword(vm: &mut Vm, is_declaration: bool) {
    let Some(recorder) = recorder(vm) else { return };
    recorder.expression.has_colour_keyword |= !is_declaration;
    if vm.cursor.token == Token::Keyword(Keyword::Color) && runs(vm, vm.following()) {
        unsupported(vm, Span(vm.cursor.at), "a macro or directive straight after `color` here: leave out `color`");
    }
}

/// Checks the text of an array's initialiser, from `start` to the cursor. Numeric elements have checked themselves.
pub fn array_initialiser(vm: &mut Vm, start: u32, dimensions: usize) {
    check_items(
        vm,
        start..vm.cursor.at,
        dimensions,
        "directly in an array's initialiser: assign the elements one by one",
    );
}

/// Checks the text of a declared texture's second or later layer, from `start` to the cursor.
pub fn later_layer(vm: &mut Vm, start: u32) {
    check_items(
        vm,
        start..vm.cursor.at,
        0,
        "in a later layer of a declared texture: declare that layer first, and use its name",
    );
}

/// Finds a directive or macro that stands where no operand is expected. Elements start `element_depth` braces deep.
fn check_items(vm: &mut Vm, tokens: Range<u32>, element_depth: usize, place: &str) {
    if !is_on(vm) {
        return;
    }
    let (mut parentheses, mut vectors, mut braces) = (0, 0, 0usize);
    for at in tokens {
        let (before, token) = (vm.job.sources.token(at.saturating_sub(1)), vm.job.sources.token(at));
        match token {
            Token::OpenParen => parentheses += 1,
            Token::CloseParen => parentheses -= 1,
            _ if parentheses > 0 => {}
            Token::Less => vectors += 1,
            Token::Greater => vectors -= 1,
            Token::OpenBrace => braces += 1,
            Token::CloseBrace => braces = braces.saturating_sub(1),
            _ if vectors > 0 || !runs(vm, token) => {}
            _ => {
                let expects_operand = match before {
                    Token::OpenBrace => braces == element_depth,
                    Token::Comma => braces >= element_depth,
                    Token::Plus | Token::Minus | Token::Star | Token::Slash | Token::OpenBracket => true,
                    Token::Keyword(keyword) => keyword != Keyword::Color && !builtin::is_numeric(keyword),
                    _ => false,
                };
                if !expects_operand || matches!(token, Token::Directive(..)) {
                    return unsupported(vm, Span(at), format_args!("a directive or macro {place}"));
                }
            }
        }
    }
}

/// Reads the expression that has been peeked, before which POV-Ray needs the word `color` if it `is_colour`.
pub fn bare_colour<T>(
    vm: &mut Vm,
    read: impl FnOnce(&mut Vm) -> Result<T>,
    is_colour: impl FnOnce(&T, Token) -> bool,
) -> Result<T> {
    if !is_on(vm) {
        return read(vm);
    }
    let mut start = start_of_operand(vm, vm.cursor.span);
    let calls: Vec<_> = vm.cursor.calls.iter().map(|call| (call.serial, call.site)).collect();
    let value = read(vm)?;
    // A macro that gives nothing else may serve in sums too, so the word goes before its call.
    for (depth, &(serial, site)) in calls.iter().enumerate().rev() {
        let before = vm.job.sources.token(start.0.saturating_sub(1));
        let is_first = matches!(before, Token::CloseParen | Token::Semicolon | Token::Directive(..));
        if !is_first || vm.cursor.calls.get(depth).is_some_and(|call| call.serial == serial) {
            break;
        }
        start = site;
    }
    if is_colour(&value, vm.cursor.token) {
        extension(vm, start, Extension::BareColour);
    }
    Ok(value)
}

/// Looks at the start of a declared value or an argument, where POV-Ray takes neither `Red filter 0.5` nor `t`.
#[inline(always)]
pub fn start_of_value(vm: &mut Vm) -> Result<()> {
    if is_on(vm) { judge_start(vm) } else { Ok(()) }
}

#[cold]
fn judge_start(vm: &mut Vm) -> Result<()> {
    if matches!(vm.peek_value()?, Some(Value::Colour(_)))
        && matches!(vm.following(), Token::Keyword(keyword) if component(keyword).is_some())
    {
        extension(vm, start_of_operand(vm, vm.cursor.span), Extension::BareColour);
    } else if vm.cursor.token == Token::Keyword(Keyword::T) {
        extension(vm, vm.cursor.span, Extension::Unbracketed);
    }
    Ok(())
}
