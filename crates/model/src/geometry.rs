//! Triangles with their materials and colours, while they are read and once they are checked.

use crate::error::{Result, invalid};
use glam::{Vec2, Vec3};
use kinora_base::{Content, Gamma, Rgb, Shared};
use kinora_shape::{MeshData, Primitive};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Takes a point from a file's right-handed space to a scene's.
pub const MIRROR: Vec3 = Vec3::new(1.0, 1.0, -1.0);
/// The fewest items of a list that are worth a task of their own.
pub const GRAIN: usize = 1 << 14;

/// What a corner of a face is painted with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub struct Swatch {
    /// The number of the material, if there is one.
    pub material: Option<usize>,
    /// The colour of the vertex or face in the scene's working space, if it has one.
    pub colour: Option<Rgb>,
}

/// A mesh that has passed its checks. It has an inside if it is closed.
#[derive(Clone, Debug, Content)]
pub struct Mesh {
    pub(crate) primitive: Primitive,
    /// What the mesh's `face_textures` number. Without those there is one, for all faces.
    pub swatches: Shared<Vec<Swatch>>,
}

impl Mesh {
    /// Returns the lists of vertices and faces.
    pub fn data(&self) -> &MeshData {
        self.shape().data()
    }

    /// Returns the shape.
    pub fn shape(&self) -> &kinora_shape::Mesh {
        self.primitive.as_mesh().unwrap_or_else(|| unreachable!("a model's primitives are made as meshes"))
    }
}

/// Triangles whose lists may still change.
#[derive(Default)]
pub struct Geometry {
    pub data: MeshData,
    pub swatches: Vec<Swatch>,
}

/// Gives each distinct swatch a number.
#[derive(Default)]
pub struct Palette {
    numbers: FxHashMap<(u32, [u32; 3]), u32>,
    swatches: Vec<Swatch>,
}

impl Palette {
    /// Returns the number of a swatch whose colour is as the file has it.
    #[inline]
    pub fn number(&mut self, material: Option<usize>, colour: Option<Rgb>) -> u32 {
        let colour = colour.filter(|colour| colour.is_finite());
        let bits = colour.unwrap_or(Rgb::NAN).to_array().map(f32::to_bits);
        *self.numbers.entry((material.map_or(u32::MAX, |number| number as u32), bits)).or_insert_with(|| {
            self.swatches.push(Swatch { material, colour });
            self.swatches.len() as u32 - 1
        })
    }

    /// Numbers the corners of faces that have one material and a colour for each vertex.
    pub fn by_vertex(&mut self, material: Option<usize>, colours: &[Rgb], faces: &[[u32; 3]]) -> Vec<[u32; 3]> {
        let numbers: Vec<_> = colours.iter().map(|&colour| self.number(material, Some(colour))).collect();
        faces.par_iter().with_min_len(GRAIN).map(|face| face.map(|vertex| numbers[vertex as usize])).collect()
    }

    /// Returns the swatches, with their colours converted from the file's curve to the working one.
    pub fn finish(mut self, curve: Gamma, working: Gamma) -> Vec<Swatch> {
        self.swatches.par_iter_mut().with_min_len(GRAIN).for_each(|swatch| {
            swatch.colour = swatch.colour.map(|colour| colour.map(|part| curve.convert(working, part)));
        });
        self.swatches
    }
}

impl Geometry {
    /// Makes triangles that all have one material, or none.
    pub fn plain(data: MeshData, material: Option<usize>) -> Self {
        Self { data, swatches: vec![Swatch { material, colour: None }] }
    }

    /// Adds other triangles. Vertices keep their order, and so do normals that were listed by vertex.
    pub fn append(&mut self, mut other: Self) {
        if self.data.faces.is_empty() && self.data.vertices.is_empty() {
            return *self = other;
        }
        let (own, new) = (&mut self.data, &mut other.data);
        let sizes = [(&own.faces[..], own.vertices.len()), (&new.faces[..], new.vertices.len())];
        let normals = [(&mut own.normals, &mut own.normal_faces), (&mut new.normals, &mut new.normal_faces)];
        append_attribute(normals, sizes, Vec3::Y);
        append_attribute([(&mut own.uvs, &mut own.uv_faces), (&mut new.uvs, &mut new.uv_faces)], sizes, Vec2::ZERO);
        if self.swatches.len() > 1 || self.swatches != other.swatches {
            own.face_textures.resize(own.faces.len(), [0; 3]);
            new.face_textures.resize(new.faces.len(), [0; 3]);
            append_indices(&mut own.face_textures, &new.face_textures, self.swatches.len());
            self.swatches.append(&mut other.swatches);
        }
        append_indices(&mut own.faces, &new.faces, own.vertices.len());
        own.vertices.append(&mut new.vertices);
    }

    /// Takes triangles from a file's space to a scene's, and checks them.
    pub fn mirrored(mut self) -> Result<Mesh> {
        for list in [&mut self.data.vertices, &mut self.data.normals] {
            list.par_iter_mut().with_min_len(GRAIN).for_each(|vector| *vector *= MIRROR);
        }
        self.checked()
    }

    /// Checks triangles that are in a scene's space.
    pub fn checked(mut self) -> Result<Mesh> {
        let MeshData { vertices, faces, .. } = &self.data;
        // Scanners mark the points that they missed as undefined, and use them in no face.
        if !vertices.par_iter().with_min_len(GRAIN).all(|vertex| vertex.is_finite()) {
            let is_bad = |&vertex: &u32| vertices.get(vertex as usize).is_some_and(|vertex| !vertex.is_finite());
            if let Some(corner) = faces.as_flattened().iter().position(is_bad) {
                return Err(invalid!("triangle {} has a corner that is infinite or undefined", corner / 3 + 1));
            }
        }
        if self.swatches.len() <= 1 {
            self.swatches.resize(1, Swatch::default());
            self.data.face_textures = Vec::new();
        }
        Ok(Mesh { primitive: Primitive::solid_if_closed(self.data)?, swatches: self.swatches.into() })
    }
}

fn append_indices(list: &mut Vec<[u32; 3]>, more: &[[u32; 3]], first: usize) {
    list.extend(more.iter().map(|face| face.map(|index| index + first as u32)));
}

/// Appends the second mesh's normals or uvs, with their indices, to the first's. `sizes` has the faces and the number of
/// vertices of each.
fn append_attribute<T: Copy>(
    mut lists: [(&mut Vec<T>, &mut Vec<[u32; 3]>); 2],
    sizes: [(&[[u32; 3]], usize); 2],
    filler: T,
) {
    if lists.iter().all(|(values, _)| values.is_empty()) {
        return;
    }
    let is_by_vertex = |side: usize| lists[side].1.is_empty() && lists[side].0.len() == sizes[side].1;
    if !(is_by_vertex(0) && is_by_vertex(1)) {
        for ((values, indices), (faces, vertex_count)) in lists.iter_mut().zip(sizes) {
            if indices.is_empty() {
                // Three equal normals make a face flat.
                **indices = if values.len() == vertex_count { faces.to_vec() } else { vec![[0; 3]; faces.len()] };
                values.resize(vertex_count, filler);
            }
        }
    }
    let [(values, indices), (more_values, more_indices)] = lists;
    append_indices(indices, more_indices, values.len());
    values.append(more_values);
}
