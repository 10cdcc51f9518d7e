//! The scene's keys: listing, adding, timing and deleting them.

use super::Session;
use super::row::{KeyId, Row};
use crate::document::{BlockId, Source};
use crate::preview::{Film, Role};
use crate::rounding::round_number;
use kinora_base::DVec3;
use kinora_syntax::{Edit, Segment, Track, TransformKind, format_numbers};
use std::rc::Rc;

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
        let own = self.document.sources().enumerate().filter(|(_, source)| !source.is_library);
        let rows = own.flat_map(|(file, source)| {
            let tree = &source.tree;
            tree.tracks().iter().enumerate().map(move |(number, track)| Row {
                file,
                track: number,
                owner: self.owner_at(source, track.bytes.start),
                property: tree.property(track).into(),
                kind: tree.transform_kind(track),
            })
        });
        self.rows.get(self.generation(), || rows.collect())
    }

    /// Returns what the outliner calls a block.
    pub fn label(&self, id: BlockId) -> String {
        let written = || {
            let place = self.document.find(id)?;
            Some(self.document.tree(place.file).block_label(place.block))
        };
        self.snapshot().and_then(|snapshot| Some(snapshot.node(id)?.label.clone())).or_else(written).unwrap_or_default()
    }

    /// The scene's own meaning for a word wins, so variables named as keys are renamed, within the step of undo that has
    /// this label. Says so if one cannot be.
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

    /// Adds a key that starts at the playhead, lasts a second, and does something that can be seen.
    pub fn add_key(&mut self, kind: TransformKind) {
        const LABEL: &str = "Add key";
        if !self.can_take_keys(LABEL) {
            return;
        }
        let Some((node, place)) = self.node().cloned().zip(self.selected_block()) else { return };
        let (film, clock) = (self.film(), self.clock());
        let length = film.clock_at((1e3 / film.milliseconds).min(1.0)) - film.clock_at(0.0);
        let start = if self.frame == film.last_frame() { film.snap(clock - length) } else { clock };
        let reach = self.lens().map(|lens| lens.height_at(node.boxes[0].centre()) / 4.0).filter(|&reach| reach > 1e-3);
        let to = match kind {
            TransformKind::Translate => DVec3::X * reach.map_or(1.0, round_number),
            TransformKind::Rotate => DVec3::Y * 90.0,
            TransformKind::Scale => DVec3::splat(1.5),
        };
        let values = [kind.identity(), to].map(|value| value.to_array().to_vec());
        let key = Segment { times: [start, film.snap(start + length)], values }.to_string();
        let mut track = 0;
        let is_added = self.edit(LABEL, place.file, |tree| {
            // A light or a camera goes around the origin, where a shape turns on the spot.
            let pivot =
                matches!(node.role, Role::Shape | Role::Group).then(|| tree.pivot(place.block, node.bounds, clock));
            let edit = tree.add_transform(place.block, kind, &key, pivot)?;
            track = tree.tracks().partition_point(|track| track.bytes.start < edit.range.start);
            Some(vec![edit])
        });
        if is_added {
            self.make_film(LABEL);
            self.key = Some(KeyId { file: place.file, track, keyframe: 1 });
        }
    }

    /// Sets a key's start and end as values of the clock, keeping them in order and within its neighbours.
    pub fn time_key(&mut self, key: KeyId, times: [Option<f64>; 2]) {
        let [start, end] = self.film().ends();
        self.edit("Change key", key.file, |tree| {
            let keyframes = &tree.tracks().get(key.track)?.keyframes;
            let time = |keyframe: usize| keyframes.get(keyframe).and_then(|keyframe| keyframe.time.float());
            let (first, last) =
                (key.keyframe - usize::from(times[0].is_some()), key.keyframe - usize::from(times[1].is_none()));
            let (earliest, latest) =
                (time(first.wrapping_sub(1)).unwrap_or(start.min(end)), time(last + 1).unwrap_or(start.max(end)));
            let edit = |(keyframe, time): (usize, f64)| {
                Edit::replace(keyframes[keyframe].time.bytes.clone(), format_numbers(&[time.max(earliest).min(latest)]))
            };
            Some((first..=last).zip(times.into_iter().flatten()).map(edit).collect())
        });
    }

    /// Sets a key's start (0) or end (1).
    pub fn retime_key(&mut self, key: KeyId, end: usize, clock: f64) {
        self.time_key(key, [0, 1].map(|which| (which == end).then_some(clock)));
    }

    /// Sets the value at one of a key's two keyframes.
    pub fn set_key_value(&mut self, key: KeyId, keyframe: usize, numbers: &[f64]) {
        self.edit("Change key", key.file, |tree| {
            let track = tree.tracks().get(key.track)?;
            let kind = tree.transform_kind(track).unwrap_or(TransformKind::Translate);
            let numbers: Vec<_> = numbers.iter().map(|&number| kind.writable(number)).collect();
            Some(vec![Edit::replace(track.keyframes.get(keyframe)?.value.bytes.clone(), format_numbers(&numbers))])
        });
    }

    /// Sets a key's easing and its strength.
    pub fn ease_key(&mut self, key: KeyId, easing: &str, strength: f64) {
        let label = "Change motion";
        self.edit(label, key.file, |tree| {
            Some(tree.set_easing(tree.tracks().get(key.track)?, key.keyframe, easing, strength))
        });
    }

    /// Deletes a key, and deselects it.
    pub fn delete_key(&mut self, key: KeyId) {
        self.edit("Delete key", key.file, |tree| {
            Some(tree.remove_keyframe(tree.tracks().get(key.track)?, key.keyframe))
        });
        self.key = None;
    }

    /// Moves the playhead to where the next or last key of the selection, or of anything, starts or ends.
    pub fn jump_to_key(&mut self, forward: bool) {
        let (film, rows) = (self.film(), self.rows());
        let rows = rows.iter().filter(|row| self.selection.is_none() || row.owner == self.selection);
        let keyframes = rows.filter_map(|row| self.track(row.key(0))).flat_map(|track| &track.keyframes);
        let frames = keyframes.filter_map(|keyframe| keyframe.time.float()).map(|time| film.frame_at(time));
        let frame = self.frame;
        let found = if forward { frames.filter(|&at| at > frame).min() } else { frames.filter(|&at| at < frame).max() };
        self.go_to(found.unwrap_or(frame));
    }
}
