//! Gradient noise on an integer lattice: the hottest loop of most renders.
//!
//! Each corner of a cell has a row of coefficients, four to a channel. Sixteen points that lie in a few cells are taken
//! together, one to a lane, once for each cell. Otherwise each point is taken alone and the *row* fills the lanes, which
//! needs one load a corner instead of a gather a coefficient. Both ways do the same arithmetic in the same order.

use super::tables::{Cells, GRADIENT_NUMBERS, LATTICE_ORIGIN, PERLIN_PERIOD, Perlin, VECTOR_ROWS};
use crate::columns::split_cells;
use fearless_simd::{f32x4, f32x16, prelude::*, u8x64, u32x4, u32x16};
use fearless_simd_macros::simd;
use kinora_base::lanes::{Half, Lanes, lanes_within, to_mask};
use kinora_base::{BLOCK, Column, Vec3s};
use kinora_kernel::noise::{Octave, Weights, blend, corner_weights, gradient_noise};

/// A table of coefficients for the corners of cells.
pub trait Lattice: Copy {
    /// A vector that holds one corner's coefficients for all channels.
    type Row<S: Simd>: SimdBase<S, Element = f32, Block = f32x4<S>>;
    /// The number of independent noises.
    const CHANNELS: usize;
    /// What is added to each coordinate before its cell is found.
    const SHIFT: f64 = 0.0;
    /// What is added to each cell before it is hashed.
    const ORIGIN: u32 = LATTICE_ORIGIN;

    /// Returns the rows of a cell's corners, with z changing fastest.
    fn corners(self, cells: &Cells, lane: usize) -> [&'static [f32]; 8];
}

/// The lattice of generators 1 and 2.
#[derive(Clone, Copy)]
pub struct Scalar;
/// The lattice of vector noise.
#[derive(Clone, Copy)]
pub struct Vector;

impl Lattice for Scalar {
    type Row<S: Simd> = f32x4<S>;
    const CHANNELS: usize = 1;

    #[inline(always)]
    fn corners(self, cells: &Cells, lane: usize) -> [&'static [f32]; 8] {
        let mut corners = [&[][..]; 8];
        for (corner, row) in corners.iter_mut().zip(cells.corner_rows(lane)) {
            *corner = &GRADIENT_NUMBERS[usize::from(row)..][..4];
        }
        corners
    }
}

impl Lattice for Vector {
    type Row<S: Simd> = f32x16<S>;
    const CHANNELS: usize = 3;

    #[inline(always)]
    fn corners(self, cells: &Cells, lane: usize) -> [&'static [f32]; 8] {
        let mut corners = [&[][..]; 8];
        for (corner, row) in corners.iter_mut().zip(cells.corner_rows(lane)) {
            *corner = &VECTOR_ROWS.0[usize::from(row)];
        }
        corners
    }
}

impl Lattice for &'static Perlin {
    type Row<S: Simd> = f32x4<S>;
    const CHANNELS: usize = 1;
    // POV-Ray adds this number, and the rounding of the sum shows in its values.
    const SHIFT: f64 = 10_000_000.023_157_213;
    const ORIGIN: u32 = 0;

    #[inline(always)]
    fn corners(self, cells: &Cells, lane: usize) -> [&'static [f32]; 8] {
        let [x, y, z] = cells.get(lane);
        let place = |state: usize, coordinate: u16| (state + usize::from(coordinate)) % PERLIN_PERIOD;
        let mut corners = [&self.rows.0[0][..]; 8];
        for edge in 0..4 {
            let state = self.permutation[place(edge / 2, x)] as usize;
            let state = self.permutation[place(state + edge % 2, y)] as usize;
            corners[2 * edge] = &self.rows.0[place(state, z)];
            corners[2 * edge + 1] = &self.rows.0[place(state + 1, z)];
        }
        corners
    }
}

/// The most cells that the points of a block are ever taken in, one cell after another.
const MAX_CELLS: usize = 6;

/// Each step is taken for so many blocks before the next. One block's steps wait on each other, but the processor
/// overlaps those of several.
const BLOCKS_AT_ONCE: usize = 8;

