//! The lowest and highest samples of ever larger squares of cells, as a hierarchy whose boxes are computed on demand.

use super::{Grid, HEIGHT_UNIT};
use crate::bvh::{Boxes, Child, Hierarchy, PADDING, WIDTH};
use crate::prelude::*;
use rayon::prelude::*;

/// A node has four by four children.
const SIDE: usize = 4;
const COLUMNS: [f32; WIDTH] = [0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3.];
const ROWS: [f32; WIDTH] = [0., 0., 0., 0., 1., 1., 1., 1., 2., 2., 2., 2., 3., 3., 3., 3.];

/// The heights within each child. A child that is off the edge or under water has `low > high`.
#[derive(Clone, Copy, Debug)]
struct Ranges {
    low: [u16; WIDTH],
    high: [u16; WIDTH],
}

const NOTHING: (u16, u16) = (u16::MAX, 0);

#[derive(Debug)]
struct Level {
    nodes: Vec<Ranges>,
    columns: usize,
}

/// The levels of the hierarchy, of which the last is one node. The first level's children are squares of four by four
/// cells. The ranges of single cells are not stored, since they would take twice the memory of the samples.
#[derive(Debug)]
pub(super) struct Pyramid {
    levels: Vec<Level>,
    /// The number of cells along x and z.
    cells: [usize; 2],
    /// A cell's size, as a share of the field.
    cell_size: [f32; 2],
    /// The lowest sample that is not under water.
    least_seen: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Square<'a> {
    grid: &'a Grid,
    /// The square's children are this many levels above the cells.
    level: u32,
    column: u32,
    row: u32,
}

impl Level {
    /// Builds a level over so many children. `fill_row` gives the lowest and the highest height of each in one row.
    fn new([across, along]: [usize; 2], fill_row: impl Fn(usize, &mut [u16], &mut [u16]) + Sync) -> Self {
        const NODES_PER_TASK: usize = 1 << 8;
        let columns = across.div_ceil(SIDE);
        let mut nodes =
            vec![Ranges { low: [NOTHING.0; WIDTH], high: [NOTHING.1; WIDTH] }; columns * along.div_ceil(SIDE)];
        let bands = nodes.par_chunks_mut(columns).enumerate().with_min_len(NODES_PER_TASK.div_ceil(columns));
        bands.for_each(|(band, nodes)| {
            let (mut lows, mut highs) = (vec![[NOTHING.0; SIDE]; columns], vec![[NOTHING.1; SIDE]; columns]);
            for (step, row) in (band * SIDE..along).take(SIDE).enumerate() {
                fill_row(row, &mut lows.as_flattened_mut()[..across], &mut highs.as_flattened_mut()[..across]);
                for (node, (&low, &high)) in nodes.iter_mut().zip(lows.iter().zip(&highs)) {
                    (node.low.as_chunks_mut().0[step], node.high.as_chunks_mut().0[step]) = (low, high);
                }
            }
        });
        Self { nodes, columns }
    }
}

/// Returns the least of `lows` and the greatest of `highs`.
pub(super) fn range_of(lows: &[u16], highs: &[u16]) -> (u16, u16) {
    (lows.iter().copied().fold(NOTHING.0, u16::min), highs.iter().copied().fold(NOTHING.1, u16::max))
}

impl Pyramid {
    /// Builds the levels over rows of `width` samples. Cells that lie under water are left out.
    pub fn new(samples: &[u16], width: usize, water_level: f64) -> Self {
        let cells = [width - 1, samples.len() / width - 1];
        let least_seen = (water_level / HEIGHT_UNIT).ceil() as u32;
        let mut levels = vec![Level::new(cells.map(|count| count.div_ceil(SIDE)), |row, lows, highs| {
            let (mut least, mut most) = (vec![NOTHING.0; width], vec![NOTHING.1; width]);
            for samples in samples.chunks_exact(width).skip(row * SIDE).take(SIDE + 1) {
                for ((least, most), &sample) in least.iter_mut().zip(&mut most).zip(samples) {
                    (*least, *most) = (sample.min(*least), sample.max(*most));
                }
            }
            for (first, ranges) in (0..).step_by(SIDE).zip(lows.iter_mut().zip(highs)) {
                let end = width.min(first + SIDE + 1);
                let range = range_of(&least[first..end], &most[first..end]);
                (*ranges.0, *ranges.1) = if u32::from(range.1) >= least_seen { range } else { NOTHING };
            }
        })];
        while let Some(below) = levels.last().filter(|level| level.nodes.len() > 1) {
            levels.push(Level::new([below.columns, below.nodes.len() / below.columns], |row, lows, highs| {
                for ((low, high), node) in lows.iter_mut().zip(highs).zip(&below.nodes[row * below.columns..]) {
                    (*low, *high) = range_of(&node.low, &node.high);
                }
            }));
        }
        Self { levels, cells, cell_size: cells.map(|count| (1.0 / count as f64) as f32), least_seen }
    }
}

