//! Frames, milliseconds and the clock, and which frame is due when.

use kinora_film::Timeline;
use kinora_lang::Animation;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Film {
    pub milliseconds: f64,
    pub frame_rate: f64,
}

impl Film {
    /// For a scene that does not give its length.
    pub const USUAL_MILLISECONDS: f64 = 4000.0;

    pub fn of(animation: Animation) -> Self {
        let (slowest, fastest) = Timeline::FRAME_RATES.into_inner();
        Self {
            milliseconds: animation.milliseconds.unwrap_or(Self::USUAL_MILLISECONDS).clamp(1.0, 1e9),
            frame_rate: animation.frame_rate.unwrap_or(Timeline::DEFAULT_FRAME_RATE).clamp(slowest, fastest),
        }
    }

    pub fn timeline(&self) -> Timeline {
        Timeline::film(self.milliseconds / 1e3, self.frame_rate, false)
    }

    /// Frames count from 1.
    pub fn last_frame(&self) -> u32 {
        *self.timeline().frames().end()
    }

    /// The clock's advance from one frame to the next.
    pub fn step(&self) -> f64 {
        1.0 / f64::from(self.last_frame().max(2) - 1)
    }

    pub fn clock_of(&self, frame: u32) -> f64 {
        f64::from(frame.saturating_sub(1)) * self.step()
    }

    pub fn frame_at(&self, clock: f64) -> u32 {
        self.timeline().locate(clock).0
    }

    /// The clock of the nearest frame.
    pub fn snap(&self, clock: f64) -> f64 {
        self.clock_of(self.frame_at(clock))
    }
}

/// Playing by the wall clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    pub began: Instant,
    pub first: u32,
    pub loops: bool,
}

impl Playback {
    fn ticks(&self, film: &Film) -> u64 {
        (self.began.elapsed().as_secs_f64() * film.frame_rate) as u64
    }

    /// `None` once it has run out.
    pub fn frame(&self, film: &Film) -> Option<u32> {
        let (passed, count) = (u64::from(self.first - 1) + self.ticks(film), u64::from(film.last_frame()));
        (self.loops || passed < count).then_some((passed % count) as u32 + 1)
    }

    pub(super) fn until_next(&self, film: &Film) -> Duration {
        Duration::from_secs_f64((self.ticks(film) + 1) as f64 / film.frame_rate).saturating_sub(self.began.elapsed())
    }
}
