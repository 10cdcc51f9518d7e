//! The scene's keys: listing, selecting, adding and deleting them.

use super::Session;
use super::row::{KeyId, Row};
use crate::document::{BlockId, Source};
use crate::preview::{Film, Role};
use crate::rounding::round_number;
use kinora_base::DVec3;
use kinora_syntax::{Edit, Expr, SyntaxTree, Track, TrackSubject, TransformKind, format_numbers};
use std::collections::BTreeSet;
use std::rc::Rc;

/// Returns a keyframe's numbers, unless it is an expression. A transform always has three.
pub fn key_numbers(value: &Expr, kind: Option<TransformKind>) -> Option<Vec<f64>> {
    kind.and(value.vector()).map(|vector| vector.to_array().to_vec()).or_else(|| value.numbers.clone())
}

impl Session {
    /// Returns a key's track, if the key still exists.
    pub fn track(&self, key: KeyId) -> Option<&Track> {
        self.document.tree(key.file).tracks().get(key.track).filter(|track| key.keyframe < track.keyframes.len())
    }

    /// Returns a key's start and end, if they are plain numbers.
    pub fn key_times(&self, key: KeyId) -> Option<[f64; 2]> {
        let keyframes = &self.track(key)?.keyframes;
        Some([keyframes[key.keyframe - 1].time.float()?, keyframes[key.keyframe].time.float()?])
    }

    /// Finds the innermost object around a byte, or else the outermost block.
    pub fn owner_at(&self, source: &Source, offset: usize) -> Option<BlockId> {
        let around = || source.tree.blocks_around(offset).map(|block| source.ids[block]);
        around().find(|&id| self.snapshot().is_some_and(|snapshot| snapshot.node(id).is_some())).or(around().last())
    }

    /// Lists every track of the scene and of its open includes, in the order written.
    pub fn rows(&self) -> Rc<[Row]> {
        let own = || self.document.sources().enumerate().filter(|(_, source)| !source.is_library);
        let (shots, playing) = (self.shots(), self.playing_shot());
        let subjects = || own().flat_map(|(_, source)| source.tree.track_subjects()).collect();
        let rows = || {
            let subjects = self.time.subjects.get((self.document.revision(), own().count()), subjects);
            let tracks = own().flat_map(|(file, source)| (0..source.tree.tracks().len()).map(move |it| (file, it)));
            let row = |((file, number), subject): ((usize, usize), &TrackSubject)| {
                let source = self.document.source(file);
                let track = &source.tree.tracks()[number];
                Row {
                    file,
                    track: number,
                    owner: self.owner_at(source, track.bytes.start),
                    property: subject.name.clone(),
                    is_colour: subject.is_colour,
                    shot: shots.shot_at(file, track.bytes.start, playing),
                    kind: source.tree.transform_kind(track),
                }
            };
            tracks.zip(subjects.iter()).map(row).collect()
        };
        self.time.rows.get((self.generation(), shots.revision, playing), rows)
    }

    /// Lists the selected keys in the order written. The active key is one of them.
    pub fn selected_keys(&self) -> impl Iterator<Item = KeyId> {
        // Any pane may make another key the active one, which is then selected alone.
        let has_many = self.key.is_some_and(|key| self.time.keys.contains(&key));
        has_many.then_some(&self.time.keys).into_iter().flatten().copied().chain(self.key.filter(|_| !has_many))
    }

    /// Whether a key is among the selected ones.
    pub fn is_key_selected(&self, key: KeyId) -> bool {
        self.key.is_some_and(|active| active == key || [active, key].iter().all(|it| self.time.keys.contains(it)))
    }

    /// Selects these keys alone. The last becomes the active one, and its object the active object.
    pub fn select_keys(&mut self, keys: impl IntoIterator<Item = KeyId>) {
        let keys = Vec::from_iter(keys.into_iter().filter(|&key| self.track(key).is_some()));
        if let Some((key, track)) = keys.last().and_then(|&key| Some((key, self.track(key)?))) {
            self.select(self.owner_at(self.document.source(key.file), track.bytes.start));
        }
        (self.key, self.time.keys) = (keys.last().copied(), BTreeSet::from_iter(keys));
    }

    /// Adds a key to the selection, or takes it out.
    pub fn toggle_key(&mut self, key: KeyId) {
        let others = self.selected_keys().filter(|&other| other != key);
        self.select_keys(Vec::from_iter(others.chain((!self.is_key_selected(key)).then_some(key))));
    }

