//! `finish` blocks.

use super::reading::start_from_named;
use crate::diagnostic::Result;
use crate::source::Keyword as K;
use crate::vm::Vm;
use kinora_base::{Rgb, math};
use kinora_scene::{Finish, Iridescence, Reflection, Subsurface};

pub(super) fn finish(vm: &mut Vm) -> Result<Finish> {
    let mut finish = Finish::clone(&vm.frame.defaults().layer().finish);
    vm.braced(|vm| edit(vm, &mut finish))?;
    Ok(finish)
}

/// Reads a block's contents into a finish, which keeps what they do not mention.
pub(super) fn edit(vm: &mut Vm, finish: &mut Finish) -> Result<()> {
    start_from_named!(vm, Finish, *finish);
    let [mut diffuse_albedo, mut phong_albedo, mut specular_albedo] = [false; 3];
    while let Some(keyword) = vm.item()? {
        match keyword {
            K::Ambient => finish.ambient = vm.past().rgb()?,
            K::Emission => finish.emission = vm.past().rgb()?,
            K::Diffuse => {
                diffuse_albedo = vm.past().accept_keyword(K::Albedo)?;
                finish.raw_diffuse = [vm.single()?, vm.float_or(0.0)? as f32];
                [finish.diffuse, finish.diffuse_back] = finish.raw_diffuse;
            }
            K::Brilliance => finish.brilliance = vm.past().single()?,
            K::Crand => finish.crand = vm.past().single()?,
            K::Phong => (phong_albedo, finish.phong) = (vm.past().accept_keyword(K::Albedo)?, vm.single()?),
            K::PhongSize => finish.phong_size = vm.past().single()?,
            K::Specular => (specular_albedo, finish.specular) = (vm.past().accept_keyword(K::Albedo)?, vm.single()?),
            K::Roughness => finish.specular_exponent = roughness(vm.past())?,
            K::Metallic => finish.metallic = vm.past().float_or(1.0)? as f32,
            K::Reflection => reflection(vm.past(), &mut finish.reflection, finish.fresnel != 0.0)?,
            K::ReflectionExponent => finish.reflection.exponent = vm.past().single()?,
            K::ConserveEnergy => finish.conserve_energy = vm.past().switch()?,
            K::Irid => vm.past().braced(|vm| iridescence(vm, &mut finish.iridescence))?,
            K::Subsurface => finish.subsurface = Some(vm.past().braced(subsurface)?),
            K::Fresnel => finish.fresnel = vm.past().float_or(1.0)? as f32,
            K::UseAlpha => finish.use_alpha = vm.past().switch()?,
            K::Ior => finish.ior = Some(vm.past().single()?),
            K::Caustics => finish.caustics = Some(vm.past().single()?),
            K::Refraction => finish.refraction = Some(vm.past().single()?),
            _ => break,
        }
    }
    if diffuse_albedo {
        finish.diffuse *= (finish.brilliance + 1.0) / 2.0;
        finish.diffuse_back *= (finish.brilliance + 1.0) / 2.0;
    }
    if phong_albedo {
        finish.phong *= (finish.phong_size + 1.0) / 2.0;
    }
    if specular_albedo {
        let exponent = finish.specular_exponent;
        finish.specular *= (exponent + 2.0) / (4.0 * (2.0 - math::powf(2.0, -exponent / 2.0)));
    }
    Ok(())
}

/// Reads a roughness, and returns the specular exponent.
fn roughness(vm: &mut Vm) -> Result<f32> {
    let span = vm.span();
    let roughness = vm.single()?;
    if roughness == 0.0 {
        vm.warn(span, "a roughness of 0 spreads the highlight over the whole lit side");
        return Ok(0.0);
    }
    Ok(1.0 / roughness)
}

/// Reads a `reflection`. A finish that follows Fresnel's law passes that on as the default.
fn reflection(vm: &mut Vm, reflection: &mut Reflection, is_fresnel: bool) -> Result<()> {
    reflection.fresnel |= is_fresnel;
    let least = |only: Rgb| if is_fresnel { Rgb::ZERO } else { only };
    if vm.at_colour_or_number()? {
        let colour = vm.rgb()?;
        (reflection.min, reflection.max, reflection.falloff) = (least(colour), colour, 1.0);
        return Ok(());
    }
    vm.braced(|vm| {
        let first = vm.rgb()?;
        let second = if vm.then()?.at_colour_or_number()? { Some(vm.rgb()?) } else { None };
        (reflection.min, reflection.max) = second.map_or((least(first), first), |second| (first, second));
        while let Some(keyword) = vm.item()? {
            match keyword {
                K::Fresnel => {
                    reflection.fresnel = vm.past().switch()?;
                    if second.is_none() {
                        reflection.min = if reflection.fresnel { Rgb::ZERO } else { first };
                    }
                }
                K::Falloff => reflection.falloff = vm.past().single()?,
                K::Exponent => reflection.exponent = vm.past().single()?,
                K::Metallic => reflection.metallic = vm.past().float_or(1.0)? as f32,
                _ => break,
            }
        }
        Ok(())
    })
}

fn iridescence(vm: &mut Vm, iridescence: &mut Iridescence) -> Result<()> {
    iridescence.amount = vm.single()?;
    loop {
        match vm.item()? {
            Some(K::Thickness) => iridescence.thickness = vm.past().single()?,
            Some(K::Turbulence) => iridescence.turbulence = vm.past().vector()?.x as f32,
            _ => return Ok(()),
        }
    }
}

fn subsurface(vm: &mut Vm) -> Result<Subsurface> {
    let mut translucency = Rgb::ZERO;
    loop {
        match vm.item()? {
            Some(K::Translucency) => translucency = vm.past().rgb()?,
            // POV-Ray reads this and never uses it.
            Some(K::Anisotropy) => _ = vm.past().rgb()?,
            _ => return Ok(Subsurface { translucency }),
        }
    }
}
