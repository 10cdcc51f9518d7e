//! Direct light: what arrives from each lamp, how surfaces answer it, and what shadows take away.

mod area;
mod filter;
mod lamp;
mod response;
mod shadow;

pub(super) use lamp::Lamp;
pub(super) use response::Responder;

use super::batch::Path;
use super::sheets::Sheets;
use super::spots::Spots;
use super::{Walk, Wide3};
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use kinora_base::lanes::{Lanes, lanes_within, to_lanes, to_mask};
use kinora_base::{Column, Rgb, Rgbs, Vec3s, vectorized};
use kinora_kernel::{select, vector};
use kinora_shape::Rays;

/// Points that are being lit, and how the latest lamp reaches them.
pub(super) struct Receivers<'a> {
    /// From the points to the lamp. `far` is its distance.
    pub rays: Rays,
    /// The lamp's cone and fading.
    pub strengths: Column<f32>,
    paths: &'a [Path],
    /// Which of the stage's light sets reaches each; empty if there is only one.
    light_sets: Vec<u32>,
    /// How many different sets those are.
    set_count: u32,
    /// For each lamp, how many of them it is in; empty likewise.
    memberships: Vec<u32>,
}

impl Receivers<'_> {
    /// Whether light groups keep the lamp from them all.
    #[inline]
    fn shut_out(&self, lamp: &Lamp) -> bool {
        self.memberships.get(lamp.number as usize) == Some(&0)
    }

    /// Whether light groups keep the lamp from any.
    fn partly_shut_out(&self, lamp: &Lamp) -> bool {
        self.memberships.get(lamp.number as usize).is_some_and(|&sets| sets < self.set_count)
    }
}

impl Walk<'_> {
    /// The colour of each spot by its own glow and by all lamps.
    pub(super) fn light(&mut self, spots: &Spots, sheets: &Sheets) -> Rgbs {
        let tracer = self.tracer;
        let (responder, mut colours) = Responder::new(tracer, &self.rules, spots, sheets);
        let paths = tracer.receiving_paths(spots);
        let mut receivers = self.receivers(spots.points.clone(), &paths, |spot| Some(spots.leaf(spot)));
        for lamp in tracer.lamps.iter().take_while(|_| !tracer.cancel.is_set()) {
            if receivers.shut_out(lamp) {
                continue;
            }
            let area = lamp.area.as_ref().filter(|_| self.rules.area_lights);
            let lights_from_all_over = area.filter(|area| area.illumination);
            if !lamp.reach(&mut receivers, None) && lights_from_all_over.is_none() {
                continue;
            }
            let mut response = Rgbs::zeros(spots.len());
            if let Some(area) = lights_from_all_over {
                let axes = area.axes_for(&receivers);
                for place in area.places().take_while(|_| !tracer.cancel.is_set()) {
                    lamp.reach(&mut receivers, Some(&area.sources(&axes, place)));
                    responder.add_response(lamp, &receivers, area.share(), &mut response);
                }
                lamp.reach(&mut receivers, None);
            } else {
                responder.add_response(lamp, &receivers, 1.0, &mut response);
            }
            self.add_lamp(lamp, &response, &mut colours, |walk, wanted| match area {
                Some(area) => walk.area_shadows(lamp, area, &receivers, wanted),
                None => walk.point_shadows(lamp, &mut receivers, wanted),
            });
        }
        colours
    }

    /// `leaf` is that whose lights reach a point, or `None` for the global ones.
    pub(super) fn receivers<'a>(
        &self,
        points: Vec3s,
        paths: &'a [Path],
        leaf: impl Fn(usize) -> Option<u32>,
    ) -> Receivers<'a> {
        let (stage, count) = (self.tracer.stage, points.len());
        let light_set = |point| leaf(point).map_or(0, |leaf| stage.attributes_of(leaf).light_set);
        let (mut light_sets, mut distinct, mut memberships) = (Vec::new(), Vec::new(), Vec::new());
        if stage.light_sets.len() > 1 {
            light_sets.extend((0..count).map(light_set));
            distinct.extend(light_sets.chunk_by(u32::eq).map(|run| run[0]));
            distinct.sort_unstable();
            distinct.dedup();
            memberships.resize(stage.lights.len(), 0);
            let members = distinct.iter().flat_map(|&set| &stage.light_sets[set as usize]);
            members.for_each(|&lamp| memberships[lamp as usize] += 1);
        }
        let (rays, strengths, set_count) = (shadow::rays_from(points), Column::zeros(count), distinct.len() as u32);
        Receivers { rays, strengths, paths, light_sets, set_count, memberships }
    }

    /// Adds to `colours` the `response` to a white lamp, times this lamp's colour and its shadows. Those are asked for
    /// only in the lanes where they matter.
    pub(super) fn add_lamp(
        &mut self,
        lamp: &Lamp,
        response: &Rgbs,
        colours: &mut Rgbs,
        shadows: impl FnOnce(&mut Self, &[Lanes]) -> Rgbs,
    ) {
        let wanted = vectorized!(simd => lit_lanes(simd, response, lamp.light.colour));
        if wanted.iter().any(|&lanes| lanes != 0) {
            let passing = (self.rules.shadows && lamp.can_be_blocked()).then(|| shadows(self, &wanted));
            vectorized!(simd => add_lit(simd, response, lamp.light.colour, passing.as_ref(), &wanted, colours));
        }
    }
}

#[simd]
fn lit_lanes<S: Simd>(simd: S, response: &Rgbs, colour: Rgb) -> Vec<Lanes> {
    let mut lit = vec![0; response.groups()];
    for (block, lanes) in lit.iter_mut().enumerate() {
        let lit_colour = response.load(simd, block) * Wide3::broadcast(simd, colour);
        *lanes = to_lanes(vector::l1_norm(lit_colour).simd_gt(0.0)) & lanes_within(response.len(), block);
    }
    lit
}

#[simd]
fn add_lit<S: Simd>(simd: S, response: &Rgbs, colour: Rgb, passing: Option<&Rgbs>, lit: &[Lanes], colours: &mut Rgbs) {
    for (block, &lanes) in lit.iter().enumerate().filter(|&(_, &lanes)| lanes != 0) {
        let mut added = response.load(simd, block) * Wide3::broadcast(simd, colour);
        if let Some(passing) = passing {
            added = added * passing.load(simd, block);
        }
        let before = colours.load(simd, block);
        colours.store(block, select(to_mask(simd, lanes), before + added, before));
    }
}
