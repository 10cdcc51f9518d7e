//! Blurs, glows and the soft edges of mattes.

use super::{Body, Item, Painting, Pixel, View, in_pixels, lay_over};
use crate::{Blur, Part, Rect};
use glam::{DAffine2, DVec2, Vec4};
use rayon::prelude::*;

/// A blur is made on a grid of cells that each span several pixels, so that its deviation is at least this many cells.
const CELLS_PER_DEVIATION: f64 = 3.0;

/// A picture of single values, after `passes` box blurs that each reach `radius` pixels to either side.
pub(super) fn blurred(mut values: Vec<f32>, mut width: usize, radius: f64, passes: u32) -> Vec<f32> {
    for _ in 0..2 {
        values.par_chunks_mut(width).for_each(|row| (0..passes).for_each(|_| box_blur(row, radius)));
        let height = values.len() / width;
        values = (0..width).flat_map(|column| values[column..].iter().step_by(width).copied()).collect();
        width = height;
    }
    values
}

/// The mean over `radius` to either side, with the end values carried on outward.
fn box_blur(row: &mut [f32], radius: f64) {
    let mut sums = Vec::with_capacity(row.len() + 1);
    sums.push(0.0);
    row.iter().for_each(|&value| sums.push(sums[sums.len() - 1] + f64::from(value)));
    let last = row.len() - 1;
    let sum_to = |place: f64| {
        let cell = (place as usize).min(last);
        sums[cell] + (sums[cell + 1] - sums[cell]) * (place - cell as f64)
    };
    for (cell, value) in row.iter_mut().enumerate() {
        let centre = cell as f64 + 0.5;
        *value = ((sum_to(centre + radius) - sum_to(centre - radius)) / (2.0 * radius)) as f32;
    }
}

/// How many pixels a cell of a blur spans, for a deviation in pixels.
pub(crate) fn cell_size(deviation: f64) -> f64 {
    (deviation / CELLS_PER_DEVIATION).floor().max(1.0)
}

/// Blurred paint, on a grid that may be coarser than the picture's.
pub(super) struct Blurred {
    cells: Vec<Vec4>,
    size: [usize; 2],
    /// The grid's corner, in cells from the picture's.
    corner: DVec2,
    cell_size: f64,
}

impl View<'_> {
    /// Prepares parts under a blur, once their outermost `lifted` layers have been applied.
    pub(super) fn blurred_items(&self, parts: &[Part], lifted: usize, blur: Blur) -> Vec<Item> {
        let deviation = (blur.deviation() * self.to_pixels.x_axis.x).min(1e6);
        let (cell_size, picture) = (cell_size(deviation), in_pixels(self.size));
        let reach = parts.iter().map(Part::reach).fold(Rect::default(), Rect::union).transformed(&self.to_pixels);
        let wanted = picture.grown(Blur::REACH * deviation);
        // The margin of clear cells is what the box blurs carry on outward.
        let min = (reach.min.max(wanted.min) / cell_size).floor() - 2.0;
        let max = (reach.max.min(wanted.max) / cell_size).ceil() + 2.0;
        let mut items = Vec::new();
        if reach.meets(wanted) {
            let to_cells = DAffine2::from_translation(-min) * DAffine2::from_scale(DVec2::splat(1.0 / cell_size));
            let (size, horizon) = ((max - min).as_uvec2().to_array(), self.horizon.transformed(&to_cells));
            let horizon = Rect { min: horizon.min.floor(), max: horizon.max.ceil() }.union(in_pixels(size));
            let view = View { size, to_pixels: to_cells * self.to_pixels, horizon, ..*self };
            let (width, height) = (size[0] as usize, size[1] as usize);
            let mut sharp = vec![[0.0; 4]; width * height];
            Painting { width, items: view.items(parts, lifted) }.paint(&mut sharp, None);
            // Three boxes of this radius have that variance. Coarse cells and their interpolation add a quarter.
            let variance = deviation * deviation / (cell_size * cell_size);
            let radius = (variance + if cell_size > 1.0 { 0.0 } else { 0.25 }).sqrt();
            let channels = [0, 1, 2, 3]
                .map(|channel| blurred(sharp.iter().map(|pixel| pixel[channel]).collect(), width, radius, 3));
            let cell = |index: usize| {
                let cell = Vec4::from(channels.each_ref().map(|channel| channel[index]));
                // A halo that is narrower than a pixel fades out, or it would only thicken the edges.
                blur.glow.map_or(cell, |glow| glow.halo(cell) * deviation.min(1.0) as f32)
            };
            let span = |axis: usize| {
                (min[axis] * cell_size) as usize..((max[axis] * cell_size) as usize).min(self.size[axis] as usize)
            };
            let blurred =
                Blurred { cells: (0..sharp.len()).map(cell).collect(), size: [width, height], corner: min, cell_size };
            items.push(Item { columns: span(0), rows: span(1), opacity: 1.0, body: Body::Blurred(blurred) });
            items.retain(|item| !item.columns.is_empty() && !item.rows.is_empty());
        }
        if blur.glow.is_some() {
            items.extend(self.items(parts, lifted));
        }
        items
    }
}

impl Blurred {
    /// Paints a run of pixels in one row.
    pub fn paint(&self, run: &mut [Pixel], [column, row]: [usize; 2], opacity: f32) {
        let between = |pixel: usize, axis: usize| {
            let place = ((pixel as f64 + 0.5) / self.cell_size - self.corner[axis] - 0.5).max(0.0);
            let cell = (place as usize).min(self.size[axis] - 2);
            (cell, (place - cell as f64).min(1.0) as f32)
        };
        let (top, down) = between(row, 1);
        let (upper, lower) = self.cells[top * self.size[0]..].split_at(self.size[0]);
        for (pixel, column) in run.iter_mut().zip(column..) {
            let (left, across) = between(column, 0);
            let [upper, lower] = [upper, lower].map(|row| row[left] + (row[left + 1] - row[left]) * across);
            lay_over(pixel, (upper + (lower - upper) * down) * opacity);
        }
    }
}
