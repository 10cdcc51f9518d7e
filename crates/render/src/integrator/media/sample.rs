//! What media take from a ray and give to it, at points along it.

use super::intervals::Interval;
use super::{MediaQuery, extinction};
use crate::integrator::groups::{gather, pick, slots_where};
use crate::integrator::spaces::SpaceChange;
use crate::integrator::{PathState, Wavefront};
use crate::simd::*;
use kinora_base::{Column, Rgb, Rgbs, Vec3s, vectorized};
use kinora_field::TextureContext;
use kinora_kernel::shade::medium;
use kinora_scene::Media;

/// About how many shadow rays go from one segment to an area light. The choice trades noise for time.
const AREA_RAYS: u32 = 36;

/// A point on a segment at which media are sampled.
#[derive(Clone, Copy)]
pub(super) struct SamplePoint {
    slot: u32,
    /// A number that tells the point from the others of its segment.
    number: u32,
    distance: f64,
}

/// The extinction and the radiance at some points, both per unit of length.
pub(super) struct MediumSamples {
    pub extinction: Rgbs,
    /// The light that is emitted and scattered into the ray. It is empty for shadow rays.
    pub radiance: Rgbs,
}

impl Interval {
    /// Returns the point at a fraction of the interval's length. It is one of `count` first samples, or a later one.
    #[inline]
    pub fn sample_point(&self, fraction: f32, number: u32, count: u32) -> SamplePoint {
        let distance = self.start + self.length * f64::from(fraction);
        let number = self.rank.wrapping_mul(count).wrapping_add(number) & 0xff_ffff;
        SamplePoint { slot: self.slot, number, distance }
    }
}

impl Wavefront<'_> {
    pub(super) fn sample_media(&mut self, query: &MediaQuery, sample_points: &[SamplePoint]) -> MediumSamples {
        let (rays, count) = (query.segments.rays, sample_points.len());
        let points = rays.origins.as_ref().zip(rays.directions.as_ref(), |origins, directions| {
            let (origins, directions) = (&origins[..], &directions[..]);
            let at = |SamplePoint { slot, distance, .. }| origins[slot as usize] + directions[slot as usize] * distance;
            Column::from_fn(count, |index| at(sample_points[index]))
        });
        let emitting = if query.segments.carry_radiance() { count } else { 0 };
        let mut samples = MediumSamples { extinction: Rgbs::zeros(count), radiance: Rgbs::zeros(emitting) };
        let mut scattering = None;
        for &(medium, frame) in query.media.iter().filter(|entry| emitting > 0 || extinction(entry.0) != Rgb::ZERO) {
            let density = self.density(medium, frame, &points);
            add_scaled(&mut samples.extinction, &density, extinction(medium));
            add_scaled(&mut samples.radiance, &density, medium.emission);
            if emitting > 0 && medium.scattering.colour != Rgb::ZERO {
                add_scaled(scattering.get_or_insert_with(|| Rgbs::zeros(count)), &density, medium.scattering.colour);
            }
        }
        if let Some(scattering) = scattering {
            self.scatter_light(query, sample_points, points, &scattering, &mut samples.radiance);
        }
        samples
    }

    fn density(&self, medium: &Media, frame: u32, points: &Vec3s) -> Rgbs {
        let Some((first, rest)) = medium.densities.split_first() else { return Rgbs::filled(points.len(), Rgb::ONE) };
        let mut points = points.clone();
        let frames = vec![frame; points.len()];
        self.integrator.change_space(&mut points, &frames, SpaceChange::PointsIn);
        let noise = self.integrator.scene.settings.noise;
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

    /// Adds to `radiance` what the lights send along the rays.
    fn scatter_light(
        &mut self,
        query: &MediaQuery,
        sample_points: &[SamplePoint],
        points: Vec3s,
        scattering: &Rgbs,
        radiance: &mut Rgbs,
    ) {
        let (integrator, segments) = (self.integrator, query.segments);
        let slots: Vec<u32> = sample_points.iter().map(|sample_point| sample_point.slot).collect();
        let numbers: Vec<u32> = sample_points.iter().map(|sample_point| sample_point.number).collect();
        let paths: Vec<PathState> = gather(segments.paths, &slots);
        let directions = segments.rays.directions.gather(&slots);
        let in_scattered = |to_light: &Vec3s, falloffs: &Column<f32>| {
            let ways = [&directions, to_light];
            vectorized!(simd => in_scattering(simd, query, scattering, ways, falloffs))
        };
        let collects = query.media.iter().any(|(medium, _)| medium.collects_photons);
        if let Some((to_light, colours)) = collects.then(|| integrator.photons_in_media(&points)).flatten() {
            let scattered = in_scattered(&to_light, &Column::filled(points.len(), 1.0));
            (0..points.len()).for_each(|at| radiance.set(at, radiance.get(at) + scattered.get(at) * colours.get(at)));
        }
        let mut receivers = self.receivers(points, &paths, |index| segments.leaf(slots[index] as usize));
        let draws = AREA_RAYS.div_ceil(query.samples().saturating_mul(query.sampling.intervals.max(1))).min(4);
        for light in integrator.lights.iter().take_while(|_| !integrator.cancel.is_set()) {
            if !light.lights_media() || !light.sample(&mut receivers, None) {
                continue;
            }
            let scattered = in_scattered(&receivers.rays.directions, &receivers.falloffs);
            self.add_light(light, &scattered, radiance, |wavefront, wanted| match &light.area {
                Some(area) if wavefront.config.area_lights => {
                    wavefront.sample_area_shadows(light, area, &mut receivers, wanted, &numbers, draws)
                }
                _ => wavefront.trace_point_shadows(light, &mut receivers, wanted),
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

/// Returns the light that media scatter along rays, by their scattering coefficient `sigma`.
/// `ways` are the rays' directions and those to the light.
#[simd]
fn in_scattering<S: Simd>(
    simd: S,
    query: &MediaQuery,
    sigma: &Rgbs,
    ways: [&Vec3s; 2],
    falloffs: &Column<f32>,
) -> Rgbs {
    let mut scattered = sigma.clone();
    for block in 0..scattered.groups() {
        let cosine = ways[0].load_narrowed(simd, block).dot(ways[1].load_narrowed(simd, block));
        let mut sum = f32x16::splat(simd, 0.0);
        for (medium, _) in &query.media {
            sum += match medium.scattering.kind {
                2 => medium::mie_hazy(cosine),
                3 => medium::mie_murky(cosine),
                4 => medium::rayleigh(cosine),
                5 => medium::henyey_greenstein(cosine, medium.scattering.eccentricity),
                _ => f32x16::splat(simd, 1.0),
            };
        }
        let share = sum * falloffs.load(simd, block) / query.media.len() as f32;
        scattered.store(block, scattered.load(simd, block) * share);
    }
    scattered
}
