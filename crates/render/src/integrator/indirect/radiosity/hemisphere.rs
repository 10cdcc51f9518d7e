//! Directions over a hemisphere, densest about its normal, in rounds that each fill the gaps of those before.
//!
//! Rays are numbered, and each two bits of a number choose a quarter of the unit square, a quarter of that, and so on.
//! A round is a run of numbers that starts at 0 or at its own length, which is a power of two.

use super::Query;
use crate::simd::*;
use glam::Vec3;
use kinora_base::{Column, DVec3, Rgbs, Triple, Vec3s, random, vectorized};
use kinora_kernel::shade::sampling::{cosine_hemisphere, tangents};
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) struct Hemisphere {
    pub point: DVec3,
    /// The unit normal.
    pub normal: Vec3,
    pub seed: u32,
    /// Which of four mirror images the rays take within their cells. Hemispheres with one seed differ in it, so that
    /// their errors cancel.
    pub mirror: u8,
}

/// Gather rays, ordered by number and then by hemisphere. Like rays of neighbouring hemispheres make better packets
/// than unlike rays of one.
pub(super) struct GatherRays {
    pub origins: Vec3s,
    pub directions: Vec3s,
    /// How much each ray gains in weight as the normal turns toward each tangent.
    pub gradients: [Column<f32>; 2],
    pub seeds: Column<u32>,
}

impl Hemisphere {
    pub fn of(query: &Query) -> Self {
        Self { point: query.point, normal: query.shading_normal.as_vec3(), seed: query.seed, mirror: 0 }
    }

    /// Returns the tangents along which [`GatherRays::gradients`] are measured.
    pub fn tangents(normal: Vec3) -> [Vec3; 2] {
        tangents(normal.into()).map(|tangent| tangent.into_array().into())
    }
}

impl GatherRays {
    /// Returns the rays of a `round` that have the given `numbers`.
    pub fn new(hemispheres: &[Hemisphere], round: &Range<u32>, numbers: Range<u32>) -> Self {
        debug_assert!(round.len().is_power_of_two() && (round.start == 0 || round.end == 2 * round.start));
        let count = hemispheres.len() * numbers.len();
        let origins = Vec3s::from_fn(hemispheres.len(), |at| hemispheres[at].point).map(|all| repeated(&all, count));
        let normals = Rgbs::from_fn(hemispheres.len(), |at| hemispheres[at].normal).map(|all| repeated(&all, count));
        let seeds: Vec<u32> = hemispheres.iter().map(|each| each.seed).collect();
        let mirrors: Vec<u32> = hemispheres.iter().map(|each| quarter(each.mirror.into()) * 0xffff).collect();
        // A round covers every cell of some grid, so the jitter need only choose a position within the cell.
        let jitter_mask = (0xffff >> (round.len().ilog2() / 2)) * 0x1_0001;
        let (mut positions, mut ray_seeds) = (Column::zeros(count), Column::zeros(count));
        vectorized!(_ => {
            let rows = positions.chunks_mut(hemispheres.len()).zip(ray_seeds.chunks_mut(hemispheres.len()));
            for (number, (positions, ray_seeds)) in numbers.clone().zip(rows) {
                let cell = (0..8).map(|digit| quarter(number >> (2 * digit) & 3) << (15 - digit)).sum::<u32>();
                let inputs = seeds.iter().zip(&mirrors);
                for ((position, ray_seed), (seed, mirror)) in positions.iter_mut().zip(ray_seeds).zip(inputs) {
                    *position = cell ^ ((random::mix(*seed, number % 16) ^ mirror) & jitter_mask);
                    *ray_seed = seed ^ *position;
                }
            }
        });
        let (directions, gradients) = vectorized!(simd => to_directions(simd, &positions, &normals));
        Self { origins, directions, gradients, seeds: ray_seeds }
    }
}

/// Returns the quarter that a digit chooses, as one bit for x and, sixteen bits up, one for y. The first two quarters
/// lie across from each other.
#[inline(always)]
fn quarter(digit: u32) -> u32 {
    [0, 0x1_0001, 1, 0x1_0000][digit as usize % 4]
}

fn repeated<T: Copy + Default>(values: &[T], count: usize) -> Column<T> {
    let mut column = Column::zeros(count);
    column.chunks_mut(values.len()).for_each(|row| row.copy_from_slice(values));
    column
}

/// Turns positions in the unit square, with 16 bits to a coordinate, into directions about `normals` and their
/// gradients.
#[simd]
fn to_directions<S: Simd>(simd: S, positions: &Column<u32>, normals: &Rgbs) -> (Vec3s, [Column<f32>; 2]) {
    let mut directions = Vec3s::zeros(positions.len());
    let mut gradients = [Column::<f32>::zeros(positions.len()), Column::zeros(positions.len())];
    for (block, positions) in positions.blocks().iter().enumerate() {
        let positions = u32x16::load_array_ref(simd, positions);
        let x = ((positions & 0xffff).bitcast::<i32x16<S>>().to_float::<f32x16<S>>() - 32767.5) * (1.0 / 32768.0);
        let y = ((positions >> 16).bitcast::<i32x16<S>>().to_float::<f32x16<S>>() - 32767.5) * (1.0 / 32768.0);
        let Triple { x, y, z: rise } = cosine_hemisphere(x, y);
        let per_rise = 1.0 / rise.max(0.25);
        gradients[0].store(block, x * per_rise);
        gradients[1].store(block, y * per_rise);

        let normal = normals.load(simd, block);
        let [across, along] = tangents(normal);
        let direction = across * x + along * y + normal * rise;
        let (x, y, z) = (direction.x.widen(), direction.y.widen(), direction.z.widen());
        for (half, direction) in [Triple::new(x.0, y.0, z.0), Triple::new(x.1, y.1, z.1)].into_iter().enumerate() {
            // One step of Newton's method, from so near, gives a unit length in double precision.
            directions.store(2 * block + half, direction * (1.5 - direction.dot(direction) * 0.5));
        }
    }
    (directions, gradients)
}
