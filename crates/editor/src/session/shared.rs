//! Carrying what is done in the inspector over to the other selected objects.

use super::properties::{Address, FieldChange};
use super::{Change, Entry, Evaluated, Session};
use crate::document::{BlockId, BlockRef};
use kinora_film::units;
use kinora_syntax::schema::Value;
use kinora_syntax::{Edit, EffectCall, Field, Properties, Property, PropertyPath, SyntaxTree, TransformKind};
use std::mem::discriminant;

type Path<'a> = &'a [(&'static str, usize)];

/// Returns the kind of transform that a property is, if any.
pub fn kind_of(property: &Property) -> Option<TransformKind> {
    TransformKind::ALL.into_iter().find(|kind| kind.word() == property.word.name)
}

/// Lists a block's positions, rotations and scalings in the order in which they act, without the pivot's two moves.
pub fn transform_rows(tree: &SyntaxTree, properties: &Properties) -> Vec<Property> {
    let pivot_moves = properties.block.map(|block| tree.pivot_moves(block)).unwrap_or_default();
    let is_pivot = |it: &Property| it.tokens.as_ref().is_some_and(|tokens| pivot_moves.contains(&tokens.start));
    let mut rows = Vec::from_iter(properties.list.iter().filter(|it| kind_of(it).is_some() && !is_pivot(it)).cloned());
    // Where the only moves are the pivot's, a position comes after them.
    if rows.iter().all(|it| it.word.name != "translate") {
        rows.extend(properties.unwritten("translate"));
    }
    rows
}

/// Finds a property, whether or not a `texture` or `material` is written around it.
fn find_unwrapped<'a>(properties: &'a Properties, path: Path) -> Option<&'a Property> {
    let mut wrappers = properties.list.iter().rev().filter(|it| is_wrapper(it.word.name));
    properties.find(path).or_else(|| wrappers.find_map(|it| find_unwrapped(it.inner.as_ref()?, path)))
}

fn is_wrapper(word: &str) -> bool {
    matches!(word, "texture" | "material")
}

fn is_same_kind(one: &Field, other: &Field) -> bool {
    match (one.kind, other.kind) {
        (Value::Choice(words), Value::Choice(others)) | (Value::File(words), Value::File(others)) => words == others,
        _ => discriminant(one.kind) == discriminant(other.kind) && one.component == other.component,
    }
}

impl Session {
    /// Lists the blocks that take the changes which are made to one. A part that is shown with the active block, such
    /// as a character's walk, has the like parts of the other selected blocks.
    fn peers(&self, id: BlockId) -> Vec<(BlockId, BlockRef)> {
        let Some(own) = self.document.find(id).filter(|_| self.selected().len() > 1) else { return Vec::new() };
        let own_tree = self.document.tree(own.file);
        let mut peers = self.selected_blocks();
        if self.selection != Some(id) {
            let name = (own_tree.keyword(own.block), own_tree.block_name(own.block));
            let like_part = |(_, BlockRef { file, block })| {
                let source = self.document.source(file);
                let holder = source.tree.walk_used_by(block).unwrap_or(block);
                let mut parts = source.tree.child_blocks(holder);
                let block = parts.find(|&it| (source.tree.keyword(it), source.tree.block_name(it)) == name)?;
                Some((source.ids[block], BlockRef { file, block }))
            };
            peers = peers.into_iter().filter_map(like_part).collect();
            // Two characters may share one walk.
            peers.sort_by_key(|peer| peer.0);
            peers.dedup();
        }
        let around = Vec::from_iter(own_tree.ancestors(own.block));
        peers.retain(|(_, place)| place.file != own.file || !around.contains(&place.block));
        peers
    }

    /// Finds the property that means the same as a block's own in each of its peers that has one.
    fn counterparts(&self, id: BlockId, path: Path) -> Vec<(BlockId, Property)> {
        let peers = self.peers(id);
        let Some((place, own)) = peers.first().and_then(|_| self.properties(id)) else { return Vec::new() };
        let of_word = |place: BlockRef, all: &Properties| {
            let rows = transform_rows(self.document.tree(place.file), all);
            Vec::from_iter(rows.into_iter().filter(|row| path.first().is_some_and(|step| step.0 == row.word.name)))
        };
        let nth_transform = of_word(place, &own).iter().position(|row| row.path == path);
        let unwrapped = &path[path.iter().take_while(|step| is_wrapper(step.0)).count()..];
        let is_surface = matches!(unwrapped, [("pigment" | "normal" | "finish" | "interior", _), ..]);
        let counterpart = |(peer, place): (BlockId, BlockRef)| {
            let other = self.document.tree(place.file).properties(place.block)?;
            if let Some(nth) = nth_transform {
                return Some((peer, of_word(place, &other).into_iter().nth(nth)?));
            }
            // A light's radius, for one, is not a sphere's.
            let is_alike = own.spec.name == other.spec.name || (own.spec.is_solid() && other.spec.is_solid());
            let found = if is_surface { find_unwrapped(&other, unwrapped) } else { other.find(path) };
            let is_barred = |it: &Property| {
                is_surface
                    && unwrapped[0].0 != "interior"
                    && it.tokens.is_none()
                    && Evaluated::of(self, peer).is_patterned
            };
            Some((peer, found.filter(|it| is_alike && !is_barred(it))?.clone()))
        };
        peers.into_iter().filter_map(counterpart).collect()
    }

