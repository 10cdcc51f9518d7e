//! The lowest and highest samples of ever larger squares of cells, as a hierarchy whose boxes are computed on demand.

use super::HEIGHT_UNIT;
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
    /// The size of a child, as a share of the field, along x and z.
    child_size: [f32; 2],
}

/// The levels of the hierarchy. The first level's children are cells, and the last level is one node.
#[derive(Debug)]
pub(super) struct Pyramid(Vec<Level>);

#[derive(Clone, Copy)]
pub(super) struct Square<'a> {
    /// The levels from the cells up to the square's own.
    levels: &'a [Level],
    column: u32,
    row: u32,
}

impl Level {
    /// Builds a level over so many children. `fill_row` gives the lowest and the highest height of each in one row.
    fn new(
        [across, along]: [usize; 2],
        child_size: [f32; 2],
        fill_row: impl Fn(usize, &mut [u16], &mut [u16]) + Sync,
    ) -> Self {
        const NODES_PER_TASK: usize = 1 << 12;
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
        Self { nodes, columns, child_size }
    }
}

impl Pyramid {
    /// Builds the levels over rows of `width` samples. Cells that lie under water are left out.
    pub fn new(samples: &[u16], width: usize, water_level: f64) -> Self {
        let cells = [width - 1, samples.len() / width - 1];
        let least_seen = (water_level / HEIGHT_UNIT).ceil() as u32;
        let mut levels = vec![Level::new(cells, cells.map(|count| (1.0 / count as f64) as f32), |row, lows, highs| {
            let [a, b, c, d] = [0, 1, width, width + 1].map(|offset| &samples[row * width + offset..][..lows.len()]);
            for (at, ranges) in lows.iter_mut().zip(highs).enumerate() {
                let (low, high) = (a[at].min(b[at]).min(c[at]).min(d[at]), a[at].max(b[at]).max(c[at]).max(d[at]));
                (*ranges.0, *ranges.1) = if u32::from(high) >= least_seen { (low, high) } else { NOTHING };
            }
        })];
        while let Some(below) = levels.last().filter(|level| level.nodes.len() > 1) {
            let children = [below.columns, below.nodes.len() / below.columns];
            levels.push(Level::new(children, below.child_size.map(|size| size * SIDE as f32), |row, lows, highs| {
                for ((low, high), node) in lows.iter_mut().zip(highs).zip(&below.nodes[row * below.columns..]) {
                    (*low, *high) =
                        (node.low.into_iter().fold(u16::MAX, u16::min), node.high.into_iter().fold(0, u16::max));
                }
            }));
        }
        Self(levels)
    }

    pub fn top(&self) -> Square<'_> {
        Square { levels: &self.0, column: 0, row: 0 }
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
        let level = &self.levels[self.levels.len() - 1];
        let ranges = &level.nodes[self.row as usize * level.columns + self.column as usize];
        let (low, high) = (as_floats(simd, &ranges.low), as_floats(simd, &ranges.high));
        let [width, depth] = level.child_size;
        let x = (f32x16::load_array(simd, COLUMNS) + (self.column * SIDE as u32) as f32) * width;
        let z = (f32x16::load_array(simd, ROWS) + (self.row * SIDE as u32) as f32) * depth;
        let (unit, padding) = (HEIGHT_UNIT as f32, 2.0 * PADDING);
        let boxes = Boxes {
            min: [(x - padding).into(), (low * unit - padding).into(), (z - padding).into()],
            max: [(x + (width + padding)).into(), (high * unit + padding).into(), (z + (depth + padding)).into()],
        };
        (boxes, low.simd_le(high).to_bitmask() as u16)
    }

    #[inline(always)]
    fn child(self, slot: usize) -> Child<Self> {
        let (column, row) = (self.column as usize * SIDE + slot % SIDE, self.row as usize * SIDE + slot / SIDE);
        match &self.levels[..self.levels.len() - 1] {
            [] => Child::Item((column, row)),
            levels => Child::Branch(Self { levels, column: column as u32, row: row as u32 }),
        }
    }
}
