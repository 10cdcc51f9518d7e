//! Key tracks: `From (time, value)`, and the `Using` and `To` that follow it.

use super::expr::{Expr, component};
use crate::directive::Directive;
use crate::tree::SyntaxTree;
use kinora_motion::Timing;
use std::ops::Range;

/// The words of a track. The first starts one, and the others continue it.
pub(crate) const TRACK_WORDS: [&str; 4] = ["From", "Using", "To", "To_Using"];

/// The calls that follow one another from a `From`, up to any directive.
#[derive(Clone, Debug)]
pub struct Track {
    /// The tokens of all the calls.
    pub tokens: Range<usize>,
    /// The track's text.
    pub bytes: Range<usize>,
    /// The `From`, and then each `To`. There are at least two.
    pub keyframes: Vec<Keyframe>,
    /// Whether the track stands for a single key, which is written as two keyframes with the same time and value.
    pub(crate) is_lone_key: bool,
}

/// A time and a value, with the interpolation that leads there from the keyframe before.
#[derive(Clone, Debug)]
pub struct Keyframe {
    /// The tokens of the call, and of any `Using` before it.
    pub(crate) tokens: Range<usize>,
    /// The time, as a value of `clock`.
    pub time: Expr,
    /// The value at that time.
    pub value: Expr,
    pub(crate) easing_bytes: Option<Range<usize>>,
    pub(crate) strength_bytes: Option<Range<usize>>,
    /// The name of the easing, which is empty for steady motion.
    pub easing: String,
    /// The interpolation, if it is written in plain strings and numbers.
    pub timing: Option<Timing>,
}

impl Track {
    /// Evaluates the track at a clock, if all of it is written in plain numbers.
    pub fn value_at(&self, clock: f64) -> Option<Vec<f64>> {
        self.values_at(&[clock])?.pop()
    }

    /// Evaluates the track at rising clocks. A segment holds still outside its times, so only those within cost it work.
    pub fn values_at(&self, clocks: &[f64]) -> Option<Vec<Vec<f64>>> {
        let size = self.keyframes.iter().try_fold(1, |size, key| Some(key.value.numbers.as_ref()?.len().max(size)))?;
        let part = |key: &Keyframe, index| component(key.value.numbers.as_deref().unwrap_or_default(), index);
        let mut values = vec![Vec::from_iter((0..size).map(|index| part(&self.keyframes[0], index))); clocks.len()];
        // These hold what is added to all clocks before a place in their list, and to all from there on.
        let [mut before, mut after] = [(); 2].map(|()| vec![vec![0.0; size]; clocks.len() + 1]);
        for [from, to] in self.keyframes.array_windows() {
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

impl SyntaxTree {
    /// Lists the tracks in the order written. They are found when they are first asked for.
    pub fn tracks(&self) -> &[Track] {
        self.tracks.get_or_init(|| (0..self.token_count()).filter_map(|at| self.read_track(at)).collect())
    }

    /// Finds the track that starts at a token.
    pub fn track_at(&self, token: usize) -> Option<&Track> {
        Some(&self.tracks()[self.tracks().binary_search_by_key(&token, |track| track.tokens.start).ok()?])
    }

    /// Finds the track that is exactly these tokens.
    pub fn track_of(&self, tokens: Range<usize>) -> Option<&Track> {
        self.track_at(tokens.start).filter(|track| track.tokens == tokens)
    }

    /// Evaluates tokens at a clock, if they are plain numbers or a track of plain numbers.
    pub fn numbers_at(&self, tokens: Range<usize>, clock: f64) -> Option<Vec<f64>> {
        self.track_of(tokens.clone()).map_or_else(|| self.expr(tokens).numbers, |track| track.value_at(clock))
    }

    /// Returns the token after the whole track whose `From` is at `start`, following it through loops and conditionals.
    pub fn track_end(&self, start: usize) -> Option<usize> {
        use Directive::{Break, Case, Declare, Else, Elseif, End, Local, Macro};
        let mut end = self.after_brackets(start + 1)?;
        let (mut at, mut depth, mut has_key) = (end, 0, false);
        loop {
            let next = match self.directive(at) {
                None if TRACK_WORDS[1..].iter().any(|word| self.is_call(at, word)) => {
                    has_key = true;
                    self.after_brackets(at + 1)
                }
                Some(directive) if directive.opens_construct() && directive != Macro => {
                    depth += 1;
                    self.after_brackets(at + 1)
                }
                Some(Elseif | Case | Directive::Range) if depth > 0 => self.after_brackets(at + 1),
                Some(Else | Break) if depth > 0 => Some(at + 1),
                Some(End) if depth > 0 => {
                    depth -= 1;
                    Some(at + 1)
                }
                Some(Declare | Local) => self.after_semicolon(at),
                _ => None,
            };
            let Some(next) = next else { return Some(end) };
            at = next;
            if depth == 0 && std::mem::take(&mut has_key) {
                end = at;
            }
        }
    }

    fn read_track(&self, start: usize) -> Option<Track> {
        if !self.is_call(start, "From") || self.directive(start.wrapping_sub(1)) == Some(Directive::Macro) {
            return None;
        }
        let mut keyframes = vec![self.read_keyframe(start, &["From"])?];
        while let Some(keyframe) = self.read_keyframe(keyframes.last()?.tokens.end, &["To", "To_Using"]) {
            keyframes.push(keyframe);
        }
        let tokens = start..keyframes[1..].last()?.tokens.end;
        let value = |keyframe: &Keyframe| &self.text()[keyframe.value.bytes.clone()];
        let is_lone_key = match &keyframes[..] {
            [from, to] => {
                from.time.float().is_some() && from.time.float() == to.time.float() && value(from) == value(to)
            }
            _ => false,
        };
        Some(Track { bytes: self.bytes_of(tokens.clone()), tokens, keyframes, is_lone_key })
    }

    fn read_keyframe(&self, start: usize, words: &[&str]) -> Option<Keyframe> {
        let using = if self.is_call(start, "Using") { self.call_arguments(start)? } else { Vec::new() };
        let call = if using.is_empty() { start } else { self.after_brackets(start + 1)? };
        let arguments = words.contains(&self.word(call)).then(|| self.call_arguments(call))??;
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
            |index| using.get(index).map_or(Some(1.0), |tokens: &Range<usize>| self.expr(tokens.clone()).float());
        let timing = || {
            let (easing, combine) = (name(easing)?.parse().ok()?, name(using.get(3))?.parse().ok()?);
            Some(Timing { easing, strength: float(1)?, repeat: float(2)?, combine })
        };
        Some(Keyframe {
            tokens: start..self.after_brackets(call + 1)?,
            time: self.expr(arguments[0].clone()),
            value: self.expr(value),
            easing_bytes: easing.map(|tokens| self.bytes_of(tokens.clone())),
            strength_bytes: using.get(1).map(|tokens| self.bytes_of(tokens.clone())),
            easing: name(easing).unwrap_or_default().to_owned(),
            timing: timing(),
        })
    }

    /// Returns the tokens between the commas of a call, unless one of those runs is empty.
    pub(crate) fn call_arguments(&self, call: usize) -> Option<Vec<Range<usize>>> {
        let inside = call + 2..self.after_brackets(call + 1)? - 1;
        self.split_at_commas(inside).map(|tokens| (!tokens.is_empty()).then_some(tokens)).collect()
    }
}
