//! What happens to a pattern's raw value before it is looked up in a map.

use crate::math::{fract, powf, sin_turns, smoothstep, triangle_wave};
use crate::{Double, Mask};
use kinora_base::Content;

/// Applies `frequency` and `phase`, and wraps the value into a ramp from 0 to 1. A frequency of 0 wraps only values
/// that are negative.
#[inline(always)]
pub fn repeat<R: Double>(raw: R, frequency: f64, phase: f64) -> R {
    /// POV-Ray's period is a little over 1, so that a value of exactly 1 does not wrap.
    const PERIOD: f64 = 1.00001;
    let shifted = raw * frequency + phase;
    let value = if frequency == 0.0 { raw } else { shifted - (shifted * (1.0 / PERIOD)).trunc() * PERIOD };
    value.lt(0.0).select(fract(value), value)
}

/// The shape that a pattern's ramp is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub enum Wave {
    /// The ramp stays as it is.
    #[default]
    Ramp,
    /// The value rises to 1 in the middle, and falls back.
    Triangle,
    /// The value makes one period of a sine about ½.
    Sine,
    /// The value makes one arch of a sine.
    Scallop,
    /// The ramp starts and ends level.
    Cubic,
    /// The ramp is raised to this power.
    Poly(f32),
}

impl Wave {
    /// Shapes a value from 0 to 1.
    #[inline(always)]
    pub fn apply<R: Double>(self, ramp: R) -> R {
        match self {
            Self::Ramp => ramp,
            Self::Triangle => triangle_wave(ramp),
            Self::Sine => sin_turns(ramp) * 0.5 + 0.5,
            Self::Scallop => sin_turns(ramp * 0.5).abs(),
            Self::Cubic => smoothstep(ramp),
            Self::Poly(exponent) => powf(ramp, exponent.into()),
        }
    }
}