/// Finds the lanes of each cell that holds some of `lanes`. It gives up if there are more cells than `max`, or if the
/// first few hold so few points that there probably are.
#[inline(always)]
fn group_by_cell<S: Simd>(simd: S, located: &mut Located<S>, mut lanes: Lanes, max: usize) {
    let groups = located.groups.insert([0; MAX_CELLS]);
    for (number, group) in groups[..max].iter_mut().enumerate() {
        *group = located.cells.shared_with(simd, lanes.trailing_zeros() as usize % BLOCK);
        lanes &= !*group;
        if lanes == 0 {
            return;
        }
        if lanes.count_ones() as usize > BLOCK - 2 * (number + 1) {
            break;
        }
    }
    located.groups = None;
}

/// Returns each channel of noise for a block whose points lie in a few cells.
#[inline(always)]
fn cell_by_cell<S: Simd, L: Lattice>(
    lattice: L,
    cells: &Cells,
    groups: &[Lanes],
    weights: &Weights<f32x16<S>>,
) -> [f32x16<S>; 3] {
    let mut noise = [weights[0][0]; 3];
    for &lanes in groups.iter().take_while(|&&lanes| lanes != 0) {
        let rows = lattice.corners(cells, lanes.trailing_zeros() as usize % BLOCK);
        for (channel, noise) in noise[..L::CHANNELS].iter_mut().enumerate() {
            let in_cell = gradient_noise(
                #[inline(always)]
                |corner, index| rows[corner][4 * channel + index],
                weights,
            );
            *noise = to_mask(noise.simd, lanes).select(in_cell, *noise);
        }
    }
    noise
}

/// Room to transpose data between one point to a lane and one point to a row.
#[repr(align(64))]
struct Scratch {
    weights: [[[f32; BLOCK]; 4]; 6],
    terms: [[f32; BLOCK]; BLOCK],
}

/// Transposes the first four lanes of four vectors as a matrix, and likewise each later four. No number leaves its
/// four lanes, which is what shuffles do quickest.
#[inline(always)]
fn transpose_fours<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> [f32x16<S>; 4] {
    /// Picks lanes from each four of two vectors, where 4 to 7 stand for those of the second.
    #[inline(always)]
    fn shuffle<S: Simd>(first: f32x16<S>, second: f32x16<S>, picks: [u32; 4]) -> f32x16<S> {
        let picks = u32x16::block_splat(u32x4::load_array(first.simd, picks));
        let bytes: u8x64<S> = ((picks & 3) * 0x0404_0404 + 0x0302_0100).bitcast();
        picks.simd_lt(4).select(first.swizzle_dyn_within_blocks(bytes), second.swizzle_dyn_within_blocks(bytes))
    }
    let low = [shuffle(a, b, [0, 4, 1, 5]), shuffle(c, d, [0, 4, 1, 5])];
    let high = [shuffle(a, b, [2, 6, 3, 7]), shuffle(c, d, [2, 6, 3, 7])];
    [
        shuffle(low[0], low[1], [0, 1, 4, 5]),
        shuffle(low[0], low[1], [2, 3, 6, 7]),
        shuffle(high[0], high[1], [0, 1, 4, 5]),
        shuffle(high[0], high[1], [2, 3, 6, 7]),
    ]
}

/// Sums each four numbers of the first four vectors. Each four of the result holds the sums from that place in them.
#[inline(always)]
fn sum_fours<S: Simd>(simd: S, terms: &[[f32; BLOCK]]) -> f32x16<S> {
    let [a, b, c, d] = transpose_fours([
        f32x16::load_array_ref(simd, &terms[0]),
        f32x16::load_array_ref(simd, &terms[1]),
        f32x16::load_array_ref(simd, &terms[2]),
        f32x16::load_array_ref(simd, &terms[3]),
    ]);
    (a + b) + (c + d)
}

