//! `extrude { DRAWING, DEPTH }`: the filled areas of a drawing as prisms.

use super::{art, moment};
use crate::diagnostic::Result;
use crate::parser::Parser;
use crate::token::Span;
use kinora_base::{DAffine3, DMat3, DVec2, DVec3};
use kinora_cel::{FIELD, Outline};
use kinora_scene::{Body, Combination, Csg, Movement, Object};
use kinora_shape::curved::{self, SplineKind, Sweep};

/// The square from 0 to 1000 becomes that from 0 to 1 in x and y, and the depth runs along z.
pub struct Extrusion {
    /// Each prism's points.
    prisms: Vec<(SplineKind, Vec<DVec2>)>,
    depth: f64,
}

pub fn extrude(p: &mut Parser, span: Span) -> Result<Extrusion> {
    let (figure, depth) = (art(p)?.figure, p.then()?.float()?);
    let moment = moment(p, figure.moves());
    let drawing = figure.draw(&moment).map_err(|problem| p.error(span, problem))?;
    if !drawing.parts.is_empty() && drawing.parts.iter().all(|part| part.fill.is_none()) {
        return Err(p
            .error(span, "only fills are extruded, and this drawing has none")
            .with_help("`fx brush` turns lines into fills"));
    }
    let solids = drawing.parts.iter().filter(|part| part.fill.is_some()).flat_map(|part| part.even_odd_groups());
    Ok(Extrusion { prisms: solids.map(section).filter(|(_, points)| !points.is_empty()).collect(), depth })
}

fn section(mut outlines: Vec<Outline>) -> (SplineKind, Vec<DVec2>) {
    let is_curved = outlines.iter().any(|outline| !outline.handles.is_empty());
    let mut points = Vec::new();
    for outline in &mut outlines {
        if !outline.closed {
            outline.close();
        }
        let edges: Vec<_> =
            outline.edges().filter(|(start, handles, end)| handles.is_some() || start.distance(*end) > 1e-4).collect();
        let Some(&(first, ..)) = edges.first().filter(|_| edges.len() > if is_curved { 0 } else { 2 }) else {
            continue;
        };
        // A prism's loop ends where it comes back to its first point, so each edge starts where the last one ended.
        let mut start = first;
        points.extend((!is_curved).then_some(first));
        for (index, &(_, handles, end)) in edges.iter().enumerate() {
            let end = match index + 1 == edges.len() {
                true => first,
                false if end.distance(first) < 1e-4 => end + 1e-3,
                false => end,
            };
            if is_curved {
                points.push(start);
                points.extend(handles.unwrap_or([start.lerp(end, 1.0 / 3.0), start.lerp(end, 2.0 / 3.0)]));
            }
            points.push(end);
            start = end;
        }
    }
    (
        if is_curved { SplineKind::Bezier } else { SplineKind::Linear },
        points.into_iter().map(|point| point / FIELD).collect(),
    )
}

impl Extrusion {
    pub fn object(&self, p: &Parser, span: Span) -> Result<Object> {
        let upright = Movement::matrix(DAffine3::from_mat3(DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y)));
        let prism = |(kind, points): &(SplineKind, Vec<DVec2>)| {
            let made = curved::prism(*kind, Sweep::Linear, [0.0, self.depth], points, false)
                .map_err(|error| p.error(span, error))?;
            let mut object = Object::new(Body::Primitive(made.primitive));
            object.transform(&upright);
            Ok(object)
        };
        let children = self.prisms.iter().map(prism).collect::<Result<_>>()?;
        Ok(Object::new(Body::Csg(Csg { combination: Combination::Union, children }.into())))
    }

    /// The same in POV-Ray's words.
    pub fn text(&self) -> String {
        let prism = |(kind, points): &(SplineKind, Vec<DVec2>)| {
            let list: String = points.iter().map(|point| format!(", <{},{}>", point.x, point.y)).collect();
            let spline = if *kind == SplineKind::Bezier { "bezier_spline" } else { "linear_spline" };
            format!(
                "prism {{ {spline} 0, {}, {}{list} sturm matrix <1,0,0, 0,0,1, 0,1,0, 0,0,0> }}\n",
                self.depth,
                points.len()
            )
        };
        // POV-Ray wants two objects in a union.
        let padding = "sphere { 0, 0 } ".repeat(2usize.saturating_sub(self.prisms.len()));
        format!("union {{\n{}{padding}}}", self.prisms.iter().map(prism).collect::<String>())
    }
}
