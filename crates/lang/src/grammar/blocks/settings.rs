//! The items of `global_settings`.

use super::counts::{capped, capped_from};
use super::image;
use crate::diagnostic::Result;
use crate::source::Keyword as K;
use crate::vm::Vm;
use crate::vm::record::Accepted::{AtLeast, Below, Between, Positive, Share};
use crate::vm::record::{self, float_for, second_float_for};
use kinora_cel::sources::Charset;
use kinora_scene::{Photons, Radiosity, Settings, SubsurfaceSettings, caps};

pub(super) fn items(vm: &mut Vm) -> Result<()> {
    while item(vm)? {}
    Ok(())
}

fn settings(vm: &mut Vm) -> &mut Settings {
    &mut vm.frame.globals_mut().settings
}

/// Reads the next item, if there is one. Each takes effect at once: an `srgb` colour may follow `assumed_gamma`.
pub(super) fn item(vm: &mut Vm) -> Result<bool> {
    let Some(keyword) = vm.item()? else { return Ok(false) };
    let span = vm.span();
    match keyword {
        K::AdcBailout => settings(vm).adc_bailout = vm.past().single()?,
        K::AmbientLight => settings(vm).ambient_light = vm.past().rgb()?,
        K::IridWavelength => settings(vm).irid_wavelength = vm.past().rgb()?,
        K::MaxTraceLevel => settings(vm).max_trace_level = capped(vm.past(), keyword, 1..=caps::TRACE_LEVEL)?,
        K::MmPerUnit => settings(vm).mm_per_unit = vm.past().float()?,
        K::NoiseGenerator => settings(vm).noise.generator = vm.past().choice(keyword, 1..=3)?,
        K::NumberOfWaves => settings(vm).noise.number_of_waves = capped(vm.past(), keyword, 1..=caps::WAVES)?,
        K::MaxIntersections => _ = vm.past().float()?,
        K::HfGray16 => {
            if vm.past().switch()? {
                vm.warn(span, "hf_gray_16 has no effect, as in POV-Ray 3.7; ask for greyscale output instead");
            }
        }
        K::AssumedGamma => {
            let gamma = image::gamma(vm.past())?;
            if *settings(vm).gamma.get_or_insert(gamma) != gamma {
                vm.warn(span, "only the first assumed_gamma counts");
            }
        }
        K::Charset => {
            vm.frame.globals_mut().charset = match vm.past().peek_keyword()? {
                Some(K::Ascii) => Charset::Ascii,
                Some(K::Utf8 | K::Sys) => Charset::Utf8,
                _ => return Err(vm.expected("`ascii`, `utf8` or `sys`")),
            };
            vm.skip();
        }
        K::Radiosity => {
            let so_far = settings(vm).radiosity.clone().unwrap_or_default();
            settings(vm).radiosity = Some(vm.past().braced(|vm| radiosity(vm, so_far))?);
        }
        K::Photons => settings(vm).photons = Some(vm.past().braced(photons)?),
        K::Subsurface => settings(vm).subsurface = Some(vm.past().braced(subsurface)?),
        _ => return Ok(false),
    }
    Ok(true)
}

