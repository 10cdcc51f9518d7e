//! Numbers that keep their keys, so that a figure can be drawn at any time without evaluating the scene again.

use super::{Mode, colour, keys};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::{Symbol, Token};
use crate::vm::Vm;
use kinora_motion::{Parts, Track};

/// Returns the five components of a key. A float stands for itself in each.
pub fn parts(value: &Numeric) -> Parts {
    value.widened(5).parts
}

/// Whether the expression that starts at this token names a keyed variable.
pub fn is_keyed(vm: &mut Vm, start: u32) -> bool {
    vm.job.keyed_names.any_in(&vm.job.sources, start)
}

/// Reads a float, vector or colour, and its number of components. Only a lone key track is more than a constant.
pub fn keyed_with_size(vm: &mut Vm) -> Result<(Track, usize)> {
    let value = if vm.peek()? == Token::Name(Symbol::FROM) && vm.peek_value()?.is_none() {
        let from = vm.cursor.at;
        let (mut value, track) = keys::whole_track(vm)?;
        let end = vm.cursor.at;
        colour::continue_value(vm, &mut value, Mode::SUM)?;
        if vm.cursor.at == end {
            return Ok((track, value.size));
        }
        vm.other_times.note_sampled_keys(from);
        value
    } else {
        colour::read_any_numeric(vm, Mode::SUM)?
    };
    Ok((Track::constant(parts(&value)), value.size))
}
