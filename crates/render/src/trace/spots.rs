//! The rays of a batch that hit something, and the surfaces there.

use super::batch::Path;
use super::groups::{gather, pick, slots_where};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use kinora_base::lanes::Lanes;
use kinora_base::{BLOCK, Column, Vec3s, vectorized};
use kinora_kernel::select;
use kinora_shape::{Hits, MISS, Rays, World};
use std::borrow::Cow;
use std::cell::OnceCell;

pub(super) struct Spots<'a> {
    /// Where their rays are in the batch, rising.
    pub slots: Vec<u32>,
    pub hits: Cow<'a, Hits>,
    pub paths: Cow<'a, [Path]>,
    /// Of the rays.
    pub directions: Cow<'a, Vec3s>,
    pub points: Vec3s,
    world: &'a World,
    facing: OnceCell<Facing>,
    uvs: OnceCell<Vec3s>,
}

struct Facing {
    normals: Vec3s,
    /// One bit for each normal that was turned round.
    turned: Vec<u8>,
}

impl<'a> Spots<'a> {
    /// `None` if nothing was hit.
    pub fn new(world: &'a World, rays: &'a Rays, paths: &'a [Path], hits: &'a Hits) -> Option<Self> {
        let (count, leaves) = (paths.len(), &hits.leaves[..]);
        let misses = leaves.iter().map(|&leaf| u32::from(leaf == MISS)).sum::<u32>() as usize;
        if misses == count {
            return None;
        }
        let points = vectorized!(simd => hit_points(simd, rays, hits));
        let (slots, hits, paths, points) = if misses == 0 {
            ((0..count as u32).collect(), Cow::Borrowed(hits), Cow::Borrowed(paths), points)
        } else {
            let slots = slots_where(count, |slot| leaves[slot] != MISS);
            let (hits, paths, points) = (hits.gather(&slots), gather(paths, &slots), points.gather(&slots));
            (slots, Cow::Owned(hits), Cow::Owned(paths), points)
        };
        let directions = pick(&rays.directions, &slots);
        Some(Self { slots, hits, paths, directions, points, world, facing: OnceCell::new(), uvs: OnceCell::new() })
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Returns the leaf of the world that a hit lies on.
    #[inline]
    pub fn leaf(&self, spot: usize) -> u32 {
        self.hits.leaves[spot]
    }

    /// Of unit length, and turned to face the rays.
    #[inline]
    pub fn normals(&self) -> &Vec3s {
        &self.facing().normals
    }

    /// Whether the ray met the back of the surface.
    pub fn is_behind(&self, spot: usize) -> bool {
        self.facing().turned[spot / 8] >> (spot % 8) & 1 != 0
    }

    /// The same for a block.
    pub fn lanes_behind(&self, block: usize) -> Lanes {
        Lanes::from_le_bytes([0, 1].map(|half| self.facing().turned.get(2 * block + half).copied().unwrap_or(0)))
    }

    pub fn uvs(&self) -> &Vec3s {
        self.uvs.get_or_init(|| self.world.uvs(&self.points, &self.hits))
    }

    #[inline]
    fn facing(&self) -> &Facing {
        self.facing.get_or_init(|| {
            let mut normals = self.world.normals(&self.points, &self.hits);
            let turned = vectorized!(simd => face(simd, &mut normals, &self.directions));
            Facing { normals, turned }
        })
    }
}

#[simd]
fn hit_points<S: Simd>(simd: S, rays: &Rays, hits: &Hits) -> Vec3s {
    let mut points = rays.origins.clone();
    for group in 0..points.groups() {
        let step = rays.directions.load(simd, group) * hits.distances.load(simd, group);
        points.store(group, points.load(simd, group) + step);
    }
    points
}

#[simd]
fn face<S: Simd>(simd: S, normals: &mut Vec3s, directions: &Vec3s) -> Vec<u8> {
    let mut turned = vec![0; normals.groups()];
    for (group, turned) in turned.iter_mut().enumerate() {
        let (normal, direction) = (normals.load(simd, group), directions.load(simd, group));
        let cosine = normal.dot(direction);
        let (behind, sound) = (cosine.simd_gt(0.0), cosine.abs().simd_lt(2.0));
        // A surface with no normal here, such as the tip of a cone, faces the ray.
        normals.store(group, select(sound, select(behind, -normal, normal), -direction));
        *turned = behind.to_bitmask() as u8;
    }
    turned
}

/// The distance of each hit, and `missed` for the other rays.
pub(super) fn ends(hits: &Hits, missed: f64) -> Column<f64> {
    let mut ends = hits.distances.clone();
    vectorized!(_ => {
        for (ends, leaves) in ends.blocks_mut().iter_mut().zip(hits.leaves.blocks()) {
            for lane in 0..BLOCK {
                ends[lane] = if leaves[lane] == MISS { missed } else { ends[lane] };
            }
        }
    });
    ends
}
