//! Radiosity. The first bounce is interpolated between probes on lattices fixed in the world; later bounces follow one
//! ray each.
//!
//! A probe is a pure function of its lattice node, so no pixel depends on the order of tiles. The camera only chooses
//! among lattices and numbers of rays, and fades from one to the next, so light does not flicker as the camera moves.

mod fan;
mod gather;
mod interpolate;
mod lattice;
mod pixel;
mod poll;
mod probe;
mod rounds;

pub(in crate::trace) use pixel::PixelSize;
pub(super) use probe::Probes;

use crate::trace::Walk;
use crate::trace::sheets::Sheets;
use crate::trace::spots::Spots;
use glam::Vec3A;
use kinora_base::{DVec3, Rgb, Rgbs, grey, random};
use kinora_scene::Radiosity;

/// A place that wants to know the light over one of its sides.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub point: DVec3,
    pub normal: Vec3A,
    /// The normal with bumps, if they count.
    pub tilted: DVec3,
    /// Whether that side is the surface's back.
    pub is_behind: bool,
    pub seed: u32,
    /// The cosine of the angle at which it is seen.
    pub slant: f32,
    /// The most that it can add to its pixel.
    pub weight: f32,
    /// The grey of the share of that light that it sends on, and of what it sends besides.
    pub albedo: f32,
    pub direct: f32,
}

impl Walk<'_> {
    pub(super) fn add_radiosity(&mut self, settings: &Radiosity, spots: &Spots, sheets: &Sheets, colours: &mut Rgbs) {
        if self.rules.bounces >= settings.recursion_limit {
            return;
        }
        let mut albedos = vec![[Rgb::ZERO; 2]; spots.len()];
        for sheet in sheets.all() {
            let finish = self.tracer.palette.finish_of(sheets, sheet);
            let colour = sheets.colours.rgb.get(sheet) * self.visibility(sheets, sheet);
            for (sum, diffuse) in albedos[sheets.spot(sheet)].iter_mut().zip(finish.raw_diffuse) {
                if grey(colour) * diffuse > self.rules.adc_bailout {
                    *sum += colour * diffuse;
                }
            }
        }
        let normals = spots.normals();
        let tilted = sheets.normals.as_ref().filter(|_| settings.normal).unwrap_or(normals);
        let sides = [0, 1].into_iter().flat_map(|side| (0..spots.len()).map(move |spot| (spot, side)));
        let mut askers: Vec<_> = sides.filter(|&(spot, side)| albedos[spot][side] != Rgb::ZERO).collect();
        let seed = |spot: usize, side: usize| random::mix(spots.paths[spot].seed, 0x4ad0_0000 + side as u32);
        if self.rules.bounces > 0 {
            // A dark surface passes on little, so few of the rays that meet it go on, and those count for more.
            askers.retain(|&(spot, side)| {
                let chance = (albedos[spot][side].abs().max_element() * settings.brightness).min(1.0);
                albedos[spot][side] /= chance;
                random::unit(seed(spot, side), 0x40_0000) < chance
            });
        }
        let query = |&(spot, side): &(usize, usize)| {
            let sign = [1.0, -1.0][side];
            Query {
                point: spots.points.get(spot),
                normal: (normals.get(spot) * sign).as_vec3a(),
                tilted: tilted.get(spot) * sign,
                is_behind: spots.is_behind(spot) != (side == 1),
                seed: seed(spot, side),
                slant: normals.get(spot).dot(spots.directions.get(spot)).abs() as f32,
                weight: spots.paths[spot].weight,
                albedo: grey(albedos[spot][side].abs()) * settings.brightness,
                direct: grey(colours.get(spot)),
            }
        };
        let queries: Vec<Query> = askers.iter().map(query).collect();
        let arriving = match self.rules.bounces {
            0 => self.interpolate(settings, &queries),
            _ => self.bounce(settings, &queries),
        };
        for (&(spot, side), light) in askers.iter().zip(arriving) {
            let light = light.lerp(Rgb::splat(grey(light)), settings.gray_threshold) * settings.brightness;
            colours.set(spot, colours.get(spot) + albedos[spot][side] * light);
        }
    }
}
