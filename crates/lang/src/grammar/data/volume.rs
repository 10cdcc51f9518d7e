//! Volumes: arrays of three axes, laid in a box.

use super::colours::limits;
use super::operand::{self, Operand};
use crate::diagnostic::Result;
use crate::output::recording::Outcome;
use crate::vm::{Vm, load, record};
use kinora_base::{Content, DVec3, Shared};
use kinora_field::{Grid, GridPattern, PatternKind};

/// Reads an array's samples, which the contours and patterns of a frame share.
pub fn grid(vm: &mut Vm, volume: &Operand) -> Result<Shared<Grid>> {
    load::cached(vm, volume.array.digest(), |vm| {
        let (size, samples) = volume.load(vm, kinora_data::Array::volume)?;
        Grid::new(size, samples).map(Shared::new).ok_or_else(|| vm.error(volume.span, "this volume has no cell"))
    })
}

/// Reads the braces after `box`, which hold the places of the first and the last sample.
pub fn corners(vm: &mut Vm) -> Result<[DVec3; 2]> {
    let (span, [first, last]) = (vm.span(), vm.braced(|vm| vm.several(Vm::vector))?);
    match (last - first).to_array().iter().all(|side| side.is_normal()) {
        true => Ok([first, last]),
        false => Err(vm.error(span, "a volume's box needs a finite size that is not 0 along each axis")),
    }
}

/// Reads the `volume` pattern. The cursor is on its word.
pub fn pattern(vm: &mut Vm) -> Result<PatternKind> {
    let begun = record::begin_construct(vm);
    let pattern = vm.past().braced(|vm| {
        let (volume, mut given_corners, mut range) = (operand::read(vm)?, None, None);
        loop {
            match &*vm.word()? {
                "box" => given_corners = Some(corners(vm.past())?),
                "range" => range = Some((vm.span(), limits(vm.past())?)),
                _ => break,
            }
        }
        let grid = grid(vm, &volume)?;
        let range = match range {
            Some((span, [low, high])) if low == high => {
                return Err(vm.error(span, "the ends of this `range` are equal"));
            }
            Some((_, range)) => range,
            None => match volume.range(vm)? {
                [0.0, 0.0] => [0.0, 1.0],
                [low, high] if low == high => [0.0, high],
                range => range,
            },
        };
        Ok(GridPattern { corners: given_corners.unwrap_or([DVec3::ZERO, grid.cells()]), grid, range })
    })?;
    record::end_construct(vm, begun, |_| Outcome::Volume(pattern.clone()))?;
    Ok(PatternKind::Volume(Box::new(pattern)))
}
