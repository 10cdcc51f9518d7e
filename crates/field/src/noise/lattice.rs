//! Gradient noise on an integer lattice: the hottest loop of most renders.
//!
//! Each corner of a cell has a row of coefficients, four to a channel. Sixteen points that lie in a few cells are taken
//! together, one to a lane, once for each cell. Otherwise each point is taken alone and the *row* fills the lanes, which
//! needs one load a corner instead of a gather a coefficient. Both ways do the same arithmetic in the same order.

use super::tables::{Cells, GRADIENT_NUMBERS, LATTICE_ORIGIN, PERLIN_PERIOD, Perlin, VECTOR_ROWS};
use crate::columns::split_cells;
use fearless_simd::{f32x4, f32x16, mask32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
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
        let place = |state: usize, coordinate: u32| state.wrapping_add(coordinate as usize) % PERLIN_PERIOD;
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

/// Returns the lanes that lie in the same cell as `lane`.
#[inline(always)]
fn in_same_cell<S: Simd>(lanes: &[u32x16<S>; 3], lane: usize) -> mask32x16<S> {
    lanes[0].simd_eq(lanes[0][lane]) & lanes[1].simd_eq(lanes[1][lane]) & lanes[2].simd_eq(lanes[2][lane])
}

/// Returns a bit for the first lane in each cell, unless there are more than `max` cells.
#[inline(always)]
fn distinct_cells<S: Simd>(lanes: &[u32x16<S>; 3], count: usize, max: usize) -> Option<u64> {
    let mut changes = u32x16::splat(lanes[0].simd, 0);
    for &axis in lanes {
        changes |= axis ^ axis.rotate_elements_right::<1>();
    }
    let mut waiting = (changes.simd_ne(0).to_bitmask() | 1) & ((1 << count) - 1);
    // The search seldom pays unless half of the points share a cell with the one before.
    if waiting.count_ones() > 8 {
        return None;
    }
    let mut firsts = 0;
    for _ in 0..max {
        let lane = waiting.trailing_zeros() as usize % BLOCK;
        firsts |= 1 << lane;
        waiting &= !in_same_cell(lanes, lane).to_bitmask();
        if waiting == 0 {
            return Some(firsts);
        }
    }
    None
}

/// Room to transpose data between one point to a lane and one point to a row.
#[repr(align(64))]
struct Scratch {
    weights: [[f32; 4 * BLOCK]; 6],
    terms: [f32; 16 * BLOCK],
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
    for (&[value, x, y, z], by_point) in weights.iter().zip(&mut scratch.weights) {
        let (even, odd) = (value.interleave(y), x.interleave(z));
        let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        for (quarter, lanes) in [low.0, low.1, high.0, high.1].into_iter().enumerate() {
            lanes.store_slice(&mut by_point[quarter * BLOCK..][..BLOCK]);
        }
    }
    let width = L::Row::<S>::LEN;
    for lane in 0..count.min(BLOCK) {
        let rows = lattice.corners(cells, lane);
        let terms = blend(
            #[inline(always)]
            |corner| L::Row::<S>::from_slice(simd, rows[corner]),
            #[inline(always)]
            |factor| L::Row::<S>::block_splat(f32x4::from_slice(simd, &scratch.weights[factor][4 * lane..][..4])),
        );
        terms.store_slice(&mut scratch.terms[lane * width..][..width]);
    }
    let terms = &scratch.terms;
    let first = sum_fours(simd, terms);
    if L::CHANNELS == 1 {
        return [first; 3];
    }
    let low = first.deinterleave(sum_fours(simd, &terms[4 * BLOCK..]));
    let high = sum_fours(simd, &terms[8 * BLOCK..]).deinterleave(sum_fours(simd, &terms[12 * BLOCK..]));
    let (x, z) = low.0.deinterleave(high.0);
    [x, low.1.unzip_low(high.1), z]
}

/// Sums each of the first sixteen runs of four numbers.
#[inline(always)]
fn sum_fours<S: Simd>(simd: S, terms: &[f32]) -> f32x16<S> {
    #[inline(always)]
    fn sum_pairs<S: Simd>(low: f32x16<S>, high: f32x16<S>) -> f32x16<S> {
        let (even, odd) = low.deinterleave(high);
        even + odd
    }
    let quarters = terms.as_chunks().0;
    sum_pairs(
        sum_pairs(f32x16::load_array_ref(simd, &quarters[0]), f32x16::load_array_ref(simd, &quarters[1])),
        sum_pairs(f32x16::load_array_ref(simd, &quarters[2]), f32x16::load_array_ref(simd, &quarters[3])),
    )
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
    let mut scratch = Scratch { weights: [[0.0; 4 * BLOCK]; 6], terms: [0.0; 16 * BLOCK] };
    // One pass for each of this many cells still costs less than taking sixteen points one by one.
    let max_cells = S::f32s::LEN / 4;
    for octave in octaves {
        for block in 0..points.len().div_ceil(BLOCK) {
            let count = (points.len() - block * BLOCK).min(BLOCK);
            let mut lanes = [u32x16::splat(simd, 0); 3];
            let mut fractions = [f32x16::splat(simd, 0.0); 3];

            for (axis, column) in points.as_ref().into_array().into_iter().enumerate() {
                let mut low = column.load(simd, 2 * block) * octave.frequency;
                let mut high = column.load(simd, 2 * block + 1) * octave.frequency;
                if L::SHIFT != 0.0 {
                    (low, high) = (low + L::SHIFT, high + L::SHIFT);
                }
                (lanes[axis], fractions[axis]) = split_cells(low, high);
            }
            let (cells, weights) = (Cells::new(lanes, L::ORIGIN), corner_weights(fractions));
            let mut noise = fractions;
            if let Some(mut firsts) = distinct_cells(&lanes, count, max_cells) {
                while firsts != 0 {
                    let lane = firsts.trailing_zeros() as usize % BLOCK;
                    firsts &= firsts - 1;
                    let (rows, here) = (lattice.corners(&cells, lane), in_same_cell(&lanes, lane));
                    for (channel, noise) in noise[..L::CHANNELS].iter_mut().enumerate() {
                        let in_cell = gradient_noise(
                            #[inline(always)]
                            |corner, index| rows[corner][4 * channel + index],
                            &weights,
                        );
                        *noise = here.select(in_cell, *noise);
                    }
                }
            } else {
                noise = point_by_point(lattice, &cells, count, &weights, &mut scratch);
            }
            for (&noise, sum) in noise.iter().zip(&mut sums[..L::CHANNELS]) {
                sum.store(block, sum.load(simd, block) + octave.term(noise));
            }
        }
    }
}
