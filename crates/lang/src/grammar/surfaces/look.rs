//! `look solid`, `look fibres { }`, `look hair { }` and `look points { }`.

use super::{field, pair, whole};
use crate::diagnostic::Result;
use crate::source::Token;
use crate::vm::Vm;
use kinora_base::DVec3;
use kinora_shape::bspline::{Hair, Look, Scatter};
use kinora_surface::Net;

/// Lengths that are not given are shares of the surface's size.
pub fn read(vm: &mut Vm, net: &Net) -> Result<Look> {
    let size = net.hull().size().length();
    let scatter = Scatter { count: 10_000, radius: size / 600.0, density: None, even: false };
    let mut look = match &*vm.word()? {
        "solid" => Look::Solid,
        "fibres" | "fibers" => Look::Fibres { counts: [32, 32], radius: scatter.radius },
        "hair" => Look::Hair(scatter, Hair { length: size / 12.0, direction: None, bend: DVec3::ZERO, jitter: 0.2 }),
        "points" => Look::Points(scatter),
        _ => return Err(vm.expected("`solid`, `fibres`, `hair` or `points`")),
    };
    if vm.past().peek()? == Token::OpenBrace {
        vm.braced(|vm| {
            while item(vm, &mut look)? {}
            Ok(())
        })?;
    }
    Ok(look)
}

fn item(vm: &mut Vm, look: &mut Look) -> Result<bool> {
    match (&*vm.word()?, look) {
        ("count", Look::Fibres { counts, .. }) => *counts = pair(vm.past())?,
        ("radius", Look::Fibres { radius, .. }) => *radius = vm.past().float()?,
        ("count", Look::Hair(scatter, _) | Look::Points(scatter)) => scatter.count = whole(vm.past())?,
        ("radius", Look::Hair(scatter, _) | Look::Points(scatter)) => scatter.radius = vm.past().float()?,
        ("density", Look::Hair(scatter, _) | Look::Points(scatter)) => scatter.density = Some(field(vm.past())?),
        ("even", Look::Hair(scatter, _) | Look::Points(scatter)) => scatter.even = vm.past().switch()?,
        ("length", Look::Hair(_, hair)) => hair.length = vm.past().float()?,
        ("direction", Look::Hair(_, hair)) => hair.direction = Some(vm.past().vector()?),
        ("bend", Look::Hair(_, hair)) => hair.bend = vm.past().vector()?,
        ("jitter", Look::Hair(_, hair)) => hair.jitter = vm.past().float()?.clamp(0.0, 1.0),
        _ => return Ok(false),
    }
    Ok(true)
}
