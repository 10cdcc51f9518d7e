//! A block as an editor shows it: the items that it has, the principal ones that it lacks, and those that it could get.

use super::field::Field;
use super::item::Item;
use crate::schema::{self, BlockSpec, Initial, Place, Value, Word};
use crate::tree::SyntaxTree;
use std::ops::Range;

/// A block's further items are left out, and so are an item's values if it has more.
const MAX_PROPERTIES: usize = 200;
const MAX_FIELDS: usize = 40;
const MAX_DEPTH: usize = 6;
/// Blocks that are parts of a shape or drawing, or have an editor of their own, and are no properties.
const PARTS: [&str; 6] = ["outline", "fx", "joint", "drawing", "triangle", "smooth_triangle"];

/// The way from a block to a property: at each level, a row's name and how many such come before it there.
pub type PropertyPath = Vec<(&'static str, usize)>;

/// The properties of one block.
#[derive(Clone, Debug)]
pub struct Properties {
    /// What the block takes.
    pub spec: &'static BlockSpec,
    /// The block, if it is written.
    pub block: Option<usize>,
    /// The properties in the order in which they are, or would be, written.
    pub list: Vec<Property>,
    /// The further rows that can be added.
    pub offered: Vec<&'static Word>,
}

/// An item that is written, or a principal one with its default.
#[derive(Clone, Debug)]
pub struct Property {
    /// The item's row in the schema.
    pub word: &'static Word,
    /// The way to it from the outermost block.
    pub path: PropertyPath,
    /// The item's tokens, if it is written.
    pub tokens: Option<Range<usize>>,
    /// Its values. One with very many has none here.
    pub fields: Vec<Field>,
    /// What its block holds, if it has one.
    pub inner: Option<Properties>,
}

impl Properties {
    /// Finds a property at any depth.
    pub fn find(&self, path: &[(&str, usize)]) -> Option<&Property> {
        let (step, rest) = path.split_first()?;
        let found = self.list.iter().find(|property| property.path.last() == Some(step))?;
        if rest.is_empty() { Some(found) } else { found.inner.as_ref()?.find(rest) }
    }

    /// Finds the last item of this name that is written directly in the block.
    pub fn written(&self, name: &str) -> Option<&Property> {
        self.list.iter().rfind(|property| property.word.name == name && property.tokens.is_some())
    }

    /// Makes one more property of a principal row, which would be written after those that the block has.
    pub fn unwritten(&self, name: &str) -> Option<Property> {
        let (word, earlier) = (self.spec.word(name)?, self.list.iter().filter(|it| it.word.name == name).count());
        let initial = self.spec.initial(word).filter(|initial| initial.is_principal)?;
        unwritten(self.spec, word, initial, vec![(word.name, earlier)])
    }

    /// Whether the block has an item of this name, itself or by way of its texture or material.
    fn holds(&self, name: &str) -> bool {
        let layers = self.list.iter().filter(|property| matches!(property.word.name, "texture" | "material"));
        let is_surface = matches!(name, "pigment" | "normal" | "finish" | "interior");
        self.written(name).is_some()
            || layers.filter_map(|layer| layer.inner.as_ref()).any(|inner| is_surface && inner.holds(name))
    }
}

/// Returns the index among a block's rows, in the order written, at which the schema's order puts one more.
pub(crate) fn place_among<'a>(
    spec: &BlockSpec,
    rows: impl Iterator<Item = Option<&'a Word>>,
    new: &Word,
) -> Option<usize> {
    let order = Vec::from_iter(spec.rows());
    let rank = |word: &Word| match word.place {
        Place::Leading | Place::Argument => None,
        _ => order.iter().position(|row| row.name == word.name),
    };
    let (own, mut place) = (rank(new), None);
    for (index, row) in rows.enumerate() {
        match row.map(rank) {
            Some(other) if other > own => place = place.or(Some(index)),
            Some(_) => place = None,
            None => {}
        }
    }
    place
}

