//! The lists that describe a mesh, and their checking.

use crate::error::{ShapeError, require};
use glam::{Vec2, Vec3, Vec3A};
use kinora_base::{Aabb, Content, DVec2, DVec3};
use rayon::prelude::*;

/// A `mesh` or `mesh2` as it was written. Lists that were left out are empty.
#[derive(Clone, Debug, Default, Content)]
pub struct MeshData {
    /// The places of the vertices.
    pub vertices: Vec<Vec3>,
    /// The normals, of any length. A zero vector stands for x.
    pub normals: Vec<Vec3>,
    /// The uv vectors.
    pub uvs: Vec<Vec2>,
    /// The vertices of each face.
    pub faces: Vec<[u32; 3]>,
    /// The normals of each face's corners. Faces beyond its end are flat. If it is empty and each vertex has a normal,
    /// `faces` serves.
    pub normal_faces: Vec<[u32; 3]>,
    /// The uvs of each face's corners. If it is empty and each vertex has a uv, `faces` serves.
    pub uv_faces: Vec<[u32; 3]>,
    /// The number of each corner's texture, or [`Self::NO_TEXTURE`], which faces beyond its end have too.
    pub face_textures: Vec<[u32; 3]>,
    /// A point is inside if a ray from it in this direction of the world crosses an odd number of faces.
    pub inside_vector: Option<DVec3>,
}

/// One triangle of a `mesh`.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeshTriangle {
    /// The places of the corners.
    pub corners: [DVec3; 3],
    /// The normals at the corners, if it is smooth.
    pub normals: Option<[DVec3; 3]>,
    /// The uvs at the corners.
    pub uvs: Option<[DVec2; 3]>,
    /// The numbers of the textures at the corners.
    pub textures: Option<[u32; 3]>,
}

impl MeshData {
    /// The number of a corner that has the object's own texture.
    pub const NO_TEXTURE: u32 = u32::MAX;

    /// Adds a triangle.
    pub fn push(&mut self, triangle: &MeshTriangle) {
        let face = self.faces.len();
        self.faces.push(append(&mut self.vertices, &self.faces, triangle.corners.map(|corner| corner.as_vec3())));
        if let Some(normals) = triangle.normals {
            // Three equal normals make a face flat.
            self.normal_faces.resize(face, [0; 3]);
            self.normal_faces.push(append(
                &mut self.normals,
                &self.normal_faces,
                normals.map(|normal| normal.as_vec3()),
            ));
        }
        if triangle.uvs.is_some() && self.uvs.is_empty() {
            self.uvs.push(Vec2::ZERO);
            self.uv_faces.resize(face, [0; 3]);
        }
        if !self.uvs.is_empty() {
            let uvs = triangle.uvs.map(|uvs| uvs.map(|uv| uv.as_vec2()));
            self.uv_faces.push(uvs.map_or([0; 3], |uvs| append(&mut self.uvs, &self.uv_faces, uvs)));
        }
        if let Some(textures) = triangle.textures {
            self.face_textures.resize(face, [Self::NO_TEXTURE; 3]);
            self.face_textures.push(textures);
        }
    }

    /// Makes sure that every index can be used, and that normals are of unit length.
    pub(super) fn checked(mut self) -> Result<Self, ShapeError> {
        let (faces, vertices) = (self.faces.len(), self.vertices.len());
        if faces == 0 {
            return Err(ShapeError::EmptyMesh);
        }
        let miscount = |list: &str, count: usize| format!("this mesh has {faces} faces but {count} {list}");
        require(self.normal_faces.len() <= faces, || miscount("normal_indices", self.normal_faces.len()))?;
        require([0, faces].contains(&self.uv_faces.len()), || miscount("uv_indices", self.uv_faces.len()))?;
        let needs = |list: &str, count: usize, items: &str| {
            format!("this mesh needs {list}, because it has {count} {items} for {vertices} vertices")
        };
        let (normals, uvs) = (self.normals.len(), self.uvs.len());
        let normals_fit = !self.normal_faces.is_empty() || [0, vertices].contains(&normals);
        require(normals_fit, || needs("normal_indices", normals, "normals"))?;
        require(!self.uv_faces.is_empty() || [0, 1, vertices].contains(&uvs), || {
            needs("uv_indices", uvs, "uv vectors")
        })?;
        if self.uvs.is_empty() {
            self.uvs.push(Vec2::ZERO);
        }
        check_indices("face_indices", &self.faces, "vertex", vertices)?;
        check_indices("normal_indices", &self.normal_faces, "normal", self.normals.len())?;
        check_indices("uv_indices", &self.uv_faces, "uv vector", self.uvs.len())?;
        for normal in &mut self.normals {
            *normal = normal.as_dvec3().normalize_or(DVec3::X).as_vec3();
        }
        self.inside_vector = self.inside_vector.and_then(DVec3::try_normalize);
        self.vertices.shrink_to_fit();
        self.normals.shrink_to_fit();
        self.faces.shrink_to_fit();
        Ok(self)
    }

