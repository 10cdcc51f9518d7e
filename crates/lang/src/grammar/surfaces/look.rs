//! `look solid`, `look fibres { }`, `look hair { }` and `look points { }`.

use super::{field, pair, whole};
use crate::diagnostic::Result;
use crate::source::token::Token;
use crate::vm::Parser;
use kinora_base::DVec3;
use kinora_shape::bspline::{Hair, Look, Scatter};
use kinora_surface::Net;

/// Lengths that are not given are shares of the surface's size.
pub fn read(p: &mut Parser, net: &Net) -> Result<Look> {
    let size = net.hull().size().length();
    let scatter = Scatter { count: 10_000, radius: size / 600.0, density: None, even: false };
    let mut look = match &*p.word()? {
        "solid" => Look::Solid,
        "fibres" | "fibers" => Look::Fibres { counts: [32, 32], radius: scatter.radius },
        "hair" => Look::Hair(scatter, Hair { length: size / 12.0, direction: None, bend: DVec3::ZERO, jitter: 0.2 }),
        "points" => Look::Points(scatter),
        _ => return Err(p.expected("`solid`, `fibres`, `hair` or `points`")),
    };
    if p.past().peek()? == Token::OpenBrace {
        p.braced(|p| {
            while item(p, &mut look)? {}
            Ok(())
        })?;
    }
    Ok(look)
}

fn item(p: &mut Parser, look: &mut Look) -> Result<bool> {
    match (&*p.word()?, look) {
        ("count", Look::Fibres { counts, .. }) => *counts = pair(p.past())?,
        ("radius", Look::Fibres { radius, .. }) => *radius = p.past().float()?,
        ("count", Look::Hair(scatter, _) | Look::Points(scatter)) => scatter.count = whole(p.past())?,
        ("radius", Look::Hair(scatter, _) | Look::Points(scatter)) => scatter.radius = p.past().float()?,
        ("density", Look::Hair(scatter, _) | Look::Points(scatter)) => scatter.density = Some(field(p.past())?),
        ("even", Look::Hair(scatter, _) | Look::Points(scatter)) => scatter.even = p.past().switch()?,
        ("length", Look::Hair(_, hair)) => hair.length = p.past().float()?,
        ("direction", Look::Hair(_, hair)) => hair.direction = Some(p.past().vector()?),
        ("bend", Look::Hair(_, hair)) => hair.bend = p.past().vector()?,
        ("jitter", Look::Hair(_, hair)) => hair.jitter = p.past().float()?.clamp(0.0, 1.0),
        _ => return Ok(false),
    }
    Ok(true)
}
