//! Subsurface scattering by the dipole model of Jensen, Marschner, Levoy and Hanrahan.
//!
//! Rays from just under a hit find points on the same object, whose direct light is weighted by the model.

use crate::Counter;
use crate::integrator::{
    Interactions, Layers, MAX_DISTANCE, PathState, RAY_EPSILON, RayQueue, Wavefront, rays_of_kind,
};
use crate::sampling::{direction_about, random_point};
use kinora_base::{Column, DVec3, Rgb, Rgbs, Vec3s, random};
use kinora_kernel::shade::specular;
use kinora_kernel::shade::subsurface::Dipole;
use kinora_scene::{SubsurfaceSettings, caps};
use kinora_shape::RayKinds;

/// What single scattering adds, as a share of the albedo. It is fitted to POV-Ray's pictures of a thick slab.
const SINGLE_SCATTERING: f32 = 0.042;
/// The mean free path for a `translucency` of 1 mm. It is fitted to the edge of a shadow in POV-Ray.
const FREE_PATH: f32 = 0.6;
/// The golden ratio's fraction of a turn, which spreads successive directions evenly round an axis.
const GOLDEN_TURN: f64 = 0.618_033_988_75;
/// About how many rays are traced at once.
const BATCH: usize = 1024;
/// A ray that leaves at a smaller cosine than this stands for no more area. It is a choice that prevents bright specks.
const MIN_COSINE: f64 = 0.01;

/// A translucent layer at a hit, where scattered light leaves the object.
struct ExitPoint {
    hit: usize,
    /// The diffusion of red, green and blue, with lengths in the scene's units.
    dipoles: [Dipole<f32>; 3],
    ior: f32,
    /// How much of the light that leaves here reaches the eye.
    throughput: Rgb,
}

