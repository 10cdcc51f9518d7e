//! The time at which a frame is evaluated: the film's clock, and that of the shot that plays.

use kinora_base::{Content, Digest};
use kinora_motion::retime::Frames;

/// A frame's values of the built-in variables of the same names. The default is a still.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock {
    /// The time.
    pub clock: f64,
    /// How far the clock moves from one frame to the next.
    pub clock_delta: f64,
    /// Whether the job has given a clock.
    pub clock_on: bool,
    /// The frame's number.
    pub frame_number: i64,
    /// The clock's first value.
    pub initial_clock: f64,
    /// The clock's last value.
    pub final_clock: f64,
    /// The first frame's number.
    pub initial_frame: i64,
    /// The number of the frame at which the clock ends.
    pub final_frame: i64,
    /// Frames a second, for effects that are timed in seconds. 25 is taken if it is 0.
    pub frame_rate: f64,
    /// How far an open shutter has taken `clock` from the frame's own. What is held for whole frames leaves it out.
    pub drift: f64,
    /// What the clock counts.
    pub kind: ClockKind,
    /// The shot that plays. The other fields hold outside it.
    pub shot: Option<ShotClock>,
}

/// What a clock counts, which decides what a share of the film is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClockKind {
    /// The scene has said nothing, so the film is taken to last from 0 to 1.
    #[default]
    Plain,
    /// The scene has given the clock's range.
    Range,
    /// The clock counts seconds from 0.
    Seconds,
}

/// Which shot plays, and the variables that differ inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShotClock {
    /// The shot's place in the film's list, from 0.
    pub index: usize,
    pub(crate) name: Digest,
    /// `clock`, its drift, `clock_delta`, `initial_clock` and `final_clock`.
    clocks: [f64; 5],
    /// `frame_number` and `final_frame`.
    frames: [i64; 2],
    kind: ClockKind,
}

impl ShotClock {
    /// Lets the shot at `index` play on its `own` clock, whose frames count from 1.
    pub fn new(index: usize, name: &str, own: &Clock) -> Self {
        Self::named_by(index, name.digest(), own)
    }

    fn named_by(index: usize, name: Digest, own: &Clock) -> Self {
        let clocks = [own.clock, own.drift, own.clock_delta, own.initial_clock, own.final_clock];
        Self { index, name, clocks, frames: [own.frame_number, own.final_frame], kind: own.kind }
    }
}

impl Clock {
    /// The frames a second of a film that states no rate.
    pub const DEFAULT_FRAME_RATE: f64 = 25.0;

    /// The variables as the shot that plays sees them. With no shot, they are the film's.
    pub fn in_shot(&self) -> Self {
        let Some(ShotClock { clocks, frames: [frame_number, final_frame], kind, .. }) = self.shot else { return *self };
        let [clock, drift, clock_delta, initial_clock, final_clock] = clocks;
        Self {
            clock,
            drift,
            clock_delta,
            initial_clock,
            final_clock,
            frame_number,
            initial_frame: 1,
            final_frame,
            kind,
            shot: None,
            ..*self
        }
    }

    /// Whether the shot is playing on past its end, under the next one's transition.
    pub fn is_outgoing(&self) -> bool {
        self.shot.is_some_and(|ShotClock { frames: [number, last], .. }| number > last)
    }

    /// This moment of an open shutter, with its drift from the frame's `own` moment.
    pub fn drifting_from(self, own: &Self) -> Self {
        let shot = Self { drift: self.in_shot().clock - own.in_shot().clock, ..self.in_shot() };
        Self { drift: self.clock - own.clock, ..self.with_shot_at(&shot) }
    }

    fn with_shot_at(self, own: &Self) -> Self {
        Self { shot: self.shot.map(|shot| ShotClock::named_by(shot.index, shot.name, own)), ..self }
    }

    /// The clocks of the frames. `clock_delta` has too few digits for their step.
    pub(crate) fn frames(&self) -> Frames {
        let (ends, steps) = ([self.initial_clock, self.final_clock], (self.final_frame - self.initial_frame) as f64);
        match self.kind {
            ClockKind::Plain => Frames::between(ends, steps),
            ClockKind::Range => Frames::between(ends, steps).spanning(ends),
            ClockKind::Seconds => Frames::in_seconds(self.frame_rate).spanning(ends),
        }
    }

    /// The same frame at another time, which is a clock, its drift and a frame number on the shot's clock or on the
    /// film's. The other of those two moves by as many frames.
    pub(crate) fn at_time(self, [clock, drift, frame_number]: [f64; 3], is_in_shot: bool) -> Self {
        let (given, other) = if is_in_shot { (self.in_shot(), self) } else { (self, self.in_shot()) };
        let (step, frames) = (given.frames().step, other.frames());
        let ratio = if step == 0.0 { 0.0 } else { frames.step / step };
        let other = Self {
            clock: frames.snapped(other.clock + (clock - given.clock) * ratio),
            drift: drift * ratio,
            frame_number: other.frame_number.saturating_add((frame_number - given.frame_number as f64) as i64),
            ..other
        };
        let given = Self { clock, drift, frame_number: frame_number as i64, ..given };
        if is_in_shot { other.with_shot_at(&given) } else { given.with_shot_at(&other) }
    }
}
