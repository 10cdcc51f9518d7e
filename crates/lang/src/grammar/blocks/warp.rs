//! `warp` blocks, and the items of turbulence.

use super::counts::capped;
use crate::diagnostic::Result;
use crate::vm::Parser;
use kinora_base::DVec3;
use kinora_field::{BlackHole, Mapping, MappingShape, Repeat, Turbulence, Warp};
use kinora_syntax::keyword::Keyword as K;

/// Appends the warps of one block.
pub(super) fn warp(p: &mut Parser, warps: &mut Vec<Warp>) -> Result<()> {
    p.braced(|p| {
        while let Some(keyword) = p.item()? {
            match keyword {
                K::Turbulence => warps.push(turbulence(p)?),
                K::Repeat => warps.push(repeat(p.past())?),
                K::BlackHole => warps.extend(black_hole(p.past())?),
                K::Cylindrical => warps.push(mapping(p.past(), MappingShape::Cylindrical)?),
                K::Spherical => warps.push(mapping(p.past(), MappingShape::Spherical)?),
                K::Toroidal => warps.push(mapping(p.past(), MappingShape::Toroidal { major_radius: 1.0 })?),
                K::Planar => warps.push(planar(p.past())?),
                K::Cubic => {
                    p.skip();
                    warps.push(Warp::Cubic);
                }
                _ => break,
            }
        }
        Ok(())
    })
}

/// Reads the item that starts with the peeked `keyword`, if it is one of turbulence.
pub(super) fn turbulence_item(p: &mut Parser, keyword: K, turbulence: &mut Turbulence) -> Result<bool> {
    match keyword {
        K::Turbulence => turbulence.amount = p.past().vector()?,
        K::Octaves => turbulence.octaves = capped(p.past(), keyword, 1..=Turbulence::MAX_OCTAVES)? as i32,
        K::Omega => turbulence.omega = p.past().single()?,
        K::Lambda => turbulence.lambda = p.past().single()?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn turbulence(p: &mut Parser) -> Result<Warp> {
    let mut turbulence = Turbulence { amount: p.past().vector()?, ..Turbulence::default() };
    while let Some(keyword @ (K::Octaves | K::Omega | K::Lambda)) = p.item()? {
        turbulence_item(p, keyword, &mut turbulence)?;
    }
    Ok(Warp::Turbulence(turbulence))
}

fn repeat(p: &mut Parser) -> Result<Warp> {
    let span = p.span();
    let direction = p.vector()?;
    let along = direction.cmpne(DVec3::ZERO).bitmask();
    if along.count_ones() != 1 {
        return Err(p.error(span, "a repeat warp has to run along exactly one axis"));
    }
    let axis = along.trailing_zeros() as usize;
    let (mut offset, mut flip) = (DVec3::ZERO, [false; 3]);
    while let Some(keyword) = p.item()? {
        match keyword {
            K::Offset => offset = p.past().vector()?,
            K::Flip => flip = p.past().vector()?.cmpne(DVec3::ZERO).into(),
            _ => break,
        }
    }
    Ok(Warp::Repeat(Repeat { axis, width: direction[axis] as f32, offset, flip }))
}

/// Only type 0 does anything.
fn black_hole(p: &mut Parser) -> Result<Option<Warp>> {
    let mut hole = BlackHole::new(p.vector()?, p.then()?.float()?);
    let mut kind = 0;
    while let Some(keyword) = p.item()? {
        match keyword {
            K::Strength => hole.strength = p.past().float()?,
            K::Falloff => hole.falloff = p.past().float()?,
            K::Inverse => hole.inverse = p.past().switch()?,
            K::Type => kind = p.past().int()?,
            K::Repeat => hole.set_repeat(p.past().vector()?),
            K::Turbulence => hole.set_turbulence(p.past().vector()?),
            _ => break,
        }
    }
    Ok((kind == 0).then_some(Warp::BlackHole(hole)))
}

fn mapping(p: &mut Parser, mut shape: MappingShape) -> Result<Warp> {
    let (mut orientation, mut distance_exponent) = (DVec3::Z, 0.0);
    while let Some(keyword) = p.item()? {
        match (keyword, &mut shape) {
            (K::Orientation, _) => orientation = p.past().vector()?.normalize_or_zero(),
            (K::DistExp, _) => distance_exponent = p.past().float()?,
            (K::MajorRadius, MappingShape::Toroidal { major_radius }) => *major_radius = p.past().float()?,
            _ => break,
        }
    }
    Ok(Warp::Mapping(Mapping { shape, orientation, distance_exponent }))
}

fn planar(p: &mut Parser) -> Result<Warp> {
    let orientation = if p.at_number()? { p.vector()?.normalize_or_zero() } else { DVec3::Z };
    let shape = MappingShape::Planar { distance: p.float_or(0.0)? };
    Ok(Warp::Mapping(Mapping { shape, orientation, distance_exponent: 0.0 }))
}
