//! The squares that a picture is rendered in. A tile depends on the scene and its own position alone.

use crate::antialias::{Borders, Contrast, grid, recursive};
use crate::camera::{Positions, Sampler};
use crate::{AntialiasMethod, Options, Rect};
use glam::Vec4;
use kinora_base::{DVec2, Gamma};

/// The side of a tile in pixels.
pub const TILE: u32 = 32;

/// A tile's values in reading order.
#[derive(Clone, Debug, PartialEq)]
pub struct TileImage {
    /// Each pixel's red, green, blue and transparency.
    pub values: Vec<Vec4>,
    /// Each pixel's distance from the camera. It is empty unless depths were asked for.
    pub depth: Vec<f32>,
}

impl Rect {
    /// Returns the tiles that touch the wanted part of the picture, in reading order.
    pub(crate) fn tiles(options: &Options) -> Vec<Self> {
        let Self { left, top, width, height } = options.wanted();
        let starts = |from: u32, length: u32| (from - from % TILE..from + length).step_by(TILE as usize);
        let tile = |left: u32, top: u32| Self {
            left,
            top,
            width: TILE.min(options.width - left),
            height: TILE.min(options.height - top),
        };
        starts(top, height).flat_map(|top| starts(left, width).map(move |left| tile(left, top))).collect()
    }

    pub(crate) fn area(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub(crate) fn corner(&self) -> DVec2 {
        DVec2::new(self.left.into(), self.top.into())
    }

    /// Visits runs of up to four pixels by row, first column and length: in blocks of 4x4 within blocks of 8x8, so that
    /// packets are compact.
    #[inline(always)]
    pub(crate) fn each_run(&self, mut visit: impl FnMut(usize, usize, usize)) {
        let (width, height) = (self.width as usize, self.height as usize);
        for block_top in (0..height).step_by(8) {
            for block_left in (0..width).step_by(8) {
                for (top, left) in [(0, 0), (0, 4), (4, 0), (4, 4)].map(|(y, x)| (block_top + y, block_left + x)) {
                    if top + 4 <= height && left + 4 <= width {
                        (top..top + 4).for_each(|row| visit(row, left, 4));
                    } else if left < width {
                        (top..height.min(top + 4)).for_each(|row| visit(row, left, (width - left).min(4)));
                    }
                }
            }
        }
    }

    /// Returns the pixel centres in the order of [`Self::each_run`], and the number that each has in reading order.
    pub(crate) fn centres(&self) -> (Positions, Vec<u16>) {
        let (mut positions, mut numbers) = (Positions::zeros(self.area()), vec![0; self.area()]);
        let (xs, ys, centre, mut slot) = (&mut positions.x[..], &mut positions.y[..], self.corner() + 0.5, 0);
        self.each_run(
            #[inline(always)]
            |row, column, length| {
                let (xs, ys, numbers) =
                    (&mut xs[slot..][..length], &mut ys[slot..][..length], &mut numbers[slot..][..length]);
                let (first, number) =
                    (centre + DVec2::new(column as i32 as f64, row as i32 as f64), row * self.width as usize + column);
                for step in 0..length {
                    (xs[step], ys[step], numbers[step]) = (first.x + step as f64, first.y, (number + step) as u16);
                }
                slot += length;
            },
        );
        (positions, numbers)
    }
}

/// Puts values traced in the order of [`Rect::centres`] into reading order.
pub(crate) fn in_reading_order<T: Copy + Default>(numbers: &[u16], value: impl Fn(usize) -> T) -> Vec<T> {
    let mut values = vec![T::default(); numbers.len()];
    for (slot, &number) in numbers.iter().enumerate() {
        values[usize::from(number)] = value(slot);
    }
    values
}

pub(crate) fn render_tile(
    sampler: &mut Sampler,
    tile: Rect,
    options: &Options,
    working: Option<Gamma>,
    borders: &Borders,
) -> TileImage {
    let (centres, numbers) = tile.centres();
    let radiance = match options.antialias.map(|antialias| antialias.method) {
        Some(AntialiasMethod::Grid) => borders.sample(sampler, tile, centres),
        Some(AntialiasMethod::Recursive) if !options.depth => sampler(&Positions::default()),
        _ => sampler(&centres),
    };
    let (colours, transparency) = (radiance.colours.slices(), &radiance.transparency[..]);
    let centres = || in_reading_order(&numbers, |slot| colours.get(slot).extend(transparency[slot]));
    let values = match &options.antialias {
        None => centres(),
        Some(antialias) if antialias.method == AntialiasMethod::Grid => {
            let centres = centres();
            borders.keep(tile, &centres);
            grid::refine(sampler, tile, antialias, &Contrast::new(antialias, working), &radiance, centres)
        }
        Some(antialias) => recursive::sample(sampler, tile, antialias, &Contrast::new(antialias, working)),
    };
    let depth =
        if options.depth { in_reading_order(&numbers, |slot| radiance.distances[slot] as f32) } else { Vec::new() };
    TileImage { values, depth }
}
