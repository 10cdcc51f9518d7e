//! What a shape must be able to do.

use crate::{Crossing, Crossings, Lanes, PACKET, Packet};
use kinora_base::{Aabb, Content, DAffine3, DVec2, DVec3, Triple};
use kinora_field::NoiseSettings;
use kinora_field::function::{Graph, Term};
use smallvec::SmallVec;

/// Numbers in a mesh's or blob's own list of textures, with weights that sum to 1. `None` is the object's texture.
pub type TextureWeights = SmallVec<[(Option<u32>, f32); 4]>;

/// A shape in its own space. What a lane is told must depend on that lane alone, never on its neighbours, and a
/// crossing's distance must not depend on `far`.
pub trait Form: Content + std::fmt::Debug + std::any::Any + Send + Sync {
    /// Its keyword in the scene language.
    fn name(&self) -> &'static str;

    /// Holds the whole surface, and the inside too if `bounds_hold_inside`. As tight as is cheap.
    fn bounds(&self) -> Aabb;

    /// False for shapes whose inside reaches beyond their surface's bounds, such as a height field.
    fn bounds_hold_inside(&self) -> bool {
        true
    }

    /// The box that `min_extent` and `max_extent` report once the shape has been moved by `placed`.
    fn extent(&self, placed: &DAffine3) -> Aabb {
        self.bounds().transformed(placed)
    }

    /// A stand-in, in the same space, for a shape whose look depends on its transform.
    fn refitted(&self, _to_world: &DAffine3) -> Option<Box<dyn Form>> {
        None
    }

    /// Does, before the rays come, what each of the first would otherwise have to.
    fn get_ready(&self, _noise: NoiseSettings) {}

    /// Finds each active ray's first crossing and returns the lanes that have one. Other lanes of `found` may be
    /// overwritten.
    fn first_crossings(&self, rays: &Packet, noise: NoiseSettings, found: &mut Crossings) -> Lanes;

    /// The active rays that have a crossing, for shapes that can tell sooner than they can find the first.
    fn any_crossings(&self, rays: &Packet, noise: NoiseSettings, scratch: &mut Crossings) -> Lanes {
        self.first_crossings(rays, noise, scratch)
    }

    /// False for patches, which `inside()` refuses.
    fn has_inside(&self) -> bool {
        true
    }

    /// Which of the `active` points lie inside.
    fn contains(&self, points: &Triple<[f64; PACKET]>, active: Lanes, noise: NoiseSettings) -> Lanes;

    /// The outward normals, of any length, at the `active` crossings.
    fn normals(
        &self,
        points: &Triple<[f64; PACKET]>,
        crossings: &Crossings,
        active: Lanes,
        noise: NoiseSettings,
    ) -> Triple<[f64; PACKET]>;

    /// `None` for shapes with no uv mapping of their own.
    fn uv(&self, _point: DVec3, _crossing: Crossing) -> Option<DVec2> {
        None
    }

    /// For a level surface: the field at a point, and the level.
    fn potential<'g>(&self, _graph: &'g Graph, _point: Triple<Term<'g>>) -> Option<(Term<'g>, f64)> {
        None
    }

    /// Empty unless parts of the shape have textures of their own.
    fn texture_weights(&self, _point: DVec3, _crossing: Crossing) -> TextureWeights {
        TextureWeights::new()
    }
}

/// Unlike `get_or_init`, never waits: `make` may use the thread pool, and so run work that asks for the same value.
pub fn made<T>(cell: &std::sync::OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}
