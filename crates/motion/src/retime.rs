//! Other clocks made from the film's: held, looped and staggered.

/// How many whole runs of `frames` frames are over after `elapsed` of the clock. Frames are `step` apart.
pub fn beats(elapsed: f64, step: f64, frames: f64) -> f64 {
    let passed = elapsed / step;
    // A clock has single precision, which must not put a frame's own time in the frame before.
    ((passed + 1e-3 + passed.abs() * f64::from(f32::EPSILON)) / frames).floor()
}

/// The time of the last frame whose number, counted from 0 at `start`, is a multiple of `frames`.
pub fn held(clock: f64, start: f64, step: f64, frames: f64) -> f64 {
    let period = step * frames.round();
    if frames.round() > 1.0 && period.abs() > 0.0 && period.is_finite() {
        start + beats(clock - start, step, frames.round()) * period
    } else {
        clock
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
                let time = held(f64::from((f64::from(frame) * step) as f32), 0.0, step, 2.0);
                assert!((time / step - f64::from(frame - frame % 2)).abs() < 1e-9);
            }
        }
        assert_eq!(held(0.3, 0.0, 0.0, 2.0), 0.3);
    }

    #[test]
    fn laps_and_staggered_clocks_end_with_the_film() {
        assert_eq!([0.25, 0.5, 1.0].map(|clock| lap(clock, 2.0)), [(0.0, 0.5), (1.0, 0.0), (1.0, 1.0)]);
        assert_eq!([0.5, 0.875, 1.0].map(|clock| to_and_fro(clock, 2.0)), [1.0, 0.25, 0.0]);
        assert_eq!([0.0, 1.0, 2.0].map(|index| staggered(0.5, index, 3.0, 0.5)), [1.0, 0.5, 0.0]);
    }
}