/// Writes an item with its initial value.
pub(crate) fn initial_text(word: &Word, initial: Initial) -> String {
    format!("{} {}", if word.is_written() { word.name } else { "" }, initial.text).trim().into()
}

impl SyntaxTree {
    /// Reads a block's properties, if the schema knows it. The objects within a group are none.
    pub fn properties(&self, block: usize) -> Option<Properties> {
        Some(self.properties_as(block, self.spec_of(block)?, &[]))
    }

    fn properties_as(&self, block: usize, spec: &'static BlockSpec, path: &[(&'static str, usize)]) -> Properties {
        let items = self.items_as(block, spec);
        let mut properties = Properties { spec, block: Some(block), list: Vec::new(), offered: Vec::new() };
        let is_part = |item: &Item| {
            let is_object = |word: &Word| schema::OBJECTS.own.iter().any(|row| std::ptr::eq(row, word));
            let has_block = item.values.iter().any(|value| matches!(value.kind, Value::Block(_) | Value::Effect));
            has_block && (PARTS.contains(&item.name()) || item.word.is_some_and(is_object))
        };
        let with_transparency =
            spec.name == "pigment" && items.iter().filter(|item| item.name() == "colour").count() == 1;
        for item in items.iter().filter(|item| !is_part(item)).take(MAX_PROPERTIES) {
            let Some(word) = item.word else { continue };
            let earlier = properties.list.iter().filter(|property| property.word.name == word.name).count();
            properties.list.push(self.property_of(
                item,
                word,
                [path, &[(word.name, earlier)]].concat(),
                with_transparency,
            ));
        }
        for word in spec.rows() {
            let follows = word.after.is_empty() || word.after.iter().any(|other| properties.written(other).is_some());
            let is_listed = properties.list.iter().map(|it| it.word).chain(properties.offered.iter().copied());
            let is_listed = is_listed.into_iter().any(|listed| listed.name == word.name);
            if !follows || is_listed || properties.holds(word.name) {
                continue;
            }
            match spec.initial(word) {
                // A pattern has colours of its own.
                Some(_) if word.place == Place::Bare && !items.is_empty() => {}
                Some(initial) if initial.is_principal => {
                    let place = place_among(spec, properties.list.iter().map(|it| Some(it.word)), word);
                    let unwritten = unwritten(spec, word, initial, [path, &[(word.name, 0)]].concat());
                    let place = place.unwrap_or(properties.list.len());
                    properties.list.splice(place..place, unwritten);
                }
                Some(_) => properties.offered.push(word),
                None => {}
            }
        }
        if matches!(spec.name, "sound" | "marker") {
            properties.list.iter_mut().flat_map(|it| &mut it.fields).for_each(|field| field.is_constant = true);
        }
        properties
    }

    fn property_of(&self, item: &Item, word: &'static Word, path: PropertyPath, with_transparency: bool) -> Property {
        let inner = item.values.iter().filter(|_| path.len() < MAX_DEPTH).find_map(|value| match value.kind {
            Value::Block(spec) => Some(self.properties_as(self.block_at(value.tokens.start)?, spec, &path)),
            _ => None,
        });
        let fields = if item.values.len() > MAX_FIELDS { Vec::new() } else { self.fields(item, with_transparency) };
        Property { word, path, tokens: Some(item.tokens.clone()), fields, inner }
    }
}

/// Makes the property of an item that is left out, by reading its default as if that were written.
fn unwritten(spec: &'static BlockSpec, word: &'static Word, initial: Initial, path: PropertyPath) -> Option<Property> {
    let sample = SyntaxTree::new(format!("block {{ {} }}", initial_text(word, initial)));
    let item = sample.items_as(0, spec).pop()?;
    let mut property = sample.property_of(&item, word, path, spec.name == "pigment");
    property.tokens = None;
    property.inner.iter_mut().for_each(|inner| inner.block = None);
    Some(property)
}
