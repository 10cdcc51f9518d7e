//! What the schema lets come next, at a place in a block.

use super::item::{Item, ItemReader};
use crate::scanner::Punct;
use crate::schema::{BlockSpec, Place, Value, Word};
use crate::tree::SyntaxTree;

/// What may stand at a place in a block.
#[derive(Debug, Default)]
pub struct Expected {
    /// The kinds of value, each with the row that takes it. None of them only groups others.
    pub values: Vec<(&'static Word, &'static Value)>,
    /// The words that may start an item. There are none while a value is due.
    pub words: Vec<&'static Word>,
}

impl SyntaxTree {
    /// Says what may stand in place of a token of a block, going by the tokens before it. The token lies directly in the
    /// block, or in an entry of a map. This is `None` if the schema does not know the block.
    pub fn expected(&self, block: usize, token: usize) -> Option<Expected> {
        let spec = self.spec_of(block)?;
        let entry = self.open_bracket(token).filter(|&bracket| self.is(bracket, Punct::OpenBracket));
        let Some(bracket) = entry else {
            return Some(self.expected_after(spec, self.blocks()[block].keyword + 2, token));
        };
        let (row, values, inner) =
            spec.rows().find_map(|row| entry_of(row.values).map(|(values, inner)| (row, values, inner)))?;
        let mut reader = ItemReader::new(self, spec, token);
        match (reader.sequence(values, bracket + 1), inner) {
            (Some(start), Some(inner)) if start > bracket + 1 => Some(self.expected_after(inner, start, token)),
            _ => Some(Expected { values: reader.wanted.iter().map(|&kind| (row, kind)).collect(), words: Vec::new() }),
        }
    }

    fn expected_after(&self, spec: &'static BlockSpec, start: usize, token: usize) -> Expected {
        let mut reader = ItemReader::new(self, spec, token);
        let (items, arguments) = reader.items(start);
        let mut expected = Expected::default();
        // Reads a row's values up to the token, and says whether they may end there.
        let mut may_end = |row: &'static Word, at: usize| {
            reader.wanted.clear();
            let end = reader.sequence(row.values, at);
            expected.values.extend(reader.wanted.iter().map(|&kind| (row, kind)));
            end.is_some()
        };
        if let Some(Item { word: Some(row), tokens, .. }) = items.last()
            && !may_end(row, tokens.start + usize::from(row.is_written()))
        {
            return expected;
        }
        let needs_argument = !arguments.iter().all(|row| may_end(row, token));
        for row in spec.rows().filter(|row| row.place == Place::Bare && !needs_argument) {
            may_end(row, token);
        }
        let is_past_leading = items.iter().filter_map(|item| item.word).any(|row| row.place != Place::Leading);
        let may_start = |row: &&Word| match row.place {
            Place::Leading => !is_past_leading,
            place => place == Place::Item && !needs_argument,
        };
        let follows = |row: &&Word| row.after.is_empty() || items.iter().any(|item| row.after.contains(&item.name()));
        expected.words = spec.rows().filter(may_start).filter(follows).collect();
        expected
    }
}

/// Finds what the square brackets among some values hold.
fn entry_of(values: &'static [Value]) -> Option<(&'static [Value], Option<&'static BlockSpec>)> {
    values.iter().find_map(|value| match *value {
        Value::Entry(values, inner) => Some((values, inner)),
        Value::Optional(inner) | Value::Repeated(inner) => entry_of(inner),
        Value::Either(choices) => choices.iter().find_map(|inner| entry_of(inner)),
        _ => None,
    })
}
