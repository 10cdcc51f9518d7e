//! Making, changing and deleting keys. A key is the stretch of a track that leads to one of its stops.

use super::{Edit, Script, Track, spell};

/// A key to be written, with times as values of `clock`.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub times: [f64; 2],
    pub values: [Vec<f64>; 2],
}

const STEADY: &str = "Using (\"\", 1, 1, \"\")";

fn call(word: &str, time: f64, value: &[f64]) -> String {
    format!("{word} ({}, {})", spell(&[time]), spell(value))
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let ([start, end], [from, to]) = (self.times, &self.values);
        write!(f, "{} {STEADY} {}", call("From", start, from), call("To", end, to))
    }
}

impl Script {
    /// Sets the curve that leads to a stop.
    pub fn set_easing(&self, track: &Track, stop: usize, easing: &str, strength: f64) -> Vec<Edit> {
        let (stop, name) = (&track.stops[stop], format!("\"{easing}\""));
        let mut edits = Vec::from_iter(stop.written_easing.clone().map(|range| Edit::replace(range, name.clone())));
        match stop.written_strength.clone() {
            Some(_) if stop.timing.is_some_and(|timing| timing.strength == strength) => {}
            Some(range) => edits.push(Edit::replace(range, spell(&[strength]))),
            None if strength == 1.0 && !edits.is_empty() => {}
            None => {
                let using = format!("Using ({name}, {}, 1, \"\")", spell(&[strength]));
                edits.push(self.insert_before(stop.tokens.start, &[using]));
            }
        }
        edits
    }

    /// Gives a track a value at a time: at a stop that lies within `nearness` of it, or else at a new one.
    pub fn set_stop(&self, track: &Track, time: f64, nearness: f64, value: &[f64]) -> Option<Vec<Edit>> {
        let times: Vec<f64> = track.stops.iter().map(|stop| stop.time.float()).collect::<Option<_>>()?;
        if let Some(near) = times.iter().rposition(|other| (other - time).abs() <= nearness) {
            return Some(vec![Edit::replace(track.stops[near].value.range.clone(), spell(value))]);
        }
        let (to, separator) = (format!("{STEADY} {}", call("To", time, value)), self.stop_separator(track));
        Some(vec![match times.iter().position(|&other| other > time) {
            Some(0) => {
                let from = call("From", time, value);
                Edit::replace(self.bytes(track.tokens.start), format!("{from}{separator}{STEADY} To"))
            }
            later => {
                let before = &track.stops[later.unwrap_or(times.len()) - 1];
                Edit::insert(self.bytes(before.tokens.end - 1).end, separator + &to)
            }
        }])
    }

    /// A track that grows gets a line for each new stop.
    fn stop_separator(&self, track: &Track) -> String {
        let own_line = track.stops.iter().map(|stop| stop.tokens.start).rfind(|&at| self.starts_line(at));
        let line_start = (0..=track.tokens.start).rfind(|&at| self.starts_line(at));
        match (own_line, line_start) {
            (Some(at), _) => self.separator(at),
            (None, Some(at)) => self.separator(at) + "  ",
            (None, None) => " ".into(),
        }
    }

    /// Deletes the key that leads to a stop. A track's only key takes its transform along, or leaves its first value.
    pub fn remove_key(&self, track: &Track, stop: usize) -> Vec<Edit> {
        if track.stops.len() > 2 {
            return vec![self.remove(track.stops[stop].tokens.clone())];
        }
        if self.kind_of(track).is_some() {
            return vec![self.remove(self.with_pivot(track.tokens.start - 1..track.tokens.end))];
        }
        let first = &track.stops[0].value;
        let text = &self.text()[first.range.clone()];
        let text = if first.numbers.is_some() { text.to_owned() } else { format!("({text})") };
        vec![Edit::replace(self.bytes_of(track.tokens.clone()), text)]
    }
}
