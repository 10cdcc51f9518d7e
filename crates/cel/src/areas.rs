//! A drawing as flat areas of one colour each, cut to its mattes: what a solid is made from.

use crate::budget::MAX_POINTS;
use crate::effects::boundary;
use crate::{Colour, DrawError, Drawing, FIELD, Matte, Outline, Paint, Shows};

/// Outlines that are filled by the even-odd rule.
#[derive(Clone, Debug)]
pub struct Area {
    /// The area's edges and holes.
    pub outlines: Vec<Outline>,
    /// The mean of its paint, with the opacity of its layers.
    pub colour: Colour,
    /// Whether it has been given no paint.
    pub is_plain: bool,
}

/// What is too complex to be made into areas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooComplex {
    /// A fill has too many outlines within one another.
    Fill,
    /// A stroke crosses itself too often.
    Stroke,
    /// A matte crosses what it cuts too often.
    Matte,
}

impl Drawing {
    /// The fills and strokes, from the back to the front. A matte cuts them where it lets through less than half. Blurs
    /// and soft edges are left out. Curves that have to be cut stray no further than `tolerance`.
    pub fn areas(&self, tolerance: f64) -> Result<Vec<Area>, TooComplex> {
        let mut areas = Vec::new();
        for part in &self.parts {
            let mut own = Vec::new();
            if let Some(paint) = &part.fill {
                own.extend(
                    part.even_odd_groups().ok_or(TooComplex::Fill)?.into_iter().map(|outlines| (outlines, paint)),
                );
            }
            if let Some(stroke) = &part.stroke {
                own.push((stroke.edge(&part.outlines, tolerance).ok_or(TooComplex::Stroke)?, &stroke.paint));
            }
            let opacity: f32 = part.layers.iter().map(|layer| layer.opacity).product();
            for (mut outlines, paint) in own {
                for matte in part.layers.iter().filter_map(|layer| layer.matte.as_ref()) {
                    outlines = kinora_base::with_stack(|| cut(outlines, matte, tolerance))?;
                }
                let mean = paint.mean();
                let colour = Colour { alpha: mean.alpha * opacity, ..mean };
                areas.push(Area { outlines, colour, is_plain: matches!(paint, Paint::Plain) });
            }
        }
        areas.retain(|area| !area.outlines.is_empty() && area.colour.alpha > 0.0);
        Ok(areas)
    }
}

/// The edge of the places whose winding number `fills` accepts, with the area on its left.
fn edge(polygons: Vec<Outline>, fills: fn(i32) -> bool) -> Result<Vec<Outline>, TooComplex> {
    let afford = |work: f64| if work <= MAX_POINTS { Ok(()) } else { Err(DrawError::TooLarge) };
    boundary(FIELD, &afford, polygons, fills).map_err(|_| TooComplex::Matte)
}

fn even_odd(mut outlines: Vec<Outline>, tolerance: f64) -> Result<Vec<Outline>, TooComplex> {
    outlines.iter_mut().for_each(|outline| outline.flatten(tolerance));
    edge(outlines, |winding| winding % 2 != 0)
}

fn without(kept: Vec<Outline>, removed: &[Outline]) -> Result<Vec<Outline>, TooComplex> {
    edge(kept.into_iter().chain(removed.iter().map(|outline| outline.restarted(0, true))).collect(), |winding| {
        winding > 0
    })
}

/// What a matte leaves of an area. If that is all of it, its curves stay curves.
fn cut(outlines: Vec<Outline>, matte: &Matte, tolerance: f64) -> Result<Vec<Outline>, TooComplex> {
    let near = matte.drawing_in(Outline::hull_of(&outlines));
    let mut covered = Vec::new();
    for area in near.areas(tolerance)?.into_iter().filter(|area| area.colour.alpha >= 0.5) {
        let own = even_odd(area.outlines, tolerance)?;
        if matte.shows == Shows::Light && area.colour.rgb.x < 0.5 {
            covered = without(edge(covered, |winding| winding > 0)?, &own)?;
        } else {
            covered.extend(own);
        }
    }
    let (whole, covered) = (even_odd(outlines.clone(), tolerance)?, edge(covered, |winding| winding > 0)?);
    let size = |polygons: &[Outline]| polygons.iter().map(Outline::area).sum::<f64>();
    let (whole_size, slack) = (size(&whole), tolerance * whole.iter().map(Outline::length).sum::<f64>() / 4.0);
    let left = match matte.shows {
        Shows::Outside => without(whole, &covered)?,
        Shows::Inside | Shows::Light => edge([whole, covered].concat(), |winding| winding > 1)?,
    };
    Ok(if !left.is_empty() && whole_size - size(&left) < slack { outlines } else { left })
}
