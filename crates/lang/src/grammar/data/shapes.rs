//! `spheres`, `tubes`, `triangles` and `contour`.

use super::colours::{self, Colouring};
use super::operand::{self, Operand};
use super::volume;
use crate::diagnostic::Result;
use crate::grammar::blocks;
use crate::output::recording::{DataShape, Outcome};
use crate::source::Span;
use crate::vm::{Vm, load, record};
use kinora_base::{Content, DVec3, Digest};
use kinora_data::Array;
use kinora_scene::{Body, Combination, Csg, Movement, Object, Texture};
use kinora_shape::bulk::{Colours, Radii, Sites, Spheres, Tubes};
use kinora_shape::{MeshData, Primitive, ShapeError};
use kinora_syntax::schema;
use std::sync::{Arc, OnceLock};

/// The memory that a contour takes for each vertex, with its faces and their BVH.
const BYTES_A_VERTEX: u64 = 128;

/// Reads what a shape's block holds before its modifiers. The span is that of the shape's word.
pub type Reader = fn(&mut Vm, Span) -> Result<Parts>;

/// What an object is put together from.
pub struct Parts {
    geometry: Geometry,
    colours: Option<(Colours, Sites)>,
    transmit: Option<f32>,
}

/// A shape, unless there is nothing to show, and the point that its coordinates are measured from.
type Geometry = (Option<Primitive>, DVec3);

/// The items that all these shapes take.
#[derive(Default)]
struct Look {
    colouring: Option<Colouring>,
    transmit: Option<f32>,
}

#[derive(Content)]
enum Radius {
    Same(f64),
    Each(Operand),
}

/// Reads one of these objects with its modifiers. The cursor is on its word.
pub fn object(vm: &mut Vm, read: Reader) -> Result<Object> {
    let (span, begun) = (vm.span(), record::begin_construct(vm));
    vm.past().braced(|vm| {
        let (Parts { geometry: (mut shape, origin), colours, transmit }, shown) =
            (read(vm, span)?, Arc::new(OnceLock::new()));
        record::end_construct(vm, begun, |_| Outcome::DataShape(shown.clone()))?;
        let nothing = || Body::Csg(Csg { combination: Combination::Union, children: Vec::new() }.into());
        let mut object = Object::new(shape.clone().map_or_else(nothing, Body::Primitive));
        if origin != DVec3::ZERO {
            object.transform(&Movement::translate(origin));
        }
        let mut object = blocks::modified(vm, span, object)?;
        let word = vm.word()?;
        if !word.is_empty() && schema::blocks_named(&vm.job.spelling(span)).any(|block| block.has(&word)) {
            return Err(vm.error(vm.span(), format_args!("`{word}` has to come before the object's modifiers")));
        }
        if let (Some((colours, sites)), Body::Primitive(plain)) = (colours, &mut object.body) {
            *plain = built(vm, span, plain.coloured(colours.into(), sites))?;
            shape = Some(plain.clone());
            let texture = object.texture.get_or_insert_with(|| vm.frame.defaults().texture.clone().into());
            if let (Some(transmit), Texture::Layers(layers)) = (transmit, texture.edit()) {
                layers.iter_mut().for_each(|layer| layer.pigment.colour.transmit = transmit);
            }
        }
        let texture = object.texture.as_ref().map(|texture| texture.value.clone());
        shown.get_or_init(|| DataShape { shape, origin, texture });
        Ok(object)
    })
}

fn built<T>(vm: &Vm, span: Span, shape: std::result::Result<T, ShapeError>) -> Result<T> {
    shape.map_err(|why| vm.error(span, why))
}

/// Keeps a shape from frame to frame, unless it is made of a step, which is seldom seen twice.
fn kept(vm: &mut Vm, main: &Operand, key: Digest, make: impl FnOnce(&mut Vm) -> Result<Geometry>) -> Result<Geometry> {
    if main.array.is_step() { make(vm) } else { load::cached(vm, key, make) }
}

impl Look {
    /// Reads a shape's items. `own` reads one that only this shape takes, or returns false.
    fn read(vm: &mut Vm, mut own: impl FnMut(&mut Vm, &str) -> Result<bool>) -> Result<Self> {
        let mut look = Self::default();
        loop {
            match &*vm.word()? {
                word if own(vm, word)? => {}
                "colormap" => look.colouring = Some(Colouring::mapped(vm.past())?),
                "colors" | "colours" => look.colouring = Some(Colouring::listed(vm.past())?),
                "transmit" if look.colouring.is_some() => look.transmit = Some(vm.past().single()?),
                "transmit" => {
                    return Err(vm.error(vm.span(), "`transmit` stands here only after `colormap` or `colors`"));
                }
                _ => return Ok(look),
            }
        }
    }

