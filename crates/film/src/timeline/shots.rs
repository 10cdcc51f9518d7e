//! Shots on the timeline: which one plays in a frame, and with which clocks.
//!
//! Each shot is rounded to whole frames by itself and has a timeline of its own, so its pictures never depend on where
//! it starts.

use super::Timeline;
use crate::{Blend, Result, refuse};
use kinora_lang::{Clock, ClockLine, Limits, Shot, ShotClock, TransitionKind, did_you_mean};
use std::ops::RangeInclusive;

/// A time that lies within this part of a frame from a frame's own is that frame's time.
pub(super) const FRAME_TOLERANCE: f64 = 1e-6;

/// A shot, and the frames of the film in which it plays.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedShot {
    /// What the shot's header says, and where that stands.
    pub shot: Shot,
    /// The film's number for the shot's first frame.
    first: u32,
    /// The shot's own frames, from 1, and its own clock.
    timeline: Timeline,
}

impl PlacedShot {
    /// The film's numbers for the shot's frames.
    pub fn frames(&self) -> RangeInclusive<u32> {
        self.first..=self.first + self.timeline.last - 1
    }

    /// The time in the movie at which the shot starts, in seconds.
    pub fn start(&self) -> f64 {
        f64::from(self.first - 1) / self.timeline.frame_rate
    }

    /// How long the shot lasts in the movie, which is a whole number of frames, in seconds.
    pub fn seconds(&self) -> f64 {
        f64::from(self.timeline.last) / self.timeline.frame_rate
    }

    /// The number of the shot's frames that its transition fills.
    pub fn transition_frames(&self) -> u32 {
        let frames = self.shot.transition.map_or(0.0, |transition| transition.seconds * self.timeline.frame_rate);
        ((frames - FRAME_TOLERANCE).ceil() as u32).min(self.timeline.last)
    }
}

impl Timeline {
    /// Makes the film in which these shots play one after another. It refuses one past the limits.
    pub fn of_shots(shots: Vec<Shot>, frame_rate: Option<f64>, cyclic: bool, limits: &Limits) -> Result<Self> {
        let frame_rate = Self::checked_rate(frame_rate)?;
        let frames_of = |shot: &Shot| (shot.seconds * frame_rate).round().max(1.0);
        Self::check_length(shots.iter().map(frames_of).sum(), limits)?;
        let mut frames = 0;
        let place = |shot: Shot| {
            let line = shot.clock.map_or(ClockLine::Seconds, ClockLine::Range);
            let timeline = Self::film(frames_of(&shot) / frame_rate, frame_rate, false).with_clock(Some(line));
            let first = frames + 1;
            frames += timeline.last;
            PlacedShot { shot, first, timeline }
        };
        let shots = shots.into_iter().map(place).collect();
        let film = Self::film(f64::from(frames) / frame_rate, frame_rate, cyclic);
        Ok(Self { shots, ..film.with_clock(Some(ClockLine::Seconds)) })
    }

    /// The shots in the order in which they play. A film may have none.
    pub fn shots(&self) -> &[PlacedShot] {
        &self.shots
    }

    /// The index of the shot that a frame belongs to, if the film has shots.
    pub fn shot_index(&self, number: u32) -> Option<usize> {
        (!self.shots.is_empty()).then(|| self.shots.partition_point(|shot| shot.first <= number).saturating_sub(1))
    }

    /// Finds a shot by its name, or refuses with the names that there are.
    pub fn shot_named(&self, name: &str) -> Result<&PlacedShot> {
        const MAX_LISTED: usize = 12;
        if let Some(shot) = self.shots.iter().find(|placed| placed.shot.name == name) {
            return Ok(shot);
        } else if self.shots.is_empty() {
            refuse!("there is no shot \"{name}\", since the scene has no #shot");
        }
        let names = || self.shots.iter().map(|placed| &*placed.shot.name);
        let advice = did_you_mean(name, names()).unwrap_or_else(|| {
            let listed = Vec::from_iter(names().take(MAX_LISTED).map(|name| format!("\"{name}\""))).join(", ");
            format!("the shots are {listed}{}", if self.shots.len() > MAX_LISTED { " and more" } else { "" })
        });
        refuse!("there is no shot \"{name}\"\n{advice}")
    }

    /// How a frame mixes the shot before into its own, if it lies in a transition.
    pub fn blend(&self, number: u32, offset: f64) -> Option<Blend> {
        let index = self.transition_into(number)?;
        let (shot, transition) = (&self.shots[index], self.shots[index].shot.transition?);
        let progress = (f64::from(number - shot.first) + offset) / (transition.seconds * self.frame_rate);
        // A film opens from black, so it has no use for the first half of a fade.
        let is_fade_in = transition.kind == TransitionKind::Fade && self.shot_before(index).is_none();
        let kind = if is_fade_in { TransitionKind::Dissolve } else { transition.kind };
        Some(Blend { kind, progress: progress.clamp(0.0, 1.0) as f32 })
    }

    /// The clocks of the shot before, which plays on past its end while a transition lasts.
    pub fn outgoing_clock(&self, number: u32, offset: f64) -> Option<Clock> {
        let index = self.transition_into(number)?;
        let before = self.shot_before(index)?;
        let own_number = self.shots[before].timeline.last + 1 + (number - self.shots[index].first);
        Some(self.clock_with_shot(number, offset, before, own_number))
    }

    /// The clocks of all that plays in a frame, in the order of evaluation: any outgoing shot, and then its own.
    pub fn clocks(&self, number: u32) -> impl Iterator<Item = Clock> + use<> {
        self.outgoing_clock(number, 0.0).into_iter().chain([self.clock(number, 0.0)])
    }

    /// The index of the shot that plays on under a shot's transition. In a loop, the last one leads into the first.
    pub fn shot_before(&self, index: usize) -> Option<usize> {
        index.checked_sub(1).or(self.shots.len().checked_sub(1).filter(|_| self.cyclic))
    }

    /// The clocks of the shot at `index`, which a frame belongs to. An offset never leads back across the cut.
    pub(super) fn clock_in_shot(&self, number: u32, offset: f64, index: usize) -> Clock {
        let shot = &self.shots[index];
        let own_number = number.saturating_sub(shot.first) + 1;
        let before = f64::from(own_number - 1);
        let after =
            if shot.timeline.is_in_seconds() { f64::INFINITY } else { (shot.timeline.steps() - before).max(0.0) };
        self.clock_with_shot(number, offset.clamp(-before, after), index, own_number)
    }

    fn clock_with_shot(&self, number: u32, offset: f64, index: usize, own_number: u32) -> Clock {
        let PlacedShot { shot, timeline, .. } = &self.shots[index];
        let own = timeline.clock_at(own_number, f64::from(own_number - 1) + offset);
        let shot = ShotClock::new(index, &shot.name, &own);
        Clock { shot: Some(shot), ..self.clock_at(number, f64::from(number) - 1.0 + offset) }
    }

    /// The index of the shot whose transition a frame lies in.
    fn transition_into(&self, number: u32) -> Option<usize> {
        let is_within = |shot: &PlacedShot| (shot.first..shot.first + shot.transition_frames()).contains(&number);
        self.shot_index(number).filter(|&index| is_within(&self.shots[index]))
    }
}
