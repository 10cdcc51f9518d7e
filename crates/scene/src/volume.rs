//! One object's geometry, for `trace()`, `inside()`, the object pattern and the like.

use crate::Object;
use crate::pose::Pose;
use kinora_base::{Column, Content, DVec3, Digest, Vec3s};
use kinora_field::{Inside, NoiseSettings};
use kinora_shape::{MISS, RayKinds, Rays, Solid, World, WorldBuilder};

/// POV-Ray's `trace()` ignores hits nearer than this.
const MIN_DISTANCE: f64 = 1e-4;
/// The length of POV-Ray's rays.
const MAX_DISTANCE: f64 = 2e10;

/// An object's geometry, ready for rays and points. Building one costs a BVH, so keep it while the object is unchanged.
#[derive(Debug, Content)]
pub struct Volume {
    digest: Digest,
    #[content(skip)]
    world: World,
}

impl Volume {
    /// Builds the volume of an object. A light's is empty.
    pub fn new(object: &Object, noise: NoiseSettings) -> Self {
        Self::of_solid(Pose::default().solid(object), (object, noise).digest(), noise)
    }

    pub(crate) fn of_solid(solid: Option<Solid>, digest: Digest, noise: NoiseSettings) -> Self {
        let mut world = WorldBuilder::new(noise);
        if let Some(solid) = solid {
            world.add(solid);
        }
        Self { digest, world: world.build() }
    }

    /// Returns the point and normal that `trace()` gives.
    pub fn trace(&self, origin: DVec3, direction: DVec3) -> Option<(DVec3, DVec3)> {
        let direction = direction.try_normalize()?;
        let hits = self.world.intersect(&Rays {
            origins: Vec3s::filled(1, origin),
            directions: Vec3s::filled(1, direction),
            t_min: Column::filled(1, MIN_DISTANCE),
            t_max: Column::filled(1, MAX_DISTANCE),
            kinds: Column::filled(1, RayKinds::NONE),
        });
        (hits.leaves[0] != MISS).then(|| {
            let point = origin + direction * hits.distances[0];
            (point, self.world.normals(&Vec3s::filled(1, point), &hits).get(0))
        })
    }

    /// Returns the world that holds just this object.
    pub fn world(&self) -> &World {
        &self.world
    }
}

impl Inside for Volume {
    fn contains(&self, points: &Vec3s) -> Column<bool> {
        self.world.contains(points)
    }
}
