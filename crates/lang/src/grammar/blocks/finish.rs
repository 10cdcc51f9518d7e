//! `finish` blocks.

use super::reading::start_from_named;
use crate::diagnostic::Result;
use crate::vm::Parser;
use kinora_base::{Rgb, math};
use kinora_scene::{Finish, Iridescence, Reflection, Subsurface};
use kinora_syntax::keyword::Keyword as K;

pub(super) fn finish(p: &mut Parser) -> Result<Finish> {
    let mut finish = Finish::clone(&p.frame.defaults().layer().finish);
    p.braced(|p| edit(p, &mut finish))?;
    Ok(finish)
}

/// Reads a block's contents into a finish, which keeps what they do not mention.
pub(super) fn edit(p: &mut Parser, finish: &mut Finish) -> Result<()> {
    start_from_named!(p, Finish, *finish);
    let [mut diffuse_albedo, mut phong_albedo, mut specular_albedo] = [false; 3];
    while let Some(keyword) = p.item()? {
        match keyword {
            K::Ambient => finish.ambient = p.past().rgb()?,
            K::Emission => finish.emission = p.past().rgb()?,
            K::Diffuse => {
                diffuse_albedo = p.past().accept_keyword(K::Albedo)?;
                finish.raw_diffuse = [p.single()?, p.float_or(0.0)? as f32];
                [finish.diffuse, finish.diffuse_back] = finish.raw_diffuse;
            }
            K::Brilliance => finish.brilliance = p.past().single()?,
            K::Crand => finish.crand = p.past().single()?,
            K::Phong => (phong_albedo, finish.phong) = (p.past().accept_keyword(K::Albedo)?, p.single()?),
            K::PhongSize => finish.phong_size = p.past().single()?,
            K::Specular => (specular_albedo, finish.specular) = (p.past().accept_keyword(K::Albedo)?, p.single()?),
            K::Roughness => finish.specular_exponent = roughness(p.past())?,
            K::Metallic => finish.metallic = p.past().float_or(1.0)? as f32,
            K::Reflection => reflection(p.past(), &mut finish.reflection, finish.fresnel != 0.0)?,
            K::ReflectionExponent => finish.reflection.exponent = p.past().single()?,
            K::ConserveEnergy => finish.conserve_energy = p.past().switch()?,
            K::Irid => p.past().braced(|p| iridescence(p, &mut finish.iridescence))?,
            K::Subsurface => finish.subsurface = Some(p.past().braced(subsurface)?),
            K::Fresnel => finish.fresnel = p.past().float_or(1.0)? as f32,
            K::UseAlpha => finish.use_alpha = p.past().switch()?,
            K::Ior => finish.ior = Some(p.past().single()?),
            K::Caustics => finish.caustics = Some(p.past().single()?),
            K::Refraction => finish.refraction = Some(p.past().single()?),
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

/// The specular exponent.
fn roughness(p: &mut Parser) -> Result<f32> {
    let span = p.span();
    let roughness = p.single()?;
    if roughness == 0.0 {
        p.warn(span, "a roughness of 0 spreads the highlight over the whole lit side");
        return Ok(0.0);
    }
    Ok(1.0 / roughness)
}

/// A finish that follows Fresnel's law passes that on as the default.
fn reflection(p: &mut Parser, reflection: &mut Reflection, is_fresnel: bool) -> Result<()> {
    reflection.fresnel |= is_fresnel;
    let least = |only: Rgb| if is_fresnel { Rgb::ZERO } else { only };
    if p.at_colour_or_number()? {
        let colour = p.rgb()?;
        (reflection.min, reflection.max, reflection.falloff) = (least(colour), colour, 1.0);
        return Ok(());
    }
    p.braced(|p| {
        let first = p.rgb()?;
        let second = if p.then()?.at_colour_or_number()? { Some(p.rgb()?) } else { None };
        (reflection.min, reflection.max) = second.map_or((least(first), first), |second| (first, second));
        while let Some(keyword) = p.item()? {
            match keyword {
                K::Fresnel => {
                    reflection.fresnel = p.past().switch()?;
                    if second.is_none() {
                        reflection.min = if reflection.fresnel { Rgb::ZERO } else { first };
                    }
                }
                K::Falloff => reflection.falloff = p.past().single()?,
                K::Exponent => reflection.exponent = p.past().single()?,
                K::Metallic => reflection.metallic = p.past().float_or(1.0)? as f32,
                _ => break,
            }
        }
        Ok(())
    })
}

fn iridescence(p: &mut Parser, iridescence: &mut Iridescence) -> Result<()> {
    iridescence.amount = p.single()?;
    loop {
        match p.item()? {
            Some(K::Thickness) => iridescence.thickness = p.past().single()?,
            Some(K::Turbulence) => iridescence.turbulence = p.past().vector()?.x as f32,
            _ => return Ok(()),
        }
    }
}

fn subsurface(p: &mut Parser) -> Result<Subsurface> {
    let mut translucency = Rgb::ZERO;
    loop {
        match p.item()? {
            Some(K::Translucency) => translucency = p.past().rgb()?,
            // POV-Ray reads this and never uses it.
            Some(K::Anisotropy) => _ = p.past().rgb()?,
            _ => return Ok(Subsurface { translucency }),
        }
    }
}