    /// Tells whether some meshes together enclose a solid, but for the gaps that rounding leaves at seams.
    pub fn are_closed(meshes: &[&Self]) -> bool {
        /// Adding this many times the largest coordinate, as a power of 2, rounds all of them to 2^-17 of that.
        const ROUNDING: f32 = 96.0;
        let largest = |vertices: &[Vec3]| {
            vertices.iter().map(|vertex| vertex.abs().max_element()).filter(|part| part.is_finite()).fold(0.0, f32::max)
        };
        let batches = meshes.par_iter().flat_map(|mesh| mesh.vertices.par_chunks(super::BATCH));
        let largest = batches.map(largest).reduce(|| 0.0, f32::max);
        let power_of_two = f32::from_bits((2.0 * largest).to_bits() & f32::INFINITY.to_bits());
        meshes.iter().fold(0, |sum, mesh| sum ^ mesh.rim_hash(ROUNDING * power_of_two)) == 0
    }

    /// Returns a hash of the edges that belong to an odd number of faces, which is 0 for a closed mesh. The hashes of
    /// the other edges cancel. `offset` is first added to each coordinate, and even 0 makes a negative zero positive.
    pub(super) fn rim_hash(&self, offset: f32) -> u64 {
        let of_face = |&[first, second, third]: &[u32; 3]| {
            let place = |vertex: u32| hash_place(self.vertices[vertex as usize] + offset);
            let (a, b, c) = (place(first), place(second), place(third));
            // A product is the same from either end of its edge.
            let edge = |from: u64, to: u64| if from == to { 0 } else { folded_product(from, to) };
            edge(a, b) ^ edge(b, c) ^ edge(c, a)
        };
        let of_faces = |faces: &[[u32; 3]]| faces.iter().fold(0, |sum, face| sum ^ of_face(face));
        self.faces.par_chunks(super::BATCH).map(of_faces).reduce(|| 0, |a, b| a ^ b)
    }

    #[inline(always)]
    pub(super) fn corners(&self, face: usize) -> [DVec3; 3] {
        let [first, second, third] = self.faces[face];
        let vertex = |number: u32| self.vertices[number as usize].as_dvec3();
        [vertex(first), vertex(second), vertex(third)]
    }

    pub(super) fn bounds_of(&self, faces: std::ops::Range<u32>) -> Aabb {
        let corners = self.faces[faces.start as usize..faces.end as usize].as_flattened();
        let (min, max) = corners.iter().fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(min, max), &corner| {
            let vertex = Vec3A::from(self.vertices[corner as usize]);
            (min.min(vertex), max.max(vertex))
        });
        Aabb { min: min.as_dvec3(), max: max.as_dvec3() }
    }

    /// Returns the normals at a face's corners, or `None` if it is flat.
    #[inline]
    pub fn corner_normals(&self, face: usize) -> Option<[Vec3; 3]> {
        let listed =
            if self.normal_faces.is_empty() && !self.normals.is_empty() { &self.faces } else { &self.normal_faces };
        let [first, second, third] = listed.get(face)?.map(|number| self.normals[number as usize]);
        (first != second || first != third).then_some([first, second, third])
    }

    pub(super) fn corner_uvs(&self, face: usize) -> [DVec2; 3] {
        let numbers = match self.uv_faces.get(face) {
            Some(&numbers) => numbers,
            None if self.uvs.len() == 1 => [0; 3],
            None => self.faces[face],
        };
        numbers.map(|number| self.uvs[number as usize].as_dvec2())
    }
}

/// Mixes two words into one: the two halves of their full product.
#[inline(always)]
fn folded_product(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    product as u64 ^ (product >> 64) as u64
}

#[inline(always)]
fn hash_place(place: Vec3) -> u64 {
    /// The first digits of pi's fraction, which keep a coordinate of 0 from clearing the product.
    const OFFSETS: [u64; 2] = [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7344];
    let bits = |part: f32| u64::from(part.to_bits());
    folded_product((bits(place.x) << 32 | bits(place.y)) ^ OFFSETS[0], bits(place.z) ^ OFFSETS[1])
}

/// Numbers a face's corners. Triangles mostly come in strips and fans, so it shares what the last faces have.
fn append<T: Copy + PartialEq>(list: &mut Vec<T>, faces: &[[u32; 3]], corners: [T; 3]) -> [u32; 3] {
    let recent = faces[faces.len().saturating_sub(3)..].as_flattened();
    corners.map(|corner| {
        recent.iter().copied().rfind(|&number| list.get(number as usize) == Some(&corner)).unwrap_or_else(|| {
            list.push(corner);
            list.len() as u32 - 1
        })
    })
}

fn check_indices(list: &str, faces: &[[u32; 3]], item: &str, count: usize) -> Result<(), ShapeError> {
    let Some(place) = faces.as_flattened().iter().position(|&index| index as usize >= count) else { return Ok(()) };
    let (face, index) = (place / 3, faces.as_flattened()[place]);
    Err(ShapeError::Invalid(format!(
        "{list} entry {face} names {item} {index}, but the mesh has only {count} (they are counted from 0)"
    )))
}
