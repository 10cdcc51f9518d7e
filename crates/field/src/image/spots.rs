//! Places in an image, and the weighted pixels that interpolation makes them of.

use super::{Image, ImageMap, Interpolation};
use crate::lanes::{lanes, split_cells};
use fearless_simd::{f32x16, prelude::*, u32x16};
use kinora_base::{Column, DVec2, vectorized};
use std::ops::{Add, Mul};

/// Positions in pixels from the top left corner, from 0 to the image's size. NaN where it gives no colour.
pub struct Spots {
    pub columns: Column<f64>,
    pub rows: Column<f64>,
}

impl Spots {
    pub fn len(&self) -> usize {
        self.columns.len()
    }

    pub fn found(&self) -> Vec<bool> {
        self.columns.iter().zip(self.rows.iter()).map(|(column, row)| !(column + row).is_nan()).collect()
    }

    /// A result for each sample, or the default where there is no colour.
    pub fn keep<T: Copy, U: Copy + Default>(&self, samples: &[T], result: impl Fn(T) -> U) -> Column<U> {
        let found = self.found();
        Column::from_fn(self.len(), |index| if found[index] { result(samples[index]) } else { U::default() })
    }

    /// Wraps around the edges.
    pub fn moved(&self, step: DVec2, image: &Image) -> Self {
        let along = |positions: &Column<f64>, step: f64, side: f64| lanes!(Column<f64>: position in positions => position + step - ((position + step) / side).floor() * side);
        Self {
            columns: along(&self.columns, step.x, image.width as f64),
            rows: along(&self.rows, step.y, image.height as f64),
        }
    }

    /// Visits the one, four or sixteen pixels of every spot, one for each spot at a time, with their weights.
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
                weights.store(block, if by_distance { share_by_distance(down, across) } else { down * across });
            });
            visit(&pixels, &weights);
        }
    }
}

/// The share of one pixel in four that goes by inverse squared distance, from its bilinear weights.
#[inline(always)]
fn share_by_distance<S: Simd>(down: f32x16<S>, across: f32x16<S>) -> f32x16<S> {
    #[inline(always)]
    fn nearness<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
        1.0 / (a * a + b * b + 1e-20)
    }
    let (own_down, own_across) = (1.0 - down, 1.0 - across);
    let own = nearness(own_down, own_across);
    own / (own + nearness(own_down, across) + nearness(down, own_across) + nearness(down, across))
}

/// One of the rows or columns that each spot reads.
struct Tap {
    /// In pixels from the start of the image or the row.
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

/// The weights of four samples for a point between the middle two.
#[inline(always)]
pub(crate) fn catmull_rom<T>(along: T) -> [T; 4]
where
    T: Copy + Mul<Output = T> + Mul<f32, Output = T> + Add<f32, Output = T>,
{
    let short = along * -1.0 + 1.0;
    let outer = along * short * -0.5;
    let (near, far) = ((along * 1.5 + -2.5) * along * along + 1.0, (short * 1.5 + -2.5) * short * short + 1.0);
    [outer * short, near, far, outer * along]
}
