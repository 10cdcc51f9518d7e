//! Moving keys in time.

use super::{KeyId, Session};
use crate::preview::Film;
use kinora_syntax::{Edit, format_numbers};
use std::collections::BTreeSet;

/// Keyframes that move together, as they were when that began. All times are the movie's, in seconds.
pub struct HeldKeys(Vec<HeldKeyframe>);

struct HeldKeyframe {
    /// The key that ends at the keyframe, or one with a keyframe of 0.
    id: KeyId,
    film: Film,
    seconds: f64,
    /// The times that it may not pass: those of neighbours that stay, or the film's ends.
    limits: [f64; 2],
}

impl HeldKeys {
    /// Returns the earliest and the latest time, unless nothing is held.
    pub fn span(&self) -> Option<[f64; 2]> {
        self.0.iter().map(|held| [held.seconds; 2]).reduce(|[a, b], [c, d]| [a.min(c), b.max(d)])
    }

    /// Returns as much of a shift as takes no keyframe past its limits.
    pub fn allowed_shift(&self, shift: f64) -> f64 {
        self.0
            .iter()
            .fold(shift, |shift, held| shift.max(held.limits[0] - held.seconds).min(held.limits[1] - held.seconds))
    }
}

impl Session {
    /// Takes hold of keyframes, each named by the key that it ends. Those whose times are worked out are left.
    pub fn hold_keyframes(&self, keyframes: impl IntoIterator<Item = KeyId>) -> HeldKeys {
        let (ids, [start, end]) = (BTreeSet::from_iter(keyframes), self.film().span());
        let hold = |&id: &KeyId| {
            let (track, film) = (self.track(id)?, self.key_film(id));
            let seconds_of = |keyframe: usize| Some(film.seconds_at(track.keyframes.get(keyframe)?.time.float()?));
            let staying = |keyframe: usize| seconds_of(keyframe).filter(|_| !ids.contains(&KeyId { keyframe, ..id }));
            let neighbours = [id.keyframe.wrapping_sub(1), id.keyframe + 1].map(staying);
            // A clock with a range ends at the film's last frame, and not after it.
            let end = if self.playing_shot().is_some() { end } else { film.seconds_at(film.ends()[1]) };
            let (seconds, [before, after]) = (seconds_of(id.keyframe)?, neighbours);
            let [before, after] = if film.step() < 0.0 { [after, before] } else { [before, after] };
            let limits = [before.unwrap_or(start).min(seconds), after.unwrap_or(end).max(seconds)];
            Some(HeldKeyframe { id, film, seconds, limits })
        };
        HeldKeys(ids.iter().filter_map(hold).collect())
    }

    /// Takes hold of both ends of these keys.
    pub fn hold_keys(&self, keys: impl IntoIterator<Item = KeyId>) -> HeldKeys {
        self.hold_keyframes(keys.into_iter().flat_map(|key| [KeyId { keyframe: key.keyframe - 1, ..key }, key]))
    }

    /// Returns the movie's times at which the first of these keys starts and the last ends. The keys are in order.
    pub fn span_of_keys(&self, keys: &[KeyId]) -> Option<[f64; 2]> {
        let tracks = keys.chunk_by(|a, b| (a.file, a.track) == (b.file, b.track));
        self.hold_keys(tracks.flat_map(|keys| [keys[0], keys[keys.len() - 1]])).span()
    }

    /// Gives each held keyframe the time that `to` makes of its first one. Call it on every frame of a drag.
    pub fn move_held(&mut self, held: &HeldKeys, to: impl Fn(f64) -> f64) {
        for in_file in held.0.chunk_by(|a, b| a.id.file == b.id.file) {
            self.drag("Move keys", in_file[0].id.file, |tree| {
                let mut edits = Vec::new();
                for run in in_file.chunk_by(|a, b| KeyId { keyframe: a.id.keyframe + 1, ..a.id } == b.id) {
                    // Keyframes in a row all stay between the neighbours of its ends.
                    let narrowed = |[low, high]: [f64; 2], held: &HeldKeyframe| {
                        [low.max(held.limits[0]), high.min(held.limits[1])]
                    };
                    let [earliest, latest] = run.iter().fold([f64::MIN, f64::MAX], narrowed);
                    for HeldKeyframe { id, film, seconds, .. } in run {
                        let moved = to(*seconds).max(earliest.min(*seconds)).min(latest.max(*seconds));
                        let time = &tree.tracks().get(id.track)?.keyframes.get(id.keyframe)?.time;
                        let [old, new] = [*seconds, moved].map(|it| format_numbers(&[film.clock_at_seconds(it)]));
                        edits.extend((old != new).then(|| Edit::replace(time.bytes.clone(), new)));
                    }
                }
                Some(edits)
            });
        }
    }

    /// Sets a key's start (0) or end (1) to a value of its clock. If that passes the key's other end, the whole key
    /// moves. The user is told of that, and of a time that cannot be reached.
    pub fn retime_key(&mut self, key: KeyId, end: usize, clock: f64) {
        let time = |end: usize| self.track(key)?.keyframes[key.keyframe - 1 + end].time.float();
        let (film, Some(old)) = (self.key_film(key), time(end)) else { return };
        let is_past = time(1 - end).is_some_and(|other| if end == 0 { clock >= other } else { clock <= other });
        let held = match is_past {
            true => self.hold_keys([key]),
            false => self.hold_keyframes([KeyId { keyframe: key.keyframe - 1 + end, ..key }]),
        };
        let wanted = film.seconds_at(clock) - film.seconds_at(old);
        let shift = self.shift_track(&held, wanted);
        if (shift - wanted).abs() * film.frame_rate > 0.01 {
            self.notify("The key goes only as far as its neighbour, or the end of the film.");
        } else if is_past {
            self.notify(
                [
                    "That start lies past the key's end, so the whole key moved.",
                    "That end lies before the key's start, so the whole key moved.",
                ][end],
            );
        }
    }

    /// Moves one keyframe as near to a time of the movie as its neighbours allow.
    pub fn move_keyframe(&mut self, keyframe: KeyId, seconds: f64) {
        let held = self.hold_keyframes([keyframe]);
        self.shift_track(&held, held.span().map_or(0.0, |[now, _]| seconds - now));
    }

    /// Shifts keyframes of one track that have just been taken hold of, and returns how far they could go.
    fn shift_track(&mut self, held: &HeldKeys, wanted: f64) -> f64 {
        let (shift, Some(first)) = (held.allowed_shift(wanted), held.0.first()) else { return 0.0 };
        self.edit("Change key", first.id.file, |tree| {
            let edit = |HeldKeyframe { id, film, seconds, .. }: &HeldKeyframe| {
                let time = &tree.tracks().get(id.track)?.keyframes[id.keyframe].time;
                Some(Edit::replace(time.bytes.clone(), format_numbers(&[film.clock_at_seconds(seconds + shift)])))
            };
            held.0.iter().map(edit).collect()
        });
        shift
    }
}