/// Returns each channel of noise for a block whose points lie in many cells.
#[inline(always)]
fn point_by_point<S: Simd, L: Lattice>(
    lattice: L,
    cells: &Cells,
    count: usize,
    weights: &Weights<f32x16<S>>,
    scratch: &mut Scratch,
) -> [f32x16<S>; 3] {
    let simd = weights[0][0].simd;
    for (&factors, by_point) in weights.iter().zip(&mut scratch.weights) {
        for (lanes, stored) in transpose_fours(factors).into_iter().zip(by_point) {
            lanes.store_array(stored);
        }
    }
    for quarter in 0..count.div_ceil(4).min(4) {
        for step in 0..4 {
            // The place is where transposing has put the lane's four factors.
            let (lane, place) = (4 * quarter + step, step * BLOCK + 4 * quarter);
            let (rows, weights) = (lattice.corners(cells, lane), &scratch.weights);
            let terms = blend(
                #[inline(always)]
                |corner| L::Row::<S>::from_slice(simd, rows[corner]),
                #[inline(always)]
                |factor| {
                    L::Row::<S>::block_splat(f32x4::from_slice(simd, &weights[factor].as_flattened()[place..][..4]))
                },
            );
            let first = if L::CHANNELS == 1 { place } else { lane * BLOCK };
            terms.store_slice(&mut scratch.terms.as_flattened_mut()[first..][..L::Row::<S>::LEN]);
        }
    }
    if L::CHANNELS == 1 {
        return [sum_fours(simd, &scratch.terms); 3];
    }
    let mut channels = [[0.0; BLOCK]; 3];
    for quarter in 0..4 {
        let sums = sum_fours(simd, &scratch.terms[4 * quarter..]).to_array();
        for (channel, sums) in channels.iter_mut().zip(sums.as_chunks::<4>().0) {
            channel.as_chunks_mut().0[quarter] = *sums;
        }
    }
    let [x, y, z] = channels;
    [f32x16::load_array(simd, x), f32x16::load_array(simd, y), f32x16::load_array(simd, z)]
}

/// Where the points of a block lie in the lattice.
#[derive(Clone, Copy)]
struct Located<S: Simd> {
    cells: Cells,
    fractions: [f32x16<S>; 3],
    /// The lanes of each cell, unless there are too many cells.
    groups: Option<[Lanes; MAX_CELLS]>,
}

/// Adds the octaves to `sums`, which has a column for each channel.
#[simd]
pub fn add_octaves<S: Simd, L: Lattice>(
    simd: S,
    lattice: L,
    points: &Vec3s,
    octaves: &[Octave],
    sums: &mut [Column<f32>],
) {
    let mut scratch = Scratch { weights: [[[0.0; BLOCK]; 4]; 6], terms: [[0.0; BLOCK]; BLOCK] };
    let max_cells = if L::CHANNELS == 1 { MAX_CELLS.min(S::f32s::LEN / 2) } else { S::f32s::LEN / 4 };
    let nowhere = Located { cells: Cells::default(), fractions: [f32x16::splat(simd, 0.0); 3], groups: None };
    let (mut all_located, block_count) = ([nowhere; BLOCKS_AT_ONCE], points.len().div_ceil(BLOCK));
    for first in (0..block_count).step_by(BLOCKS_AT_ONCE) {
        let located = &mut all_located[..BLOCKS_AT_ONCE.min(block_count - first)];
        for (number, octave) in octaves.iter().enumerate() {
            for (axis, column) in points.as_ref().into_array().into_iter().enumerate() {
                for (located, coordinates) in located.iter_mut().zip(&column.blocks()[first..]) {
                    let [low, high] = Half::both(simd);
                    let (mut low, mut high) =
                        (low.load(coordinates) * octave.frequency, high.load(coordinates) * octave.frequency);
                    if L::SHIFT != 0.0 {
                        (low, high) = (low + L::SHIFT, high + L::SHIFT);
                    }
                    let (cells, fractions) = split_cells(low, high);
                    located.cells.set(axis, cells + L::ORIGIN);
                    located.fractions[axis] = fractions;
                }
            }
            for (block, located) in (first..).zip(located.iter_mut()) {
                // Later octaves are finer, so points that have parted stay apart.
                if number == 0 || located.groups.is_some() {
                    group_by_cell(simd, located, lanes_within(points.len(), block), max_cells);
                }
            }
            for (block, Located { cells, fractions, groups }) in (first..).zip(located.iter()) {
                let weights = corner_weights(*fractions);
                let noise = match groups {
                    Some(groups) => cell_by_cell(lattice, cells, groups, &weights),
                    None => point_by_point(lattice, cells, points.len() - block * BLOCK, &weights, &mut scratch),
                };
                for (&noise, sum) in noise.iter().zip(&mut sums[..L::CHANNELS]) {
                    sum.store(block, sum.load(simd, block) + octave.term(noise));
                }
            }
        }
    }
}
