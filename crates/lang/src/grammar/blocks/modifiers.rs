//! The modifiers that every object takes.

use super::depth::Part;
use super::{interior, material, object, texture, transform};
use crate::diagnostic::Result;
use crate::grammar::rigs;
use crate::vm::{Parser, list};
use kinora_scene::{Body, Combination, Extras, Movement, Object, PhotonFlags};
use kinora_shape::RayKinds;
use kinora_syntax::keyword::Keyword as K;

pub(super) fn read(p: &mut Parser, object: &mut Object) -> Result<()> {
    let mut has_new_texture = false;
    loop {
        match p.item()? {
            Some(keyword @ (K::Texture | K::Pigment | K::Normal | K::Finish)) => {
                texture::dress(p, keyword, &mut object.texture)?;
                has_new_texture = true;
            }
            Some(keyword) if modifier(p, keyword, object)? => {}
            None if let Some(matrix) = rigs::follow(p)? => object.transform(&Movement::matrix(matrix)),
            _ if p.at_colour()? => stray_colour(p)?,
            _ => break,
        }
    }
    if has_new_texture && let Some(texture) = &mut object.texture {
        p.job.recent_textures.share(texture);
    }
    Ok(())
}

fn modifier(p: &mut Parser, keyword: K, object: &mut Object) -> Result<bool> {
    let flags = &mut object.flags;
    match keyword {
        K::NoShadow => hide(p, object, RayKinds::SHADOW)?,
        K::NoImage => hide(p, object, RayKinds::CAMERA)?,
        K::NoReflection => hide(p, object, RayKinds::REFLECTION)?,
        K::NoRadiosity => hide(p, object, RayKinds::RADIOSITY)?,
        K::Inverse => flags.inverse ^= p.past().switch()?,
        K::Hollow => flags.hollow = Some(p.past().switch()?),
        K::DoubleIlluminate => flags.double_illuminate = p.past().switch()?,
        K::UvMapping => flags.uv_mapping = p.past().switch()?,
        K::CutawayTextures => flags.cutaway_textures = p.past().switch()?,
        K::SplitUnion => flags.keep_whole = !p.past().switch()?,
        // These choose among POV-Ray's methods, not among pictures.
        K::Sturm | K::Hierarchy => _ = p.past().switch()?,
        K::Radiosity => radiosity(p.past())?,
        K::Material => material::apply(p.past(), object)?,
        K::InteriorTexture => texture::add_layers(p, &mut object.extras_mut().interior_texture)?,
        K::Interior => {
            let extras = object.extras_mut();
            extras.interior = Some(interior::interior(p.past(), extras.interior.take())?);
        }
        K::ClippedBy | K::BoundedBy => {
            p.past().braced(|p| limits(p, keyword, object.extras_mut()))?;
            Part::Object(object).check(p, p.span())?;
        }
        K::GlobalLights => match &mut object.body {
            Body::Csg(group) if matches!(group.combination, Combination::LightGroup { .. }) => {
                group.make_mut().combination = Combination::LightGroup { global_lights: p.past().switch()? };
            }
            _ => return Ok(false),
        },
        K::Photons => match &mut object.body {
            Body::Light(light) => {
                let light = light.make_mut();
                photons(p.past(), &mut light.photons, &mut light.photons_from_area)?;
            }
            _ => photons(p.past(), &mut object.extras_mut().photons, &mut false)?,
        },
        _ => match transform::movement(p, keyword)? {
            Some(movement) => object.transform(&movement),
            None => return Ok(false),
        },
    }
    Ok(true)
}

fn hide(p: &mut Parser, object: &mut Object, from: RayKinds) -> Result<()> {
    let hidden = &mut object.flags.hidden_from.0;
    *hidden = if p.past().switch()? { *hidden | from.0 } else { *hidden & !from.0 };
    Ok(())
}

/// The contents of `clipped_by` or `bounded_by`: objects, or the other's keyword to use the same ones.
fn limits(p: &mut Parser, keyword: K, extras: &mut Extras) -> Result<()> {
    let (own, other, other_keyword) = match keyword {
        K::ClippedBy => (&mut extras.clipped_by, &extras.bounded_by, K::BoundedBy),
        _ => (&mut extras.bounded_by, &extras.clipped_by, K::ClippedBy),
    };
    if p.accept_keyword(other_keyword)? {
        own.clone_from(other);
        return Ok(());
    }
    let mut objects = list::objects(p, object::member)?;
    while let Some(keyword) = p.item()?
        && let Some(movement) = transform::movement(p, keyword)?
    {
        objects.iter_mut().for_each(|object| object.transform(&movement));
        objects.append(&mut list::objects(p, object::member)?);
    }
    own.reserve_exact(objects.len());
    own.append(&mut objects);
    Ok(())
}

/// Version 1.0 gave an object's quick colour this way.
fn stray_colour(p: &mut Parser) -> Result<()> {
    let span = p.span();
    p.colour()?;
    if p.frame.version() >= 150 {
        p.warn(span, "a colour has no effect here: it belongs in `pigment { }`, or straight after a light's location");
    }
    Ok(())
}

/// The `photons` block of an object or light.
pub(super) fn photons(p: &mut Parser, flags: &mut PhotonFlags, from_area: &mut bool) -> Result<()> {
    p.braced(|p| {
        while let Some(keyword) = p.item()? {
            match keyword {
                K::Target => flags.target = Some(p.past().float_or(1.0)? as f32),
                K::Refraction => flags.refraction = Some(p.past().switch()?),
                K::Reflection => flags.reflection = Some(p.past().switch()?),
                K::Collect => flags.collect = Some(p.past().switch()?),
                K::PassThrough => flags.pass_through = Some(p.past().switch()?),
                K::AreaLight => *from_area = p.past().switch()?,
                _ => break,
            }
        }
        Ok(())
    })
}

/// An object's `importance` says how many samples POV-Ray spends on it, which is not needed here.
pub(super) fn radiosity(p: &mut Parser) -> Result<()> {
    p.braced(|p| {
        while p.accept_keyword(K::Importance)? {
            p.float()?;
        }
        Ok(())
    })
}