    /// Lists all the keys of a row.
    pub fn keys_of(&self, row: &Row) -> impl Iterator<Item = KeyId> + use<> {
        let (first, count) = (row.key(0), self.track(row.key(0)).map_or(0, |track| track.keyframes.len()));
        (1..count).map(move |keyframe| KeyId { keyframe, ..first })
    }

    /// Returns what the outliner calls a block.
    pub fn label(&self, id: BlockId) -> String {
        let written = || {
            let place = self.document.find(id)?;
            Some(self.document.tree(place.file).block_label(place.block))
        };
        self.snapshot().and_then(|snapshot| Some(snapshot.node(id)?.label.clone())).or_else(written).unwrap_or_default()
    }

    /// Returns whether the scene can take keys, and tells the user if not. A variable that has the name of a key's
    /// macro would hide it, so it is renamed, within the step of undo that has this label.
    pub fn can_take_keys(&mut self, label: &str) -> bool {
        while let Some(old) = self.document.tree(0).shadowed_track_word()
            && let Some((new, edits)) = self.document.tree(0).rename_variable(old, kinora_lang::is_standard_include)
            && self.edit(label, 0, |_| Some(edits))
        {
            self.notify(format!("The variable {old} is now {new}, since keys need that word."));
        }
        let taken = self.document.sources().find_map(|source| {
            let (name, word) = (source.name(), source.tree.shadowed_track_word()?);
            Some(format!("{name} declares {word}, a word that keys need. Rename it to add keys."))
        });
        taken.map(|notice| self.notify(notice)).is_none()
    }

    /// Gives the scene a length and the include that POV-Ray needs, if it lacks them.
    pub fn make_film(&mut self, label: &str) {
        let has_macros = self.document.sources().any(|source| source.tree.include_key_macros().is_none());
        let has_length = self.has_length();
        self.edit(label, 0, |tree| {
            let length = (!has_length).then(|| tree.set_duration(Film::DEFAULT_MILLISECONDS));
            Some(length.into_iter().chain(tree.include_key_macros().filter(|_| !has_macros)).collect())
        });
    }

    /// Gives each selected object a key that starts at the playhead, lasts a second, and does something that can be
    /// seen. Those keys are then selected.
    pub fn add_key(&mut self, kind: TransformKind) {
        const LABEL: &str = "Add key";
        if !self.can_take_keys(LABEL) {
            return;
        }
        let Some((snapshot, active)) = self.snapshot().zip(self.node()) else { return };
        let reach = self
            .viewpoint()
            .map(|viewpoint| viewpoint.height_at(active.boxes[0].centre()) / 4.0)
            .filter(|&reach| reach > 1e-3);
        let to = match kind {
            TransformKind::Translate => DVec3::X * reach.map_or(1.0, round_number),
            TransformKind::Rotate => DVec3::Y * 90.0,
            TransformKind::Scale => DVec3::splat(1.5),
        };
        let [from, to] = [kind.identity(), to].map(|value| format_numbers(&value.to_array()));
        let (mut edits, mut keys, mut active_key) = (Vec::new(), Vec::<KeyId>::new(), None);
        for (node, place) in self.selected_blocks().into_iter().filter_map(|(id, at)| Some((snapshot.node(id)?, at))) {
            let (tree, playhead) = (self.document.tree(place.file), self.playhead_in(place));
            let text = playhead.format_key(self.span_on(self.block_film(place), 1.0), [&from, &to]);
            // A light or a camera goes around the origin, where a shape turns on the spot.
            let is_shape = matches!(node.role, Role::Shape | Role::Group);
            let pivot = is_shape.then(|| tree.pivot(place.block, node.bounds, playhead.clock));
            let edit = tree.add_transform(place.block, kind, &text, pivot);
            let old =
                tree.tracks().partition_point(|it| edit.as_ref().is_some_and(|new| it.bytes.start < new.range.start));
            let added = keys.len() - keys.partition_point(|key| key.file < place.file);
            let key = KeyId { file: place.file, track: old + added, keyframe: 1 };
            if node.id == active.id || active_key.is_none() {
                active_key = Some(key);
            }
            keys.push(key);
            edits.push((place.file, edit));
        }
        if self.edit_each(LABEL, &edits, |it| it.0, |it, _| Some(vec![it.1.clone()?])).is_some() {
            self.make_film(LABEL);
            (self.key, self.time.keys) = (active_key, BTreeSet::from_iter(keys));
        }
    }

    /// Lists a key, and the other selected keys that can take the same times: those that are alone in their tracks.
    pub fn keys_beside(&self, key: KeyId) -> Vec<KeyId> {
        let selected = Vec::from_iter(self.selected_keys());
        let tracks = selected.chunk_by(|a, b| (a.file, a.track) == (b.file, b.track));
        let others = tracks.filter(|keys| keys.len() == 1 && keys[0] != key).map(|keys| keys[0]);
        others.chain([key]).collect()
    }

