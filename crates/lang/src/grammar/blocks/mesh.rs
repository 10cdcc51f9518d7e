//! `mesh` and `mesh2`, which may hold millions of triangles.

use super::part_textures::PartTextures;
use super::reading::named;
use super::{shapes, texture};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::{Keyword as K, Span, Token};
use crate::vm::readers::{self, room_for};
use crate::vm::{Vm, record};
use kinora_scene::Object;
use kinora_shape::{MeshData, MeshTriangle, Primitive};

pub(super) fn mesh(vm: &mut Vm, span: Span) -> Result<Object> {
    let (mut data, mut textures) = (MeshData::default(), PartTextures::default());
    while let Some(keyword) = vm.item()? {
        match keyword {
            K::Triangle | K::SmoothTriangle => {
                let brace = vm.past().open()?;
                data.push(&triangle(vm, keyword, &mut textures)?);
                vm.close(brace)?;
            }
            _ if option(vm, keyword, &mut data)? => {}
            _ => break,
        }
    }
    let has_area = |face: &[u32; 3]| {
        let [a, b, c] = face.map(|corner| data.vertices[corner as usize]);
        (b - a).as_dvec3().cross((c - a).as_dvec3()).length_squared() > 0.0
    };
    if record::is_on(vm) && !data.faces.iter().any(has_area) {
        record::unsupported(vm, span, "a mesh in which no triangle has an area");
    }
    Ok(textures.attach(shapes::built(vm, span, Primitive::mesh(data))?))
}

fn option(vm: &mut Vm, keyword: K, data: &mut MeshData) -> Result<bool> {
    match keyword {
        K::InsideVector => data.inside_vector = Some(vm.past().vector()?),
        K::Hierarchy => _ = vm.past().switch()?,
        _ => return Ok(false),
    }
    Ok(true)
}

#[inline]
fn triangle(vm: &mut Vm, keyword: K, textures: &mut PartTextures) -> Result<MeshTriangle> {
    let mut triangle = MeshTriangle::default();
    if keyword == K::Triangle {
        triangle.corners = vm.several(Vm::vector)?;
    } else {
        let (corners, normals) = shapes::corners_and_normals(vm)?;
        (triangle.corners, triangle.normals) = (corners, Some(normals));
    }
    loop {
        match vm.item()? {
            Some(K::UvVectors) => triangle.uvs = Some(vm.past().several(Vm::uv)?),
            Some(K::Texture) => {
                triangle.textures = Some([textures.number(texture::fixed(texture::texture(vm.past())?)); 3]);
            }
            Some(K::TextureList) => triangle.textures = Some(vm.past().braced(|vm| corner_textures(vm, textures))?),
            _ => return Ok(triangle),
        }
    }
}

fn corner_textures(vm: &mut Vm, textures: &mut PartTextures) -> Result<[u32; 3]> {
    let mut numbers = [0; 3];
    for number in &mut numbers {
        *number = textures.number(named!(vm, Texture).ok_or_else(|| vm.expected("the name of a texture"))?);
        vm.comma()?;
    }
    Ok(numbers)
}

pub(super) fn mesh2(vm: &mut Vm, span: Span) -> Result<Object> {
    let (mut data, mut textures) = (MeshData::default(), Vec::new());
    let vectors = |vm: &mut Vm| vm.counted(|vm| Ok(vm.vector()?.as_vec3()));
    while let Some(keyword) = vm.item()? {
        match keyword {
            K::VertexVectors => data.vertices = vm.past().braced(vectors)?,
            K::NormalVectors => data.normals = vm.past().braced(vectors)?,
            K::UvVectors => data.uvs = vm.past().braced(|vm| vm.counted(|vm| Ok(vm.uv()?.as_vec2())))?,
            K::TextureList => {
                textures = vm.past().braced(|vm| {
                    vm.counted(|vm| {
                        vm.expect_keyword(K::Texture)?;
                        let mut texture = texture::fixed(texture::texture(vm)?).into();
                        vm.job.recent_textures.share(&mut texture);
                        Ok(texture)
                    })
                })?;
            }
            K::FaceIndices => vm.past().braced(|vm| faces(vm, &mut data, textures.len()))?,
            K::NormalIndices => data.normal_faces = index_list(vm.past(), data.normals.len(), "normals")?,
            K::UvIndices => data.uv_faces = index_list(vm.past(), data.uvs.len().max(1), "uv vectors")?,
            _ if option(vm, keyword, &mut data)? => {}
            _ => break,
        }
    }
    let mut object = shapes::built(vm, span, Primitive::mesh(data))?;
    if !textures.is_empty() {
        object.extras_mut().part_textures = Some(textures.into());
    }
    Ok(object)
}

fn index_list(vm: &mut Vm, count: usize, what: &str) -> Result<Vec<[u32; 3]>> {
    vm.braced(|vm| {
        vm.counted(|vm| {
            let span = vm.span();
            let numbers = vm.vector()?.to_array();
            indices(vm, span, numbers, count, what)
        })
    })
}

/// Reads `face_indices`. Each face is a vector, which one or three texture numbers may follow.
fn faces(vm: &mut Vm, data: &mut MeshData, texture_count: usize) -> Result<()> {
    let count = vm.count()?;
    (data.faces, data.face_textures) = (room_for(count), Vec::new());
    let mut next = face_entry(vm)?;
    while data.faces.len() < count {
        let Some((span, Numeric { parts: [a, b, c, ..], .. })) = next else {
            readers::expect_entry(vm, data.faces.len(), count)?;
            return Err(vm.expected("the three indices of a face"));
        };
        data.faces.push(indices(vm, span, [a, b, c], data.vertices.len(), "vertices")?);
        let (mut numbers, mut given) = ([0.0; 3], 0);
        next = face_entry(vm)?;
        while let Some((_, Numeric { parts, size: 1 })) = next
            && given < 3
        {
            numbers[given..].fill(parts[0]);
            given += 1;
            next = face_entry(vm)?;
        }
        if given > 0 {
            data.face_textures.resize(data.faces.len() - 1, [MeshData::NO_TEXTURE; 3]);
            data.face_textures.push(indices(vm, span, numbers, texture_count, "textures")?);
        }
    }
    match next {
        Some((span, _)) => Err(vm.error(span, format_args!("the list goes on after its {count} faces"))),
        None => Ok(()),
    }
}

#[inline]
fn face_entry(vm: &mut Vm) -> Result<Option<(Span, Numeric)>> {
    if matches!(vm.then()?.peek()?, Token::Vector { .. }) || vm.at_number()? {
        Ok(Some((vm.span(), vm.numeric()?)))
    } else {
        Ok(None)
    }
}

#[inline]
fn indices(vm: &Vm, span: Span, numbers: [f64; 3], count: usize, what: &str) -> Result<[u32; 3]> {
    match numbers.into_iter().find(|&number| !(number > -1.0 && number < count as f64)) {
        None if count > 0 => Ok(numbers.map(|number| number as u32)),
        Some(index) if count > 0 => {
            Err(vm.error(span, format_args!("index {index}, but the {what} are numbered 0 to {}", count - 1)))
        }
        _ => Err(vm.error(span, format_args!("this is an index into the {what}, but none are listed before it"))),
    }
}
