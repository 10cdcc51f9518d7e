//! A part of a sound, placed on the film's clock.

use crate::{Audio, Peak, RATE, sample_at};
use kinora_base::{Content, math};
use std::ops::Range;

/// A part of a sound, placed on the film's clock. Times are in seconds, and are rounded to the mix's samples.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Clip {
    /// The file.
    pub audio: Audio,
    /// When the clip starts. It may be negative.
    pub at: f64,
    /// How much of the file's start is left out.
    pub skip: f64,
    /// How long the clip lasts at most. Without one, it plays to the end of the file.
    pub length: Option<f64>,
    /// The change of level, in decibels.
    pub gain: f64,
    /// How long the amplitude takes to rise from silence at the start, in a straight line.
    pub fade_in: f64,
    /// How long the amplitude takes to fall to silence at the end, in a straight line.
    pub fade_out: f64,
    /// The music's beats, which change nothing that is heard.
    #[content(skip)]
    pub tempo: Option<Tempo>,
}

/// Evenly spaced beats. They belong to the file, so they stay on the music when the clip is moved or trimmed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tempo {
    /// The number of beats in a minute.
    pub beats_a_minute: f64,
    /// The time of the first beat, in seconds from the start of the file.
    pub first_beat: f64,
}

impl Clip {
    /// Makes a clip of a whole file, from the start of the film.
    pub fn new(audio: Audio) -> Self {
        Self { audio, at: 0.0, skip: 0.0, length: None, gain: 0.0, fade_in: 0.0, fade_out: 0.0, tempo: None }
    }

    /// The samples of the mix in which the clip sounds.
    pub fn samples(&self) -> Range<i64> {
        let file_length = (self.audio.length() as u64 * u64::from(RATE)).div_ceil(self.audio.rate().into()) as i64;
        let length = (file_length - self.skipped()).min(self.length.map_or(i64::MAX, sample_at)).max(0);
        sample_at(self.at)..sample_at(self.at) + length
    }

    /// The times between which the clip sounds.
    pub fn seconds(&self) -> Range<f64> {
        let Range { start, end } = self.samples();
        start as f64 / f64::from(RATE)..end as f64 / f64::from(RATE)
    }

    /// The clip's waveform as it is heard, in `columns` equal steps through a range of the film's seconds.
    pub fn peaks(&self, seconds: Range<f64>, columns: usize) -> Vec<Peak> {
        let (heard, envelope, file_start) = (self.seconds(), self.envelope(), self.at - self.skip);
        let edge = |column: usize| seconds.start + (seconds.end - seconds.start) * column as f64 / columns as f64;
        let peak = |column| {
            let (start, end) = (edge(column).max(heard.start), edge(column + 1).min(heard.end));
            let level = if start < end { envelope(sample_at(start.midpoint(end))) } else { 0.0 };
            self.audio.peak(start - file_start..end - file_start).map(|extreme| extreme * level)
        };
        (0..columns).map(peak).collect()
    }

    /// The times on the film's clock of the beats that are heard within a range of it.
    pub fn beats(&self, seconds: Range<f64>) -> impl Iterator<Item = f64> + use<> {
        /// A beat on the range's edge counts as inside at its start and outside at its end, despite rounding.
        const SLACK: f64 = 0.5 / RATE as f64;
        let (heard, file_start) = (self.seconds(), self.at - self.skip);
        let edges = [seconds.start.max(heard.start), seconds.end.min(heard.end)];
        self.tempo.into_iter().flat_map(move |tempo| {
            let (first, period) = (file_start + tempo.first_beat, 60.0 / tempo.beats_a_minute);
            let [start, end] = edges.map(|edge| ((edge - SLACK - first) / period).ceil() as u64);
            (start..end).map(move |beat| first + beat as f64 * period)
        })
    }

    /// The samples at the start of the file that are left out, counted at the mix's rate.
    pub(crate) fn skipped(&self) -> i64 {
        sample_at(self.skip).max(0)
    }

    /// Gives the factor that the gain and the fades make at a sample of the mix.
    pub(crate) fn envelope(&self) -> impl Fn(i64) -> f32 {
        let (heard, gain) = (self.samples(), math::pow(10.0, self.gain / 20.0));
        let (rise, fall) = (sample_at(self.fade_in), sample_at(self.fade_out));
        let ramp = |distance: i64, length: i64| if distance < length { distance as f64 / length as f64 } else { 1.0 };
        move |sample| (gain * ramp(sample - heard.start, rise) * ramp(heard.end - sample, fall)) as f32
    }
}
