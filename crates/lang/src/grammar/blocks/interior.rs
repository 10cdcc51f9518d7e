//! `interior` and `media` blocks.

use super::counts::{capped, upper};
use super::reading::{named, start_from_named};
use super::{pigment, transform};
use crate::diagnostic::Result;
use crate::vm::Parser;
use kinora_base::Shared;
use kinora_scene::{Interior, Media, Placed, Scattering, caps};
use kinora_syntax::keyword::Keyword as K;

/// Reads a block into the interior that an object has so far.
pub(super) fn interior(p: &mut Parser, so_far: Option<Placed<Interior>>) -> Result<Placed<Interior>> {
    p.braced(|p| {
        let mut placed =
            named!(p, Interior).map(Placed::from).or(so_far).unwrap_or_else(|| Shared::new(Interior::default()).into());
        while let Some(keyword) = p.item()? {
            let interior = placed.edit();
            match keyword {
                K::Ior => interior.ior = Some(p.past().single()?).filter(|&ior| ior != 0.0),
                K::Dispersion => interior.dispersion = p.past().single()?,
                K::DispersionSamples => {
                    interior.dispersion_samples = capped(p.past(), keyword, 0..=caps::DISPERSION_SAMPLES)?
                }
                K::Caustics => interior.caustics = p.past().single()? * 45.0,
                K::Refraction => interior.refraction = p.past().single()?,
                K::FadeDistance => interior.fade_distance = p.past().single()?,
                K::FadePower => interior.fade_power = p.past().single()?,
                K::FadeColor => interior.fade_colour = p.past().rgb()?,
                K::Media => interior.media.push(media(p.past())?),
                _ => break,
            }
        }
        Ok(placed)
    })
}

pub(super) fn media(p: &mut Parser) -> Result<Media> {
    let mut media = Media::default();
    if p.frame.version() < 350 {
        (media.method, media.intervals, media.min_samples, media.max_samples) = (1, 10, 1, 1);
    }
    p.braced(|p| {
        start_from_named!(p, Media, media);
        while let Some(keyword) = p.item()? {
            match keyword {
                K::Absorption => media.absorption = p.past().rgb()?,
                K::Emission => media.emission = p.past().rgb()?,
                K::Scattering => p.past().braced(|p| scattering(p, &mut media.scattering))?,
                K::Density => media.densities.push(pigment::density(p.past())?),
                K::Method => media.method = p.past().choice("the sampling method", 1..=3)?,
                K::Intervals => media.intervals = capped(p.past(), keyword, 1..=caps::MEDIA_STEPS)?,
                K::Samples => {
                    media.min_samples = capped(p.past(), keyword, 1..=caps::MEDIA_STEPS)?;
                    media.max_samples =
                        upper(p, keyword, media.min_samples..=caps::MEDIA_STEPS)?.unwrap_or(media.min_samples);
                }
                K::AaLevel => media.aa_level = capped(p.past(), keyword, 1..=caps::MEDIA_AA_LEVEL)?,
                K::AaThreshold => media.aa_threshold = p.past().single()?,
                K::Jitter => media.jitter = p.past().single()?,
                K::Ratio => media.ratio = p.past().single()?,
                K::Confidence => media.confidence = p.past().single()?,
                K::Variance => media.variance = p.past().single()?,
                K::Collect => media.collects_photons = p.past().switch()?,
                _ => match transform::movement(p, keyword)? {
                    Some(movement) => media.transform(&movement.matrix),
                    None => break,
                },
            }
        }
        Ok(media)
    })
}

fn scattering(p: &mut Parser, scattering: &mut Scattering) -> Result<()> {
    scattering.kind = p.choice("the scattering type", 1..=5)?;
    scattering.colour = p.then()?.rgb()?;
    loop {
        match p.item()? {
            Some(K::Eccentricity) => scattering.eccentricity = p.past().single()?,
            Some(K::Extinction) => scattering.extinction = p.past().single()?,
            _ => return Ok(()),
        }
    }
}
