//! Keeping the keys that stand outside the shots with the shots that they play in, when those move.

use super::Session;
use crate::preview::Film;
use kinora_syntax::{Edit, SyntaxTree, Track, format_numbers};
use std::collections::BTreeMap;

/// A move of all the shots after a cut, in seconds.
#[derive(Clone, Copy)]
pub(super) struct Ripple {
    /// Where the cut was before the move.
    pub cut: f64,
    /// How much later it is now.
    shift: f64,
    half_frame: f64,
}

impl Ripple {
    /// Returns `None` if no shot follows the cut, or the film's clock stretches with its length.
    pub fn after_shot(session: &Session, index: usize, shift: f64) -> Option<Self> {
        let (shots, film @ Film { frame_rate, .. }) = (session.shots(), session.film());
        let is_single = shots.written(index)?.1.is_top_level;
        let cut = shots.timeline.shots().get(index + 1).filter(|_| is_single && film.is_in_seconds())?.start();
        Some(Self { cut, shift, half_frame: 0.5 / frame_rate })
    }

    /// Returns the edits that move the keyframes of the tracks with these indices.
    pub fn edits(self, tree: &SyntaxTree, tracks: &[usize]) -> Vec<Edit> {
        tracks.iter().filter_map(|&track| self.edits_of(tree.tracks().get(track)?)).flatten().collect()
    }

    fn edits_of(self, track: &Track) -> Option<Vec<Edit>> {
        let (mut edits, mut next) = (Vec::new(), None::<f64>);
        for keyframe in track.keyframes.iter().rev() {
            let old = keyframe.time.float()?;
            // A track that ends on the cut belongs to the shot before it.
            let is_later = old > self.cut + if next.is_some() { -self.half_frame } else { self.half_frame };
            let new = if is_later { old + self.shift } else { next.map_or(old, |next| old.min(next)) };
            if new != old {
                edits.push(Edit::replace(keyframe.time.bytes.clone(), format_numbers(&[new])));
            }
            next = Some(new);
        }
        Some(edits)
    }
}

impl Session {
    /// Lists, for each file, the tracks that run on the film's clock. Those of sounds stay with their music, and a
    /// declared drawing may be shown on any clock.
    pub(super) fn tracks_outside_shots(&self) -> BTreeMap<usize, Vec<usize>> {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for row in self.rows().iter().filter(|row| row.shot.is_none()) {
            let tree = self.document.tree(row.file);
            let outermost = tree.blocks_around(tree.tracks()[row.track].bytes.start).last();
            if !outermost.is_some_and(|block| matches!(tree.keyword(block), "sound" | "drawing")) {
                found.entry(row.file).or_default().push(row.track);
            }
        }
        found
    }

    /// Moves the keys outside the shots, once the shots have moved.
    pub(super) fn ripple(&mut self, label: &str, ripple: Option<Ripple>) {
        let Some(ripple) = ripple else { return };
        for (file, tracks) in self.tracks_outside_shots() {
            self.edit(label, file, |tree| Some(ripple.edits(tree, &tracks)));
        }
    }
}
