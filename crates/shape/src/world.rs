//! All the solids of a frame, ready for rays.

use crate::{Hits, Occlusion, Rays, Solid, TextureWeights};
use kinora_base::{Aabb, Column, DVec3, Vec3s};
use kinora_field::NoiseSettings;

/// Leaves are numbered from 0, depth first, in the order of adding. Of two hits at one distance the lower number wins.
pub struct WorldBuilder;

impl WorldBuilder {
    pub fn new(_noise: NoiseSettings) -> Self {
        todo!()
    }

    /// Adds a root and returns conservative bounds of its surface.
    pub fn add(&mut self, _solid: Solid) -> Aabb {
        todo!()
    }

    pub fn build(self) -> World {
        todo!()
    }
}

#[derive(Debug)]
pub struct World;

impl World {
    pub fn nearest(&self, _rays: &Rays) -> Hits {
        todo!()
    }

    pub fn occlusion(&self, _rays: &Rays) -> Column<Occlusion> {
        todo!()
    }

    /// Unit outward normals (reversed on inverted leaves) at the hit `points`. Slots that missed hold anything.
    pub fn normals(&self, _points: &Vec3s, _hits: &Hits) -> Vec3s {
        todo!()
    }

    /// (u, v, 0) at the hit `points`.
    pub fn uvs(&self, _points: &Vec3s, _hits: &Hits) -> Vec3s {
        todo!()
    }

    /// See [`Form::texture_weights`](crate::Form::texture_weights).
    pub fn texture_weights(&self, _point: DVec3, _hits: &Hits, _slot: usize) -> TextureWeights {
        todo!()
    }

    /// Which points lie inside any root.
    pub fn contains(&self, _points: &Vec3s) -> Column<bool> {
        todo!()
    }

    /// The numbers, rising, of the roots that hold a point.
    pub fn roots_containing(&self, _point: DVec3) -> Vec<u32> {
        todo!()
    }
}
