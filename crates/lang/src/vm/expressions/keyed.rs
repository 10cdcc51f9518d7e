//! Numbers that keep their keys, so that a figure can be drawn at any time without evaluating the scene again.

use super::Reach;
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::{Symbol, Token};
use crate::vm::Parser;
use kinora_motion::{Parts, Track};

/// A float stands for itself in every component.
pub fn parts(value: &Numeric) -> Parts {
    value.widened(5).parts
}

impl Parser {
    /// Whether the expression that starts at this token names a keyed variable.
    pub fn is_keyed(&mut self, start: u32) -> bool {
        self.keyed_names.any_in(&self.library, start)
    }

    /// A float, vector or colour, and its number of components. Only a lone key track is more than a constant.
    pub fn keyed_with_size(&mut self) -> Result<(Track, usize)> {
        let value = if self.peek()? == Token::Name(Symbol::FROM) && self.peek_value()?.is_none() {
            let from = self.at;
            let (mut value, track) = self.whole_track()?;
            let end = self.at;
            self.continue_value(&mut value, Reach::SUM)?;
            if self.at == end {
                return Ok((track, value.size));
            }
            self.other_times.note_sampled_keys(from);
            value
        } else {
            self.numeric_or_colour(Reach::SUM)?
        };
        Ok((Track::constant(parts(&value)), value.size))
    }
}
