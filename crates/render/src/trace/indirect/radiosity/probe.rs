//! Probes: the light at the surface point that a lattice node leads to.

use super::Query;
use super::gather::Fan;
use crate::trace::Walk;
use crate::trace::indirect::{direction_about, random_point};
use glam::{Mat3, Vec3};
use kinora_base::{Column, DVec2, DVec3, Rgb, Vec3s, random};
use kinora_scene::Radiosity;
use kinora_shape::{MISS, RayKinds, Rays};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

const SHARDS: usize = 256;
/// A fuller shard is emptied, which bounds a long film's memory at about 300 MB.
const MOST_IN_A_SHARD: usize = 4096;
/// How many directions are searched for walls beside a probe.
const POSTS: usize = 8;
/// Where each lattice has its node 0, in spacings. Walls tend to stand at round numbers, and a probe in the very foot of
/// a wall would see through it.
pub(super) const ORIGIN: DVec3 = DVec3::new(0.381_966, 0.414_214, 0.302_776);

/// Six lattices of each size look at the world, one along each half axis.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    /// The lattice's spacing is 2 to this power.
    pub level: i16,
    /// From 0 to 3. Probes that cover more pixels trace more rays, since they are few and their errors show as blotches.
    pub effort: u8,
    pub axis: u8,
    /// Whether the surfaces that it sees face down the axis.
    pub backward: bool,
    /// Along the two following axes, then along its own.
    pub cell: [i64; 3],
}

pub(super) struct Probe {
    pub node: Node,
    point: DVec3,
    normal: Vec3,
    /// For each post, its direction over its distance in spacings; 0 where there is no wall. One array a component.
    fence: [[f32; POSTS]; 3],
    /// Gathered only once a surface has use for it.
    pub light: OnceLock<Irradiance>,
}

#[derive(Clone, Copy)]
pub(super) struct Irradiance {
    mean: Rgb,
    /// How the mean changes as the normal turns.
    gradient: Mat3,
    /// The mean of 1/distance to the surroundings, in spacings.
    pub closeness: f32,
}

/// `None` for a node with no surface near it.
type Shard = Mutex<FxHashMap<Node, Option<Arc<Probe>>>>;

pub(in crate::trace) struct Probes(Box<[Shard]>);

impl Default for Probes {
    fn default() -> Self {
        Self((0..SHARDS).map(|_| Shard::default()).collect())
    }
}

