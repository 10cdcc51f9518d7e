//! STL, in binary and in ASCII. Its normals are ignored, since a facet's corners say the same.

use crate::error::{Result, invalid};
use crate::geometry::{GRAIN, Geometry, Palette};
use crate::model::{Model, Options, no_faces};
use crate::polygons::join;
use crate::text::{self, Line};
use glam::Vec3;
use kinora_base::{Gamma, Rgb};
use kinora_shape::MeshData;
use rayon::prelude::*;

/// The bytes of a binary file's header, with its count of facets.
const HEADER: usize = 84;
/// The bytes of a normal, three corners and two spare bytes.
const FACET: usize = 50;

pub fn read(bytes: &[u8], options: &Options) -> Result<Model> {
    let padded = text::without_bom(bytes);
    // Some programs pad a text with NULs. Those that start within a binary header are rather a part of it.
    let last = padded.iter().rposition(|&byte| byte != 0).filter(|&last| last >= HEADER);
    let unpadded = &padded[..last.map_or(padded.len(), |last| last + 1)];
    // Many binary files start with `solid` too, but their counts and numbers hold bytes that no text does.
    let is_text = unpadded.iter().take(HEADER + 8 * FACET).all(|&byte| byte >= b'\t');
    if is_text && !has_binary_length(bytes) { ascii(unpadded, options) } else { binary(bytes, options) }
}

fn stated_count(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(..HEADER)?.last_chunk()?) as usize)
}

/// Tells whether a file is exactly as long as a binary one with its count of facets.
pub fn has_binary_length(bytes: &[u8]) -> bool {
    stated_count(bytes).is_some_and(|count| HEADER as u64 + count as u64 * FACET as u64 == bytes.len() as u64)
}

fn binary(bytes: &[u8], options: &Options) -> Result<Model> {
    let count = stated_count(bytes).ok_or_else(|| invalid!("it ends within its header"))?;
    let (facets, spare) = bytes[HEADER..].as_chunks::<FACET>();
    // A program that writes to a pipe cannot go back to fill in the count.
    let count = if count == 0 && spare.is_empty() { facets.len() } else { count };
    let cut_short = || invalid!("it is cut short: it should have {count} triangles, but ends after {}", facets.len());
    let facets = facets.get(..count).ok_or_else(cut_short)?;
    options.allow(count)?;
    let corner = |number: usize| {
        let floats = facets[number / 3][12 * (1 + number % 3)..].as_chunks().0;
        Vec3::from_array([0, 1, 2].map(|axis| f32::from_le_bytes(floats[axis])))
    };
    let mut geometry = triangles((0..3 * count).into_par_iter().with_min_len(GRAIN).map(corner).collect())?;
    let colour = facet_colour(&bytes[..HEADER]);
    if facets.par_iter().with_min_len(GRAIN).any(|facet| colour(facet).is_some()) {
        let mut palette = Palette::default();
        geometry.data.face_textures = facets.iter().map(|facet| [palette.number(None, colour(facet)); 3]).collect();
        geometry.swatches = palette.finish(Gamma::Srgb, options.working);
    }
    let mut model = Model::default();
    model.add_part(String::new(), None, geometry.mirrored()?);
    Ok(model)
}

/// Returns the reader of the colour in a facet's spare bytes, which have five bits for each component and a flag.
///
/// Materialise's files have `COLOR=` and the usual colour in the header, start with red, and clear the flag. VisCAM's
/// start with blue and set the flag.
fn facet_colour(header: &[u8]) -> impl Fn(&[u8; FACET]) -> Option<Rgb> {
    let usual = memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk::<3>());
    let usual = usual.map(|bytes| Rgb::from_array(bytes.map(f32::from)) / 255.0);
    move |&[.., low, high]| {
        let bits = u16::from_le_bytes([low, high]);
        let colour = |shifts: [u8; 3]| Rgb::from_array(shifts.map(|shift| f32::from(bits >> shift & 31))) / 31.0;
        match (usual, bits >> 15) {
            // Some programs write the header's colour and leave the spare bytes at 0.
            (Some(_), 0) if bits != 0 => Some(colour([0, 5, 10])),
            (None, 1) => Some(colour([10, 5, 0])),
            _ => usual,
        }
    }
}

