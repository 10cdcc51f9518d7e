//! The items of a block, read as the schema says.

use crate::directive::Directive;
use crate::scanner::Punct;
use crate::schema::{self, BlockSpec, Place, Value, Word};
use crate::tree::{Block, SyntaxTree, TokenKind};
use std::ops::Range;

/// The word that opens a block stands at most this many tokens before its brace, as `fit` does in `fit 8, 8 { .. }`.
const MAX_BLOCK_HEAD: usize = 4;

/// One thing that stands directly in a block: a word with its values, a value alone, or a directive.
#[derive(Clone, Debug)]
pub struct Item {
    /// The schema's row for the item. Directives, macro calls and mistakes have none.
    pub word: Option<&'static Word>,
    /// The tokens of the word and its values.
    pub tokens: Range<usize>,
    /// The values that are written, in order.
    pub values: Vec<ItemValue>,
}

/// One value of an [`Item`].
#[derive(Clone, Debug)]
pub struct ItemValue {
    /// The kind that the schema gives the value, which is never one of those that only group others.
    pub kind: &'static Value,
    /// The value's tokens.
    pub tokens: Range<usize>,
}

impl Item {
    /// Returns the name of the item's row in the schema, or an empty string if it has none.
    pub fn name(&self) -> &'static str {
        self.word.map_or("", |word| word.name)
    }
}

impl SyntaxTree {
    /// Finds the schema's entry for a block. That depends on those around it: a blob's `sphere` is not the object.
    pub fn spec_of(&self, block: usize) -> Option<&'static BlockSpec> {
        let mut spec = Some(&schema::SCENE);
        for block in Vec::from_iter(self.ancestors(block)).into_iter().rev() {
            let keyword = self.blocks()[block].keyword;
            let name = if self.directive(keyword) == Some(Directive::Default) { "default" } else { self.word(keyword) };
            let is_effect = self.word(keyword.wrapping_sub(1)) == "fx";
            // A declaration or a macro can hold a block that its surroundings do not take.
            let anywhere =
                || self.spec_within(&schema::DECLARATION, keyword + 1).or_else(|| schema::blocks_named(name).next());
            spec =
                spec.and_then(|parent| self.spec_within(parent, keyword + 1)).or_else(anywhere).filter(|_| !is_effect);
        }
        spec
    }

    /// Finds the entry that a word of `parent` gives to the block that a brace opens.
    fn spec_within(&self, parent: &'static BlockSpec, brace: usize) -> Option<&'static BlockSpec> {
        (brace.saturating_sub(MAX_BLOCK_HEAD)..brace).rev().find_map(|start| {
            let mut reader = ItemReader::new(self, parent, self.token_count());
            reader.sequence(parent.word(self.word(start))?.values, start + 1);
            match reader.values.iter().find(|value| value.tokens.start == brace)?.kind {
                Value::Block(spec) => Some(*spec),
                _ => None,
            }
        })
    }

    /// Reads the items of a block, or nothing if the schema does not know it. Those in all branches and loops are listed.
    pub fn items(&self, block: usize) -> Vec<Item> {
        self.spec_of(block).map_or(Vec::new(), |spec| self.items_as(block, spec))
    }

    /// Reads the items of a block whose entry in the schema is known.
    pub(crate) fn items_as(&self, block: usize, spec: &'static BlockSpec) -> Vec<Item> {
        let Block { keyword, close, end, .. } = self.blocks()[block];
        ItemReader::new(self, spec, close.unwrap_or(end)).items(keyword + 2).0
    }

    /// Whether a token can start a float, vector, colour or string.
    pub(super) fn starts_value(&self, token: usize) -> bool {
        match self.kind(token) {
            TokenKind::Keyword(keyword) => schema::builtin(keyword.text()).is_some(),
            TokenKind::Name | TokenKind::Number | TokenKind::Vector | TokenKind::String => true,
            TokenKind::Punct(punct) => {
                matches!(punct, Punct::Plus | Punct::Minus | Punct::Not | Punct::Less | Punct::OpenParen)
            }
            _ => false,
        }
    }
}

/// Matches tokens against the schema. Inner blocks are stepped over, so recursion is only as deep as a row of the table.
pub(super) struct ItemReader<'tree> {
    tree: &'tree SyntaxTree,
    spec: &'static BlockSpec,
    /// The token that ends the block's contents.
    end: usize,
    /// The values of the item that is being read.
    values: Vec<ItemValue>,
    /// The kinds of value that have been looked for at the end.
    pub wanted: Vec<&'static Value>,
}

impl<'tree> ItemReader<'tree> {
    pub fn new(tree: &'tree SyntaxTree, spec: &'static BlockSpec, end: usize) -> Self {
        Self { tree, spec, end, values: Vec::new(), wanted: Vec::new() }
    }

    /// Reads the items from a token to the end, and returns them with the arguments that have yet to come.
    pub fn items(&mut self, start: usize) -> (Vec<Item>, Vec<&'static Word>) {
        let mut arguments = Vec::from_iter(self.spec.rows().filter(|word| word.place == Place::Argument));
        let (mut items, mut at) = (Vec::new(), self.tree.after_comma(start));
        while at < self.end {
            let (word, end) = self.item(at, &mut arguments, &items);
            items.push(Item { word, tokens: at..end, values: std::mem::take(&mut self.values) });
            at = self.tree.after_comma(end);
        }
        (items, arguments)
    }

