//! The irradiance cache. A probe holds the irradiance at the surface point that a lattice node leads to.

use super::Query;
use super::gather::GatherSums;
use super::hemisphere::Hemisphere;
use super::lattice::{Node, spacing};
use super::rounds::rays_of;
use super::walls::{WALL_RAYS, WallHit, Walls, wall_directions};
use crate::Counter;
use crate::integrator::interactions::hit_points;
use crate::integrator::{RAY_EPSILON, Wavefront, rays_of_kind};
use glam::{Vec2, Vec3A, Vec4};
use kinora_base::{Column, DVec3, Vec3s};
use kinora_scene::Radiosity;
use kinora_shape::{MISS, RayKinds};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The cache has this many parts, each with its own lock.
const SHARDS: usize = 256;
/// A fuller shard is emptied, which bounds a long film's memory at about 300 MB.
const MAX_IN_A_SHARD: usize = 3072;
/// How far over its node the ray that places a probe starts, in spacings. This and the numbers below are choices.
/// Stricter ones let less light leak round corners, and leave more points to gather their own.
const START_HEIGHT: f64 = 0.97;
/// The length of that ray, and of those that search for walls, in spacings.
const SEARCH_LENGTH: f64 = 2.5;
/// Normals whose cosine is less than this belong to different surfaces.
const SAME_SURFACE: f64 = 0.7;
/// A probe is invalid this many spacings off its plane, and at this multiple of the distance to a wall.
const LIMITS: [f32; 2] = [0.3, 1.05];
/// How steeply validity rises from the limits on the normal, on the plane and on walls.
const VALIDITY_SLOPES: Vec3A = Vec3A::new(5.0, 6.0, 8.0);

pub(super) struct Probe {
    node: Node,
    point: DVec3,
    normal: Vec3A,
    /// Whether the probe lies on a back face. One that lands within a solid, just over the floor that the solid stands
    /// on, must not darken that floor.
    is_back_face: bool,
    walls: Option<Box<Walls>>,
    /// The first round, which is gathered only once a surface has use for it.
    first: OnceLock<Box<Round>>,
}

/// What a probe's rays have found so far.
pub(super) struct Round {
    sums: GatherSums,
    next: OnceLock<Box<Round>>,
}

/// The mean of what some rays of a probe found, ready to be blended.
#[derive(Clone, Copy, Default)]
pub(super) struct Irradiance {
    /// The mean colour, and the mean square of its grey.
    mean: Vec4,
    normal: Vec3A,
    /// How the colour changes with each component of the normal.
    gradient: [Vec4; 3],
    /// The mean of 1/distance to the surroundings, in spacings.
    pub inverse_distance: f32,
}

/// One lock's share of the cache. A node with no surface near it has `None`.
type Shard = Mutex<FxHashMap<Node, Option<Arc<Probe>>>>;

pub(in crate::integrator) struct IrradianceCache(Box<[Shard]>);

impl Default for IrradianceCache {
    fn default() -> Self {
        Self((0..SHARDS).map(|_| Shard::default()).collect())
    }
}

