//! `mesh` and `mesh2`, which may hold millions of triangles.

use super::reading::named;
use super::sharing::PartTextures;
use super::{shapes, texture};
use crate::diagnostic::Result;
use crate::numeric::Numeric;
use crate::source::token::{Span, Token};
use crate::vm::Parser;
use crate::vm::readers::{self, room_for};
use kinora_scene::Object;
use kinora_shape::{MeshData, MeshTriangle, Primitive};
use kinora_syntax::keyword::Keyword as K;

pub(super) fn mesh(p: &mut Parser, span: Span) -> Result<Object> {
    let (mut data, mut textures) = (MeshData::default(), PartTextures::default());
    while let Some(keyword) = p.item()? {
        match keyword {
            K::Triangle | K::SmoothTriangle => {
                let brace = p.past().open()?;
                data.push(&triangle(p, keyword, &mut textures)?);
                p.close(brace)?;
            }
            _ if option(p, keyword, &mut data)? => {}
            _ => break,
        }
    }
    Ok(textures.attach(shapes::built(p, span, Primitive::mesh(data))?))
}

fn option(p: &mut Parser, keyword: K, data: &mut MeshData) -> Result<bool> {
    match keyword {
        K::InsideVector => data.inside_vector = Some(p.past().vector()?),
        K::Hierarchy => _ = p.past().switch()?,
        _ => return Ok(false),
    }
    Ok(true)
}

#[inline]
fn triangle(p: &mut Parser, keyword: K, textures: &mut PartTextures) -> Result<MeshTriangle> {
    let mut triangle = MeshTriangle::default();
    if keyword == K::Triangle {
        triangle.corners = p.several(Parser::vector)?;
    } else {
        let (corners, normals) = shapes::corners_and_normals(p)?;
        (triangle.corners, triangle.normals) = (corners, Some(normals));
    }
    loop {
        match p.item()? {
            Some(K::UvVectors) => triangle.uvs = Some(p.past().several(Parser::uv)?),
            Some(K::Texture) => {
                triangle.textures = Some([textures.number(texture::fixed(texture::texture(p.past())?)); 3]);
            }
            Some(K::TextureList) => triangle.textures = Some(p.past().braced(|p| corner_textures(p, textures))?),
            _ => return Ok(triangle),
        }
    }
}

fn corner_textures(p: &mut Parser, textures: &mut PartTextures) -> Result<[u32; 3]> {
    let mut numbers = [0; 3];
    for number in &mut numbers {
        *number = textures.number(named!(p, Texture).ok_or_else(|| p.expected("the name of a texture"))?);
        p.comma()?;
    }
    Ok(numbers)
}

pub(super) fn mesh2(p: &mut Parser, span: Span) -> Result<Object> {
    let (mut data, mut textures) = (MeshData::default(), Vec::new());
    let vectors = |p: &mut Parser| p.counted(|p| Ok(p.vector()?.as_vec3()));
    while let Some(keyword) = p.item()? {
        match keyword {
            K::VertexVectors => data.vertices = p.past().braced(vectors)?,
            K::NormalVectors => data.normals = p.past().braced(vectors)?,
            K::UvVectors => data.uvs = p.past().braced(|p| p.counted(|p| Ok(p.uv()?.as_vec2())))?,
            K::TextureList => {
                textures = p.past().braced(|p| {
                    p.counted(|p| {
                        p.expect_keyword(K::Texture)?;
                        let mut texture = texture::fixed(texture::texture(p)?).into();
                        p.job.recent_textures.share(&mut texture);
                        Ok(texture)
                    })
                })?;
            }
            K::FaceIndices => p.past().braced(|p| faces(p, &mut data, textures.len()))?,
            K::NormalIndices => data.normal_faces = index_list(p.past(), data.normals.len(), "normals")?,
            K::UvIndices => data.uv_faces = index_list(p.past(), data.uvs.len().max(1), "uv vectors")?,
            _ if option(p, keyword, &mut data)? => {}
            _ => break,
        }
    }
    let mut object = shapes::built(p, span, Primitive::mesh(data))?;
    if !textures.is_empty() {
        object.extras_mut().part_textures = Some(textures.into());
    }
    Ok(object)
}

fn index_list(p: &mut Parser, count: usize, what: &str) -> Result<Vec<[u32; 3]>> {
    p.braced(|p| {
        p.counted(|p| {
            let span = p.span();
            let numbers = p.vector()?.to_array();
            indices(p, span, numbers, count, what)
        })
    })
}

/// Each face is a vector, which one or three texture numbers may follow.
fn faces(p: &mut Parser, data: &mut MeshData, texture_count: usize) -> Result<()> {
    let count = p.count()?;
    (data.faces, data.face_textures) = (room_for(count), Vec::new());
    let mut next = face_entry(p)?;
    while data.faces.len() < count {
        let Some((span, Numeric { parts: [a, b, c, ..], .. })) = next else {
            readers::expect_entry(p, data.faces.len(), count)?;
            return Err(p.expected("the three indices of a face"));
        };
        data.faces.push(indices(p, span, [a, b, c], data.vertices.len(), "vertices")?);
        let (mut numbers, mut given) = ([0.0; 3], 0);
        next = face_entry(p)?;
        while let Some((_, Numeric { parts, size: 1 })) = next
            && given < 3
        {
            numbers[given..].fill(parts[0]);
            given += 1;
            next = face_entry(p)?;
        }
        if given > 0 {
            data.face_textures.resize(data.faces.len() - 1, [MeshData::NO_TEXTURE; 3]);
            data.face_textures.push(indices(p, span, numbers, texture_count, "textures")?);
        }
    }
    match next {
        Some((span, _)) => Err(p.error(span, format_args!("the list goes on after its {count} faces"))),
        None => Ok(()),
    }
}

#[inline]
fn face_entry(p: &mut Parser) -> Result<Option<(Span, Numeric)>> {
    if matches!(p.then()?.peek()?, Token::Vector { .. }) || p.at_number()? {
        Ok(Some((p.span(), p.numeric()?)))
    } else {
        Ok(None)
    }
}

#[inline]
fn indices(p: &Parser, span: Span, numbers: [f64; 3], count: usize, what: &str) -> Result<[u32; 3]> {
    match numbers.into_iter().find(|&number| !(number > -1.0 && number < count as f64)) {
        None if count > 0 => Ok(numbers.map(|number| number as u32)),
        Some(index) if count > 0 => {
            Err(p.error(span, format_args!("index {index}, but the {what} are numbered 0 to {}", count - 1)))
        }
        _ => Err(p.error(span, format_args!("this is an index into the {what}, but none are listed before it"))),
    }
}
