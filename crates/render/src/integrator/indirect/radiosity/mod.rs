//! Radiosity, by an irradiance cache. The first bounce is interpolated between probes on lattices fixed in the world,
//! and later bounces trace one ray each.
//!
//! A probe is a pure function of its lattice node, so no pixel depends on the order of tiles. The camera only chooses
//! among lattices and numbers of rays, and fades from one to the next, so light does not flicker as the camera moves.

mod gather;
mod hemisphere;
mod interpolate;
mod lattice;
mod pixel;
mod probe;
mod rounds;
mod stencil;
mod walls;

pub(in crate::integrator) use pixel::PixelSize;
pub(super) use probe::IrradianceCache;

use crate::integrator::{Layers, Wavefront};
use glam::Vec3A;
use kinora_base::{DVec3, Rgb, Rgbs, grey, random};
use kinora_scene::Radiosity;

/// A request for the irradiance on one side of a surface point.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub point: DVec3,
    pub normal: Vec3A,
    /// The normal with bumps, if the scene's radiosity heeds them.
    pub shading_normal: DVec3,
    /// Whether the side in question is the surface's back.
    pub is_back_face: bool,
    pub seed: u32,
    /// The cosine of the angle at which the point is seen.
    pub cosine: f32,
    /// The most that the point can add to its pixel.
    pub weight: f32,
    /// The grey of the share of the irradiance that the point reflects. `direct` is the grey of its other light.
    pub albedo: f32,
    pub direct: f32,
}

/// Rises from 0 at `start` to 1, with this `slope`.
fn ramp(value: f32, [start, slope]: [f32; 2]) -> f32 {
    ((value - start) * slope).clamp(0.0, 1.0)
}

impl Wavefront<'_> {
    pub(super) fn add_radiosity(&mut self, settings: &Radiosity, layers: &Layers, colours: &mut Rgbs) {
        if self.config.bounces >= settings.recursion_limit {
            return;
        }
        let interactions = layers.interactions;
        let mut albedos = vec![[Rgb::ZERO; 2]; interactions.len()];
        for layer in layers.all() {
            let finish = self.integrator.materials.finish_of(layers, layer);
            let colour = layers.colours.rgb.get(layer) * self.diffuse_throughput(layers, layer);
            for (sum, diffuse) in albedos[layers.hit(layer)].iter_mut().zip(finish.raw_diffuse) {
                if grey(colour) * diffuse > self.config.adc_bailout {
                    *sum += colour * diffuse;
                }
            }
        }
        let normals = interactions.normals();
        let shading_normal = layers.normals.as_ref().filter(|_| settings.normal).unwrap_or(normals);
        let sides = [0, 1].into_iter().flat_map(|side| (0..interactions.len()).map(move |hit| (hit, side)));
        let mut receivers: Vec<_> = sides.filter(|&(hit, side)| albedos[hit][side] != Rgb::ZERO).collect();
        let seed = |hit: usize, side: usize| random::mix(interactions.paths[hit].seed, 0x4ad0_0000 + side as u32);
        if self.config.bounces > 0 {
            // This is Russian roulette: few of the rays that hit a dark surface go on, and those count for more.
            receivers.retain(|&(hit, side)| {
                let probability = (albedos[hit][side].abs().max_element() * settings.brightness).min(1.0);
                albedos[hit][side] /= probability;
                random::unit(seed(hit, side), 0x40_0000) < probability
            });
        }
        let query = |&(hit, side): &(usize, usize)| {
            let sign = [1.0, -1.0][side];
            Query {
                point: interactions.points.get(hit),
                normal: (normals.get(hit) * sign).as_vec3a(),
                shading_normal: shading_normal.get(hit) * sign,
                is_back_face: interactions.is_back_face(hit) != (side == 1),
                seed: seed(hit, side),
                cosine: normals.get(hit).dot(interactions.directions.get(hit)).abs() as f32,
                weight: interactions.paths[hit].weight,
                albedo: grey(albedos[hit][side].abs()) * settings.brightness,
                direct: grey(colours.get(hit)),
            }
        };
        let queries: Vec<Query> = receivers.iter().map(query).collect();
        let arriving = match self.config.bounces {
            0 => self.interpolate(settings, &queries),
            _ => self.bounce(settings, &queries),
        };
        for (&(hit, side), light) in receivers.iter().zip(arriving) {
            let light = light.lerp(Rgb::splat(grey(light)), settings.gray_threshold) * settings.brightness;
            colours.set(hit, colours.get(hit) + albedos[hit][side] * light);
        }
    }
}
