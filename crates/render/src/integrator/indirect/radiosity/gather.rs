//! Gather rays, which sample the light that arrives over a surface.

use super::Query;
use super::hemisphere::{GatherRays, Hemisphere};
use crate::Counter;
use crate::integrator::{Config, MAX_DISTANCE, PathState, RayQueue, Wavefront};
use glam::{Vec3A, Vec4};
use kinora_base::{Rgb, grey, random};
use kinora_scene::Radiosity;
use kinora_shape::RayKinds;
use std::ops::Range;

/// About how many rays are traced at once.
const BATCH: usize = 1024;
/// The most hemispheres whose rays travel together. It is a whole number of packets.
const MAX_HEMISPHERES: usize = 1024;
/// No ray brings more light than this, so that the sums of its squares stay finite.
const MAX_LIGHT: f32 = 1e15;
/// A hit counts as no nearer than a spacing over this, so that one ray cannot rule the mean. It is a choice.
const MAX_CLOSENESS: f32 = 8.0;

/// Sums over the rays of a hemisphere.
#[derive(Clone, Copy, Default)]
pub(super) struct GatherSums {
    /// The sum of the colours, and that of the squares of their greys.
    pub light: Vec4,
    /// How the colour changes as the normal turns toward each of the hemisphere's tangents.
    pub gradients: [Vec3A; 2],
    /// The sum of 1/distance, in probe spacings. A distance counts as at least an eighth of a spacing.
    pub inverse_distance: f32,
}

impl Wavefront<'_> {
    /// Returns the radiance along one gather ray from each query.
    pub(super) fn bounce(&mut self, settings: &Radiosity, queries: &[Query]) -> Vec<Rgb> {
        let hemispheres: Vec<Hemisphere> = queries.iter().map(Hemisphere::of).collect();
        self.gather(settings, &hemispheres, 0..1, &|_| 1.0).iter().map(|gathered| gathered.light.truncate()).collect()
    }

    /// Traces one round of each hemisphere's rays. `spacing` gives the unit in which a hemisphere's distances are
    /// measured.
    pub(super) fn gather(
        &mut self,
        settings: &Radiosity,
        hemispheres: &[Hemisphere],
        round: Range<u32>,
        spacing: &dyn Fn(usize) -> f64,
    ) -> Vec<GatherSums> {
        let outer = self.config;
        let bounces = outer.bounces + 1;
        // POV-Ray counts each bounce as one and a half trace levels.
        let level = (3 * bounces / 2 + 1).min(256) as u16;
        self.config = Config {
            highlights: false,
            area_lights: false,
            atmosphere: outer.atmosphere && settings.media,
            subsurface: outer.subsurface && settings.subsurface,
            adc_bailout: settings.adc_bailout,
            max_level: outer.max_level.max(level),
            bounces,
            ..outer
        };
        let weight = (0..bounces).map(|_| settings.brightness / 2.0).product::<f32>().max(settings.adc_bailout);
        let path = PathState { weight, level, kinds: RayKinds::RADIOSITY, ..PathState::from_camera(0) };
        let most = if settings.max_sample > 0.0 { settings.max_sample } else { f32::INFINITY };
        let mut all = vec![GatherSums::default(); hemispheres.len()];
        let size = (BATCH / round.len()).clamp(64, MAX_HEMISPHERES);
        for (first, (hemispheres, sums)) in (0..).step_by(size).zip(hemispheres.chunks(size).zip(all.chunks_mut(size)))
        {
            let spacings: Vec<f64> = (first..first + hemispheres.len()).map(spacing).collect();
            let step = (BATCH / hemispheres.len()) as u32;
            for start in round.clone().step_by(step as usize).take_while(|_| !self.integrator.cancel.is_set()) {
                let GatherRays { origins, directions, gradients, seeds } =
                    GatherRays::new(hemispheres, &round, start..round.end.min(start + step));
                self.count(Counter::IndirectRays, || seeds.len());
                let paths = seeds.iter().map(|&seed| PathState { seed: random::mix(seed, 0), ..path }).collect();
                let queue = RayQueue::new(origins, directions, MAX_DISTANCE, paths);
                let radiance = kinora_base::with_stack(|| self.trace_rays(queue, 0));
                let colours = radiance.colours.slices();
                let (distances, across, along) = (&radiance.distances[..], &gradients[0][..], &gradients[1][..]);
                for first in (0..seeds.len()).step_by(hemispheres.len()) {
                    for (slot, (sum, spacing)) in (first..).zip(sums.iter_mut().zip(&spacings)) {
                        let colour = limited(colours.get(slot).into(), most);
                        let grey = grey(colour.into());
                        sum.light += colour.extend(grey * grey);
                        sum.gradients[0] += colour * across[slot];
                        sum.gradients[1] += colour * along[slot];
                        sum.inverse_distance += ((spacing / distances[slot]) as f32).min(MAX_CLOSENESS);
                    }
                }
            }
        }
        self.config = outer;
        all
    }
}

#[inline(always)]
fn limited(colour: Vec3A, most: f32) -> Vec3A {
    match colour {
        _ if colour.abs().cmplt(Vec3A::splat(most.min(MAX_LIGHT))).all() => colour,
        _ if !colour.is_finite() => Vec3A::ZERO,
        _ if colour.max_element() > most => colour * (most / colour.max_element()),
        _ => colour.clamp(Vec3A::splat(-MAX_LIGHT), Vec3A::splat(MAX_LIGHT)),
    }
}
