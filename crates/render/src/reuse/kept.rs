//! What is kept of one tile: its image and where its rays went, as a whole or cell by cell.
//!
//! A costly tile that a change has reached is traced again in cells that remember each sample, so that the next change
//! costs only the cells that it reaches. A sample depends on its position alone, so this gives the same values.

use super::Footprint;
use crate::Rect;
use crate::camera::Positions;
use crate::integrator::Radiance;
use crate::tile::{TILE, TileImage};
use glam::Vec4;
use kinora_base::{Aabb, DVec2, DVec3};
use rustc_hash::FxHashMap;
use std::time::Duration;

/// The side of a cell in pixels.
const CELL: u32 = 8;
const CELLS_ACROSS: usize = (TILE / CELL) as usize;
/// Small batches cost more, so a tile that is quicker than this is never split. This and the numbers below are choices,
/// which affect only time and memory.
const WORTH_SPLITTING: Duration = Duration::from_micros(900);
/// A tile is traced whole again when a change reaches more of its cells than this.
const MAX_CHANGED_CELLS: usize = 9;
/// Such a tile then stays whole for this many frames.
const FRAMES_WHOLE: u8 = 12;
/// Deep anti-aliasing takes more samples than are worth their memory.
const MAX_SAMPLES: usize = 1024;

#[derive(Default)]
pub(crate) struct KeptTile {
    /// The tile's pixels, or `None` while it needs rendering.
    pub image: Option<TileImage>,
    pub record: Record,
    /// How long the tile last took.
    pub cost: Duration,
}

pub(crate) enum Record {
    Whole { footprint: Footprint, frames_left: u8 },
    Cells(Vec<Cell>),
}

#[derive(Default)]
pub(crate) struct Cell {
    footprint: Footprint,
    /// The value and distance at each position.
    samples: FxHashMap<[u64; 2], (Vec4, f64)>,
}

impl Default for Record {
    fn default() -> Self {
        Self::Whole { footprint: Footprint::default(), frames_left: 0 }
    }
}

impl KeptTile {
    /// Forgets all that a change within these boxes can alter.
    pub fn forget(&mut self, changed: &[Aabb]) {
        let is_reached = |footprint: &Footprint| changed.iter().any(|&bounds| footprint.touches(bounds));
        let whole = |frames_left| Record::Whole { footprint: Footprint::default(), frames_left };
        match &mut self.record {
            Record::Whole { footprint, .. } if !is_reached(footprint) => return,
            Record::Whole { frames_left: 0, .. } if self.cost > WORTH_SPLITTING => {
                self.record = Record::Cells((0..CELLS_ACROSS * CELLS_ACROSS).map(|_| Cell::default()).collect());
            }
            Record::Whole { frames_left, .. } => self.record = whole(frames_left.saturating_sub(1)),
            Record::Cells(cells) => {
                let reached = cells.iter_mut().filter(|cell| is_reached(&cell.footprint));
                let forget = |cell: &mut Cell| {
                    cell.footprint = Footprint::default();
                    cell.samples.clear();
                };
                match reached.map(forget).count() {
                    0 => return,
                    1..=MAX_CHANGED_CELLS => {}
                    _ => self.record = whole(FRAMES_WHOLE),
                }
            }
        }
        self.image = None;
    }
}

impl Record {
    /// Returns the radiance at positions in or beside `tile`. `trace` finds it for those that are not known.
    pub fn sample(
        &mut self,
        tile: Rect,
        viewpoint: DVec3,
        positions: &Positions,
        mut trace: impl FnMut(&Positions, &mut Footprint) -> Radiance,
    ) -> Radiance {
        let cells = match self {
            Self::Whole { footprint, .. } => return trace(positions, footprint.seen_from(viewpoint)),
            Self::Cells(cells) => cells,
        };
        let key = |position: DVec2| position.to_array().map(f64::to_bits);
        let mut result = Radiance::clear(positions.len());
        let mut put = |slot: usize, (value, distance): (Vec4, f64)| {
            result.set_value(slot, value);
            result.distances[slot] = distance;
        };
        let mut unknown: [Vec<u32>; CELLS_ACROSS * CELLS_ACROSS] = Default::default();
        for slot in 0..positions.len() {
            let within = (positions.get(slot) - tile.corner()) / f64::from(CELL);
            let [column, row] = within.to_array().map(|step| (step as usize).min(CELLS_ACROSS - 1));
            match cells[row * CELLS_ACROSS + column].samples.get(&key(positions.get(slot))) {
                Some(&sample) => put(slot, sample),
                None => unknown[row * CELLS_ACROSS + column].push(slot as u32),
            }
        }
        for (cell, slots) in cells.iter_mut().zip(unknown).filter(|(_, slots)| !slots.is_empty()) {
            let wanted = Positions { x: positions.x.gather(&slots), y: positions.y.gather(&slots) };
            let radiance = trace(&wanted, cell.footprint.seen_from(viewpoint));
            let samples = (0..slots.len()).map(|index| (radiance.value(index), radiance.distances[index]));
            slots.iter().zip(samples.clone()).for_each(|(&slot, sample)| put(slot as usize, sample));
            if cell.samples.len() + slots.len() <= MAX_SAMPLES {
                cell.samples.extend(samples.enumerate().map(|(index, sample)| (key(wanted.get(index)), sample)));
            }
        }
        result
    }
}
