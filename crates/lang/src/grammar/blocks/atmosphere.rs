//! `background`, `sky_sphere`, `fog`, `rainbow` and the `media` that fills the air.

use super::reading::start_from_named;
use super::{interior, map, pigment, transform, warp};
use crate::diagnostic::Result;
use crate::source::token::{Span, Token};
use crate::vm::{Parser, record};
use kinora_base::{DAffine3, DVec3, Rgb, Rgbft};
use kinora_field::BlendMap;
use kinora_scene::{Fog, FogKind, Rainbow, SkySphere};
use kinora_syntax::keyword::Keyword as K;
use std::f64::consts::TAU;

/// Reads what follows `keyword` into the scene.
pub(super) fn statement(p: &mut Parser, keyword: K) -> Result<()> {
    let span = p.span();
    match keyword {
        K::Background => p.frame.globals_mut().atmosphere.background = Some(p.braced(background)?),
        K::SkySphere => p.frame.globals_mut().atmosphere.sky_sphere = Some(sky_sphere(p)?),
        K::Fog => {
            let fog = fog(p)?;
            if fog.kind == FogKind::Ground && fog.altitude == 0.0 {
                p.warn(
                    span,
                    "this ground fog has no `fog_alt`, so as in POV-Ray all that is seen through its top is black",
                );
            }
            p.frame.globals_mut().atmosphere.fogs.push(fog);
        }
        K::Rainbow => {
            let written = rainbow(p)?;
            let rainbow = squared_up(p, span, written)?;
            p.frame.globals_mut().atmosphere.rainbows.push(rainbow);
        }
        _ => {
            let media = interior::media(p)?;
            p.frame.globals_mut().atmosphere.media.push(media);
        }
    }
    Ok(())
}

fn background(p: &mut Parser) -> Result<Rgbft> {
    if p.peek()? == Token::CloseBrace { Ok(Rgbft::BLACK) } else { p.colour() }
}

pub(super) fn sky_sphere(p: &mut Parser) -> Result<SkySphere> {
    let mut sky = SkySphere { pigments: Vec::new(), emission: Rgb::ONE, to_world: DAffine3::IDENTITY };
    p.braced(|p| {
        start_from_named!(p, SkySphere, sky);
        while let Some(keyword) = p.item()? {
            match keyword {
                K::Pigment => sky.pigments.push(pigment(p.past())?),
                K::Emission => sky.emission = p.past().rgb()?,
                _ => match transform::movement(p, keyword)? {
                    Some(movement) => sky.to_world = movement.matrix * sky.to_world,
                    None => break,
                },
            }
        }
        if sky.pigments.is_empty() { Err(p.expected("the sky_sphere's pigment")) } else { Ok(sky) }
    })
}

pub(super) fn fog(p: &mut Parser) -> Result<Fog> {
    let mut fog = Fog {
        kind: FogKind::Constant,
        colour: Rgbft::BLACK,
        distance: 0.0,
        offset: 0.0,
        altitude: 0.0,
        up: DVec3::Y,
        turbulence: None,
        turbulence_depth: 0.5,
    };
    p.braced(|p| {
        start_from_named!(p, Fog, fog);
        while fog_item(p, &mut fog)? {}
        fog.up = fog.up.normalize_or(DVec3::Y);
        Ok(fog)
    })
}

fn fog_item(p: &mut Parser, fog: &mut Fog) -> Result<bool> {
    match p.item()? {
        _ if p.at_colour()? => fog.colour = p.colour()?,
        // The oldest scenes leave out the word `distance`.
        _ if p.at_number()? => match record::bare_colour(p, Parser::numeric, |number, _| number.size > 1)? {
            number if number.size == 1 => fog.distance = number.parts[0],
            colour => fog.colour = Rgbft::from_array(colour.parts.map(|part| part as f32)),
        },
        Some(K::Distance) => fog.distance = p.past().float()?,
        Some(K::FogType) => fog.kind = if p.past().int()? == 2 { FogKind::Ground } else { FogKind::Constant },
        Some(K::FogOffset) => fog.offset = p.past().float()?,
        Some(K::FogAlt) => fog.altitude = p.past().float()?,
        Some(K::Up) => fog.up = p.past().vector()?,
        Some(K::TurbDepth) => fog.turbulence_depth = p.past().single()?,
        Some(keyword @ (K::Turbulence | K::Octaves | K::Omega | K::Lambda)) => {
            return warp::turbulence_item(p, keyword, fog.turbulence.get_or_insert_default());
        }
        Some(keyword) => match transform::movement(p, keyword)? {
            Some(movement) => fog.up = movement.matrix.transform_vector3(fog.up),
            None => return Ok(false),
        },
        None => return Ok(false),
    }
    Ok(true)
}

/// As written: the vectors may be of any length and at any angle.
pub(super) fn rainbow(p: &mut Parser) -> Result<Rainbow> {
    let mut rainbow = Rainbow {
        direction: DVec3::Z,
        up: DVec3::Y,
        angle: 0.0,
        width: 0.0,
        arc_angle: f64::INFINITY,
        falloff_angle: f64::INFINITY,
        distance: 1e7,
        jitter: 0.0,
        colours: BlendMap::list([]),
    };
    p.braced(|p| {
        start_from_named!(p, Rainbow, rainbow);
        while let Some(keyword) = p.item()? {
            match keyword {
                K::Direction => rainbow.direction = p.past().vector()?,
                K::Up => rainbow.up = p.past().vector()?,
                K::Angle => rainbow.angle = p.past().float()?.to_radians(),
                K::Width => rainbow.width = p.past().float()?.to_radians(),
                K::ArcAngle => rainbow.arc_angle = p.past().float()?.to_radians(),
                K::FalloffAngle => rainbow.falloff_angle = p.past().float()?.to_radians(),
                K::Distance => rainbow.distance = p.past().float()?,
                K::Jitter => rainbow.jitter = p.past().float()?,
                K::ColorMap => rainbow.colours = (*map::colours(p.past())?).clone(),
                _ => break,
            }
        }
        Ok(rainbow)
    })
}

fn squared_up(p: &Parser, span: Span, rainbow: Rainbow) -> Result<Rainbow> {
    if rainbow.colours.entries.is_empty() {
        return Err(p.error(span, "the rainbow has no color_map"));
    }
    let direction = rainbow.direction.normalize_or_zero();
    let Some(up) = direction.cross(rainbow.up).cross(direction).try_normalize() else {
        return Err(p.error(span, "the rainbow's `direction` and `up` are zero or lie along one line"));
    };
    let (arc_angle, falloff_angle) = match rainbow.arc_angle {
        f64::INFINITY => (TAU, TAU),
        arc => (arc, rainbow.falloff_angle.min(arc)),
    };
    Ok(Rainbow { direction, up, arc_angle, falloff_angle, ..rainbow })
}
