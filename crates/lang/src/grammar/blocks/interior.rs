//! `interior` and `media` blocks.

use super::counts::{capped_from, upper};
use super::reading::{named, start_from_named};
use super::{pigment, transform};
use crate::diagnostic::Result;
use crate::source::Keyword as K;
use crate::vm::Vm;
use crate::vm::record::{Accepted, float_for};
use kinora_base::Shared;
use kinora_scene::{Interior, Media, Placed, Scattering, caps};

/// Reads a block into the interior that an object has so far.
pub(super) fn interior(vm: &mut Vm, so_far: Option<Placed<Interior>>) -> Result<Placed<Interior>> {
    vm.braced(|vm| {
        let mut placed = named!(vm, Interior)
            .map(Placed::from)
            .or(so_far)
            .unwrap_or_else(|| Shared::new(Interior::default()).into());
        while let Some(keyword) = vm.item()? {
            let interior = placed.edit();
            match keyword {
                K::Ior => interior.ior = Some(vm.past().single()?).filter(|&ior| ior != 0.0),
                K::Dispersion => interior.dispersion = vm.past().single()?,
                K::DispersionSamples => {
                    interior.dispersion_samples = capped_from(vm.past(), keyword, 2, 0..=caps::DISPERSION_SAMPLES)?
                }
                K::Caustics => interior.caustics = vm.past().single()? * 45.0,
                K::Refraction => interior.refraction = vm.past().single()?,
                K::FadeDistance => interior.fade_distance = vm.past().single()?,
                K::FadePower => interior.fade_power = vm.past().single()?,
                K::FadeColor => interior.fade_colour = vm.past().rgb()?,
                K::Media => interior.media.push(media(vm.past())?),
                _ => break,
            }
        }
        Ok(placed)
    })
}

pub(super) fn media(vm: &mut Vm) -> Result<Media> {
    let mut media = Media::default();
    if vm.frame.version() < 350 {
        (media.method, media.intervals, media.min_samples, media.max_samples) = (1, 10, 1, 1);
    }
    vm.braced(|vm| {
        start_from_named!(vm, Media, media);
        while let Some(keyword) = vm.item()? {
            match keyword {
                K::Absorption => media.absorption = vm.past().rgb()?,
                K::Emission => media.emission = vm.past().rgb()?,
                K::Scattering => vm.past().braced(|vm| scattering(vm, &mut media.scattering))?,
                K::Density => media.densities.push(pigment::density(vm.past())?),
                K::Method => media.method = vm.past().choice("the sampling method", 1..=3)?,
                K::Intervals => media.intervals = capped_from(vm.past(), keyword, 1, 1..=caps::MEDIA_STEPS)?,
                K::Samples => {
                    media.min_samples = capped_from(vm.past(), keyword, 1, 1..=caps::MEDIA_STEPS)?;
                    media.max_samples =
                        upper(vm, keyword, media.min_samples..=caps::MEDIA_STEPS)?.unwrap_or(media.min_samples);
                }
                K::AaLevel => media.aa_level = capped_from(vm.past(), keyword, 1, 1..=caps::MEDIA_AA_LEVEL)?,
                K::AaThreshold => media.aa_threshold = float_for(vm.past(), keyword, Accepted::Positive)? as f32,
                K::Jitter => media.jitter = vm.past().single()?,
                K::Ratio => media.ratio = vm.past().single()?,
                K::Confidence => media.confidence = float_for(vm.past(), keyword, Accepted::Below(1.0))? as f32,
                K::Variance => media.variance = vm.past().single()?,
                K::Collect => media.collects_photons = vm.past().switch()?,
                _ => match transform::movement(vm, keyword)? {
                    Some(movement) => media.transform(&movement.matrix),
                    None => break,
                },
            }
        }
        Ok(media)
    })
}

fn scattering(vm: &mut Vm, scattering: &mut Scattering) -> Result<()> {
    scattering.kind = vm.choice("the scattering type", 1..=5)?;
    scattering.colour = vm.then()?.rgb()?;
    loop {
        match vm.item()? {
            Some(K::Eccentricity) => scattering.eccentricity = vm.past().single()?,
            Some(K::Extinction) => scattering.extinction = vm.past().single()?,
            _ => return Ok(()),
        }
    }
}
