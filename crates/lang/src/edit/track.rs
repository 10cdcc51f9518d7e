//! Key tracks as they are written.

use super::script::component;
use super::{Class, Field, Script};
use crate::token::Token;
use kinora_motion::Timing;
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Track {
    pub tokens: Range<usize>,
    /// The `From`, then each `To`. There are at least two.
    pub stops: Vec<Stop>,
}

/// A time and a value, and the way there from the stop before.
#[derive(Clone, Debug)]
pub struct Stop {
    /// With the `Using` before it.
    pub(super) tokens: Range<usize>,
    pub time: Field,
    pub value: Field,
    /// The bytes that name the easing, and those of its strength.
    pub(super) written_easing: Option<Range<usize>>,
    pub(super) written_strength: Option<Range<usize>>,
    /// Empty for steady motion.
    pub easing: String,
    /// `None` unless it is written in plain words and numbers.
    pub timing: Option<Timing>,
}

impl Track {
    /// `None` unless the whole track is written in plain numbers.
    pub fn value_at(&self, clock: f64) -> Option<Vec<f64>> {
        self.values_at(&[clock])?.pop()
    }

    /// Likewise for rising clocks. A key holds still outside its times, so only the clocks within them cost it anything.
    pub fn values_at(&self, clocks: &[f64]) -> Option<Vec<Vec<f64>>> {
        let size = self.stops.iter().try_fold(1, |size, stop| Some(stop.value.numbers.as_ref()?.len().max(size)))?;
        let part = |stop: &Stop, index| component(stop.value.numbers.as_deref().unwrap_or_default(), index);
        let mut values = vec![Vec::from_iter((0..size).map(|index| part(&self.stops[0], index))); clocks.len()];
        // What is added to all clocks before a place in their list, and to all from there on.
        let [mut before, mut after] = [(); 2].map(|()| vec![vec![0.0; size]; clocks.len() + 1]);
        for [from, to] in self.stops.array_windows() {
            let (timing, start, end) = (to.timing?, from.time.float()?, to.time.float()?);
            let add = |sums: &mut Vec<f64>, clock: f64| {
                let share = timing.share(clock, start, end);
                sums.iter_mut().zip(0..).for_each(|(sum, index)| *sum += (part(to, index) - part(from, index)) * share);
            };
            let [first, last] =
                [start.min(end), start.max(end)].map(|time| clocks.partition_point(|&clock| clock < time));
            add(&mut before[first], start.min(end) - 1.0);
            (first..last).for_each(|at| add(&mut values[at], clocks[at]));
            add(&mut after[last], start.max(end));
        }
        let accumulate = |values: &mut dyn Iterator<Item = (&mut Vec<f64>, &Vec<f64>)>| {
            let mut held = vec![0.0; size];
            for (value, more) in values {
                for index in 0..size {
                    held[index] += more[index];
                    value[index] += held[index];
                }
            }
        };
        accumulate(&mut values.iter_mut().zip(&after));
        accumulate(&mut values.iter_mut().zip(&before[1..]).rev());
        Some(values)
    }
}

impl Script {
    /// The calls that follow one another from a `From`, up to any directive.
    pub(super) fn track_at(&self, start: usize) -> Option<Track> {
        if !self.is_call(start, "From") || self.directive(start.wrapping_sub(1)) == Some("macro") {
            return None;
        }
        let mut stops = vec![self.stop_at(start, &["From"])?];
        while let Some(stop) = self.stop_at(stops.last()?.tokens.end, &["To", "To_Using"]) {
            stops.push(stop);
        }
        Some(Track { tokens: start..stops[1..].last()?.tokens.end, stops })
    }

