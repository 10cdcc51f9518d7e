//! The transmittance of shadow rays that cross see-through objects.

use super::LightSource;
use super::shadow::rays_along;
use crate::Cap;
use crate::integrator::groups::{gather, pick, slots_where};
use crate::integrator::layers::layer_transmittance;
use crate::integrator::materials::Material;
use crate::integrator::medium_stack::{InterfaceKeys, fade};
use crate::integrator::{Integrator, Interactions, Layers, PathState, RayQueue, Segments, Transport, Wavefront};
use crate::simd::*;
use kinora_base::{BLOCK, Column, Rgb, Rgbft, Rgbs, vectorized};
use kinora_kernel::shade::colour;
use kinora_scene::caps;
use kinora_shape::bulk::Coloured;
use kinora_shape::{Crossings, MISS};

/// A transmittance less than this counts as none.
const MIN_TRANSMITTANCE: f32 = 1e-7;

/// The transmittances of so many plain leaves are kept at hand.
const REMEMBERED_LEAVES: usize = 32;

impl Integrator<'_> {
    /// Returns a leaf's transmittance, if that is the same for every ray from a light.
    fn plain_transmittance(&self, light: &LightSource, leaf: u32) -> Option<Rgb> {
        let (instance, attributes) = (self.stage.surfaces[leaf as usize].outside, self.stage.attributes_of(leaf));
        let Material::Flat { colour, .. } = self.materials.by_texture[instance.texture as usize] else { return None };
        let interior = self.interior_of(leaf);
        let is_plain = attributes.inside.is_none()
            && attributes.parts.is_none()
            && self.stage.world.downcast::<Coloured>(leaf as usize).is_none()
            && interior.caustics == 0.0
            && interior.fade_distance == 0.0
            && !self.photons_replace_shadow(light, leaf);
        is_plain.then(|| layer_transmittance(Rgbft { rgb: colour.rgb * instance.tint, ..colour }))
    }
}

