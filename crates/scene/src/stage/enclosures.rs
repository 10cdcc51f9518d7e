//! Which instances a camera's rays start in.
//!
//! POV-Ray asks only the instances whose box holds the camera, and takes no account of their own `clipped_by`. So fog
//! shows behind a disc, though its inside is half of space, and is lost in the open part of a clipped sphere.

use super::Stage;
use crate::Volume;
use crate::pose::bounds_hold_inside;
use kinora_base::lanes::{Lanes, each_lane};
use kinora_base::{Aabb, BLOCK, Column, DVec3, Digest, Triple, Vec3s};
use kinora_field::{Inside, NoiseSettings};
use kinora_shape::{Bvh, Solid, get_or_build};
use std::sync::OnceLock;

/// The instances for which POV-Ray's answer differs from the world's.
#[derive(Default)]
pub(super) struct Enclosures {
    /// The instances' numbers, rising, and POV-Ray's boxes for them.
    extents: Vec<(u32, Aabb)>,
    clipped: Vec<Unclipped>,
    /// The BVH of `clipped`.
    bvh: OnceLock<Bvh>,
}

struct Unclipped {
    instance: u32,
    extent: Aabb,
    solid: Box<Solid>,
    noise: NoiseSettings,
    /// The volume is built on demand, since few instances ever have a camera in their box.
    volume: OnceLock<Box<Volume>>,
}

impl Enclosures {
    /// Notes an instance if the answers differ for it. `extent` is called only then.
    pub fn add(&mut self, instance: u32, solid: &Solid, noise: NoiseSettings, extent: impl FnOnce() -> Aabb) {
        if solid.clipped_by.is_empty() && solid.bounded_by.is_empty() && bounds_hold_inside(solid) {
            return;
        }
        debug_assert!(self.extents.last().is_none_or(|&(last, _)| last < instance), "instances come in order");
        let extent = extent();
        self.extents.push((instance, extent));
        if !solid.clipped_by.is_empty() {
            let solid = Box::new(Solid { clipped_by: Vec::new(), ..solid.clone() });
            self.clipped.push(Unclipped { instance, extent, solid, noise, volume: OnceLock::new() });
        }
    }

    fn extent(&self, instance: u32) -> Option<Aabb> {
        let place = self.extents.binary_search_by_key(&instance, |&(instance, _)| instance).ok()?;
        Some(self.extents[place].1)
    }

    /// Visits each clipped instance with the points that may lie in its box.
    fn each_near(&self, points: &Triple<[f64; BLOCK]>, lanes: Lanes, mut visit: impl FnMut(&Unclipped, Lanes)) {
        let bvh = get_or_build(&self.bvh, || Bvh::from_fn(self.clipped.len(), |place| self.clipped[place].extent));
        bvh.traverse_points(points, lanes, &mut |place, lanes| {
            visit(&self.clipped[place], lanes);
            0
        });
    }
}

impl Unclipped {
    fn contains(&self, points: &Vec3s) -> Column<bool> {
        let build = || Box::new(Volume::of_solid(Some(Solid::clone(&self.solid)), Digest::default(), self.noise));
        get_or_build(&self.volume, build).contains(points)
    }
}

impl Stage {
    /// Returns the numbers, rising, of the instances that a ray from this point starts in.
    pub fn instances_containing(&self, point: DVec3) -> Vec<u32> {
        let mut instances = self.world.roots_containing(point);
        self.enclosures.each_near(&Triple::from(point).map(|component: f64| [component; BLOCK]), 1, |clipped, _| {
            if clipped.contains(&Vec3s::filled(1, point))[0] {
                instances.push(clipped.instance);
            }
        });
        instances.retain(|&instance| self.enclosures.extent(instance).is_none_or(|extent| extent.contains(point)));
        instances.sort_unstable();
        instances.dedup();
        instances
    }

    /// Returns false for the points where [`Self::instances_containing`] is sure to be empty.
    pub fn may_enclose(&self, points: &Vec3s) -> Column<bool> {
        let mut held = self.world.contains(points);
        for (block, held) in held.blocks_mut().iter_mut().enumerate() {
            let points = points.as_ref().map(|column| column.blocks()[block]);
            self.enclosures
                .each_near(&points, Lanes::MAX, |_, lanes| each_lane(lanes).for_each(|lane| held[lane] = true));
        }
        held
    }

    /// Returns a box around an instance's surface and every point from which a ray starts in it. It needs
    /// [`Stage::digests`].
    pub fn instance_bounds(&self, instance: usize) -> Aabb {
        self.bounds[instance].union(self.enclosures.extent(instance as u32).unwrap_or(Aabb::EMPTY))
    }
}
