//! Whether two pictures agree.

use crate::Result;
use std::path::Path;

/// The side of the squares whose mean colours are compared.
const SQUARE: u32 = 6;

/// Limits on differences, in 8-bit levels of the channel that differs most.
#[derive(Clone, Copy)]
pub struct Tolerance {
    /// For the mean over all squares.
    overall: f32,
    /// For 99% of squares.
    square: f32,
    /// For 97% of pixels.
    pixel: f32,
}

impl Tolerance {
    pub const EXACT: Self = Self { overall: 1.0, square: 12.0, pixel: 10.0 };
    /// For scenes in which something is sampled at random.
    pub const SAMPLED: Self = Self { overall: 3.0, square: 20.0, pixel: 40.0 };
}

/// An error says how they differ.
pub fn agree(ours: &Path, theirs: &Path, tolerance: Tolerance) -> Result<()> {
    let (ours, theirs) = (image::open(ours)?.into_rgba8(), image::open(theirs)?.into_rgba8());
    if ours.dimensions() != theirs.dimensions() {
        return Err(format!("the size is {:?}, not {:?}", ours.dimensions(), theirs.dimensions()).into());
    }
    let (columns, rows) = (ours.width() / SQUARE, ours.height() / SQUARE);
    let mut squares = vec![[0.0; 4]; (columns * rows) as usize];
    let mut wrong_pixels = 0;
    for ((x, y, a), b) in ours.enumerate_pixels().zip(theirs.pixels()) {
        let (a, b) = (premultiplied(a.0), premultiplied(b.0));
        let difference: [f32; 4] = std::array::from_fn(|channel| a[channel] - b[channel]);
        wrong_pixels += u32::from(largest(difference) > tolerance.pixel);
        if x / SQUARE < columns && y / SQUARE < rows {
            let sums = &mut squares[(y / SQUARE * columns + x / SQUARE) as usize];
            sums.iter_mut().zip(difference).for_each(|(sum, part)| *sum += part / (SQUARE * SQUARE) as f32);
        }
    }
    let errors: Vec<f32> = squares.into_iter().map(largest).collect();
    let overall = errors.iter().sum::<f32>() / errors.len() as f32;
    let square_share = errors.iter().filter(|&&error| error > tolerance.square).count() as f32 / errors.len() as f32;
    let pixel_share = wrong_pixels as f32 / (ours.width() * ours.height()) as f32;
    if overall > tolerance.overall || square_share > 0.01 || pixel_share > 0.03 {
        let (squares, pixels) = (100.0 * square_share, 100.0 * pixel_share);
        return Err(format!("mean error {overall:.1}; {squares:.1}% of squares and {pixels:.1}% of pixels off").into());
    }
    Ok(())
}

fn premultiplied([red, green, blue, alpha]: [u8; 4]) -> [f32; 4] {
    [red, green, blue, 255].map(|level| f32::from(level) * f32::from(alpha) / 255.0)
}

fn largest(differences: [f32; 4]) -> f32 {
    differences.into_iter().map(f32::abs).fold(0.0, f32::max)
}
