//! Participating media: absorption, emission and single scattering along segments.
//!
//! Segments are cut into parts, all parts are sampled together, and further rounds refine where that is called for.

mod parts;
mod sample;
mod sum;

use super::Walk;
use super::air::{Purpose, Segments, Veil};
use super::groups::Groups;
use super::interiors::Nest;
use kinora_base::{Rgb, Rgbs, vectorized};
use kinora_kernel::shade::medium;
use kinora_scene::{Media, caps};

/// How many samples are worked on together.
const SAMPLES_AT_ONCE: usize = 4096;

/// Media that fill the same space, and some segments that run through them.
struct Passage<'a> {
    /// Each with the number of its frame.
    media: Vec<(&'a Media, u32)>,
    /// The one whose settings say how all are sampled.
    sampling: &'a Media,
    aa_threshold: f32,
    segments: &'a Segments<'a>,
    purpose: Purpose,
}

impl<'a> Passage<'a> {
    fn new(media: Vec<(&'a Media, u32)>, segments: &'a Segments, purpose: Purpose) -> Option<Self> {
        let all = media.iter().map(|&(medium, _)| medium);
        let sampling = all.clone().min_by_key(|medium| std::cmp::Reverse(medium.intervals))?;
        let aa_threshold = all.map(|medium| medium.aa_threshold).fold(f32::INFINITY, f32::min);
        Some(Self { media, sampling, aa_threshold, segments, purpose })
    }

    fn samples(&self) -> u32 {
        self.sampling.min_samples.clamp(1, caps::MEDIA_STEPS)
    }

    /// The extinction per unit of length, if that is the same everywhere and nothing shines.
    fn plain_extinction(&self) -> Option<Rgb> {
        self.media.iter().try_fold(Rgb::ZERO, |sum, (medium, _)| {
            let shines = medium.emission != Rgb::ZERO || medium.scattering.colour != Rgb::ZERO;
            let counts = extinction(medium) != Rgb::ZERO;
            let varies = (shines && self.purpose == Purpose::Sight) || (counts && !medium.densities.is_empty());
            (!varies).then(|| sum + extinction(medium))
        })
    }
}

fn extinction(medium: &Media) -> Rgb {
    medium.absorption + medium.scattering.colour * medium.scattering.extinction
}

impl Walk<'_> {
    /// The media of the objects that segments lie in. They count only on a segment that ends at a surface.
    pub(super) fn interior_media(&mut self, segments: &Segments, purpose: Purpose) -> Option<Veil> {
        let mut groups = Groups::default();
        for (slot, path) in segments.paths.iter().enumerate() {
            if self.nests.shows_media(path.nest) && segments.leaf(slot).is_some() {
                groups.of(path.nest.0).push(slot as u32);
            }
        }
        let (stage, mut veil) = (self.tracer.stage, None);
        for (nest, slots) in groups.into_vec() {
            let regions: Vec<_> = self.nests.regions(Nest(nest)).collect();
            let media = regions.iter().rev().flat_map(|region| {
                stage.interiors[region.interior as usize].media.iter().map(|medium| (medium, region.frame))
            });
            if let Some(passage) = Passage::new(media.collect(), segments, purpose) {
                self.pass(&passage, &slots, veil.get_or_insert_with(|| Veil::clear(segments.paths.len())));
            }
        }
        veil
    }

    pub(super) fn atmospheric_media(&mut self, segments: &Segments, slots: &[u32], purpose: Purpose, veil: &mut Veil) {
        let media = self.tracer.scene.atmosphere.media.iter().map(|medium| (medium, 0));
        if let Some(passage) = Passage::new(media.collect(), segments, purpose) {
            self.pass(&passage, slots, veil);
        }
    }

    fn pass(&mut self, passage: &Passage, slots: &[u32], veil: &mut Veil) {
        if let Some(extinction) = passage.plain_extinction() {
            let length = |index: usize| passage.segments.length(slots[index] as usize, passage.purpose) as f32;
            let factors = survival(Rgbs::from_fn(slots.len(), |index| extinction * length(index)));
            return veil.cover(slots.iter().copied(), &factors, None);
        }
        let cancel = &self.tracer.cancel;
        let slots_at_once =
            (16 * SAMPLES_AT_ONCE / passage.sampling.intervals.clamp(1, caps::MEDIA_STEPS) as usize).max(1);
        for slots in slots.chunks(slots_at_once) {
            let parts = parts::cut(self.tracer, passage, slots);
            let parts_at_once = (SAMPLES_AT_ONCE / (passage.samples() as usize + 3)).max(1).next_power_of_two();
            for parts in parts.chunks(parts_at_once).take_while(|_| !cancel.is_set()) {
                let (depths, glows) = match passage.sampling.method {
                    3 => self.sum_adaptively(passage, parts),
                    _ => self.sum_samples(passage, parts),
                };
                veil.cover(parts.iter().map(|part| part.slot), &survival(depths), Some(&glows));
            }
        }
    }
}

/// What is left of light after these optical depths.
fn survival(mut depths: Rgbs) -> Rgbs {
    vectorized!(simd => for block in 0..depths.groups() {
        depths.store(block, medium::beer_lambert(depths.load(simd, block)));
    });
    depths
}
