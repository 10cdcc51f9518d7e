//! Images, scaled, turned or bent.

use super::shader::centre;
use super::{Pixel, View};
use crate::{Bitmap, Lattice, Rect};
use glam::{DAffine2, DVec2, Vec4};
use kinora_base::Shared;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The smaller versions of a picture's images, so that the shards of one share them.
#[derive(Default)]
pub(super) struct Mipmaps(Mutex<HashMap<(usize, [bool; 2]), Mipmap>>);

type Mipmap = Arc<OnceLock<Shared<Bitmap>>>;

impl Mipmaps {
    /// An image is known by its address, since the drawings and the halves all outlive the work on the picture.
    fn halved(&self, bitmap: &Bitmap, axes: [bool; 2]) -> Shared<Bitmap> {
        let key = (std::ptr::from_ref(bitmap).addr(), axes);
        let halving = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        halving.get_or_init(|| bitmap.halved(axes).into()).clone()
    }
}

pub(super) enum Texture {
    /// With the map from the picture's pixels to its own.
    Flat(Shared<Bitmap>, DAffine2),
    /// Worked out for an area of the picture.
    Bent(Vec<Pixel>, [Range<usize>; 2]),
}

impl Texture {
    pub fn new(bitmap: &Shared<Bitmap>, lattice: &Lattice, view: &View, area: [Range<usize>; 2]) -> Self {
        let cells = lattice.cells;
        let node =
            |column: usize, row: usize| view.to_pixels.transform_point2(lattice.points[row * (cells + 1) + column]);
        let across: f64 = (0..cells).map(|i| node(i, cells / 2).distance(node(i + 1, cells / 2))).sum();
        let down: f64 = (0..cells).map(|i| node(cells / 2, i).distance(node(cells / 2, i + 1))).sum();
        // Mipmap an odd side adds half a pixel, which is no part of the image.
        let (mut bitmap, mut size) = (bitmap.clone(), DVec2::new(bitmap.width.into(), bitmap.height.into()));
        // Every pixel of an image that is shown small has to count, or it would sparkle.
        loop {
            let halves = [(bitmap.width, across), (bitmap.height, down)]
                .map(|(side, shown)| f64::from(side) > 1.5 * shown.max(1.0));
            if halves == [false; 2] {
                break;
            }
            bitmap = view.halvings.halved(&bitmap, halves);
            size = DVec2::select(halves.into(), size / 2.0, size);
        }
        let cell_size = size / cells as f64;
        if cells == 1 {
            let origin = node(0, 0);
            let placement = DAffine2::from_cols(node(1, 0) - origin, node(0, 1) - origin, origin);
            return Self::Flat(bitmap, DAffine2::from_scale(cell_size) * placement.inverse());
        }
        // For each pixel, how far it lies outside the triangle that gave it its colour. The outline's own edge pixels
        // lie just outside them all.
        let [columns, rows] = &area;
        let mut found = vec![(f64::INFINITY, [0.0; 4]); columns.len() * rows.len()];
        for (column, row, flip) in (0..2 * cells * cells).map(|i| (i / 2 % cells, i / 2 / cells, i % 2)) {
            let [origin, u, v] =
                [(flip, flip), (1 - flip, flip), (flip, 1 - flip)].map(|(x, y)| node(column + x, row + y));
            let (to_triangle, bounds) =
                (DAffine2::from_cols(u - origin, v - origin, origin).inverse(), Rect::around([origin, u, v]));
            let near = |axis: usize| {
                super::overlap(&((bounds.min[axis] - 1.0) as usize..(bounds.max[axis] + 2.0) as usize), &area[axis])
            };
            for (x, y) in near(1).flat_map(|y| near(0).map(move |x| (x, y))) {
                let place = to_triangle.transform_point2(centre(x, y));
                let outside = (-place.min_element()).max(place.element_sum() - 1.0).max(0.0);
                let best = &mut found[(y - rows.start) * columns.len() + x - columns.start];
                if outside <= best.0 && place.is_finite() {
                    let in_cell = if flip == 1 { 1.0 - place } else { place }.clamp(DVec2::ZERO, DVec2::ONE);
                    *best =
                        (outside, bitmap.sample((DVec2::new(column as f64, row as f64) + in_cell) * cell_size).into());
                }
            }
        }
        Self::Bent(found.into_iter().map(|(_, colour)| colour).collect(), area)
    }

    #[inline]
    pub fn at(&self, column: usize, row: usize) -> Vec4 {
        match self {
            Self::Flat(bitmap, from_pixels) => bitmap.sample(from_pixels.transform_point2(centre(column, row))),
            Self::Bent(pixels, [columns, rows]) => {
                pixels[(row - rows.start) * columns.len() + column - columns.start].into()
            }
        }
    }
}

impl Bitmap {
    #[inline]
    fn pixel(&self, column: u32, row: u32) -> Vec4 {
        self.pixels[row.min(self.height - 1) as usize * self.width as usize + column.min(self.width - 1) as usize]
            .into()
    }

    /// Between the four nearest pixels.
    #[inline]
    fn sample(&self, place: DVec2) -> Vec4 {
        let [x, y] = [place.x, place.y].map(|at| ((at - 0.5) * 256.0 + 0.5) as u32);
        let mix = |a: Vec4, b: Vec4, at: u32| a + (b - a) * ((at % 256) as f32 / 256.0);
        let along = |row| mix(self.pixel(x / 256, row), self.pixel(x / 256 + 1, row), x);
        mix(along(y / 256), along(y / 256 + 1), y)
    }

    fn halved(&self, axes: [bool; 2]) -> Self {
        let [across, down] = axes.map(u32::from);
        let (width, height) = (self.width.div_ceil(1 + across), self.height.div_ceil(1 + down));
        let mean = |x: u32, y: u32| {
            let along = |row| self.pixel(x, row) + self.pixel(x + across, row);
            ((along(y) + along(y + down)) / 4.0).to_array()
        };
        let pixels = (0..height).flat_map(|y| (0..width).map(move |x| mean(x << across, y << down))).collect();
        Self { width, height, pixels }
    }
}
