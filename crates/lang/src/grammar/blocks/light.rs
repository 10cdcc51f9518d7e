//! The items of `light_source`.

use super::counts::capped;
use super::depth::Part;
use super::{modifiers, object, transform};
use crate::diagnostic::Result;
use crate::vm::Parser;
use kinora_base::{DVec3, Rgb};
use kinora_scene::{AreaLight, Body, Light, LightKind, Movement, Object, Spotlight, caps};
use kinora_syntax::keyword::Keyword as K;

pub(super) fn light_source(p: &mut Parser) -> Result<Object> {
    let light = match object::named(p)? {
        Some(Object { body: Body::Light(light), .. }) => (*light).clone(),
        Some(other) => return Ok(other),
        None => Light::point(p.vector()?, colour(p.then()?)?),
    };
    Ok(Object::new(Body::Light(items(p, light)?.into())))
}

fn colour(p: &mut Parser) -> Result<Rgb> {
    if p.at_colour_or_number()? {
        return p.rgb();
    }
    p.warn(p.span(), "no colour follows this light's location, so it is black");
    Ok(Rgb::ZERO)
}

fn items(p: &mut Parser, mut light: Light) -> Result<Light> {
    // Its options may come before the `area_light` that they belong to.
    let mut unused_area = AreaLight::default();
    while let Some(keyword) = p.item()? {
        let area = light.area.as_mut().unwrap_or(&mut unused_area);
        match keyword {
            K::Spotlight | K::Cylinder | K::Shadowless => {
                p.skip();
                set_kind(&mut light, keyword);
            }
            K::Parallel => light.parallel = p.past().switch()?,
            K::PointAt => light.point_at = p.past().vector()?,
            K::Radius => light.spot.radius = p.past().float()?,
            K::Falloff => light.spot.falloff = p.past().float()?,
            K::Tightness => light.spot.tightness = p.past().float()?,
            K::AreaLight => {
                let axes = p.past().several(Parser::vector)?;
                let counts =
                    p.several(|p| capped(p, "the number of points along an area_light", 1..=caps::AREA_LIGHT_SIDE))?;
                light.area = Some(AreaLight { axes, counts, ..*area });
            }
            K::Adaptive => area.adaptive = Some(p.past().at_least(0)?),
            K::Jitter => area.jitter = p.past().switch()?,
            K::Circular => area.circular = p.past().switch()?,
            K::Orient => area.orient = p.past().switch()?,
            K::AreaIllumination => area.illumination = p.past().switch()?,
            K::FadeDistance => light.fade_distance = p.past().float()?,
            K::FadePower => light.fade_power = p.past().float()?,
            K::MediaAttenuation => light.media_attenuation = p.past().switch()?,
            K::MediaInteraction => light.media_interaction = p.past().switch()?,
            K::Photons => modifiers::photons(p.past(), &mut light.photons, &mut light.photons_from_area)?,
            K::LooksLike => light.looks_like = Some(p.past().braced(|p| held_object(p, light.location))?),
            K::ProjectedThrough => light.projected_through = Some(p.past().braced(|p| held_object(p, DVec3::ZERO))?),
            _ => match transform::movement(p, keyword)? {
                Some(movement) => light.transform(&movement),
                None => break,
            },
        }
    }
    light.fades_from_a_point = p.frame.version() >= 380 && light.fade_distance == 0.0;
    Ok(light)
}

/// An object, which is moved by `offset` before the modifiers that follow it act.
fn held_object(p: &mut Parser, offset: DVec3) -> Result<Object> {
    let span = p.span();
    let mut object = object::required(p)?;
    Part::Object(&object).check(p, span)?;
    object.transform(&Movement::translate(offset));
    modifiers::read(p, &mut object)?;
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
