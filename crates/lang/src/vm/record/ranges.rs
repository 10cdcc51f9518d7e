//! Records the numbers that the evaluator moves into range or ignores, and that POV-Ray 3.7 refuses.

use super::{Vm, unsupported};
use crate::diagnostic::Result;
use kinora_base::digits::brief;
use std::fmt::{self, Display};

/// The numbers that POV-Ray takes for an item.
#[derive(Clone, Copy)]
pub enum Accepted {
    Positive,
    AtLeast(f64),
    Below(f64),
    Between(f64, f64),
    /// Above 0, and at most 1.
    Share,
}

impl Accepted {
    fn contains(self, number: f64) -> bool {
        match self {
            Self::Positive => number > 0.0,
            Self::AtLeast(least) => number >= least,
            Self::Below(bound) => (0.0..bound).contains(&number),
            Self::Between(least, most) => (least..=most).contains(&number),
            Self::Share => number > 0.0 && number <= 1.0,
        }
    }
}

impl Display for Accepted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Positive => write!(f, "above 0"),
            Self::AtLeast(least) => write!(f, "at least {least}"),
            Self::Below(bound) => write!(f, "at least 0 and below {bound}"),
            Self::Between(least, most) => write!(f, "from {least} to {most}"),
            Self::Share => write!(f, "above 0 and at most 1"),
        }
    }
}

/// Reads the float of the item `what`, and records it unless POV-Ray accepts it.
pub fn float_for(vm: &mut Vm, what: impl Display, accepted: Accepted) -> Result<f64> {
    let (span, number) = (vm.next_span()?, vm.float()?);
    if !accepted.contains(number) {
        unsupported(vm, span, format_args!("{} for {what}: it has to be {accepted}", brief(number)));
    }
    Ok(number)
}

/// Does as [`float_for`] for an item's second float, if it has one.
pub fn second_float_for(vm: &mut Vm, what: impl Display, accepted: Accepted) -> Result<Option<f64>> {
    vm.then()?.at_number()?.then(|| float_for(vm, what, accepted)).transpose()
}
