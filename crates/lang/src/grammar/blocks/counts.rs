//! Counts of samples and steps, which are capped with a warning.

use crate::diagnostic::Result;
use crate::source::Span;
use crate::vm::Vm;
use crate::vm::record::{self, Accepted};
use std::fmt::Display;
use std::ops::RangeInclusive;

/// Reads a whole number and moves it into the range, with a warning if it was above.
pub fn capped(vm: &mut Vm, what: impl Display, range: RangeInclusive<u32>) -> Result<u32> {
    let (span, count) = (vm.next_span()?, vm.float()?);
    Ok(moved_into(vm, span, what, count, range))
}

/// Does as [`capped`] where POV-Ray refuses a number below `least`.
pub(super) fn capped_from(vm: &mut Vm, what: impl Display, least: u32, range: RangeInclusive<u32>) -> Result<u32> {
    let (span, count) = (vm.next_span()?, record::float_for(vm, &what, Accepted::AtLeast(least.into()))?);
    Ok(moved_into(vm, span, what, count, range))
}

/// Reads and caps a second number, if one follows the first. The range starts at the first.
pub(super) fn upper(vm: &mut Vm, what: impl Display, range: RangeInclusive<u32>) -> Result<Option<u32>> {
    vm.then()?.at_number()?.then(|| capped_from(vm, what, *range.start(), range)).transpose()
}

fn moved_into(vm: &mut Vm, span: Span, what: impl Display, count: f64, range: RangeInclusive<u32>) -> u32 {
    let (count, cap) = (((count as i32).max(0) as u32).max(*range.start()), *range.end());
    if count > cap {
        vm.warn(span, format_args!("{what} is capped at {cap}, so {count} counts as that"));
    }
    count.min(cap)
}
