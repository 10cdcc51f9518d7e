//! Scene blocks: objects, textures, lights, the camera and the atmosphere.
//!
//! A function named after a block reads what follows the block's keyword. Items may come in any order, even where
//! POV-Ray insists on one.

mod atmosphere;
mod blob;
mod camera;
mod counts;
mod declared;
mod depth;
mod finish;
mod image;
mod interior;
mod light;
mod map;
mod material;
mod mesh;
mod model;
mod modifiers;
mod normal;
mod object;
mod part_textures;
mod pattern;
mod pigment;
mod reading;
mod settings;
mod shapes;
mod texture;
mod transform;
mod warp;

pub use counts::capped;
pub use declared::value;
pub use model::model;
pub use modifiers::copy as copy_modifiers;
pub use object::{by_signature, modified, required as object};
pub use pattern::pattern;
pub use pigment::pigment;
pub use transform::{movement, transform};

use super::{cels, words};
use crate::diagnostic::Result;
use crate::source::{Keyword as K, Token};
use crate::state::scene::Globals;
use crate::vm::Vm;
use kinora_base::{Gamma, Shared};
use kinora_scene::{Object, Scene, Texture};

/// Reads one top-level item. A finished object is returned, not stored.
pub fn statement(vm: &mut Vm) -> Result<Option<Object>> {
    let (is_model, span) = (words::at_model(vm)?, vm.span());
    let object = if is_model { Some(model(vm, true)?) } else { object::member(vm)? };
    if let Some(mut object) = object {
        if object.has_bare_model {
            model::finish_bare(vm, span, &mut object);
        }
        object.texture.get_or_insert_with(|| vm.frame.defaults().texture.clone().into());
        return Ok(Some(object));
    }
    match vm.peek()? {
        Token::Keyword(K::Camera) => camera::statement(vm)?,
        Token::Keyword(K::GlobalSettings) => vm.past().braced(settings::items)?,
        // These two stood alone before there was a `global_settings`.
        Token::Keyword(K::MaxTraceLevel | K::MaxIntersections) => drop(settings::item(vm)?),
        Token::Keyword(keyword @ (K::Background | K::Fog | K::Media | K::Rainbow | K::SkySphere)) => {
            atmosphere::statement(vm.past(), keyword)?;
        }
        Token::Keyword(K::Default) => default(vm.past())?,
        _ if words::statement(vm)? => {}
        _ => return Err(vm.expected("an object, a camera or a directive")),
    }
    Ok(None)
}

/// Reads what follows `#default`, braces included.
pub fn default(vm: &mut Vm) -> Result<()> {
    vm.braced(|vm| {
        while let Some(keyword) = vm.item()? {
            let span = vm.span();
            match keyword {
                K::Texture => {
                    let texture = texture::declared(texture::texture(vm.past())?);
                    if !matches!(&*texture, Texture::Layers(layers) if layers.len() == 1) {
                        return Err(vm.error(span, "the default texture cannot be layered or patterned"));
                    }
                    vm.frame.defaults_mut().texture = texture;
                }
                K::Pigment | K::Normal | K::Finish => {
                    let mut texture = vm.frame.defaults().texture.clone().into();
                    texture::edit_top_layer(vm, keyword, &mut texture)?;
                    vm.frame.defaults_mut().texture = texture.value;
                }
                K::Camera => vm.frame.defaults_mut().view = camera::camera(vm.past())?.into(),
                K::Radiosity => modifiers::radiosity(vm.past())?,
                _ => break,
            }
        }
        Ok(())
    })
}

/// Puts the scene together, once all its text has been read.
pub fn finish(vm: &mut Vm, objects: Vec<Shared<Vec<Object>>>) -> Result<Scene> {
    let Globals { mut settings, view, atmosphere, cels, .. } = vm.frame.globals_mut().clone();
    settings.noise.generator = vm.frame.noise().generator;
    if vm.frame.version_is_stated() {
        settings.version = vm.frame.version();
    }
    if !settings.is_legacy() {
        settings.gamma.get_or_insert(Gamma::Linear);
    }
    Ok(Scene { settings, camera: view.camera, atmosphere, objects, cels: cels::finish(vm, &cels)? })
}