    /// Gives the colours to the first kind of site of which there are as many. Each comes with its number and name.
    fn on(self, vm: &mut Vm, geometry: Geometry, sites: &[(Sites, usize, &str)]) -> Result<Parts> {
        let Some(colouring) = self.colouring else { return Ok(Parts { geometry, colours: None, transmit: None }) };
        let (colours, alpha) = colouring.colours(vm)?;
        let Some(&(chosen, ..)) = sites.iter().find(|(_, count, _)| *count == colours.count()) else {
            let counts = Vec::from_iter(sites.iter().map(|(_, count, name)| format!("{count} {name}"))).join(" and ");
            let rows = colouring.rows();
            return rows.check(vm, Err(rows.array.wrong_shape(format_args!("there are {counts} to colour"))));
        };
        let transmit =
            if alpha < 1.0 { Some(1.0 - alpha * (1.0 - self.transmit.unwrap_or(0.0))) } else { self.transmit };
        Ok(Parts { geometry, colours: Some((colours, chosen)), transmit })
    }
}

impl Radius {
    fn read(vm: &mut Vm) -> Result<Self> {
        let span = vm.next_span()?;
        if operand::is_ahead(vm)? {
            return operand::read(vm).map(Self::Each);
        }
        match vm.numeric()? {
            radii if radii.size > 1 => operand::of_number(vm, span, radii, "radius").map(Self::Each),
            radius if (0.0..=f64::from(f32::MAX)).contains(&radius.parts[0]) => Ok(Self::Same(radius.parts[0])),
            radius => Err(vm.error(span, format_args!("a radius cannot be {}", radius.parts[0]))),
        }
    }

    /// Returns the radii of so many elements.
    fn radii(&self, vm: &Vm, count: usize, elements: &str) -> Result<Radii> {
        let read = |array: &Array| match array.shape() {
            [] => Ok(Radii::Same(array.sizes()?[0].into())),
            _ => {
                let need = format!("the {count} {elements} need one radius each");
                let fits = array.row_count(&[], &need)? == count;
                if fits { array.sizes().map(Radii::Each) } else { Err(array.wrong_shape(need)) }
            }
        };
        match self {
            Self::Same(radius) => Ok(Radii::Same(*radius)),
            Self::Each(radii) => radii.load(vm, read),
        }
    }
}

fn row_count(operand: &Operand) -> usize {
    operand.array.shape().first().copied().unwrap_or(0)
}

/// Reads rows of `N` numbers of points.
fn index_rows<const N: usize>(vm: &Vm, rows: &Operand, points: &Operand, need: &str) -> Result<Vec<[u32; N]>> {
    let indices = rows.load(vm, |array| array.row_count(&[N], need).and_then(|_| array.indices_into(&points.array)))?;
    Ok(indices.as_chunks().0.to_vec())
}

pub fn spheres(vm: &mut Vm, span: Span) -> Result<Parts> {
    let (points, mut radius) = (operand::read(vm)?, Radius::Same(1.0));
    let look = Look::read(vm, |vm, word| {
        if word == "radius" {
            radius = Radius::read(vm.past())?;
        }
        Ok(word == "radius")
    })?;
    let geometry = kept(vm, &points, ("spheres", &points, &radius).digest(), |vm| {
        let (origin, centres) = points.load(vm, Array::points)?;
        let radii = radius.radii(vm, centres.len(), "spheres")?;
        Ok((built(vm, span, Primitive::bulk(Spheres { centres, radii }))?, origin))
    })?;
    look.on(vm, geometry, &[(Sites::Parts, row_count(&points), "spheres")])
}

