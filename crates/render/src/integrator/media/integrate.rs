//! The three methods of integrating media over an interval. They keep POV-Ray's biases, since scenes are tuned to them.
//!
//! Samples are laid out row by row: the first of every interval, then the second of every interval, and so on.

use super::intervals::Interval;
use super::sample::{MediumSamples, SamplePoint};
use super::{MediaQuery, SAMPLES_AT_ONCE, transmittances};
use crate::integrator::Wavefront;
use crate::sampling::chi_squared;
use kinora_base::{Column, Rgb, Rgbs, random};
use kinora_scene::caps;

#[derive(Clone, Copy)]
struct MediumSample {
    /// Where the sample lies, as a fraction of its interval's length.
    fraction: f32,
    extinction: Rgb,
    radiance: Rgb,
}

/// One half of a cell, or of a larger subcell, in which the light changes too fast.
struct Subcell {
    interval: u32,
    /// The index of the subcell's cell among the rows.
    cell: u32,
    /// The samples at the outer end and at the middle of what was halved.
    ends: [MediumSample; 2],
}

impl MediaQuery<'_> {
    /// Returns a random number in [0, 1) for one sample of an interval.
    fn random(&self, interval: &Interval, sample: u32) -> f32 {
        let seed = random::mix(self.segments.paths[interval.slot as usize].seed, 0x3ed1_0000 + interval.rank);
        random::unit(seed, sample)
    }

    /// Returns a sample's random shift, which lies in [−jitter/2, jitter/2).
    #[inline]
    fn jitter(&self, interval: &Interval, sample: u32) -> f32 {
        if self.sampling.jitter == 0.0 { 0.0 } else { self.sampling.jitter * (self.random(interval, sample) - 0.5) }
    }
}

impl MediumSamples {
    #[inline(always)]
    fn get(&self, index: usize, fraction: f32) -> MediumSample {
        MediumSample { fraction, extinction: self.extinction.get(index), radiance: self.radiance.get(index) }
    }
}

