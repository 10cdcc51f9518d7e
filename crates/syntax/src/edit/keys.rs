//! Making, changing and deleting keyframes.

use super::{Edit, format_numbers};
use crate::tree::SyntaxTree;
use crate::views::Track;
use kinora_base::DVec3;
use std::ops::Range;

/// The moment at which an edit is made.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Playhead {
    /// The value of `clock`.
    pub clock: f64,
    /// A keyframe this near in time counts as lying at the playhead. It is usually half a frame.
    pub tolerance: f64,
    /// Whether a value that has no track gets one.
    pub auto_key: bool,
    /// The value of `clock` from which such a track starts.
    pub start: f64,
    /// Whether the clock counts seconds. A steady key then leaves out the `Using` that older programs want.
    pub is_in_seconds: bool,
}

impl Playhead {
    /// Whether a value that has no track gets one here. At the very start, auto-key only sets the scene up.
    pub fn makes_track(self) -> bool {
        self.auto_key && (self.clock != 0.0 || self.start != 0.0)
    }

    /// Returns what stands before a `To` that is reached at a steady pace.
    fn steady(self) -> &'static str {
        if self.is_in_seconds { "" } else { "Using (\"\", 1, 1, \"\") " }
    }

    /// Writes a new track of two keyframes.
    pub fn format_key(self, times: [f64; 2], [from, to]: [&str; 2]) -> String {
        let [start, end] = times.map(|time| format_numbers(&[time]));
        format!("From ({start}, {from}) {}To ({end}, {to})", self.steady())
    }

    /// Writes a value that has no track yet. With auto-key, it goes from `old` at [`Self::start`] to `new` here.
    /// Where those are one time, it is a lone key: two keyframes that are alike.
    pub(super) fn format_text_change(self, old: &str, new: &str) -> String {
        match self.clock - self.start {
            _ if !self.makes_track() => new.into(),
            ahead if ahead.abs() <= self.tolerance => self.format_key([self.clock; 2], [new; 2]),
            ahead if ahead > 0.0 => self.format_key([self.start, self.clock], [old, new]),
            _ => self.format_key([self.clock, self.start], [new, old]),
        }
    }

    /// Like [`Self::format_text_change`], for a vector.
    pub(super) fn format_change(self, old: DVec3, new: DVec3) -> String {
        self.format_text_change(&format_numbers(&old.to_array()), &format_numbers(&new.to_array()))
    }
}

pub(super) fn format_keyframe(word: &str, time: f64, value: &[f64]) -> String {
    format!("{word} ({}, {})", format_numbers(&[time]), format_numbers(value))
}

impl SyntaxTree {
    /// Sets the easing that leads to a keyframe.
    pub fn set_easing(&self, track: &Track, keyframe: usize, easing: &str, strength: f64) -> Vec<Edit> {
        let (keyframe, name) = (&track.keyframes[keyframe], format!("\"{easing}\""));
        let mut edits = Vec::from_iter(keyframe.easing_bytes.clone().map(|bytes| Edit::replace(bytes, name.clone())));
        match keyframe.strength_bytes.clone() {
            Some(_) if keyframe.timing.is_some_and(|timing| timing.strength == strength) => {}
            Some(bytes) => edits.push(Edit::replace(bytes, format_numbers(&[strength]))),
            None if strength == 1.0 && !edits.is_empty() => {}
            None => {
                let using = format!("Using ({name}, {}, 1, \"\")", format_numbers(&[strength]));
                edits.push(self.insert_before(keyframe.tokens.start, &[using]));
            }
        }
        edits
    }

    /// Gives a track a value at the playhead, by changing the keyframe that lies there or else by adding one.
    pub fn set_keyframe(&self, track: &Track, playhead: Playhead, value: &[f64]) -> Option<Vec<Edit>> {
        self.set_keyframe_text(track, playhead, &format_numbers(value))
    }

    /// Like [`Self::set_keyframe`], for a value that may be any expression.
    pub(super) fn set_keyframe_text(&self, track: &Track, playhead: Playhead, value: &str) -> Option<Vec<Edit>> {
        if track.is_lone_key {
            return self.extend_lone_key(track, playhead, value);
        }
        let (clock, steady) = (playhead.clock, playhead.steady());
        let call = |word: &str| format!("{word} ({}, {value})", format_numbers(&[clock]));
        let times: Vec<f64> = track.keyframes.iter().map(|keyframe| keyframe.time.float()).collect::<Option<_>>()?;
        if let Some(near) = track.keyframe_at(playhead) {
            return Some(vec![Edit::replace(track.keyframes[near].value.bytes.clone(), value)]);
        }
        let separator = self.keyframe_separator(track);
        Some(vec![match times.iter().position(|&time| time > clock) {
            Some(0) => {
                let from = call("From");
                Edit::replace(self.bytes(track.tokens.start), format!("{from}{separator}{steady}To"))
            }
            later => {
                let (before, to) = (&track.keyframes[later.unwrap_or(times.len()) - 1], call("To"));
                Edit::insert(self.bytes(before.tokens.end - 1).end, format!("{separator}{steady}{to}"))
            }
        }])
    }

    /// Changes the vector that some tokens give at the playhead. A track gets a keyframe, with or without auto-key.
    pub(super) fn set_vector(
        &self,
        tokens: Range<usize>,
        [old, new]: [DVec3; 2],
        playhead: Playhead,
    ) -> Option<Vec<Edit>> {
        match self.track_at(tokens.start) {
            Some(track) => self.set_keyframe(track, playhead, &new.to_array()),
            None => Some(vec![Edit::replace(self.bytes_of(tokens), playhead.format_change(old, new))]),
        }
    }

    /// Returns what goes before a new keyframe: a line of its own, indented as the others are or below the track's start.
    pub(super) fn keyframe_separator(&self, track: &Track) -> String {
        let own_line = track.keyframes.iter().map(|keyframe| keyframe.tokens.start).rfind(|&at| self.starts_line(at));
        let line_start = (0..=track.tokens.start).rfind(|&at| self.starts_line(at));
        match (own_line, line_start) {
            (Some(at), _) => self.separator(at),
            (None, Some(at)) => self.separator(at) + "  ",
            (None, None) => " ".into(),
        }
    }
}
