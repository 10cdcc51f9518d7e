//! Records the calls and directives that nest deeper than POV-Ray 3.7 allows.
//!
//! POV-Ray has one stack of scopes, for macros and includes, and another of levels, for macro calls and for every
//! directive that has an `#end`. Text that it skips takes levels too, so a whole body is judged when it is entered.

use super::{Vm, is_on, unsupported};
use crate::source::{Directive, SourceMap, Span, Token, UNMATCHED};
use rustc_hash::FxHashMap;
use std::ops::Range;

const MAX_SCOPES: usize = 98;
const MAX_INCLUDES: usize = 31;
const MAX_LEVELS: usize = 199;

/// The most that the text which an export adds for something can nest.
#[derive(Clone, Copy)]
pub struct Added {
    scopes: usize,
    levels: usize,
}

impl Added {
    /// The macros of a key track or of `ease`.
    pub const KEYS: Self = Self { scopes: 4, levels: 5 };
    /// A macro with a conditional, such as the one that changes a file's name.
    pub const MACRO: Self = Self { scopes: 1, levels: 2 };
    pub const CONDITIONAL: Self = Self { scopes: 0, levels: 1 };
}

/// For each file, by its first token: every directive that opens or ends another, and how many are open after it.
#[derive(Default)]
pub(super) struct Depths(FxHashMap<u32, Vec<(u32, usize)>>);

impl Depths {
    fn of_file(&mut self, sources: &SourceMap, at: u32) -> &[(u32, usize)] {
        let (tokens, mut depth) = (sources.source(Span(at)).tokens.clone(), 0usize);
        let step = |at| {
            depth = match sources.token(at) {
                Token::Directive(_, UNMATCHED) => return None,
                Token::Directive(Directive::End, _) => depth.saturating_sub(1),
                Token::Directive(directive, _) if directive.opens_construct() => depth + 1,
                _ => return None,
            };
            Some((at, depth))
        };
        self.0.entry(tokens.start).or_insert_with(|| tokens.filter_map(step).collect())
    }

    /// Counts the directives of a token's own file that are open before it.
    fn before(&mut self, sources: &SourceMap, at: u32) -> usize {
        let steps = self.of_file(sources, at);
        steps[..steps.partition_point(|step| step.0 < at)].last().map_or(0, |step| step.1)
    }
}

/// Counts the levels that POV-Ray has open before a token of the innermost call. A macro's own directive stands for the
/// level of its call.
fn levels_before(vm: &mut Vm, at: u32) -> usize {
    let (Some(recorder), sources) = (&mut vm.recorder, &vm.job.sources) else { return 0 };
    let definitions = vm.cursor.calls.iter().filter_map(|call| call.definition);
    let outside: usize = definitions.map(|definition| recorder.depths.before(sources, definition.0)).sum();
    let places = vm.cursor.calls.iter().map(|call| call.site.0).chain([at]);
    let inside: usize = places.map(|at| recorder.depths.before(sources, at)).sum();
    inside.saturating_sub(outside) + vm.cursor.open_conditionals.len()
}

/// Records the first directive of a macro or file that nests too deep, if that is entered now.
fn check_body(vm: &mut Vm, tokens: Range<u32>) -> Option<()> {
    let around = levels_before(vm, tokens.start);
    let (depths, sources) = (&mut vm.recorder.as_mut()?.depths, &vm.job.sources);
    let most = (MAX_LEVELS + depths.before(sources, tokens.start)).checked_sub(around)?;
    let steps = depths.of_file(sources, tokens.start);
    let steps = &steps[steps.partition_point(|step| step.0 < tokens.start)..];
    let &(at, _) = steps.iter().take_while(|step| step.0 < tokens.end).find(|step| step.1 > most)?;
    unsupported(vm, Span(at), format_args!("conditionals, loops and macros that nest more than {MAX_LEVELS} deep"));
    Some(())
}

/// Checks a file that is about to be run.
pub fn check_file(vm: &mut Vm, start: Span) {
    if is_on(vm) {
        check_body(vm, vm.job.sources.source(start).tokens.clone());
    }
}

/// Checks the call that has just been entered.
#[cold]
pub fn check_call(vm: &mut Vm) {
    let Some(call) = vm.cursor.calls.last() else { return };
    let (site, definition, scopes) = (call.site, call.definition, vm.cursor.calls.len());
    if scopes > MAX_SCOPES {
        unsupported(vm, site, format_args!("macros and includes that nest more than {MAX_SCOPES} deep"));
    } else if scopes - call.macros as usize > MAX_INCLUDES {
        unsupported(vm, site, format_args!("includes that nest more than {MAX_INCLUDES} deep"));
    } else if definition.is_some() && vm.frame.version() < 310 {
        unsupported(vm, site, "a macro under a `#version` below 3.1");
    } else if let Some(Span(start)) = definition {
        check_body(vm, start..vm.job.sources.directive_at(start).1);
    }
}

/// Checks that there is room at `span` for what an export may add there.
#[inline]
pub fn check_room(vm: &mut Vm, span: Span, added: Added) {
    // A call that is too deep in itself has been recorded already.
    if is_on(vm)
        && vm.cursor.calls.len() <= MAX_SCOPES
        && (vm.cursor.calls.len() + added.scopes > MAX_SCOPES || levels_before(vm, span.0) + added.levels > MAX_LEVELS)
    {
        unsupported(
            vm,
            span,
            "the macros that an export needs here, since the calls and directives around nest too deep",
        );
    }
}
