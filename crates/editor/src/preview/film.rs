//! Frames, milliseconds and the clock, and which frame is due when.

use kinora_film::Timeline;
use kinora_lang::Animation;
use std::time::{Duration, Instant};

/// A film's length and rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Film {
    /// The film's length.
    pub milliseconds: f64,
    /// The film's frames a second.
    pub frame_rate: f64,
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
        }
    }

    /// Returns the frames and clocks that a render would have.
    pub fn timeline(&self) -> Timeline {
        Timeline::film(self.milliseconds / 1e3, self.frame_rate, false)
    }

    /// Returns the number of the last frame. Frames count from 1.
    pub fn last_frame(&self) -> u32 {
        *self.timeline().frames().end()
    }

    /// Returns the clock's advance from one frame to the next.
    pub fn step(&self) -> f64 {
        1.0 / f64::from(self.last_frame().max(2) - 1)
    }

    /// Returns a frame's clock.
    pub fn clock_of(&self, frame: u32) -> f64 {
        f64::from(frame.saturating_sub(1)) * self.step()
    }

    /// Returns the frame nearest to a clock.
    pub fn frame_at(&self, clock: f64) -> u32 {
        self.timeline().locate(clock).0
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
