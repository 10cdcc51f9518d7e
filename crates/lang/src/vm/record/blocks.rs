//! Recording the items of each block in their order, since the evaluator takes them in any order and POV-Ray does not.

use super::{Vm, extension, extent, is_on, recorder};
use crate::diagnostic::Result;
use crate::output::recording::{Block, Extension, Item};
use crate::source::{Keyword, Span, Token};
use crate::values::{BlockValue, Value};
use crate::vm::expressions::builtin;
use crate::vm::expressions::colour::{component, starts_colour};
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
pub fn open_block(vm: &mut Vm) {
    if let Some(recorder) = &mut vm.recorder {
        let keyword = match [vm.cursor.span.0.saturating_sub(1), vm.cursor.span.0].map(|at| vm.job.sources.token(at)) {
            [_, Token::OpenBracket] => "[",
            [Token::Keyword(keyword), _] => keyword.text(),
            _ => "",
        };
        recorder.blocks.open.push((keyword, Vec::new()));
    }
}

/// Ends the innermost block.
#[inline(always)]
pub fn close_block(vm: &mut Vm) {
    if vm.recorder.is_some() {
        keep_block(vm);
    }
}

#[cold]
fn keep_block(vm: &mut Vm) -> Option<()> {
    let version = vm.frame.version();
    let blocks = &mut vm.recorder.as_mut()?.blocks;
    let keywords = [0, 1, 2].map(|outward| blocks.open.iter().rev().nth(outward).map_or("", |block| block.0));
    let (_, items) = blocks.open.pop()?;
    if !items.is_empty() && blocks.seen.insert((keywords, version, items.iter().map(|item| item.0).collect())) {
        let items = items.into_iter().map(|(item, at)| (item, extent(vm, at..at + 1))).collect();
        vm.recorder.as_mut()?.blocks.done.push(Block { keywords, version, items });
    }
    Some(())
}

#[cold]
fn add(vm: &mut Vm, item: Item, span: Span) {
    if let Some((_, items)) = recorder(vm).and_then(|recorder| recorder.blocks.open.last_mut())
        && items.last().is_none_or(|last| last.0 != item)
    {
        items.push((item, span.0));
    }
}

/// Records the token that has been peeked as the start of an item.
#[inline(always)]
pub fn item(vm: &mut Vm) {
    if is_on(vm) {
        match vm.cursor.token {
            Token::Keyword(keyword) => add(vm, Item::Keyword(keyword.text()), vm.cursor.span),
            Token::Number(_) => add(vm, Item::Number, vm.cursor.span),
            _ => {}
        }
    }
}

/// Records the name that has been peeked and is about to be taken, if it is an object's or a block's.
#[inline(always)]
pub fn name_item(vm: &mut Vm) {
    let Some(recorder) = recorder(vm) else { return };
    let is_first = recorder.blocks.open.last().is_some_and(|(_, items)| items.is_empty());
    // A later name of an object or a transform is the argument of a function or of `transform`.
    match vm.value_ahead() {
        Value::Block(BlockValue::Transform(_)) => {}
        Value::Block(_) => add(vm, Item::Name, vm.cursor.span),
        Value::Object(_) if is_first && vm.job.sources.token(vm.cursor.at.saturating_sub(1)) != Token::OpenParen => {
            add(vm, Item::Name, vm.cursor.span)
        }
        _ => {}
    }
}

/// Records that the plain colour of a pigment has been peeked.
#[inline(always)]
pub fn colour_item(vm: &mut Vm) {
    if is_on(vm) {
        add(vm, Item::Colour, vm.cursor.span);
    }
}

/// Records that a number follows a word such as `hollow`.
#[inline(always)]
pub fn switch_item(vm: &mut Vm) {
    if is_on(vm) {
        add(vm, Item::Switch, vm.cursor.span);
    }
}

/// Records the comma that has just been read in a block, if the text means the same without it.
#[inline(always)]
pub fn loose_comma(vm: &mut Vm) -> Result<()> {
    if is_on(vm) { judge_comma(vm) } else { Ok(()) }
}

#[cold]
fn judge_comma(vm: &mut Vm) -> Result<()> {
    let comma = vm.cursor.span;
    let is_item = |keyword: Keyword| !builtin::is_numeric(keyword);
    let follows_no_value = match vm.job.sources.token(comma.0.saturating_sub(1)) {
        Token::OpenBrace | Token::OpenBracket | Token::Comma => true,
        // A word after a dot selects a component.
        Token::Keyword(keyword) => is_item(keyword) && vm.job.sources.token(comma.0.saturating_sub(2)) != Token::Dot,
        _ => false,
    };
    // A colour most often follows a comma that belongs there, as in a light or a list of colours.
    let is_in_fog = recorder(vm).and_then(|recorder| recorder.blocks.open.last()).is_some_and(|block| block.0 == "fog");
    let precedes_no_value = match vm.peek()? {
        Token::Keyword(keyword) if starts_colour(vm.cursor.token) => is_in_fog && component(keyword).is_none(),
        Token::Keyword(keyword) => is_item(keyword) && !vm.at_string()?,
        Token::CloseBrace | Token::OpenBracket | Token::CloseBracket => true,
        Token::Name(_) | Token::Element => !vm.at_number()? && !vm.at_string()?,
        _ => false,
    };
    if follows_no_value || precedes_no_value {
        extension(vm, comma, Extension::LooseComma);
    }
    Ok(())
}
