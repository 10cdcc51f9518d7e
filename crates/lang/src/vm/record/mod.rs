//! The calls by which the evaluator makes a [`Recording`]. Each does nothing unless the job asked for one.
//!
//! Code that accepts something that POV-Ray 3.7 does not calls [`extension`] or [`unsupported`] there. A new word of a
//! block needs no call, since [`free_word`] sees it.

mod blocks;
mod constructs;
mod expressions;
mod files;

pub use blocks::{close_block, colour_item, item, loose_comma, name_item, open_block, switch_item};
pub use constructs::{advice_on_hidden, begin_construct, draw, end_construct};
pub use expressions::{
    after_operand, array_initialiser, bare_colour, begin_expression, colour_keyword, end_expression, later_layer,
    start_of_value,
};
pub use files::{datum, file_name, file_purpose, opened};

use super::{Grammar, Parser};
use crate::output::recording::{Extension, Extent, Recording};
use crate::source::token::{Directive, Span, Symbol, Token};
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
    /// Each extension with its first token and the token after it.
    extensions: BTreeSet<(u32, u32, Extension)>,
}

/// The recorder, unless there is none or the text being read lies inside a construct.
#[inline(always)]
fn recorder(p: &mut Parser) -> Option<&mut Recorder> {
    p.recorder.as_deref_mut().filter(|recorder| !recorder.constructs.is_open())
}

/// Whether the calls of this module record anything at present.
#[inline(always)]
pub fn is_on(p: &mut Parser) -> bool {
    recorder(p).is_some()
}

/// Takes the record of the frame that has just been evaluated.
pub fn finish(p: &mut Parser) -> Recording {
    let Some(recorder) = p.recorder.take() else { return Recording::default() };
    let extensions = recorder.extensions.into_iter().map(|(start, end, kind)| (extent(p, start..end), kind));
    Recording {
        extensions: extensions.collect(),
        constructs: recorder.constructs.done,
        blocks: recorder.blocks.done,
        files: recorder.files.done,
    }
}

fn extent(p: &Parser, tokens: Range<u32>) -> Extent {
    let (source, offset) = (p.job.sources.source(Span(tokens.start)), |at| p.job.sources.offsets.get(at) as usize);
    let end = tokens.end.min(source.tokens.end - 1).max(tokens.start);
    Extent { file: source.text.path().to_owned(), start: offset(tokens.start), end: offset(end) }
}

/// Records an extension at one token.
#[inline]
pub fn extension(p: &mut Parser, span: Span, extension: Extension) {
    extension_over(p, span.0..span.0 + 1, extension);
}

#[inline]
fn extension_over(p: &mut Parser, tokens: Range<u32>, extension: Extension) {
    if let Some(recorder) = recorder(p) {
        recorder.extensions.insert((tokens.start, tokens.end, extension));
    }
}

/// Records something that POV-Ray has no way to say. `what` completes "POV-Ray 3.7 does not accept".
#[inline]
pub fn unsupported(p: &mut Parser, span: Span, what: impl Display) {
    if is_on(p) {
        extension(p, span, Extension::Other(what.to_string()));
    }
}

/// Records the word at `span` as syntax that is newer than POV-Ray 3.7.
#[inline]
pub fn newer_word(p: &mut Parser, span: Span) {
    if is_on(p) {
        unsupported(p, span, format!("`{}` here, which is syntax of 3.8 or of kinora", p.job.spelling(span)));
    }
}

/// Records the undeclared word that a block's reader has peeked at. Unless it starts an operand or a construct, which
/// record themselves, it is either a newer word of that block or an error.
#[inline]
pub fn free_word(p: &mut Parser, name: Symbol) {
    let starts_operand = |word: &str| ["From", "ease", "tau", "follow", "breakpoint"].contains(&word);
    if is_on(p) && !starts_operand(p.job.name(name)) && !Parser::own_words().any(|word| word == p.job.name(name)) {
        newer_word(p, p.cursor.span);
    }
}

/// Records the name that has been peeked in a list of objects, if it is an object's.
#[inline]
pub fn listed_object(p: &mut Parser) {
    let is_name = |p: &Parser| matches!(p.cursor.token, Token::Name(_) | Token::Element);
    if is_on(p) && is_name(p) && matches!(p.value_ahead(), Value::Object(_)) {
        extension_over(p, start_of_operand(p, Span(p.cursor.at)).0..p.cursor.at + 1, Extension::BareObject);
    }
}

/// An element is peeked at its last token, so its start lies before its subscripts.
fn start_of_operand(p: &Parser, peeked: Span) -> Span {
    let mut depth = 0;
    let is_start = |&at: &u32| {
        let token = p.job.sources.token(at);
        depth += i32::from(token == Token::CloseBracket) - i32::from(token == Token::OpenBracket);
        depth == 0 && matches!(token, Token::Word(_))
    };
    let is_element = p.job.sources.token(peeked.0) == Token::CloseBracket;
    if is_element { (0..=peeked.0).rev().find(is_start).map_or(peeked, Span) } else { peeked }
}

/// The conditionals and loops that some tokens leave open. `None` if the tokens end one that began before them.
fn open_directives(p: &Parser, tokens: Range<u32>) -> Option<Vec<u32>> {
    let mut open = Vec::new();
    for at in tokens {
        match p.job.sources.token(at) {
            Token::Directive(directive, _) if directive.opens_construct() => open.push(at),
            Token::Directive(Directive::End, _) => _ = open.pop()?,
            _ => {}
        }
    }
    Some(open)
}
