//! Direct light: what arrives from each light source, how surfaces reflect it, and what shadows take away.

mod area;
mod brdfs;
mod selection;
mod shadow;
mod source;
mod transmittance;

pub(super) use brdfs::Brdfs;
pub(super) use source::LightSource;

use super::{Layers, PathState, Wavefront};
use crate::simd::*;
use kinora_base::{Column, Rgb, Rgbs, Vec3s, vectorized};
use kinora_shape::Rays;

/// The points that are being lit, called receivers, each with its sample of the latest light.
pub(super) struct Receivers<'a> {
    /// The shadow rays from the points to the light. Their `t_max` is its distance.
    pub rays: Rays,
    /// What the light's cone and fading leave of it at each point.
    pub falloffs: Column<f32>,
    paths: &'a [PathState],
    /// Which of the stage's light sets reaches each point. It is empty if there is only one set.
    light_sets: Vec<u32>,
    /// How many different sets there are in `light_sets`.
    set_count: u32,
    /// How many of those sets each light is in. It is empty if there is only one set.
    memberships: Vec<u32>,
}

impl Receivers<'_> {
    /// Tells whether light groups keep a light from all the points.
    #[inline]
    fn excludes(&self, light: &LightSource) -> bool {
        self.memberships.get(light.number as usize) == Some(&0)
    }

    /// Tells whether light groups keep a light from any of the points.
    fn partly_excludes(&self, light: &LightSource) -> bool {
        self.memberships.get(light.number as usize).is_some_and(|&sets| sets < self.set_count)
    }
}

impl Wavefront<'_> {
    /// Returns the colour of each hit by ambient light, emission and all light sources.
    pub(super) fn direct_light(&mut self, layers: &Layers) -> Rgbs {
        let (integrator, interactions) = (self.integrator, layers.interactions);
        let (brdfs, mut colours) = Brdfs::new(integrator, &self.config, layers);
        let paths = integrator.receiving_paths(interactions);
        let mut receivers = self.receivers(interactions.points.clone(), &paths, |hit| Some(interactions.leaf(hit)));
        let clusters = selection::clusters(&integrator.lights, self.config.bounces > 0);
        for lights in clusters.take_while(|_| !integrator.cancel.is_set()) {
            let [light] = lights else {
                self.add_cluster(lights, &brdfs, &mut receivers, &mut colours);
                continue;
            };
            if receivers.excludes(light) {
                continue;
            }
            let area = light.area.as_ref().filter(|_| self.config.area_lights);
            let extended = area.filter(|area| area.illumination);
            if !light.sample(&mut receivers, None) && extended.is_none() {
                continue;
            }
            let mut reflected = Rgbs::zeros(interactions.len());
            if let Some(area) = extended {
                let axes = area.axes_for(&receivers);
                for node in area.points().take_while(|_| !integrator.cancel.is_set()) {
                    light.sample(&mut receivers, Some(&area.sources(&axes, node)));
                    brdfs.evaluate(light, &receivers, area.share(), &mut reflected);
                }
                light.sample(&mut receivers, None);
            } else {
                brdfs.evaluate(light, &receivers, 1.0, &mut reflected);
            }
            self.add_light(light, &reflected, &mut colours, |wavefront, wanted| {
                let transmittance = match area {
                    Some(area) => wavefront.trace_area_shadows((light, area), &receivers, wanted),
                    None => wavefront.trace_point_shadows(light, &mut receivers, wanted),
                };
                if let Some(log) = wavefront.shadow_log.as_mut().filter(|_| wavefront.config.bounces == 0) {
                    log.push((light.settings.location, transmittance.get(0)));
                }
                transmittance
            });
        }
        colours
    }

    /// Readies points to be lit. `leaf` gives the leaf whose lights reach a point, or `None` for the global lights.
    pub(super) fn receivers<'a>(
        &self,
        points: Vec3s,
        paths: &'a [PathState],
        leaf: impl Fn(usize) -> Option<u32>,
    ) -> Receivers<'a> {
        let (stage, count) = (self.integrator.stage, points.len());
        let light_set = |point| leaf(point).map_or(0, |leaf| stage.attributes_of(leaf).light_set);
        let (mut light_sets, mut distinct, mut memberships) = (Vec::new(), Vec::new(), Vec::new());
        if stage.light_sets.len() > 1 {
            light_sets.extend((0..count).map(light_set));
            distinct.extend(light_sets.chunk_by(u32::eq).map(|run| run[0]));
            distinct.sort_unstable();
            distinct.dedup();
            memberships.resize(stage.lights.len(), 0);
            let members = distinct.iter().flat_map(|&set| &stage.light_sets[set as usize]);
            members.for_each(|&light| memberships[light as usize] += 1);
        }
        let (rays, falloffs, set_count) = (shadow::rays_from(points), Column::zeros(count), distinct.len() as u32);
        Receivers { rays, falloffs, paths, light_sets, set_count, memberships }
    }

    /// Adds to `colours` what would be `reflected` of a white light, times this light's colour and its shadows. The
    /// shadows are asked for only in the lanes where they matter.
    pub(super) fn add_light(
        &mut self,
        light: &LightSource,
        reflected: &Rgbs,
        colours: &mut Rgbs,
        shadows: impl FnOnce(&mut Self, &[Lanes]) -> Rgbs,
    ) {
        let wanted = vectorized!(simd => lit_lanes(simd, reflected, light.settings.colour));
        if wanted.iter().any(|&lanes| lanes != 0) {
            let transmittance = (self.config.shadows && light.can_be_blocked()).then(|| shadows(self, &wanted));
            vectorized!(simd => for (block, &lanes) in wanted.iter().enumerate().filter(|&(_, &lanes)| lanes != 0) {
                let mut added = reflected.load(simd, block) * Wide3::broadcast(simd, light.settings.colour);
                if let Some(transmittance) = &transmittance {
                    added = added * transmittance.load(simd, block);
                }
                let before = colours.load(simd, block);
                colours.store(block, select(to_mask(simd, lanes), before + added, before));
            });
        }
    }
}

#[simd]
fn lit_lanes<S: Simd>(simd: S, reflected: &Rgbs, colour: Rgb) -> Vec<Lanes> {
    let mut lit = vec![0; reflected.groups()];
    for (block, lanes) in lit.iter_mut().enumerate() {
        let lit_colour = reflected.load(simd, block) * Wide3::broadcast(simd, colour);
        *lanes = to_lanes(vector::l1_norm(lit_colour).simd_gt(0.0)) & lanes_within(reflected.len(), block);
    }
    lit
}
