//! Frames, milliseconds and the clock, and which frame is due when.

use kinora_film::{Timeline, Timing};
use kinora_lang::{Animation, Clock, ClockLine};
use std::time::{Duration, Instant};

/// A film's length, rate and clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Film {
    /// The film's length.
    pub milliseconds: f64,
    /// The film's frames a second.
    pub frame_rate: f64,
    /// What the clock counts, if it does not run from 0 to 1.
    pub clock: Option<ClockLine>,
    /// The scene's own number for the editor's frame 1.
    pub first_frame: u32,
    /// Whether the clock ends one frame after the last.
    pub cyclic: bool,
}

impl Film {
    /// The length of a scene that does not give one.
    pub const DEFAULT_MILLISECONDS: f64 = 4000.0;

    /// Takes a scene's header, with defaults for what it leaves out.
    pub fn of(animation: Animation) -> Self {
        let (slowest, fastest) = Timeline::FRAME_RATES.into_inner();
        Self {
            milliseconds: animation.milliseconds.unwrap_or(Self::DEFAULT_MILLISECONDS).clamp(1.0, 1e9),
            frame_rate: animation.frame_rate.unwrap_or(Timeline::DEFAULT_FRAME_RATE).clamp(slowest, fastest),
            clock: animation.clock,
            first_frame: 1,
            cyclic: false,
        }
    }

    /// Takes the frames and the clock that an INI file gives, in place of the header's.
    pub fn with_timing(self, timing: &Timing) -> Self {
        let frames = timing.frames.clone();
        Self {
            milliseconds: frames.clone().map_or(self.milliseconds, |it| it.count() as f64 * 1e3 / self.frame_rate),
            clock: timing.clocks.map(|clocks| ClockLine::Range(clocks.map(f64::from))).or(self.clock),
            first_frame: frames.map_or(1, |frames| *frames.start()),
            cyclic: timing.cyclic,
            ..self
        }
    }

    /// Returns the frames and clocks that a render would have.
    pub fn timeline(&self) -> Timeline {
        let frames = self.first_frame..=self.first_frame + (self.last_frame() - 1);
        let mut timeline = Timeline::animation(frames, [0.0, 1.0], self.cyclic).with_clock(self.clock);
        timeline.frame_rate = self.frame_rate;
        timeline
    }

    /// Returns the built-in variables of a frame.
    pub fn variables(&self, frame: u32) -> Clock {
        self.timeline().clock(self.first_frame + frame.saturating_sub(1), 0.0)
    }

    /// Returns the number of the last frame. Frames count from 1.
    pub fn last_frame(&self) -> u32 {
        ((self.milliseconds / 1e3 * self.frame_rate).round() as u32).max(1)
    }

    /// Returns the clock at the film's start and at its end. The two always differ.
    pub fn ends(&self) -> [f64; 2] {
        match self.clock {
            None => [0.0, 1.0],
            Some(ClockLine::Seconds) => [0.0, self.milliseconds / 1e3],
            Some(ClockLine::Range([first, last])) => [first, if last == first { first + 1.0 } else { last }],
        }
    }

    /// Returns the share of the film that has passed at a clock.
    pub fn share_at(&self, clock: f64) -> f64 {
        let [start, end] = self.ends();
        (clock - start) / (end - start)
    }

    /// Returns the clock at a share of the film.
    pub fn clock_at(&self, share: f64) -> f64 {
        let [start, end] = self.ends();
        start + share * (end - start)
    }

    /// Returns the clock's advance from one frame to the next.
    pub fn step(&self) -> f64 {
        let ([start, end], steps) = (self.ends(), (self.last_frame() + u32::from(self.cyclic)).max(2) - 1);
        if self.clock == Some(ClockLine::Seconds) { 1.0 / self.frame_rate } else { (end - start) / f64::from(steps) }
    }

    /// Returns a frame's clock.
    pub fn clock_of(&self, frame: u32) -> f64 {
        self.ends()[0] + f64::from(frame.saturating_sub(1)) * self.step()
    }

    /// Returns the frame nearest to a clock.
    pub fn frame_at(&self, clock: f64) -> u32 {
        ((1.0 + (clock - self.ends()[0]) / self.step()).round() as u32).clamp(1, self.last_frame())
    }

    /// Returns the clock of the nearest frame.
    pub fn snap(&self, clock: f64) -> f64 {
        self.clock_of(self.frame_at(clock))
    }
}

/// A run of playback, which follows the wall clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// When playback started.
    pub began: Instant,
    /// The frame that it started from.
    pub first: u32,
    /// Whether it starts again at the end.
    pub loops: bool,
}

impl Playback {
    fn ticks(&self, film: &Film) -> u64 {
        (self.began.elapsed().as_secs_f64() * film.frame_rate) as u64
    }

    /// Returns the frame that is due now, unless playback has run out.
    pub fn frame(&self, film: &Film) -> Option<u32> {
        let (passed, count) = (u64::from(self.first - 1) + self.ticks(film), u64::from(film.last_frame()));
        (self.loops || passed < count).then_some((passed % count) as u32 + 1)
    }

    pub(super) fn until_next(&self, film: &Film) -> Duration {
        Duration::from_secs_f64((self.ticks(film) + 1) as f64 / film.frame_rate).saturating_sub(self.began.elapsed())
    }
}
