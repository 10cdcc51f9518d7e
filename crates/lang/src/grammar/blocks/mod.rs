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
mod modifiers;
mod normal;
mod object;
mod pattern;
mod pigment;
mod reading;
mod settings;
mod shapes;
mod sharing;
mod texture;
mod transform;
mod warp;

pub use counts::capped;
pub use declared::value;
pub use object::{by_recipe, modified, required as object};
pub use pattern::pattern;
pub use pigment::pigment;

pub use transform::{movement, transform};

use super::{cels, words};
use crate::diagnostic::Result;
use crate::source::token::Token;
use crate::state::scene::Globals;
use crate::vm::Parser;
use kinora_base::{Gamma, Shared};
use kinora_scene::{Object, Scene, Texture};
use kinora_syntax::keyword::Keyword as K;

/// Reads one top-level item. A finished object is returned, not stored.
pub fn statement(p: &mut Parser) -> Result<Option<Object>> {
    if let Some(mut object) = object::member(p)? {
        object.texture.get_or_insert_with(|| p.frame.defaults().texture.clone().into());
        return Ok(Some(object));
    }
    match p.peek()? {
        Token::Keyword(K::Camera) => camera::statement(p)?,
        Token::Keyword(K::GlobalSettings) => p.past().braced(settings::items)?,
        // These two stood alone before there was a `global_settings`.
        Token::Keyword(K::MaxTraceLevel | K::MaxIntersections) => drop(settings::item(p)?),
        Token::Keyword(keyword @ (K::Background | K::Fog | K::Media | K::Rainbow | K::SkySphere)) => {
            atmosphere::statement(p.past(), keyword)?;
        }
        Token::Keyword(K::Default) => default(p.past())?,
        _ if words::statement(p)? => {}
        _ => return Err(p.expected("an object, a camera or a directive")),
    }
    Ok(None)
}

/// Reads what follows `#default`, braces included.
pub fn default(p: &mut Parser) -> Result<()> {
    p.braced(|p| {
        while let Some(keyword) = p.item()? {
            let span = p.span();
            match keyword {
                K::Texture => {
                    let texture = texture::declared(texture::texture(p.past())?);
                    if !matches!(&*texture, Texture::Layers(layers) if layers.len() == 1) {
                        return Err(p.error(span, "the default texture cannot be layered or patterned"));
                    }
                    p.frame.defaults_mut().texture = texture;
                }
                K::Pigment | K::Normal | K::Finish => {
                    let mut texture = p.frame.defaults().texture.clone().into();
                    texture::edit_top_layer(p, keyword, &mut texture)?;
                    p.frame.defaults_mut().texture = texture.value;
                }
                K::Camera => p.frame.defaults_mut().view = camera::camera(p.past())?.into(),
                K::Radiosity => modifiers::radiosity(p.past())?,
                _ => break,
            }
        }
        Ok(())
    })
}

/// The scene, once all its text has been read.
pub fn finish(p: &mut Parser, objects: Vec<Shared<Vec<Object>>>) -> Result<Scene> {
    let Globals { mut settings, view, atmosphere, cels, .. } = p.frame.globals_mut().clone();
    settings.noise.generator = p.frame.noise().generator;
    if p.frame.version_is_stated() {
        settings.version = p.frame.version();
    }
    if !settings.is_legacy() {
        settings.gamma.get_or_insert(Gamma::Linear);
    }
    Ok(Scene { settings, camera: view.camera, atmosphere, objects, cels: cels::finish(p, &cels)? })
}
