//! Counts of samples and steps, which are capped with a warning.

use crate::diagnostic::Result;
use crate::vm::Vm;
use std::fmt::Display;
use std::ops::RangeInclusive;

/// Reads a whole number and moves it into the range, with a warning if it was above.
pub fn capped(vm: &mut Vm, what: impl Display, range: RangeInclusive<u32>) -> Result<u32> {
    let (span, cap) = (vm.next_span()?, *range.end());
    let count = vm.at_least(*range.start())?;
    if count > cap {
        vm.warn(span, format_args!("{what} is capped at {cap}, so {count} counts as that"));
    }
    Ok(count.min(cap))
}

/// Reads and caps a second number, if one follows the first.
pub(super) fn upper(vm: &mut Vm, what: impl Display, range: RangeInclusive<u32>) -> Result<Option<u32>> {
    vm.then()?.at_number()?.then(|| capped(vm, what, range)).transpose()
}
