//! Wavefront OBJ. An `o` is a part, and so is a `g` within it.

mod mtl;
mod statements;

use crate::error::Result;
use crate::folder::Folder;
use crate::geometry::{Geometry, Palette};
use crate::model::{Model, Node, Options, no_faces};
use crate::text;
use glam::Vec3;
use kinora_base::Gamma;
use kinora_shape::MeshData;
use rustc_hash::FxHashMap;
use statements::{Contents, Switch};
use std::ops::Range;

/// Faces that follow one another, and have the same part, material and smoothing group.
#[derive(Clone, Default)]
struct Run {
    faces: Range<usize>,
    material: Option<usize>,
    /// The smoothing group, or 0 for flat faces.
    smoothing: u32,
}

/// Names, numbered in the order in which they first come.
struct Numbering<T> {
    numbers: FxHashMap<T, usize>,
    names: Vec<T>,
}

impl<T: Clone + Eq + std::hash::Hash> Numbering<T> {
    fn new() -> Self {
        Self { numbers: FxHashMap::default(), names: Vec::new() }
    }

    fn number(&mut self, name: T) -> usize {
        *self.numbers.entry(name).or_insert_with_key(|name| {
            self.names.push(name.clone());
            self.names.len() - 1
        })
    }
}

pub fn read(bytes: &[u8], folder: &mut dyn Folder, options: &Options) -> Result<Model> {
    let Contents { mut data, colours, switches } = statements::read(&text::without_bom(bytes), options)?;
    if data.faces.is_empty() {
        return Err(no_faces(data.vertices.len()));
    }
    let (mut parts, mut materials, mut libraries) = (Numbering::new(), Numbering::new(), Numbering::new());
    let (mut object, mut group, mut material) = ("", "", None);
    let (mut runs, mut run) = (Vec::<Vec<Run>>::new(), Run::default());
    let end = (data.faces.len(), Switch::Smoothing(0));
    for (face, switch) in switches.iter().chain([&end]) {
        run.faces = run.faces.end..*face;
        if !run.faces.is_empty() {
            let part = parts.number((object, group));
            runs.resize_with(parts.names.len(), Vec::new);
            runs[part].push(Run { material: material.map(|name| materials.number(name)), ..run.clone() });
        }
        match switch {
            Switch::Object(name) => (object, group) = (name, ""),
            Switch::Group(name) => group = name,
            Switch::Material(name) => material = Some(&**name).filter(|name| !["", "(null)"].contains(name)),
            Switch::Library(name) => _ = libraries.number(&**name),
            Switch::Smoothing(number) => run.smoothing = *number,
        }
    }
    let mut model = Model::default();
    model.materials = mtl::read(&libraries.names, &materials.names, folder, options, &mut model.warnings)?;
    if data.normals.is_empty() {
        smooth(&mut data, runs.iter().flatten());
    }
    let (mut objects, mut renumbering) = (FxHashMap::default(), Vec::new());
    for (&(object, group), own_runs) in parts.names.iter().zip(&runs) {
        let mut palette = Palette::default();
        let face_textures = paint(&data.faces, &colours, own_runs, &mut palette);
        let own = if runs.len() == 1 { std::mem::take(&mut data) } else { extract(&data, own_runs, &mut renumbering) };
        let swatches = palette.finish(Gamma::Srgb, options.working);
        let mesh = Geometry { data: MeshData { face_textures, ..own }, swatches }.mirrored()?;
        let parent = *objects.entry(object).or_insert_with(|| {
            model.nodes.push(Node { name: object.into(), ..Node::default() });
            model.nodes.len() - 1
        });
        model.add_part(group.into(), Some(parent), mesh);
    }
    Ok(model)
}

