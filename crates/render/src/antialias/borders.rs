//! The samples just outside a tile, which its first row and column are compared with.
//!
//! They are the centres of pixels in the tiles above and to the left. A sample depends on its position alone, so one
//! that such a tile has already traced is not traced again.

use crate::camera::{Positions, Sampler};
use crate::integrator::Radiance;
use crate::tile::TILE;
use crate::{AntialiasMethod, Options, Rect};
use glam::Vec4;
use kinora_base::DVec2;
use std::sync::OnceLock;

/// The centres of the last row and of the last column of each tile that has been started. The default holds none.
#[derive(Default)]
pub(crate) struct Borders {
    tiles_across: u32,
    tiles: Vec<OnceLock<[Vec<Vec4>; 2]>>,
}

impl Borders {
    /// Makes room for all the tiles of a picture, if its anti-aliasing looks at borders.
    pub fn new(options: &Options) -> Self {
        if options.antialias.is_none_or(|antialias| antialias.method != AntialiasMethod::Grid) {
            return Self::default();
        }
        let (tiles_across, tiles_down) = (options.width.div_ceil(TILE), options.height.div_ceil(TILE));
        Self { tiles_across, tiles: vec![OnceLock::new(); tiles_across as usize * tiles_down as usize] }
    }

    fn of_tile(&self, left: Option<u32>, top: Option<u32>) -> Option<&OnceLock<[Vec<Vec4>; 2]>> {
        self.tiles.get((top? / TILE) as usize * self.tiles_across as usize + (left? / TILE) as usize)
    }

    /// Returns the radiance at a tile's `centres`, then along the row above it, and then down the column to its left.
    pub fn sample(&self, sampler: &mut Sampler, tile: Rect, mut centres: Positions) -> Radiance {
        let Rect { left, top, width, height } = tile;
        let row = self.of_tile(Some(left), top.checked_sub(1)).and_then(OnceLock::get).map(|[row, _]| row);
        let column = self.of_tile(left.checked_sub(1), Some(top)).and_then(OnceLock::get).map(|[_, column]| column);
        let sides = [(row, DVec2::X, width), (column, DVec2::Y, height)];
        for (_, along, length) in sides.into_iter().filter(|(known, ..)| known.is_none()) {
            (1..=length).for_each(|step| centres.push(tile.corner() - 0.5 + along * f64::from(step)));
        }
        let mut radiance = sampler(&centres);
        let mut border = Vec::with_capacity((width + height) as usize);
        let mut traced = (tile.area()..).map(|slot| radiance.value(slot));
        for (known, _, length) in sides {
            match known {
                Some(known) => border.extend(known),
                None => border.extend(traced.by_ref().take(length as usize)),
            }
        }
        radiance.replace_from(tile.area(), &border);
        radiance
    }

    /// Keeps what later tiles need of a tile's centres, which are in reading order.
    pub fn keep(&self, tile: Rect, centres: &[Vec4]) {
        let width = tile.width as usize;
        if let Some(kept) = self.of_tile(Some(tile.left), Some(tile.top)) {
            let column = centres[width - 1..].iter().step_by(width).copied().collect();
            kept.get_or_init(|| [centres[centres.len() - width..].to_vec(), column]);
        }
    }
}
