//! Rewriting text for another clock, so that it makes the same pictures.

use super::{Edit, format_numbers};
use crate::directive::Directive;
use crate::header::Setting;
use crate::tree::SyntaxTree;
use kinora_cel::effects::TimeKind;
use std::ops::Range;

/// How the clock that some text was written for follows from a new one: it starts at `first`, and moves by `span`
/// while the new one counts `seconds` from 0.
#[derive(Clone, Copy, Debug)]
pub struct Retiming {
    /// The old clock's value when the new one is 0.
    pub first: f64,
    /// How far the old clock moves in `seconds`.
    pub span: f64,
    /// The new clock's advance over `span`, above 0.
    pub seconds: f64,
}

/// The result of rewriting text for another clock.
#[derive(Default)]
pub struct Retimed {
    /// The changes to the text.
    pub edits: Vec<Edit>,
    /// The number of keyframes that got new times.
    pub keyframes: usize,
    /// The first byte of each other use of the clock that was rewritten.
    pub other_uses: Vec<usize>,
}

/// Writes a multiplication and a division, leaving out those by 1.
fn scaling(times: f64, over: f64) -> String {
    let factor = |(sign, by): (&str, f64)| (by != 1.0).then(|| format!("{sign}{}", format_numbers(&[by])));
    [("*", times), ("/", over)].into_iter().filter_map(factor).collect()
}

fn addition(number: f64) -> String {
    let sign = if number < 0.0 { '-' } else { '+' };
    if number == 0.0 { String::new() } else { format!(" {sign} {}", format_numbers(&[number.abs()])) }
}

impl Retiming {
    /// The same for lengths of time, which do not depend on where the clock starts.
    fn for_lengths(self) -> Self {
        Self { first: 0.0, ..self }
    }

    fn changes_nothing(self) -> bool {
        self.first == 0.0 && self.span == self.seconds
    }

    fn new_time(self, old: f64) -> f64 {
        /// Old times have six decimals, so a time this near to a round one, in the old clock's units, was meant as that.
        const WRITTEN_ERROR: f64 = 0.6e-6;
        let scale = self.seconds / self.span;
        let (exact, error) = ((old - self.first) * scale, WRITTEN_ERROR * scale.abs());
        Some((exact * 1e3).round() / 1e3).filter(|round| (round - exact).abs() <= error).unwrap_or(exact)
    }
}

impl SyntaxTree {
    /// Rewrites the times of keys, the delays and the uses of `clock` among some tokens.
    pub fn retime(&self, tokens: Range<usize>, retiming: Retiming) -> Retimed {
        let mut result = Retimed::default();
        for at in tokens.clone().filter(|&at| self.directive(at.wrapping_sub(1)) != Some(Directive::Macro)) {
            let first_argument = || self.call_arguments(at)?.into_iter().next();
            match self.word(at) {
                word @ ("From" | "To" | "To_Using") if self.is_call(at, word) => {
                    result.edits.extend(first_argument().into_iter().flat_map(|it| self.retime_value(it, retiming)));
                    result.keyframes += 1;
                }
                "lag" if self.is_call(at, "lag") && !self.defines("lag") => {
                    let edits = first_argument().map(|delay| self.retime_value(delay, retiming.for_lengths()));
                    result.note(self.bytes(at).start, edits.unwrap_or_default());
                }
                "clock" | "initial_clock" | "final_clock" => {
                    result.note(self.bytes(at).start, self.old_clock(at, retiming))
                }
                "clock_delta" => result.note(self.bytes(at).start, self.old_clock(at, retiming.for_lengths())),
                _ => {}
            }
        }
        let effects = tokens.filter(|&at| self.word(at) == "fx").filter_map(|at| self.effect(self.block_at(at + 2)?));
        for effect in effects {
            for (index, row) in effect.kind.parameters.iter().enumerate() {
                let retiming = match row.time {
                    Some(TimeKind::Instant) => retiming,
                    Some(TimeKind::Duration) => retiming.for_lengths(),
                    None => continue,
                };
                let edits = match (effect.argument(index), row.default) {
                    (Some(value), _) => self.retime_value(value, retiming),
                    (None, Some([default, ..])) if retiming.new_time(default) != default => {
                        effect.set(index, &format_numbers(&[retiming.new_time(default)])).unwrap_or_default()
                    }
                    _ => Vec::new(),
                };
                result.note(self.bytes(effect.tokens.start).start, edits);
            }
        }
        result
    }

    /// Turns a time of the old clock into one of the new.
    fn retime_value(&self, tokens: Range<usize>, retiming: Retiming) -> Vec<Edit> {
        let value = self.expr(tokens.clone());
        let (offset, scale) = (addition(-retiming.first), scaling(retiming.seconds, retiming.span));
        let needs_brackets = !scale.is_empty() && (tokens.len() > 1 || !offset.is_empty());
        match value.float() {
            _ if retiming.changes_nothing() => Vec::new(),
            Some(old) if retiming.new_time(old) == old => Vec::new(),
            Some(old) => vec![Edit::replace(value.bytes, format_numbers(&[retiming.new_time(old)]))],
            None if needs_brackets => {
                vec![Edit::insert(value.bytes.start, "("), Edit::insert(value.bytes.end, format!("{offset}){scale}"))]
            }
            None => vec![Edit::insert(value.bytes.end, offset + &scale)],
        }
    }

    /// Makes one of the clock's variables give the value that it had.
    fn old_clock(&self, variable: usize, retiming: Retiming) -> Vec<Edit> {
        let is_tested = matches!(self.directive(variable.wrapping_sub(2)), Some(Directive::Ifdef | Directive::Ifndef));
        if is_tested || retiming.changes_nothing() {
            return Vec::new();
        }
        let (scale, offset) = (scaling(retiming.span, retiming.seconds), addition(retiming.first));
        vec![Edit::replace(self.bytes(variable), format!("({}{scale}{offset})", self.word(variable)))]
    }

    /// Gives the header a `// CLOCK seconds` line, and the film's length if it has none or another.
    pub fn set_clock_to_seconds(&self, milliseconds: f64) -> Vec<Edit> {
        const COMMENT: &str = " CLOCK seconds";
        let length = self.header_lines().find(|line| line.setting == Setting::Length);
        let keeps_length = length.as_ref().is_some_and(|line| line.value == milliseconds);
        let mut edits = Vec::from_iter((!keeps_length).then(|| self.set_duration(milliseconds)));
        edits.push(match (self.clock_comment(), length) {
            (Some((bytes, _)), _) => Edit::replace(bytes.start..self.end_of_line(bytes.start), COMMENT),
            (None, Some(line)) => {
                Edit::insert(self.end_of_line(line.bytes.end), format!("{}//{COMMENT}", self.line_end()))
            }
            (None, None) => Edit::insert(self.start_of_line(0), format!("//{COMMENT}{}", self.line_end())),
        });
        edits
    }
}

impl Retimed {
    fn note(&mut self, at: usize, edits: Vec<Edit>) {
        if !edits.is_empty() {
            self.other_uses.push(at);
        }
        self.edits.extend(edits);
    }
}
