//! Frame rates as the fractions that movie files hold.

use kinora_base::Content;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub struct Rate {
    pub frames: u16,
    pub seconds: u16,
}

impl Rate {
    pub const fn whole(frames: u16) -> Self {
        Self { frames, seconds: 1 }
    }

    pub const fn ntsc(frames: u16) -> Self {
        Self { frames: frames * 1000, seconds: 1001 }
    }

    /// 29.97 and its kin are taken as the television rates that they stand for.
    pub fn near(per_second: f64) -> Self {
        let error = |rate: &Self| (rate.per_second() - per_second).abs();
        let television = [24, 30, 48, 60].map(Self::ntsc).into_iter().find(|rate| error(rate) < 0.005);
        let over = |seconds| Self { frames: ((per_second * f64::from(seconds)).round() as u16).max(1), seconds };
        television.or_else(|| (1..=1000).map(over).min_by(|a, b| error(a).total_cmp(&error(b)))).unwrap_or(over(1))
    }

    pub fn per_second(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// How many whole ticks of another rate a frame lasts. Rounding errors do not add up.
    pub fn ticks_of(self, index: usize, ticks: Self) -> usize {
        let start = |index: usize| (index as f64 * ticks.per_second() / self.per_second()).round() as usize;
        start(index + 1) - start(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_become_their_plainest_fractions() {
        let expected = [Rate::whole(25), Rate::ntsc(30), Rate::ntsc(24), Rate { frames: 25, seconds: 2 }];
        assert_eq!([25.0, 29.97, 23.976, 12.5].map(Rate::near), expected);
    }

    #[test]
    fn ticks_add_up_to_the_length_of_the_film() {
        assert_eq!([0, 1, 2].map(|index| Rate::whole(30).ticks_of(index, Rate::whole(100))), [3, 4, 3]);
    }
}
