//! The integrator's loop: intersect a queue, shade its hits, trace the rays that leave them, and add their radiance
//! back.

use super::groups::slots_where;
use super::interactions::{Interactions, distances_or};
use super::queue::{ParentLink, PathState, RayQueue};
use super::secondary::SecondaryRays;
use super::{Attenuation, CameraRays, Radiance, Segments, Transport, Wavefront};
use crate::{Cap, Counter};
use kinora_base::{Column, Rgbs, math, with_stack};
use kinora_scene::caps;
use kinora_shape::{Hits, MISS};

/// The most secondary rays that are traced as one queue. The choice trades full packets for room in the cache.
const QUEUE_SIZE: usize = 1536;
/// From this generation on queues are small, since every generation above them holds one in memory.
const DEEP_GENERATION: u32 = 32;
/// The most rays in such a queue.
const DEEP_QUEUE_SIZE: usize = 128;

impl Wavefront<'_> {
    /// Adds to a counter. The number is worked out only if the frame is being counted.
    pub fn count(&self, counter: Counter, number: impl FnOnce() -> usize) {
        if let Some(counting) = &self.counting {
            counting.stats.add(counter, number() as u64);
        }
    }

    /// Queues rays from the camera, each inside the objects that hold its origin.
    pub fn camera_queue(&mut self, rays: CameraRays) -> RayQueue {
        let mut paths: Vec<PathState> = rays.seeds.iter().map(|&seed| PathState::from_camera(seed)).collect();
        self.medium_stacks.start(&rays.origins, &mut paths);
        RayQueue::new(rays.origins, rays.directions, rays.t_max, paths)
    }

    /// Returns the radiance along a queue's rays. `generation` counts the surfaces between them and the camera.
    pub fn trace_rays(&mut self, queue: RayQueue, generation: u32) -> Radiance {
        let hits = self.integrator.stage.world.intersect(&queue.rays);
        self.trace_from_hits(queue, hits, generation)
    }

    /// Like [`Self::trace_rays`], for rays whose hits are known.
    pub fn trace_from_hits(&mut self, queue: RayQueue, hits: Hits, generation: u32) -> Radiance {
        if let Some(counting) = &self.counting
            && let Some(&leaf) = hits.leaves.iter().find(|&&leaf| leaf != MISS)
        {
            let stage = self.integrator.stage;
            let instance = stage.surfaces[leaf as usize].instance;
            counting.stats.add_path(generation + 1, stage.instances[instance as usize].origin);
        }
        let (mut radiance, SecondaryRays { queue, links }, attenuation) = self.shade(queue, hits);
        if !links.is_empty() && generation >= caps::CROSSINGS {
            self.integrator.caps.note(Cap::Crossings);
        } else if !links.is_empty() && !self.integrator.cancel.is_set() {
            self.count(Counter::ReflectedRays, || links.iter().filter(|link| link.is_reflected).count());
            self.count(Counter::TransmittedRays, || links.iter().filter(|link| !link.is_reflected).count());
            // Each generation holds the secondary rays of one queue at most, however fast the tree of rays grows.
            let size = if generation < DEEP_GENERATION { QUEUE_SIZE } else { DEEP_QUEUE_SIZE };
            for (queue, links) in queue.split(size).into_iter().zip(links.chunks(size)) {
                let incoming = with_stack(|| self.trace_rays(queue, generation + 1));
                accumulate(&mut radiance, &incoming, links);
            }
        }
        if let Some(attenuation) = attenuation {
            attenuation.apply(&mut radiance);
        }
        radiance
    }

    /// Does all that needs the rays themselves. Returns the radiance at their ends, the secondary rays, and the
    /// attenuation on the way.
    pub fn shade(&mut self, queue: RayQueue, hits: Hits) -> (Radiance, SecondaryRays, Option<Attenuation>) {
        let count = queue.paths.len();
        let leaves = &hits.leaves[..count];
        let distances = distances_or(&hits, f64::INFINITY);
        if let Some(observer) = &mut self.observer {
            observer.traced(&queue.rays, &distances);
        }
        let (RayQueue { rays, paths }, transport) = (&queue, Transport::Radiance);
        let attenuation = self.attenuation(&Segments { rays, paths, hits: Some(&hits), transport });

        let interactions = Interactions::new(&self.integrator.stage.world, rays, paths, &hits);
        let (mut colours, secondary) = interactions.as_ref().map(|found| self.shade_hits(found)).unwrap_or_default();
        let mut transparency = Column::zeros(count);
        if colours.len() < count {
            let on_surfaces = std::mem::replace(&mut colours, Rgbs::zeros(count));
            if let Some(interactions) = &interactions {
                colours.scatter(&interactions.slots, &on_surfaces);
            }
            let missed = slots_where(count, |slot| leaves[slot] == MISS);
            self.handle_escaped_rays(&queue, &missed, &mut colours, &mut transparency[..]);
        }
        (Radiance { colours, transparency, distances }, secondary, attenuation)
    }

    fn shade_hits(&mut self, interactions: &Interactions) -> (Rgbs, SecondaryRays) {
        let mut layers = self.integrator.evaluate_materials(interactions, self.config.adc_bailout, true);
        if !self.config.lighting {
            return (layers.unlit_colours(), SecondaryRays::default());
        }
        let secondary = self.spawn_rays(&mut layers);
        let mut colours = self.direct_light(&layers);
        self.add_indirect_light(&layers, &mut colours);
        (colours, secondary)
    }
}

/// Adds the radiance along secondary rays to that of their parents.
pub(super) fn accumulate(radiance: &mut Radiance, incoming: &Radiance, links: &[ParentLink]) {
    let Radiance { colours, transparency, .. } = radiance;
    let (mut colours, transparency, found) = (colours.slices_mut(), &mut transparency[..], incoming.colours.slices());
    for (child, (link, transparent)) in links.iter().zip(incoming.transparency.iter()).enumerate() {
        let (slot, mut colour) = (link.slot as usize, found.get(child));
        if link.exponent != 1.0 {
            colour = colour.map(|channel| math::powf(channel.max(0.0), link.exponent));
        }
        colours.set(slot, colours.get(slot) + colour * link.throughput);
        transparency[slot] += transparent * link.transparency;
    }
}
