//! Copying, pasting and deleting runs of keyframes.

use super::{Edit, format_numbers};
use crate::tree::SyntaxTree;
use crate::views::Track;

/// A keyframe's text, ready to be written at another time.
#[derive(Clone, Debug, PartialEq)]
pub struct CopiedKeyframe {
    /// The time at which it is to be written.
    pub time: f64,
    value: String,
    /// The text before the time and after it, with which the keyframe continues a track.
    around: [String; 2],
}

impl CopiedKeyframe {
    fn opening(&self) -> String {
        format!("From ({}, {})", format_numbers(&[self.time]), self.value)
    }

    fn continuing(&self) -> String {
        format!("{}{}{}", self.around[0], format_numbers(&[self.time]), self.around[1])
    }

    /// Writes keyframes as a track of their own.
    pub fn track(keyframes: &[Self], separator: &str) -> String {
        let text = |(number, key): (usize, &Self)| if number == 0 { key.opening() } else { key.continuing() };
        Vec::from_iter(keyframes.iter().enumerate().map(text)).join(separator)
    }
}

impl SyntaxTree {
    /// Copies a keyframe, for the given time. Unless it `keeps_easing`, it is reached at a steady pace.
    pub fn copy_keyframe(&self, track: &Track, keyframe: usize, time: f64, keeps_easing: bool) -> CopiedKeyframe {
        let (key, text) = (&track.keyframes[keyframe], self.text());
        let (bytes, value) = (self.bytes_of(key.tokens.clone()), text[key.value.bytes.clone()].to_owned());
        let around = match keeps_easing && keyframe > 0 {
            true => [bytes.start..key.time.bytes.start, key.time.bytes.end..bytes.end].map(|it| text[it].to_owned()),
            false => ["To (".into(), format!(", {value})")],
        };
        CopiedKeyframe { time, value, around }
    }

    /// Puts keyframes of rising times into a track, in place of those that lie within `tolerance` of their span.
    pub fn paste_keyframes(&self, track: &Track, new: &[CopiedKeyframe], tolerance: f64) -> Option<Vec<Edit>> {
        let times: Vec<f64> = track.keyframes.iter().map(|keyframe| keyframe.time.float()).collect::<Option<_>>()?;
        let (first, last) = (new.first()?.time - tolerance, new.last()?.time + tolerance);
        let start = times.iter().take_while(|&&time| time < first).count();
        let end = start + times[start..].iter().take_while(|&&time| time <= last).count();
        let (separator, keys) = (self.keyframe_separator(track), &track.keyframes);
        let after = |keyframe: usize| self.bytes(keys[keyframe].tokens.end - 1).end;
        Some(vec![match (start, end) {
            (0, 0) => {
                let text = format!("{}{separator}To", CopiedKeyframe::track(new, &separator));
                Edit::replace(self.bytes(track.tokens.start), text)
            }
            (0, _) => Edit::replace(track.bytes.start..after(end - 1), CopiedKeyframe::track(new, &separator)),
            _ => {
                // A keyframe that is replaced keeps the easing that leads to it.
                let is_replaced = start < end && times[start] <= first + 2.0 * tolerance;
                let kept = is_replaced.then(|| {
                    let (key, text) = (&keys[start], self.text());
                    let [before, rest] = [after(start - 1)..key.value.bytes.start, key.value.bytes.end..after(start)];
                    format!("{}{}{}", &text[before], new[0].value, &text[rest])
                });
                let others = new[usize::from(is_replaced)..].iter().map(|key| separator.clone() + &key.continuing());
                Edit::replace(after(start - 1)..after(end - 1), kept.into_iter().chain(others).collect::<String>())
            }
        }])
    }

    /// Deletes keyframes. If one is left, its value takes the track's place. If none is, a transform goes with its
    /// track, and any other track leaves its first value.
    pub fn remove_keyframes(&self, track: &Track, is_removed: impl Fn(usize) -> bool) -> Vec<Edit> {
        let kept = Vec::from_iter((0..track.keyframes.len()).filter(|&keyframe| !is_removed(keyframe)));
        let value_of = |keyframe: usize| &self.text()[track.keyframes[keyframe].value.bytes.clone()];
        let first = kept.first().copied().unwrap_or(0);
        if kept.is_empty() && self.transform_kind(track).is_some() {
            return vec![self.remove(self.with_pivot(track.tokens.start - 1..track.tokens.end))];
        } else if kept.len() < 2 {
            let is_plain = track.keyframes[first].value.numbers.is_some();
            let text = if is_plain { value_of(first).to_owned() } else { format!("({})", value_of(first)) };
            return vec![Edit::replace(track.bytes.clone(), text)];
        }
        let after = |keyframe: usize| self.bytes(track.keyframes[keyframe].tokens.end - 1).end;
        let mut edits = Vec::new();
        if first > 0 {
            let time = &self.text()[track.keyframes[first].time.bytes.clone()];
            edits.push(Edit::replace(track.bytes.start..after(first), format!("From ({time}, {})", value_of(first))));
        }
        let later = Vec::from_iter((first..track.keyframes.len()).filter(|&keyframe| is_removed(keyframe)));
        for run in later.chunk_by(|a, b| a + 1 == *b) {
            let [first, last] = [run[0], run[run.len() - 1]].map(|keyframe| &track.keyframes[keyframe].tokens);
            edits.push(self.remove(first.start..last.end));
        }
        edits
    }
}
