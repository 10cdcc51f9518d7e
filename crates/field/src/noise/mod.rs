//! POV-Ray's noise and turbulence over batches of points.

mod lattice;
mod tables;

pub(crate) use tables::{cell_randoms, wave_sources};

use fearless_simd::prelude::*;
use kinora_base::{Column, Content, DVec3, Triple, Vec3s, vectorized};
use kinora_kernel::noise::Octave;
use lattice::add_octaves;
use std::cell::Cell;

/// The scene-wide choices that noise depends on.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct NoiseSettings {
    /// The `noise_generator`: 1, 2 or 3.
    pub generator: u8,
    /// How many waves `ripples` and `waves` add up.
    pub number_of_waves: u32,
}

impl Default for NoiseSettings {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self { generator: 2, number_of_waves: 10 }
    }
}

/// POV-Ray sums no more octaves than this.
const MAX_OCTAVES: usize = 10;

thread_local! {
    static EVALUATIONS: Cell<u64> = const { Cell::new(0) };
}

/// Returns how many times this thread has evaluated one octave of noise at one point.
pub fn noise_evaluations() -> u64 {
    EVALUATIONS.get()
}

fn count(points: &Vec3s, octaves: &[Octave]) {
    EVALUATIONS.set(EVALUATIONS.get() + (points.len() * octaves.len()) as u64);
}

fn scalar_sum(generator: u8, points: &Vec3s, octaves: &[Octave]) -> Column<f32> {
    count(points, octaves);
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
    count(points, octaves);
    let mut sums = [(); 3].map(|()| Column::zeros(points.len()));
    vectorized!(simd => add_octaves(simd, lattice::Vector, points, octaves, &mut sums));
    let [x, y, z] = sums;
    Triple::new(x, y, z)
}

/// Returns noise from 0 to 1. `generator` is 1 (or 0), 2 or 3.
pub fn noise(generator: u8, points: &Vec3s) -> Column<f32> {
    scalar_sum(generator, points, &[Octave::of_generator(generator)])
}

/// Returns three channels of noise around 0, which are the same for every generator.
pub fn vector_noise(points: &Vec3s) -> Triple<Column<f32>> {
    vector_sum(points, &[Octave::RAW])
}

pub(crate) fn granite(generator: u8, points: &Vec3s) -> Column<f32> {
    let plain = Octave::with_full_contrast(generator);
    let first = Octave { frequency: 4.0, bias: plain.bias - 0.5, absolute: true, limits: [0.0, 0.5], ..plain };
    scalar_sum(generator, points, &first.series::<6>(2.0, 0.5))
}

pub(crate) fn wrinkles(generator: u8, points: &Vec3s) -> Column<f32> {
    let first = Octave { limits: [0.0, 1.0], amplitude: 0.5, ..Octave::with_full_contrast(generator) };
    scalar_sum(generator, points, &first.series::<MAX_OCTAVES>(2.0, 0.5))
}

pub(crate) fn vector_wrinkles(points: &Vec3s) -> Triple<Column<f32>> {
    vector_sum(points, &Octave { absolute: true, ..Octave::RAW }.series::<MAX_OCTAVES>(2.0, 0.5))
}

/// Octaves of noise, and how far they move a point.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Turbulence {
    /// How far the noise moves a point along each axis.
    pub amount: DVec3,
    /// The number of octaves, which is clamped to 1 to 10.
    pub octaves: i32,
    /// Each octave's frequency over that of the one before.
    pub lambda: f32,
    /// Each octave's amplitude over that of the one before.
    pub omega: f32,
}

impl Default for Turbulence {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self { amount: DVec3::ZERO, octaves: 6, lambda: 2.0, omega: 0.5 }
    }
}

impl Turbulence {
    /// More octaves count as this many, as in POV-Ray.
    pub const MAX_OCTAVES: u32 = MAX_OCTAVES as u32;

    /// Tells whether the turbulence moves nothing.
    pub fn is_zero(&self) -> bool {
        self.amount == DVec3::ZERO
    }

    fn octave_count(&self) -> usize {
        self.octaves.clamp(1, MAX_OCTAVES as i32) as usize
    }

    /// Sums the octaves of [`noise`], without applying `amount`.
    pub fn scalar(&self, generator: u8, points: &Vec3s) -> Column<f32> {
        let mut octaves = Octave::with_full_contrast(generator).series::<MAX_OCTAVES>(self.lambda, self.omega);
        octaves[0].limits = [0.0, 1.0];
        scalar_sum(generator, points, &octaves[..self.octave_count()])
    }

    /// Sums the octaves of [`vector_noise`], without applying `amount`.
    pub fn vector(&self, points: &Vec3s) -> Triple<Column<f32>> {
        vector_sum(points, &Octave::RAW.series::<MAX_OCTAVES>(self.lambda, self.omega)[..self.octave_count()])
    }

    /// Moves each point by `amount` times [`Self::vector`].
    pub fn displace(&self, points: &mut Vec3s) {
        if self.is_zero() {
            return;
        }
        let noise = self.vector(points).into_array();
        for ((column, noise), amount) in points.as_mut().into_array().into_iter().zip(noise).zip(self.amount.to_array())
        {
            vectorized!(simd => for block in 0..noise.groups() {
                let (low, high) = noise.load(simd, block).widen();
                column.store(2 * block, column.load(simd, 2 * block) + low * amount);
                column.store(2 * block + 1, column.load(simd, 2 * block + 1) + high * amount);
            });
        }
    }
}
