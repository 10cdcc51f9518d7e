//! How a track gets from one key to the next.
//!
//! A track's value is its first key's, plus, for each later key, the change to it times [`Timing::share`].

use crate::number::Number;
use crate::{CustomCurve, Easing};
use kinora_base::Content;

/// What `Using` says. The default is steady motion.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Timing {
    /// The curve that leads to the next key.
    pub easing: Easing,
    /// The strength of ClockMod's types. A negative one swaps accelerating and decelerating.
    pub strength: f64,
    /// How many times the curve is run between the keys.
    pub repeat: f64,
    /// Applied to the result of `easing`.
    pub combine: Easing,
}

impl Default for Timing {
    fn default() -> Self {
        Self { easing: Easing::default(), strength: 1.0, repeat: 1.0, combine: Easing::default() }
    }
}

impl Timing {
    /// How much of the change between keys at times `from` and `to` has happened at `clock`.
    pub fn share(&self, clock: f64, from: f64, to: f64) -> f64 {
        self.share_with(&[None, None], clock, from, to)
    }

    /// Like [`Self::share`], with the user's own curves in place of `easing` and of `combine`, where there are any.
    pub fn share_with(&self, custom: &[Option<CustomCurve>; 2], clock: f64, from: f64, to: f64) -> f64 {
        let progress = progress(clock, from, to, self.repeat);
        let eased =
            custom[0].as_ref().map_or_else(|| self.easing.0.at(progress, self.strength), |own| own.at(progress));
        match &custom[1] {
            Some(own) => own.at(eased),
            None if self.combine == Easing::default() => eased,
            None => self.combine.0.at(eased.within_unit(), self.strength),
        }
    }
}

/// Progress through the current repeat, held before `from` and after `to`. Keys with no time between them make a step.
pub(crate) fn progress<N: Number>(clock: N, from: N, to: N, repeat: N) -> N {
    let (zero, one) = (clock.constant(0.0), clock.constant(1.0));
    let span = (from - to).choose(to - from, one);
    let u = (from - to).choose(((clock - from) / span).within_unit(), (clock - to).choose(zero, one)).kept();
    let turns = (u * repeat.magnitude()).kept();
    let fraction = (turns - turns.whole()).kept();
    (u - 1.0).choose(fraction, (zero - fraction).choose(fraction, one))
}

#[cfg(test)]
mod tests {
    use super::Timing;

    #[test]
    fn a_segment_holds_outside_its_times_and_equal_times_make_a_step() {
        let steady = Timing::default();
        assert_eq!([0.0, 0.375, 1.0].map(|clock| steady.share(clock, 0.25, 0.75)), [0.0, 0.25, 1.0]);
        assert_eq!([0.4, 0.5].map(|clock| steady.share(clock, 0.5, 0.5)), [0.0, 1.0]);
    }

    #[test]
    fn repeats_restart_and_a_whole_number_of_them_ends_at_the_key() {
        let twice = Timing { repeat: 2.0, ..Timing::default() };
        assert_eq!([0.25, 0.5, 0.75, 1.0].map(|clock| twice.share(clock, 0.0, 1.0)), [0.5, 0.0, 0.5, 1.0]);
        assert_eq!(Timing { repeat: 1.5, ..twice }.share(1.0, 0.0, 1.0), 0.5);
    }

    #[test]
    fn strength_and_combine_shape_the_curve() {
        let braking = Timing { easing: "A".parse().unwrap(), strength: -2.0, ..Timing::default() };
        assert_eq!(braking.share(0.5, 0.0, 1.0), 0.875);
        let combined = Timing { easing: "T".parse().unwrap(), combine: "A".parse().unwrap(), ..Timing::default() };
        assert_eq!(combined.share(0.25, 0.0, 1.0), 0.25);
    }
}
