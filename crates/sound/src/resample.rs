//! Converts a sound to the mix's rate, with a polyphase filter: a sinc in a Kaiser window.
//!
//! Each output is a fixed sum of the inputs around its own time. So the filter has no state, and delays nothing.

use crate::audio::Reader;
use crate::{RATE, Stereo};
use kinora_base::math;
use std::f64::consts::PI;
use std::ops::Range;

/// The filter's length, in samples of the lower of the two rates.
const LENGTH: f64 = 96.0;
/// The window's shape, which by Kaiser's formula keeps the stop band 90 dB down.
const BETA: f64 = 9.0;
/// Where the response is halved, as a share of the lower rate. At this length it falls from 0.44 to 0.5.
const CUTOFF: f64 = 0.47;
/// Rates with more phases than this are interpolated between this many.
const MAX_PHASES: u32 = 1024;
/// Sums are kept in this many lanes, so that they use SIMD and still have one order on every machine.
const LANES: usize = 8;

pub struct Resampler {
    rate: u32,
    phases: u32,
    /// The inputs that make one output.
    taps: usize,
    /// A row of `taps` weights for each phase, and a last row for the next sample's first phase.
    weights: Vec<f32>,
}

impl Resampler {
    /// Makes the filter for a sound of this rate.
    pub fn new(rate: u32) -> Self {
        let phases = (1..MAX_PHASES).find(|phases| (rate * phases).is_multiple_of(RATE)).unwrap_or(MAX_PHASES);
        let stretch = (f64::from(rate) / f64::from(RATE)).max(1.0);
        let taps = ((LENGTH * stretch) as usize).next_multiple_of(LANES);
        let half = (taps / 2) as f64;
        let response = |distance: f64| {
            let angle = 2.0 * PI * CUTOFF * distance / stretch;
            let sinc = if angle == 0.0 { 1.0 } else { math::sin(angle) / angle };
            sinc * bessel_i0(BETA * (1.0 - (distance / half) * (distance / half)).max(0.0).sqrt())
        };
        let row = |phase: u32| {
            let centre = half - 1.0 + f64::from(phase) / f64::from(phases);
            let row: Vec<_> = (0..taps).map(|tap| response(tap as f64 - centre)).collect();
            let sum: f64 = row.iter().sum();
            row.into_iter().map(move |weight| (weight / sum) as f32)
        };
        Self { rate, phases, taps, weights: (0..=phases).flat_map(row).collect() }
    }

    /// The sound's samples in a range that is counted at the mix's rate, from the sound's start.
    pub fn read(&self, reader: &mut Reader, range: Range<i64>) -> Vec<Stereo> {
        let (rate, mix_rate, half) = (i64::from(self.rate), i64::from(RATE), self.taps as i64 / 2);
        let first = range.start * rate / mix_rate;
        let input = reader.read(first + 1 - half..range.end * rate / mix_rate + half + 1);
        let channels = [0, 1].map(|channel| input.iter().map(|sample| sample[channel]).collect::<Vec<_>>());
        let output = |index: i64| {
            let start = (index * rate / mix_rate - first) as usize;
            let phase = index * rate % mix_rate * i64::from(self.phases);
            let (row, share) = ((phase / mix_rate) as usize, (phase % mix_rate) as f32 / RATE as f32);
            channels.each_ref().map(|channel| {
                let filter = |row: usize| dot(&self.weights[row * self.taps..][..self.taps], &channel[start..]);
                if share == 0.0 { filter(row) } else { filter(row) * (1.0 - share) + filter(row + 1) * share }
            })
        };
        range.map(output).collect()
    }
}

fn dot(weights: &[f32], samples: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (weights, samples) in weights.as_chunks::<LANES>().0.iter().zip(samples.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += weights[lane] * samples[lane];
        }
    }
    sums.iter().sum()
}

/// The modified Bessel function of the first kind and order 0, by its power series, for `x` up to [`BETA`].
fn bessel_i0(x: f64) -> f64 {
    (1..=24).rev().fold(1.0, |rest, k| 1.0 + rest * x * x / f64::from(4 * k * k))
}
