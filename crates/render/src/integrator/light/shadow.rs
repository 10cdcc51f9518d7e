//! Shadow rays, which find the transmittance between a point and a light.

use super::{LightSource, Receivers};
use crate::Counter;
use crate::integrator::{MAX_DISTANCE, PathState, RayQueue, Segments, Transport, Wavefront, rays_of_kind};
use crate::simd::*;
use kinora_base::{Aabb, BLOCK, Column, Rgbs, Vec3s, vectorized};
use kinora_shape::{MISS, Occlusion, RayKinds, Rays, ShadowFrustum};

/// Hits this near to either end of a shadow ray, or to the one before, do not count. The distance is POV-Ray's.
const TOLERANCE: f64 = 1e-3;

/// Returns shadow rays whose directions and lengths are yet to be filled in.
pub(super) fn rays_from(origins: Vec3s) -> Rays {
    let count = origins.len();
    rays_along(origins, Vec3s::zeros(count), Column::zeros(count))
}

pub(super) fn rays_along(origins: Vec3s, directions: Vec3s, t_max: Column<f64>) -> Rays {
    rays_of_kind(RayKinds::SHADOW, [origins, directions], TOLERANCE, t_max)
}

fn gather_rays(rays: &Rays, slots: &[u32]) -> Rays {
    rays_along(rays.origins.gather(slots), rays.directions.gather(slots), rays.t_max.gather(slots))
}

impl Wavefront<'_> {
    /// Returns the transmittance from the `wanted` points to the light that was sampled last.
    pub fn trace_point_shadows(&mut self, light: &LightSource, receivers: &mut Receivers, wanted: &[Lanes]) -> Rgbs {
        let paths = receivers.paths;
        self.trace_shadow_rays(light, &mut receivers.rays, wanted, &|slot| paths[slot])
    }

    /// Returns the transmittance along the `wanted` rays, whose `t_max` is the distance to the light. The other slots
    /// are unspecified.
    pub(super) fn trace_shadow_rays(
        &mut self,
        light: &LightSource,
        rays: &mut Rays,
        wanted: &[Lanes],
        path: &dyn Fn(usize) -> PathState,
    ) -> Rgbs {
        let live: u32 = wanted.iter().map(|lanes| lanes.count_ones()).sum();
        let packets = wanted.iter().filter(|&&lanes| lanes != 0).count();
        if 2 * live.div_ceil(BLOCK as u32) as usize > packets {
            vectorized!(simd => trim(simd, &mut rays.t_max, wanted));
            return self.shadow_transmittance(light, rays, wanted, path);
        }
        // The packets are mostly idle, so fewer and fuller ones are worth the copying.
        self.trace_repacked(light, rays, &slots_of(wanted), path)
    }

    /// Does as [`Self::trace_shadow_rays`] for some slots, which travel together in the order given.
    pub(super) fn trace_repacked(
        &mut self,
        light: &LightSource,
        rays: &Rays,
        slots: &[u32],
        path: &dyn Fn(usize) -> PathState,
    ) -> Rgbs {
        let all: Vec<Lanes> = slots.chunks(BLOCK).map(|packet| Lanes::MAX >> (BLOCK - packet.len())).collect();
        let mut packed = gather_rays(rays, slots);
        vectorized!(simd => trim(simd, &mut packed.t_max, &all));
        let found = self.shadow_transmittance(light, &mut packed, &all, &|index| path(slots[index] as usize));
        let mut transmittance = Rgbs::zeros(rays.t_max.len());
        transmittance.scatter(slots, &found);
        transmittance
    }

    /// Returns true only if nothing can dim the light from within `source` on its way to points within `from`.
    pub(super) fn is_unoccluded(&mut self, light: &LightSource, source: Aabb, from: Aabb) -> bool {
        let is_attenuated = light.is_attenuated() && self.integrator.has_atmosphere;
        if light.has_parallel_rays() || light.projector.is_some() || is_attenuated {
            return false;
        }
        let longest = (source.max - from.min).max(from.max - source.min).length();
        let frustum = ShadowFrustum { from, to: source, skipped: TOLERANCE / longest };
        let is_clear = self.integrator.stage.world.is_unoccluded(&frustum);
        if is_clear && let Some(observer) = &mut self.observer {
            observer.unoccluded(&frustum);
        }
        is_clear
    }

    fn shadow_transmittance(
        &mut self,
        light: &LightSource,
        rays: &mut Rays,
        wanted: &[Lanes],
        path: &dyn Fn(usize) -> PathState,
    ) -> Rgbs {
        let (integrator, count) = (self.integrator, rays.t_max.len());
        let past_projector = self.end_at_projector(light, rays, wanted);
        let mut found = if light.is_shadowless() {
            Column::filled(count, Occlusion::Clear)
        } else {
            if let Some(observer) = &mut self.observer {
                observer.traced(rays, &rays.t_max);
            }
            self.count(Counter::ShadowRays, || wanted.iter().map(|lanes| lanes.count_ones() as usize).sum());
            integrator.stage.world.occluded(rays)
        };
        past_projector.into_iter().for_each(|slot| found[slot as usize] = Occlusion::Blocked);
        let mut transmittance = Rgbs::splat(vectorized!(simd => unblocked(simd, &found)));

        let atmosphere = light.is_attenuated();
        let transport = Transport::Shadow { atmosphere };
        for kind in [Occlusion::Clear, Occlusion::Filtered] {
            if kind == Occlusion::Clear && !(atmosphere && integrator.has_atmosphere) {
                continue;
            }
            let lanes = vectorized!(simd => lanes_with(simd, &found, kind, wanted));
            if lanes.iter().all(|&lanes| lanes == 0) {
                continue;
            }
            let slots = slots_of(&lanes);
            let paths: Vec<PathState> = slots.iter().map(|&slot| path(slot as usize)).collect();
            let rays = gather_rays(rays, &slots);
            if kind == Occlusion::Filtered {
                self.trace_transmittance(light, RayQueue { rays, paths }, slots, &mut transmittance);
            } else if let Some(found) =
                self.attenuation(&Segments { rays: &rays, paths: &paths, hits: None, transport })
            {
                transmittance.scatter(&slots, &found.transmittances);
            }
        }
        transmittance
    }

    /// Ends rays at the object that the light is projected through, and returns those that miss it.
    fn end_at_projector(&self, light: &LightSource, rays: &mut Rays, wanted: &[Lanes]) -> Vec<u32> {
        let Some(projector) = &light.projector else { return Vec::new() };
        let kinds = Column::filled(rays.t_max.len(), RayKinds::NONE);
        let hits = projector.world().intersect(&Rays { kinds, ..rays.clone() });
        let mut slots = slots_of(wanted);
        slots.retain(|&slot| {
            let misses = hits.leaves[slot as usize] == MISS;
            rays.t_max[slot as usize] = if misses { 0.0 } else { hits.distances[slot as usize] - TOLERANCE };
            misses
        });
        slots
    }
}

