//! ClockMod's nine clock types. Its names are documented, but the formulas are kinora's own.

use crate::number::Number;
use kinora_base::Content;
use std::f64::consts::{PI, TAU};

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub(crate) enum ClockType {
    Accelerate,
    Decelerate,
    SCurve,
    Triangle,
    Jump,
    Bounce,
    Oscillate,
    Wave,
    Recoil,
}

impl ClockType {
    pub const LETTERS: [(char, Self); 9] = [
        ('a', Self::Accelerate),
        ('d', Self::Decelerate),
        ('s', Self::SCurve),
        ('t', Self::Triangle),
        ('j', Self::Jump),
        ('b', Self::Bounce),
        ('o', Self::Oscillate),
        ('w', Self::Wave),
        ('r', Self::Recoil),
    ];

    pub fn at<N: Number>(self, u: N, signed_strength: N) -> N {
        let strength = signed_strength.magnitude();
        let accelerate = |u: N| u.power(strength + 1.0);
        let decelerate = |u: N| accelerate(u.rest()).rest();
        let from_middle = (u * 2.0 - 1.0).magnitude();
        match self {
            Self::Accelerate => signed_strength.choose(decelerate(u), accelerate(u)),
            Self::Decelerate => signed_strength.choose(accelerate(u), decelerate(u)),
            Self::SCurve => crate::family::in_and_out(u, accelerate),
            Self::Triangle => from_middle.rest().power(strength),
            Self::Jump => accelerate(from_middle).rest(),
            Self::Bounce => accelerate(from_middle.rest()),
            Self::Oscillate => ((u * TAU).cosine().rest() / 2.0).power(strength),
            Self::Wave => {
                // The sine of a whole turn is not quite 0, and a low strength would magnify the difference.
                let wave = (u - 1.0).choose((u * TAU).sine(), u.constant(0.0)).kept();
                wave.magnitude().power(strength) * wave.choose(u.constant(-1.0), u.constant(1.0))
            }
            Self::Recoil => (u.power(u.constant(1.0) / (strength + 1.0)) * PI).sine(),
        }
    }
}
