//! Follows photons from a lamp through mirrors and glass, and notes where they land.

use super::aim::{Volley, ways};
use super::map::Photon;
use crate::trace::Walk;
use crate::trace::air::{Purpose, Segments};
use crate::trace::batch::{Batch, Branch, Path};
use crate::trace::spots::Spots;
use crate::{Cap, Rect};
use kinora_base::{DVec3, Rgb, Vec3s, math, random};
use kinora_scene::{PhotonFlags, Photons, caps};
use kinora_shape::RayKinds;

/// The most surfaces that a patch's rays meet in all, which bounds a tree of rays that doubles at each one.
const MOST_MEETINGS: usize = 1 << 18;

/// What a photon carries besides its ray.
#[derive(Clone, Copy)]
struct Load {
    /// The product of what surfaces and media have let through.
    tint: Rgb,
    /// The ray on which it left the lamp.
    start: DVec3,
    heading: DVec3,
    travelled: f64,
    has_met_target: bool,
}

/// Photons on surfaces and in media.
#[derive(Default)]
pub(super) struct Landings {
    pub surface: Vec<Photon>,
    pub media: Vec<Photon>,
}

/// Photons whose power is still their tint, each with where it would be had nothing bent its way.
#[derive(Default)]
struct Pending {
    photons: Vec<Photon>,
    unbent: Vec3s,
}

impl Pending {
    /// `share` is of the load's tint.
    fn push(&mut self, point: DVec3, direction: DVec3, load: &Load, further: f64, share: Rgb, volley: &Volley) {
        let travelled = load.travelled + further;
        // The square of the way undoes the spreading, since POV-Ray's lights do not weaken with it.
        let side = volley.step() * if volley.is_parallel() { 1.0 } else { travelled };
        let power = load.tint * share * (side * side) as f32;
        self.photons.push(Photon { point, from: -direction.as_vec3(), power });
        self.unbent.push(load.start + load.heading * travelled);
    }
}