impl Probes {
    fn shard(&self, node: &Node) -> std::sync::MutexGuard<'_, FxHashMap<Node, Option<Arc<Probe>>>> {
        self.0[node.seed() as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn spacing(level: i16) -> f64 {
    f64::from_bits(((1023 + i64::from(level)) as u64) << 52)
}

impl Node {
    fn outward(&self) -> DVec3 {
        DVec3::AXES[usize::from(self.axis)] * if self.backward { -1.0 } else { 1.0 }
    }

    fn position(&self) -> DVec3 {
        let along = |(step, cell): (usize, i64)| DVec3::AXES[(usize::from(self.axis) + 1 + step) % 3] * cell as f64;
        (self.cell.into_iter().enumerate().map(along).sum::<DVec3>() + ORIGIN) * spacing(self.level)
    }

    fn lattice_seed(&self) -> u32 {
        random::mix(self.level as u32, u32::from(self.axis) * 2 + u32::from(self.backward))
    }

    /// Nodes one behind the other find the same point, and must find the same light there.
    fn seed(&self) -> u32 {
        random::mix(random::mix(self.lattice_seed(), self.cell[0] as u32), self.cell[1] as u32)
    }

    /// Neighbours shift their rays so as to fill one another's gaps.
    fn shift(&self) -> DVec2 {
        let [across, along] = [0, 1].map(|axis| self.cell[axis].rem_euclid(3) as f64);
        (DVec2::new(across, along) + random_point(self.seed(), 0)) / 3.0
    }
}

impl Probe {
    /// From 1, if the place lies on the same open surface, down to 0.
    #[inline]
    pub fn trust(&self, query: &Query, per_spacing: f64) -> f32 {
        let (offset, normal) = (((query.point - self.point) * per_spacing).as_vec3(), query.normal.as_vec3());
        let [x, y, z] = &self.fence;
        let past = |post: usize| x[post] * offset.x + y[post] * offset.y + z[post] * offset.z;
        let past_fence = (0..POSTS).map(past).fold(0.0, |most, past| if past > most { past } else { most });
        let off_plane = offset.dot(normal + self.normal).abs() / 2.0;
        let ramps =
            Vec3::new((normal.dot(self.normal) - 0.7) * 5.0, (0.3 - off_plane) * 6.0, (1.05 - past_fence) * 8.0);
        ramps.clamp(Vec3::ZERO, Vec3::ONE).element_product()
    }

    #[inline]
    pub fn toward(&self, light: &Irradiance, normal: Vec3) -> Rgb {
        (light.mean + light.gradient * (normal - self.normal)).max(light.mean.min(Rgb::ZERO))
    }
}

impl Walk<'_> {
    /// The probe of each node, from the cache or newly placed.
    pub(super) fn probes(&self, nodes: &[Node]) -> Vec<Option<Arc<Probe>>> {
        let cache = &self.tracer.lighting.probes;
        let mut known: Vec<_> = nodes.iter().map(|node| cache.shard(node).get(node).cloned()).collect();
        let new: Vec<usize> = (0..nodes.len()).filter(|&index| known[index].is_none()).collect();
        for (&index, probe) in new.iter().zip(self.place(&new.iter().map(|&index| nodes[index]).collect::<Vec<_>>())) {
            let mut shard = cache.shard(&nodes[index]);
            if shard.len() >= MOST_IN_A_SHARD {
                shard.clear();
            }
            known[index] = Some(shard.entry(nodes[index]).or_insert(probe.map(Arc::new)).clone());
        }
        known.into_iter().map(Option::flatten).collect()
    }

    /// Drops a ray through each node, and feels for walls around the point that it meets.
    fn place(&self, nodes: &[Node]) -> Vec<Option<Probe>> {
        let (world, count) = (&self.tracer.stage.world, nodes.len());
        let size = |index: usize| spacing(nodes[index].level);
        let drops = Rays {
            origins: Vec3s::from_fn(count, |index| {
                nodes[index].position() + nodes[index].outward() * (0.97 * size(index))
            }),
            directions: Vec3s::from_fn(count, |index| -nodes[index].outward()),
            near: Column::zeros(count),
            far: Column::from_fn(count, |index| 2.5 * size(index)),
            kinds: Column::filled(count, RayKinds::NONE),
        };
        let hits = world.nearest(&drops);
        let points = Vec3s::from_fn(count, |i| drops.origins.get(i) + drops.directions.get(i) * hits.distances[i]);
        let normals = world.normals(&points, &hits);
        let normal = |index: usize| normals.get(index) * normals.get(index).dot(nodes[index].outward()).signum();
        let is_found = |index: usize| hits.leaves[index] != MISS && normals.get(index).is_normalized();
        let found: Vec<usize> = (0..count).filter(|&index| is_found(index)).collect();

        let (feelers, owner) = (POSTS * found.len(), |slot: usize| found[slot % found.len()]);
        let turn = |slot: usize| (slot / found.len()) as f64 / POSTS as f64;
        let feelers = Rays {
            origins: Vec3s::from_fn(feelers, |slot| points.get(owner(slot))),
            directions: Vec3s::from_fn(feelers, |slot| direction_about(normal(owner(slot)), 0.25, turn(slot))),
            near: Column::filled(feelers, 1e-4),
            far: Column::from_fn(feelers, |slot| 3.0 * size(owner(slot))),
            kinds: Column::filled(feelers, RayKinds::RADIOSITY),
        };
        let walls = world.nearest(&feelers);
        let mut probes: Vec<Option<Probe>> = nodes.iter().map(|_| None).collect();
        for (rank, &index) in found.iter().enumerate() {
            let posts: [DVec3; POSTS] = std::array::from_fn(|post| match post * found.len() + rank {
                slot if walls.leaves[slot] == MISS => DVec3::ZERO,
                slot => feelers.directions.get(slot) * (size(index) / walls.distances[slot]),
            });
            probes[index] = Some(Probe {
                node: nodes[index],
                point: points.get(index),
                normal: normal(index).as_vec3(),
                fence: [0, 1, 2].map(|axis| posts.map(|post| post[axis] as f32)),
                light: OnceLock::new(),
            });
        }
        probes
    }

    /// Gathers the light of probes that have none yet, all of one effort.
    pub(super) fn light_probes(&mut self, settings: &Radiosity, probes: &[&Probe]) {
        let rays = [0.2, 0.5, 1.2, 2.5][usize::from(probes[0].node.effort)] * (f64::from(settings.count) + 40.0);
        let side = (rays.sqrt().round() as usize).min(100);
        let fan = |probe: &&Probe| {
            let (shift, seed) = (probe.node.shift(), probe.node.seed());
            Fan { point: probe.point, normal: probe.normal.as_dvec3().normalize(), shift, seed }
        };
        let mut sums = vec![Irradiance { mean: Rgb::ZERO, gradient: Mat3::ZERO, closeness: 0.0 }; probes.len()];
        let share = 1.0 / (side * side) as f32;
        self.gather(settings, &probes.iter().map(fan).collect::<Vec<_>>(), side, &mut |found| {
            let (probe, sum, colour) = (probes[found.fan], &mut sums[found.fan], found.colour * share);
            let direction = found.direction.as_vec3();
            let cosine = direction.dot(probe.normal);
            let lean = (direction - probe.normal * cosine) / cosine.max(0.25);
            sum.mean += colour;
            sum.gradient += Mat3::from_cols(colour * lean.x, colour * lean.y, colour * lean.z);
            sum.closeness += share * (spacing(probe.node.level) / found.distance).min(8.0) as f32;
        });
        for (probe, sum) in probes.iter().zip(sums) {
            probe.light.get_or_init(|| sum);
        }
    }
}
