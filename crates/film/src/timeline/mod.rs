//! Frame numbers and the clock, with POV-Ray's rounding.

mod shots;

pub use shots::PlacedShot;

use crate::{Result, refuse};
use kinora_lang::{Animation, Clock, ClockKind, ClockLine, Limits, Shot};
use shots::FRAME_TOLERANCE;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// What a user asks of a film's time, in place of what its scene says.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timing {
    /// The film's length in seconds.
    pub seconds: Option<f64>,
    /// The numbers of the frames, as an INI file gives them. A length in seconds overrides them.
    pub frames: Option<RangeInclusive<u32>>,
    /// The clock's first and last value, as an INI file gives them.
    pub clocks: Option<[f32; 2]>,
    /// The number of frames a second.
    pub frame_rate: Option<f64>,
    /// Whether the film repeats.
    pub cyclic: bool,
}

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
    kind: ClockKind,
    /// The length that was asked for, before it was rounded to frames.
    asked_seconds: Option<f64>,
    shots: Arc<[PlacedShot]>,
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
        Self {
            first,
            last,
            clocks: clocks.map(f64::from),
            cyclic,
            animated: true,
            clock_on: true,
            kind: ClockKind::Plain,
            asked_seconds: None,
            shots: Arc::default(),
            frame_rate: Self::DEFAULT_FRAME_RATE,
        }
    }

    /// Makes a film with frames from 1, over which the clock runs from 0 to 1.
    pub fn film(seconds: f64, frame_rate: f64, cyclic: bool) -> Self {
        let frames = 1..=(seconds * frame_rate).round() as u32;
        Self { frame_rate, asked_seconds: Some(seconds), ..Self::animation(frames, [0.0, 1.0], cyclic) }
    }

    /// Makes the film that a scene's header and shots describe, or a still if it has no length. It refuses one past the
    /// limits.
    pub fn of_scene(animation: Animation, shots: Vec<Shot>, timing: &Timing, limits: &Limits) -> Result<Self> {
        let frame_rate = timing.frame_rate.or(animation.frame_rate);
        if !shots.is_empty() {
            if timing.seconds.is_some() {
                refuse!(
                    "a film of shots lasts as long as they do, so it takes no duration\npick a part with --shot or --frames"
                );
            }
            return Ok(Self::of_shots(shots, frame_rate, timing.cyclic, limits)?.with_clock(animation.clock));
        }
        let frame_rate = Self::checked_rate(frame_rate)?;
        let timeline = match (&timing.frames, timing.seconds.or(animation.milliseconds.map(|length| length / 1000.0))) {
            (Some(frames), _) if timing.seconds.is_none() => {
                Self::check_length(frames.size_hint().0 as f64, limits)?;
                Self { frame_rate, ..Self::animation(frames.clone(), [0.0, 1.0], timing.cyclic) }
            }
            (_, Some(seconds)) => {
                Self::check_length((seconds * frame_rate).round(), limits)?;
                Self::film(seconds, frame_rate, timing.cyclic)
            }
            _ => Self::still(timing.clocks.map(|[clock, _]| clock)),
        };
        Ok(match timing.clocks {
            Some(clocks) => Self { clocks: clocks.map(f64::from), ..timeline },
            None => timeline.with_clock(animation.clock),
        })
    }

    /// Sets the clock as a `// CLOCK` line does. With `None`, the clock stays as it is.
    pub fn with_clock(self, line: Option<ClockLine>) -> Self {
        match line {
            None => self,
            Some(ClockLine::Seconds) => Self { kind: ClockKind::Seconds, ..self },
            Some(ClockLine::Range(clocks)) => {
                Self { kind: ClockKind::Range, clocks: clocks.map(|clock| f64::from(clock as f32)), ..self }
            }
        }
    }

    /// Returns a scene's frame rate or the default, and refuses one that is out of range.
    pub(crate) fn checked_rate(frame_rate: Option<f64>) -> Result<f64> {
        let frame_rate = frame_rate.unwrap_or(Self::DEFAULT_FRAME_RATE);
        if !Self::FRAME_RATES.contains(&frame_rate) {
            refuse!("the scene's // FRAME_RATE {frame_rate} is not between 0.01 and 1000");
        }
        Ok(frame_rate)
    }

    /// Refuses a film of more frames than the limit.
    pub fn check_length(frames: f64, limits: &Limits) -> Result<()> {
        let most = limits.frames.min(i32::MAX as u64);
        if frames > most as f64 {
            let frames = kinora_base::digits::brief(frames);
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

    /// Whether the film's clock counts seconds.
    pub fn is_in_seconds(&self) -> bool {
        self.kind == ClockKind::Seconds
    }

    /// Whether a picture can stay as it is and get another number when the film is revised.
    pub(crate) fn can_move_frames(&self) -> bool {
        self.is_in_seconds() || !self.shots.is_empty()
    }

    /// The film's length in seconds, as it was asked for or else as its frames last.
    pub fn seconds(&self) -> f64 {
        self.asked_seconds.unwrap_or(f64::from(self.last - self.first + 1) / self.frame_rate)
    }

    /// The time in the movie at which a frame appears, in seconds.
    pub fn time_of(&self, number: u32) -> f64 {
        f64::from(number.saturating_sub(self.first)) / self.frame_rate
    }

    /// The frame that the movie shows at a time in seconds.
    pub fn frame_at(&self, seconds: f64) -> u32 {
        self.first.saturating_add((seconds * self.frame_rate + FRAME_TOLERANCE) as u32).min(self.last)
    }

    /// The moment at a time in seconds: a frame, and how many frames after it that moment is. Where the clock has a
    /// range, the end of the film's length is the end of that range.
    pub fn moment_at(&self, seconds: f64) -> (u32, f64) {
        if !self.can_move_frames() {
            return self.locate(if seconds > 0.0 { seconds / self.seconds() } else { 0.0 });
        }
        let number = self.frame_at(seconds);
        let offset = seconds * self.frame_rate - f64::from(number - self.first);
        (number, if offset.abs() > FRAME_TOLERANCE { offset } else { 0.0 })
    }

    /// The built-in variables at `offset` frames after a frame. An offset never takes the clock before the start of the
    /// film or the shot, nor past the end of a range. Seconds run on, so that no frame depends on the film's length.
    pub fn clock(&self, number: u32, offset: f64) -> Clock {
        if !self.animated {
            return Clock { clock: self.clocks[0], clock_on: self.clock_on, ..Clock::default() };
        } else if let Some(index) = self.shot_index(number) {
            return self.clock_in_shot(number, offset, index);
        }
        let position = match f64::from(number) - f64::from(self.first) + offset {
            position if offset == 0.0 => position,
            position if self.cyclic && position < 0.0 => position + self.steps(),
            position if self.is_in_seconds() => position.max(0.0),
            position => position.clamp(0.0, self.steps()),
        };
        self.clock_at(number, position)
    }

    /// The built-in variables of a frame, with the clock at `position` frames after the first.
    fn clock_at(&self, number: u32, position: f64) -> Clock {
        let ([start, end], steps) = (self.clocks, self.steps());
        let delta = if steps > 0.0 { (end - start) / steps } else { 0.0 };
        let [clock, clock_delta, initial_clock, final_clock] = match self.kind {
            ClockKind::Seconds => [position, 1.0, 0.0, steps].map(|frames| frames / self.frame_rate),
            _ => [f64::from((start + position * delta) as f32), six_digits(delta), six_digits(start), six_digits(end)],
        };
        Clock {
            clock,
            clock_delta,
            clock_on: true,
            frame_number: number.into(),
            initial_clock,
            final_clock,
            initial_frame: self.first.into(),
            final_frame: self.final_frame().into(),
            frame_rate: self.frame_rate,
            kind: self.kind,
            ..Clock::default()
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