/// Returns the bounds of some lanes of a block of points. A NaN widens nothing, and its ray hits nothing.
#[simd]
pub(super) fn bounds_of<S: Simd>(simd: S, points: &Vec3s, block: usize, lanes: Lanes) -> Aabb {
    let (mut bounds, far) = (Aabb::EMPTY, f64x8::splat(simd, f64::INFINITY));
    for (axis, column) in points.as_ref().into_array().into_iter().enumerate() {
        let (mut least, mut greatest) = (far, -far);
        for half in Half::both(simd) {
            let (values, counted) = (half.load(&column.blocks()[block]), half.mask(lanes));
            least = (counted & values.simd_lt(least)).select(values, least);
            greatest = (counted & values.simd_gt(greatest)).select(values, greatest);
        }
        (bounds.min[axis], bounds.max[axis]) = (least.reduce_min(), greatest.reduce_max());
    }
    bounds
}

fn slots_of(lanes: &[Lanes]) -> Vec<u32> {
    let mut slots = Vec::with_capacity(lanes.iter().map(|lanes| lanes.count_ones() as usize).sum());
    for (first, &lanes) in (0..).step_by(BLOCK).zip(lanes) {
        match lanes {
            Lanes::MAX => slots.extend(first..first + BLOCK as u32),
            _ => slots.extend(each_lane(lanes).map(|lane| first + lane as u32)),
        }
    }
    slots
}

#[inline(always)]
fn lanes_of_kind<S: Simd>(simd: S, found: &[Occlusion; BLOCK], kind: Occlusion) -> Lanes {
    let mut codes = [0; BLOCK];
    for lane in 0..BLOCK {
        codes[lane] = found[lane] as u8;
    }
    u8x16::load_array(simd, codes).simd_eq(kind as u8).to_bitmask() as Lanes
}

#[simd]
fn lanes_with<S: Simd>(simd: S, found: &Column<Occlusion>, kind: Occlusion, wanted: &[Lanes]) -> Vec<Lanes> {
    let mut lanes = wanted.to_vec();
    for (lanes, found) in lanes.iter_mut().zip(found.blocks()) {
        *lanes &= lanes_of_kind(simd, found, kind);
    }
    lanes
}

/// Returns 0 for blocked rays and 1 for the rest.
#[simd]
fn unblocked<S: Simd>(simd: S, found: &Column<Occlusion>) -> Column<f32> {
    let mut transmittance = Column::<f32>::zeros(found.len());
    for (block, found) in found.blocks().iter().enumerate() {
        let open = to_mask(simd, !lanes_of_kind(simd, found, Occlusion::Blocked));
        transmittance.store(block, or_zero(open, f32x16::splat(simd, 1.0)));
    }
    transmittance
}

/// Stops the wanted rays short of the light, and makes the rest idle.
#[simd]
fn trim<S: Simd>(simd: S, t_max: &mut Column<f64>, wanted: &[Lanes]) {
    for group in 0..2 * wanted.len() {
        let is_wanted = Half { simd, index: group % 2 }.mask(wanted[group / 2]);
        let length = (t_max.load(simd, group) - TOLERANCE).max_precise(0.0).min_precise(MAX_DISTANCE);
        t_max.store(group, or_zero(is_wanted, length));
    }
}
