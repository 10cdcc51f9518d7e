//! `material` blocks: a texture and an interior under one name.

use super::reading::named;
use super::{interior, texture, transform};
use crate::diagnostic::Result;
use crate::source::Keyword as K;
use crate::values::Material;
use crate::vm::Vm;
use kinora_scene::Object;

pub(super) fn material(vm: &mut Vm) -> Result<Material> {
    vm.braced(|vm| edited(vm, Material::default()))
}

/// Reads a block into what the object has so far.
pub(super) fn apply(vm: &mut Vm, object: &mut Object) -> Result<()> {
    if vm.at_string()? {
        let help = "a named material belongs in a `model`, before its transforms and textures";
        return Err(vm.expected("`{`").with_help(help));
    }
    let extras = object.extras();
    let (interior_texture, interior) = (extras.interior_texture.clone(), extras.interior.clone());
    let had_extras = interior.is_some() || interior_texture.is_some();
    let so_far = Material { texture: object.texture.take(), interior_texture, interior };
    let material = vm.braced(|vm| edited(vm, so_far))?;
    object.texture = material.texture;
    if had_extras || material.interior.is_some() || material.interior_texture.is_some() {
        let extras = object.extras_mut();
        (extras.interior_texture, extras.interior) = (material.interior_texture, material.interior);
    }
    Ok(())
}

fn edited(vm: &mut Vm, mut material: Material) -> Result<Material> {
    let span = vm.next_span()?;
    if let Some(named) = named!(vm, Material) {
        let layers =
            [(&mut material.texture, &named.texture), (&mut material.interior_texture, &named.interior_texture)];
        for (below, above) in layers {
            if let Some(above) = above {
                texture::lay_over(vm, span, below, above.clone())?;
            }
        }
        material.interior.clone_from(&named.interior);
    }
    while let Some(keyword) = vm.item()? {
        match keyword {
            K::Texture => texture::add_layers(vm, &mut material.texture)?,
            K::InteriorTexture => texture::add_layers(vm, &mut material.interior_texture)?,
            K::Interior => material.interior = Some(interior::interior(vm.past(), material.interior.take())?),
            _ => {
                let Some(movement) = transform::movement(vm, keyword)? else { break };
                for texture in material.texture.iter_mut().chain(&mut material.interior_texture) {
                    texture.transform(&movement.matrix);
                }
                if let Some(interior) = &mut material.interior {
                    interior.transform(&movement.matrix);
                }
            }
        }
    }
    Ok(material)
}
