//! Radiosity. The first bounce is interpolated between probes on lattices fixed in the world; later bounces follow one
//! ray each.
//!
//! A probe is a pure function of its lattice node, so no pixel depends on the order of tiles. The camera only chooses
//! among lattices and fades from one to the next, so a surface's light does not flicker as the camera moves.

mod gather;
mod interpolate;
mod probe;

pub(in crate::trace) use interpolate::Spacing;
pub(super) use probe::Probes;

use crate::trace::Walk;
use crate::trace::sheets::Sheets;
use crate::trace::spots::Spots;
use kinora_base::{DVec3, Rgb, Rgbs, grey, random};
use kinora_scene::Radiosity;

/// A place that wants to know the light over one of its sides.
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub point: DVec3,
    pub normal: DVec3,
    /// The normal with bumps, if they count.
    pub tilted: DVec3,
    pub seed: u32,
}

impl Walk<'_> {
    pub(super) fn add_radiosity(&mut self, settings: &Radiosity, spots: &Spots, sheets: &Sheets, colours: &mut Rgbs) {
        if self.rules.bounces >= settings.recursion_limit {
            return;
        }
        let mut albedos = vec![[Rgb::ZERO; 2]; spots.len()];
        for sheet in sheets.all() {
            let finish = self.tracer.palette.finishes[sheets.finishes[sheet] as usize];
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
        let askers: Vec<_> = sides.filter(|&(spot, side)| albedos[spot][side] != Rgb::ZERO).collect();
        let query = |&(spot, side): &(usize, usize)| {
            let sign = [1.0, -1.0][side];
            let seed = random::mix(spots.paths[spot].seed, 0x4ad0_0000 + side as u32);
            Query {
                point: spots.points.get(spot),
                normal: normals.get(spot) * sign,
                tilted: tilted.get(spot) * sign,
                seed,
            }
        };
        let queries: Vec<Query> = askers.iter().map(query).collect();
        let arriving = match self.rules.bounces {
            0 => self.interpolate(settings, &queries),
            _ => self.gather_directly(settings, &queries, 1),
        };
        for (&(spot, side), light) in askers.iter().zip(arriving) {
            let light = light.lerp(Rgb::splat(grey(light)), settings.gray_threshold) * settings.brightness;
            colours.set(spot, colours.get(spot) + albedos[spot][side] * light);
        }
    }
}