    fn stop_at(&self, start: usize, words: &[&str]) -> Option<Stop> {
        let using = if self.is_call(start, "Using") { self.arguments(start)? } else { Vec::new() };
        let call = if using.is_empty() { start } else { self.after_brackets(start + 1)? };
        let arguments = words.contains(&self.word(call)).then(|| self.arguments(call))??;
        let (easing, arguments) = match self.word(call) {
            "To_Using" => arguments.split_last().map(|(last, others)| (Some(last), others))?,
            _ => (using.first(), &arguments[..]),
        };
        // A vector of expressions has commas of its own.
        let value = arguments.get(1)?.start..arguments.last()?.end;
        let name = |tokens: Option<&Range<usize>>| {
            tokens.map_or(Some(""), |tokens| self.string(tokens.start).filter(|_| tokens.len() == 1))
        };
        let float =
            |index| using.get(index).map_or(Some(1.0), |tokens: &Range<usize>| self.field(tokens.clone()).float());
        let timing = || {
            let (easing, combine) = (name(easing)?.parse().ok()?, name(using.get(3))?.parse().ok()?);
            Some(Timing { easing, strength: float(1)?, repeat: float(2)?, combine })
        };
        Some(Stop {
            tokens: start..self.after_brackets(call + 1)?,
            time: self.field(arguments[0].clone()),
            value: self.field(value),
            written_easing: easing.map(|tokens| self.bytes_of(tokens.clone())),
            written_strength: using.get(1).map(|tokens| self.bytes_of(tokens.clone())),
            easing: name(easing).unwrap_or_default().to_owned(),
            timing: timing(),
        })
    }

    /// The tokens between the commas of a call. `None` if any argument is missing.
    fn arguments(&self, call: usize) -> Option<Vec<Range<usize>>> {
        let close = self.after_brackets(call + 1)? - 1;
        let (mut arguments, mut start, mut at) = (Vec::new(), call + 2, call + 2);
        while at <= close {
            if at == close || self.token(at) == Token::Comma {
                arguments.push(Some(start..at).filter(|tokens| !tokens.is_empty())?);
                start = at + 1;
            }
            at = self.after_brackets(at).unwrap_or(at + 1);
        }
        Some(arguments)
    }

    /// The token after the last key of the track whose `From` is at `start`, or after the `#end` of the loop or
    /// condition that holds that key.
    pub fn track_end(&self, start: usize) -> Option<usize> {
        let mut end = self.after_brackets(start + 1)?;
        let (mut at, mut depth, mut has_key) = (end, 0, false);
        loop {
            let next = match self.directive(at) {
                None if ["Using", "To", "To_Using"].iter().any(|word| self.is_call(at, word)) => {
                    has_key = true;
                    self.after_brackets(at + 1)
                }
                Some("if" | "ifdef" | "ifndef" | "for" | "while" | "switch") => {
                    depth += 1;
                    self.after_brackets(at + 1)
                }
                Some("elseif" | "case" | "range") if depth > 0 => self.after_brackets(at + 1),
                Some("else" | "break") if depth > 0 => Some(at + 1),
                Some("end") if depth > 0 => {
                    depth -= 1;
                    Some(at + 1)
                }
                Some("declare" | "local") => self.after_semicolon(at),
                _ => None,
            };
            let Some(next) = next else { return Some(end) };
            at = next;
            if depth == 0 && std::mem::take(&mut has_key) {
                end = at;
            }
        }
    }

    /// The token after the semicolon that ends a directive, if it has one.
    pub(super) fn after_semicolon(&self, directive: usize) -> Option<usize> {
        let stops = |&at: &usize| matches!(self.token(at), Token::Semicolon | Token::Directive(..) | Token::OpenBrace);
        let stop = (directive + 1..self.token_count()).find(stops)?;
        (self.token(stop) == Token::Semicolon).then_some(stop + 1)
    }

    /// What a track gives a value to: the word before it, such as `translate` or `rgb`, or a declared name.
    pub fn property(&self, track: &Track) -> &str {
        let is_word = |&at: &usize| matches!(self.class(at), Class::Keyword | Class::Block | Class::Name);
        (track.tokens.start.saturating_sub(12)..track.tokens.start).rfind(is_word).map_or("value", |at| self.word(at))
    }
}
