//! Easing curves and key tracks.

mod clock_type;
mod easing;
mod family;
mod include;
mod number;
mod timing;

pub use easing::{Easing, UnknownEasing};
pub use include::clockmod_include;
pub use timing::Timing;

/// What a keyed scale of 0 becomes: too small to see, yet with an inverse.
pub const VANISHING_SCALE: f64 = 1e-9;
