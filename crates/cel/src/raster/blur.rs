//! The soft edges of mattes.

use rayon::prelude::*;

/// A picture of single values, with each edge spread over `spread` pixels.
pub(super) fn blurred(mut values: Vec<f32>, mut width: usize, spread: f64) -> Vec<f32> {
    for _ in 0..2 {
        // Two boxes make a tent.
        values.par_chunks_mut(width).for_each(|row| (0..2).for_each(|_| box_blur(row, spread.min(1e6) / 4.0)));
        let height = values.len() / width;
        values = (0..width).flat_map(|column| values[column..].iter().step_by(width).copied()).collect();
        width = height;
    }
    values
}

/// The mean over `radius` to either side, with the end values carried on outward.
fn box_blur(row: &mut [f32], radius: f64) {
    let mut sums = vec![0.0];
    row.iter().for_each(|&value| sums.push(sums[sums.len() - 1] + f64::from(value)));
    let last = row.len() - 1;
    let sum_to = |place: f64| {
        let cell = (place as usize).min(last);
        sums[cell] + (sums[cell + 1] - sums[cell]) * (place - cell as f64)
    };
    for (cell, value) in row.iter_mut().enumerate() {
        let centre = cell as f64 + 0.5;
        *value = ((sum_to(centre + radius) - sum_to(centre - radius)) / (2.0 * radius)).clamp(0.0, 1.0) as f32;
    }
}
