//! Frames, milliseconds and the clock, and which frame is due when.

use kinora_film::{PlacedShot, Timeline, Timing};
use kinora_lang::{Animation, ClockLine, Limits, Shot};
use std::time::{Duration, Instant};

/// The length, rate and clock of a film, or of one of its shots. Frames and seconds are always the whole movie's.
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
    /// The number of the movie's frames that come before a shot.
    pub frames_before: u32,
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
            frames_before: 0,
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

    /// Returns the film that these shots make in place of this one, and its frames and clocks. With no shots, it stays.
    pub fn with_shots(self, shots: Vec<Shot>) -> Result<(Self, Timeline), kinora_film::Error> {
        if shots.is_empty() {
            return Ok((self, self.timeline()));
        }
        let timeline = Timeline::of_shots(shots, Some(self.frame_rate), self.cyclic, &Limits::default())?;
        let (milliseconds, clock) = (timeline.seconds() * 1e3, self.clock.or(Some(ClockLine::Seconds)));
        Ok((Self { milliseconds, clock, first_frame: 1, ..self }, timeline.with_clock(clock)))
    }

    /// Returns the frames and the clock of one of the film's shots.
    pub fn in_shot(self, shot: &PlacedShot) -> Self {
        Self {
            milliseconds: shot.seconds() * 1e3,
            clock: Some(shot.shot.clock.map_or(ClockLine::Seconds, ClockLine::Range)),
            cyclic: false,
            frames_before: shot.frames().start() - 1,
            ..self
        }
    }

    /// Returns the frames and clocks that a render would have, if there are no shots.
    pub fn timeline(&self) -> Timeline {
        let frames = self.first_frame..=self.first_frame + (self.frame_count() - 1);
        let mut timeline = Timeline::animation(frames, [0.0, 1.0], self.cyclic).with_clock(self.clock);
        timeline.frame_rate = self.frame_rate;
        timeline
    }

    /// Returns the number of frames.
    pub fn frame_count(&self) -> u32 {
        ((self.milliseconds / 1e3 * self.frame_rate).round() as u32).max(1)
    }

    /// Returns the number of the last frame. Frames count from 1.
    pub fn last_frame(&self) -> u32 {
        self.frames_before + self.frame_count()
    }

    /// Returns the time at which the movie shows a frame, in seconds.
    pub fn seconds_of(&self, frame: u32) -> f64 {
        f64::from(frame.saturating_sub(1)) / self.frame_rate
    }

    /// Returns the movie's times at which the first frame starts and the last one ends.
    pub fn span(&self) -> [f64; 2] {
        [self.frames_before, self.last_frame()].map(|frames| f64::from(frames) / self.frame_rate)
    }

    /// Returns the movie's time at which the clock has a value.
    pub fn seconds_at(&self, clock: f64) -> f64 {
        (f64::from(self.frames_before) + (clock - self.ends()[0]) / self.step()) / self.frame_rate
    }

    /// Returns the clock at a time of the movie.
    pub fn clock_at_seconds(&self, seconds: f64) -> f64 {
        self.ends()[0] + (seconds * self.frame_rate - f64::from(self.frames_before)) * self.step()
    }

    /// Rounds a time of the movie to that of a frame.
    pub fn round_seconds(&self, seconds: f64) -> f64 {
        (seconds * self.frame_rate).round() / self.frame_rate
    }

    /// Returns the frame nearest to a time of the movie.
    pub fn frame_near(&self, seconds: f64) -> u32 {
        ((1.0 + seconds * self.frame_rate).round() as u32).clamp(self.frames_before + 1, self.last_frame())
    }

    /// Whether the clock counts seconds.
    pub fn is_in_seconds(&self) -> bool {
        self.clock == Some(ClockLine::Seconds)
    }

    /// Returns the clock at the film's start and at its end. The two always differ.
    pub fn ends(&self) -> [f64; 2] {
        match self.clock {
            None => [0.0, 1.0],
            Some(ClockLine::Seconds) => [0.0, self.milliseconds / 1e3],
            Some(ClockLine::Range([first, last])) => [first, if last == first { first + 1.0 } else { last }],
        }
    }

    /// Returns the clock's advance from one frame to the next.
    pub fn step(&self) -> f64 {
        let ([start, end], steps) = (self.ends(), (self.frame_count() + u32::from(self.cyclic)).max(2) - 1);
        if self.is_in_seconds() { 1.0 / self.frame_rate } else { (end - start) / f64::from(steps) }
    }

    /// Returns a frame's clock.
    pub fn clock_of(&self, frame: u32) -> f64 {
        self.ends()[0] + (f64::from(frame.saturating_sub(1)) - f64::from(self.frames_before)) * self.step()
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

    /// Returns the movie's time now, in seconds.
    pub fn seconds(&self, film: &Film) -> f64 {
        (film.seconds_of(self.first) + self.began.elapsed().as_secs_f64()) % film.span()[1]
    }

    pub(super) fn until_next(&self, film: &Film) -> Duration {
        Duration::from_secs_f64((self.ticks(film) + 1) as f64 / film.frame_rate).saturating_sub(self.began.elapsed())
    }
}
