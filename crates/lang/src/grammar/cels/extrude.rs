//! `extrude { DRAWING, DEPTH }`: the fills and strokes of a drawing as prisms.

use super::pigment::AreaColours;
use super::{drawn, figure_value, moment};
use crate::diagnostic::Result;
use crate::grammar::surfaces;
use crate::output::recording::Outcome;
use crate::source::Span;
use crate::vm::Vm;
use kinora_base::{DAffine3, DMat3, DVec2, DVec3, Rgb};
use kinora_cel::{FIELD, Outline, Paint, thirds};
use kinora_scene::{Body, Combination, Csg, Movement, Object};
use kinora_shape::curved::{self, SplineKind, Sweep};

/// How far the flat sides of a stroke may stray from its curves, in the drawing's units.
const TOLERANCE: f64 = 0.02;
/// Points nearer than this, in the drawing's units, count as one.
const SAME_POINT: f64 = 1e-4;
/// How far a point is moved that would otherwise close a prism's loop early.
const NUDGE: f64 = 1e-3;

/// The square from 0 to 1000 becomes that from 0 to 1 in x and y, and the depth runs along z.
pub struct Extrusion {
    /// The prisms, from the back of the drawing to the front.
    prisms: Vec<Prism>,
    /// The drawing's colours, or `None` if it has no paint of its own.
    colours: Option<AreaColours>,
    depth: f64,
}

struct Prism {
    kind: SplineKind,
    points: Vec<DVec2>,
    colour: Rgb,
}

pub fn extrude(vm: &mut Vm, span: Span) -> Result<Extrusion> {
    let (figure, depth) = (figure_value(vm)?.figure, vm.then()?.float()?);
    let moment = moment(vm, figure.moves());
    let drawing = loop {
        if let Some(drawing) = drawn(vm, span, figure.draw(&moment))? {
            break drawing;
        }
    };
    let mut areas: Vec<(Vec<Outline>, &Paint)> = Vec::new();
    for part in &drawing.parts {
        if let Some(paint) = &part.fill {
            let too_tangled =
                || vm.error(span, "a fill in this drawing has too many outlines within one another to extrude");
            areas.extend(part.even_odd_groups().ok_or_else(too_tangled)?.into_iter().map(|outlines| (outlines, paint)));
        }
        if let Some(stroke) = &part.stroke {
            let too_tangled = || {
                vm.error(span, "a stroke in this drawing is too tangled to extrude").with_help("give it `stroke none`")
            };
            areas.push((stroke.edge(&part.outlines, TOLERANCE).ok_or_else(too_tangled)?, &stroke.paint));
        }
    }
    let is_painted = areas.iter().any(|(_, paint)| !matches!(paint, Paint::Plain));
    let areas: Vec<_> = areas.into_iter().map(|(outlines, paint)| (outlines, paint.mean().rgb)).collect();
    let colours = is_painted.then(|| AreaColours::new(&areas));
    let prism = |(outlines, colour)| {
        let (kind, points) = section(outlines);
        (!points.is_empty()).then_some(Prism { kind, points, colour })
    };
    Ok(Extrusion { prisms: areas.into_iter().filter_map(prism).collect(), colours, depth })
}

fn section(mut outlines: Vec<Outline>) -> (SplineKind, Vec<DVec2>) {
    let is_curved = outlines.iter().any(|outline| !outline.handles.is_empty());
    let mut points = Vec::new();
    for outline in &mut outlines {
        if !outline.closed {
            outline.close();
        }
        let edges: Vec<_> = outline
            .edges()
            .filter(|(start, handles, end)| handles.is_some() || start.distance(*end) > SAME_POINT)
            .collect();
        let Some(&(first, ..)) = edges.first().filter(|_| edges.len() > if is_curved { 0 } else { 2 }) else {
            continue;
        };
        // A prism's loop ends where it comes back to its first point, so each edge starts where the last one ended.
        let mut start = first;
        if !is_curved {
            points.push(first);
        }
        for (index, &(_, handles, end)) in edges.iter().enumerate() {
            let end = match index + 1 == edges.len() {
                true => first,
                false if end.distance(first) < SAME_POINT => end + NUDGE,
                false => end,
            };
            if is_curved {
                points.push(start);
                points.extend(handles.unwrap_or_else(|| thirds(start, end)));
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
    pub fn object(&self, vm: &Vm, span: Span) -> Result<Object> {
        let upright = Movement::matrix(DAffine3::from_mat3(DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::Y)));
        let prism = |Prism { kind, points, .. }: &Prism| {
            let made = curved::prism(*kind, Sweep::Linear, [0.0, self.depth], points, false)
                .map_err(|error| vm.error(span, error))?;
            let mut object = Object::new(Body::Primitive(made.primitive));
            object.transform(&upright);
            Ok(object)
        };
        let children = self.prisms.iter().map(prism).collect::<Result<_>>()?;
        let mut object = Object::new(Body::Csg(Csg { combination: Combination::Union, children }.into()));
        // The colours are one pigment of the whole, so that a `pigment` replaces them and a `finish` keeps them.
        if let Some(colours) = &self.colours {
            surfaces::paint(
                object.texture.insert(vm.frame.defaults().texture.clone().into()).edit(),
                colours.pigment(),
            );
        }
        Ok(object)
    }

    /// Describes the extrusion in POV-Ray's words, for an export.
    pub fn outcome(&self) -> Outcome {
        let prism = |Prism { kind, points, .. }: &Prism| {
            let list: String = points.iter().map(|point| format!(", <{},{}>", point.x, point.y)).collect();
            let spline = if *kind == SplineKind::Bezier { "bezier_spline" } else { "linear_spline" };
            format!(
                "prism {{ {spline} 0, {}, {}{list} sturm matrix <1,0,0, 0,0,1, 0,1,0, 0,0,0> }}\n",
                self.depth,
                points.len()
            )
        };
        // POV-Ray wants two objects in a union.
        let union = |prisms: &[Prism]| {
            let padding = "sphere { 0, 0 } ".repeat(2usize.saturating_sub(prisms.len()));
            format!("union {{\n{}{padding}", prisms.iter().map(prism).collect::<String>())
        };
        // Each run's pigment holds those of the runs behind it.
        let (mut openings, mut pigment) = (Vec::new(), String::new());
        for run in self.prisms.chunk_by(|a, b| a.colour == b.colour).filter(|_| self.colours.is_some()) {
            let own = format!("pigment {{ rgb <{},{},{}> }}", run[0].colour.x, run[0].colour.y, run[0].colour.z);
            if pigment.is_empty() {
                pigment = own;
                continue;
            }
            // Nudged copies take in the prisms' own walls, and stretched ones their faces.
            let nudged = ["<2,0,0>", "<-1,2,0>", "<-1,-2,0>"].map(|nudge| {
                format!("{} scale <1,1,3> translate {nudge} / 10000 - z * {} }}\n", union(run), self.depth)
            });
            openings.push(format!("pigment {{ object {{ union {{ {}}} ", nudged.concat()));
            pigment += &format!(" {own} }} }}");
        }
        openings.reverse();
        Outcome::ObjectText(
            union(&self.prisms) + "}",
            self.colours.as_ref().map(|_| openings.concat() + &pigment).filter(|text| !text.is_empty()),
        )
    }
}
