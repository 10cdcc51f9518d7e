//! Shadow rays: how much of a lamp's light gets along them.

use super::{Lamp, Receivers};
use crate::trace::Walk;
use crate::trace::air::{Purpose, Segments};
use crate::trace::batch::{ENDLESS, Path};
use crate::trace::groups::{gather_rays, slots_where};
use crate::trace::lanes::half_mask;
use fearless_simd::{f64x8, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{BLOCK, Column, Rgbs, Vec3s, vectorized};
use kinora_shape::{Lanes, MISS, Occlusion, RayKinds, Rays, each_lane};

/// Hits this near to either end of a shadow ray, or to the one before, do not count.
const TOLERANCE: f64 = 1e-3;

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
        let is_wanted = half_mask(simd, wanted[group / 2], group % 2);
        let length = (far.load(simd, group) - TOLERANCE).max_precise(0.0).min_precise(ENDLESS);
        far.store(group, is_wanted.select(length, f64x8::splat(simd, 0.0)));
    }
}
