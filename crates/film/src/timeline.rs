//! Frame numbers and the clock, with POV-Ray's rounding.

use crate::{Result, refuse};
use kinora_lang::{Clock, Limits};
use std::ops::RangeInclusive;

/// The frames of a film or a still, and the clock in each.
#[derive(Clone, Debug, PartialEq)]
pub struct Timeline {
    first: u32,
    last: u32,
    /// The clock at the first frame, and where it ends.
    clocks: [f64; 2],
    /// Whether the clock ends one frame after the last, so that the film can repeat without a stutter.
    cyclic: bool,
    animated: bool,
    clock_on: bool,
    /// The number of frames a second.
    pub frame_rate: f64,
}

impl Timeline {
    /// The frames a second of a film that names no rate.
    pub const DEFAULT_FRAME_RATE: f64 = 25.0;
    /// The frame rates that are accepted.
    pub const FRAME_RATES: RangeInclusive<f64> = 0.01..=1000.0;

    /// Makes the timeline of one picture, which is frame 0.
    pub fn still(clock: Option<f32>) -> Self {
        let clocks = [clock.unwrap_or(0.0); 2];
        Self { animated: false, clock_on: clock.is_some(), ..Self::animation(0..=0, clocks, false) }
    }

    /// Makes a timeline as POV-Ray's options do. The clock runs between the two `clocks`.
    pub fn animation(frames: RangeInclusive<u32>, clocks: [f32; 2], cyclic: bool) -> Self {
        let (first, last) = (*frames.start(), *frames.end().max(frames.start()));
        let frame_rate = Self::DEFAULT_FRAME_RATE;
        Self { first, last, clocks: clocks.map(f64::from), cyclic, animated: true, clock_on: true, frame_rate }
    }

    /// Makes a film with frames from 1, over which the clock runs from 0 to 1.
    pub fn film(seconds: f64, frame_rate: f64, cyclic: bool) -> Self {
        Self { frame_rate, ..Self::animation(1..=(seconds * frame_rate).round() as u32, [0.0, 1.0], cyclic) }
    }

    /// Makes the film that a scene or a user asks for, or a still if it has no length. It refuses one past the limits.
    pub fn checked(seconds: Option<f64>, frame_rate: Option<f64>, cyclic: bool, limits: &Limits) -> Result<Self> {
        let frame_rate = frame_rate.unwrap_or(Self::DEFAULT_FRAME_RATE);
        if !Self::FRAME_RATES.contains(&frame_rate) {
            refuse!("the scene's // FRAME_RATE {frame_rate} is not between 0.01 and 1000");
        }
        let Some(seconds) = seconds else { return Ok(Self::still(None)) };
        Self::check_length((seconds * frame_rate).round(), limits)?;
        Ok(Self::film(seconds, frame_rate, cyclic))
    }

    /// Refuses a film of more frames than the limit.
    pub fn check_length(frames: f64, limits: &Limits) -> Result<()> {
        let most = limits.frames.min(i32::MAX as u64);
        if frames > most as f64 {
            refuse!("the film has {frames} frames and the limit is {most} (--limit frames=N raises it)");
        }
        Ok(())
    }

    /// Whether this is a film, even of one frame, and not a still.
    pub fn is_animated(&self) -> bool {
        self.animated
    }

    /// Whether the clock ends one frame after the last, so that the film can repeat.
    pub fn is_cyclic(&self) -> bool {
        self.cyclic
    }

    /// The numbers of all frames.
    pub fn frames(&self) -> RangeInclusive<u32> {
        self.first..=self.last
    }

    /// The frame at which the clock ends.
    pub fn final_frame(&self) -> u32 {
        self.last.saturating_add(self.cyclic.into())
    }

    /// The frame nearest to a share of the clock's run, and how many frames after it that moment is.
    pub fn locate(&self, share: f64) -> (u32, f64) {
        let position = f64::from(self.first) + share * self.steps();
        let number = (position.round() as u32).clamp(self.first, self.last);
        (number, position - f64::from(number))
    }

    /// The built-in variables at `offset` frames after a frame. An offset never takes the clock past its ends.
    pub fn clock(&self, number: u32, offset: f64) -> Clock {
        let [start, end] = self.clocks;
        if !self.animated {
            return Clock { clock: start, clock_on: self.clock_on, ..Clock::default() };
        }
        let steps = self.steps();
        let delta = if steps > 0.0 { (end - start) / steps } else { 0.0 };
        let position = match f64::from(number) - f64::from(self.first) + offset {
            position if offset == 0.0 => position,
            position if self.cyclic && position < 0.0 => position + steps,
            position => position.clamp(0.0, steps),
        };
        Clock {
            clock: f64::from((start + position * delta) as f32),
            clock_delta: six_digits(delta),
            clock_on: true,
            frame_number: number.into(),
            initial_clock: six_digits(start),
            final_clock: six_digits(end),
            initial_frame: self.first.into(),
            final_frame: self.final_frame().into(),
            frame_rate: self.frame_rate,
            drift: 0.0,
        }
    }

    fn steps(&self) -> f64 {
        f64::from(self.final_frame() - self.first)
    }
}

/// Rounds to six significant digits, as POV-Ray does where it hands a number to the scene as text.
pub fn six_digits(number: f64) -> f64 {
    format!("{:.5e}", number as f32).parse().unwrap_or(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_are_rounded_as_in_povray() {
        let clock = Timeline::animation(1..=4, [0.0, 1.0], false).clock(2, 0.0);
        assert_eq!((clock.clock, clock.clock_delta), (f64::from(1f32 / 3.0), 0.333333));
    }

    #[test]
    fn a_cycle_ends_one_frame_late_and_a_shutter_wraps_around_it() {
        let timeline = Timeline::film(0.4, 10.0, true);
        assert_eq!((timeline.frames(), timeline.clock(4, 0.0).clock, timeline.final_frame()), (1..=4, 0.75, 5));
        assert_eq!(timeline.clock(1, -0.25).clock, 0.9375);
        assert_eq!(Timeline::film(0.4, 10.0, false).clock(1, -0.25).clock, 0.0);
    }

    #[test]
    fn a_moment_between_frames_has_its_own_clock() {
        let timeline = Timeline::film(2.0, 25.0, false);
        let (number, offset) = timeline.locate(0.5);
        assert_eq!((number, timeline.clock(number, offset).clock), (26, 0.5));
    }

    #[test]
    fn a_film_of_one_frame_stays_at_the_first_clock() {
        let clock = Timeline::film(0.001, 25.0, false).clock(1, 0.0);
        assert_eq!((clock.clock, clock.clock_delta), (0.0, 0.0));
    }
}
