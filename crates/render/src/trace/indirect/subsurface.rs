//! Subsurface scattering by the dipole model of Jensen, Marschner, Levoy and Hanrahan.
//!
//! Rays from just under a spot find points on the same object, whose direct light is weighted by the model.

use crate::sampling::{direction_about, random_point};
use crate::trace::Walk;
use crate::trace::batch::{Batch, ENDLESS, Path};
use crate::trace::sheets::Sheets;
use crate::trace::spots::Spots;
use kinora_base::{DVec3, Rgb, Rgbs, Vec3s, random};
use kinora_kernel::shade::specular;
use kinora_kernel::shade::subsurface::Dipole;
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
    /// The diffusion of red, green and blue, with lengths in the scene's units.
    dipoles: [Dipole<f32>; 3],
    ior: f32,
    /// How much of the light that leaves here reaches the eye.
    share: Rgb,
}

impl Walk<'_> {
    pub(super) fn add_subsurface(
        &mut self,
        settings: &SubsurfaceSettings,
        spots: &Spots,
        sheets: &Sheets,
        colours: &mut Rgbs,
    ) {
        let tracer = self.tracer;
        let exit = |sheet: usize| {
            let (finish, spot) = (tracer.palette.finish_of(sheets, sheet), sheets.spot(sheet));
            let depth = finish.subsurface?.translucency * FREE_PATH / tracer.scene.settings.mm_per_unit as f32;
            let ior = tracer.interior_of(spots.leaf(spot)).ior.unwrap_or(1.0);
            let cosine = -spots.normals().get(spot).dot(spots.directions.get(spot)) as f32;
            let reflectance = (sheets.colours.rgb.get(sheet) * finish.diffuse).max(Rgb::splat(1e-3));
            let dipoles = [0, 1, 2].map(|channel| Dipole::new(reflectance[channel], depth[channel], ior));
            let gain = 1.0 + SINGLE_SCATTERING * Rgb::from(dipoles.map(|dipole| dipole.albedo)) / reflectance;
            let share = self.visibility(sheets, sheet) * gain * (1.0 - specular::fresnel_dielectric(cosine, ior));
            Some(Exit { spot, dipoles, ior, share })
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
            if region(entries.leaf(entry)) != region(spots.leaf(exit.spot)) {
                return Rgb::ZERO;
            }
            let slant = entries.normals().get(entry).dot(entries.directions.get(entry)).abs().max(0.01);
            let area = 4.0 * std::f64::consts::PI * length * length
                / (slant * hit_counts[entries.slots[entry] as usize / samples]);
            let distance = entries.points.get(entry).distance(spots.points.get(exit.spot)) as f32;
            exit.share * Rgb::from(exit.dipoles.map(|dipole| dipole.profile(distance))) * area as f32
        });
        let mut receivers = self.receivers(entries.points.clone(), &entries.paths, |entry| Some(entries.leaf(entry)));
        let mut entering = Rgbs::zeros(entries.len());
        for lamp in &self.tracer.lamps {
            if !lamp.reach(&mut receivers, None) {
                continue;
            }
            let response = Rgbs::from_fn(entries.len(), |entry| {
                // The normal faces the ray, which came from inside.
                let cosine = (-entries.normals().get(entry).dot(receivers.rays.directions.get(entry)) as f32).max(0.0);
                let let_in = 1.0 - specular::fresnel_dielectric(cosine, exit_of(entries.slots[entry] as usize).ior);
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
            let depth = f64::from(exit.dipoles.iter().map(|dipole| dipole.depth).sum::<f32>()) / 2.0;
            rays.origins.get(index) + rays.directions.get(index) * depth.max(2e-4).min(thickness / 2.0)
        };
        exits.iter().enumerate().map(source).collect()
    }
}