impl Wavefront<'_> {
    /// Traces shadow rays from one see-through surface to the next, and dims their `slots` of `totals`. The
    /// observer has already been told of their whole length.
    pub(super) fn trace_transmittance(
        &mut self,
        light: &LightSource,
        queue: RayQueue,
        mut slots: Vec<u32>,
        totals: &mut Rgbs,
    ) {
        let RayQueue { mut rays, mut paths } = queue;
        let transport = Transport::Shadow { atmosphere: light.is_attenuated() };
        let (integrator, mut transmittance) = (self.integrator, totals.slices_mut());
        let mut attenuate = |slot: u32, factor: Rgb| {
            let left = transmittance.get(slot as usize) * factor;
            let is_alive = left.abs().element_sum() > MIN_TRANSMITTANCE;
            transmittance.set(slot as usize, if is_alive { left } else { Rgb::ZERO });
            is_alive
        };
        let mut crossings = Crossings::new(paths.len());
        let is_attenuated = integrator.has_interior_media || light.is_attenuated() && integrator.has_atmosphere;
        let mut plain = [(MISS, None); REMEMBERED_LEAVES];
        let mut plain_factor = |leaf: u32| {
            let known = &mut plain[leaf as usize % REMEMBERED_LEAVES];
            if known.0 != leaf {
                *known = (leaf, integrator.plain_transmittance(light, leaf));
            }
            known.1
        };
        for _ in (0..caps::CROSSINGS).take_while(|_| !integrator.cancel.is_set()) {
            // Fading goes by the distance from the surface before, so that surface is never skipped.
            let hits = crossings.next_hits(&integrator.stage.world, &rays, |ray, [leaf, next]| {
                let may_skip = !is_attenuated && (next == MISS || plain_factor(next).is_some());
                may_skip && plain_factor(leaf).is_some_and(|factor| attenuate(slots[ray], factor))
            });
            let segments = Segments { rays: &rays, paths: &paths, hits: Some(&hits), transport };
            if let Some(attenuation) = self.attenuation(&segments) {
                for (&slot, factor) in slots.iter().zip(attenuation.transmittances.iter()) {
                    attenuate(slot, factor);
                }
            }
            let Some(interactions) = Interactions::new(&integrator.stage.world, &rays, &paths, &hits) else { return };
            let layers = integrator.evaluate_materials(&interactions, 0.0, integrator.has_caustics);
            let (mut factors, mut beyond) = (self.surface_transmittance(&layers), interactions.paths.to_vec());
            vectorized!(simd => self.cross_interfaces(simd, &layers, &mut factors, &mut beyond));
            let (factors, leaves) = (factors.slices(), &interactions.hits.leaves[..]);
            let alive = slots_where(interactions.len(), |hit| {
                let is_replaced = beyond[hit].takes_photons && integrator.photons_replace_shadow(light, leaves[hit]);
                let factor = if is_replaced { Rgb::ZERO } else { factors.get(hit) };
                attenuate(slots[interactions.slots[hit] as usize], factor)
            });
            if alive.is_empty() {
                return;
            }
            let (before, t_max, distances) =
                (gather(&interactions.slots, &alive), &rays.t_max[..], &hits.distances[..]);
            let left = |index: usize| t_max[before[index] as usize] - distances[before[index] as usize];
            let (origins, directions) = (pick(&interactions.points, &alive), pick(&interactions.directions, &alive));
            let onward = rays_along(origins.into_owned(), directions.into_owned(), Column::from_fn(alive.len(), left));
            crossings.keep(&before);
            (rays, paths, slots) = (onward, gather(&beyond, &alive), gather(&slots, &before));
        }
        if !integrator.cancel.is_set() {
            integrator.caps.note(Cap::Crossings);
        }
    }

    /// Returns the transmittance of all the layers at each hit, with faked caustics.
    pub fn surface_transmittance(&self, layers: &Layers) -> Rgbs {
        let each = vectorized!(simd => layer_transmittances(simd, self.integrator, layers));
        layers.blend(each, |upper, lower| upper * lower)
    }

    /// Takes the `paths` through the hits' surfaces, and fades the `factors` of those that leave an interior.
    #[simd]
    fn cross_interfaces<S: Simd>(&mut self, simd: S, layers: &Layers, factors: &mut Rgbs, paths: &mut [PathState]) {
        for block in 0..factors.groups() {
            let (keys, mut left) = (InterfaceKeys::new(self, layers, block), layers.lanes(block));
            while let Some((medium_stack, region, group)) = keys.next_group(simd, &mut left) {
                let interface = self.medium_stacks.interface(medium_stack, region);
                each_lane(group).for_each(|lane| paths[block * BLOCK + lane].medium_stack = interface.beyond);
                if interface.fades() && interface.own.fade_power > 0.0 {
                    let before = factors.load(simd, block);
                    let faded = before * fade(simd, interface.own, &layers.interactions.hits.distances.blocks()[block]);
                    factors.store(block, select(to_mask(simd, group), faded, before));
                }
            }
        }
    }
}

#[simd]
fn layer_transmittances<S: Simd>(simd: S, integrator: &Integrator, layers: &Layers) -> Rgbs {
    let mut factors = Rgbs::zeros(layers.len());
    for block in 0..layers.block_count() {
        let (mut factor, mut caustics) = (layers.load_colours(simd, block).transmittance(), [0.0; BLOCK]);
        for lane in each_lane(if integrator.has_caustics { layers.lanes(block) } else { 0 }) {
            caustics[lane] = integrator.interior_of(layers.leaf(block * BLOCK + lane)).caustics;
        }
        let caustics = f32x16::load_array(simd, caustics);
        if caustics.simd_ne(0.0).any_true() {
            let normal = layers.load_normals(simd, block);
            let cosine = normal.dot(layers.load_directions(simd, block));
            factor = factor * colour::fake_caustics(cosine, caustics);
        }
        factors.store(block, factor);
    }
    factors
}
