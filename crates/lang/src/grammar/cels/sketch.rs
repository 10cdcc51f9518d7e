//! `outline` and `circle`.

use super::{number, point};
use crate::diagnostic::Result;
use crate::vm::Vm;
use kinora_cel::{Sketch, Step};

pub(super) fn outline(vm: &mut Vm) -> Result<Sketch> {
    let mut sketch = Sketch { steps: Vec::new(), closed: true, smooth: false };
    loop {
        match &*vm.word()? {
            // These take no float, which could not be told from a point.
            "open" => {
                vm.skip();
                sketch.closed = false;
            }
            "smooth" => {
                vm.skip();
                sketch.smooth = true;
            }
            "via" if matches!(sketch.steps.last(), None | Some(Step::Handles(_))) => return Err(vm.expected("a point")),
            "via" => sketch.steps.push(Step::Handles([point(vm.past())?, point(vm.then()?)?])),
            "arc" => {
                let numbers = vm
                    .past()
                    .braced(|vm| Ok([point(vm)?, number(vm.then()?)?, number(vm.then()?)?, number(vm.then()?)?]))?;
                sketch.steps.push(Step::Arc(numbers.into()));
            }
            _ if vm.at_number()? => {
                let (span, (place, size)) = (vm.next_span()?, super::keyed(vm, "a point such as <500, 500>", &[2, 3])?);
                super::warn_of_depth(vm, span, &place, size);
                sketch.steps.push(Step::Point(place));
            }
            _ if !sketch.closed && matches!(sketch.steps.last(), Some(Step::Handles(_))) => {
                return Err(vm.expected("a point"));
            }
            _ => return Ok(sketch),
        }
    }
}

pub(super) fn circle(vm: &mut Vm) -> Result<Sketch> {
    let arc = [point(vm)?, number(vm.then()?)?, 0.0.into(), 360.0.into()];
    Ok(Sketch { steps: vec![Step::Arc(arc.into())], closed: true, smooth: false })
}
