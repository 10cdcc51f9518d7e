//! Numbers that keep their keys, so that a figure can be drawn at any time without evaluating the scene again.

use super::{Reach, colour, keys};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::{Symbol, Token};
use crate::vm::Parser;
use kinora_motion::{Parts, Track};

/// A float stands for itself in every component.
pub fn parts(value: &Numeric) -> Parts {
    value.widened(5).parts
}

/// Whether the expression that starts at this token names a keyed variable.
pub fn is_keyed(p: &mut Parser, start: u32) -> bool {
    p.job.keyed_names.any_in(&p.job.sources, start)
}

/// A float, vector or colour, and its number of components. Only a lone key track is more than a constant.
pub fn keyed_with_size(p: &mut Parser) -> Result<(Track, usize)> {
    let value = if p.peek()? == Token::Name(Symbol::FROM) && p.peek_value()?.is_none() {
        let from = p.cursor.at;
        let (mut value, track) = keys::whole_track(p)?;
        let end = p.cursor.at;
        colour::continue_value(p, &mut value, Reach::SUM)?;
        if p.cursor.at == end {
            return Ok((track, value.size));
        }
        p.other_times.note_sampled_keys(from);
        value
    } else {
        colour::read_any_numeric(p, Reach::SUM)?
    };
    Ok((Track::constant(parts(&value)), value.size))
}
