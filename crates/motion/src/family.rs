//! The usual easing families, each of which runs in, out, or in and out.

use crate::number::Number;
use kinora_base::Content;
use std::f64::consts::{FRAC_PI_2, LN_2, TAU};

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub(crate) enum Family {
    Sine,
    Power(f64),
    Exponential,
    Circle,
    /// How far it winds up.
    Back(f64),
    Elastic,
    Bounce,
}

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub(crate) enum Direction {
    In,
    Out,
    InOut,
}

impl Direction {
    /// "in-out-" comes before its own prefix.
    pub const PREFIXES: [(&str, Self); 3] = [("in-out-", Self::InOut), ("in-", Self::In), ("out-", Self::Out)];
}

/// Runs `ease_in` over the first half and its mirror image over the second.
pub(crate) fn in_and_out<N: Number>(u: N, ease_in: impl Fn(N) -> N) -> N {
    let half = (ease_in((u * 2.0 - 1.0).magnitude().rest().kept()) / 2.0).kept();
    (u - 0.5).choose(half, half.rest())
}

impl Family {
    pub const NAMES: [(&str, Self); 10] = [
        ("sine", Self::Sine),
        ("quad", Self::Power(2.0)),
        ("cubic", Self::Power(3.0)),
        ("quart", Self::Power(4.0)),
        ("quint", Self::Power(5.0)),
        ("expo", Self::Exponential),
        ("circ", Self::Circle),
        ("back", Self::Back(1.70158)),
        ("elastic", Self::Elastic),
        ("bounce", Self::Bounce),
    ];

    pub fn at<N: Number>(self, direction: Direction, u: N) -> N {
        match direction {
            Direction::In => self.ease_in(u, false),
            Direction::Out => self.ease_in(u.rest().kept(), false).rest(),
            Direction::InOut => in_and_out(u, |u| self.ease_in(u, true)),
        }
    }

    /// By convention, back and elastic swing wider when they fill only half of the time.
    fn ease_in<N: Number>(self, u: N, halved: bool) -> N {
        let zero = u.constant(0.0);
        let doubling = || (zero - u).choose(((u - 1.0) * (10.0 * LN_2)).exponential(), zero);
        match self {
            Self::Sine => (u * FRAC_PI_2).cosine().rest(),
            Self::Power(exponent) => u.power(u.constant(exponent)),
            Self::Exponential => doubling(),
            Self::Circle => (u * u).rest().power(u.constant(0.5)).rest(),
            Self::Back(pull) => {
                let pull = if halved { pull * 1.525 } else { pull };
                u * u * (u * (pull + 1.0) - pull)
            }
            Self::Elastic => doubling() * ((u - 1.0) * (TAU / if halved { 0.45 } else { 0.3 })).cosine(),
            Self::Bounce => {
                // A fall and three rebounds, in time units of the first fall.
                let time = (u.rest() * 2.75).kept();
                let arc = |middle: f64, half_width: f64| {
                    u.constant(half_width * half_width) - (time - middle) * (time - middle)
                };
                let late = (time - 2.5).choose(arc(2.25, 0.25), arc(2.625, 0.125));
                (time - 1.0).choose(arc(0.0, 1.0), (time - 2.0).choose(arc(1.5, 0.5), late))
            }
        }
    }
}