impl Wavefront<'_> {
    /// Integrates by method 3. Returns each interval's optical depth and the light that it adds.
    pub(super) fn integrate_adaptively(&mut self, query: &MediaQuery, intervals: &[Interval]) -> (Rgbs, Rgbs) {
        let (count, cells) = (intervals.len(), (query.samples() / 2 + 1).max(2));
        // The cells leave out the far end of the part, yet count for all of it.
        let (rows, cell_width) = (2 * cells + 1, 1.0 / (cells + 1) as f32);
        let mut sample_points = Vec::with_capacity(rows as usize * count);
        for row in 0..rows {
            let fraction = |interval| (0.5 * row as f32 + query.jitter(interval, row)) * cell_width;
            sample_points.extend(intervals.iter().map(|interval| interval.sample_point(fraction(interval), row, rows)));
        }
        let samples = self.sample_media(query, &sample_points);
        let mut means = MediumSamples {
            extinction: cell_means(&samples.extinction, count),
            radiance: cell_means(&samples.radiance, count),
        };
        if query.segments.carry_radiance() {
            self.refine(query, intervals, &samples, cell_width, &mut means);
        }

        let steps: Vec<f32> = intervals.iter().map(|interval| interval.length as f32 / cells as f32).collect();
        let mut depths = Rgbs::zeros(count);
        // Each cell's extinction is replaced by the optical depth in front of it.
        depths.as_mut().zip(means.extinction.as_mut(), |depths, cells| {
            for row in cells.chunks_mut(count) {
                for ((depth, cell), step) in depths.iter_mut().zip(row).zip(&steps) {
                    (*cell, *depth) = (*depth, *depth + *cell * step);
                }
            }
        });
        if means.radiance.is_empty() {
            return (depths, Rgbs::zeros(count));
        }
        (depths, sum_rows(&product(means.radiance, &transmittances(means.extinction)), &steps))
    }

    /// Corrects the cells' `means` by sampling between samples that differ.
    fn refine(
        &mut self,
        query: &MediaQuery,
        intervals: &[Interval],
        first: &MediumSamples,
        cell_width: f32,
        means: &mut MediumSamples,
    ) {
        let halvings = query.sampling.aa_level.saturating_sub(1).min(caps::MEDIA_AA_LEVEL - 1);
        let (count, rows) = (intervals.len(), first.radiance.len() / intervals.len());
        let lengths: Vec<f32> = intervals.iter().map(|interval| interval.length as f32).collect();
        let differ = |interval: usize, change: Rgb| change.abs().element_sum() * lengths[interval] > query.aa_threshold;
        let (cancel, mut subcells, mut changes) = (&self.integrator.cancel, Vec::new(), vec![0.0; count]);
        for row in (0..rows - 1).filter(|_| halvings > 0) {
            changes.fill(0.0);
            for channel in first.radiance.slices().into_array() {
                let pairs = channel[row * count..].iter().zip(&channel[(row + 1) * count..]);
                changes.iter_mut().zip(pairs).for_each(|(change, (near, far))| *change += (near - far).abs());
            }
            let (outer, middle) = if row % 2 == 0 { (row, row + 1) } else { (row + 1, row) };
            for interval in (0..count).filter(|&interval| changes[interval] * lengths[interval] > query.aa_threshold) {
                let sample = |row: usize| first.get(row * count + interval, 0.5 * row as f32 * cell_width);
                let (interval, cell) = (interval as u32, (row / 2 * count + interval) as u32);
                subcells.push(Subcell { interval, cell, ends: [sample(outer), sample(middle)] });
            }
        }
        for halving in 1..=halvings {
            let weight = 1.0 / (3 << halving) as f32;
            let fraction = |subcell: &Subcell| 0.5 * (subcell.ends[0].fraction + subcell.ends[1].fraction);
            let sample_point = |subcell: &Subcell| {
                let (interval, number) = (&intervals[subcell.interval as usize], fraction(subcell).to_bits());
                let width = (subcell.ends[0].fraction - subcell.ends[1].fraction).abs();
                let jittered = fraction(subcell) + query.jitter(interval, number) * width;
                interval.sample_point(jittered, random::mix(number, 0), 0)
            };
            let mut finer = Vec::new();
            for subcells in subcells.chunks(SAMPLES_AT_ONCE).take_while(|_| !cancel.is_set()) {
                let found = self.sample_media(query, &subcells.iter().map(sample_point).collect::<Vec<SamplePoint>>());
                for (index, subcell) in subcells.iter().enumerate() {
                    // The subcell counted its outer end twice and its other end once. It now takes the mean of three
                    // samples.
                    let (middle, outer, cell) =
                        (found.get(index, fraction(subcell)), subcell.ends[0], subcell.cell as usize);
                    let [extinction, radiance] = [&mut means.extinction, &mut means.radiance];
                    extinction.set(cell, extinction.get(cell) + (middle.extinction - outer.extinction) * weight);
                    radiance.set(cell, radiance.get(cell) + (middle.radiance - outer.radiance) * weight);
                    for end in subcell.ends.into_iter().filter(|_| halving < halvings) {
                        if differ(subcell.interval as usize, end.radiance - middle.radiance) {
                            finer.push(Subcell { ends: [end, middle], ..*subcell });
                        }
                    }
                }
            }
            subcells = finer;
        }
    }

    /// Integrates by method 1 or 2. Returns each interval's optical depth and the light that it adds.
    pub(super) fn integrate_samples(&mut self, query: &MediaQuery, intervals: &[Interval]) -> (Rgbs, Rgbs) {
        let (count, rows) = (intervals.len(), query.samples());
        let entries = (0..rows).flat_map(|row| intervals.iter().map(move |interval| (interval, row)));
        let first = self.sample_attenuated(query, entries.collect());
        let lengths: Vec<f32> = intervals.iter().map(|interval| interval.length as f32).collect();
        let (mut depths, mut emitted) = (sum_rows(&first.extinction, &lengths), sum_rows(&first.radiance, &lengths));
        let mut taken = vec![rows; count];

        let most = query.sampling.max_samples.min(caps::MEDIA_STEPS);
        if query.segments.carry_radiance() && most > rows {
            let squared_lengths: Vec<f32> = lengths.iter().map(|length| length * length).collect();
            let mut squares = sum_rows(&product(first.radiance.clone(), &first.radiance), &squared_lengths);
            let mut uneven: Vec<usize> = (0..count).collect();
            for row in rows..most {
                let limit = variance_limit(query, row, most);
                uneven.retain(|&interval| {
                    let mean = emitted.get(interval) / row as f32;
                    ((squares.get(interval) / row as f32 - mean * mean) / row as f32).max_element() >= limit
                });
                if uneven.is_empty() || self.integrator.cancel.is_set() {
                    break;
                }
                let more = self.sample_attenuated(query, uneven.iter().map(|&at| (&intervals[at], row)).collect());
                for (index, &interval) in uneven.iter().enumerate() {
                    let added = more.radiance.get(index) * lengths[interval];
                    depths.set(interval, depths.get(interval) + more.extinction.get(index) * lengths[interval]);
                    emitted.set(interval, emitted.get(interval) + added);
                    squares.set(interval, squares.get(interval) + added * added);
                    taken[interval] += 1;
                }
            }
        }
        let mean = |sums: Rgbs| Rgbs::from_fn(count, |interval| sums.get(interval) / taken[interval] as f32);
        (mean(depths), mean(emitted))
    }

    /// Takes one row's sample of each interval. The radiance is dimmed as if the extinction there held from the
    /// interval's start.
    fn sample_attenuated(&mut self, query: &MediaQuery, entries: Vec<(&Interval, u32)>) -> MediumSamples {
        let rows = query.samples();
        let fraction = |&(interval, row): &(&Interval, u32)| match query.sampling.method {
            2 if row < rows => (row as f32 + 0.5 + query.jitter(interval, row)) / rows as f32,
            _ => query.random(interval, row),
        };
        let fractions: Vec<f32> = entries.iter().map(fraction).collect();
        let points = entries.iter().zip(&fractions).map(|(&(interval, row), &at)| interval.sample_point(at, row, rows));
        let MediumSamples { extinction, radiance } = self.sample_media(query, &points.collect::<Vec<_>>());
        let depth = |index: usize| extinction.get(index) * (entries[index].0.length as f32 * fractions[index]);
        let transmittance = transmittances(Rgbs::from_fn(radiance.len(), depth));
        MediumSamples { radiance: product(radiance, &transmittance), extinction }
    }
}

