//! The squares that a picture is rendered in. A tile depends on the scene and its own place alone.

use crate::antialias::{Contrast, grid, recursive};
use crate::camera::{Look, Places};
use crate::{AntialiasMethod, Options, Rect};
use glam::Vec4;
use kinora_base::{DVec2, Gamma};

/// The side of a tile in pixels.
pub const TILE: u32 = 32;

/// A tile's values in reading order.
pub(crate) struct TileImage {
    /// Red, green, blue and transparency.
    pub values: Vec<Vec4>,
    /// Empty unless asked for.
    pub depth: Vec<f32>,
}

impl Rect {
    /// The tiles that touch the wanted part of the picture, in reading order.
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

    /// The pixel centres in blocks of 4x4 within blocks of 8x8, so that packets are compact, and the number that each
    /// has in reading order.
    pub(crate) fn centres(&self) -> (Places, Vec<u16>) {
        let (mut numbers, width) = (Vec::with_capacity(self.area()), self.width);
        let (mut places, centre) = (Places::zeros(self.area()), self.corner() + 0.5);
        let (xs, ys) = (&mut places.x[..], &mut places.y[..]);
        for (block_top, block_left) in
            (0..self.height).step_by(8).flat_map(|y| (0..width).step_by(8).map(move |x| (y, x)))
        {
            for (top, left) in [(0, 0), (0, 4), (4, 0), (4, 4)].map(|(y, x)| (block_top + y, block_left + x)) {
                for row in top..self.height.min(top + 4) {
                    for column in left..width.min(left + 4) {
                        (xs[numbers.len()], ys[numbers.len()]) =
                            (centre + DVec2::new(column.into(), row.into())).into();
                        numbers.push((row * width + column) as u16);
                    }
                }
            }
        }
        (places, numbers)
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

pub(crate) fn render_tile(look: &mut Look, tile: Rect, options: &Options, working: Option<Gamma>) -> TileImage {
    let (mut places, numbers) = tile.centres();
    let antialias = options.antialias.map(|antialias| (antialias, Contrast::new(&antialias, working)));
    let method = antialias.as_ref().map(|(antialias, _)| antialias.method);
    if method == Some(AntialiasMethod::Grid) {
        grid::add_border(&mut places, tile);
    }
    if method == Some(AntialiasMethod::Recursive) && !options.depth {
        places = Places::default();
    }
    let seen = look(&places);
    let values = match &antialias {
        None => in_reading_order(&numbers, |slot| seen.value(slot)),
        Some((antialias, contrast)) => match antialias.method {
            AntialiasMethod::Grid => grid::refine(look, tile, antialias, contrast, &seen, &numbers),
            AntialiasMethod::Recursive => recursive::sample(look, tile, antialias, contrast),
        },
    };
    let depth = if options.depth { in_reading_order(&numbers, |slot| seen.distances[slot] as f32) } else { Vec::new() };
    TileImage { values, depth }
}