    /// Lists a block's property, and then its counterparts that `is_meant`.
    fn addresses(&self, id: BlockId, path: Path, is_meant: impl Fn(&Property) -> bool) -> Vec<Address> {
        let others = self.counterparts(id, path).into_iter().filter(|(_, property)| is_meant(property));
        [(id, path.into())].into_iter().chain(others.map(|(peer, property)| (peer, property.path))).collect()
    }

    /// Changes a property's field with this index, which is shown as `shown`, in all selected objects that have it.
    pub fn change_property(&mut self, id: BlockId, path: Path, (index, shown): (usize, &Field), entry: &Entry) {
        let label = entry.change.label();
        if !self.admits(&entry.change) {
            return;
        }
        let adds = matches!(entry.change, Change::Set(_) | Change::Key(_));
        let position = |it: &Property| match shown.component {
            "" => it.fields.get(index).filter(|field| is_same_kind(field, shown)).map(|_| index),
            _ => it.fields.iter().position(|field| is_same_kind(field, shown)),
        };
        let addresses = self.addresses(id, path, |it| position(it).is_some() && (adds || it.tokens.is_some()));
        if self.write_properties(label, &addresses).is_none() {
            return;
        }
        let change_of = |now: &Self, (block, path): &Address| {
            let (place, properties) = now.properties(*block)?;
            let (property, playhead) = (properties.find(path)?, now.playhead_in(place));
            let field = property.fields.get(if *block == id { index } else { position(property)? })?.clone();
            let change = if *block == id { entry.change.clone() } else { entry.for_other(&field, playhead)? };
            Some(FieldChange { file: place.file, field, change, playhead })
        };
        let changed = std::cell::Cell::new(0);
        self.change_fields(label, |now| {
            let changes = Vec::from_iter(addresses.iter().filter_map(|address| change_of(now, address)));
            changed.set(changes.len());
            changes
        });
        if matches!(entry.change, Change::Set(_)) && changed.get() < addresses.len() {
            let left = units::count(addresses.len() - changed.get(), "object");
            self.notify(format!("That left out {left}, because of an expression."));
        }
    }

    /// Whether another selected object has the same property.
    pub fn is_shared(&self, id: BlockId, path: Path) -> bool {
        !self.counterparts(id, path).is_empty()
    }

    /// Takes an item out of all selected objects that have it.
    pub fn remove_property(&mut self, id: BlockId, path: Path) {
        self.remove_properties(&self.addresses(id, path, |_| true));
    }

    /// Adds an item, with the value that the scene gives it now or else with its initial one, to all selected objects
    /// that could have it.
    pub fn add_property(&mut self, id: BlockId, path: Path) {
        let Some(((&step, outer), (_, own))) = path.split_last().zip(self.properties(id)) else { return };
        let offers = |all: &Properties| all.offered.iter().any(|word| word.name == step.0);
        let holders: Vec<(BlockId, PropertyPath)> = if outer.is_empty() {
            let meaning = |all: &Properties| all.spec.word(step.0).map(|word| word.meaning);
            let takes = |place: BlockRef| {
                let all = self.document.tree(place.file).properties(place.block);
                all.is_some_and(|all| offers(&all) && meaning(&all) == meaning(&own))
            };
            let others = self.peers(id).into_iter().filter(|&(_, place)| takes(place)).map(|(peer, _)| peer);
            [id].into_iter().chain(others).map(|block| (block, Vec::new())).collect()
        } else {
            self.addresses(id, outer, |it| it.inner.as_ref().is_some_and(offers))
        };
        let wanted = Vec::from_iter(holders.into_iter().map(|(block, outer)| (block, [outer, vec![step]].concat())));
        self.write_properties("Add property", &wanted);
    }

