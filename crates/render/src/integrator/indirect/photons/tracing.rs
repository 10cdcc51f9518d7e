//! Traces photons from a light through mirrors and glass, and stores them where they land.

use super::emission::{PhotonBeam, enabled_lobes};
use super::tree::Photon;
use crate::integrator::queue::{PathState, QueuedRay, RayQueue};
use crate::integrator::{Interactions, Segments, Transport, Wavefront};
use crate::{Cap, Counter, Rect};
use kinora_base::{DVec3, Rgb, Vec3s, math, random};
use kinora_scene::{Photons, caps};
use kinora_shape::RayKinds;

/// The most hits that a patch's rays make in all, which bounds a tree of rays that doubles at each one.
const MAX_HITS: usize = 1 << 18;

/// What a photon carries besides its ray.
#[derive(Clone, Copy)]
struct Payload {
    /// The product of what surfaces and media have let through.
    throughput: Rgb,
    /// The origin of the ray on which the photon left its light. That ray's direction is `heading`.
    start: DVec3,
    heading: DVec3,
    travelled: f64,
    has_hit_target: bool,
}

/// The photons that have been stored on surfaces and in media.
#[derive(Default)]
pub(super) struct Deposits {
    pub surface: Vec<Photon>,
    pub media: Vec<Photon>,
}

/// Photons that do not yet have their light's colour and falloff, each with where it would be had nothing bent its
/// path.
#[derive(Default)]
struct Pending {
    photons: Vec<Photon>,
    unbent: Vec3s,
}

impl Pending {
    /// Stores a photon `further` along its ray, with a `share` of the payload's throughput.
    fn push(&mut self, point: DVec3, direction: DVec3, payload: &Payload, further: f64, share: Rgb, beam: &PhotonBeam) {
        let travelled = payload.travelled + further;
        // The square of the path's length undoes the spreading, since POV-Ray's lights do not weaken with distance.
        let side = beam.step() * if beam.is_parallel() { 1.0 } else { travelled };
        let power = payload.throughput * share * (side * side) as f32;
        self.photons.push(Photon { point, from: -direction.as_vec3(), power });
        self.unbent.push(payload.start + payload.heading * travelled);
    }
}

