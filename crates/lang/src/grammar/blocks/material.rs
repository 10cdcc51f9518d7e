//! `material` blocks: a texture and an interior under one name.

use super::reading::named;
use super::{interior, texture, transform};
use crate::diagnostic::Result;
use crate::values::block::Material;
use crate::vm::Parser;
use kinora_scene::Object;
use kinora_syntax::keyword::Keyword as K;

pub(super) fn material(p: &mut Parser) -> Result<Material> {
    p.braced(|p| edited(p, Material::default()))
}

/// Reads a block into what the object has so far.
pub(super) fn apply(p: &mut Parser, object: &mut Object) -> Result<()> {
    let extras = object.extras();
    let (interior_texture, interior) = (extras.interior_texture.clone(), extras.interior.clone());
    let had_extras = interior.is_some() || interior_texture.is_some();
    let so_far = Material { texture: object.texture.take(), interior_texture, interior };
    let material = p.braced(|p| edited(p, so_far))?;
    object.texture = material.texture;
    if had_extras || material.interior.is_some() || material.interior_texture.is_some() {
        let extras = object.extras_mut();
        (extras.interior_texture, extras.interior) = (material.interior_texture, material.interior);
    }
    Ok(())
}

fn edited(p: &mut Parser, mut material: Material) -> Result<Material> {
    let span = p.next_span()?;
    if let Some(named) = named!(p, Material) {
        let layers =
            [(&mut material.texture, &named.texture), (&mut material.interior_texture, &named.interior_texture)];
        for (below, above) in layers {
            above.iter().try_for_each(|above| texture::lay_over(p, span, below, above.clone()))?;
        }
        material.interior.clone_from(&named.interior);
    }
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
