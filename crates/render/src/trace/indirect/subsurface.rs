//! Subsurface scattering by the dipole model of Jensen, Marschner, Levoy and Hanrahan.
//!
//! Rays from just under a spot find points on the same object, whose direct light is weighted by the model.

use super::{direction_about, random_point};
use crate::trace::Walk;
use crate::trace::batch::{Batch, ENDLESS, Path};
use crate::trace::optics::fresnel_share;
use crate::trace::sheets::Sheets;
use crate::trace::spots::Spots;
use kinora_base::{DVec3, Rgb, Rgbs, Vec3s, math, random};
use kinora_scene::{SubsurfaceSettings, caps};
use kinora_shape::RayKinds;

/// What single scattering adds, as a share of the albedo. Measured on POV-Ray's pictures of a thick slab.
const SINGLE_SCATTERING: f32 = 0.042;
/// The mean free path for a `translucency` of 1 mm. Measured on the edge of a shadow in POV-Ray.
const FREE_PATH: f32 = 0.6;
const BATCH: usize = 1024;

/// A translucent layer at a spot.
struct Exit {
    spot: usize,
    dipole: Dipole,
    ior: f32,
    /// How much of the light that leaves here reaches the eye.
    share: Rgb,
}

/// Lengths are in the scene's units.
struct Dipole {
    albedo: Rgb,
    /// The mean free path, which is the depth of the real source.
    depth: Rgb,
    /// The height of the mirrored source over the depth of the real one.
    mirror: f32,
}

impl Dipole {
    /// The material of which a thick slab reflects `reflectance`.
    fn new(reflectance: Rgb, depth: Rgb, ior: f32) -> Self {
        let trapped = (-1.44 / (ior * ior) + 0.71 / ior + 0.668 + 0.0636 * ior).clamp(0.0, 0.99);
        let mirror = 1.0 + 4.0 / 3.0 * (1.0 + trapped) / (1.0 - trapped);
        let albedo_for = |reflectance: f32| {
            // The reflectance falls as the decay, the root of 3(1 - albedo), rises.
            let (mut decay, mut step) = (3f32.sqrt() / 2.0, 3f32.sqrt() / 4.0);
            for _ in 0..12 {
                let slab = (1.0 - decay * decay / 3.0) / 2.0 * (math::expf(-decay) + math::expf(-mirror * decay));
                (decay, step) = (if slab > reflectance { decay + step } else { decay - step }, step / 2.0);
            }
            1.0 - decay * decay / 3.0
        };
        Self { albedo: reflectance.map(albedo_for), depth: depth.max(Rgb::splat(1e-12)), mirror }
    }

    /// The share of the light that enters a unit area which leaves at `distance` from it.
    fn falloff(&self, distance: f32) -> Rgb {
        let (decay, aside) = ((3.0 * (1.0 - self.albedo)).map(f32::sqrt), distance / self.depth);
        let source = |height: f32| {
            let way = (aside * aside + height * height).map(f32::sqrt);
            height * (decay * way + 1.0) * (-decay * way).map(math::expf) / (way * way * way)
        };
        self.albedo * (source(1.0) + source(self.mirror)) / (4.0 * std::f32::consts::PI * self.depth * self.depth)
    }
}