/// Reads the items of `radiosity`. Those that steer only POV-Ray's own way of sampling are dropped.
fn radiosity(vm: &mut Vm, mut radiosity: Radiosity) -> Result<Radiosity> {
    // These are POV-Ray's defaults.
    let (mut pretrace_start, mut pretrace_end) = (0.08, 0.04);
    while let Some(keyword) = vm.item()? {
        match keyword {
            K::AdcBailout => radiosity.adc_bailout = float_for(vm.past(), keyword, Positive)? as f32,
            K::Brightness => radiosity.brightness = float_for(vm.past(), keyword, Positive)? as f32,
            K::Count => {
                radiosity.count = capped_from(vm.past(), keyword, 1, 1..=caps::RADIOSITY_RAYS)?;
                second_float_for(vm, keyword, AtLeast(radiosity.count.into()))?;
            }
            K::ErrorBound => radiosity.error_bound = float_for(vm.past(), keyword, Positive)? as f32,
            K::GrayThreshold => radiosity.gray_threshold = float_for(vm.past(), keyword, Between(0.0, 1.0))? as f32,
            K::MaxSample => radiosity.max_sample = vm.past().single()?,
            K::MaximumReuse => radiosity.maximum_reuse = float_for(vm.past(), keyword, Positive)? as f32,
            K::MinimumReuse => radiosity.minimum_reuse = float_for(vm.past(), keyword, AtLeast(0.0))? as f32,
            K::RecursionLimit => radiosity.recursion_limit = vm.past().choice(keyword, 1..=20)?.into(),
            K::Media => radiosity.media = vm.past().switch()?,
            K::Normal => radiosity.normal = vm.past().switch()?,
            K::Subsurface => radiosity.subsurface = vm.past().switch()?,
            K::AlwaysSample => _ = vm.past().switch()?,
            K::NearestCount => {
                let count = float_for(vm.past(), keyword, Between(1.0, 20.0))?;
                second_float_for(vm, keyword, Below(count))?;
            }
            K::LowErrorFactor => _ = float_for(vm.past(), keyword, Positive)?,
            K::PretraceStart => pretrace_start = float_for(vm.past(), keyword, Share)?,
            K::PretraceEnd => pretrace_end = float_for(vm.past(), keyword, Share)?,
            K::SaveFile | K::LoadFile => _ = vm.past().file_name()?,
            _ => break,
        }
    }
    if pretrace_end > pretrace_start {
        let what = format_args!("a pretrace_end of {pretrace_end} above a pretrace_start of {pretrace_start}");
        record::unsupported(vm, vm.span(), what);
    }
    Ok(radiosity)
}

fn photons(vm: &mut Vm) -> Result<Photons> {
    let mut photons = Photons::default();
    while let Some(keyword) = vm.item()? {
        match keyword {
            K::Spacing => (photons.spacing, photons.count) = (vm.past().float()?, None),
            K::Count => photons.count = Some(vm.past().at_least(0)?).filter(|&count| count > 0),
            K::Gather => {
                let least = capped(vm.past().then()?, keyword, 1..=caps::GATHERED_PHOTONS)?;
                photons.gather = [least, capped_from(vm.then()?, keyword, least, 1..=caps::GATHERED_PHOTONS)?];
            }
            K::Media => {
                photons.media_steps = float_for(vm.past(), keyword, AtLeast(0.0))? as u32;
                photons.media_factor = vm.float_or(1.0)?;
            }
            K::Jitter => photons.jitter = vm.past().float()?,
            K::MaxTraceLevel => photons.max_trace_level = Some(capped(vm.past(), keyword, 1..=caps::TRACE_LEVEL)?),
            K::AdcBailout => photons.adc_bailout = Some(vm.past().single()?),
            K::Radius => {
                // Any of the four may be left out, as in `radius , 10`.
                photons.radius = [
                    vm.past().optional_float()?.unwrap_or(0.0),
                    vm.float_or(1.0)?,
                    vm.float_or(0.0)?,
                    vm.float_or(1.0)?,
                ];
            }
            K::Autostop | K::Steps => _ = vm.past().float()?,
            K::ExpandThresholds => photons.expand_thresholds = (vm.past().single()?, vm.float_or(40.0)? as u32),
            K::SaveFile | K::LoadFile => {
                let file = vm.past().file_name()?;
                vm.warn(file.span, "photon files are neither written nor read; the photons are shot afresh");
            }
            _ => break,
        }
    }
    Ok(photons)
}

/// Reads the items of `subsurface`. Single scattering is approximated, so its count and `radiosity` are dropped.
fn subsurface(vm: &mut Vm) -> Result<SubsurfaceSettings> {
    let mut subsurface = SubsurfaceSettings::default();
    loop {
        match vm.item()? {
            Some(K::Samples) => {
                subsurface.samples = capped(vm.past().then()?, K::Samples, 0..=caps::SUBSURFACE_SAMPLES)?;
                vm.then()?.float()?;
            }
            Some(K::Radiosity) => _ = vm.past().switch()?,
            _ => return Ok(subsurface),
        }
    }
}
