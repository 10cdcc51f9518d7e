//! One object's geometry, for `trace()`, `inside()`, the object pattern and the like.

use crate::pose::Pose;
use crate::{Object, UnionIndex};
use kinora_base::{Column, Content, DVec3, Digest, Vec3s};
use kinora_field::{Inside, NoiseSettings};
use kinora_shape::{MISS, RayKinds, Rays, Solid, World, WorldBuilder, get_or_build};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};

/// POV-Ray's `trace()` ignores hits nearer than this.
const MIN_DISTANCE: f64 = 1e-4;
/// The length of POV-Ray's rays.
const MAX_DISTANCE: f64 = 2e10;
/// Any world costs about as much to build as so many more objects in it. The number is an estimate.
const WORLD_OVERHEAD: u32 = 16;

/// An object's geometry, ready for rays and points. Building one costs a BVH, so keep it while the object is unchanged.
#[derive(Debug, Content)]
pub struct Volume {
    digest: Digest,
    #[content(skip)]
    geometry: Geometry,
}

#[derive(Debug)]
enum Geometry {
    Built(Box<World>),
    Indexed(Box<IndexedCopy>),
}

/// A copy of a large union. Each query builds only the children near it, until that has cost as much as the whole.
#[derive(Debug)]
struct IndexedCopy {
    object: Object,
    noise: NoiseSettings,
    index: Arc<UnionIndex>,
    objects_built: AtomicU32,
    whole: OnceLock<World>,
}

fn world_of(solid: Option<Solid>, noise: NoiseSettings) -> World {
    let mut world = WorldBuilder::new(noise);
    if let Some(solid) = solid {
        world.add(solid);
    }
    world.build()
}

impl Volume {
    /// Builds the volume of an object. A light's is empty.
    pub fn new(object: &Object, noise: NoiseSettings) -> Self {
        Self::of_solid(Pose::default().solid(object), (object, noise).digest(), noise)
    }

    /// Does as [`Self::new`] for a copy of the union that `index` belongs to, but builds only what is asked about.
    pub fn indexed(object: &Object, noise: NoiseSettings, index: Arc<UnionIndex>) -> Self {
        let (objects_built, whole) = Default::default();
        let copy = IndexedCopy { object: object.clone(), noise, index, objects_built, whole };
        Self { digest: (object, noise).digest(), geometry: Geometry::Indexed(Box::new(copy)) }
    }

    pub(crate) fn of_solid(solid: Option<Solid>, digest: Digest, noise: NoiseSettings) -> Self {
        Self { digest, geometry: Geometry::Built(Box::new(world_of(solid, noise))) }
    }

    /// Returns a smaller world that gives the same answer for one ray or point, if that is worth building.
    fn world_near(&self, origin: DVec3, direction: Option<DVec3>) -> Option<World> {
        let Geometry::Indexed(copy) = &self.geometry else { return None };
        if copy.whole.get().is_some() || copy.objects_built.load(Ordering::Relaxed) > copy.object.count() {
            return None;
        }
        let pruned = copy.index.pruned(&copy.object, copy.noise, origin, direction)?;
        copy.objects_built.fetch_add(pruned.count().saturating_add(WORLD_OVERHEAD), Ordering::Relaxed);
        Some(world_of(Pose::default().solid(&pruned), copy.noise))
    }

    /// Returns the point and normal that `trace()` gives.
    pub fn trace(&self, origin: DVec3, direction: DVec3) -> Option<(DVec3, DVec3)> {
        let direction = direction.try_normalize()?;
        let near = self.world_near(origin, Some(direction));
        let world = near.as_ref().unwrap_or_else(|| self.world());
        let hits = world.intersect(&Rays {
            origins: Vec3s::filled(1, origin),
            directions: Vec3s::filled(1, direction),
            t_min: Column::filled(1, MIN_DISTANCE),
            t_max: Column::filled(1, MAX_DISTANCE),
            kinds: Column::filled(1, RayKinds::NONE),
        });
        (hits.leaves[0] != MISS).then(|| {
            let point = origin + direction * hits.distances[0];
            (point, world.normals(&Vec3s::filled(1, point), &hits).get(0))
        })
    }

    /// Returns the world that holds just this object.
    pub fn world(&self) -> &World {
        match &self.geometry {
            Geometry::Built(world) => world,
            Geometry::Indexed(copy) => {
                get_or_build(&copy.whole, || world_of(Pose::default().solid(&copy.object), copy.noise))
            }
        }
    }
}

impl Inside for Volume {
    fn contains(&self, points: &Vec3s) -> Column<bool> {
        let near = if points.len() == 1 { self.world_near(points.get(0), None) } else { None };
        near.as_ref().unwrap_or_else(|| self.world()).contains(points)
    }
}
