//! The items of `light_source`.

use super::{modifiers, object, transform};
use crate::diagnostic::Result;
use crate::keyword::Keyword as K;
use crate::parser::Parser;
use kinora_base::Rgb;
use kinora_scene::{AreaLight, Beam, Body, Light, LightKind, Movement, Object};
use kinora_shape::RayKinds;

/// Along one side of an area light.
const MOST_POINTS: u32 = 1025;

pub(super) fn light_source(p: &mut Parser) -> Result<Object> {
    let light = match object::named(p)? {
        Some(Object { body: Body::Light(light), .. }) => (*light).clone(),
        Some(other) => return Ok(other),
        None => Light::point(p.vector()?, if p.then()?.at_colour_or_number()? { p.rgb()? } else { Rgb::ONE }),
    };
    Ok(Object::new(Body::Light(items(p, light)?.into())))
}

fn items(p: &mut Parser, mut light: Light) -> Result<Light> {
    // Its options may come before the `area_light` that they belong to.
    let mut unused_area = AreaLight::default();
    loop {
        let keyword = p.item()?;
        if p.at_colour()? {
            light.colour = p.rgb()?;
            continue;
        }
        let Some(keyword) = keyword else { return Ok(light) };
        let area = light.area.as_mut().unwrap_or(&mut unused_area);
        match keyword {
            K::Spotlight | K::Cylinder | K::Shadowless => {
                p.skip();
                set_kind(&mut light, keyword);
            }
            K::Parallel => light.parallel = p.past().switch()?,
            K::PointAt => light.point_at = p.past().vector()?,
            K::Radius => light.beam.radius = p.past().float()?,
            K::Falloff => light.beam.falloff = p.past().float()?,
            K::Tightness => light.beam.tightness = p.past().float()?,
            K::AreaLight => {
                let axes = p.past().several(Parser::vector)?;
                light.area = Some(AreaLight { axes, counts: p.several(|p| p.clamped(1..=MOST_POINTS))?, ..*area });
            }
            K::Adaptive => area.adaptive = Some(p.past().clamped(0..=u32::MAX)?),
            K::Jitter => area.jitter = p.past().switch()?,
            K::Circular => area.circular = p.past().switch()?,
            K::Orient => area.orient = p.past().switch()?,
            K::AreaIllumination => area.illumination = p.past().switch()?,
            K::FadeDistance => light.fade_distance = p.past().float()?,
            K::FadePower => light.fade_power = p.past().float()?,
            K::MediaAttenuation => light.media_attenuation = p.past().switch()?,
            K::MediaInteraction => light.media_interaction = p.past().switch()?,
            K::Photons => modifiers::photons(p.past(), &mut light.photons, &mut light.photons_from_area)?,
            K::LooksLike => {
                let mut object = p.past().braced(object::modified)?;
                object.transform(&Movement::translate(light.location));
                object.flags.hidden_from.0 |= RayKinds::SHADOW.0;
                object.texture.get_or_insert_with(|| p.defaults().texture.clone().into());
                light.looks_like = Some(object);
            }
            K::ProjectedThrough => light.projected_through = Some(p.past().braced(object::modified)?),
            _ => match transform::movement(p, keyword)? {
                Some(movement) => light.transform(&movement),
                None => return Ok(light),
            },
        }
    }
}

fn set_kind(light: &mut Light, keyword: K) {
    (light.kind, light.beam) = match keyword {
        K::Spotlight => (LightKind::Spot, Beam { radius: 30.0, falloff: 45.0, tightness: 0.0 }),
        K::Cylinder => (LightKind::Cylinder, Beam { radius: 0.75, falloff: 1.0, tightness: 0.0 }),
        _ => (LightKind::Shadowless, light.beam),
    };
    light.parallel |= keyword == K::Cylinder;
}
