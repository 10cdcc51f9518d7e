//! Recording the items of each block in their order, since the evaluator takes them in any order and POV-Ray does not.

use super::{Parser, extension, extent, is_on, recorder};
use crate::diagnostic::Result;
use crate::output::recording::{Block, Extension, Item};
use crate::source::token::{Span, Token};
use crate::values::Value;
use crate::values::block::BlockValue;
use crate::vm::expressions::builtin;
use crate::vm::expressions::colour::{component, starts_colour};
use kinora_syntax::keyword::Keyword;
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Blocks {
    /// The keyword of each open block, outermost first, and its items so far with their tokens.
    open: Vec<(&'static str, Vec<(Item, u32)>)>,
    seen: FxHashSet<([&'static str; 3], u32, Vec<Item>)>,
    pub done: Vec<Block>,
}

/// Begins the block whose `{` or `[` has just been read.
#[inline(always)]
pub fn open_block(p: &mut Parser) {
    if let Some(recorder) = &mut p.recorder {
        let keyword = match [p.cursor.span.0.saturating_sub(1), p.cursor.span.0].map(|at| p.job.sources.token(at)) {
            [_, Token::OpenBracket] => "[",
            [Token::Keyword(keyword), _] => keyword.text(),
            _ => "",
        };
        recorder.blocks.open.push((keyword, Vec::new()));
    }
}

/// Ends the innermost block.
#[inline(always)]
pub fn close_block(p: &mut Parser) {
    if p.recorder.is_some() {
        keep_block(p);
    }
}

#[cold]
fn keep_block(p: &mut Parser) -> Option<()> {
    let version = p.frame.version();
    let blocks = &mut p.recorder.as_mut()?.blocks;
    let keywords = [0, 1, 2].map(|outward| blocks.open.iter().rev().nth(outward).map_or("", |block| block.0));
    let (_, items) = blocks.open.pop()?;
    if !items.is_empty() && blocks.seen.insert((keywords, version, items.iter().map(|item| item.0).collect())) {
        let items = items.into_iter().map(|(item, at)| (item, extent(p, at..at + 1))).collect();
        p.recorder.as_mut()?.blocks.done.push(Block { keywords, version, items });
    }
    Some(())
}

#[cold]
fn add(p: &mut Parser, item: Item, span: Span) {
    if let Some((_, items)) = recorder(p).and_then(|recorder| recorder.blocks.open.last_mut())
        && items.last().is_none_or(|last| last.0 != item)
    {
        items.push((item, span.0));
    }
}

/// Records the token that has been peeked as the start of an item.
#[inline(always)]
pub fn item(p: &mut Parser) {
    if is_on(p) {
        match p.cursor.token {
            Token::Keyword(keyword) => add(p, Item::Keyword(keyword.text()), p.cursor.span),
            Token::Number(_) => add(p, Item::Number, p.cursor.span),
            _ => {}
        }
    }
}

/// Records the name that has been peeked and is about to be taken, if it is an object's or a block's.
#[inline(always)]
pub fn name_item(p: &mut Parser) {
    let Some(recorder) = recorder(p) else { return };
    let is_first = recorder.blocks.open.last().is_some_and(|(_, items)| items.is_empty());
    // A later name of an object or a transform is the argument of a function or of `transform`.
    match p.value_ahead() {
        Value::Block(BlockValue::Transform(_)) => {}
        Value::Block(_) => add(p, Item::Name, p.cursor.span),
        Value::Object(_) if is_first && p.job.sources.token(p.cursor.at.saturating_sub(1)) != Token::OpenParen => {
            add(p, Item::Name, p.cursor.span)
        }
        _ => {}
    }
}

/// Records that the plain colour of a pigment has been peeked.
#[inline(always)]
pub fn colour_item(p: &mut Parser) {
    if is_on(p) {
        add(p, Item::Colour, p.cursor.span);
    }
}

/// Records that a number follows a word such as `hollow`.
#[inline(always)]
pub fn switch_item(p: &mut Parser) {
    if is_on(p) {
        add(p, Item::Switch, p.cursor.span);
    }
}

/// Records the comma that has just been read in a block, if the text means the same without it.
#[inline(always)]
pub fn loose_comma(p: &mut Parser) -> Result<()> {
    if is_on(p) { judge_comma(p) } else { Ok(()) }
}

#[cold]
fn judge_comma(p: &mut Parser) -> Result<()> {
    let comma = p.cursor.span;
    let is_item = |keyword: Keyword| !builtin::is_numeric(keyword);
    let follows_no_value = match p.job.sources.token(comma.0.saturating_sub(1)) {
        Token::OpenBrace | Token::OpenBracket | Token::Comma => true,
        // A word after a dot selects a component.
        Token::Keyword(keyword) => is_item(keyword) && p.job.sources.token(comma.0.saturating_sub(2)) != Token::Dot,
        _ => false,
    };
    // A colour most often follows a comma that belongs there, as in a light or a list of colours.
    let is_in_fog = recorder(p).and_then(|recorder| recorder.blocks.open.last()).is_some_and(|block| block.0 == "fog");
    let precedes_no_value = match p.peek()? {
        Token::Keyword(keyword) if starts_colour(p.cursor.token) => is_in_fog && component(keyword).is_none(),
        Token::Keyword(keyword) => is_item(keyword) && !p.at_string()?,
        Token::CloseBrace | Token::OpenBracket | Token::CloseBracket => true,
        Token::Name(_) | Token::Element => !p.at_number()? && !p.at_string()?,
        _ => false,
    };
    if follows_no_value || precedes_no_value {
        extension(p, comma, Extension::LooseComma);
    }
    Ok(())
}
