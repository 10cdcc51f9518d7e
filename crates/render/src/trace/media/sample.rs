//! What media take from a ray and give to it, at points along it.

use super::parts::Part;
use super::{Passage, extinction};
use crate::trace::Walk;
use crate::trace::air::Purpose;
use crate::trace::batch::Path;
use crate::trace::frames::Change;
use crate::trace::groups::{gather, pick, slots_where};
use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;
use kinora_base::{Column, Rgb, Rgbs, Vec3s, vectorized};
use kinora_field::TextureContext;
use kinora_kernel::shade::medium;
use kinora_scene::Media;

/// About how many shadow rays go from one segment to an area light.
const AREA_RAYS: u32 = 36;

/// A place where media are sampled.
#[derive(Clone, Copy)]
pub(super) struct Station {
    slot: u32,
    /// Tells it from the other stations of its segment.
    number: u32,
    distance: f64,
}

/// Both per unit of length.
pub(super) struct Readings {
    pub extinction: Rgbs,
    /// Emitted and scattered into the ray; empty for shadow rays.
    pub radiance: Rgbs,
}

impl Part {
    /// The station at a fraction of its length, which is one of `count` first samples or a later one.
    #[inline]
    pub fn station(&self, fraction: f32, number: u32, count: u32) -> Station {
        let distance = self.start + self.length * f64::from(fraction);
        Station { slot: self.slot, number: (self.rank.wrapping_mul(count).wrapping_add(number)) & 0xff_ffff, distance }
    }
}

impl Walk<'_> {
    pub(super) fn read_media(&mut self, passage: &Passage, stations: &[Station]) -> Readings {
        let (rays, count) = (passage.segments.rays, stations.len());
        let points = rays.origins.as_ref().zip(rays.directions.as_ref(), |origins, directions| {
            let (origins, directions) = (&origins[..], &directions[..]);
            let at = |Station { slot, distance, .. }| origins[slot as usize] + directions[slot as usize] * distance;
            Column::from_fn(count, |index| at(stations[index]))
        });
        let shining = if passage.purpose == Purpose::Sight { count } else { 0 };
        let mut readings = Readings { extinction: Rgbs::zeros(count), radiance: Rgbs::zeros(shining) };
        let mut scattering = None;
        for &(medium, frame) in
            passage.media.iter().filter(|(medium, _)| shining > 0 || extinction(medium) != Rgb::ZERO)
        {
            let density = self.density(medium, frame, &points);
            add_scaled(&mut readings.extinction, &density, extinction(medium));
            add_scaled(&mut readings.radiance, &density, medium.emission);
            if shining > 0 && medium.scattering.colour != Rgb::ZERO {
                add_scaled(scattering.get_or_insert_with(|| Rgbs::zeros(count)), &density, medium.scattering.colour);
            }
        }
        if let Some(scattering) = scattering {
            self.scatter_light(passage, stations, points, &scattering, &mut readings.radiance);
        }
        readings
    }

    fn density(&self, medium: &Media, frame: u32, points: &Vec3s) -> Rgbs {
        let Some((first, rest)) = medium.densities.split_first() else { return Rgbs::filled(points.len(), Rgb::ONE) };
        let mut points = points.clone();
        let frames = vec![frame; points.len()];
        self.tracer.reframe(&mut points, &frames, Change::PointsIn);
        let noise = self.tracer.scene.settings.noise;
        let mut density = first.colours(TextureContext::in_space(noise, &points)).rgb;
        for pigment in rest {
            let slots = slots_where(points.len(), |slot| density.get(slot) != Rgb::ZERO);
            let factors = pigment.colours(TextureContext::in_space(noise, &pick(&points, &slots))).rgb;
            density.as_mut().zip(factors.as_ref(), |density, factors| {
                slots.iter().zip(factors.iter()).for_each(|(&slot, factor)| density[slot as usize] *= factor);
            });
        }
        density
    }

    /// Adds to `radiance` what the lamps send along the rays.
    fn scatter_light(
        &mut self,
        passage: &Passage,
        stations: &[Station],
        points: Vec3s,
        scattering: &Rgbs,
        radiance: &mut Rgbs,
    ) {
        let (tracer, segments) = (self.tracer, passage.segments);
        let slots: Vec<u32> = stations.iter().map(|station| station.slot).collect();
        let numbers: Vec<u32> = stations.iter().map(|station| station.number).collect();
        let paths: Vec<Path> = gather(segments.paths, &slots);
        let directions = segments.rays.directions.gather(&slots);
        let collects = passage.media.iter().any(|(medium, _)| medium.collects_photons);
        if let Some((to_light, colours)) = collects.then(|| tracer.photons_in_media(&points)).flatten() {
            let strengths = Column::filled(points.len(), 1.0);
            let response = vectorized!(simd => respond(simd, passage, scattering, &directions, &to_light, &strengths));
            (0..points.len()).for_each(|at| radiance.set(at, radiance.get(at) + response.get(at) * colours.get(at)));
        }
        let mut receivers = self.receivers(points, &paths, |index| segments.leaf(slots[index] as usize));
        let draws = AREA_RAYS.div_ceil(passage.samples().saturating_mul(passage.sampling.intervals.max(1))).min(4);
        for lamp in tracer.lamps.iter().filter(|lamp| lamp.lights_media()).take_while(|_| !tracer.cancel.is_set()) {
            if !lamp.reach(&mut receivers, None) {
                continue;
            }
            let (to_light, strengths) = (&receivers.rays.directions, &receivers.strengths);
            let response = vectorized!(simd => respond(simd, passage, scattering, &directions, to_light, strengths));
            self.add_lamp(lamp, &response, radiance, |walk, wanted| match &lamp.area {
                Some(area) if walk.rules.area_lights => {
                    walk.sampled_area_shadows(lamp, area, &mut receivers, wanted, &numbers, draws)
                }
                _ => walk.point_shadows(lamp, &mut receivers, wanted),
            });
        }
    }
}

fn add_scaled(sums: &mut Rgbs, values: &Rgbs, factor: Rgb) {
    let channels = sums.as_mut().into_array().into_iter().zip(values.as_ref().into_array());
    for ((sums, values), factor) in channels.zip(factor.to_array()).filter(|&(_, factor)| factor != 0.0) {
        sums.iter_mut().zip(values.iter()).for_each(|(sum, value)| *sum += value * factor);
    }
}

#[simd]
fn respond<S: Simd>(
    simd: S,
    passage: &Passage,
    scattering: &Rgbs,
    directions: &Vec3s,
    to_light: &Vec3s,
    strengths: &Column<f32>,
) -> Rgbs {
    let mut response = scattering.clone();
    for block in 0..response.groups() {
        let cosine = directions.load_narrowed(simd, block).dot(to_light.load_narrowed(simd, block));
        let mut sum = f32x16::splat(simd, 0.0);
        for (medium, _) in &passage.media {
            sum += match medium.scattering.kind {
                2 => medium::mie_hazy(cosine),
                3 => medium::mie_murky(cosine),
                4 => medium::rayleigh(cosine),
                5 => medium::henyey_greenstein(cosine, medium.scattering.eccentricity),
                _ => f32x16::splat(simd, 1.0),
            };
        }
        let share = sum * strengths.load(simd, block) / passage.media.len() as f32;
        response.store(block, response.load(simd, block) * share);
    }
    response
}