impl<'a> Square<'a> {
    /// Returns the square that holds a whole grid.
    pub fn top(grid: &'a Grid) -> Self {
        Self { grid, level: grid.pyramid.levels.len() as u32, column: 0, row: 0 }
    }

    /// Returns the lowest and the highest corner of each cell of a smallest square, and which of its cells may be seen.
    #[inline(always)]
    fn cell_ranges<S: Simd>(self, simd: S) -> (f32x16<S>, f32x16<S>, u16) {
        let Grid { samples, width, pyramid, .. } = self.grid;
        let (column, row) = (self.column as usize * SIDE, self.row as usize * SIDE);
        let mut lines = [[0; SIDE + 1]; SIDE + 1];
        for (step, line) in lines.iter_mut().enumerate() {
            let rest = samples.get((row + step) * width + column..).unwrap_or_default();
            match rest.first_chunk() {
                Some(whole) => *line = *whole,
                None => line[..rest.len()].copy_from_slice(rest),
            }
        }
        let mut corners = [[0; WIDTH]; 4];
        for (corner, heights) in corners.iter_mut().enumerate() {
            for (heights, line) in heights.as_chunks_mut::<SIDE>().0.iter_mut().zip(&lines[corner / 2..]) {
                heights.copy_from_slice(&line[corner % 2..][..SIDE]);
            }
        }
        let [a, b, c, d] = corners;
        let (a, b, c, d) = (as_floats(simd, &a), as_floats(simd, &b), as_floats(simd, &c), as_floats(simd, &d));
        let (low, high) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
        let in_row = (1 << (pyramid.cells[0] - column).min(SIDE)) - 1;
        let within = (in_row * 0x1111) & lanes_within((pyramid.cells[1] - row) * SIDE, 0);
        (low, high, within & high.simd_ge(pyramid.least_seen as f32).to_bitmask() as u16)
    }
}

#[inline(always)]
fn as_floats<S: Simd>(simd: S, samples: &[u16; WIDTH]) -> f32x16<S> {
    let mut floats = [0.0; WIDTH];
    for (float, &sample) in floats.iter_mut().zip(samples) {
        *float = f32::from(sample);
    }
    f32x16::load_array(simd, floats)
}

impl Hierarchy for Square<'_> {
    /// A cell's column and row.
    type Item = (usize, usize);
    type Boxes = Boxes;

    #[inline(always)]
    fn boxes<S: Simd>(self, simd: S) -> (Boxes, u16) {
        let pyramid = &self.grid.pyramid;
        let (low, high, occupied) = match self.level.checked_sub(1) {
            None => self.cell_ranges(simd),
            Some(number) => {
                let level = &pyramid.levels[number as usize];
                let ranges = &level.nodes[self.row as usize * level.columns + self.column as usize];
                let (low, high) = (as_floats(simd, &ranges.low), as_floats(simd, &ranges.high));
                (low, high, low.simd_le(high).to_bitmask() as u16)
            }
        };
        let [width, depth] = pyramid.cell_size.map(|size| size * (1u32 << (SIDE.ilog2() * self.level)) as f32);
        let x = (f32x16::load_array(simd, COLUMNS) + (self.column * SIDE as u32) as f32) * width;
        let z = (f32x16::load_array(simd, ROWS) + (self.row * SIDE as u32) as f32) * depth;
        let (unit, padding) = (HEIGHT_UNIT as f32, 2.0 * PADDING);
        let boxes = Boxes {
            min: [(x - padding).into(), (low * unit - padding).into(), (z - padding).into()],
            max: [(x + (width + padding)).into(), (high * unit + padding).into(), (z + (depth + padding)).into()],
        };
        (boxes, occupied)
    }

    #[inline(always)]
    fn child(self, slot: usize) -> Child<Self> {
        let (column, row) = (self.column as usize * SIDE + slot % SIDE, self.row as usize * SIDE + slot / SIDE);
        match self.level.checked_sub(1) {
            None => Child::Item((column, row)),
            Some(level) => Child::Branch(Self { level, column: column as u32, row: row as u32, ..self }),
        }
    }
}
