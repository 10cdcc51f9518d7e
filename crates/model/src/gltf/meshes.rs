//! glTF's meshes. The primitives of one are joined, since only together do they enclose a solid.

use super::buffers::Buffers;
use super::json;
use super::materials::Materials;
use crate::error::{Result, invalid};
use crate::geometry::{GRAIN, Geometry, MIRROR, Palette};
use crate::model::NamedMesh;
use crate::skinning::{Deformation, Influence, Target};
use glam::{DVec2, DVec3, Vec3};
use kinora_base::Gamma;
use kinora_shape::MeshData;
use rayon::prelude::*;

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Reads a mesh, unless it has no faces. The vertices of points and lines are added to `points`.
pub fn read(
    mesh: &json::Mesh,
    buffers: &Buffers,
    materials: &mut Materials,
    points: &mut usize,
) -> Result<Option<NamedMesh>> {
    let (mut geometry, mut deformation) = (Geometry::default(), Deformation::default());
    for primitive in &mesh.primitives {
        let Some(&positions) = primitive.attributes.get("POSITION") else { continue };
        let vertices = buffers.read(positions, vector)?;
        let faces = faces(primitive, vertices.len(), buffers)?;
        if faces.is_empty() {
            *points += vertices.len();
            continue;
        }
        add_deformation(&mut deformation, primitive, geometry.data.vertices.len(), vertices.len(), buffers)?;
        geometry.append(painted(MeshData { vertices, faces, ..MeshData::default() }, primitive, buffers, materials)?);
    }
    if geometry.data.faces.is_empty() {
        return Ok(None);
    }
    for (number, target) in deformation.targets.iter_mut().enumerate() {
        target.name = mesh.extras["targetNames"][number].as_str().map_or_else(|| number.to_string(), str::to_owned);
    }
    Ok(Some(NamedMesh { name: mesh.name.clone().unwrap_or_default(), mesh: geometry.mirrored()?, deformation }))
}

fn vector(parts: [f64; 3]) -> Vec3 {
    DVec3::from(parts).as_vec3()
}

fn faces(primitive: &json::Primitive, vertex_count: usize, buffers: &Buffers) -> Result<Vec<[u32; 3]>> {
    let in_order = || Ok((0..vertex_count as u32).collect());
    let indices = primitive.indices.map_or_else(in_order, |index| buffers.read(index, |[index]| index as u32))?;
    if let Some(index) = indices.par_iter().with_min_len(GRAIN).max().filter(|&&index| index as usize >= vertex_count) {
        return Err(invalid!("the vertex index {index} is out of range: its primitive has {vertex_count}, from 0"));
    }
    let lasts = 2..indices.len();
    Ok(match primitive.mode.unwrap_or(TRIANGLES) {
        TRIANGLES if indices.len() % 3 != 0 => {
            return Err(invalid!("{} indices make no whole triangles", indices.len()));
        }
        TRIANGLES => bytemuck::try_cast_vec(indices).unwrap_or_else(|(_, all)| all.as_chunks().0.to_vec()),
        TRIANGLE_STRIP => {
            lasts.map(|last| [last - 2, last - 1 + last % 2, last - last % 2].map(|at| indices[at])).collect()
        }
        TRIANGLE_FAN => lasts.map(|last| [0, last - 1, last].map(|at| indices[at])).collect(),
        ..TRIANGLES => Vec::new(),
        mode => return Err(invalid!("{mode} is no `mode` of a primitive")),
    })
}

/// Adds the normals, uvs, material and colours to a primitive's faces.
fn painted(
    mut data: MeshData,
    primitive: &json::Primitive,
    buffers: &Buffers,
    materials: &mut Materials,
) -> Result<Geometry> {
    let (attributes, count) = (&primitive.attributes, data.vertices.len());
    data.normals = buffers.attribute(attributes.get("NORMAL"), count, vector)?;
    let material = primitive.material.map(|index| materials.number(index)).transpose()?;
    let (set, transform) = materials.uv_mapping(primitive.material);
    let uv = |parts| {
        // glTF's v runs down an image, and a scene's runs up.
        let uv = transform.transform_point2(DVec2::from(parts).as_vec2());
        uv.with_y(1.0 - uv.y)
    };
    data.uvs = buffers.attribute(attributes.get(&format!("TEXCOORD_{set}")), count, uv)?;
    let colours = buffers.attribute(attributes.get("COLOR_0"), count, vector)?;
    if colours.is_empty() || materials.has_picture(material) {
        materials.has_tinted_pictures |= colours.iter().any(|&colour| colour != Vec3::ONE);
        return Ok(Geometry::plain(data, material));
    }
    let mut palette = Palette::default();
    data.face_textures = palette.by_vertex(material, &colours, &data.faces);
    Ok(Geometry { data, swatches: palette.finish(Gamma::Linear, materials.options.working) })
}

/// Adds the joints' weights and the morph targets of a primitive whose `count` vertices follow `first` others.
fn add_deformation(
    all: &mut Deformation,
    primitive: &json::Primitive,
    first: usize,
    count: usize,
    buffers: &Buffers,
) -> Result<()> {
    let attribute = |name: &str, set: usize| primitive.attributes.get(&format!("{name}_{set}"));
    for set in (0..).take_while(|&set| attribute("JOINTS", set).and(attribute("WEIGHTS", set)).is_some()) {
        let joints =
            buffers.attribute(attribute("JOINTS", set), count, |joints: [f64; 4]| joints.map(|one| one as u16))?;
        let weights = buffers.attribute(attribute("WEIGHTS", set), count, |all: [f64; 4]| all.map(|one| one as f32))?;
        all.influences.resize(all.influences.len().max(set + 1), Vec::new());
        buffers.spend(first - all.influences[set].len())?;
        all.influences[set].resize(first, Influence::default());
        all.influences[set]
            .extend(joints.into_iter().zip(weights).map(|(joints, weights)| Influence { joints, weights }));
    }
    all.targets.resize_with(all.targets.len().max(primitive.targets.len()), Target::default);
    for (target, attributes) in all.targets.iter_mut().zip(&primitive.targets) {
        for (list, name) in [(&mut target.positions, "POSITION"), (&mut target.normals, "NORMAL")] {
            let shifts = buffers.attribute(attributes.get(name), count, |parts| vector(parts) * MIRROR)?;
            list.extend((first as u32..).zip(shifts).filter(|&(_, shift)| shift != Vec3::ZERO));
        }
    }
    Ok(())
}
