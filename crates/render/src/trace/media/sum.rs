//! The three ways of summing media over a part. They keep POV-Ray's biases, since scenes are tuned to them.
//!
//! Samples are laid out row by row: the first of every part, then the second of every part, and so on.

use super::parts::Part;
use super::sample::{Readings, Station};
use super::{Passage, SAMPLES_AT_ONCE, survival};
use crate::sampling::chi_squared;
use crate::trace::Walk;
use crate::trace::air::Purpose;
use kinora_base::{Column, Rgb, Rgbs, random};
use kinora_scene::caps;

#[derive(Clone, Copy)]
struct Reading {
    /// Of the part's length.
    fraction: f32,
    extinction: Rgb,
    radiance: Rgb,
}

/// Half of a stretch, in which the light changes too fast.
struct Half {
    part: u32,
    /// The place of its cell among the rows.
    cell: u32,
    /// The outer end and the middle of the stretch.
    ends: [Reading; 2],
}

impl Passage<'_> {
    /// A number in [0, 1) for one sample of a part.
    fn chance(&self, part: &Part, sample: u32) -> f32 {
        let seed = random::mix(self.segments.paths[part.slot as usize].seed, 0x3ed1_0000 + part.rank);
        random::unit(seed, sample)
    }

    /// In [−jitter/2, jitter/2).
    #[inline]
    fn jitter(&self, part: &Part, sample: u32) -> f32 {
        if self.sampling.jitter == 0.0 { 0.0 } else { self.sampling.jitter * (self.chance(part, sample) - 0.5) }
    }
}

impl Readings {
    #[inline(always)]
    fn get(&self, index: usize, fraction: f32) -> Reading {
        Reading { fraction, extinction: self.extinction.get(index), radiance: self.radiance.get(index) }
    }
}