fn variance_limit(query: &MediaQuery, taken: u32, most: u32) -> f32 {
    let quantile = |freedom: u32| chi_squared(freedom as usize, query.sampling.confidence.into());
    query.sampling.variance * (quantile(taken) / quantile(most - 1)) as f32
}

/// Returns the mean of each three rows that share their first and last with the next three.
fn cell_means(rows: &Rgbs, count: usize) -> Rgbs {
    rows.as_ref().map(|rows| {
        let mut means = Column::zeros(rows.len() / count / 2 * count);
        for (cell, means) in means.chunks_mut(count).enumerate() {
            let [start, middle, end] = [0, 1, 2].map(|row| &rows[(2 * cell + row) * count..][..count]);
            for (mean, ((start, middle), end)) in means.iter_mut().zip(start.iter().zip(middle).zip(end)) {
                *mean = (start + middle + end) * (1.0 / 3.0);
            }
        }
        means
    })
}

/// Returns each interval's sum over the rows, times its factor.
fn sum_rows(rows: &Rgbs, factors: &[f32]) -> Rgbs {
    rows.as_ref().map(|rows| {
        let mut sums = Column::zeros(factors.len());
        for row in rows.chunks(factors.len()) {
            sums.iter_mut().zip(row).zip(factors).for_each(|((sum, value), factor)| *sum += value * factor);
        }
        sums
    })
}

fn product(mut values: Rgbs, factors: &Rgbs) -> Rgbs {
    values.as_mut().zip(factors.as_ref(), |values, factors| {
        values.iter_mut().zip(factors.iter()).for_each(|(value, factor)| *value *= factor);
    });
    values
}
