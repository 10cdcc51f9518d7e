//! `outline` and `circle`.

use super::{number, point};
use crate::diagnostic::Result;
use crate::vm::Parser;
use kinora_cel::{Sketch, Step};

pub(super) fn outline(p: &mut Parser) -> Result<Sketch> {
    let mut sketch = Sketch { steps: Vec::new(), closed: true, smooth: false };
    loop {
        match &*p.word()? {
            // These take no float, which could not be told from a point.
            "open" => (_, sketch.closed) = (p.past(), false),
            "smooth" => (_, sketch.smooth) = (p.past(), true),
            "via" if matches!(sketch.steps.last(), None | Some(Step::Handles(_))) => return Err(p.expected("a point")),
            "via" => sketch.steps.push(Step::Handles([point(p.past())?, point(p.then()?)?])),
            "arc" => {
                let numbers =
                    p.past().braced(|p| Ok([point(p)?, number(p.then()?)?, number(p.then()?)?, number(p.then()?)?]))?;
                sketch.steps.push(Step::Arc(numbers.into()));
            }
            _ if p.at_number()? => {
                let (span, (place, size)) = (p.next_span()?, super::keyed(p, "a point such as <500, 500>", &[2, 3])?);
                super::warn_of_depth(p, span, &place, size);
                sketch.steps.push(Step::Point(place));
            }
            _ if !sketch.closed && matches!(sketch.steps.last(), Some(Step::Handles(_))) => {
                return Err(p.expected("a point"));
            }
            _ => return Ok(sketch),
        }
    }
}

pub(super) fn circle(p: &mut Parser) -> Result<Sketch> {
    let arc = [point(p)?, number(p.then()?)?, 0.0.into(), 360.0.into()];
    Ok(Sketch { steps: vec![Step::Arc(arc.into())], closed: true, smooth: false })
}