impl Walk<'_> {
    pub(super) fn add_subsurface(
        &mut self,
        settings: &SubsurfaceSettings,
        spots: &Spots,
        sheets: &Sheets,
        colours: &mut Rgbs,
    ) {
        let (tracer, stage) = (self.tracer, self.tracer.stage);
        let exit = |sheet: usize| {
            let (finish, spot) = (tracer.palette.finishes[sheets.finishes[sheet] as usize], sheets.spot(sheet));
            let depth = finish.subsurface?.translucency * FREE_PATH / tracer.scene.settings.mm_per_unit as f32;
            let region = stage.regions[stage.surfaces[spots.hits.leaves[spot] as usize].region as usize];
            let ior = stage.interiors[region.interior as usize].ior.unwrap_or(1.0);
            let cosine = -spots.normals().get(spot).dot(spots.directions.get(spot)) as f32;
            let reflectance = (sheets.colours.rgb.get(sheet) * finish.diffuse).max(Rgb::splat(1e-3));
            let dipole = Dipole::new(reflectance, depth, ior);
            let gain = 1.0 + SINGLE_SCATTERING * dipole.albedo / reflectance;
            let share = self.visibility(sheets, sheet) * gain * (1.0 - fresnel_share(cosine, ior));
            Some(Exit { spot, dipole, ior, share })
        };
        let exits: Vec<Exit> = sheets.all().filter_map(exit).collect();
        let samples = settings.samples.clamp(1, caps::SUBSURFACE_SAMPLES) as usize;
        for exits in exits.chunks(BATCH / samples).take_while(|_| !tracer.cancel.is_set()) {
            self.add_entering_light(spots, exits, samples, colours);
        }
    }

    fn add_entering_light(&mut self, spots: &Spots, exits: &[Exit], samples: usize, colours: &mut Rgbs) {
        let stage = self.tracer.stage;
        let exit_of = |slot: usize| &exits[slot / samples];
        let count = exits.len() * samples;
        let sources = self.sources(spots, exits);
        let directions = Vec3s::from_fn(count, |slot| {
            let (spot, number) = (exit_of(slot).spot, (slot % samples) as f64);
            let shift = random_point(spots.paths[spot].seed, 0x55b0_0000);
            let height = 1.0 - 2.0 * (number + shift.x) / samples as f64;
            direction_about(spots.normals().get(spot), height, number * 0.618_033_988_75 + shift.y)
        });
        let path = |slot: usize| {
            let path = spots.paths[exit_of(slot).spot];
            Path { seed: random::mix(path.seed, (slot % samples) as u32), kinds: RayKinds::NONE, ..path }
        };
        let origins = Vec3s::from_fn(count, |slot| sources[slot / samples]);
        let batch = Batch::new(origins, directions, ENDLESS, (0..count).map(path).collect());
        let hits = stage.world.intersect(&batch.rays);
        let Some(entries) = Spots::new(&stage.world, &batch.rays, &batch.paths, &hits) else { return };

        let region = |leaf: u32| stage.surfaces[leaf as usize].region;
        // Like POV-Ray, count only the rays that hit, which makes an endless slab twice as bright as a thick body.
        let mut hit_counts = vec![0.0; exits.len()];
        entries.slots.iter().for_each(|&slot| hit_counts[slot as usize / samples] += 1.0);
        let weights = Rgbs::from_fn(entries.len(), |entry| {
            let (exit, length) = (exit_of(entries.slots[entry] as usize), entries.hits.distances[entry]);
            if region(entries.hits.leaves[entry]) != region(spots.hits.leaves[exit.spot]) {
                return Rgb::ZERO;
            }
            let slant = entries.normals().get(entry).dot(entries.directions.get(entry)).abs().max(0.01);
            let area = 4.0 * std::f64::consts::PI * length * length
                / (slant * hit_counts[entries.slots[entry] as usize / samples]);
            exit.share
                * exit.dipole.falloff(entries.points.get(entry).distance(spots.points.get(exit.spot)) as f32)
                * area as f32
        });
        let mut receivers =
            self.receivers(entries.points.clone(), &entries.paths, |entry| Some(entries.hits.leaves[entry]));
        let mut entering = Rgbs::zeros(entries.len());
        for lamp in &self.tracer.lamps {
            if !lamp.reach(&mut receivers, None) {
                continue;
            }
            let response = Rgbs::from_fn(entries.len(), |entry| {
                // The normal faces the ray, which came from inside.
                let cosine = (-entries.normals().get(entry).dot(receivers.rays.directions.get(entry)) as f32).max(0.0);
                let let_in = 1.0 - fresnel_share(cosine, exit_of(entries.slots[entry] as usize).ior);
                weights.get(entry) * (cosine * let_in * receivers.strengths[entry])
            });
            self.add_lamp(lamp, &response, &mut entering, |walk, wanted| {
                walk.point_shadows(lamp, &mut receivers, wanted)
            });
        }
        for (&slot, light) in entries.slots.iter().zip(entering.iter()) {
            let spot = exit_of(slot as usize).spot;
            colours.set(spot, colours.get(spot) + light);
        }
    }

    /// Points under the exits: about a mean free path deep, but no more than halfway through the object.
    fn sources(&self, spots: &Spots, exits: &[Exit]) -> Vec<DVec3> {
        let points = Vec3s::from_fn(exits.len(), |index| spots.points.get(exits[index].spot));
        let inward = Vec3s::from_fn(exits.len(), |index| -spots.normals().get(exits[index].spot));
        let paths = vec![Path { kinds: RayKinds::NONE, ..Path::from_camera(0) }; exits.len()];
        let Batch { rays, .. } = Batch::new(points, inward, ENDLESS, paths);
        let hits = self.tracer.stage.world.intersect(&rays);
        let source = |(index, exit): (usize, &Exit)| {
            let thickness = if hits.leaves[index] == kinora_shape::MISS { ENDLESS } else { hits.distances[index] };
            let depth = f64::from(exit.dipole.depth.element_sum()) / 2.0;
            rays.origins.get(index) + rays.directions.get(index) * depth.max(2e-4).min(thickness / 2.0)
        };
        exits.iter().enumerate().map(source).collect()
    }
}
