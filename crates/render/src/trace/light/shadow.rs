//! Shadow rays: how much of a lamp's light gets along them.

use super::{Lamp, Receivers};
use crate::trace::Walk;
use crate::trace::air::{Purpose, Segments};
use crate::trace::batch::{ENDLESS, Path};
use crate::trace::follow::MOST_CROSSINGS;
use crate::trace::groups::{gather, gather_rays, slots_where};
use crate::trace::sheets::{Sheets, transmission};
use crate::trace::spots::Spots;
use fearless_simd::{f64x8, mask64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{BLOCK, Column, Rgb, Rgbs, Vec3s, math, vectorized};
use kinora_shape::{Lanes, MISS, Occlusion, RayKinds, Rays, each_lane};

/// Hits this near to either end of a shadow ray, or to the one before, do not count.
const TOLERANCE: f64 = 1e-3;
/// Less light than this is none.
const DARK: f32 = 1e-7;

/// Shadow rays whose directions and lengths are yet to be filled in.
pub(super) fn rays_from(origins: Vec3s) -> Rays {
    let count = origins.len();
    Rays {
        origins,
        directions: Vec3s::zeros(count),
        near: Column::filled(count, TOLERANCE),
        far: Column::zeros(count),
        kinds: Column::filled(count, RayKinds::SHADOW),
    }
}

impl Walk<'_> {
    /// What gets to the `wanted` receivers from the lamp that they were last reached by.
    pub(in crate::trace) fn point_shadows(&mut self, lamp: &Lamp, receivers: &mut Receivers, wanted: &[Lanes]) -> Rgbs {
        let paths = receivers.paths;
        self.shadows(lamp, &mut receivers.rays, wanted, &|slot| paths[slot])
    }

    /// What gets along the `wanted` rays, whose `far` is the distance to the lamp. Other slots hold anything.
    pub(super) fn shadows(
        &mut self,
        lamp: &Lamp,
        rays: &mut Rays,
        wanted: &[Lanes],
        path: &dyn Fn(usize) -> Path,
    ) -> Rgbs {
        vectorized!(simd => trim(simd, &mut rays.far, wanted));
        let live: u32 = wanted.iter().map(|lanes| lanes.count_ones()).sum();
        let packets = wanted.iter().filter(|&&lanes| lanes != 0).count();
        if 2 * live.div_ceil(BLOCK as u32) as usize > packets {
            return self.passing(lamp, rays, wanted, path);
        }
        // The packets are mostly idle, so fewer and fuller ones are worth the copying.
        let slots = slots_of(wanted);
        let all: Vec<Lanes> = slots.chunks(BLOCK).map(|packet| Lanes::MAX >> (BLOCK - packet.len())).collect();
        let packed = self.passing(lamp, &mut gather_rays(rays, &slots), &all, &|index| path(slots[index] as usize));
        let mut passing = Rgbs::zeros(rays.far.len());
        passing.scatter(&slots, &packed);
        passing
    }

    fn passing(&mut self, lamp: &Lamp, rays: &mut Rays, wanted: &[Lanes], path: &dyn Fn(usize) -> Path) -> Rgbs {
        let (tracer, count) = (self.tracer, rays.far.len());
        let past_the_window = self.end_at_window(lamp, rays, wanted);
        let mut found = if lamp.is_shadowless() {
            Column::filled(count, Occlusion::Clear)
        } else {
            self.witness.iter_mut().for_each(|witness| witness.traced(rays, &rays.far));
            tracer.stage.world.occlusion(rays)
        };
        past_the_window.into_iter().for_each(|slot| found[slot as usize] = Occlusion::Blocked);
        let found = &found[..count];
        let clear = Column::from_fn(count, |slot| if found[slot] == Occlusion::Blocked { 0.0 } else { 1.0 });
        let mut passing = Rgbs::new(clear.clone(), clear.clone(), clear);

        let light = lamp.light;
        let through_air = light.media_attenuation && light.media_interaction && !lamp.is_shadowless();
        let purpose = Purpose::Shadow { through_air };
        let those = |kind: Occlusion| {
            let slots =
                slots_where(count, |slot| found[slot] == kind && wanted[slot / BLOCK] >> (slot % BLOCK) & 1 != 0);
            let paths: Vec<Path> = slots.iter().map(|&slot| path(slot as usize)).collect();
            (gather_rays(rays, &slots), paths, slots)
        };
        if through_air && tracer.has_air {
            let (rays, paths, slots) = those(Occlusion::Clear);
            if let Some(veil) = self.veil(&Segments::new(&rays, &paths, None), purpose) {
                passing.scatter(&slots, &veil.factors);
            }
        }
        if found.iter().fold(false, |any, &found| any | (found == Occlusion::Filtered)) {
            let (rays, paths, slots) = those(Occlusion::Filtered);
            self.filter(lamp, rays, paths, slots, purpose, &mut passing);
        }
        passing
    }

    /// Ends rays at the object that the lamp is projected through, and returns those that miss it.
    fn end_at_window(&self, lamp: &Lamp, rays: &mut Rays, wanted: &[Lanes]) -> Vec<u32> {
        let Some(window) = &lamp.window else { return Vec::new() };
        let hits =
            window.world().nearest(&Rays { kinds: Column::filled(rays.far.len(), RayKinds::NONE), ..rays.clone() });
        let mut slots = slots_of(wanted);
        slots.retain(|&slot| {
            let misses = hits.leaves[slot as usize] == MISS;
            rays.far[slot as usize] = if misses { 0.0 } else { hits.distances[slot as usize] - TOLERANCE };
            misses
        });
        slots
    }

    /// Walks rays from one see-through surface to the next, dimming their `slots` of `passing`. The witness has already
    /// been told of their whole length.
    fn filter(
        &mut self,
        lamp: &Lamp,
        mut rays: Rays,
        mut paths: Vec<Path>,
        mut slots: Vec<u32>,
        purpose: Purpose,
        passing: &mut Rgbs,
    ) {
        let tracer = self.tracer;
        for _ in (0..MOST_CROSSINGS).take_while(|_| !tracer.cancel.is_set()) {
            let hits = tracer.stage.world.nearest(&rays);
            let mut dim = |index: usize, factor: Rgb| {
                let left = passing.get(slots[index] as usize) * factor;
                let is_alive = left.abs().max_element() > DARK;
                passing.set(slots[index] as usize, if is_alive { left } else { Rgb::ZERO });
                is_alive
            };
            if let Some(veil) = self.veil(&Segments::new(&rays, &paths, Some(&hits)), purpose) {
                veil.factors.iter().enumerate().for_each(|(index, factor)| _ = dim(index, factor));
            }
            let Some(spots) = Spots::new(&tracer.stage.world, &rays, &paths, &hits) else { return };
            let sheets = tracer.paint(&spots, 0.0, tracer.has_caustics);
            let mut factors = self.transmissions(&spots, &sheets);
            let mut beyond = spots.paths.to_vec();
            let alive = slots_where(spots.len(), |spot| {
                let region = tracer.stage.surfaces[spots.hits.leaves[spot] as usize].region;
                let boundary = self.nests.boundary(beyond[spot].nest, region);
                beyond[spot].nest = boundary.beyond;
                if boundary.own.fade_power > 0.0 {
                    factors[spot] *= boundary.fade(spots.hits.distances[spot]);
                }
                if beyond[spot].takes_photons && tracer.photons_replace_shadow(lamp, spots.hits.leaves[spot]) {
                    factors[spot] = Rgb::ZERO;
                }
                dim(spots.slots[spot] as usize, factors[spot])
            });
            if alive.is_empty() {
                return;
            }
            let before = gather(&spots.slots, &alive);
            let left = |index: usize| rays.far[before[index] as usize] - hits.distances[before[index] as usize];
            let mut onward = rays_from(spots.points.gather(&alive));
            (onward.directions, onward.far) = (spots.directions.gather(&alive), Column::from_fn(alive.len(), left));
            (rays, paths, slots) = (onward, gather(&beyond, &alive), gather(&slots, &before));
        }
    }

    /// What passes all the layers at each spot, with faked caustics.
    pub(in crate::trace) fn transmissions(&self, spots: &Spots, sheets: &Sheets) -> Vec<Rgb> {
        let stage = self.tracer.stage;
        let mut factors = vec![Rgb::ZERO; spots.len()];
        for top in sheets.coats() {
            let spot = sheets.spot(top);
            let mut factor = sheets.shares.get(top);
            sheets.stack(top).for_each(|sheet| factor *= transmission(sheets.colours.get(sheet)));
            if self.tracer.has_caustics {
                let region = stage.regions[stage.surfaces[spots.hits.leaves[spot] as usize].region as usize];
                let caustics = stage.interiors[region.interior as usize].caustics;
                for sheet in sheets.stack(top).filter(|_| caustics != 0.0) {
                    let normal =
                        sheets.normals.as_ref().map_or_else(|| spots.normals().get(spot), |all| all.get(sheet));
                    factor *= 1.0 + math::powf(normal.dot(spots.directions.get(spot)).abs() as f32, caustics);
                }
            }
            factors[spot] += factor;
        }
        factors
    }
}

fn slots_of(lanes: &[Lanes]) -> Vec<u32> {
    let mut slots = Vec::with_capacity(lanes.len() * BLOCK / 2);
    for (block, &lanes) in lanes.iter().enumerate() {
        slots.extend(each_lane(lanes).map(|lane| (block * BLOCK + lane) as u32));
    }
    slots
}

/// Stops the wanted rays short of the lamp, and makes the rest idle.
#[simd]
fn trim<S: Simd>(simd: S, far: &mut Column<f64>, wanted: &[Lanes]) {
    for group in 0..2 * wanted.len() {
        let is_wanted = mask64x8::from_bitmask(simd, u64::from(wanted[group / 2] >> (group % 2 * 8) & 0xff));
        let length = (far.load(simd, group) - TOLERANCE).max_precise(0.0).min_precise(ENDLESS);
        far.store(group, is_wanted.select(length, f64x8::splat(simd, 0.0)));
    }
}
