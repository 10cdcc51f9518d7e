//! What a shape must be able to do.

use crate::prelude::*;
use crate::world::polytope;
use kinora_field::function::{Graph, Term};
use kinora_kernel::shape::plane::Plane;
use smallvec::SmallVec;

/// Numbers in a mesh's or blob's own list of textures, with weights that sum to 1. `None` is the object's texture.
pub type TextureWeights = SmallVec<[(Option<u32>, f32); 4]>;

/// Some planes, such as the faces of a polyhedron.
pub type Planes = SmallVec<[Plane; 16]>;

/// A shape in its own space. What a lane is told must depend on that lane alone, never on its neighbours, and a
/// hit's distance must not depend on `t_max`.
pub trait Shape: Content + std::fmt::Debug + std::any::Any + Send + Sync {
    /// Returns the shape's keyword in the scene language.
    fn name(&self) -> &'static str;

    /// Returns a box around the whole surface, which is as tight as is cheap.
    fn bounds(&self) -> Aabb;

    /// Does as [`Self::bounds`] for the transformed shape.
    fn world_bounds(&self, to_world: &DAffine3) -> Aabb {
        polytope::world_bounds(self.bounds(), to_world)
    }

    /// Returns a bound on how far the inside reaches along a unit vector.
    fn support(&self, direction: DVec3) -> f64 {
        if self.bounds_hold_inside() { polytope::box_support(self.bounds(), direction) } else { f64::INFINITY }
    }

    /// Finds each active ray's first hit, or any if the packet's `mode` allows, and returns the lanes that have one. Other
    /// lanes of `hits` may be overwritten.
    fn intersect(&self, rays: &RayPacket, noise: NoiseSettings, hits: &mut HitPacket) -> Lanes;

    /// Returns those of the `active` points that lie inside. Only a shape that has no inside may leave this out.
    fn contains(&self, _points: &Points, _active: Lanes, _noise: NoiseSettings) -> Lanes {
        debug_assert!(!self.has_inside(), "a {} has an inside, so it must implement `contains`", self.name());
        0
    }

    /// Returns the outward normals, of any length, at the `active` hits.
    fn normals(&self, points: &Points, hits: &HitPacket, active: Lanes, noise: NoiseSettings) -> Points;

    /// Returns the uv of a hit, or `None` if the shape has no uv mapping of its own.
    fn uv(&self, _point: DVec3, _hit: Hit) -> Option<DVec2> {
        None
    }

    /// Tells whether the shape is a solid. A patch is none, and `inside()` refuses it.
    fn has_inside(&self) -> bool {
        true
    }

    /// Tells whether the bounds hold the inside too. That of a height field, for one, reaches down for ever.
    fn bounds_hold_inside(&self) -> bool {
        true
    }

    /// Tells whether finding a hit takes a search of its own, such as a march or a traversal of many parts.
    fn is_costly(&self) -> bool {
        true
    }

    /// Returns the planes of the faces, if the shape is a convex polyhedron: all of its surface lies in them, and all of
    /// its inside behind them.
    fn convex_faces(&self) -> Option<Planes> {
        None
    }

    /// Returns the box that `min_extent` and `max_extent` report once the shape has been transformed.
    fn extent(&self, to_world: &DAffine3) -> Aabb {
        self.bounds().transformed(to_world)
    }

    /// Returns a stand-in, in the same space, if the shape's look depends on its transform.
    fn refitted(&self, _to_world: &DAffine3) -> Option<Box<dyn Shape>> {
        None
    }

    /// Builds the shape's own BVH or grid before the rays come, so that several threads do not each build it.
    fn prepare(&self, _noise: NoiseSettings) {}

    /// Returns the field at a point and the level of the surface, if the shape is a level surface.
    fn potential<'g>(&self, _graph: &'g Graph, _point: Triple<Term<'g>>) -> Option<(Term<'g>, f64)> {
        None
    }

    /// Returns the textures at a hit. The list is empty unless parts of the shape have textures of their own.
    fn texture_weights(&self, _point: DVec3, _hit: Hit) -> TextureWeights {
        TextureWeights::new()
    }
}

/// Does as `get_or_init`, but never waits: `build` may use the thread pool, and so run work that asks for the same value.
pub fn get_or_build<T>(cell: &std::sync::OnceLock<T>, build: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = build();
        cell.get_or_init(|| value)
    })
}
