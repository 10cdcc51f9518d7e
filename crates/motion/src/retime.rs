//! Other clocks made from the film's: held, looped and staggered.

use kinora_base::Content;

/// The clocks of a film's frames.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Frames {
    /// The clock of the first frame.
    pub start: f64,
    /// How far the clock moves from one frame to the next. It is 0 for a still.
    pub step: f64,
}

/// A clock has single precision, which must not put a frame's own time in the frame before.
const CLOCK_PRECISION: f64 = f32::EPSILON as f64;

impl Frames {
    /// The number of frames from the start to `clock`, with a margin for rounding.
    pub fn elapsed(&self, clock: f64) -> f64 {
        (clock - self.start) / self.step + 1e-3 + (clock / self.step).abs() * CLOCK_PRECISION
    }

    /// The clock of the frame that comes `index` after the first, as the scene sees it.
    fn clock(&self, index: f64) -> f64 {
        f64::from((self.start + index * self.step) as f32)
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

/// How many of `count` laps are over at `clock`, and the time within the present one. The last lap ends at 1, not 0.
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
            let step = 1.0 / f64::from(steps);
            for frame in 0..=steps {
                let frames = Frames { start: 0.0, step };
                assert_eq!(frames.held(frames.clock(frame.into()), 2.0), frames.clock(f64::from(frame - frame % 2)));
            }
        }
        assert_eq!(Frames { start: 0.0, step: 0.0 }.held(0.3, 2.0), 0.3);
    }

    #[test]
    fn laps_and_staggered_clocks_end_with_the_film() {
        assert_eq!([0.25, 0.5, 1.0].map(|clock| lap(clock, 2.0)), [(0.0, 0.5), (1.0, 0.0), (1.0, 1.0)]);
        assert_eq!([0.5, 0.875, 1.0].map(|clock| to_and_fro(clock, 2.0)), [1.0, 0.25, 0.0]);
        assert_eq!([0.0, 1.0, 2.0].map(|index| staggered(0.5, index, 3.0, 0.5)), [1.0, 0.5, 0.0]);
    }
}
