//! Measuring and placing drawings: `min_extent`, `max_extent`, `anchor` and `project`.

use super::{drawn, figure, keyed, moment, one_of};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::Span;
use crate::vm::{Vm, final_camera};
use kinora_base::{DVec2, DVec3};
use kinora_cel::{Anchor, Rect};

/// Reads a drawing, and returns the corners of the box around it at the present clock.
pub fn extent(vm: &mut Vm, span: Span) -> Result<[DVec3; 2]> {
    let figure = figure(vm)?;
    let moment = moment(vm, figure.moves());
    loop {
        if let Some(drawing) = drawn(vm, span, figure.draw(&moment))? {
            // What has not been drawn on yet still has a place.
            let bounds = [drawing.extent(), drawing.rest].into_iter().find(|bounds| !bounds.is_empty());
            return Ok(bounds.map_or([DVec2::ZERO; 2], |it| [it.min, it.max]).map(|corner| corner.extend(0.0)));
        }
    }
}

/// Reads what follows `anchor`.
pub(super) fn anchor(vm: &mut Vm) -> Result<Anchor> {
    let places = [
        ("top_left", [0.0, 1.0]),
        ("top", [0.5, 1.0]),
        ("top_right", [1.0, 1.0]),
        ("left", [0.0, 0.5]),
        ("centre", [0.5, 0.5]),
        ("center", [0.5, 0.5]),
        ("right", [1.0, 0.5]),
        ("bottom_left", [0.0, 0.0]),
        ("bottom", [0.5, 0.0]),
        ("bottom_right", [1.0, 0.0]),
    ];
    let shares = DVec2::from(one_of(vm, &places)?);
    let (margin, size) =
        if vm.then()?.at_number()? { keyed(vm, "a margin such as <40, 40>", &[1, 2, 3])? } else { (0.0.into(), 1) };
    // Along an edge, a vector shifts the drawing, and a single margin leaves it in the middle.
    let inward = (1.0 - 2.0 * shares).map(|way| if way == 0.0 && size > 1 { 1.0 } else { way });
    Ok(Anchor { shares, picture: Rect::of_picture(vm.frame.image_size), margin, inward })
}

/// Reads the argument of `project`, and gives the place on the plane where the frame's camera shows that point.
pub fn project(vm: &mut Vm, span: Span) -> Result<Numeric> {
    let point = vm.vector()?;
    let Some(seen) = final_camera::camera(vm, span)?.place_of(point) else {
        return Err(vm.error(span, "`project` cannot follow an `omnimax`, `mesh_camera` or `user_defined` camera"));
    };
    let picture = Rect::of_picture(vm.frame.image_size);
    let place = picture.centre() + seen * picture.size();
    Ok(Numeric::new(&place.to_array()))
}