/// Returns the swatches of the corners of a part's faces, or none if they are all the same.
fn paint(faces: &[[u32; 3]], colours: &[Vec3], runs: &[Run], palette: &mut Palette) -> Vec<[u32; 3]> {
    // A file that colours some vertices has to colour all, so programs fill in black or white for the others.
    let is_filled_with = |filler: Vec3| {
        let mut corners = runs.iter().flat_map(|run| faces[run.faces.clone()].as_flattened());
        corners.all(|&vertex| colours.get(vertex as usize) == Some(&filler))
    };
    let has_materials = runs.iter().all(|run| run.material.is_some());
    let colours =
        if has_materials && (is_filled_with(Vec3::ZERO) || is_filled_with(Vec3::ONE)) { &[] } else { colours };
    if colours.is_empty() && runs.iter().all(|run| run.material == runs[0].material) {
        palette.number(runs[0].material, None);
        return Vec::new();
    }
    let mut corners = Vec::new();
    for run in runs {
        let number = |vertex: u32| palette.number(run.material, colours.get(vertex as usize).copied());
        corners.extend(faces[run.faces.clone()].as_flattened().iter().copied().map(number));
    }
    corners.as_chunks().0.to_vec()
}

/// Gives normals to the faces of smoothing groups: the mean of those of the group's faces around each vertex.
fn smooth<'a>(data: &mut MeshData, runs: impl Iterator<Item = &'a Run>) {
    let mut numbers = FxHashMap::default();
    for run in runs.filter(|run| run.smoothing != 0) {
        data.normal_faces.resize(data.faces.len(), [0; 3]);
        for face in run.faces.clone() {
            let points = data.faces[face].map(|vertex| data.vertices[vertex as usize]);
            let normal = (points[1] - points[0]).cross(points[2] - points[0]).normalize_or_zero();
            for corner in 0..3 {
                let next = numbers.len() as u32;
                let number = *numbers.entry((data.faces[face][corner], run.smoothing)).or_insert(next);
                data.normals.resize(numbers.len(), Vec3::ZERO);
                // Weighing by the corner's angle makes the mean the same however a polygon was cut.
                let [to, from] = [1, 2].map(|step| (points[(corner + step) % 3] - points[corner]).normalize_or_zero());
                let angle = kinora_base::math::acos(to.dot(from).clamp(-1.0, 1.0).into());
                data.normals[number as usize] += normal * angle as f32;
                data.normal_faces[face][corner] = number;
            }
        }
    }
}

/// Returns a part's faces, with only the vertices, normals and uvs that they use.
fn extract(all: &MeshData, runs: &[Run], renumbering: &mut Vec<u32>) -> MeshData {
    let (vertices, faces) = used(&all.vertices, &all.faces, runs, renumbering);
    let (normals, normal_faces) = used(&all.normals, &all.normal_faces, runs, renumbering);
    let (uvs, uv_faces) = used(&all.uvs, &all.uv_faces, runs, renumbering);
    MeshData { vertices, faces, normals, normal_faces, uvs, uv_faces, ..MeshData::default() }
}

/// Returns the values that the runs' faces use, and the faces with their new numbers. `renumbering` is scratch space
/// that holds only `UNUSED` between calls, so that a part costs no more than its size.
fn used<T: Copy>(
    values: &[T],
    faces: &[[u32; 3]],
    runs: &[Run],
    renumbering: &mut Vec<u32>,
) -> (Vec<T>, Vec<[u32; 3]>) {
    const UNUSED: u32 = u32::MAX;
    renumbering.resize(renumbering.len().max(values.len()), UNUSED);
    let mut kept = Vec::new();
    let mut renumber = |old: u32| {
        if renumbering[old as usize] == UNUSED {
            renumbering[old as usize] = kept.len() as u32;
            kept.push(old as usize);
        }
        renumbering[old as usize]
    };
    let own = runs.iter().flat_map(|run| faces.get(run.faces.clone()).unwrap_or_default());
    let faces = own.map(|face| face.map(&mut renumber)).collect();
    kept.iter().for_each(|&old| renumbering[old] = UNUSED);
    (kept.into_iter().map(|old| values[old]).collect(), faces)
}
