//! POV-Ray's noise and turbulence over batches of points.

mod lattice;
mod tables;

pub(crate) use tables::{cell_draws, wave_sources};

use fearless_simd::prelude::*;
use kinora_base::{Column, Content, DVec3, Triple, Vec3s, vectorized};
use lattice::{Octave, add_octaves};

/// The scene-wide choices that noise depends on.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct NoiseSettings {
    pub generator: u8,
    pub number_of_waves: u32,
}

impl Default for NoiseSettings {
    fn default() -> Self {
        Self { generator: 2, number_of_waves: 10 }
    }
}

const MOST_OCTAVES: usize = 10;

impl Octave {
    const RAW: Self = Self { scale: 1.0, gain: 1.0, bias: 0.0, fold: false, limits: [f32::MIN, f32::MAX], weight: 1.0 };

    /// A generator's noise, which lies in [0, 1].
    fn of(generator: u8) -> Self {
        let (gain, bias) = match generator {
            0 | 1 => (1.0, 0.5),
            2 => (0.489_855_83, 1.052_42 * 0.489_855_83),
            _ => (0.5 * 1.59, 0.5 * 0.985),
        };
        Self { gain, bias, limits: [0.0, 1.0], ..Self::RAW }
    }

    /// The later generators have less contrast than the first, which patterns made for that one make up for.
    fn stretched(generator: u8) -> Self {
        let plain = Self::of(generator);
        if generator < 2 {
            return plain;
        }
        Self { gain: 2.0 * plain.gain, bias: 2.0 * plain.bias - 0.5, limits: [-0.5, 1.5], ..plain }
    }

    /// This octave and those after it.
    fn series(self, lambda: f32, omega: f32) -> [Self; MOST_OCTAVES] {
        let mut octaves = [self; MOST_OCTAVES];
        for index in 1..MOST_OCTAVES {
            octaves[index].scale = octaves[index - 1].scale * f64::from(lambda);
            octaves[index].weight = octaves[index - 1].weight * omega;
        }
        octaves
    }
}

fn scalar_sum(generator: u8, points: &Vec3s, octaves: &[Octave]) -> Column<f32> {
    let mut sum = Column::zeros(points.len());
    let sums = std::slice::from_mut(&mut sum);
    if generator < 3 {
        vectorized!(simd => add_octaves(simd, lattice::Scalar, points, octaves, sums));
    } else {
        vectorized!(simd => add_octaves(simd, &*tables::PERLIN, points, octaves, sums));
    }
    sum
}

fn vector_sum(points: &Vec3s, octaves: &[Octave]) -> Triple<Column<f32>> {
    let mut sums = [(); 3].map(|()| Column::zeros(points.len()));
    vectorized!(simd => add_octaves(simd, lattice::Vector, points, octaves, &mut sums));
    let [x, y, z] = sums;
    Triple::new(x, y, z)
}

/// Noise in [0, 1]. `generator` is 1 (or 0), 2 or 3.
pub fn noise(generator: u8, points: &Vec3s) -> Column<f32> {
    scalar_sum(generator, points, &[Octave::of(generator)])
}

/// Three channels of noise around 0, the same for every generator.
pub fn vector_noise(points: &Vec3s) -> Triple<Column<f32>> {
    vector_sum(points, &[Octave::RAW])
}

pub(crate) fn granite(generator: u8, points: &Vec3s) -> Column<f32> {
    let stretched = Octave::stretched(generator);
    let first = Octave { scale: 4.0, bias: stretched.bias - 0.5, fold: true, limits: [0.0, 0.5], ..stretched };
    scalar_sum(generator, points, &first.series(2.0, 0.5)[..6])
}

pub(crate) fn wrinkles(generator: u8, points: &Vec3s) -> Column<f32> {
    let first = Octave { limits: [0.0, 1.0], weight: 0.5, ..Octave::stretched(generator) };
    scalar_sum(generator, points, &first.series(2.0, 0.5))
}

pub(crate) fn vector_wrinkles(points: &Vec3s) -> Triple<Column<f32>> {
    vector_sum(points, &Octave { fold: true, ..Octave::RAW }.series(2.0, 0.5))
}

/// Octaves of noise, and how far they push a point.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Turbulence {
    /// Zero means no turbulence.
    pub amount: DVec3,
    /// Taken as 1 to 10.
    pub octaves: i32,
    pub lambda: f32,
    pub omega: f32,
}

impl Default for Turbulence {
    fn default() -> Self {
        Self { amount: DVec3::ZERO, octaves: 6, lambda: 2.0, omega: 0.5 }
    }
}

impl Turbulence {
    pub fn is_still(&self) -> bool {
        self.amount == DVec3::ZERO
    }

    fn octave_count(&self) -> usize {
        self.octaves.clamp(1, MOST_OCTAVES as i32) as usize
    }

    /// The sum of octaves of [`noise`]. Does not use `amount`.
    pub fn scalar(&self, generator: u8, points: &Vec3s) -> Column<f32> {
        let mut octaves = Octave::stretched(generator).series(self.lambda, self.omega);
        octaves[0].limits = [0.0, 1.0];
        scalar_sum(generator, points, &octaves[..self.octave_count()])
    }

    /// The sum of octaves of [`vector_noise`]. Does not use `amount`.
    pub fn vector(&self, points: &Vec3s) -> Triple<Column<f32>> {
        vector_sum(points, &Octave::RAW.series(self.lambda, self.omega)[..self.octave_count()])
    }

    /// Moves each point by `amount` times [`Self::vector`].
    pub fn displace(&self, points: &mut Vec3s) {
        if self.is_still() {
            return;
        }
        let pushes = self.vector(points).into_array();
        for ((column, push), amount) in points.as_mut().into_array().into_iter().zip(pushes).zip(self.amount.to_array())
        {
            vectorized!(simd => for block in 0..push.groups() {
                let (low, high) = push.load(simd, block).widen();
                column.store(2 * block, column.load(simd, 2 * block) + low * amount);
                column.store(2 * block + 1, column.load(simd, 2 * block + 1) + high * amount);
            });
        }
    }
}