/// Makes a triangle of every three corners.
fn triangles(vertices: Vec<Vec3>) -> Result<Geometry> {
    if vertices.is_empty() {
        return Err(no_faces(0));
    }
    let faces = (0..vertices.len() as u32 / 3).into_par_iter().with_min_len(GRAIN);
    let faces = faces.map(|face| [3 * face, 3 * face + 1, 3 * face + 2]).collect();
    Ok(Geometry::plain(MeshData { vertices, faces, ..MeshData::default() }, None))
}

/// What a chunk of an ASCII file holds.
#[derive(Default)]
struct Batch {
    vertices: Vec<Vec3>,
    /// The name of each solid, and the number of the batch's vertices before it.
    solids: Vec<(String, usize)>,
    /// The number of `endloop`s.
    loops: usize,
    /// Whether the last word ends a solid, if there is a word.
    is_closed: Option<bool>,
}

fn ascii(text: &[u8], options: &Options) -> Result<Model> {
    let read_chunk = |chunk| {
        let mut batch = Batch::default();
        text::lines(chunk).try_for_each(|line| batch.read(line).map_err(|error| line.locate(text, error)))?;
        Ok(batch)
    };
    let batches: Vec<Result<Batch>> = text::chunks(text).into_par_iter().map(read_chunk).collect();
    let batches = batches.into_iter().collect::<Result<Vec<_>>>()?;
    let (mut solids, mut corners, mut loops) = (vec![(String::new(), 0)], 0, 0);
    for batch in &batches {
        solids.extend(batch.solids.iter().map(|(name, first)| (name.clone(), corners + first)));
        (corners, loops) = (corners + batch.vertices.len(), loops + batch.loops);
    }
    if batches.iter().rev().find_map(|batch| batch.is_closed) == Some(false) {
        return Err(invalid!("it is cut short: it does not end with `endsolid`"));
    } else if corners != 3 * loops || solids.iter().any(|(_, first)| first % 3 != 0) {
        return Err(invalid!("each facet needs three vertices, but its {loops} facets have {corners}"));
    }
    options.allow(loops)?;
    let (mut vertices, mut parts) = (join(&batches, |batch| &batch.vertices), Vec::new());
    for (name, first) in solids.into_iter().rev() {
        if first < vertices.len() {
            parts.push((name, if first == 0 { std::mem::take(&mut vertices) } else { vertices.split_off(first) }));
        }
    }
    let mut model = Model::default();
    for (name, vertices) in parts.into_iter().rev() {
        model.add_part(name, None, triangles(vertices)?.mirrored()?);
    }
    if model.nodes.is_empty() { Err(no_faces(0)) } else { Ok(model) }
}

impl Batch {
    fn read(&mut self, mut line: Line) -> Result<()> {
        while !line.is_done() {
            let (before, word) = (line, line.word());
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            self.is_closed = Some(is("endsolid") || is("end"));
            if is("vertex") {
                self.vertices.push(line.vector()?);
            } else if is("endloop") {
                self.loops += 1;
            } else if is("normal") || is("color") {
                // An undefined normal is spelt in many ways, such as `-1.#IND`.
                (0..3).for_each(|_| _ = line.word());
            } else if is("solid") {
                self.solids.push((line.name(), self.vertices.len()));
                break;
            } else if self.is_closed == Some(true) {
                break;
            } else if !(is("facet") || is("outer") || is("loop") || is("endfacet")) {
                return Err(before.expected("a word of STL, such as `facet` or `vertex`"));
            }
        }
        Ok(())
    }
}
