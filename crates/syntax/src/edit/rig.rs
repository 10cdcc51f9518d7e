//! Giving a pose goals, and moving and keying them.

use super::keys::format_keyframe;
use super::{Edit, Playhead, format_numbers};
use crate::strings::quote;
use crate::tree::SyntaxTree;
use crate::views::{Reach, to_vector};
use kinora_base::DVec3;
use std::ops::Range;

/// The joints that a new goal moves.
#[derive(Clone, Copy, Debug)]
pub struct Limb<'a> {
    /// The joint that gets the goal.
    pub tip: &'a str,
    /// The highest joint that may move, unless all may.
    pub top: Option<&'a str>,
    /// The elbow or knee, and the point around the rig at rest that it bends towards.
    pub pole: Option<(&'a str, DVec3)>,
}

fn smoothly_to(time: f64, value: &[f64]) -> String {
    format!("To_Using ({}, {}, \"smooth\")", format_numbers(&[time]), format_numbers(value))
}

/// Writes a value that eases from `old` at `start` to `new` at the playhead, or plain `new` if that leaves no time.
fn format_ease([old, new]: [&[f64]; 2], start: f64, playhead: Playhead) -> String {
    match start < playhead.clock - playhead.tolerance {
        true => format!("{} {}", format_keyframe("From", start, old), smoothly_to(playhead.clock, new)),
        false => format_numbers(new),
    }
}

impl SyntaxTree {
    /// Gives a limb a goal that the body carries. With auto-key, it takes hold between `start` and the playhead.
    pub fn add_reach(&self, block: usize, limb: Limb, point: DVec3, start: f64, playhead: Playhead) -> Option<Edit> {
        let vector = |point: DVec3| format_numbers(&point.to_array());
        let mut lines = vec![format!("reach {}, {}", quote(limb.tip), vector(point))];
        let top = limb.top.map(|top| format!(" from {}", quote(top)));
        let pole = limb.pole.map(|(joint, point)| format!(" pole {}, {}", quote(joint), vector(point)));
        lines.push(format!("  relative{}{}", top.unwrap_or_default(), pole.unwrap_or_default()));
        if playhead.auto_key {
            lines.push(format!("  weight {}", format_ease([&[0.0], &[1.0]], start, playhead)));
        }
        self.append(block, &lines)
    }

    /// Moves a goal's point, unless the scene works it out. With auto-key, the point sets off when the goal took hold,
    /// or else at `start`, and a goal that has let go takes hold again.
    pub fn move_reach(&self, reach: &Reach, point: DVec3, start: f64, playhead: Playhead) -> Option<Vec<Edit>> {
        let weight = reach.weight.clone().filter(|_| playhead.auto_key);
        let keyframes = weight.iter().filter_map(|tokens| self.track_of(tokens.clone())).flat_map(|it| &it.keyframes);
        let times = keyframes.filter_map(|keyframe| keyframe.time.float());
        let held_since = times.take_while(|&time| time <= playhead.clock + playhead.tolerance).last();
        let has_let_go = weight.is_some() && self.weight_at(reach, playhead.clock) == Some(0.0);
        let sets_off = match self.track_of(reach.point.clone()) {
            Some(_) if !has_let_go => f64::NEG_INFINITY,
            None if !playhead.auto_key => playhead.clock,
            _ if has_let_go => start,
            _ => held_since.unwrap_or(start),
        };
        let mut edits = self.ease_value(reach.point.clone(), &point.to_array(), sets_off, playhead)?;
        if has_let_go {
            edits.extend(self.key_weight(reach, 1.0, start, playhead)?);
        }
        Some(edits)
    }

    /// Swings a goal's point to either side and back, turning at each of these times, in place of any later keyframes.
    pub fn swing_reach(&self, reach: &Reach, side: DVec3, times: &[f64], playhead: Playhead) -> Option<Vec<Edit>> {
        let (start, swings) = (*times.first()?, times.len() - 1);
        let middle = to_vector(&self.numbers_at(reach.point.clone(), start)?)?;
        let keyframes = self.track_of(reach.point.clone()).map_or(&[][..], |track| &track.keyframes);
        let is_earlier = |time: f64| time < start - playhead.tolerance;
        let kept = keyframes.iter().take_while(|keyframe| keyframe.time.float().is_some_and(is_earlier)).last();
        let separator = format!("{}{}    ", self.line_end(), self.indentation(self.bytes(reach.tokens.start).start));
        let swing = |number: usize| {
            let way = if number == swings { 0.0 } else { [-1.0, 1.0][number % 2] };
            smoothly_to(times[number], &(middle + way * side).to_array())
        };
        let opening = match kept {
            Some(last) => {
                let earlier = self.text_of(reach.point.start..last.tokens.end);
                format!("{earlier}{separator}{}", smoothly_to(start, &middle.to_array()))
            }
            None => format_keyframe("From", start, &middle.to_array()),
        };
        let text = Vec::from_iter(std::iter::once(opening).chain((1..=swings).map(swing))).join(&separator);
        Some(vec![Edit::replace(self.bytes_of(reach.point.clone()), text)])
    }

    /// Evaluates a goal's weight at a clock, if it is written in plain numbers.
    pub fn weight_at(&self, reach: &Reach, clock: f64) -> Option<f64> {
        reach.weight.clone().map_or(Some(1.0), |tokens| self.numbers_at(tokens, clock)?.first().copied())
    }

    /// Eases a goal's weight to a value, between `start` and the playhead.
    pub fn key_weight(&self, reach: &Reach, weight: f64, start: f64, playhead: Playhead) -> Option<Vec<Edit>> {
        let Some(tokens) = reach.weight.clone() else {
            let text = format!(" weight {}", format_ease([&[1.0], &[weight]], start, playhead));
            return Some(vec![Edit::insert(self.bytes(reach.tokens.end - 1).end, text)]);
        };
        self.ease_value(tokens, &[weight], start, playhead)
    }

    /// Gives plain numbers or a track a value at the playhead. What they give before `start` stays as it is.
    fn ease_value(&self, tokens: Range<usize>, new: &[f64], start: f64, playhead: Playhead) -> Option<Vec<Edit>> {
        let old = self.numbers_at(tokens.clone(), playhead.clock)?;
        let eased = format_ease([&old, new], start, playhead);
        let Some(track) = self.track_of(tokens.clone()) else {
            return Some(vec![Edit::replace(self.bytes_of(tokens), eased)]);
        };
        let [first, last] = [track.keyframes.first(), track.keyframes.last()].map(|key| key?.time.float());
        let (Playhead { clock, tolerance, .. }, separator) = (playhead, self.keyframe_separator(track));
        if clock > last? + tolerance {
            let hold = (start > last? + tolerance).then(|| format_keyframe("To", start, &old));
            let keyframes = hold.into_iter().chain([smoothly_to(clock, new)]);
            Some(vec![Edit::insert(track.bytes.end, String::from_iter(keyframes.map(|it| separator.clone() + &it)))])
        } else if clock < first? - tolerance && start.is_finite() && start < clock - tolerance {
            Some(vec![Edit::replace(self.bytes(tokens.start), format!("{eased}{separator}To"))])
        } else {
            self.set_keyframe(track, playhead, new)
        }
    }
}