impl IrradianceCache {
    fn shard(&self, node: &Node) -> std::sync::MutexGuard<'_, FxHashMap<Node, Option<Arc<Probe>>>> {
        self.0[node.seed() as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Probe {
    /// Returns a probe's validity for a query, which is 1 on the same open surface and falls to 0. Also returns the
    /// squares of how far the normal turns between the two, and of their distance in spacings.
    #[inline(always)]
    pub fn validity(&self, query: &Query, per_spacing: f64) -> (f32, Vec2) {
        let offset = ((query.point - self.point) * per_spacing).as_vec3a();
        let past_walls = self.walls.as_deref().map_or(0.0, |walls| walls.reach(offset));
        let off_plane = offset.dot(query.normal + self.normal).abs() / 2.0;
        let alignment = query.normal.dot(self.normal) - SAME_SURFACE as f32;
        let ramps = Vec3A::new(alignment, LIMITS[0] - off_plane, LIMITS[1] - past_walls);
        let validity = (ramps * VALIDITY_SLOPES).clamp(Vec3A::ZERO, Vec3A::ONE).element_product();
        let way = Vec2::new(query.normal.distance_squared(self.normal), offset.length_squared());
        (if query.is_back_face == self.is_back_face { validity } else { 0.0 }, way)
    }

    /// Returns where the round with this number is kept. The rounds before it must have been gathered.
    fn round(&self, number: u32) -> &OnceLock<Box<Round>> {
        (0..number).fold(&self.first, |round, _| round.get().map_or(round, |round| &round.next))
    }

    fn irradiance(&self, round: &Round, rays: u32) -> Irradiance {
        let (GatherSums { light, gradients, inverse_distance }, share) = (round.sums, 1.0 / rays as f32);
        let [across, along] = Hemisphere::tangents(self.normal.into()).map(|tangent| tangent * share);
        let gradient = [0, 1, 2].map(|axis| (gradients[0] * across[axis] + gradients[1] * along[axis]).extend(0.0));
        Irradiance { mean: light * share, normal: self.normal, gradient, inverse_distance: inverse_distance * share }
    }
}

impl Irradiance {
    #[inline(always)]
    pub fn toward(&self, normal: Vec3A) -> Vec4 {
        let (turn, [x, y, z]) = (normal - self.normal, self.gradient);
        (self.mean + x * turn.x + y * turn.y + z * turn.z).max(self.mean.min(Vec4::ZERO))
    }
}

impl Wavefront<'_> {
    /// Returns the probe of each node, from the cache or newly placed.
    pub(super) fn probes(&self, nodes: &[Node]) -> Vec<Option<Arc<Probe>>> {
        let cache = &self.integrator.indirect_cache.irradiance;
        let mut known: Vec<_> = nodes.iter().map(|node| cache.shard(node).get(node).cloned()).collect();
        let new: Vec<usize> = (0..nodes.len()).filter(|&index| known[index].is_none()).collect();
        for (&index, probe) in
            new.iter().zip(self.place_probes(&new.iter().map(|&index| nodes[index]).collect::<Vec<_>>()))
        {
            let mut shard = cache.shard(&nodes[index]);
            if shard.len() >= MAX_IN_A_SHARD {
                shard.clear();
            }
            known[index] = Some(shard.entry(nodes[index]).or_insert(probe).clone());
        }
        known.into_iter().map(Option::flatten).collect()
    }

    /// Traces a ray through each node to find its probe's point, and then searches for walls around that point.
    fn place_probes(&self, nodes: &[Node]) -> Vec<Option<Arc<Probe>>> {
        let (world, count) = (&self.integrator.stage.world, nodes.len());
        let size = |index: usize| spacing(nodes[index].level);
        let origins =
            Vec3s::from_fn(count, |at| nodes[at].position() + nodes[at].outward() * (START_HEIGHT * size(at)));
        let directions = Vec3s::from_fn(count, |index| -nodes[index].outward());
        let t_max = Column::from_fn(count, |index| SEARCH_LENGTH * size(index));
        let placing_rays = rays_of_kind(RayKinds::NONE, [origins, directions], 0.0, t_max);
        let hits = world.intersect(&placing_rays);
        let points = hit_points(&placing_rays, &hits);
        let normals = world.normals(&points, &hits);
        let normal = |index: usize| normals.get(index) * normals.get(index).dot(nodes[index].outward()).signum();
        let is_found = |index: usize| hits.leaves[index] != MISS && normals.get(index).is_normalized();
        let found: Vec<usize> = (0..count).filter(|&index| is_found(index)).collect();

        let wall_ray_count = WALL_RAYS * found.len();
        let (unset, t_max) = ([(); 2].map(|()| Vec3s::zeros(wall_ray_count)), Column::zeros(wall_ray_count));
        let mut wall_rays = rays_of_kind(RayKinds::RADIOSITY, unset, RAY_EPSILON, t_max);
        for (rank, &index) in found.iter().enumerate() {
            for (slot, direction) in (rank..).step_by(found.len()).zip(wall_directions(normal(index))) {
                wall_rays.origins.set(slot, points.get(index));
                wall_rays.directions.set(slot, direction);
                wall_rays.t_max[slot] = SEARCH_LENGTH * size(index);
            }
        }
        self.count(Counter::IndirectRays, || count + wall_ray_count);
        let wall_hits = world.intersect(&wall_rays);
        let wall_normals = world.normals(&hit_points(&wall_rays, &wall_hits), &wall_hits);
        // A gentle rise of the probe's own surface is no wall.
        let is_wall = |slot: usize, index: usize| match wall_hits.leaves[slot] {
            MISS => false,
            leaf => leaf != hits.leaves[index] || wall_normals.get(slot).dot(normals.get(index)) < SAME_SURFACE,
        };
        let mut probes = vec![None; count];
        for (rank, &index) in found.iter().enumerate() {
            let walls = Walls::new(std::array::from_fn(|ray| {
                let slot = rank + ray * found.len();
                is_wall(slot, index).then(|| WallHit {
                    offset: wall_rays.directions.get(slot) * (wall_hits.distances[slot] / size(index)),
                    normal: wall_normals.get(slot),
                })
            }));
            let is_back_face = normals.get(index).dot(nodes[index].outward()) < 0.0;
            let (point, normal) = (points.get(index), normal(index).as_vec3a());
            probes[index] = Some(Arc::new(Probe {
                node: nodes[index],
                point,
                normal,
                is_back_face,
                walls,
                first: OnceLock::new(),
            }));
        }
        probes
    }

    /// Returns each probe's irradiance after the round with this number, and gathers that round where it is missing.
    pub(super) fn irradiances(&mut self, settings: &Radiosity, probes: &[&Probe], number: u32) -> Vec<Irradiance> {
        let unlit: Vec<&Probe> = probes.iter().copied().filter(|probe| probe.round(number).get().is_none()).collect();
        let hemisphere = |probe: &&Probe| Hemisphere {
            point: probe.point,
            normal: probe.normal.into(),
            seed: probe.node.seed(),
            mirror: probe.node.corner(),
        };
        let (hemispheres, round): (Vec<Hemisphere>, _) = (unlit.iter().map(hemisphere).collect(), rays_of(number));
        let rays = round.end;
        let gathered = self.gather(settings, &hemispheres, round, &|hemisphere| spacing(unlit[hemisphere].node.level));
        for (probe, mut sums) in unlit.iter().zip(gathered) {
            if let Some(earlier) = number.checked_sub(1).and_then(|earlier| probe.round(earlier).get()) {
                sums.light += earlier.sums.light;
                sums.gradients = [0, 1].map(|tangent| sums.gradients[tangent] + earlier.sums.gradients[tangent]);
                sums.inverse_distance += earlier.sums.inverse_distance;
            }
            probe.round(number).get_or_init(|| Box::new(Round { sums, next: OnceLock::new() }));
        }
        let light = |probe: &&Probe| probe.round(number).get().map(|round| probe.irradiance(round, rays));
        probes.iter().map(|probe| light(probe).unwrap_or_default()).collect()
    }
}