    /// Fades all selected objects that have an opacity in or out, over a moment from the playhead.
    pub fn fade(&mut self, id: BlockId, path: Path, fades_in: bool) {
        for (block, path) in self.addresses(id, path, |_| true) {
            let now = self
                .properties(block)
                .and_then(|(place, all)| all.find(&path)?.fields.first()?.numbers_at(self.playhead_in(place).clock));
            let solid = kinora_syntax::format_numbers(&now.filter(|now| now[0] > 0.0).unwrap_or(vec![1.0]));
            let (label, values) = if fades_in { ("Fade in", ["0", &*solid]) } else { ("Fade out", [&*solid, "0"]) };
            self.key_transition(label, block, &path, values);
        }
    }

    /// Changes the pivot of all selected objects whose pivot is of this kind.
    pub fn change_pivots(&mut self, id: BlockId, kind: &'static Value, entry: &Entry) {
        let change_of = |(peer, place): (BlockId, BlockRef)| {
            let spec = self.document.tree(place.file).spec_of(place.block)?;
            let is_alike =
                if matches!(kind, Value::Uv) { matches!(spec.name, "cel" | "drawing") } else { spec.is_solid() };
            Some((peer, entry.for_other(&self.pivot_field(peer, kind).filter(|_| is_alike)?, self.playhead_in(place))?))
        };
        let others = Vec::from_iter(self.peers(id).into_iter().filter_map(change_of));
        for (block, change) in [(id, entry.change.clone())].into_iter().chain(others) {
            self.change_pivot(block, &change);
        }
    }

    /// Finds the effect with this index in a block's stack, and then the like effect of each other selected cel.
    fn like_effects(&self, id: BlockId, effect: usize) -> Vec<(BlockId, BlockRef, usize)> {
        let effects_of = |place: BlockRef| self.document.tree(place.file).effects(place.block);
        let Some((place, own)) = self.document.find(id).map(|place| (place, effects_of(place))) else {
            return Vec::new();
        };
        let Some(name) = own.get(effect).map(|it| it.kind.name) else { return Vec::new() };
        let nth = own[..effect].iter().filter(|it| it.kind.name == name).count();
        let like = |(peer, place): (BlockId, BlockRef)| {
            let effects = effects_of(place);
            let (index, call) = effects.iter().enumerate().filter(|(_, it)| it.kind.name == name).nth(nth)?;
            call.is_editable().then_some((peer, place, index))
        };
        [(id, place, effect)].into_iter().chain(self.peers(id).into_iter().filter_map(like)).collect()
    }

    /// Changes a parameter of the effect with this index in a block's stack, in all selected cels that have it.
    pub fn change_effects(&mut self, id: BlockId, effect: usize, parameter: usize, entry: &Entry) {
        let change_of = |(block, place, index): (BlockId, BlockRef, usize)| {
            let field = self.document.tree(place.file).effects(place.block).get(index)?.field(parameter)?;
            let change =
                if block == id { entry.change.clone() } else { entry.for_other(&field, self.playhead_in(place))? };
            Some((block, index, change))
        };
        for (block, index, change) in Vec::from_iter(self.like_effects(id, effect).into_iter().filter_map(change_of)) {
            self.change_effect(block, index, parameter, &change);
        }
    }

    /// Makes the edits that `make` finds for the effect with this index, in all selected cels that have it.
    pub fn edit_effects(
        &mut self,
        label: &str,
        id: BlockId,
        effect: usize,
        make: impl Fn(&EffectCall) -> Option<Vec<Edit>>,
    ) {
        let effects = self.like_effects(id, effect);
        self.edit_each(
            label,
            &effects,
            |it| it.1.file,
            |(_, place, index), tree| make(tree.effects(place.block).get(*index)?),
        );
    }

    /// Adds the effect that `write` makes to all selected cels. It is given the last drawing declared before each.
    pub fn add_effect(&mut self, id: BlockId, write: impl Fn(Option<&str>) -> Option<String>) {
        let places = self.document.find(id).into_iter().chain(self.peers(id).into_iter().map(|(_, place)| place));
        let addition = |BlockRef { file, block }| {
            let tree =
                Some(self.document.tree(file)).filter(|tree| matches!(tree.keyword(block), "cel" | "drawing"))?;
            Some((file, tree.append(block, &[write(tree.declared_before(block, "drawing").last().copied())?])))
        };
        let edits = Vec::from_iter(places.filter_map(addition));
        self.edit_each("Add effect", &edits, |it| it.0, |it, _| Some(vec![it.1.clone()?]));
    }
}
