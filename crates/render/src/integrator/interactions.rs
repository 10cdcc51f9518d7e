//! Surface interactions: the rays of a queue that hit something, and the geometry there.

use super::PathState;
use super::groups::{gather, pick, slots_where};
use crate::simd::*;
use kinora_base::{BLOCK, Column, Vec3s, vectorized};
use kinora_shape::{Hits, MISS, Rays, World};
use std::borrow::Cow;
use std::cell::OnceCell;

pub(super) struct Interactions<'a> {
    /// Each hit's slot in the ray queue, in rising order.
    pub slots: Vec<u32>,
    pub hits: Cow<'a, Hits>,
    pub paths: Cow<'a, [PathState]>,
    /// The directions of the rays.
    pub directions: Cow<'a, Vec3s>,
    pub points: Vec3s,
    world: &'a World,
    oriented: OnceCell<Normals>,
    uvs: OnceCell<Vec3s>,
}

struct Normals {
    normals: Vec3s,
    /// One bit for each normal that was flipped.
    flipped: Vec<u8>,
}

impl<'a> Interactions<'a> {
    /// Collects the rays that hit something. Returns `None` if there are none.
    pub fn new(world: &'a World, rays: &'a Rays, paths: &'a [PathState], hits: &'a Hits) -> Option<Self> {
        let (count, leaves) = (paths.len(), &hits.leaves[..]);
        debug_assert!(rays.origins.len() == count && leaves.len() == count);
        let misses = leaves.iter().map(|&leaf| u32::from(leaf == MISS)).sum::<u32>() as usize;
        if misses == count {
            return None;
        }
        let points = hit_points(rays, hits);
        let (slots, hits, paths, points) = if misses == 0 {
            ((0..count as u32).collect(), Cow::Borrowed(hits), Cow::Borrowed(paths), points)
        } else {
            let slots = slots_where(count, |slot| leaves[slot] != MISS);
            let (hits, paths, points) = (hits.gather(&slots), gather(paths, &slots), points.gather(&slots));
            (slots, Cow::Owned(hits), Cow::Owned(paths), points)
        };
        let directions = pick(&rays.directions, &slots);
        Some(Self { slots, hits, paths, directions, points, world, oriented: OnceCell::new(), uvs: OnceCell::new() })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Returns the leaf of the world that a hit lies on.
    #[inline]
    pub fn leaf(&self, hit: usize) -> u32 {
        self.hits.leaves[hit]
    }

    /// Returns the geometric normals, which have unit length and face the rays.
    #[inline]
    pub fn normals(&self) -> &Vec3s {
        &self.oriented().normals
    }

    /// Tells whether a ray hit the back of its surface.
    pub fn is_back_face(&self, hit: usize) -> bool {
        self.oriented().flipped[hit / 8] >> (hit % 8) & 1 != 0
    }

    /// Returns the lanes of a block whose rays hit the back of their surfaces.
    pub fn back_face_lanes(&self, block: usize) -> Lanes {
        Lanes::from_le_bytes([0, 1].map(|half| self.oriented().flipped.get(2 * block + half).copied().unwrap_or(0)))
    }

    pub fn uvs(&self) -> &Vec3s {
        self.uvs.get_or_init(|| self.world.uvs(&self.points, &self.hits))
    }

    #[inline]
    fn oriented(&self) -> &Normals {
        self.oriented.get_or_init(|| {
            let mut normals = self.world.normals(&self.points, &self.hits);
            let flipped = vectorized!(simd => face_forward(simd, &mut normals, &self.directions));
            Normals { normals, flipped }
        })
    }
}

/// Returns the point at which each ray ends. That of a ray that hit nothing is unspecified.
pub(super) fn hit_points(rays: &Rays, hits: &Hits) -> Vec3s {
    let mut points = rays.origins.clone();
    vectorized!(simd => for group in 0..points.groups() {
        let step = rays.directions.load(simd, group) * hits.distances.load(simd, group);
        points.store(group, points.load(simd, group) + step);
    });
    points
}

#[simd]
fn face_forward<S: Simd>(simd: S, normals: &mut Vec3s, directions: &Vec3s) -> Vec<u8> {
    let mut flipped = vec![0; normals.groups()];
    for (group, flipped) in flipped.iter_mut().enumerate() {
        let (normal, direction) = (normals.load(simd, group), directions.load(simd, group));
        let cosine = normal.dot(direction);
        let (behind, is_defined) = (cosine.simd_gt(0.0), cosine.abs().simd_lt(2.0));
        // A surface with no normal here, such as the tip of a cone, faces the ray.
        normals.store(group, select(is_defined, select(behind, -normal, normal), -direction));
        *flipped = behind.to_bitmask() as u8;
    }
    flipped
}

/// Returns the distance of each hit, and `missed` for the other rays.
pub(super) fn distances_or(hits: &Hits, missed: f64) -> Column<f64> {
    let mut distances_or = hits.distances.clone();
    vectorized!(_ => {
        for (distances_or, leaves) in distances_or.blocks_mut().iter_mut().zip(hits.leaves.blocks()) {
            for lane in 0..BLOCK {
                distances_or[lane] = if leaves[lane] == MISS { missed } else { distances_or[lane] };
            }
        }
    });
    distances_or
}
