//! When, and how finely, a figure is drawn.

use crate::DAffine2;
use kinora_base::Content;
use kinora_motion::retime::Frames;

/// How far, in pixels, effects may let straight edges stray from curves.
const TOLERANCE: f64 = 0.15;
/// A still counts as part of a film of 100 frames.
const STILL_STEP: f64 = 0.01;

/// When, and how finely, a figure is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Moment {
    /// The time that keys are read at.
    pub clock: f64,
    /// How far an open shutter has taken the clock from the frame's own.
    pub drift: f64,
    /// The clocks of the film's frames. Their step is never 0, even for a still.
    pub frames: Frames,
    /// Frames a second.
    pub frame_rate: f64,
    /// How far a straight edge may stray from the curve that it stands for: a quarter of a pixel or less.
    pub tolerance: f64,
    /// How many times over the figure is being drawn for this frame: 1, until an effect on time multiplies it.
    pub(crate) repeats: f64,
    /// Whether a delay led here, so that before the film starts the scene stands as in its first frame.
    pub(crate) is_delayed: bool,
    /// Whether an effect will move the figure's pieces singly.
    pub(crate) wants_pieces: bool,
}

/// Another clock that counts the same frames, as the film's does beside a shot's.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct OtherClock {
    /// The other clock's value in each of its frames.
    pub frames: Frames,
    /// How many more frames have passed on the other clock.
    pub lead: f64,
}

impl Moment {
    /// The moment of a frame, before any effect on time. `time` is the clock and its drift.
    pub fn new([clock, drift]: [f64; 2], frames: Frames, frame_rate: f64, picture_height: u32) -> Self {
        let tolerance = TOLERANCE * crate::FIELD / f64::from(picture_height.max(1));
        let frames = frames.stepping(STILL_STEP);
        Self { clock, drift, frames, frame_rate, tolerance, repeats: 1.0, is_delayed: false, wants_pieces: false }
    }

    /// The width of a pixel, in the units of the figure that is being drawn.
    pub(crate) fn pixel(&self) -> f64 {
        self.tolerance / TOLERANCE
    }

    /// The moment at a fixed time, with the shutter closed.
    pub(crate) fn at(&self, clock: f64) -> Self {
        Self { clock, drift: 0.0, is_delayed: false, ..*self }
    }

    /// The moment on another clock, which `time` makes from this one.
    pub(crate) fn retimed(&self, time: impl Fn(f64) -> f64) -> Self {
        let clock = time(self.clock);
        Self { clock, drift: clock - time(self.frame_clock()), ..*self }
    }

    /// The same instant, as another clock gives it.
    pub(crate) fn on(&self, other: &OtherClock) -> Self {
        let frames = other.frames.stepping(STILL_STEP);
        let index = |clock: f64| (clock - self.frames.start) / self.frames.step + other.lead;
        Self { frames, ..self.retimed(|clock| frames.snapped(frames.start + index(clock) * frames.step)) }
    }

    /// The moment that is earlier by `delay` of the clock.
    pub(crate) fn delayed(&self, delay: f64) -> Self {
        let is_delayed = self.is_delayed || self.frames.elapsed(self.clock) >= 0.0;
        Self { is_delayed, ..self.retimed(|clock| clock - delay) }
    }

    /// The clock and drift with which the scene is evaluated for this moment.
    pub(crate) fn scene_time(&self) -> [f64; 2] {
        let waits = self.is_delayed && self.frames.elapsed(self.clock) < 0.0;
        if waits { [self.frames.start, 0.0] } else { [self.clock, self.drift] }
    }

    /// What is held for whole frames goes by this, which is the same all the while that a shutter is open.
    pub(crate) fn frame_clock(&self) -> f64 {
        self.clock - self.drift
    }

    /// The seconds from the film's start to `clock`.
    pub(crate) fn seconds_at(&self, clock: f64) -> f64 {
        (clock - self.frames.start) / (self.frames.step * self.frame_rate)
    }

    /// The tolerance is rounded down to a power of two, so that a zoom does not ask for a new match in every frame.
    pub(crate) fn for_matching(&self, clock: f64) -> Self {
        Self { tolerance: f64::from_bits(self.tolerance.to_bits() >> 52 << 52), ..self.at(clock) }
    }

    /// The moment for a drawing that will go through `affine`.
    pub(crate) fn before(&self, affine: &DAffine2) -> Self {
        let growth = affine.x_axis.length().max(affine.y_axis.length()).max(1e-6);
        Self { tolerance: self.tolerance / growth, ..*self }
    }
}
