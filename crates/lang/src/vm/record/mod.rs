//! The calls by which the evaluator makes a [`Recording`]. Each does nothing unless the job asked for one.
//!
//! Code that accepts something that POV-Ray 3.7 does not calls [`extension`] or [`unsupported`] there. A new word of a
//! block needs no call, since [`free_word`] sees it.

mod blocks;
mod constructs;
mod expressions;
mod files;
mod functions;
mod macros;
mod nesting;
mod ranges;

pub use blocks::{close_block, colour_item, item, loose_comma, name_item, open_block, switch_item};
pub use constructs::{ConstructStart, advice_on_hidden, begin_construct, begin_construct_at, draw, end_construct};
pub use expressions::{
    after_operand, array_initialiser, bare_colour, begin_expression, colour_keyword, end_expression, later_layer,
    start_of_value,
};
pub use files::{datum, file_name, file_purpose, opened};
pub use functions::{function, function_call, series};
pub use macros::check_definition;
pub use nesting::{Added, check_call, check_file, check_room};
pub use ranges::{Accepted, float_for, second_float_for};

use super::{Grammar, Vm};
use crate::output::recording::{Extension, Extent, Recording};
use crate::source::{Directive, Span, Symbol, Token};
use crate::values::Value;
use std::collections::BTreeSet;
use std::fmt::Display;
use std::ops::Range;

/// The state of a recording during one frame.
#[derive(Default)]
pub struct Recorder {
    constructs: constructs::Constructs,
    blocks: blocks::Blocks,
    expression: expressions::Findings,
    files: files::Files,
    functions: functions::Functions,
    depths: nesting::Depths,
    /// The names whose declarations are being read.
    declaring: Vec<Symbol>,
    /// Each extension with its first token and the token after it.
    extensions: BTreeSet<(u32, u32, Extension)>,
}

/// Returns the recorder, unless there is none or the text being read lies inside a construct.
#[inline(always)]
fn recorder(vm: &mut Vm) -> Option<&mut Recorder> {
    vm.recorder.as_deref_mut().filter(|recorder| !recorder.constructs.is_open())
}

/// Whether the calls of this module record anything at present.
#[inline(always)]
pub fn is_on(vm: &mut Vm) -> bool {
    recorder(vm).is_some()
}

/// Takes the record of the frame that has just been evaluated.
pub fn finish(vm: &mut Vm) -> Recording {
    let Some(recorder) = vm.recorder.take() else { return Recording::default() };
    let extensions = recorder.extensions.into_iter().map(|(start, end, kind)| (extent(vm, start..end), kind));
    Recording {
        extensions: extensions.collect(),
        constructs: recorder.constructs.done,
        blocks: recorder.blocks.done,
        files: recorder.files.done,
    }
}

fn extent(vm: &Vm, tokens: Range<u32>) -> Extent {
    let (source, offset) = (vm.job.sources.source(Span(tokens.start)), |at| vm.job.sources.offsets.get(at) as usize);
    let end = tokens.end.min(source.tokens.end - 1).max(tokens.start);
    Extent { file: source.text.path().to_owned(), start: offset(tokens.start), end: offset(end) }
}

/// Records an extension at one token.
#[inline]
pub fn extension(vm: &mut Vm, span: Span, extension: Extension) {
    extension_over(vm, span.0..span.0 + 1, extension);
}

/// Records an extension over some tokens.
#[inline]
pub fn extension_over(vm: &mut Vm, tokens: Range<u32>, extension: Extension) {
    if let Some(recorder) = recorder(vm) {
        recorder.extensions.insert((tokens.start, tokens.end, extension));
    }
}

/// Records something that POV-Ray has no way to say. `what` completes "POV-Ray 3.7 does not accept".
#[inline]
pub fn unsupported(vm: &mut Vm, span: Span, what: impl Display) {
    if is_on(vm) {
        extension(vm, span, Extension::Other(what.to_string()));
    }
}

/// Runs a declaration, whose name is at the cursor.
#[cold]
#[inline(never)]
pub fn declaration<T>(vm: &mut Vm, run: impl FnOnce(&mut Vm) -> T) -> T {
    let name = if let Token::Word(name) = vm.cursor.token { Some(name) } else { None };
    let Some(recorder) = &mut vm.recorder else { return run(vm) };
    let depth = recorder.declaring.len();
    recorder.declaring.extend(name);
    let result = run(vm);
    if let Some(recorder) = &mut vm.recorder {
        recorder.declaring.truncate(depth);
    }
    result
}

/// Records that a name was found to be undefined. POV-Ray counts one as defined from the start of its declaration.
#[inline]
pub fn undefined_name(vm: &mut Vm, span: Span, name: Symbol) {
    if recorder(vm).is_some_and(|recorder| recorder.declaring.contains(&name)) {
        unsupported(vm, span, "a test for a name within its own first declaration, where it counts as defined");
    }
}

/// Records the word at `span` as syntax that is newer than POV-Ray 3.7.
#[inline]
pub fn newer_word(vm: &mut Vm, span: Span) {
    if is_on(vm) {
        unsupported(vm, span, format!("`{}` here, which is syntax of 3.8 or of kinora", vm.job.spelling(span)));
    }
}

/// Records the undeclared word that a block's reader has peeked at. Unless it starts an operand or a construct, which
/// record themselves, it is either a newer word of that block or an error.
#[inline]
pub fn free_word(vm: &mut Vm, name: Symbol) {
    let starts_operand = |word: &str| ["From", "ease", "tau", "follow", "breakpoint"].contains(&word);
    if is_on(vm) && !starts_operand(vm.job.name(name)) && !Vm::own_words().any(|word| word == vm.job.name(name)) {
        newer_word(vm, vm.cursor.span);
    }
}

/// Records the name that has been peeked in a list of objects, if it is an object's.
#[inline]
pub fn listed_object(vm: &mut Vm) {
    let is_name = |vm: &Vm| matches!(vm.cursor.token, Token::Name(_) | Token::Element);
    if is_on(vm) && is_name(vm) && matches!(vm.value_ahead(), Value::Object(_)) {
        extension_over(vm, start_of_operand(vm, Span(vm.cursor.at)).0..vm.cursor.at + 1, Extension::BareObject);
    }
}

/// Returns the first token of an operand. An element is peeked at its last token, after its subscripts.
pub fn start_of_operand(vm: &Vm, peeked: Span) -> Span {
    let mut depth = 0;
    let is_start = |&at: &u32| {
        let token = vm.job.sources.token(at);
        depth += i32::from(token == Token::CloseBracket) - i32::from(token == Token::OpenBracket);
        depth == 0 && matches!(token, Token::Word(_))
    };
    let is_element = vm.job.sources.token(peeked.0) == Token::CloseBracket;
    if is_element { (0..=peeked.0).rev().find(is_start).map_or(peeked, Span) } else { peeked }
}

/// Lists the conditionals and loops that some tokens leave open, or returns `None` if they end an earlier one.
fn open_directives(vm: &Vm, tokens: Range<u32>) -> Option<Vec<u32>> {
    let mut open = Vec::new();
    for at in tokens {
        match vm.job.sources.token(at) {
            Token::Directive(directive, _) if directive.opens_construct() => open.push(at),
            Token::Directive(Directive::End, _) => _ = open.pop()?,
            _ => {}
        }
    }
    Some(open)
}
