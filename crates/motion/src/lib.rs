//! Easing, key tracks, paths, rigs and inverse kinematics.

#![deny(missing_docs)]

mod clock_type;
mod custom;
mod easing;
mod family;
mod include;
mod number;
mod path;
pub mod retime;
pub mod rig;
mod spacing;
mod timing;
mod track;

pub use custom::CustomCurve;
pub use easing::{Easing, UnknownEasing};
pub use include::clockmod_include;
pub use path::{Path, Place, bezier};
pub use timing::Timing;
pub use track::{Parts, Segment, Track};

/// What a keyed scale of 0 becomes: too small to see, yet with an inverse.
pub const VANISHING_SCALE: f64 = 1e-9;
/// What a keyed scale of 0 becomes on only some axes. A thinner shape would be lost in rounding.
pub const FLATTENING_SCALE: f64 = 1e-5;