impl Walk<'_> {
    /// Method 3. Returns each part's optical depth and the light that it adds.
    pub(super) fn sum_adaptively(&mut self, passage: &Passage, parts: &[Part]) -> (Rgbs, Rgbs) {
        let (count, cells) = (parts.len(), (passage.samples() / 2 + 1).max(2));
        // The cells leave out the far end of the part, yet count for all of it.
        let (rows, cell_width) = (2 * cells + 1, 1.0 / (cells + 1) as f32);
        let mut stations = Vec::with_capacity(rows as usize * count);
        for row in 0..rows {
            let fraction = |part| (0.5 * row as f32 + passage.jitter(part, row)) * cell_width;
            stations.extend(parts.iter().map(|part| part.station(fraction(part), row, rows)));
        }
        let readings = self.read_media(passage, &stations);
        let mut means = Readings {
            extinction: cell_means(&readings.extinction, count),
            radiance: cell_means(&readings.radiance, count),
        };
        if passage.purpose == Purpose::Sight {
            self.refine(passage, parts, &readings, cell_width, &mut means);
        }

        let steps: Vec<f32> = parts.iter().map(|part| part.length as f32 / cells as f32).collect();
        let mut depths = Rgbs::zeros(count);
        // Each cell's extinction gives way to the depth in front of it.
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
        (depths, sum_rows(&product(means.radiance, &survival(means.extinction)), &steps))
    }

    /// Corrects the cells' `means` by looking between readings that differ.
    fn refine(&mut self, passage: &Passage, parts: &[Part], first: &Readings, cell_width: f32, means: &mut Readings) {
        let halvings = passage.sampling.aa_level.saturating_sub(1).min(caps::MEDIA_AA_LEVEL - 1);
        let (count, rows) = (parts.len(), first.radiance.len() / parts.len());
        let differ =
            |part: usize, change: Rgb| change.abs().element_sum() * parts[part].length as f32 > passage.aa_threshold;
        let (cancel, mut halves) = (&self.tracer.cancel, Vec::new());
        let (lengths, mut changes) =
            (parts.iter().map(|part| part.length as f32).collect::<Vec<_>>(), vec![0.0; count]);
        for row in (0..rows - 1).filter(|_| halvings > 0) {
            changes.fill(0.0);
            for channel in first.radiance.slices().into_array() {
                let pairs = channel[row * count..].iter().zip(&channel[(row + 1) * count..]);
                changes.iter_mut().zip(pairs).for_each(|(change, (near, far))| *change += (near - far).abs());
            }
            let (outer, middle) = if row % 2 == 0 { (row, row + 1) } else { (row + 1, row) };
            for part in (0..count).filter(|&part| changes[part] * lengths[part] > passage.aa_threshold) {
                let reading = |row: usize| first.get(row * count + part, 0.5 * row as f32 * cell_width);
                let (part, cell) = (part as u32, (row / 2 * count + part) as u32);
                halves.push(Half { part, cell, ends: [reading(outer), reading(middle)] });
            }
        }
        for halving in 1..=halvings {
            let weight = 1.0 / (3 << halving) as f32;
            let fraction = |half: &Half| 0.5 * (half.ends[0].fraction + half.ends[1].fraction);
            let station = |half: &Half| {
                let (part, number) = (&parts[half.part as usize], fraction(half).to_bits());
                let shift = passage.jitter(part, number) * (half.ends[0].fraction - half.ends[1].fraction).abs();
                part.station(fraction(half) + shift, random::mix(number, 0), 0)
            };
            let mut finer = Vec::new();
            for halves in halves.chunks(SAMPLES_AT_ONCE).take_while(|_| !cancel.is_set()) {
                let found = self.read_media(passage, &halves.iter().map(station).collect::<Vec<Station>>());
                for (index, half) in halves.iter().enumerate() {
                    // The half was worth two of its outer end and one of the other; it becomes the mean of three.
                    let (middle, outer, cell) = (found.get(index, fraction(half)), half.ends[0], half.cell as usize);
                    let [extinction, radiance] = [&mut means.extinction, &mut means.radiance];
                    extinction.set(cell, extinction.get(cell) + (middle.extinction - outer.extinction) * weight);
                    radiance.set(cell, radiance.get(cell) + (middle.radiance - outer.radiance) * weight);
                    for end in half.ends.into_iter().filter(|_| halving < halvings) {
                        if differ(half.part as usize, end.radiance - middle.radiance) {
                            finer.push(Half { ends: [end, middle], ..*half });
                        }
                    }
                }
            }
            halves = finer;
        }
    }

    /// Methods 1 and 2. Returns each part's optical depth and the light that it adds.
    pub(super) fn sum_samples(&mut self, passage: &Passage, parts: &[Part]) -> (Rgbs, Rgbs) {
        let (count, rows) = (parts.len(), passage.samples());
        let fraction = |part: &Part, row: u32| match passage.sampling.method {
            2 if row < rows => (row as f32 + 0.5 + passage.jitter(part, row)) / rows as f32,
            _ => passage.chance(part, row),
        };
        let places = (0..rows).flat_map(|row| parts.iter().map(move |part| (part, row)));
        let first = self.read_dimmed(passage, places.map(|(part, row)| (part, row, fraction(part, row))).collect());
        let lengths: Vec<f32> = parts.iter().map(|part| part.length as f32).collect();
        let (mut depths, mut glows) = (sum_rows(&first.extinction, &lengths), sum_rows(&first.radiance, &lengths));
        let mut taken = vec![rows; count];

        let most = passage.sampling.max_samples.min(caps::MEDIA_STEPS);
        if passage.purpose == Purpose::Sight && most > rows {
            let squared_lengths: Vec<f32> = lengths.iter().map(|length| length * length).collect();
            let mut squares = sum_rows(&product(first.radiance.clone(), &first.radiance), &squared_lengths);
            let mut uneven: Vec<usize> = (0..count).collect();
            for row in rows..most {
                let limit = variance_limit(passage, row, most);
                uneven.retain(|&part| {
                    let mean = glows.get(part) / row as f32;
                    ((squares.get(part) / row as f32 - mean * mean) / row as f32).max_element() >= limit
                });
                if uneven.is_empty() || self.tracer.cancel.is_set() {
                    break;
                }
                let places = uneven.iter().map(|&part| (&parts[part], row, fraction(&parts[part], row)));
                let more = self.read_dimmed(passage, places.collect());
                for (index, &part) in uneven.iter().enumerate() {
                    let glow = more.radiance.get(index) * lengths[part];
                    depths.set(part, depths.get(part) + more.extinction.get(index) * lengths[part]);
                    glows.set(part, glows.get(part) + glow);
                    squares.set(part, squares.get(part) + glow * glow);
                    taken[part] += 1;
                }
            }
        }
        let mean = |sums: Rgbs| Rgbs::from_fn(count, |part| sums.get(part) / taken[part] as f32);
        (mean(depths), mean(glows))
    }

    /// Readings at fractions of parts, the radiance dimmed as if the extinction there held from the part's start.
    fn read_dimmed(&mut self, passage: &Passage, places: Vec<(&Part, u32, f32)>) -> Readings {
        let station = |&(part, row, fraction): &(&Part, u32, f32)| part.station(fraction, row, passage.samples());
        let Readings { extinction, radiance } =
            self.read_media(passage, &places.iter().map(station).collect::<Vec<_>>());
        let depth = |index: usize| extinction.get(index) * (places[index].0.length as f32 * places[index].2);
        let passing = survival(Rgbs::from_fn(radiance.len(), depth));
        Readings { radiance: product(radiance, &passing), extinction }
    }
}

fn variance_limit(passage: &Passage, taken: u32, most: u32) -> f32 {
    let quantile = |freedom: u32| chi_squared(freedom as usize, passage.sampling.confidence.into());
    passage.sampling.variance * (quantile(taken) / quantile(most - 1)) as f32
}

/// The mean of each three rows that share their first and last with the next three.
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

/// Each part's sum over the rows, times its factor.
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
