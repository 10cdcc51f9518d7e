//! The modifiers that every object takes.

use super::depth::Part;
use super::{interior, material, object, texture, transform};
use crate::diagnostic::Result;
use crate::grammar::rigs;
use crate::source::Keyword as K;
use crate::vm::{Vm, list, record};
use kinora_scene::{Body, Combination, Extras, Movement, Object, PhotonFlags};
use kinora_shape::RayKinds;

/// Reads any modifiers, and tells whether one of them may have given the object its colours.
pub(super) fn read(vm: &mut Vm, object: &mut Object) -> Result<bool> {
    let (mut has_new_texture, mut has_pigment) = (false, false);
    loop {
        let item = vm.item()?;
        has_pigment |= matches!(item, Some(K::Texture | K::Pigment | K::Material));
        match item {
            Some(keyword @ (K::Texture | K::Pigment | K::Normal | K::Finish)) => {
                texture::edit_own_texture(vm, keyword, &mut object.texture)?;
                has_new_texture = true;
            }
            Some(keyword) if modifier(vm, keyword, object)? => {}
            None if let Some(matrix) = rigs::follow(vm)? => object.transform(&Movement::matrix(matrix)),
            _ if vm.at_colour()? => stray_colour(vm)?,
            _ => break,
        }
    }
    object.has_bare_model &= !(has_pigment && object.texture.is_some());
    if has_new_texture && let Some(texture) = &mut object.texture {
        vm.job.recent_textures.share(texture);
        if record::is_on(vm) && matches!(&object.body, Body::Primitive(shape) if shape.as_coloured().is_some()) {
            record::unsupported(
                vm,
                vm.span(),
                "a texture on a copy of a shape with colours: put it in the shape's block",
            );
        }
    }
    Ok(has_pigment)
}

/// Gives an object that was made from `source` all the modifiers of that but its transforms.
pub fn copy(source: &Object, object: &mut Object) {
    (object.texture, object.flags) = (source.texture.clone(), source.flags);
    *object.extras_mut() = source.extras().clone();
}

fn modifier(vm: &mut Vm, keyword: K, object: &mut Object) -> Result<bool> {
    let flags = &mut object.flags;
    match keyword {
        K::NoShadow => hide(vm, object, RayKinds::SHADOW)?,
        K::NoImage => hide(vm, object, RayKinds::CAMERA)?,
        K::NoReflection => hide(vm, object, RayKinds::REFLECTION)?,
        K::NoRadiosity => hide(vm, object, RayKinds::RADIOSITY)?,
        K::Inverse => flags.inverse ^= vm.past().switch()?,
        K::Hollow => flags.hollow = Some(vm.past().switch()?),
        K::DoubleIlluminate => flags.double_illuminate = vm.past().switch()?,
        K::UvMapping => flags.uv_mapping = vm.past().switch()?,
        K::CutawayTextures => flags.cutaway_textures = vm.past().switch()?,
        K::SplitUnion => flags.keep_whole = !vm.past().switch()?,
        // These choose among POV-Ray's methods, not among pictures.
        K::Sturm | K::Hierarchy => _ = vm.past().switch()?,
        K::Radiosity => radiosity(vm.past())?,
        K::Material => material::apply(vm.past(), object)?,
        K::InteriorTexture => texture::add_layers(vm, &mut object.extras_mut().interior_texture)?,
        K::Interior => {
            let extras = object.extras_mut();
            extras.interior = Some(interior::interior(vm.past(), extras.interior.take())?);
        }
        K::ClippedBy | K::BoundedBy => {
            vm.past().braced(|vm| clips_or_bounds(vm, keyword, object.extras_mut()))?;
            Part::Object(object).check(vm, vm.span())?;
        }
        K::GlobalLights => match &mut object.body {
            Body::Csg(group) if matches!(group.combination, Combination::LightGroup { .. }) => {
                group.make_mut().combination = Combination::LightGroup { global_lights: vm.past().switch()? };
            }
            _ => return Ok(false),
        },
        K::Photons => match &mut object.body {
            Body::Light(light) => {
                let light = light.make_mut();
                photons(vm.past(), &mut light.photons, &mut light.photons_from_area)?;
            }
            _ => photons(vm.past(), &mut object.extras_mut().photons, &mut false)?,
        },
        _ => match transform::movement(vm, keyword)? {
            Some(movement) => object.transform(&movement),
            None => return Ok(false),
        },
    }
    Ok(true)
}

fn hide(vm: &mut Vm, object: &mut Object, from: RayKinds) -> Result<()> {
    let hidden = &mut object.flags.hidden_from.0;
    *hidden = if vm.past().switch()? { *hidden | from.0 } else { *hidden & !from.0 };
    Ok(())
}

/// Reads the contents of `clipped_by` or `bounded_by`: objects, or the other's keyword to use the same ones.
fn clips_or_bounds(vm: &mut Vm, keyword: K, extras: &mut Extras) -> Result<()> {
    let (own, other, other_keyword) = match keyword {
        K::ClippedBy => (&mut extras.clipped_by, &extras.bounded_by, K::BoundedBy),
        _ => (&mut extras.bounded_by, &extras.clipped_by, K::ClippedBy),
    };
    if vm.accept_keyword(other_keyword)? {
        own.clone_from(other);
        return Ok(());
    }
    let mut objects = list::objects(vm, object::member)?;
    while let Some(keyword) = vm.item()?
        && let Some(movement) = transform::movement(vm, keyword)?
    {
        objects.iter_mut().for_each(|object| object.transform(&movement));
        objects.append(&mut list::objects(vm, object::member)?);
    }
    if objects.is_empty() || objects.iter().any(|object| matches!(object.body, Body::Light(_))) {
        record::unsupported(vm, vm.span(), format_args!("a {keyword} that is empty or holds a light"));
    }
    own.reserve_exact(objects.len());
    own.append(&mut objects);
    Ok(())
}

/// Skips a colour among the modifiers, which in version 1.0 was an object's quick colour.
fn stray_colour(vm: &mut Vm) -> Result<()> {
    let span = vm.span();
    vm.colour()?;
    if vm.frame.version() >= 150 {
        vm.warn(span, "a colour has no effect here: it belongs in `pigment { }`, or straight after a light's location");
    }
    Ok(())
}

/// Reads the `photons` block of an object or light.
pub(super) fn photons(vm: &mut Vm, flags: &mut PhotonFlags, from_area: &mut bool) -> Result<()> {
    vm.braced(|vm| {
        while let Some(keyword) = vm.item()? {
            match keyword {
                K::Target => flags.target = Some(vm.past().float_or(1.0)? as f32),
                K::Refraction => flags.refraction = Some(vm.past().switch()?),
                K::Reflection => flags.reflection = Some(vm.past().switch()?),
                K::Collect => flags.collect = Some(vm.past().switch()?),
                K::PassThrough => flags.pass_through = Some(vm.past().switch()?),
                K::AreaLight => *from_area = vm.past().switch()?,
                _ => break,
            }
        }
        Ok(())
    })
}

/// Skips an object's `radiosity` block. Its `importance` only steers POV-Ray's own sampling.
pub(super) fn radiosity(vm: &mut Vm) -> Result<()> {
    vm.braced(|vm| {
        while vm.accept_keyword(K::Importance)? {
            record::float_for(vm, K::Importance, record::Accepted::Share)?;
        }
        Ok(())
    })
}
