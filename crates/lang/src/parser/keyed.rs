//! Numbers that stay known at every time, for the effects that look at times other than the frame's own.

use super::Parser;
use super::expression::Reach;
use crate::diagnostic::Result;
use crate::keyword::Keyword;
use crate::numeric::Numeric;
use crate::token::{Span, Symbol, Token};
use kinora_motion::{Parts, Track};

const SAMPLES: std::ops::RangeInclusive<f64> = 256.0..=2048.0;

/// A float stands for itself in every component.
pub(super) fn parts(value: &Numeric) -> Parts {
    value.widened(5).parts
}

impl Parser {
    /// A float, vector or colour, and its number of components.
    pub fn keyed_with_size(&mut self) -> Result<(Track, usize)> {
        self.peek()?;
        let (start, serial, clock_reads) = (self.at, self.serial, self.clock_reads);
        let value = if self.token == Token::Name(Symbol::FROM) && self.peek_value()?.is_none() {
            let (mut value, track) = self.whole_track()?;
            let end = self.at;
            self.continue_value(&mut value, Reach::SUM)?;
            if self.at == end {
                return Ok((track, value.size));
            }
            value
        } else {
            self.numeric_or_colour(Reach::SUM)?
        };
        let mut track = Track::constant(parts(&value));
        if self.clock_reads != clock_reads && self.has_time_effects(Span(start)) {
            match (self.serial == serial).then(|| self.sampled(start, &value)).flatten() {
                Some(sampled) => track = sampled,
                None => self.warn(
                    Span(start),
                    "effects on time cannot work this out for other times, so they take it as constant; \
                     write it as keys, or without macros, directives and `rand`",
                ),
            }
        }
        Ok((track, value.size))
    }

    /// Whether the scene file, or the file that `span` is in, uses an effect on time.
    fn has_time_effects(&mut self, span: Span) -> bool {
        [self.scene_start, span].into_iter().any(|span| {
            let tokens = self.library.source(span).tokens.clone();
            let library = &self.library;
            *self.time_effects.entry(tokens.start).or_insert_with(|| {
                library.tokens[tokens.start as usize..tokens.end as usize].windows(2).any(|pair| match pair {
                    [Token::Word(first), Token::Word(second)] => {
                        &**library.name(*first) == "fx"
                            && kinora_cel::effects::find(library.name(*second)).is_some_and(|kind| kind.shifts_time)
                    }
                    _ => false,
                })
            })
        })
    }

    /// Reads the expression that began at `start` again, at each frame's time and between.
    fn sampled(&mut self, start: u32, value: &Numeric) -> Option<Track> {
        let end = self.at;
        let has_side_effects = |token: &Token| {
            matches!(token, Token::Directive(..) | Token::EndOfFile | Token::Keyword(Keyword::Rand | Keyword::Seed))
        };
        if self.library.tokens.get(start as usize..end as usize)?.iter().any(has_side_effects) {
            return None;
        }
        let [now, first, last, step] = [Symbol::CLOCK, Symbol::INITIAL_CLOCK, Symbol::FINAL_CLOCK, Symbol::CLOCK_DELTA]
            .map(|symbol| self.frame_variable(symbol).parts[0]);
        let (times, steps) = if last != first && step != 0.0 {
            ([first, last], ((last - first) / step).round().max(1.0))
        } else {
            ([now.min(0.0), now.max(1.0)], 1.0)
        };
        let count = (steps * (SAMPLES.start() / steps).ceil()).min(*SAMPLES.end());
        let values = (0..=count as usize).map(|index| {
            self.jump(start);
            let clock = times[0] + (times[1] - times[0]) * index as f64 / count;
            self.at_clock([clock, 0.0], |p| p.numeric_or_colour(Reach::SUM)).ok().map(|value| parts(&value))
        });
        let values = values.collect::<Option<Vec<Parts>>>();
        self.jump(end);
        Some(Track::sampled(now, parts(value), times, values?))
    }
}
