//! The components of a `blob`.

use super::sharing::PartTextures;
use super::{shapes, texture, transform};
use crate::diagnostic::Result;
use crate::source::token::Span;
use crate::vm::Parser;
use kinora_base::DAffine3;
use kinora_scene::Object;
use kinora_shape::curved::{self, BlobComponent};
use kinora_syntax::keyword::Keyword as K;

pub(super) fn blob(p: &mut Parser, span: Span) -> Result<Object> {
    let (mut threshold, mut components, mut textures) = (1.0, Vec::new(), PartTextures::default());
    while let Some(keyword) = p.item()? {
        match keyword {
            K::Threshold => threshold = p.past().float()?,
            K::Sphere | K::Cylinder => components.push(p.past().braced(|p| component(p, keyword, &mut textures))?),
            K::Component => {
                let ([strength, radius], start) = (p.past().several(Parser::float)?, p.then()?.vector()?);
                components.push(BlobComponent { start, end: None, radius, strength, to_blob: None, texture: None });
            }
            K::Sturm | K::Hierarchy => _ = p.past().switch()?,
            _ => break,
        }
    }
    Ok(textures.attach(shapes::made(p, span, curved::blob(threshold, &components))?))
}

fn component(p: &mut Parser, shape: K, textures: &mut PartTextures) -> Result<BlobComponent> {
    let start = p.vector()?;
    let end = if shape == K::Cylinder { Some(p.then()?.vector()?) } else { None };
    let radius = p.then()?.float()?;
    p.then()?.accept_keyword(K::Strength)?;
    let strength = p.float()?;
    let (mut to_blob, mut texture) = (None, None);
    while let Some(keyword) = p.item()? {
        if let K::Texture | K::Pigment | K::Normal | K::Finish = keyword {
            texture::dress(p, keyword, &mut texture)?;
        } else if let Some(movement) = transform::movement(p, keyword)? {
            to_blob = Some(movement.matrix * to_blob.unwrap_or(DAffine3::IDENTITY));
            texture.iter_mut().for_each(|texture| texture.transform(&movement.matrix));
        } else {
            break;
        }
    }
    let texture = texture.map(|texture| textures.number(texture::fixed(texture)));
    Ok(BlobComponent { start, end, radius, strength, to_blob, texture })
}
