//! Going on after a fault, at the next top-level statement.
//!
//! The rest of the faulty statement is passed over, with any loop that it lies in. The names that this text would have
//! declared are in doubt from then on, and a later statement that fails while using one is taken to fail for that reason.

use super::Vm;
use crate::diagnostic::{Diagnostic, DiagnosticKind};
use crate::source::{Directive, Keyword, SourceMap, Span, Symbol, Token, UNMATCHED};
use crate::values::Value;
use rustc_hash::FxHashSet;
use std::ops::Range;

/// Each fault costs a pass over its file's tokens, and one mistake can fail thousands of statements.
const MAX_FAULTS: usize = 40;

/// What the faults of one evaluation have left in doubt.
pub struct Recovery {
    /// The first token of the scene's own file.
    scene: Span,
    doubtful: FxHashSet<Symbol>,
    /// Whether text is missing that could have declared any name.
    lacks_text: bool,
    faults: usize,
}

pub struct Outcome {
    /// Whether the fault is one in its own right, and does not follow from an earlier one.
    pub is_primary: bool,
    /// Whether the cursor is now at a statement from which the evaluation can go on.
    pub goes_on: bool,
}

impl Recovery {
    pub fn new(scene: Span, lacks_text: bool) -> Self {
        Self { scene, doubtful: FxHashSet::default(), lacks_text, faults: 0 }
    }

    /// Judges the error that has just stopped the interpreter, and moves the cursor past its statement.
    pub fn recover(&mut self, vm: &mut Vm, error: &Diagnostic) -> Outcome {
        self.faults += 1;
        let outermost = vm.cursor.calls.first().map_or(vm.cursor.span, |call| call.site);
        if !vm.job.sources.source(self.scene).tokens.contains(&outermost.0) {
            return Outcome { is_primary: true, goes_on: false };
        }
        let (calls, at) = place_in_file(vm);
        let statement = statement_at(&vm.job.sources, at);
        let (used, declared) = names_in(vm, statement.clone());
        let is_undeclared = matches!(vm.job.sources.token(vm.cursor.span.0), Token::Word(name)
            if !vm.frame.variables.get(vm.frame.variables.slot(name)).is_set());
        let is_primary = used.is_disjoint(&self.doubtful) && !(self.lacks_text && is_undeclared);
        self.doubtful.extend(declared);
        let first = vm.job.sources.token(statement.start);
        self.lacks_text |= matches!(first, Token::Directive(Directive::Include, _));
        let is_final =
            matches!(first, Token::Directive(Directive::Error, _)) || error.kind == DiagnosticKind::PastLimit;
        // With no statement left in an include file, more than the statement may have been passed over.
        let is_at_end = vm.job.sources.token(statement.end) == Token::EndOfFile;
        self.lacks_text |= is_at_end;
        let goes_on = !is_final && self.faults < MAX_FAULTS && !(is_at_end && calls == 0);
        if goes_on {
            resume(vm, calls, statement.end);
        }
        Outcome { is_primary, goes_on }
    }
}

/// Finds the innermost file that only top-level `#include`s have led to. Returns how many calls those are, and the token
/// of that file at which it has failed: a fault in a macro is one of its call, and a fault in a loop one of its head.
fn place_in_file(vm: &Vm) -> (usize, u32) {
    let (sources, cursor) = (&vm.job.sources, &vm.cursor);
    let plain = cursor.calls.iter().take_while(|call| {
        call.definition.is_none() && call.loops == 0 && statement_at(sources, call.site.0).start == call.site.0
    });
    let calls = plain.count();
    let (at, loops) = match cursor.calls.get(calls) {
        Some(call) => (call.site.0, call.loops),
        // An include file that cannot be lexed has moved the span, but not the cursor.
        None if !sources.source(Span(cursor.at)).tokens.contains(&cursor.span.0) => (cursor.at.saturating_sub(1), 0),
        None => (cursor.span.0, cursor.loops.len()),
    };
    (calls, cursor.loops.first().filter(|_| loops > 0).map_or(at, |outermost| outermost.opener))
}

/// Returns the top-level statement that has failed at a token. If it is the head of a construct, that is taken whole.
fn statement_at(sources: &SourceMap, token: u32) -> Range<u32> {
    let file = sources.source(Span(token)).tokens.clone();
    let starts = Vec::from_iter(statement_starts(sources, file.clone()));
    let mut count = starts.partition_point(|&start| start <= token);
    // A declaration that lacks its end fails only at the directive after it.
    if let [.., before, last] = starts[..count]
        && last == token
        && is_unfinished(sources, before, last)
    {
        count -= 1;
    }
    let start = count.checked_sub(1).map_or(file.start, |last| starts[last]);
    let reach = construct_end(sources, start);
    start..starts[count..].iter().copied().find(|&next| next > reach).unwrap_or(file.end - 1)
}

