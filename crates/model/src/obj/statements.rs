//! Parses the statements of an OBJ file on all threads.
//!
//! A first pass counts each chunk's vertices. The second can then resolve and check indices at their line.

use crate::error::{Result, invalid};
use crate::model::Options;
use crate::polygons::{Faces, join};
use crate::text::{self, Line};
use glam::{Vec2, Vec3};
use kinora_shape::MeshData;
use rayon::prelude::*;
use std::borrow::Cow;

/// The lists of a whole file.
pub struct Contents {
    pub data: MeshData,
    /// The colours of the vertices, or none at all. One that is undefined stands for none.
    pub colours: Vec<Vec3>,
    /// The switches, each with the number of faces before it.
    pub switches: Vec<(usize, Switch)>,
}

/// A statement that holds for the faces after it.
#[derive(Clone)]
pub enum Switch {
    Object(String),
    Group(String),
    Material(String),
    Library(String),
    Smoothing(u32),
}

/// Numbers of vertices, uvs and normals, in the order that a face names them.
type Counts = [usize; 3];
const KINDS: [&str; 3] = ["vertex", "texture vertex", "normal"];

/// What one chunk holds.
#[derive(Default)]
struct Batch {
    /// The counts before this chunk.
    before: Counts,
    /// The counts of the whole file.
    totals: Counts,
    vertices: Vec<Vec3>,
    colours: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    faces: Faces,
    switches: Vec<(usize, Switch)>,
    /// The indices of the face being read.
    corners: [Vec<u32>; 3],
}

pub fn read(text: &[u8], options: &Options) -> Result<Contents> {
    let (text, mut totals) = (&*with_lines_joined(text), Counts::default());
    let chunks = text::chunks(text);
    let mut starts: Vec<_> = chunks.par_iter().map(|chunk| count(chunk)).collect();
    for start in &mut starts {
        (*start, totals) = (totals, std::array::from_fn(|kind| totals[kind] + start[kind]));
    }
    totals.iter().try_for_each(|&count| options.allow(count))?;
    let read_chunk = |(chunk, before)| {
        let mut batch = Batch { before, totals, ..Batch::default() };
        text::lines(chunk).try_for_each(|line| batch.read(line).map_err(|error| line.locate(text, error)))?;
        Ok(batch)
    };
    let batches: Vec<Result<Batch>> = chunks.into_par_iter().zip(starts).map(read_chunk).collect();
    let mut batches = batches.into_iter().collect::<Result<Vec<_>>>()?;
    let (mut switches, mut face_count) = (Vec::new(), 0);
    for batch in &mut batches {
        switches.extend(batch.switches.drain(..).map(|(face, switch)| (face_count + face, switch)));
        face_count += batch.faces.vertices.len();
    }
    options.allow(face_count)?;
    if batches.iter().any(|batch| !batch.colours.is_empty()) {
        batches.iter_mut().for_each(|batch| batch.colours.resize(batch.vertices.len(), Vec3::NAN));
    }
    let mut colours = join(&batches, |batch| &batch.colours);
    // Some scanners write colours from 0 to 255.
    if colours.iter().any(|colour| colour.max_element() > 2.0) {
        colours.iter_mut().for_each(|colour| *colour /= 255.0);
    }
    let vertices = join(&batches, |batch| &batch.vertices);
    batches.par_iter_mut().for_each(|batch| batch.faces.triangulate_concave(&vertices));
    let data = MeshData {
        vertices,
        uvs: join(&batches, |batch| &batch.uvs),
        normals: join(&batches, |batch| &batch.normals),
        faces: join(&batches, |batch| &batch.faces.vertices),
        uv_faces: join(&batches, |batch| &batch.faces.uvs),
        normal_faces: join(&batches, |batch| &batch.faces.normals),
        ..MeshData::default()
    };
    Ok(Contents { data, colours, switches })
}

/// Joins each line of numbers that ends in a backslash to the next, as CAD programs write long ones.
fn with_lines_joined(text: &[u8]) -> Cow<'_, [u8]> {
    let mut joined = Cow::Borrowed(text);
    for at in memchr::memchr_iter(b'\\', text) {
        let length = match &text[at + 1..] {
            [b'\r', b'\n', ..] => 3,
            [b'\r' | b'\n', ..] => 2,
            _ => continue,
        };
        // A comment may end in the name of a Windows folder.
        let start = memchr::memrchr2(b'\n', b'\r', &text[..at]).unwrap_or(0);
        if !text[start..at].contains(&b'#') {
            joined.to_mut()[at..at + length].fill(b' ');
        }
    }
    joined
}

