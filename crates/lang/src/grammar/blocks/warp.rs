//! `warp` blocks, and the items of turbulence.

use super::counts::capped;
use crate::diagnostic::Result;
use crate::source::Keyword as K;
use crate::vm::{Vm, record};
use kinora_base::DVec3;
use kinora_field::{BlackHole, Mapping, MappingShape, Repeat, Turbulence, Warp};

/// Appends the warps of one block.
pub(super) fn warp(vm: &mut Vm, warps: &mut Vec<Warp>) -> Result<()> {
    vm.braced(|vm| {
        if vm.item()?.is_none() {
            record::unsupported(vm, vm.span(), "an empty `warp`");
        }
        while let Some(keyword) = vm.item()? {
            match keyword {
                K::Turbulence => warps.push(turbulence(vm)?),
                K::Repeat => warps.push(repeat(vm.past())?),
                K::BlackHole => warps.extend(black_hole(vm.past())?),
                K::Cylindrical => warps.push(mapping(vm.past(), MappingShape::Cylindrical)?),
                K::Spherical => warps.push(mapping(vm.past(), MappingShape::Spherical)?),
                K::Toroidal => warps.push(mapping(vm.past(), MappingShape::Toroidal { major_radius: 1.0 })?),
                K::Planar => warps.push(planar(vm.past())?),
                K::Cubic => {
                    vm.skip();
                    warps.push(Warp::Cubic);
                }
                _ => break,
            }
        }
        Ok(())
    })
}

/// Reads the item that starts with the peeked `keyword`, if it is one of turbulence.
pub(super) fn turbulence_item(vm: &mut Vm, keyword: K, turbulence: &mut Turbulence) -> Result<bool> {
    match keyword {
        K::Turbulence => turbulence.amount = vm.past().vector()?,
        K::Octaves => turbulence.octaves = capped(vm.past(), keyword, 1..=Turbulence::MAX_OCTAVES)? as i32,
        K::Omega => turbulence.omega = vm.past().single()?,
        K::Lambda => turbulence.lambda = vm.past().single()?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn turbulence(vm: &mut Vm) -> Result<Warp> {
    let mut turbulence = Turbulence { amount: vm.past().vector()?, ..Turbulence::default() };
    while let Some(keyword @ (K::Octaves | K::Omega | K::Lambda)) = vm.item()? {
        turbulence_item(vm, keyword, &mut turbulence)?;
    }
    Ok(Warp::Turbulence(turbulence))
}

fn repeat(vm: &mut Vm) -> Result<Warp> {
    let span = vm.span();
    let direction = vm.vector()?;
    let along = direction.cmpne(DVec3::ZERO).bitmask();
    if along.count_ones() != 1 {
        return Err(vm.error(span, "a repeat warp has to run along exactly one axis"));
    }
    let axis = along.trailing_zeros() as usize;
    let (mut offset, mut flip) = (DVec3::ZERO, [false; 3]);
    while let Some(keyword) = vm.item()? {
        match keyword {
            K::Offset => offset = vm.past().vector()?,
            K::Flip => flip = vm.past().vector()?.cmpne(DVec3::ZERO).into(),
            _ => break,
        }
    }
    Ok(Warp::Repeat(Repeat { axis, width: direction[axis] as f32, offset, flip }))
}

/// Reads a `black_hole`. Only type 0 makes a warp.
fn black_hole(vm: &mut Vm) -> Result<Option<Warp>> {
    let mut hole = BlackHole::new(vm.vector()?, vm.then()?.float()?);
    let mut kind = 0;
    while let Some(keyword) = vm.item()? {
        match keyword {
            K::Strength => hole.strength = vm.past().float()?,
            K::Falloff => hole.falloff = vm.past().float()?,
            K::Inverse => hole.inverse = vm.past().switch()?,
            K::Type => kind = vm.past().int()?,
            K::Repeat => hole.set_repeat(vm.past().vector()?),
            K::Turbulence => hole.set_turbulence(vm.past().vector()?),
            _ => break,
        }
    }
    Ok((kind == 0).then_some(Warp::BlackHole(hole)))
}

fn mapping(vm: &mut Vm, mut shape: MappingShape) -> Result<Warp> {
    let (mut orientation, mut distance_exponent) = (DVec3::Z, 0.0);
    while let Some(keyword) = vm.item()? {
        match (keyword, &mut shape) {
            (K::Orientation, _) => orientation = vm.past().vector()?.normalize_or_zero(),
            (K::DistExp, _) => distance_exponent = vm.past().float()?,
            (K::MajorRadius, MappingShape::Toroidal { major_radius }) => *major_radius = vm.past().float()?,
            _ => break,
        }
    }
    Ok(Warp::Mapping(Mapping { shape, orientation, distance_exponent }))
}

fn planar(vm: &mut Vm) -> Result<Warp> {
    let orientation = if vm.at_number()? { vm.vector()?.normalize_or_zero() } else { DVec3::Z };
    let shape = MappingShape::Planar { distance: vm.float_or(0.0)? };
    Ok(Warp::Mapping(Mapping { shape, orientation, distance_exponent: 0.0 }))
}
