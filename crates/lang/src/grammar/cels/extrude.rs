//! `extrude { DRAWING, DEPTH }`: the fills and strokes of a drawing as prisms.

use super::pigment::AreaColours;
use super::{drawn, figure_value, moment};
use crate::diagnostic::Result;
use crate::grammar::surfaces;
use crate::output::recording::Outcome;
use crate::source::Span;
use crate::vm::Vm;
use kinora_base::{DAffine3, DMat3, DVec2, DVec3};
use kinora_cel::{Area, Colour, FIELD, Outline, TooComplex, thirds};
use kinora_scene::{Body, Combination, Csg, Movement, Object};
use kinora_shape::curved::{self, SplineKind, Sweep};

/// How far the flat sides of a stroke may stray from its curves, in the drawing's units.
const TOLERANCE: f64 = 0.02;
/// Points nearer than this, in the drawing's units, count as one.
const SAME_POINT: f64 = 1e-4;
/// How far a point is moved that would otherwise close a prism's loop early.
const NUDGE: f64 = 1e-3;
/// Paint that is less opaque than this share of the drawing's most opaque paint is only shading on what lies behind it.
const SOLID: f32 = 0.5;

/// The square from 0 to 1000 becomes that from 0 to 1 in x and y, and the depth runs along z.
pub struct Extrusion {
    /// The prisms, from the back of the drawing to the front.
    prisms: Vec<Prism>,
    /// The areas whose colours lie over one another. There are none if the drawing has no paint of its own.
    paint_layers: Vec<Area>,
    depth: f64,
}

struct Prism {
    kind: SplineKind,
    points: Vec<DVec2>,
    colour: Colour,
}

pub fn extrude(vm: &mut Vm, span: Span) -> Result<Extrusion> {
    let (figure, depth) = (figure_value(vm)?.figure, vm.then()?.float()?);
    let moment = moment(vm, figure.moves());
    let drawing = loop {
        if let Some(drawing) = drawn(vm, span, figure.draw(&moment))? {
            break drawing;
        }
    };
    let mut areas = drawing.areas(TOLERANCE).map_err(|cause| match cause {
        TooComplex::Fill => {
            vm.error(span, "a fill in this drawing has too many outlines within one another to extrude")
        }
        TooComplex::Stroke => {
            vm.error(span, "a stroke in this drawing is too complex to extrude").with_help("give it `stroke none`")
        }
        TooComplex::Matte => vm.error(span, "a matte in this drawing is too complex to extrude"),
    })?;
    let most_opaque = areas.iter().map(|area| area.colour.alpha).fold(0.0, f32::max);
    areas.iter_mut().for_each(|area| area.colour.alpha /= most_opaque);
    let solids = || areas.iter().filter(|area| area.colour.alpha >= SOLID);
    // A see-through solid has its own colour where nothing lies behind it.
    let backing = solids().filter(|area| area.colour.alpha < 1.0);
    let backing = backing.map(|area| Area { colour: Colour::opaque(area.colour.rgb), ..area.clone() });
    let paint_layers = backing.chain(areas.iter().cloned()).skip_while(|area| area.colour.alpha < 1.0);
    let paint_layers = if areas.iter().all(|area| area.is_plain) { Vec::new() } else { paint_layers.collect() };
    Ok(Extrusion { prisms: solids().filter_map(Prism::of).collect(), paint_layers, depth })
}

impl Prism {
    fn of(area: &Area) -> Option<Self> {
        let (kind, points) = section(area.outlines.clone());
        (!points.is_empty()).then_some(Self { kind, points, colour: area.colour })
    }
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
        if !self.paint_layers.is_empty() {
            surfaces::paint(
                object.texture.insert(vm.frame.defaults().texture.clone().into()).edit(),
                AreaColours::new(&self.paint_layers).pigment(),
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
        let paint_layers: Vec<_> = self.paint_layers.iter().filter_map(Prism::of).collect();
        for run in paint_layers.chunk_by(|a, b| a.colour == b.colour && a.colour.alpha == 1.0) {
            let Colour { rgb, alpha } = run[0].colour;
            let own = format!("rgb <{},{},{}>", rgb.x, rgb.y, rgb.z);
            if pigment.is_empty() {
                pigment = own;
                continue;
            }
            // Nudged copies take in the prisms' own walls, and stretched ones their faces.
            let nudged = ["<2,0,0>", "<-1,2,0>", "<-1,-2,0>"].map(|nudge| {
                format!("{} scale <1,1,3> translate {nudge} / 10000 - z * {} }}\n", union(run), self.depth)
            });
            let region = format!("union {{ {}}}", nudged.concat());
            if alpha == 1.0 {
                openings.push(format!("object {{ {region} pigment {{ "));
                pigment += &format!(" }} pigment {{ {own} }} }}");
            } else {
                openings.push(format!(
                    "pigment_pattern {{ object {{ {region} color rgb 0 color rgb {alpha} }} }} pigment_map {{ [0 "
                ));
                pigment += &format!("] [1 {own}] }}");
            }
        }
        openings.reverse();
        let pigment = (!pigment.is_empty()).then(|| format!("pigment {{ {}{pigment} }}", openings.concat()));
        Outcome::ObjectText(union(&self.prisms) + "}", pigment)
    }
}
