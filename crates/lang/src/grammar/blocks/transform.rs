//! `translate`, `rotate`, `scale`, `matrix` and `transform`.

use super::reading::{self, named};
use crate::diagnostic::Result;
use crate::grammar::rigs;
use crate::vm::{Parser, expressions};
use kinora_base::DAffine3;
use kinora_scene::Movement;
use kinora_syntax::keyword::Keyword as K;

/// Reads the transform statement that starts with the peeked `keyword`, if that starts one.
#[inline]
pub fn movement(p: &mut Parser, keyword: K) -> Result<Option<Movement>> {
    Ok(Some(match keyword {
        K::Translate => Movement::translate(p.past().vector()?),
        K::Rotate => Movement::rotate(p.past().vector()?),
        K::Scale => Movement::scale(expressions::scale_vector(p.past())?),
        K::Matrix => Movement::matrix(matrix(p.past())?),
        K::Transform => Movement::matrix(transform(p.past())?),
        _ => return Ok(None),
    }))
}

/// A block, or a bare identifier.
pub fn transform(p: &mut Parser) -> Result<DAffine3> {
    if let Some(named) = named!(p, Transform) {
        return Ok(*named);
    }
    p.braced(|p| {
        let (mut product, mut inverse) = (DAffine3::IDENTITY, false);
        loop {
            match p.item()? {
                Some(K::Inverse) => {
                    p.skip();
                    inverse = true;
                }
                Some(keyword) => match movement(p, keyword)? {
                    Some(movement) => product = movement.matrix * product,
                    None => break,
                },
                None => match named!(p, Transform) {
                    Some(named) => product = *named * product,
                    None => match rigs::follow(p)? {
                        Some(matrix) => product = matrix * product,
                        None => break,
                    },
                },
            }
        }
        Ok(if inverse { product.inverse() } else { product })
    })
}

fn matrix(p: &mut Parser) -> Result<DAffine3> {
    let span = p.span();
    let mut numbers = [0.0; 12];
    reading::long_vector(p, &mut numbers)?;
    for axis in 0..3 {
        if (0..3).all(|row| numbers[3 * row + axis] == 0.0) {
            p.warn(span, format_args!("column {} of the matrix is all zeros; its diagonal is taken as 1", axis + 1));
            numbers[4 * axis] = 1.0;
        }
    }
    let matrix = DAffine3::from_cols_array(&numbers);
    if matrix.matrix3.determinant() == 0.0 {
        return Err(p.error(span, "the matrix is singular: it flattens space"));
    }
    Ok(matrix)
}