impl Wavefront<'_> {
    pub fn add_subsurface(&mut self, settings: &SubsurfaceSettings, layers: &Layers, colours: &mut Rgbs) {
        let (integrator, interactions) = (self.integrator, layers.interactions);
        let exit = |layer: usize| {
            let (finish, hit) = (integrator.materials.finish_of(layers, layer), layers.hit(layer));
            let depth = finish.subsurface?.translucency * FREE_PATH / integrator.scene.settings.mm_per_unit as f32;
            let ior = integrator.interior_of(interactions.leaf(hit)).ior.unwrap_or(1.0);
            let cosine = -interactions.normals().get(hit).dot(interactions.directions.get(hit)) as f32;
            let reflectance = (layers.colours.rgb.get(layer) * finish.diffuse).max(Rgb::splat(1e-3));
            let dipoles = [0, 1, 2].map(|channel| Dipole::new(reflectance[channel], depth[channel], ior));
            let gain = 1.0 + SINGLE_SCATTERING * Rgb::from(dipoles.map(|dipole| dipole.albedo)) / reflectance;
            let throughput =
                self.diffuse_throughput(layers, layer) * gain * (1.0 - specular::fresnel_dielectric(cosine, ior));
            Some(ExitPoint { hit, dipoles, ior, throughput })
        };
        let exits: Vec<ExitPoint> = layers.all().filter_map(exit).collect();
        let samples = settings.samples.clamp(1, caps::SUBSURFACE_SAMPLES) as usize;
        for exits in exits.chunks(BATCH / samples).take_while(|_| !integrator.cancel.is_set()) {
            self.add_entering_light(interactions, exits, samples, colours);
        }
    }

    /// Adds to `colours` the light that enters around the exits, at some of the `found` hits, and leaves by them.
    fn add_entering_light(&mut self, found: &Interactions, exits: &[ExitPoint], samples: usize, colours: &mut Rgbs) {
        let stage = self.integrator.stage;
        let exit_of = |slot: usize| &exits[slot / samples];
        let count = exits.len() * samples;
        self.count(Counter::IndirectRays, || exits.len() + count);
        let sources = self.sources(found, exits);
        let directions = Vec3s::from_fn(count, |slot| {
            let (hit, number) = (exit_of(slot).hit, (slot % samples) as f64);
            let shift = random_point(found.paths[hit].seed, 0x55b0_0000);
            let height = 1.0 - 2.0 * (number + shift.x) / samples as f64;
            direction_about(found.normals().get(hit), height, number * GOLDEN_TURN + shift.y)
        });
        let path = |slot: usize| {
            let path = found.paths[exit_of(slot).hit];
            PathState { seed: random::mix(path.seed, (slot % samples) as u32), kinds: RayKinds::NONE, ..path }
        };
        let origins = Vec3s::from_fn(count, |slot| sources[slot / samples]);
        let queue = RayQueue::new(origins, directions, MAX_DISTANCE, (0..count).map(path).collect());
        let hits = stage.world.intersect(&queue.rays);
        let Some(entries) = Interactions::new(&stage.world, &queue.rays, &queue.paths, &hits) else { return };

        let region = |leaf: u32| stage.surfaces[leaf as usize].region;
        // As in POV-Ray, only the rays that hit are counted, which makes an endless slab twice as bright as a thick
        // body.
        let mut hit_counts = vec![0.0; exits.len()];
        entries.slots.iter().for_each(|&slot| hit_counts[slot as usize / samples] += 1.0);
        let weights = Rgbs::from_fn(entries.len(), |entry| {
            let (exit, length) = (exit_of(entries.slots[entry] as usize), entries.hits.distances[entry]);
            if region(entries.leaf(entry)) != region(found.leaf(exit.hit)) {
                return Rgb::ZERO;
            }
            let cosine = entries.normals().get(entry).dot(entries.directions.get(entry)).abs().max(MIN_COSINE);
            let area = 4.0 * std::f64::consts::PI * length * length
                / (cosine * hit_counts[entries.slots[entry] as usize / samples]);
            let distance = entries.points.get(entry).distance(found.points.get(exit.hit)) as f32;
            exit.throughput * Rgb::from(exit.dipoles.map(|dipole| dipole.profile(distance))) * area as f32
        });
        let mut receivers = self.receivers(entries.points.clone(), &entries.paths, |entry| Some(entries.leaf(entry)));
        let mut entering = Rgbs::zeros(entries.len());
        for light in &self.integrator.lights {
            if !light.sample(&mut receivers, None) {
                continue;
            }
            let reflected = Rgbs::from_fn(entries.len(), |entry| {
                // The normal faces the ray, which came from inside.
                let cosine = (-entries.normals().get(entry).dot(receivers.rays.directions.get(entry)) as f32).max(0.0);
                let transmitted =
                    1.0 - specular::fresnel_dielectric(cosine, exit_of(entries.slots[entry] as usize).ior);
                weights.get(entry) * (cosine * transmitted * receivers.falloffs[entry])
            });
            self.add_light(light, &reflected, &mut entering, |wavefront, wanted| {
                wavefront.trace_point_shadows(light, &mut receivers, wanted)
            });
        }
        for (&slot, added) in entries.slots.iter().zip(entering.iter()) {
            let hit = exit_of(slot as usize).hit;
            colours.set(hit, colours.get(hit) + added);
        }
    }

    /// Returns a point under each exit, about a mean free path deep but no more than halfway through the object.
    fn sources(&self, interactions: &Interactions, exits: &[ExitPoint]) -> Vec<DVec3> {
        let points = Vec3s::from_fn(exits.len(), |index| interactions.points.get(exits[index].hit));
        let inward = Vec3s::from_fn(exits.len(), |index| -interactions.normals().get(exits[index].hit));
        let rays =
            rays_of_kind(RayKinds::NONE, [points, inward], RAY_EPSILON, Column::filled(exits.len(), MAX_DISTANCE));
        let hits = self.integrator.stage.world.intersect(&rays);
        let source = |(index, exit): (usize, &ExitPoint)| {
            let thickness = if hits.leaves[index] == kinora_shape::MISS { MAX_DISTANCE } else { hits.distances[index] };
            let depth = f64::from(exit.dipoles.iter().map(|dipole| dipole.depth).sum::<f32>()) / 2.0;
            rays.origins.get(index) + rays.directions.get(index) * depth.max(2e-4).min(thickness / 2.0)
        };
        exits.iter().enumerate().map(source).collect()
    }
}
