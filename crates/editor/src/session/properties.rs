//! Changing, keying, adding and removing the properties of a block.

use super::Session;
use super::evaluated::Evaluated;
use crate::document::{BlockId, BlockRef};
use kinora_base::DVec3;
use kinora_syntax::schema::Value;
use kinora_syntax::{
    Edit, Field, Pivot, Playhead, Properties, Property, PropertyPath, SyntaxTree, TransformKind, format_numbers,
    is_one_value,
};
use std::collections::BTreeSet;

/// How long a fade, or a pull of focus, lasts at first.
const TRANSITION_SECONDS: f64 = 1.0;

/// What is done to a field.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// It gets this text, at the playhead if it is keyed.
    Set(String),
    /// It gets a key of this text at the playhead.
    Key(String),
    /// It loses the keyframe with this index.
    Unkey(usize),
    /// It gets this text in place of all its keys.
    Replace(String),
}

impl Change {
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::Set(_) => "Change value",
            Self::Key(_) => "Add key",
            Self::Unkey(_) | Self::Replace(_) => "Delete key",
        }
    }
}

/// A change to a field of the text as it is now.
pub(super) struct FieldChange {
    pub file: usize,
    pub field: Field,
    pub change: Change,
    pub playhead: Playhead,
}

impl FieldChange {
    fn starts_track(&self) -> bool {
        let keys =
            matches!(self.change, Change::Key(_)) || (matches!(self.change, Change::Set(_)) && self.playhead.auto_key);
        keys && self.field.takes_keys() && self.field.track.is_none()
    }

    fn edits(&self, tree: &SyntaxTree) -> Option<Vec<Edit>> {
        match &self.change {
            Change::Set(text) => tree.set_field(&self.field, text, self.playhead),
            Change::Key(text) => tree.key_field(&self.field, text, self.playhead),
            Change::Unkey(keyframe) => tree.unkey_field(&self.field, *keyframe),
            Change::Replace(text) => Some(tree.replace_field(&self.field, text)),
        }
    }
}

/// A property of a block.
pub(super) type Address = (BlockId, PropertyPath);

impl Session {
    /// Reads a block's properties as they are now.
    pub fn properties(&self, id: BlockId) -> Option<(BlockRef, Properties)> {
        let place = self.document.find(id)?;
        Some((place, self.document.tree(place.file).properties(place.block)?))
    }