    /// Lists those of [`Self::keys_beside`] that animate the same property as the key, and so can take its values.
    pub fn keys_like(&self, key: KeyId) -> Vec<KeyId> {
        let property = |key: KeyId| Some(self.document.tree(key.file).property(self.track(key)?));
        Vec::from_iter(self.keys_beside(key).into_iter().filter(|&other| property(other) == property(key)))
    }

    /// Changes the values at which keys start (0) or end (1). A value that is an expression stays.
    pub fn change_key_values(&mut self, keys: &[KeyId], end: usize, change: impl Fn(&mut [f64])) {
        self.edit_keys("Change key", keys, |tree, track, key| {
            let (value, kind) = (&track.keyframes.get(key.keyframe - 1 + end)?.value, tree.transform_kind(track));
            let Some(mut numbers) = key_numbers(value, kind) else { return Some(Vec::new()) };
            change(&mut numbers);
            numbers.iter_mut().for_each(|it| *it = kind.unwrap_or(TransformKind::Translate).writable(*it));
            Some(vec![Edit::replace(value.bytes.clone(), format_numbers(&numbers))])
        });
    }

    /// Sets the value at one of a key's two keyframes.
    pub fn set_key_value(&mut self, key: KeyId, keyframe: usize, numbers: &[f64]) {
        self.edit_keys("Change key", &[key], |tree, track, _| {
            let kind = tree.transform_kind(track).unwrap_or(TransformKind::Translate);
            let numbers: Vec<_> = numbers.iter().map(|&number| kind.writable(number)).collect();
            Some(vec![Edit::replace(track.keyframes.get(keyframe)?.value.bytes.clone(), format_numbers(&numbers))])
        });
    }

    /// Gives keys one easing and strength.
    pub fn ease_keys(&mut self, keys: &[KeyId], easing: &str, strength: f64) {
        self.edit_keys("Change motion", keys, |tree, track, key| {
            Some(tree.set_easing(track, key.keyframe, easing, strength))
        });
    }

    /// Makes the edits that `make` finds for each key, with one edit to each file.
    pub fn edit_keys(
        &mut self,
        label: &str,
        keys: &[KeyId],
        make: impl Fn(&SyntaxTree, &Track, KeyId) -> Option<Vec<Edit>>,
    ) {
        self.edit_each(label, keys, |key| key.file, |&key, tree| make(tree, tree.tracks().get(key.track)?, key));
    }

    /// Deletes keys, which are in order. Those that open a track lose their starts, and the others their ends.
    pub fn delete_keys(&mut self, keys: &[KeyId]) {
        let tracks = Vec::from_iter(keys.chunk_by(|a, b| (a.file, a.track) == (b.file, b.track)));
        let delete = |keys: &&[KeyId], tree: &SyntaxTree| {
            let track = tree.tracks().get(keys[0].track)?;
            let leading = keys.iter().zip(1..).take_while(|(key, place)| key.keyframe == *place).count();
            let ends_key = |keyframe| keys[leading..].binary_search_by_key(&keyframe, |it| it.keyframe).is_ok();
            let is_all = leading + 1 == track.keyframes.len();
            Some(tree.remove_keyframes(track, |keyframe| is_all || keyframe < leading || ends_key(keyframe)))
        };
        self.edit_each("Delete key", &tracks, |keys| keys[0].file, delete);
        self.key = None;
    }

    /// Deletes the keyframe that ends a key, or with a keyframe of 0 the one that opens its track.
    pub fn delete_keyframe(&mut self, key: KeyId) {
        self.edit("Delete keyframe", key.file, |tree| {
            Some(tree.remove_keyframes(tree.tracks().get(key.track)?, |keyframe| keyframe == key.keyframe))
        });
        self.key = None;
    }

    /// Moves the playhead to where the next or last key of the selection, or of anything, starts or ends.
    pub fn jump_to_key(&mut self, forward: bool) {
        let (film, rows) = (self.film(), self.rows());
        let rows = rows.iter().filter(|row| self.selection.is_none() || row.owner == self.selection);
        let frames = rows.flat_map(|row| {
            let (own, track) = (self.shot_film(row.shot), self.track(row.key(0)));
            let times = track.into_iter().flat_map(|track| &track.keyframes).filter_map(|key| key.time.float());
            times.map(move |time| film.frame_near(own.seconds_at(time)))
        });
        self.jump_among(Vec::from_iter(frames), forward);
    }
}