    /// Reads the item at a token, and returns its row and the token after it. `arguments` are those yet to come.
    fn item(
        &mut self,
        at: usize,
        arguments: &mut Vec<&'static Word>,
        earlier: &[Item],
    ) -> (Option<&'static Word>, usize) {
        let tree = self.tree;
        if tree.directive(at).is_some() {
            return (None, tree.directive_end(at).min(self.end));
        }
        if let Some(word) = self.word_at(at, earlier) {
            if word.place != Place::Leading {
                arguments.clear();
            }
            return (Some(word), self.sequence(word.values, at + 1).unwrap_or_else(|| self.end_of_values(at + 1)));
        }
        // An argument is passed over only if it may be left out.
        while !arguments.is_empty() {
            match self.attempt(arguments[0].values, at) {
                Some(end) if end > at => return (Some(arguments.remove(0)), end),
                Some(_) => arguments.remove(0),
                None => break,
            };
        }
        for word in self.spec.rows().filter(|word| word.place == Place::Bare) {
            if let Some(end) = self.attempt(word.values, at).filter(|&end| end > at) {
                return (Some(word), end);
            }
        }
        (None, tree.value_end(at).unwrap_or(tree.next_sibling(at)).min(self.end))
    }

    /// Returns the token after the values read so far, where an item is incomplete.
    fn end_of_values(&self, start: usize) -> usize {
        self.values.last().map_or(start, |value| value.tokens.end)
    }

    /// Finds the block's word at a token. A name with a parenthesis after it is a call if the scene defines it.
    fn word_at(&self, at: usize, earlier: &[Item]) -> Option<&'static Word> {
        let text = self.tree.word(at);
        let first = self.spec.word(text).filter(|_| !self.tree.is_call(at, text) || !self.tree.defines(text))?;
        if first.after.is_empty() {
            return Some(first);
        }
        // A word such as `form` has a row for each of the words that it may follow.
        let rows = Vec::from_iter(self.spec.rows().filter(|row| row.name == text));
        let row_after = |item: &Item| rows.iter().find(|row| row.after.contains(&item.name()));
        earlier.iter().rev().find_map(row_after).or(rows.last()).copied()
    }

    /// Reads values in turn, keeping those before any that does not match.
    pub fn sequence(&mut self, values: &'static [Value], start: usize) -> Option<usize> {
        values.iter().try_fold(start, |at, value| self.value(value, at))
    }

    /// Reads all of these values or none.
    fn attempt(&mut self, values: &'static [Value], start: usize) -> Option<usize> {
        let count = self.values.len();
        let end = self.sequence(values, start);
        if end.is_none() {
            self.values.truncate(count);
        }
        end
    }

    fn value(&mut self, kind: &'static Value, at: usize) -> Option<usize> {
        match *kind {
            Value::Optional(values) => Some(self.attempt(values, at).unwrap_or(at)),
            Value::Either(choices) => choices.iter().find_map(|values| self.attempt(values, at)),
            Value::Repeated(values) => {
                let mut end = self.attempt(values, at)?;
                while let Some(next) = self.attempt(values, end).filter(|&next| next > end) {
                    end = next;
                }
                Some(end)
            }
            _ => {
                let start = self.tree.after_comma(at);
                if start >= self.end {
                    self.wanted.push(kind);
                }
                let Some(end) = self.single_value_end(kind, start).filter(|&end| end <= self.end) else {
                    return matches!(kind, Value::Switch).then_some(at);
                };
                self.values.push(ItemValue { kind, tokens: start..end });
                Some(end)
            }
        }
    }

    fn single_value_end(&self, kind: &Value, at: usize) -> Option<usize> {
        let tree = self.tree;
        // One of the block's words starts the next item, unless it is called or the scene has declared it.
        let text = tree.word(at);
        let is_word = || self.spec.has(text) && !tree.is_call(at, text) && !tree.defines(text);
        let opens_block = !text.is_empty() && tree.is(at + 1, Punct::OpenBrace);
        let is_value = || tree.starts_value(at) && !opens_block && !is_word();
        let is_number = || is_value() && tree.kind(at) != TokenKind::String;
        let is_name = || tree.kind(at) == TokenKind::Name && is_value();
        match *kind {
            Value::Choice(words) => words.contains(&text).then_some(at + 1),
            Value::Block(_) => tree.block_at(at).map(|block| tree.blocks()[block].end),
            Value::List(_) => tree.after_brackets(at).filter(|_| tree.is(at, Punct::OpenBrace)),
            Value::Entry(..) => tree.after_brackets(at).filter(|_| tree.is(at, Punct::OpenBracket)),
            Value::Parenthesised(_) => tree.after_brackets(at).filter(|_| tree.is(at, Punct::OpenParen)),
            Value::Colon => tree.is(at, Punct::Colon).then_some(at + 1),
            Value::Effect => tree.after_brackets(at + 1).filter(|_| opens_block),
            Value::Function => tree.value_end(at).filter(|_| text == "function"),
            Value::Object | Value::Drawing | Value::Pose if opens_block => tree.after_brackets(at + 1),
            Value::Object | Value::Drawing | Value::Pose => tree.expression_end(at).filter(|_| is_name()),
            Value::Any => tree.value_end(at),
            Value::Declared(_) => tree.expression_end(at).filter(|_| is_name() && !tree.is(at + 1, Punct::OpenParen)),
            Value::Text | Value::File(_) => tree.value_end(at).filter(|_| is_value() && self.may_be_text(at)),
            Value::Colour => tree.colour_end(at).filter(|_| is_number()),
            _ => tree.expression_end(at).filter(|_| is_number() && !schema::COLOUR_WORDS.has(text)),
        }
    }

    fn may_be_text(&self, at: usize) -> bool {
        match self.tree.kind(at) {
            TokenKind::Keyword(keyword) => schema::STRING_FUNCTIONS.has(keyword.text()),
            kind => matches!(kind, TokenKind::String | TokenKind::Name),
        }
    }
}