/// Lists the tokens of a file that start statements, and lie in no block, bracket or macro.
fn statement_starts(sources: &SourceMap, file: Range<u32>) -> impl Iterator<Item = u32> {
    let (mut braces, mut brackets, mut macro_end) = (0_u32, 0_u32, None);
    file.filter(move |&at| {
        if macro_end.is_some_and(|end| at <= end) {
            return false;
        }
        let is_outside = braces == 0 && brackets == 0;
        match sources.token(at) {
            Token::OpenBrace => braces += 1,
            Token::CloseBrace => (braces, brackets) = (braces.saturating_sub(1), 0),
            Token::OpenParen | Token::OpenBracket => brackets += 1,
            Token::CloseParen | Token::CloseBracket => brackets = brackets.saturating_sub(1),
            Token::Semicolon => brackets = 0,
            Token::Directive(Directive::Macro, end) => macro_end = Some(end),
            _ => {}
        }
        is_outside && starts_statement(sources, at)
    })
}

fn starts_statement(sources: &SourceMap, at: u32) -> bool {
    let last = sources.token(at.wrapping_sub(1));
    let follows_end = matches!(last, Token::CloseBrace | Token::Semicolon | Token::Text(_))
        || matches!(last, Token::Directive(Directive::End | Directive::Else, _));
    match (sources.token(at), sources.token(at + 1)) {
        (Token::Directive(..), _) => last != Token::Equal,
        // A texture after a block is another layer of it.
        (Token::Keyword(Keyword::Texture), _) => false,
        (Token::Keyword(_) | Token::Word(_), Token::OpenBrace) => follows_end || last == Token::CloseParen,
        (Token::Word(_), Token::OpenParen) => {
            follows_end || (last == Token::CloseParen && !continues_track(sources.token(at)))
        }
        _ => false,
    }
}

fn continues_track(token: Token) -> bool {
    matches!(token, Token::Word(Symbol::TO | Symbol::USING | Symbol::TO_USING))
}

/// Whether a declaration has run into a directive without a closing sign.
fn is_unfinished(sources: &SourceMap, start: u32, next: u32) -> bool {
    matches!(sources.token(start), Token::Directive(Directive::Declare | Directive::Local, _))
        && matches!(sources.token(next), Token::Directive(..))
        && !matches!(sources.token(next - 1), Token::Semicolon | Token::CloseBrace)
}

/// Returns the `#end` of the construct that a token opens or is a branch of, or else the token itself.
fn construct_end(sources: &SourceMap, mut at: u32) -> u32 {
    while let Token::Directive(directive, link) = sources.token(at)
        && (directive.opens_construct() || directive.starts_branch())
        && link != UNMATCHED
        && link > at
    {
        at = link;
    }
    at
}

/// Returns the names that some tokens mention and those that they declare, with the macros that they call.
fn names_in(vm: &Vm, tokens: Range<u32>) -> (FxHashSet<Symbol>, FxHashSet<Symbol>) {
    let (sources, variables) = (&vm.job.sources, &vm.frame.variables);
    let (mut used, mut declared) = (FxHashSet::default(), FxHashSet::default());
    let mut waiting = vec![(tokens, false)];
    while let Some((tokens, is_macro)) = waiting.pop() {
        for at in tokens {
            let Token::Word(name) = sources.token(at) else { continue };
            match sources.token(at.wrapping_sub(1)) {
                Token::Directive(Directive::Local, _) if is_macro => {}
                Token::Directive(Directive::Declare | Directive::Local | Directive::Macro | Directive::Fopen, _) => {
                    declared.insert(name);
                }
                _ if !used.insert(name) => {}
                _ => {
                    if let Value::Macro(definition) = *variables.get(variables.slot(name)) {
                        waiting.push((definition.0 + 2..sources.directive_at(definition.0).1, true));
                    }
                }
            }
        }
    }
    (used, declared)
}

/// Leaves all but the outermost `calls`, and all that the fault has left half done.
fn resume(vm: &mut Vm, calls: usize, at: u32) {
    if let Some(call) = vm.cursor.calls.get(calls) {
        vm.frame.variables.pop_locals(call.locals);
    }
    vm.cursor.calls.truncate(calls);
    vm.cursor.loops.clear();
    vm.cursor.arguments.clear();
    vm.cursor.text.clear();
    vm.frame.regions.open.clear();
    vm.other_times.start_evaluation();
    vm.frame.set_clock(&vm.frame.shots.present_clock());
    vm.jump(at);
}
