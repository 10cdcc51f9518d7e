//! Other clocks made from the film's: held, looped and staggered.

use kinora_base::Content;

/// The clocks of a film's frames.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Frames {
    /// The clock of the first frame.
    pub start: f64,
    /// How far the clock moves from one frame to the next. It is 0 for a still.
    pub step: f64,
    /// The frames a second, if the clock counts seconds. It then has double precision.
    rate: Option<f64>,
    /// The clocks that a share of the film is measured between.
    span: [f64; 2],
}

/// A clock has single precision, which must not put a frame's own time in the frame before.
const CLOCK_PRECISION: f64 = f32::EPSILON as f64;

impl Frames {
    /// The frames of a clock that runs between two values in so many steps. The film counts as lasting from 0 to 1.
    pub fn between([start, end]: [f64; 2], steps: f64) -> Self {
        Self { start, step: if steps > 0.0 { (end - start) / steps } else { 0.0 }, rate: None, span: [0.0, 1.0] }
    }

    /// The frames of a clock that counts seconds.
    pub fn in_seconds(rate: f64) -> Self {
        Self { start: 0.0, step: 1.0 / rate, rate: Some(rate), span: [0.0, 1.0] }
    }

    /// The same frames, in a film that lasts from one clock to another.
    pub fn spanning(self, [first, last]: [f64; 2]) -> Self {
        Self { span: [first, if last == first { first + 1.0 } else { last }], ..self }
    }

    /// The same frames with another step, if theirs is 0.
    pub fn stepping(self, step: f64) -> Self {
        Self { step: if self.step == 0.0 { step } else { self.step }, ..self }
    }

    /// The share of the film that has passed at `clock`.
    pub fn share(&self, clock: f64) -> f64 {
        (clock - self.span[0]) / (self.span[1] - self.span[0])
    }

    /// The clock at a share of the film.
    pub fn at_share(&self, share: f64) -> f64 {
        self.span[0] + share * (self.span[1] - self.span[0])
    }

    /// The clock that `retime` makes of this one. It takes and gives shares of the film.
    pub fn by_share(&self, clock: f64, retime: impl FnOnce(f64) -> f64) -> f64 {
        self.at_share(retime(self.share(clock)))
    }

    /// The number of frames from the start to `clock`, with a margin for rounding.
    pub fn elapsed(&self, clock: f64) -> f64 {
        (clock - self.start) / self.step + 1e-3 + (clock / self.step).abs() * CLOCK_PRECISION
    }

    /// The clock of the frame that comes `index` after the first, as the scene sees it.
    fn clock(&self, index: f64) -> f64 {
        self.rate.map_or(f64::from((self.start + index * self.step) as f32), |rate| index / rate)
    }

    /// The clock of the last frame whose index is a multiple of `count`.
    pub fn held(&self, clock: f64, count: f64) -> f64 {
        let count = count.round();
        let holds = count > 1.0 && self.step != 0.0 && (self.step * count).is_finite();
        if holds { self.clock((self.elapsed(clock) / count).floor() * count) } else { clock }
    }

    /// The clock of a frame, if `clock` differs from it only by rounding. Otherwise `clock`.
    pub fn snapped(&self, clock: f64) -> f64 {
        let nearest = self.clock(self.elapsed(clock).round());
        if (nearest - clock).abs() <= CLOCK_PRECISION * clock.abs().max(1.0) { nearest } else { clock }
    }
}

/// How many of `count` laps are over at `clock`, which is a share of the film here and below, and the time within the
/// present one. The last lap ends at 1, not 0.
pub fn lap(clock: f64, count: f64) -> (f64, f64) {
    let turns = clock.clamp(0.0, 1.0) * count.abs();
    let finished = if clock >= 1.0 { (turns.ceil() - 1.0).max(0.0) } else { turns.floor() };
    (finished, turns - finished)
}

/// Like [`lap`], but every second lap runs backward.
pub fn to_and_fro(clock: f64, count: f64) -> f64 {
    let (finished, time) = lap(clock, count);
    if finished % 2.0 == 0.0 { time } else { 1.0 - time }
}

/// The clock of item `index` of `count`. Their starts are spread over the first `spread` of the film, and the last one
/// ends with it.
pub fn staggered(clock: f64, index: f64, count: f64, spread: f64) -> f64 {
    let start = if count > 1.0 { spread * index / (count - 1.0) } else { 0.0 };
    if spread < 1.0 { ((clock - start) / (1.0 - spread)).clamp(0.0, 1.0) } else { f64::from(clock >= start) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twos_show_each_second_frame_twice() {
        for steps in [24, 99, 99_999] {
            for frame in 0..=steps {
                let frames = Frames::between([0.0, 1.0], steps.into());
                assert_eq!(frames.held(frames.clock(frame.into()), 2.0), frames.clock(f64::from(frame - frame % 2)));
            }
        }
        assert_eq!(Frames::between([0.0, 1.0], 0.0).held(0.3, 2.0), 0.3);
    }

    #[test]
    fn laps_and_staggered_clocks_end_with_the_film() {
        assert_eq!([0.25, 0.5, 1.0].map(|clock| lap(clock, 2.0)), [(0.0, 0.5), (1.0, 0.0), (1.0, 1.0)]);
        assert_eq!([0.5, 0.875, 1.0].map(|clock| to_and_fro(clock, 2.0)), [1.0, 0.25, 0.0]);
        assert_eq!([0.0, 1.0, 2.0].map(|index| staggered(0.5, index, 3.0, 0.5)), [1.0, 0.5, 0.0]);
    }
}