fn count(chunk: &[u8]) -> Counts {
    let mut counts = Counts::default();
    for mut line in text::lines(chunk) {
        match line.word() {
            b"v" => counts[0] += 1,
            b"vt" => counts[1] += 1,
            b"vn" => counts[2] += 1,
            _ => {}
        }
    }
    counts
}

impl Batch {
    #[inline]
    fn read(&mut self, mut line: Line) -> Result<()> {
        let whole = line;
        let switch = match line.word() {
            b"v" => return self.vertex(line),
            b"f" | b"fo" => return self.face(line),
            b"vn" => return line.vector().map(|normal| self.normals.push(normal)),
            b"vt" => {
                let u = line.number()?;
                self.uvs.push(Vec2::new(u, if line.is_done() { 0.0 } else { line.number()? }));
                return Ok(());
            }
            b"o" => Switch::Object(line.name()),
            b"g" => Switch::Group(line.name()),
            b"usemtl" => Switch::Material(line.name()),
            b"mtllib" => Switch::Library(line.name()),
            b"s" => Switch::Smoothing(if line.name() == "on" { 1 } else { line.name().parse().unwrap_or(0) }),
            b"surf" => return Err(invalid!("free-form surfaces cannot be read: export the model as polygons")),
            // Passing over a vertex in another spelling would shift all later indices.
            [b'V' | b'F'] | [b'V', b'T' | b'N' | b't' | b'n'] | [b'v' | b'f', b'0'..=b'9' | b'-' | b',' | b';', ..] => {
                return Err(whole.expected("a statement such as `v` or `f`, and then a space"));
            }
            _ => return Ok(()),
        };
        self.switches.push((self.faces.vertices.len(), switch));
        Ok(())
    }

    /// Reads a position, which a weight or a colour may follow.
    #[inline]
    fn vertex(&mut self, mut line: Line) -> Result<()> {
        self.vertices.push(line.vector()?);
        let (mut more, mut count) = ([0.0; 3], 0);
        while count < 3 && !line.is_done() {
            more[count] = line.number()?;
            count += 1;
        }
        if count == 3 {
            self.colours.resize(self.vertices.len() - 1, Vec3::NAN);
            self.colours.push(more.into());
        }
        Ok(())
    }

    #[inline]
    fn face(&mut self, mut line: Line) -> Result<()> {
        self.corners.iter_mut().for_each(Vec::clear);
        while !line.is_done() {
            for kind in 0..3 {
                if kind == 0 || matches!(line.0, [b'-' | b'0'..=b'9', ..]) {
                    self.index(kind, &mut line)?;
                }
                let [b'/', rest @ ..] = line.0 else { break };
                line.0 = rest;
            }
        }
        let count = self.corners[0].len();
        if count < 3 {
            return Err(invalid!("a face needs three vertices, and this one has {count}"));
        }
        for (corners, total) in self.corners.iter_mut().zip(self.totals) {
            // A face without uvs or normals gets the first for all its corners, which makes it flat.
            if corners.len() != count && total > 0 {
                corners.clear();
                corners.resize(count, 0);
            }
        }
        self.faces.push(&self.corners[0], &self.corners[1], &self.corners[2]);
        Ok(())
    }

    /// Reads an index, which counts from 1, or backwards from the latest item if it is negative.
    #[inline]
    fn index(&mut self, kind: usize, line: &mut Line) -> Result<()> {
        let (is_negative, mut number) = (line.0.starts_with(b"-"), 0_usize);
        let digits = &line.0[usize::from(is_negative)..];
        let mut rest = digits;
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            (number, rest) = (number.saturating_mul(10).saturating_add(usize::from(digit - b'0')), after);
        }
        if rest.len() == digits.len() || rest.first().is_some_and(|next| !b"/ \t#".contains(next)) {
            return Err(line.expected("an index"));
        }
        line.0 = rest;
        let (so_far, total) = ([self.vertices.len(), self.uvs.len(), self.normals.len()][kind], self.totals[kind]);
        let index = if is_negative { (self.before[kind] + so_far).checked_sub(number) } else { number.checked_sub(1) };
        match index.filter(|&index| index < total && number > 0) {
            Some(index) => self.corners[kind].push(index as u32),
            // Some programs write these indices even when they write no uvs or normals.
            None if kind > 0 && total == 0 => {}
            None => {
                let (name, sign) = (KINDS[kind], if is_negative { "-" } else { "" });
                return Err(invalid!("the {name} index {sign}{number} is out of range: the file has {total}, from 1"));
            }
        }
        Ok(())
    }
}
