//! `bezier`, the `path_` functions and `squash`.

use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::{Span, Token};
use crate::values::{Array, Value};
use crate::vm::expressions::strings;
use crate::vm::{Vm, load};
use kinora_base::{Content, DVec3, math};
use kinora_motion::{Path, Place};
use std::sync::Arc;

/// The most points of a Bezier curve. Measuring one takes time as the cube of their number.
const MAX_CONTROLS: usize = 100;

pub fn bezier(vm: &mut Vm, span: Span) -> Result<Numeric> {
    let (t, listed) = (vm.float()?, listed(vm.then()?, span)?);
    let controls = points(vm, &listed)?;
    check_controls(vm, span, &controls)?;
    let mut point = Numeric { size: widest(&controls), ..Numeric::ZERO };
    for i in 0..point.size {
        let components: Vec<f64> = controls.iter().map(|control| control.widened(point.size).parts[i]).collect();
        point.parts[i] = kinora_motion::bezier(&components, t).unwrap_or_default();
    }
    Ok(point)
}

pub fn length(vm: &mut Vm, span: Span) -> Result<Numeric> {
    Ok(Numeric::float(path(vm, span)?.0.length()))
}

pub fn point(vm: &mut Vm, span: Span) -> Result<Numeric> {
    place(vm, span).map(|(place, size)| Numeric::new(&place.point.to_array()[..size]))
}

pub fn heading(vm: &mut Vm, span: Span) -> Result<Numeric> {
    place(vm, span).map(|(place, size)| Numeric::new(&place.heading.to_array()[..size]))
}

/// Returns the angle from x on a plane. In space, it returns what `rotate` needs to turn z along the path with y up.
pub fn turn(vm: &mut Vm, span: Span) -> Result<Numeric> {
    let (Place { heading: DVec3 { x, y, z }, .. }, size) = place(vm, span)?;
    Ok(if size == 2 {
        Numeric::float(math::atan2(y, x).to_degrees())
    } else {
        Numeric::new(&[-math::atan2(y, math::hypot(x, z)).to_degrees(), math::atan2(x, z).to_degrees(), 0.0])
    })
}

/// Returns a vector for `scale` whose components multiply to 1.
pub fn squash(vm: &mut Vm, span: Span) -> Result<Numeric> {
    let (factor, axis) = (vm.float()?, if vm.comma()? { vm.vector()? } else { DVec3::Y });
    match axis.try_normalize() {
        Some(axis) if factor > 0.0 => Ok(axis.map(|part| math::pow(factor, 1.5 * part * part - 0.5)).into()),
        _ => {
            Err(vm.error(span, format_args!("`squash` needs a factor above 0 and an axis, not {factor} along {axis}")))
        }
    }
}

fn place(vm: &mut Vm, span: Span) -> Result<(Place, usize)> {
    let (share, (path, size)) = (vm.float()?, path(vm.then()?, span)?);
    Ok((path.at(share), size))
}

/// Reads a path, and also returns the number of components of its points.
pub fn path(vm: &mut Vm, span: Span) -> Result<(Arc<Path>, usize)> {
    let (course, listed) = (strings::option_among(vm, &["smooth", "straight", "bezier"])?, listed(vm, span)?);
    let measure = |vm: &mut Vm| {
        let given = points(vm, &listed)?;
        let size = if widest(&given) == 2 { 2 } else { 3 };
        let points: Vec<DVec3> = given.iter().map(|point| DVec3::from_slice(&point.widened(size).parts)).collect();
        let path = match course {
            Some(1) => Path::polyline(&points),
            Some(2) => check_controls(vm, span, &given).map(|()| Path::bezier(&points))?,
            _ => Path::smooth(&points),
        };
        Ok((Arc::new(path), size))
    };
    match &listed[..] {
        // A scene may ask for thousands of places on one long path. An array that is pointed to, even weakly, cannot
        // change at its address.
        [Listed::Array(_, array)] => {
            let key = ("path", course, Arc::as_ptr(array).addr()).digest();
            let array = Arc::downgrade(array);
            load::cached_while(vm, key, move || array.strong_count() > 0, measure)
        }
        _ => measure(vm),
    }
}

enum Listed {
    Point(Numeric),
    /// An array, which stands for its elements.
    Array(Span, Arc<Array>),
}

/// Reads one point or more, up to the closing bracket.
fn listed(vm: &mut Vm, span: Span) -> Result<Vec<Listed>> {
    let mut listed = Vec::new();
    while !matches!(vm.peek()?, Token::CloseParen | Token::CloseBrace) {
        let span = vm.span();
        match vm.identifier(|value| if let Value::Array(array) = value { Some(array.clone()) } else { None })? {
            Some(array) if array.size(0) == 0 => {}
            Some(array) => listed.push(Listed::Array(span, array)),
            None => listed.push(Listed::Point(vm.numeric()?)),
        }
        vm.comma()?;
    }
    if listed.is_empty() { Err(vm.error(span, "a curve needs at least one point")) } else { Ok(listed) }
}

fn points(vm: &Vm, listed: &[Listed]) -> Result<Vec<Numeric>> {
    let mut points = Vec::new();
    for item in listed {
        match item {
            Listed::Point(point) => points.push(*point),
            Listed::Array(span, array) => {
                let numbers: Option<Vec<_>> = (0..array.size(0)).map(|at| array.get(at)?.numeric()).collect();
                points.extend(numbers.ok_or_else(|| vm.error(*span, "every element of this array has to be a point"))?);
            }
        }
    }
    Ok(points)
}

fn widest(points: &[Numeric]) -> usize {
    points.iter().map(|point| point.size).max().unwrap_or(1)
}

fn check_controls(vm: &Vm, span: Span, controls: &[Numeric]) -> Result<()> {
    match controls.len() {
        ..=MAX_CONTROLS => Ok(()),
        count => Err(vm.error(span, format_args!("a Bezier curve takes up to {MAX_CONTROLS} points, not {count}"))),
    }
}