    /// Changes one of a property's fields. A property that is not written yet is added first.
    pub(super) fn change_property_at(
        &mut self,
        label: &str,
        id: BlockId,
        (path, field): (&[(&'static str, usize)], usize),
        change: &Change,
        playhead: Playhead,
    ) -> Option<()> {
        let file = self.document.find(id)?.file;
        self.write_property(label, id, path)?;
        let find = |session: &Self| session.properties(id)?.1.find(path)?.fields.get(field).cloned();
        self.change_found_field(label, file, find, change, playhead)
    }

    /// Changes a field that lies in no block and no shot. `find` reads it from the text as it is then.
    pub fn change_field(&mut self, file: usize, find: impl Fn(&Self) -> Option<Field>, change: &Change) {
        if self.admits(change) {
            self.change_found_field(change.label(), file, find, change, self.playhead_on(self.film()));
        }
    }

    /// Changes a parameter of the effect with this index in a block's stack. One that is left out is written first.
    pub(super) fn change_effect(&mut self, id: BlockId, effect: usize, parameter: usize, change: &Change) {
        let label = change.label();
        let Some(place) = self.document.find(id).filter(|_| self.admits(change)) else { return };
        if self.edit(label, place.file, |tree| tree.effects(place.block).get(effect)?.write(parameter)) {
            let find = |now: &Self| now.document.tree(place.file).effects(place.block).get(effect)?.field(parameter);
            self.change_found_field(label, place.file, find, change, self.playhead_in(place));
        }
    }

    /// Whether a change's text can stand for a value. Says so if it cannot.
    pub(super) fn admits(&mut self, change: &Change) -> bool {
        let Change::Set(text) = change else { return true };
        let is_whole = is_one_value(text);
        if !is_whole {
            self.notify(format!("\"{text}\" is not one whole value, so nothing has changed."));
        }
        is_whole
    }

    fn change_found_field(
        &mut self,
        label: &str,
        file: usize,
        find: impl Fn(&Self) -> Option<Field>,
        change: &Change,
        playhead: Playhead,
    ) -> Option<()> {
        self.change_fields(label, |now| {
            Vec::from_iter(find(now).map(|field| FieldChange { file, field, change: change.clone(), playhead }))
        })
    }

    /// Changes fields with one edit to each file. `find` reads them from the text as it is then.
    pub(super) fn change_fields(&mut self, label: &str, find: impl Fn(&Self) -> Vec<FieldChange>) -> Option<()> {
        let mut changes = find(self);
        let starts_track = changes.iter().any(FieldChange::starts_track);
        if starts_track {
            self.can_take_keys(label).then_some(())?;
            changes = find(self);
        }
        self.edit_each(label, &changes, |it| it.file, |it, tree| it.edits(tree))?;
        if starts_track {
            self.make_film(label);
        }
        Some(())
    }

    /// Makes the edits for many items, with one edit to each file. Returns `None` if there are none, or one fails.
    pub(super) fn edit_each<T>(
        &mut self,
        label: &str,
        items: &[T],
        file_of: impl Fn(&T) -> usize,
        make: impl Fn(&T, &SyntaxTree) -> Option<Vec<Edit>>,
    ) -> Option<()> {
        let files = BTreeSet::from_iter(items.iter().map(&file_of));
        let mut is_done = !files.is_empty();
        for file in files {
            is_done &= self.edit(label, file, |tree| {
                let edits = items.iter().filter(|item| file_of(item) == file).map(|item| make(item, tree));
                Some(edits.collect::<Option<Vec<_>>>()?.concat())
            });
        }
        is_done.then_some(())
    }

    /// Makes sure that a property is written, and the blocks that lead to it.
    pub(super) fn write_property(&mut self, label: &str, id: BlockId, path: &[(&'static str, usize)]) -> Option<()> {
        self.write_properties(label, &[(id, path.into())])
    }

    /// Like [`Self::write_property`] for many blocks, with no more edits than one block takes.
    pub(super) fn write_properties(&mut self, label: &str, wanted: &[Address]) -> Option<()> {
        let is_missing = |(id, path): &&Address| {
            let is_written = |(_, all): (_, Properties)| all.find(path).is_some_and(|it| it.tokens.is_some());
            !path.is_empty() && !self.properties(*id).is_some_and(is_written)
        };
        let missing = Vec::from_iter(wanted.iter().filter(is_missing));
        if missing.is_empty() {
            return Some(());
        }
        let inherited = Vec::from_iter(missing.iter().map(|(id, path)| Evaluated::of(self, *id).numbers(path)));
        let outer = Vec::from_iter(missing.iter().map(|(id, path)| (*id, path[..path.len() - 1].to_vec())));
        self.write_properties(label, &outer)?;
        let (mut additions, mut needed) = (Vec::new(), Vec::new());
        for ((id, path), (_, outer)) in missing.iter().zip(&outer) {
            let (name, (place, properties)) = (path.last()?.0, self.properties(*id)?);
            let parent = if outer.is_empty() { &properties } else { properties.find(outer)?.inner.as_ref()? };
            let (block, word) = (parent.block?, parent.spec.rows().find(|row| row.name == name)?);
            let pivot = self.natural_pivot(*id).filter(|_| !matches!(parent.spec.name, "camera" | "light_source"));
            let tree = self.document.tree(place.file);
            let edit = match TransformKind::ALL.into_iter().find(|kind| kind.word() == name && outer.is_empty()) {
                Some(kind) => tree.add_resting_transform(block, kind, pivot),
                None => tree.add_property(block, parent.spec, word),
            };
            additions.push((place.file, edit));
            let needs = parent.spec.initial(word).map_or(&[][..], |initial| initial.needs);
            needed.extend(needs.iter().map(|&name| (*id, [outer, &[(name, 0)][..]].concat())));
        }
        self.edit_each(label, &additions, |it| it.0, |it, _| Some(vec![it.1.clone()?]))?;
        let values = Vec::from_iter(missing.iter().zip(inherited).filter_map(|((id, path), numbers)| {
            let (text, (place, properties)) = (format_numbers(&numbers?), self.properties(*id)?);
            Some((place.file, properties.find(path)?.fields.first()?.clone(), text))
        }));
        self.edit_each(label, &values, |it| it.0, |(_, field, text), tree| Some(tree.replace_field(field, text)));
        self.write_properties(label, &needed)
    }

    /// Takes items out, and with each a block that then holds nothing and so says nothing.
    pub(super) fn remove_properties(&mut self, unwanted: &[Address]) {
        let tokens_of = |(id, path): &Address| {
            let (place, properties) = self.properties(*id)?;
            let own = properties.find(path)?.tokens.clone()?;
            let is_emptied = |outer: &&Property| {
                matches!(outer.word.name, "pigment" | "finish" | "interior")
                    && outer.tokens.as_ref().is_some_and(|tokens| tokens.len() == own.len() + 3)
            };
            let outer = properties.find(&path[..path.len() - 1]).filter(is_emptied);
            Some((place.file, outer.and_then(|outer| outer.tokens.clone()).unwrap_or(own)))
        };
        let items = Vec::from_iter(unwanted.iter().filter_map(tokens_of));
        self.edit_each("Remove property", &items, |it| it.0, |it, tree| Some(vec![tree.remove(it.1.clone())]));
    }

    /// Returns what a first rotation or scaling of a block would act about.
    pub fn natural_pivot(&self, id: BlockId) -> Option<Pivot> {
        let (snapshot, place) = (self.snapshot()?, self.document.find(id)?);
        let bounds = snapshot.node(id).map(|node| node.bounds).or_else(|| snapshot.middle_of_cels(id))?;
        Some(self.document.tree(place.file).pivot(place.block, bounds, self.playhead_in(place).clock))
    }

    /// Changes the point that a block rotates and scales about.
    pub fn change_pivot(&mut self, id: BlockId, change: &Change) -> Option<()> {
        const LABEL: &str = "Move pivot";
        let place @ BlockRef { file, block } = self.document.find(id).filter(|_| self.admits(change))?;
        if self.document.tree(file).written_pivot(block).is_none() {
            self.write_property(LABEL, id, &[("rotate", 0)])?;
        }
        let (playhead, find) =
            (self.playhead_in(place), |now: &Self| now.document.tree(file).pivot_field(block, &Value::Vector));
        if let Change::Set(text) = change
            && let Some(point) = Field::unwritten(&Value::Vector, text).numbers_at(0.0)
            && !playhead.makes_track()
            && find(self).is_none()
        {
            let point = DVec3::from_array([0, 1, 2].map(|axis| point.get(axis).copied().unwrap_or(0.0)));
            return self.edit(LABEL, file, |tree| tree.move_pivot(block, point)).then_some(());
        }
        self.edit(LABEL, file, |tree| tree.declare_pivot(block)).then_some(())?;
        self.change_found_field(LABEL, file, find, change, playhead)
    }

    /// Returns the field of a block's pivot. One that is not written has the point that a first turn would act about.
    pub fn pivot_field(&self, id: BlockId, kind: &'static Value) -> Option<Field> {
        let BlockRef { file, block } = self.document.find(id)?;
        let tree = self.document.tree(file);
        Some(tree.pivot_field(block, kind).unwrap_or_else(|| {
            let point = tree.written_pivot(block).or_else(|| Some(self.natural_pivot(id)?.offset));
            Field::unwritten(kind, &format_numbers(&point.unwrap_or_default().to_array()))
        }))
    }

    /// Keys a property from one value at the playhead to another a moment later. At the end of its shot or
    /// film, it ends there.
    pub fn key_transition(
        &mut self,
        label: &str,
        id: BlockId,
        path: &[(&'static str, usize)],
        values: [&str; 2],
    ) -> Option<()> {
        let film = self.block_film(self.document.find(id)?);
        for (clock, value) in self.span_on(film, TRANSITION_SECONDS).into_iter().zip(values) {
            let playhead = Playhead { clock, ..self.playhead_on(film) };
            self.change_property_at(label, id, (path, 0), &Change::Key(value.into()), playhead)?;
        }
        Some(())
    }
}
