//! Frame rates as the fractions that movie files hold.

use kinora_base::Content;

/// So many frames in so many seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub struct Rate {
    pub frames: u32,
    pub seconds: u32,
}

/// A rate that is this near to one of television's, in frames a second, stands for it.
const TELEVISION_TOLERANCE: f64 = 0.005;

impl Rate {
    pub const fn whole(frames: u32) -> Self {
        Self { frames, seconds: 1 }
    }

    /// The television rate just under a whole one, such as 29.97 for 30.
    pub const fn ntsc(frames: u32) -> Self {
        Self { frames: frames * 1000, seconds: 1001 }
    }

    /// The fraction for a rate. 29.97 and its kin are taken as the television rates that they stand for.
    pub fn near(per_second: f64) -> Self {
        let is_meant = |rate: &Self| (rate.per_second() - per_second).abs() < TELEVISION_TOLERANCE;
        [24, 30, 48, 60, 120, 240].map(Self::ntsc).into_iter().find(is_meant).unwrap_or_else(|| Self::short(per_second))
    }

    /// The nearest fraction of up to 1000 seconds whose terms fit in 16 bits.
    fn short(per_second: f64) -> Self {
        let error = |rate: &Self| (rate.per_second() - per_second).abs();
        let over = |seconds| Self { frames: ((per_second * f64::from(seconds)).round() as u16).max(1).into(), seconds };
        (1..=1000).map(over).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(over(1))
    }

    /// The time that a frame lasts, as the 16-bit numerator and denominator that an APNG holds.
    pub fn short_delay(self) -> [u16; 2] {
        let rate = if self.frames > u16::MAX.into() { Self::short(self.per_second()) } else { self };
        [rate.seconds as u16, rate.frames as u16]
    }

    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    pub fn is_multiple_of(self, other: Self) -> bool {
        let product = |a: u32, b: u32| u64::from(a) * u64::from(b);
        product(self.frames, other.seconds).is_multiple_of(product(other.frames, self.seconds))
    }

    /// How many ticks of another rate pass before a frame starts, to the nearest.
    pub fn ticks_before(self, index: usize, ticks: Self) -> usize {
        (index as f64 * ticks.per_second() / self.per_second()).round() as usize
    }

    /// How many whole ticks of another rate a frame lasts. Rounding errors do not add up.
    pub fn ticks_of(self, index: usize, ticks: Self) -> usize {
        self.ticks_before(index + 1, ticks) - self.ticks_before(index, ticks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_become_their_plainest_fractions() {
        let expected = [Rate::whole(25), Rate::ntsc(30), Rate::ntsc(24), Rate { frames: 25, seconds: 2 }];
        assert_eq!([25.0, 29.97, 23.976, 12.5].map(Rate::near), expected);
        assert_eq!((Rate::near(119.88), Rate::ntsc(120).short_delay()), (Rate::ntsc(120), [342, 40_999]));
    }

    #[test]
    fn ticks_add_up_to_the_length_of_the_film() {
        assert_eq!([0, 1, 2].map(|index| Rate::whole(30).ticks_of(index, Rate::whole(100))), [3, 4, 3]);
    }
}
