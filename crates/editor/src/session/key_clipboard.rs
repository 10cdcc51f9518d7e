//! Copying keys, and pasting them at the playhead.

use super::{KeyId, Row, Session};
use crate::document::BlockId;
use crate::preview::{Film, Role};
use kinora_syntax::{CopiedKeyframe, SyntaxTree, TransformKind};
use std::collections::BTreeSet;

const PASTE: &str = "Paste keys";

/// The copied keys of one track.
#[derive(Clone)]
pub(super) struct CopiedTrack {
    owner: Option<BlockId>,
    property: String,
    /// How many of the owner's tracks of this property come before it.
    rank: usize,
    kind: Option<TransformKind>,
    /// The keyframes. Their times are in seconds after the earliest of all that were copied.
    keyframes: Vec<CopiedKeyframe>,
}

impl CopiedTrack {
    /// Returns the keyframes on a clock, when the earliest of all copied ones lies at a time of the movie.
    fn placed(&self, film: Film, start: f64) -> Vec<CopiedKeyframe> {
        let mut keyframes = self.keyframes.clone();
        keyframes.iter_mut().for_each(|keyframe| keyframe.time = film.clock_at_seconds(start + keyframe.time));
        keyframes
    }

    fn find<'a>(&self, rows: &'a [Row], owner: Option<BlockId>) -> Option<&'a Row> {
        rows.iter().filter(|row| row.owner == owner && row.property == self.property).nth(self.rank)
    }
}

impl Session {
    /// Copies the selected keys, which also go to the system's clipboard as scene text.
    pub fn copy_keys(&mut self) {
        let (keys, rows) = (Vec::from_iter(self.selected_keys()), self.rows());
        let Some([start, _]) = self.span_of_keys(&keys) else { return };
        let copy = |keys: &[KeyId]| {
            let number = rows.binary_search_by_key(&(keys[0].file, keys[0].track), |row| (row.file, row.track)).ok()?;
            let (row, track, film) = (&rows[number], self.track(keys[0])?, self.key_film(keys[0]));
            let keyframe = |keyframe: usize| {
                let seconds = film.seconds_at(track.keyframes[keyframe].time.float()?) - start;
                let is_end = self.is_key_selected(row.key(keyframe));
                Some(self.document.tree(row.file).copy_keyframe(track, keyframe, seconds, is_end))
            };
            let ends = BTreeSet::from_iter(keys.iter().flat_map(|key| [key.keyframe - 1, key.keyframe]));
            let alike = rows[..number].iter().rev().take_while(|other| other.owner == row.owner);
            Some(CopiedTrack {
                owner: row.owner,
                property: row.property.clone(),
                rank: alike.filter(|other| other.property == row.property).count(),
                kind: row.kind,
                keyframes: ends.into_iter().map(keyframe).collect::<Option<_>>()?,
            })
        };
        self.time.copied = keys.chunk_by(|a, b| (a.file, a.track) == (b.file, b.track)).filter_map(copy).collect();
        let lines =
            self.time.copied.iter().map(|it| format!("{} {}", it.property, CopiedKeyframe::track(&it.keyframes, " ")));
        self.for_clipboard = Some(Vec::from_iter(lines).join("\n"));
    }

    /// Whether there are keys to paste.
    pub fn has_copied_keys(&self) -> bool {
        !self.time.copied.is_empty()
    }

    /// Pastes the copied keys so that they start at the playhead, and selects them. They go back into their tracks.
    /// Those of a single object go to the active object, where a transform gets a new track if it needs one.
    pub fn paste_keys(&mut self) {
        let (copied, start) = (self.time.copied.clone(), self.seconds());
        let has_one_owner = copied.iter().all(|track| track.owner == copied[0].owner);
        let selection = self.selection;
        let owner_of = |track: &CopiedTrack| selection.filter(|_| has_one_owner).or(track.owner);
        let (rows, mut merged, mut lacking) = (self.rows(), Vec::new(), Vec::new());
        for track in &copied {
            match track.find(&rows, owner_of(track)) {
                Some(row) => merged.push((row, track, self.shot_film(row.shot))),
                None => lacking.push(track),
            }
        }
        let paste = |&(row, track, film): &(&Row, &CopiedTrack, Film), tree: &SyntaxTree| {
            tree.paste_keyframes(tree.tracks().get(row.track)?, &track.placed(film, start), film.step().abs() / 2.0)
        };
        self.edit_each(PASTE, &merged, |(row, ..)| row.file, paste);
        for track in lacking {
            if self.paste_as_new_track(track, owner_of(track), start).is_none() {
                self.notify(format!("There is no track of {} here to paste into.", track.property));
            }
        }
        let (rows, mut pasted) = (self.rows(), Vec::new());
        for (track, row) in copied.iter().filter_map(|track| Some((track, track.find(&rows, owner_of(track))?))) {
            let film = self.shot_film(row.shot);
            let (keyframes, slack) = (track.placed(film, start), film.step().abs() / 2.0);
            let span = keyframes[0].time - slack..=keyframes[keyframes.len() - 1].time + slack;
            let is_within =
                |key: &KeyId| self.key_times(*key).is_some_and(|ends| ends.iter().all(|it| span.contains(it)));
            pasted.extend(self.keys_of(row).filter(is_within));
        }
        self.select_keys(pasted);
    }

    fn paste_as_new_track(&mut self, track: &CopiedTrack, owner: Option<BlockId>, start: f64) -> Option<()> {
        let (kind, node) = (track.kind?, self.snapshot()?.node(owner?)?.clone());
        let place = self.can_take_keys(PASTE).then(|| self.document.find(node.id))??;
        let text = CopiedKeyframe::track(&track.placed(self.block_film(place), start), " ");
        let (clock, has_pivot) = (self.playhead_in(place).clock, matches!(node.role, Role::Shape | Role::Group));
        let is_added = self.edit(PASTE, place.file, |tree| {
            let pivot = has_pivot.then(|| tree.pivot(place.block, node.bounds, clock));
            Some(vec![tree.add_transform(place.block, kind, &text, pivot)?])
        });
        is_added.then(|| self.make_film(PASTE))
    }
}