pub fn tubes(vm: &mut Vm, span: Span) -> Result<Parts> {
    let (starts, mut radius, mut pairs) = (operand::read(vm)?, Radius::Same(0.1), None);
    let has_ends = (vm.comma()? || &*vm.word()? != "pairs") && operand::is_ahead(vm)?;
    let ends = has_ends.then(|| operand::read(vm)).transpose()?;
    let look = Look::read(vm, |vm, word| {
        match word {
            "radius" => radius = Radius::read(vm.past())?,
            "pairs" if has_ends => return Err(vm.error(vm.span(), "tubes take their ends or `pairs`, but not both")),
            "pairs" => pairs = Some(operand::read(vm.past())?),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let geometry = kept(vm, &starts, ("tubes", &starts, &ends, &pairs, &radius).digest(), |vm| {
        let (origin, mut points) = starts.load(vm, Array::points)?;
        let count = points.len() as u32;
        let pairs = match (&ends, &pairs) {
            (Some(ends), _) => {
                let mismatch =
                    |array: &Array| array.wrong_shape(format_args!("{} has {count} starts", starts.array.name()));
                let fits = |array: &Array, ends: Vec<_>| {
                    if ends.len() == points.len() { Ok(ends) } else { Err(mismatch(array)) }
                };
                let ends = ends.load(vm, |array| fits(array, array.points_from(origin)?))?;
                points.extend(ends);
                (0..count).map(|start| [start, count + start]).collect()
            }
            (None, Some(pairs)) => index_rows(vm, pairs, &starts, "pairs need (M, 2)")?,
            (None, None) => (1..count).map(|end| [end - 1, end]).collect::<Vec<_>>(),
        };
        let radii = radius.radii(vm, pairs.len(), "tubes")?;
        Ok((built(vm, span, Primitive::bulk(Tubes { points, pairs, radii }))?, origin))
    })?;
    let count = row_count(&starts);
    let tubes = pairs.as_ref().map_or(count.saturating_sub((!has_ends).into()), row_count);
    let sites = [(Sites::Points, count, "points"), (Sites::Parts, tubes, "tubes")];
    look.on(vm, geometry, &sites[usize::from(has_ends)..])
}

/// Makes a mesh that has an inside if it is closed.
fn mesh(vm: &Vm, span: Span, data: MeshData) -> Result<Option<Primitive>> {
    (!data.faces.is_empty()).then(|| built(vm, span, Primitive::solid_if_closed(data))).transpose()
}

pub fn triangles(vm: &mut Vm, span: Span) -> Result<Parts> {
    let (points, rows, mut is_smooth) = (vm.then_comma(operand::read)?, operand::read(vm)?, false);
    let look = Look::read(vm, |vm, word| {
        if word == "smooth" {
            vm.skip();
            is_smooth = true;
        }
        Ok(word == "smooth")
    })?;
    let geometry = kept(vm, &points, ("triangles", &points, &rows, is_smooth).digest(), |vm| {
        let ((origin, vertices), faces) =
            (points.load(vm, Array::points)?, index_rows(vm, &rows, &points, "faces need (M, 3)")?);
        let normals = if is_smooth { kinora_data::smooth_normals(&vertices, &faces) } else { Vec::new() };
        Ok((mesh(vm, span, MeshData { vertices, normals, faces, ..MeshData::default() })?, origin))
    })?;
    look.on(vm, geometry, &[(Sites::Points, row_count(&points), "vertices"), (Sites::Parts, row_count(&rows), "faces")])
}

pub fn contour(vm: &mut Vm, span: Span) -> Result<Parts> {
    let (samples, mut level, mut corners) = (operand::read(vm)?, None, None);
    let look = Look::read(vm, |vm, word| {
        match word {
            "level" => level = Some(vm.past().float()?),
            "box" => corners = Some(volume::corners(vm.past())?),
            "colors" | "colours" => {
                return Err(vm.error(vm.span(), "a contour takes its colours from `colormap` and a second volume"));
            }
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    let grid = volume::grid(vm, &samples)?;
    let Some(level) = level.filter(|level| level.is_finite()) else {
        let [least, most] = samples.range(vm)?;
        let help = format_args!("{} runs from {} to {}", samples.array.name(), least as f32, most as f32);
        return Err(vm.error(span, "a `contour` needs a `level`").with_help(help));
    };
    let [first, last] = corners.unwrap_or([DVec3::ZERO, grid.cells()]);
    let geometry = kept(vm, &samples, ("contour", &samples, level, first, last).digest(), |vm| {
        let room = (vm.job.limits().memory.saturating_mul(1 << 20) / BYTES_A_VERTEX) as usize;
        let too_many = |count| vm.past_limit(span, format_args!("a contour of {count} vertices"), "memory");
        Ok((mesh(vm, span, MeshData::contour(&grid, level, last - first, room).map_err(too_many)?)?, first))
    })?;
    let colours = match look.colouring {
        Some(Colouring::Mapped(map, values, range)) => {
            let (values, mesh) = (volume::grid(vm, &values)?, geometry.0.as_ref().and_then(Primitive::as_mesh));
            let vertices = mesh.map_or(&[][..], |mesh| &mesh.data().vertices);
            let values = vertices.iter().map(|vertex| values.interpolated(vertex.as_dvec3() / (last - first)));
            Some((colours::mapped(vm, map, values.map(colours::entry_in(range)).collect()), Sites::Points))
        }
        _ => None,
    };
    Ok(Parts { geometry, colours, transmit: look.transmit })
}
