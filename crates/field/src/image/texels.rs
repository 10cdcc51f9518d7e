//! Positions in an image, and the weighted texels that interpolation reads for each.

use super::{Image, ImageMap, Interpolation};
use crate::columns::{map_columns, split_cells};
use fearless_simd::{f32x16, prelude::*, u32x16};
use kinora_base::{Column, DVec2, vectorized};
use kinora_kernel::filter::{catmull_rom, inverse_distance};
use kinora_kernel::math::modulo;

/// Positions in pixels from the top left corner, up to the image's size. They are NaN where it gives no colour.
pub struct TexelCoords {
    pub columns: Column<f64>,
    pub rows: Column<f64>,
}

impl TexelCoords {
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    /// Tells which positions the image gives a colour.
    pub fn covered(&self) -> Vec<bool> {
        self.columns.iter().zip(self.rows.iter()).map(|(column, row)| !(column + row).is_nan()).collect()
    }

    /// Returns a result for each sample, or the default where there is no colour.
    pub fn map_covered<T: Copy, U: Copy + Default>(&self, samples: &[T], result: impl Fn(T) -> U) -> Column<U> {
        let covered = self.covered();
        Column::from_fn(self.len(), |index| if covered[index] { result(samples[index]) } else { U::default() })
    }

    /// Moves the positions by some pixels, wrapping around the edges.
    pub fn moved(&self, step: DVec2, image: &Image) -> Self {
        let along = |positions: &Column<f64>, step: f64, side: f64| map_columns!(Column<f64>: position in positions => modulo(position + step, side));
        Self {
            columns: along(&self.columns, step.x, image.width as f64),
            rows: along(&self.rows, step.y, image.height as f64),
        }
    }

    /// Visits the one, four or sixteen pixels of every position, one for each position at a time, with their weights.
    pub fn for_each_tap(&self, map: &ImageMap, mut visit: impl FnMut(&[u32], &[f32])) {
        let columns = Tap::along(&self.columns, map.image.width, 1, map);
        let rows = Tap::along(&self.rows, map.image.height, map.image.width, map);
        let by_distance = map.interpolation == Interpolation::NormalizedDistance;
        let (mut pixels, mut weights) = (Column::<u32>::zeros(self.len()), Column::<f32>::zeros(self.len()));
        for (row, column) in rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column))) {
            vectorized!(simd => for (block, pixels) in pixels.blocks_mut().iter_mut().enumerate() {
                let starts = u32x16::load_array_ref(simd, &row.offsets.blocks()[block]);
                (starts + u32x16::load_array_ref(simd, &column.offsets.blocks()[block])).store_array(pixels);
                let (down, across) = (row.weights.load(simd, block), column.weights.load(simd, block));
                weights.store(block, if by_distance { inverse_distance(down, across) } else { down * across });
            });
            visit(&pixels, &weights);
        }
    }
}

/// One of the rows or columns that each position reads.
struct Tap {
    /// Its distance in pixels from the start of the image or the row.
    offsets: Column<u32>,
    weights: Column<f32>,
}

impl Tap {
    fn along(positions: &Column<f64>, side: usize, stride: usize, map: &ImageMap) -> Vec<Self> {
        let count = match map.interpolation {
            Interpolation::Blank => 0,
            Interpolation::Nearest => 1,
            Interpolation::Bilinear | Interpolation::NormalizedDistance => 2,
            Interpolation::Bicubic => 4,
        };
        let (side, len) = (side as i32, positions.len());
        let mut taps: Vec<_> =
            (0..count).map(|_| Self { offsets: Column::zeros(len), weights: Column::zeros(len) }).collect();
        let back = f64::from(count - 1) / 2.0;
        vectorized!(simd => for block in 0..positions.blocks().len() {
            let (low, high) = (positions.load(simd, 2 * block), positions.load(simd, 2 * block + 1));
            let (first, along) = split_cells(low - back, high - back);
            let first = first.cast_signed();
            let weights = match count {
                1 => [f32x16::splat(simd, 1.0); 4],
                2 => [1.0 - along, along, along, along],
                _ => catmull_rom(along),
            };
            for ((tap, weight), step) in taps.iter_mut().zip(weights).zip(0..) {
                let mut index = first + step;
                if !map.once {
                    index = index.simd_lt(0).select(index + side, index.simd_ge(side).select(index - side, index));
                }
                let offset = index.max(0).min(side - 1).cast_unsigned() * stride as u32;
                offset.store_array(&mut tap.offsets.blocks_mut()[block]);
                tap.weights.store(block, weight);
            }
        });
        taps
    }
}
