//! The components of a `blob`.

use super::part_textures::PartTextures;
use super::{shapes, texture, transform};
use crate::diagnostic::Result;
use crate::source::{Keyword as K, Span};
use crate::vm::Vm;
use kinora_base::DAffine3;
use kinora_scene::Object;
use kinora_shape::curved::{self, BlobComponent};

pub(super) fn blob(vm: &mut Vm, span: Span) -> Result<Object> {
    let (mut threshold, mut components, mut textures) = (1.0, Vec::new(), PartTextures::default());
    while let Some(keyword) = vm.item()? {
        match keyword {
            K::Threshold => threshold = vm.past().float()?,
            K::Sphere | K::Cylinder => components.push(vm.past().braced(|vm| component(vm, keyword, &mut textures))?),
            K::Component => {
                let ([strength, radius], start) = (vm.past().several(Vm::float)?, vm.then()?.vector()?);
                components.push(BlobComponent { start, end: None, radius, strength, to_blob: None, texture: None });
            }
            K::Sturm | K::Hierarchy => _ = vm.past().switch()?,
            _ => break,
        }
    }
    Ok(textures.attach(shapes::made(vm, span, curved::blob(threshold, &components))?))
}

fn component(vm: &mut Vm, shape: K, textures: &mut PartTextures) -> Result<BlobComponent> {
    let start = vm.vector()?;
    let end = if shape == K::Cylinder { Some(vm.then()?.vector()?) } else { None };
    let radius = vm.then()?.float()?;
    vm.then()?.accept_keyword(K::Strength)?;
    let strength = vm.float()?;
    let (mut to_blob, mut texture) = (None, None);
    while let Some(keyword) = vm.item()? {
        if let K::Texture | K::Pigment | K::Normal | K::Finish = keyword {
            texture::edit_own_texture(vm, keyword, &mut texture)?;
        } else if let Some(movement) = transform::movement(vm, keyword)? {
            to_blob = Some(movement.matrix * to_blob.unwrap_or(DAffine3::IDENTITY));
            if let Some(texture) = &mut texture {
                texture.transform(&movement.matrix);
            }
        } else {
            break;
        }
    }
    let texture = texture.map(|texture| textures.number(texture::fixed(texture)));
    Ok(BlobComponent { start, end, radius, strength, to_blob, texture })
}
