//! The items of `light_source`.

use super::counts::capped_from;
use super::depth::Part;
use super::{modifiers, object, transform};
use crate::diagnostic::Result;
use crate::source::Keyword as K;
use crate::vm::{Vm, record};
use kinora_base::{DVec3, Rgb};
use kinora_scene::{AreaLight, Body, Light, LightKind, Movement, Object, Spotlight, caps};

pub(super) fn light_source(vm: &mut Vm) -> Result<Object> {
    let light = match object::named(vm)? {
        Some(Object { body: Body::Light(light), .. }) => (*light).clone(),
        Some(other) => return Ok(other),
        None => Light::point(vm.vector()?, colour(vm.then()?)?),
    };
    Ok(Object::new(Body::Light(items(vm, light)?.into())))
}

fn colour(vm: &mut Vm) -> Result<Rgb> {
    if vm.at_colour_or_number()? {
        return vm.rgb();
    }
    vm.warn(vm.span(), "no colour follows this light's location, so it is black");
    Ok(Rgb::ZERO)
}

fn items(vm: &mut Vm, mut light: Light) -> Result<Light> {
    // Its options may come before the `area_light` that they belong to.
    let mut unused_area = AreaLight::default();
    while let Some(keyword) = vm.item()? {
        let area = light.area.as_mut().unwrap_or(&mut unused_area);
        match keyword {
            K::Spotlight | K::Cylinder | K::Shadowless => {
                vm.skip();
                set_kind(&mut light, keyword);
            }
            K::Parallel => light.parallel = vm.past().switch()?,
            K::PointAt => light.point_at = vm.past().vector()?,
            K::Radius => light.spot.radius = vm.past().float()?,
            K::Falloff => light.spot.falloff = vm.past().float()?,
            K::Tightness => light.spot.tightness = vm.past().float()?,
            K::AreaLight => {
                let axes = vm.past().several(Vm::vector)?;
                let counts = vm.several(|vm| {
                    capped_from(vm, "the number of points along an area_light", 1, 1..=caps::AREA_LIGHT_SIDE)
                })?;
                light.area = Some(AreaLight { axes, counts, ..*area });
            }
            K::Adaptive => area.adaptive = Some(vm.past().at_least(0)?),
            K::Jitter => area.jitter = vm.past().switch()?,
            K::Circular => area.circular = vm.past().switch()?,
            K::Orient => area.orient = vm.past().switch()?,
            K::AreaIllumination => area.illumination = vm.past().switch()?,
            K::FadeDistance => light.fade_distance = vm.past().float()?,
            K::FadePower => light.fade_power = vm.past().float()?,
            K::MediaAttenuation => light.media_attenuation = vm.past().switch()?,
            K::MediaInteraction => light.media_interaction = vm.past().switch()?,
            K::Photons => modifiers::photons(vm.past(), &mut light.photons, &mut light.photons_from_area)?,
            K::LooksLike => {
                if light.looks_like.is_some() {
                    record::unsupported(vm, vm.span(), "a second `looks_like` in a light");
                }
                light.looks_like = Some(vm.past().braced(|vm| held_object(vm, light.location))?);
            }
            K::ProjectedThrough => light.projected_through = Some(vm.past().braced(|vm| held_object(vm, DVec3::ZERO))?),
            _ => match transform::movement(vm, keyword)? {
                Some(movement) => light.transform(&movement),
                None => break,
            },
        }
    }
    if light.area.map_or(unused_area.circular, |area| area.circular && area.counts.contains(&1)) {
        record::unsupported(vm, vm.span(), "`circular` without an `area_light` of at least 2 by 2 points");
    }
    light.fades_from_a_point = vm.frame.version() >= 380 && light.fade_distance == 0.0;
    Ok(light)
}

/// Reads an object, which is moved by `offset` before the modifiers that follow it act.
fn held_object(vm: &mut Vm, offset: DVec3) -> Result<Object> {
    let span = vm.span();
    let mut object = object::required(vm)?;
    Part::Object(&object).check(vm, span)?;
    object.transform(&Movement::translate(offset));
    modifiers::read(vm, &mut object)?;
    Ok(object)
}

fn set_kind(light: &mut Light, keyword: K) {
    (light.kind, light.spot) = match keyword {
        K::Spotlight => (LightKind::Spot, Spotlight { radius: 30.0, falloff: 45.0, tightness: 0.0 }),
        K::Cylinder => (LightKind::Cylinder, Spotlight { radius: 0.75, falloff: 1.0, tightness: 0.0 }),
        _ => (LightKind::Shadowless, light.spot),
    };
    light.parallel |= keyword == K::Cylinder;
}
