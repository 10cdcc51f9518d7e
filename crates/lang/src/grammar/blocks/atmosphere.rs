//! `background`, `sky_sphere`, `fog`, `rainbow` and the `media` that fills the air.

use super::reading::start_from_named;
use super::{interior, map, pigment, transform, warp};
use crate::diagnostic::Result;
use crate::source::{Keyword as K, Span, Token};
use crate::vm::{Vm, record};
use kinora_base::{DAffine3, DVec3, Rgb, Rgbft};
use kinora_field::BlendMap;
use kinora_scene::{Fog, FogKind, Rainbow, SkySphere};
use std::f64::consts::TAU;

/// Reads what follows `keyword` into the scene.
pub(super) fn statement(vm: &mut Vm, keyword: K) -> Result<()> {
    let span = vm.span();
    match keyword {
        K::Background => vm.frame.globals_mut().atmosphere.background = Some(vm.braced(background)?),
        K::SkySphere => vm.frame.globals_mut().atmosphere.sky_sphere = Some(sky_sphere(vm)?),
        K::Fog => {
            let fog = fog(vm)?;
            if fog.kind == FogKind::Ground && fog.altitude == 0.0 {
                vm.warn(
                    span,
                    "this ground fog has no `fog_alt`, so as in POV-Ray all that is seen through its top is black",
                );
            }
            vm.frame.globals_mut().atmosphere.fogs.push(fog);
        }
        K::Rainbow => {
            let written = rainbow(vm)?;
            let rainbow = orthonormalised(vm, span, written)?;
            vm.frame.globals_mut().atmosphere.rainbows.push(rainbow);
        }
        _ => {
            let media = interior::media(vm)?;
            vm.frame.globals_mut().atmosphere.media.push(media);
        }
    }
    Ok(())
}

fn background(vm: &mut Vm) -> Result<Rgbft> {
    if vm.peek()? == Token::CloseBrace { Ok(Rgbft::BLACK) } else { vm.colour() }
}

pub(super) fn sky_sphere(vm: &mut Vm) -> Result<SkySphere> {
    let mut sky = SkySphere { pigments: Vec::new(), emission: Rgb::ONE, to_world: DAffine3::IDENTITY };
    vm.braced(|vm| {
        start_from_named!(vm, SkySphere, sky);
        while let Some(keyword) = vm.item()? {
            match keyword {
                K::Pigment => sky.pigments.push(pigment(vm.past())?),
                K::Emission => sky.emission = vm.past().rgb()?,
                _ => match transform::movement(vm, keyword)? {
                    Some(movement) => sky.to_world = movement.matrix * sky.to_world,
                    None => break,
                },
            }
        }
        if sky.pigments.is_empty() { Err(vm.expected("the sky_sphere's pigment")) } else { Ok(sky) }
    })
}

pub(super) fn fog(vm: &mut Vm) -> Result<Fog> {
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
    vm.braced(|vm| {
        start_from_named!(vm, Fog, fog);
        while fog_item(vm, &mut fog)? {}
        fog.up = fog.up.normalize_or(DVec3::Y);
        Ok(fog)
    })
}

fn fog_item(vm: &mut Vm, fog: &mut Fog) -> Result<bool> {
    match vm.item()? {
        _ if vm.at_colour()? => fog.colour = vm.colour()?,
        // The oldest scenes leave out the word `distance`.
        _ if vm.at_number()? => match record::bare_colour(vm, Vm::numeric, |number, _| number.size > 1)? {
            number if number.size == 1 => fog.distance = number.parts[0],
            colour => fog.colour = Rgbft::from_array(colour.parts.map(|part| part as f32)),
        },
        Some(K::Distance) => fog.distance = vm.past().float()?,
        Some(K::FogType) => fog.kind = if vm.past().int()? == 2 { FogKind::Ground } else { FogKind::Constant },
        Some(K::FogOffset) => fog.offset = vm.past().float()?,
        Some(K::FogAlt) => fog.altitude = vm.past().float()?,
        Some(K::Up) => fog.up = vm.past().vector()?,
        Some(K::TurbDepth) => fog.turbulence_depth = vm.past().single()?,
        Some(keyword @ (K::Turbulence | K::Octaves | K::Omega | K::Lambda)) => {
            return warp::turbulence_item(vm, keyword, fog.turbulence.get_or_insert_default());
        }
        Some(keyword) => match transform::movement(vm, keyword)? {
            Some(movement) => fog.up = movement.matrix.transform_vector3(fog.up),
            None => return Ok(false),
        },
        None => return Ok(false),
    }
    Ok(true)
}

/// Reads a rainbow as it is written: its vectors may be of any length and at any angle.
pub(super) fn rainbow(vm: &mut Vm) -> Result<Rainbow> {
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
    vm.braced(|vm| {
        start_from_named!(vm, Rainbow, rainbow);
        while let Some(keyword) = vm.item()? {
            match keyword {
                K::Direction => rainbow.direction = vm.past().vector()?,
                K::Up => rainbow.up = vm.past().vector()?,
                K::Angle => rainbow.angle = vm.past().float()?.to_radians(),
                K::Width => rainbow.width = vm.past().float()?.to_radians(),
                K::ArcAngle => rainbow.arc_angle = angle(vm.past(), keyword)?,
                K::FalloffAngle => rainbow.falloff_angle = angle(vm.past(), keyword)?,
                K::Distance => rainbow.distance = vm.past().float()?,
                K::Jitter => rainbow.jitter = vm.past().float()?,
                K::ColorMap => rainbow.colours = (*map::colours(vm.past())?).clone(),
                _ => break,
            }
        }
        Ok(rainbow)
    })
}

/// Makes `direction` and `up` perpendicular unit vectors, and fills in the angles that were left out.
fn orthonormalised(vm: &Vm, span: Span, rainbow: Rainbow) -> Result<Rainbow> {
    if rainbow.colours.entries.is_empty() {
        return Err(vm.error(span, "the rainbow has no color_map"));
    }
    let direction = rainbow.direction.normalize_or_zero();
    let Some(up) = direction.cross(rainbow.up).cross(direction).try_normalize() else {
        return Err(vm.error(span, "the rainbow's `direction` and `up` are zero or lie along one line"));
    };
    let (arc_angle, falloff_angle) = match rainbow.arc_angle {
        f64::INFINITY => (TAU, TAU),
        arc => (arc, rainbow.falloff_angle.min(arc)),
    };
    Ok(Rainbow { direction, up, arc_angle, falloff_angle, ..rainbow })
}

/// Reads an angle in degrees, and returns it in radians.
fn angle(vm: &mut Vm, keyword: K) -> Result<f64> {
    record::float_for(vm, keyword, record::Accepted::Between(0.0, 360.0)).map(f64::to_radians)
}
