//! Participating media: absorption, emission and single scattering along segments.
//!
//! Segments are cut into intervals, all intervals are sampled together, and further rounds refine where that is called
//! for.

mod integrate;
mod intervals;
mod sample;

use super::groups::Groups;
use super::{Attenuation, MediumStack, Segments, Wavefront};
use kinora_base::{Rgb, Rgbs, vectorized};
use kinora_kernel::shade::medium;
use kinora_scene::{Media, caps};

/// How many samples are worked on together.
const SAMPLES_AT_ONCE: usize = 4096;

/// Media that fill the same space, and some segments that run through them.
struct MediaQuery<'a> {
    /// The media, each with the number of its frame.
    media: Vec<(&'a Media, u32)>,
    /// The medium whose settings say how all are sampled.
    sampling: &'a Media,
    aa_threshold: f32,
    segments: &'a Segments<'a>,
}

impl<'a> MediaQuery<'a> {
    fn new(media: Vec<(&'a Media, u32)>, segments: &'a Segments) -> Option<Self> {
        let all = media.iter().map(|&(medium, _)| medium);
        let sampling = all.clone().min_by_key(|medium| std::cmp::Reverse(medium.intervals))?;
        let aa_threshold = all.map(|medium| medium.aa_threshold).fold(f32::INFINITY, f32::min);
        Some(Self { media, sampling, aa_threshold, segments })
    }

    fn samples(&self) -> u32 {
        self.sampling.min_samples.clamp(1, caps::MEDIA_STEPS)
    }

    /// Returns the extinction per unit of length, if that is the same everywhere and nothing shines.
    fn plain_extinction(&self) -> Option<Rgb> {
        self.media.iter().try_fold(Rgb::ZERO, |sum, (medium, _)| {
            let emits = medium.emission != Rgb::ZERO || medium.scattering.colour != Rgb::ZERO;
            let counts = extinction(medium) != Rgb::ZERO;
            let varies = (emits && self.segments.carry_radiance()) || (counts && !medium.densities.is_empty());
            (!varies).then(|| sum + extinction(medium))
        })
    }
}

fn extinction(medium: &Media) -> Rgb {
    medium.absorption + medium.scattering.colour * medium.scattering.extinction
}

impl Wavefront<'_> {
    /// Returns the attenuation by the media of the objects that segments lie in. They count only on a segment that ends
    /// at a surface.
    pub fn interior_media(&mut self, segments: &Segments) -> Option<Attenuation> {
        let mut groups = Groups::default();
        for (slot, path) in segments.paths.iter().enumerate() {
            if self.medium_stacks.shows_media(path.medium_stack) && segments.leaf(slot).is_some() {
                groups.of(path.medium_stack.0).push(slot as u32);
            }
        }
        let (stage, mut attenuation) = (self.integrator.stage, None);
        for (medium_stack, slots) in groups.into_vec() {
            let regions: Vec<_> = self.medium_stacks.regions(MediumStack(medium_stack)).collect();
            let media = regions.iter().rev().flat_map(|region| {
                stage.interiors[region.interior as usize].media.iter().map(|medium| (medium, region.frame))
            });
            if let Some(query) = MediaQuery::new(media.collect(), segments) {
                let attenuation = attenuation.get_or_insert_with(|| Attenuation::clear(segments.paths.len()));
                self.integrate(&query, &slots, attenuation);
            }
        }
        attenuation
    }

    pub fn atmospheric_media(&mut self, segments: &Segments, slots: &[u32], attenuation: &mut Attenuation) {
        let media = self.integrator.scene.atmosphere.media.iter().map(|medium| (medium, 0));
        if let Some(query) = MediaQuery::new(media.collect(), segments) {
            self.integrate(&query, slots, attenuation);
        }
    }

    fn integrate(&mut self, query: &MediaQuery, slots: &[u32], attenuation: &mut Attenuation) {
        if let Some(extinction) = query.plain_extinction() {
            let length = |index: usize| query.segments.length(slots[index] as usize) as f32;
            let factors = transmittances(Rgbs::from_fn(slots.len(), |index| extinction * length(index)));
            return attenuation.add_in_front(slots.iter().copied(), &factors, None);
        }
        let cancel = &self.integrator.cancel;
        let asked = query.sampling.intervals.clamp(1, caps::MEDIA_STEPS) as usize;
        for slots in slots.chunks((16 * SAMPLES_AT_ONCE / asked).max(1)) {
            let intervals = intervals::cut(self.integrator, query, slots);
            let intervals_at_once = (SAMPLES_AT_ONCE / (query.samples() as usize + 3)).max(1).next_power_of_two();
            for intervals in intervals.chunks(intervals_at_once).take_while(|_| !cancel.is_set()) {
                let (depths, emitted) = match query.sampling.method {
                    3 => self.integrate_adaptively(query, intervals),
                    _ => self.integrate_samples(query, intervals),
                };
                let slots = intervals.iter().map(|interval| interval.slot);
                attenuation.add_in_front(slots, &transmittances(depths), Some(&emitted));
            }
        }
    }
}

/// Converts optical depths to transmittances.
fn transmittances(mut depths: Rgbs) -> Rgbs {
    vectorized!(simd => for block in 0..depths.groups() {
        depths.store(block, medium::beer_lambert(depths.load(simd, block)));
    });
    depths
}
