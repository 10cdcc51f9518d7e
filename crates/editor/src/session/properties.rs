//! Changing, keying, adding and removing the properties of a block.

use super::Session;
use super::evaluated::Evaluated;
use crate::document::{BlockId, BlockRef};
use kinora_base::DVec3;
use kinora_syntax::schema::Value;
use kinora_syntax::{Field, Pivot, Playhead, Properties, Property, TransformKind, format_numbers, is_one_value};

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
    fn label(&self) -> &'static str {
        match self {
            Self::Set(_) => "Change value",
            Self::Key(_) => "Add key",
            Self::Unkey(_) | Self::Replace(_) => "Delete key",
        }
    }
}

impl Session {
    /// Reads a block's properties as they are now.
    pub fn properties(&self, id: BlockId) -> Option<(BlockRef, Properties)> {
        let place = self.document.find(id)?;
        Some((place, self.document.tree(place.file).properties(place.block)?))
    }

    /// Changes one of a property's fields. A property that is not written yet is added first.
    pub fn change_property(&mut self, id: BlockId, path: &[(&'static str, usize)], field: usize, change: &Change) {
        let label = change.label();
        if let Some(place) = self.document.find(id).filter(|_| self.admits(change)) {
            self.change_property_at(label, id, (path, field), change, self.playhead_in(place));
        }
    }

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
    pub fn change_effect(&mut self, id: BlockId, effect: usize, parameter: usize, change: &Change) {
        let label = change.label();
        let Some(place) = self.document.find(id).filter(|_| self.admits(change)) else { return };
        if self.edit(label, place.file, |tree| tree.effects(place.block).get(effect)?.write(parameter)) {
            let find = |now: &Self| now.document.tree(place.file).effects(place.block).get(effect)?.field(parameter);
            self.change_found_field(label, place.file, find, change, self.playhead_in(place));
        }
    }

    /// Whether a change's text can stand for a value. Says so if it cannot.
    fn admits(&mut self, change: &Change) -> bool {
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
        let auto_key = matches!(change, Change::Key(_)) || (matches!(change, Change::Set(_)) && playhead.auto_key);
        let starts_track = auto_key && find(self).is_some_and(|field| field.takes_keys() && field.track.is_none());
        if starts_track && !self.can_take_keys(label) {
            return None;
        }
        let field = find(self)?;
        let is_changed = self.edit(label, file, |tree| match change {
            Change::Set(text) => tree.set_field(&field, text, playhead),
            Change::Key(text) => tree.key_field(&field, text, playhead),
            Change::Unkey(keyframe) => tree.unkey_field(&field, *keyframe),
            Change::Replace(text) => Some(tree.replace_field(&field, text)),
        });
        if is_changed && starts_track {
            self.make_film(label);
        }
        is_changed.then_some(())
    }

    /// Adds an item, with the value that the scene gives it now or else with its initial one.
    pub fn add_property(&mut self, id: BlockId, path: &[(&'static str, usize)]) {
        self.write_property("Add property", id, path);
    }

    /// Makes sure that a property is written, and the blocks that lead to it.
    pub(super) fn write_property(&mut self, label: &str, id: BlockId, path: &[(&'static str, usize)]) -> Option<()> {
        let Some((&(name, _), outer)) = path.split_last() else { return Some(()) };
        if self.properties(id)?.1.find(path).is_some_and(|property| property.tokens.is_some()) {
            return Some(());
        }
        let inherited = Evaluated::of(self, id).numbers(path);
        self.write_property(label, id, outer)?;
        let (place, properties) = self.properties(id)?;
        let parent = if outer.is_empty() { &properties } else { properties.find(outer)?.inner.as_ref()? };
        let (block, word) = (parent.block?, parent.spec.rows().find(|row| row.name == name)?);
        let kind = TransformKind::ALL.into_iter().find(|kind| kind.word() == name && outer.is_empty());
        let pivot = self.natural_pivot(id).filter(|_| !matches!(parent.spec.name, "camera" | "light_source"));
        let is_added = self.edit(label, place.file, |tree| {
            Some(vec![match kind {
                Some(kind) => tree.add_resting_transform(block, kind, pivot)?,
                None => tree.add_property(block, parent.spec, word)?,
            }])
        });
        is_added.then_some(())?;
        if let Some(numbers) = inherited {
            let field = self.properties(id)?.1.find(path)?.fields.first()?.clone();
            self.edit(label, place.file, |tree| Some(tree.replace_field(&field, &format_numbers(&numbers))));
        }
        for needed in parent.spec.initial(word).map_or(&[][..], |initial| initial.needs) {
            self.write_property(label, id, &[outer, &[(*needed, 0)]].concat())?;
        }
        Some(())
    }

    /// Takes an item out, and with it a block that then holds nothing and so says nothing.
    pub fn remove_property(&mut self, id: BlockId, path: &[(&'static str, usize)]) -> Option<()> {
        let (place, properties) = self.properties(id)?;
        let own = properties.find(path)?.tokens.clone()?;
        let is_emptied = |outer: &&Property| {
            matches!(outer.word.name, "pigment" | "finish" | "interior")
                && outer.tokens.as_ref().is_some_and(|tokens| tokens.len() == own.len() + 3)
        };
        let tokens = properties.find(&path[..path.len() - 1]).filter(is_emptied).and_then(|outer| outer.tokens.clone());
        self.edit("Remove property", place.file, |tree| Some(vec![tree.remove(tokens.unwrap_or(own))])).then_some(())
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
