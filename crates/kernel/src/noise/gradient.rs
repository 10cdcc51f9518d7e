//! Gradient noise, and the octaves that fractal noise sums.
//!
//! Each corner of a cell has four coefficients: twice its value, and its gradient. The noise is the sum over the
//! corners of (value + gradient · offset from the corner), each weighted by the product of three smoothsteps.

use crate::Single;
use crate::math::smoothstep;
use std::ops::{Add, Mul};

/// The weights of a cell's corners, factored: four rows for the edges along z, then two for the ends of those edges.
/// Each row has a factor for each of the four coefficients.
pub type Weights<R> = [[R; 4]; 6];

/// Returns the weights at a place within the unit cell.
#[inline(always)]
pub fn corner_weights<R: Single>([x, y, z]: [R; 3]) -> Weights<R> {
    /// Returns the weight of each end of an axis, with the offset from that end.
    #[inline(always)]
    fn ends<R: Single>(t: R) -> [(R, R); 2] {
        let far = smoothstep(t);
        [(1.0 - far, t), (far, t - 1.0)]
    }
    let mut weights = [[x; 4]; 6];
    let (along_x, along_y) = (ends(x), ends(y));
    for edge in 0..4 {
        let ((weight_x, offset_x), (weight_y, offset_y)) = (along_x[edge / 2], along_y[edge % 2]);
        let weight = weight_x * weight_y;
        weights[edge] = [weight, weight * offset_x, weight * offset_y, weight];
    }
    let [(near, near_offset), (far, far_offset)] = ends(z);
    weights[4] = [near * 0.5, near, near, near * near_offset];
    weights[5] = [far * 0.5, far, far, far * far_offset];
    weights
}

/// Sums a coefficient over the eight corners, in which z changes fastest, given its factor in each row of [`Weights`].
/// A `V` may hold one coefficient for many points, or many coefficients for one.
#[inline(always)]
pub fn blend<V: Copy + Add<Output = V> + Mul<Output = V>>(
    corner: impl Fn(usize) -> V,
    factor: impl Fn(usize) -> V,
) -> V {
    let edges = [factor(0), factor(1), factor(2), factor(3)];
    let near = (corner(0) * edges[0] + corner(2) * edges[1]) + (corner(4) * edges[2] + corner(6) * edges[3]);
    let far = (corner(1) * edges[0] + corner(3) * edges[1]) + (corner(5) * edges[2] + corner(7) * edges[3]);
    near * factor(4) + far * factor(5)
}

/// Returns the noise in a cell, given `coefficient(corner, index)`.
#[inline(always)]
pub fn gradient_noise<R: Single>(coefficient: impl Fn(usize, usize) -> f32, weights: &Weights<R>) -> R {
    let mut terms = weights[0];
    for (index, term) in terms.iter_mut().enumerate() {
        *term = blend(
            #[inline(always)]
            |corner| weights[0][0].splat(coefficient(corner, index)),
            #[inline(always)]
            |row| weights[row][index],
        );
    }
    (terms[0] + terms[1]) + (terms[2] + terms[3])
}

/// One term of a sum of noise.
#[derive(Clone, Copy)]
pub struct Octave {
    /// What the point is multiplied by before the noise is taken.
    pub frequency: f64,
    /// What the noise is multiplied by.
    pub gain: f32,
    /// What is then added to it.
    pub bias: f32,
    /// Whether its absolute value is then taken.
    pub absolute: bool,
    /// The range that it is then clamped to.
    pub limits: [f32; 2],
    /// Its weight in the sum.
    pub amplitude: f32,
}

impl Octave {
    /// The octave that leaves the lattice's noise as it is.
    pub const RAW: Self =
        Self { frequency: 1.0, gain: 1.0, bias: 0.0, absolute: false, limits: [f32::MIN, f32::MAX], amplitude: 1.0 };

    /// Returns the octave that gives the noise of a `noise_generator`, from 0 to 1. The constants are POV-Ray's.
    pub fn of_generator(generator: u8) -> Self {
        // These gains and biases are POV-Ray's, and `noise.tsv` checks them against the program.
        let (gain, bias) = match generator {
            0 | 1 => (1.0, 0.5),
            2 => (0.489_855_83, 1.052_42 * 0.489_855_83),
            _ => (0.5 * 1.59, 0.5 * 0.985),
        };
        Self { gain, bias, limits: [0.0, 1.0], ..Self::RAW }
    }

    /// Like [`Self::of_generator`], but doubles the contrast of generators 2 and 3, as the patterns do that were made
    /// for generator 1.
    pub fn with_full_contrast(generator: u8) -> Self {
        let plain = Self::of_generator(generator);
        if generator < 2 {
            return plain;
        }
        Self { gain: 2.0 * plain.gain, bias: 2.0 * plain.bias - 0.5, limits: [-0.5, 1.5], ..plain }
    }

    /// Returns this octave and those after it. Each has `lambda` times the frequency and `omega` times the amplitude
    /// of the one before.
    pub fn series<const N: usize>(self, lambda: f32, omega: f32) -> [Self; N] {
        let mut octaves = [self; N];
        for index in 1..N {
            octaves[index].frequency = octaves[index - 1].frequency * f64::from(lambda);
            octaves[index].amplitude = octaves[index - 1].amplitude * omega;
        }
        octaves
    }

    /// Returns what the octave adds to the sum, given the lattice's noise at its frequency.
    #[inline(always)]
    pub fn term<R: Single>(&self, noise: R) -> R {
        let term = noise * self.gain + self.bias;
        let term = if self.absolute { term.abs() } else { term };
        term.max(self.limits[0]).min(self.limits[1]) * self.amplitude
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corners_that_agree_on_a_linear_function_give_that_function() {
        let (constant, gradient) = (0.25, [0.5, -1.0, 2.0]);
        let linear = |p: [f32; 3]| constant + gradient[0] * p[0] + gradient[1] * p[1] + gradient[2] * p[2];
        let coefficient = |corner: usize, index: usize| match index {
            0 => 2.0 * linear([corner / 4, corner / 2 % 2, corner % 2].map(|side| side as f32)),
            _ => gradient[index - 1],
        };
        for point in [[0.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.25, 0.5, 0.875]] {
            assert_eq!(gradient_noise(coefficient, &corner_weights(point)), linear(point));
        }
    }

    #[test]
    fn each_octave_is_finer_and_fainter_than_the_last() {
        let [.., third] = Octave::of_generator(1).series::<3>(3.0, 0.5);
        assert_eq!((third.frequency, third.term(0.25f32), third.term(0.75f32)), (9.0, 0.1875, 0.25));
    }
}
