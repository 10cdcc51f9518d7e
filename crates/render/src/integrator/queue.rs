//! Ray queues: rays together with the state that they inherit along their paths.

use super::MediumStack;
use kinora_base::{BLOCK, Column, DVec3, Rgb, Vec3s};
use kinora_shape::{RayKinds, Rays};

/// Hits nearer than this are taken for the surface that the ray starts on. The distance is POV-Ray's.
pub(crate) const RAY_EPSILON: f64 = 1e-4;
/// The length of a ray that hits nothing, as in POV-Ray.
pub(crate) const MAX_DISTANCE: f64 = 2e10;

/// What a ray inherits from the path that led to it.
#[derive(Clone, Copy)]
pub(super) struct PathState {
    /// The most that the ray can add to its pixel.
    pub weight: f32,
    pub medium_stack: MediumStack,
    pub seed: u32,
    /// The ray's wavelength in nanometres, or 0 for white light.
    pub wavelength: f32,
    pub level: u16,
    pub kinds: RayKinds,
    /// Whether the point that a shadow ray leaves from is lit by photons.
    pub takes_photons: bool,
}

#[derive(Default)]
pub(super) struct RayQueue {
    pub rays: Rays,
    pub paths: Vec<PathState>,
}

/// One ray of a queue.
#[derive(Clone, Copy)]
pub(super) struct QueuedRay {
    pub origin: DVec3,
    pub direction: DVec3,
    pub path: PathState,
}

/// How the radiance along a secondary ray counts for the ray that spawned it.
#[derive(Clone, Copy)]
pub(super) struct ParentLink {
    pub slot: u32,
    pub throughput: Rgb,
    /// The power that the secondary ray's colour is raised to.
    pub exponent: f32,
    /// The factor on the secondary ray's transparency.
    pub transparency: f32,
    /// Whether a finish reflected the ray. Total internal reflection counts as refraction.
    pub is_reflected: bool,
}

impl PathState {
    pub fn from_camera(seed: u32) -> Self {
        let (medium_stack, kinds) = (MediumStack::EMPTY, RayKinds::CAMERA);
        Self { weight: 1.0, medium_stack, seed, wavelength: 0.0, level: 1, kinds, takes_photons: true }
    }

    /// Tells whether the path came from the camera with no reflection on the way.
    pub fn is_direct(&self) -> bool {
        self.kinds.0 & RayKinds::CAMERA.0 != 0
    }
}

/// Returns rays that are all of one kind, and start at the same distance.
pub(crate) fn rays_of_kind(kind: RayKinds, [origins, directions]: [Vec3s; 2], t_min: f64, t_max: Column<f64>) -> Rays {
    let (t_min, kinds) = (Column::filled(t_max.len(), t_min), Column::filled(t_max.len(), kind));
    Rays { origins, directions, t_min, t_max, kinds }
}

impl RayQueue {
    pub fn new(origins: Vec3s, directions: Vec3s, t_max: f64, paths: Vec<PathState>) -> Self {
        let count = paths.len();
        debug_assert!(origins.len() == count && directions.len() == count);
        let (t_min, t_max) = (Column::filled(count, RAY_EPSILON), Column::filled(count, t_max));
        let kinds = Column::from_fn(count, |slot| paths[slot].kinds);
        Self { rays: Rays { origins, directions, t_min, t_max, kinds }, paths }
    }

    /// Splits the queue into pieces of `size` rays, which must be a multiple of sixteen.
    pub fn split(self, size: usize) -> Vec<Self> {
        debug_assert!(size.is_multiple_of(BLOCK));
        if self.paths.len() <= size {
            return vec![self];
        }
        let piece = |(index, paths): (usize, &[PathState])| {
            let part = |vectors: &Vec3s| vectors.as_ref().map(|all| all.part(index * size..index * size + paths.len()));
            Self::new(part(&self.rays.origins), part(&self.rays.directions), MAX_DISTANCE, paths.to_vec())
        };
        self.paths.chunks(size).enumerate().map(piece).collect()
    }

    pub fn get(&self, slot: usize) -> QueuedRay {
        let (origin, direction) = (self.rays.origins.get(slot), self.rays.directions.get(slot));
        QueuedRay { origin, direction, path: self.paths[slot] }
    }

    pub fn from_rays(rays: &[QueuedRay]) -> Self {
        let origins = Vec3s::from_fn(rays.len(), |slot| rays[slot].origin);
        let directions = Vec3s::from_fn(rays.len(), |slot| rays[slot].direction);
        Self::new(origins, directions, MAX_DISTANCE, rays.iter().map(|ray| ray.path).collect())
    }
}