impl Walk<'_> {
    pub(super) fn shoot(&mut self, settings: &Photons, volley: &Volley, patch: Rect) -> Landings {
        let rays = volley.rays(patch, settings.jitter);
        let mut paths: Vec<Path> = rays.iter().map(|ray| Path::from_camera(ray.2)).collect();
        self.nests.start(&rays.iter().map(|ray| ray.0).collect(), &mut paths);
        let leave = |(&(start, heading, _), path)| {
            let load = Load { tint: Rgb::ONE, start, heading, travelled: 0.0, has_met_target: false };
            (Branch { origin: start, direction: heading, path }, load)
        };
        let mut flying: Vec<(Branch, Load)> = rays.iter().zip(paths).map(leave).collect();
        let ([mut surface, mut media], mut meetings) = ([Pending::default(), Pending::default()], 0);
        for level in 1..=self.rules.max_level {
            meetings += flying.len();
            if flying.is_empty() || self.tracer.cancel.is_set() {
                break;
            }
            if meetings > MOST_MEETINGS {
                self.tracer.caps.note(Cap::PhotonBranches);
                break;
            }
            // Objects that cast no shadow do not exist for photons.
            let renew =
                |branch: Branch| Branch { path: Path { level, kinds: RayKinds::SHADOW, ..branch.path }, ..branch };
            let (branches, mut loads): (Vec<_>, Vec<_>) = flying.iter().map(|&(ray, load)| (renew(ray), load)).unzip();
            let batch = Batch::of_branches(&branches);
            let hits = self.tracer.stage.world.intersect(&batch.rays);
            self.cross_media(
                settings,
                volley,
                &Segments::new(&batch.rays, &batch.paths, Some(&hits)),
                &mut loads,
                &mut media,
            );
            let Some(spots) = Spots::new(&self.tracer.stage.world, &batch.rays, &batch.paths, &hits) else { break };
            flying = self.meet(volley, &spots, &loads, &mut surface);
        }
        Landings { surface: self.settle(volley, surface), media: self.settle(volley, media) }
    }

    /// Lands the photons that have met their target, and returns those that fly on.
    fn meet(&mut self, volley: &Volley, spots: &Spots, loads: &[Load], landed: &mut Pending) -> Vec<(Branch, Load)> {
        let stage = self.tracer.stage;
        let surface = |spot: usize| &stage.surfaces[spots.leaf(spot) as usize];
        let flags = |spot: usize| -> &PhotonFlags {
            &stage.photon_flags[stage.attributes_of(spots.leaf(spot)).photon_flags as usize]
        };
        let mut sheets = self.tracer.paint(spots, self.rules.adc_bailout, true);
        let (mut onward, mut arrived) = (Vec::new(), vec![None; loads.len()]);
        let mut passing = None;
        for (spot, slot) in spots.slots.iter().map(|&slot| slot as usize).enumerate() {
            let (point, direction, length) =
                (spots.points.get(spot), spots.directions.get(spot), spots.hits.distances[spot]);
            let load = Load { travelled: loads[slot].travelled + length, ..loads[slot] };
            if load.has_met_target && flags(spot).collect != Some(false) {
                landed.push(point, direction, &load, 0.0, Rgb::ONE, volley);
            }
            if load.has_met_target || (surface(spot).instance == volley.item && flags(spot).target.is_some()) {
                arrived[slot] = Some((spot, Load { has_met_target: true, ..load }));
            } else if flags(spot).pass_through == Some(true) {
                let tint = load.tint * passing.get_or_insert_with(|| self.transmissions(spots, &sheets)).get(spot);
                let nest = self.nests.boundary(spots.paths[spot].nest, surface(spot).region).beyond;
                let path = Path { nest, ..spots.paths[spot] };
                onward.push((Branch { origin: point, direction, path }, Load { tint, ..load }));
            }
        }
        let branches = self.branch(spots, &mut sheets);
        for (index, link) in branches.links.iter().enumerate() {
            if let Some((spot, load)) = arrived[link.slot as usize]
                && ways(&volley.lamp.light.photons, flags(spot))[usize::from(link.is_mirrored)]
            {
                onward.push((branches.batch.branch(index), Load { tint: load.tint * link.factor, ..load }));
            }
        }
        onward
    }

    /// Dims the photons by the media on their way, and leaves some along it.
    fn cross_media(
        &mut self,
        settings: &Photons,
        volley: &Volley,
        segments: &Segments,
        loads: &mut [Load],
        left: &mut Pending,
    ) {
        let light = volley.lamp.light;
        let veil = self.veil(segments, Purpose::Shadow { through_air: light.media_attenuation });
        let air_scatters = !self.tracer.scene.atmosphere.media.is_empty();
        for (slot, load) in loads.iter_mut().enumerate() {
            let (passing, Path { nest, seed, .. }) =
                (veil.as_ref().map_or(Rgb::ONE, |veil| veil.factors.get(slot)), segments.paths[slot]);
            let is_in_media = self.nests.shows_media(nest) || (air_scatters && self.nests.is_hollow(nest));
            if load.has_met_target && light.media_interaction && is_in_media && segments.leaf(slot).is_some() {
                let (origin, direction) = (segments.rays.origins.get(slot), segments.rays.directions.get(slot));
                let length = segments.length(slot, Purpose::Sight);
                let asked = ((length / (volley.spacing * settings.media_factor)).ceil() as u32)
                    .max(1)
                    .min(settings.media_steps);
                let steps = asked.min(caps::PHOTON_STEPS);
                if steps < asked {
                    self.tracer.caps.note(Cap::PhotonSteps);
                }
                for step in 0..steps {
                    let fraction = (step as f32 + random::unit(seed, step)) / steps as f32;
                    let share = passing.map(|channel| math::powf(channel, fraction)) * (length as f32 / steps as f32);
                    let further = length * f64::from(fraction);
                    left.push(origin + direction * further, direction, load, further, share, volley);
                }
            }
            load.tint *= passing;
        }
    }

    /// Works the lamp's colour, cone and fading into the photons.
    fn settle(&self, volley: &Volley, Pending { mut photons, unbent }: Pending) -> Vec<Photon> {
        let mut receivers = self.receivers(unbent, &[], |_| None);
        volley.lamp.reach(&mut receivers, None);
        for (photon, &strength) in photons.iter_mut().zip(receivers.strengths.iter()) {
            photon.power *= volley.lamp.light.colour * strength;
        }
        photons.retain(|photon| photon.power != Rgb::ZERO);
        photons
    }
}
