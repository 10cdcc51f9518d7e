//! `material` blocks: a texture and an interior under one name.

use super::reading::start_from_named;
use super::{interior, texture, transform};
use crate::diagnostic::Result;
use crate::keyword::Keyword as K;
use crate::parser::Parser;
use kinora_base::Content;
use kinora_scene::{Interior, Object, Placed, Texture};

#[derive(Clone, Debug, Default, Content)]
pub struct Material {
    texture: Option<Placed<Texture>>,
    interior_texture: Option<Placed<Texture>>,
    interior: Option<Placed<Interior>>,
}

pub(super) fn material(p: &mut Parser) -> Result<Material> {
    p.braced(|p| edited(p, Material::default()))
}

/// Reads a block into what the object has so far.
pub(super) fn apply(p: &mut Parser, object: &mut Object) -> Result<()> {
    let extras = object.extras();
    let (interior_texture, interior) = (extras.interior_texture.clone(), extras.interior.clone());
    let so_far = Material { texture: object.texture.take(), interior_texture, interior };
    let material = p.braced(|p| edited(p, so_far))?;
    object.texture = material.texture;
    let extras = object.extras_mut();
    (extras.interior_texture, extras.interior) = (material.interior_texture, material.interior);
    Ok(())
}

fn edited(p: &mut Parser, mut material: Material) -> Result<Material> {
    start_from_named!(p, Material, material);
    while let Some(keyword) = p.item()? {
        match keyword {
            K::Texture => texture::add_layers(p, &mut material.texture)?,
            K::InteriorTexture => texture::add_layers(p, &mut material.interior_texture)?,
            K::Interior => material.interior = Some(interior::interior(p.past(), material.interior.take())?),
            _ => {
                let Some(movement) = transform::movement(p, keyword)? else { break };
                for texture in material.texture.iter_mut().chain(&mut material.interior_texture) {
                    texture.transform(&movement.matrix);
                }
                material.interior.iter_mut().for_each(|interior| interior.transform(&movement.matrix));
            }
        }
    }
    Ok(material)
}
