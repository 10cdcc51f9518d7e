//! Making, changing and deleting keyframes.

use super::{Edit, format_numbers};
use crate::tree::SyntaxTree;
use crate::views::Track;
use kinora_base::DVec3;
use std::ops::Range;

const STEADY: &str = "Using (\"\", 1, 1, \"\")";

/// A new track of two keyframes, which is displayed as scene text.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    /// The start and the end, as values of `clock`.
    pub times: [f64; 2],
    /// The values at those times.
    pub values: [Vec<f64>; 2],
}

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
}

impl Playhead {
    /// Whether a value that has no track gets one here. At the very start, auto-key only sets the scene up.
    pub(super) fn makes_track(self) -> bool {
        self.auto_key && (self.clock != 0.0 || self.start != 0.0)
    }

    /// Writes a value that has no track yet. With auto-key, it goes from `old` at [`Self::start`] to `new` here.
    /// Where those are one time, it is a lone key: two keyframes that are alike.
    pub(super) fn format_change(self, old: DVec3, new: DVec3) -> String {
        let (times, values) = match self.clock - self.start {
            _ if !self.makes_track() => return format_numbers(&new.to_array()),
            ahead if ahead.abs() <= self.tolerance => ([self.clock; 2], [new; 2]),
            ahead if ahead > 0.0 => ([self.start, self.clock], [old, new]),
            _ => ([self.clock, self.start], [new, old]),
        };
        Segment { times, values: values.map(|it| it.to_array().into()) }.to_string()
    }
}

pub(super) fn format_keyframe(word: &str, time: f64, value: &[f64]) -> String {
    format!("{word} ({}, {})", format_numbers(&[time]), format_numbers(value))
}

impl std::fmt::Display for Segment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ([start, end], [from, to]) = (self.times, &self.values);
        write!(f, "{} {STEADY} {}", format_keyframe("From", start, from), format_keyframe("To", end, to))
    }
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
        if track.is_lone_key() {
            return self.extend_lone_key(track, playhead, value);
        }
        let Playhead { clock, tolerance, .. } = playhead;
        let call = |word: &str| format!("{word} ({}, {value})", format_numbers(&[clock]));
        let times: Vec<f64> = track.keyframes.iter().map(|keyframe| keyframe.time.float()).collect::<Option<_>>()?;
        if let Some(near) = times.iter().rposition(|time| (time - clock).abs() <= tolerance) {
            return Some(vec![Edit::replace(track.keyframes[near].value.bytes.clone(), value)]);
        }
        let separator = self.keyframe_separator(track);
        Some(vec![match times.iter().position(|&time| time > clock) {
            Some(0) => {
                let from = call("From");
                Edit::replace(self.bytes(track.tokens.start), format!("{from}{separator}{STEADY} To"))
            }
            later => {
                let (before, to) = (&track.keyframes[later.unwrap_or(times.len()) - 1], call("To"));
                Edit::insert(self.bytes(before.tokens.end - 1).end, format!("{separator}{STEADY} {to}"))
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

    /// Deletes a keyframe. A track of only two takes its transform along, or leaves its first value.
    pub fn remove_keyframe(&self, track: &Track, keyframe: usize) -> Vec<Edit> {
        self.remove_keyframes(track, |other| other == keyframe || track.keyframes.len() == 2)
    }
}
