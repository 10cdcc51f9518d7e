//! The items of `global_settings`.

use super::counts::capped;
use super::image;
use crate::diagnostic::Result;
use crate::vm::Parser;
use kinora_cel::sources::Charset;
use kinora_scene::{Photons, Radiosity, Settings, SubsurfaceSettings, caps};
use kinora_syntax::keyword::Keyword as K;

pub(super) fn items(p: &mut Parser) -> Result<()> {
    while item(p)? {}
    Ok(())
}

fn settings(p: &mut Parser) -> &mut Settings {
    &mut p.frame.globals_mut().settings
}

/// Reads the next item, if there is one. Each takes effect at once: an `srgb` colour may follow `assumed_gamma`.
pub(super) fn item(p: &mut Parser) -> Result<bool> {
    let Some(keyword) = p.item()? else { return Ok(false) };
    let span = p.span();
    match keyword {
        K::AdcBailout => settings(p).adc_bailout = p.past().single()?,
        K::AmbientLight => settings(p).ambient_light = p.past().rgb()?,
        K::IridWavelength => settings(p).irid_wavelength = p.past().rgb()?,
        K::MaxTraceLevel => settings(p).max_trace_level = capped(p.past(), keyword, 1..=caps::TRACE_LEVEL)?,
        K::MmPerUnit => settings(p).mm_per_unit = p.past().float()?,
        K::NoiseGenerator => settings(p).noise.generator = p.past().choice(keyword, 1..=3)?,
        K::NumberOfWaves => settings(p).noise.number_of_waves = capped(p.past(), keyword, 1..=caps::WAVES)?,
        K::MaxIntersections => _ = p.past().float()?,
        K::HfGray16 => {
            if p.past().switch()? {
                p.warn(span, "hf_gray_16 has no effect, as in POV-Ray 3.7; ask for greyscale output instead");
            }
        }
        K::AssumedGamma => {
            let gamma = image::gamma(p.past())?;
            if *settings(p).gamma.get_or_insert(gamma) != gamma {
                p.warn(span, "only the first assumed_gamma counts");
            }
        }
        K::Charset => {
            p.frame.globals_mut().charset = match p.past().peek_keyword()? {
                Some(K::Ascii) => Charset::Ascii,
                Some(K::Utf8 | K::Sys) => Charset::Utf8,
                _ => return Err(p.expected("`ascii`, `utf8` or `sys`")),
            };
            p.skip();
        }
        K::Radiosity => {
            let so_far = settings(p).radiosity.clone().unwrap_or_default();
            settings(p).radiosity = Some(p.past().braced(|p| radiosity(p, so_far))?);
        }
        K::Photons => settings(p).photons = Some(p.past().braced(photons)?),
        K::Subsurface => settings(p).subsurface = Some(p.past().braced(subsurface)?),
        _ => return Ok(false),
    }
    Ok(true)
}

/// What steers only POV-Ray's own way of sampling is read and dropped.
fn radiosity(p: &mut Parser, mut radiosity: Radiosity) -> Result<Radiosity> {
    while let Some(keyword) = p.item()? {
        match keyword {
            K::AdcBailout => radiosity.adc_bailout = p.past().single()?,
            K::Brightness => radiosity.brightness = p.past().single()?,
            K::Count => (radiosity.count, _) = (capped(p.past(), keyword, 1..=caps::RADIOSITY_RAYS)?, p.float_or(0.0)?),
            K::ErrorBound => radiosity.error_bound = p.past().single()?,
            K::GrayThreshold => radiosity.gray_threshold = p.past().single()?,
            K::MaxSample => radiosity.max_sample = p.past().single()?,
            K::MaximumReuse => radiosity.maximum_reuse = p.past().single()?,
            K::MinimumReuse => radiosity.minimum_reuse = p.past().single()?,
            K::RecursionLimit => radiosity.recursion_limit = p.past().choice(keyword, 1..=20)?.into(),
            K::Media => radiosity.media = p.past().switch()?,
            K::Normal => radiosity.normal = p.past().switch()?,
            K::Subsurface => radiosity.subsurface = p.past().switch()?,
            K::AlwaysSample => _ = p.past().switch()?,
            K::NearestCount => _ = (p.past().float()?, p.float_or(0.0)?),
            K::LowErrorFactor | K::PretraceStart | K::PretraceEnd => _ = p.past().float()?,
            K::SaveFile | K::LoadFile => _ = p.past().file_name()?,
            _ => break,
        }
    }
    Ok(radiosity)
}

fn photons(p: &mut Parser) -> Result<Photons> {
    let mut photons = Photons::default();
    while let Some(keyword) = p.item()? {
        match keyword {
            K::Spacing => (photons.spacing, photons.count) = (p.past().float()?, None),
            K::Count => photons.count = Some(p.past().at_least(0)?).filter(|&count| count > 0),
            K::Gather => photons.gather = p.past().several(|p| capped(p, keyword, 1..=caps::GATHERED_PHOTONS))?,
            K::Media => {
                photons.media_steps = p.past().at_least(0)?;
                photons.media_factor = p.float_or(1.0)?;
            }
            K::Jitter => photons.jitter = p.past().float()?,
            K::MaxTraceLevel => photons.max_trace_level = Some(capped(p.past(), keyword, 1..=caps::TRACE_LEVEL)?),
            K::AdcBailout => photons.adc_bailout = Some(p.past().single()?),
            K::Radius => {
                // Any of the four may be left out, as in `radius , 10`.
                photons.radius =
                    [p.past().optional_float()?.unwrap_or(0.0), p.float_or(1.0)?, p.float_or(0.0)?, p.float_or(1.0)?];
            }
            K::Autostop | K::Steps => _ = p.past().float()?,
            K::ExpandThresholds => photons.expand_thresholds = (p.past().single()?, p.float_or(40.0)? as u32),
            K::SaveFile | K::LoadFile => {
                let file = p.past().file_name()?;
                p.warn(file.span, "photon files are neither written nor read; the photons are shot afresh");
            }
            _ => break,
        }
    }
    Ok(photons)
}

/// Single scattering is approximated, so its sample count and `radiosity` are read and dropped.
fn subsurface(p: &mut Parser) -> Result<SubsurfaceSettings> {
    let mut subsurface = SubsurfaceSettings::default();
    loop {
        match p.item()? {
            Some(K::Samples) => {
                subsurface.samples = capped(p.past().then()?, K::Samples, 0..=caps::SUBSURFACE_SAMPLES)?;
                p.then()?.float()?;
            }
            Some(K::Radiosity) => _ = p.past().switch()?,
            _ => return Ok(subsurface),
        }
    }
}
