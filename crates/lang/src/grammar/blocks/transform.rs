//! `translate`, `rotate`, `scale`, `matrix` and `transform`.

use super::reading::{self, named};
use crate::diagnostic::Result;
use crate::grammar::rigs;
use crate::source::Keyword as K;
use crate::vm::{Vm, expressions};
use kinora_base::DAffine3;
use kinora_scene::Movement;

/// Reads the transform statement that starts with the peeked `keyword`, if that starts one.
#[inline]
pub fn movement(vm: &mut Vm, keyword: K) -> Result<Option<Movement>> {
    Ok(Some(match keyword {
        K::Translate => Movement::translate(vm.past().vector()?),
        K::Rotate => Movement::rotate(vm.past().vector()?),
        K::Scale => Movement::scale(expressions::scale_vector(vm.past())?),
        K::Matrix => Movement::matrix(matrix(vm.past())?),
        K::Transform => Movement::matrix(transform(vm.past())?),
        _ => return Ok(None),
    }))
}

/// Reads a block, or a bare identifier.
pub fn transform(vm: &mut Vm) -> Result<DAffine3> {
    if let Some(named) = named!(vm, Transform) {
        return Ok(*named);
    }
    vm.braced(|vm| {
        let (mut product, mut inverse) = (DAffine3::IDENTITY, false);
        loop {
            match vm.item()? {
                Some(K::Inverse) => {
                    vm.skip();
                    inverse = true;
                }
                Some(keyword) => match movement(vm, keyword)? {
                    Some(movement) => product = movement.matrix * product,
                    None => break,
                },
                None if let Some(named) = named!(vm, Transform) => product = *named * product,
                None if let Some(matrix) = rigs::follow(vm)? => product = matrix * product,
                None => break,
            }
        }
        Ok(if inverse { product.inverse() } else { product })
    })
}

fn matrix(vm: &mut Vm) -> Result<DAffine3> {
    let span = vm.span();
    let mut numbers = [0.0; 12];
    reading::long_vector(vm, &mut numbers)?;
    for axis in 0..3 {
        if (0..3).all(|row| numbers[3 * row + axis] == 0.0) {
            vm.warn(span, format_args!("column {} of the matrix is all zeros; its diagonal is taken as 1", axis + 1));
            numbers[4 * axis] = 1.0;
        }
    }
    let matrix = DAffine3::from_cols_array(&numbers);
    if matrix.matrix3.determinant() == 0.0 {
        return Err(vm.error(span, "the matrix is singular: it flattens space"));
    }
    Ok(matrix)
}