impl Wavefront<'_> {
    pub(super) fn trace_photons(&mut self, settings: &Photons, beam: &PhotonBeam, patch: Rect) -> Deposits {
        let rays = beam.rays(patch, settings.jitter);
        let mut paths: Vec<PathState> = rays.iter().map(|ray| PathState::from_camera(ray.2)).collect();
        self.medium_stacks.start(&rays.iter().map(|ray| ray.0).collect(), &mut paths);
        let leave = |(&(start, heading, _), path)| {
            let payload = Payload { throughput: Rgb::ONE, start, heading, travelled: 0.0, has_hit_target: false };
            (QueuedRay { origin: start, direction: heading, path }, payload)
        };
        let mut active: Vec<(QueuedRay, Payload)> = rays.iter().zip(paths).map(leave).collect();
        let ([mut surface, mut media], mut hit_count) = ([Pending::default(), Pending::default()], 0);
        let transport = Transport::Shadow { atmosphere: beam.light.settings.media_attenuation };
        for level in 1..=self.config.max_level {
            hit_count += active.len();
            if active.is_empty() || self.integrator.cancel.is_set() {
                break;
            }
            if hit_count > MAX_HITS {
                self.integrator.caps.note(Cap::PhotonBranches);
                break;
            }
            // Objects that cast no shadow do not exist for photons.
            let (mut rays, mut payloads): (Vec<_>, Vec<_>) = active.iter().copied().unzip();
            rays.iter_mut().for_each(|ray| (ray.path.level, ray.path.kinds) = (level, RayKinds::SHADOW));
            let queue = RayQueue::from_rays(&rays);
            self.count(Counter::IndirectRays, || queue.paths.len());
            let (world, RayQueue { rays, paths }) = (&self.integrator.stage.world, &queue);
            let hits = world.intersect(rays);
            let segments = Segments { rays, paths, hits: Some(&hits), transport };
            self.cross_media(settings, beam, &segments, &mut payloads, &mut media);
            let Some(interactions) = Interactions::new(world, rays, paths, &hits) else { break };
            active = self.scatter_photons(beam, &interactions, &payloads, &mut surface);
        }
        Deposits { surface: self.apply_light(beam, surface), media: self.apply_light(beam, media) }
    }

    /// Stores the photons that have already hit their target, and returns the rays that go on.
    fn scatter_photons(
        &mut self,
        beam: &PhotonBeam,
        interactions: &Interactions,
        payloads: &[Payload],
        deposited: &mut Pending,
    ) -> Vec<(QueuedRay, Payload)> {
        let (integrator, stage) = (self.integrator, self.integrator.stage);
        let surface = |hit: usize| &stage.surfaces[interactions.leaf(hit) as usize];
        let flags = |hit: usize| integrator.photon_flags(interactions.leaf(hit));
        let mut layers = integrator.evaluate_materials(interactions, self.config.adc_bailout, true);
        let (mut onward, mut arrived) = (Vec::new(), vec![None; payloads.len()]);
        let mut transmittance = None;
        for (hit, slot) in interactions.slots.iter().map(|&slot| slot as usize).enumerate() {
            let (point, direction) = (interactions.points.get(hit), interactions.directions.get(hit));
            let (mut path, length) = (interactions.paths[hit], interactions.hits.distances[hit]);
            let payload = Payload { travelled: payloads[slot].travelled + length, ..payloads[slot] };
            if payload.has_hit_target && flags(hit).collect != Some(false) {
                deposited.push(point, direction, &payload, 0.0, Rgb::ONE, beam);
            }
            if payload.has_hit_target || (surface(hit).instance == beam.instance && flags(hit).target.is_some()) {
                arrived[slot] = Some((hit, Payload { has_hit_target: true, ..payload }));
            } else if flags(hit).pass_through == Some(true) {
                let transmittance = transmittance.get_or_insert_with(|| self.surface_transmittance(&layers));
                let throughput = payload.throughput * transmittance.get(hit);
                path.medium_stack = self.medium_stacks.interface(path.medium_stack, surface(hit).region).beyond;
                onward.push((QueuedRay { origin: point, direction, path }, Payload { throughput, ..payload }));
            }
        }
        let secondary = self.spawn_rays(&mut layers);
        for (index, link) in secondary.links.iter().enumerate() {
            if let Some((hit, payload)) = arrived[link.slot as usize]
                && enabled_lobes(&beam.light.settings.photons, flags(hit))[usize::from(link.is_reflected)]
            {
                let throughput = payload.throughput * link.throughput;
                onward.push((secondary.queue.get(index), Payload { throughput, ..payload }));
            }
        }
        onward
    }

    /// Attenuates the photons by the media on their way, and stores some of them along it.
    fn cross_media(
        &mut self,
        settings: &Photons,
        beam: &PhotonBeam,
        segments: &Segments,
        payloads: &mut [Payload],
        left: &mut Pending,
    ) {
        let (light, attenuation) = (beam.light.settings, self.attenuation(segments));
        let has_media = !self.integrator.scene.atmosphere.media.is_empty();
        for (slot, payload) in payloads.iter_mut().enumerate() {
            let transmittance = attenuation.as_ref().map_or(Rgb::ONE, |found| found.transmittances.get(slot));
            let (stacks, PathState { medium_stack, seed, .. }) = (&self.medium_stacks, segments.paths[slot]);
            let is_in_media = stacks.shows_media(medium_stack) || (has_media && stacks.is_hollow(medium_stack));
            if payload.has_hit_target && light.media_interaction && is_in_media && segments.leaf(slot).is_some() {
                let (origin, direction) = (segments.rays.origins.get(slot), segments.rays.directions.get(slot));
                let length = segments.length(slot);
                let asked =
                    ((length / (beam.spacing * settings.media_factor)).ceil() as u32).max(1).min(settings.media_steps);
                let steps = asked.min(caps::PHOTON_STEPS);
                if steps < asked {
                    self.integrator.caps.note(Cap::PhotonSteps);
                }
                for step in 0..steps {
                    let fraction = (step as f32 + random::unit(seed, step)) / steps as f32;
                    let share =
                        transmittance.map(|channel| math::powf(channel, fraction)) * (length as f32 / steps as f32);
                    let further = length * f64::from(fraction);
                    left.push(origin + direction * further, direction, payload, further, share, beam);
                }
            }
            payload.throughput *= transmittance;
        }
    }

    /// Multiplies the photons' power by the light's colour and falloff.
    fn apply_light(&self, beam: &PhotonBeam, Pending { mut photons, unbent }: Pending) -> Vec<Photon> {
        let mut receivers = self.receivers(unbent, &[], |_| None);
        beam.light.sample(&mut receivers, None);
        for (photon, &falloff) in photons.iter_mut().zip(receivers.falloffs.iter()) {
            photon.power *= beam.light.settings.colour * falloff;
        }
        photons.retain(|photon| photon.power != Rgb::ZERO);
        photons
    }
}
