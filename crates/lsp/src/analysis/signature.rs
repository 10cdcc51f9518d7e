//! The parameters of the call or the block that a cursor is in.

use super::expectation::Expectation;
use super::project::Project;
use super::term::{arguments, describe, label};
use kinora_syntax::schema::{self, Value, Word};
use kinora_syntax::{Call, Directive};
use std::ops::Range;

/// The head of a macro, a function or a block.
#[derive(Debug)]
pub struct Signature {
    /// The head as it is shown, in ASCII.
    pub label: String,
    /// The bytes of each parameter in the label.
    pub parameters: Vec<Range<usize>>,
    /// The index of the parameter that the cursor is at, which is past the last if there are too many arguments.
    pub active: usize,
    /// What the function or the block's argument means, or the comment on the macro.
    pub meaning: String,
}

impl Signature {
    fn new(
        [head, tail]: [&str; 2],
        names: impl Iterator<Item = impl AsRef<str>>,
        active: usize,
        meaning: String,
    ) -> Self {
        let (mut label, mut parameters) = (head.to_owned(), Vec::new());
        for name in names {
            label += if parameters.is_empty() { "" } else { ", " };
            parameters.push(label.len()..label.len() + name.as_ref().len());
            label += name.as_ref();
        }
        Self { label: label + tail, parameters, active, meaning }
    }
}

impl Project {
    /// Shows the parameters of the innermost call around a cursor, or else the arguments that start its block.
    pub fn signature(&self, offset: usize) -> Option<Signature> {
        let tree = &self.file().tree;
        if tree.is_in_comment(offset) {
            return None;
        }
        let token = tree.tokens_before(offset);
        let mut calls = std::iter::successors(tree.call_around(token), |call| tree.call_around(call.name));
        calls.find_map(|call| self.signature_of(call)).or_else(|| self.block_signature(offset))
    }

    fn signature_of(&self, Call { name, argument }: Call) -> Option<Signature> {
        let tree = &self.file().tree;
        if tree.directive(name.wrapping_sub(1)) == Some(Directive::Macro) {
            return None;
        }
        let head = format!("{}(", tree.word(name));
        if let Some(defined) = self.resolve(self.file(), name) {
            return Some(Signature::new([&head, ")"], defined.parameters()?.iter(), argument, defined.comment()));
        }
        let row = schema::builtin(tree.word(name)).or_else(|| schema::SERIES.word(tree.word(name)))?;
        let Word { values: [Value::Parenthesised(values)], meaning, .. } = *row else { return None };
        let repeats = matches!(values.last(), Some(Value::Repeated(_) | Value::Either(_)));
        let active = if repeats { argument.min(values.len() - 1) } else { argument };
        Some(Signature::new([&head, ")"], values.iter().map(describe), active, meaning.into()))
    }

    fn block_signature(&self, offset: usize) -> Option<Signature> {
        let tree = &self.file().tree;
        let block = tree.enclosing_block(offset)?;
        let (spec, token) = (tree.spec_of(block)?, tree.tokens_before(offset));
        let touches = |tokens: &Range<usize>| tokens.contains(&(token - 1)) && offset <= tree.bytes(tokens.end - 1).end;
        let within = tree.items(block).into_iter().find(|item| touches(&item.tokens)).and_then(|item| item.word);
        let start = std::iter::successors(tree.open_bracket(token), |&inner| tree.open_bracket(inner)).last();
        let due = || Expectation::at(tree, start.map_or(offset, |bracket| tree.bytes(bracket).start)).due;
        let row = within.or_else(due)?;
        let active = arguments(spec).position(|own| std::ptr::eq(own, row))?;
        let head = format!("{} {{ ", spec.name);
        Some(Signature::new([&head, " ... }"], arguments(spec).map(label), active, row.meaning.into()))
    }
}
