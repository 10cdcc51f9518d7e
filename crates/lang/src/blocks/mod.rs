//! Scene blocks: objects, textures, lights, the camera and the atmosphere.

use crate::diagnostic::Result;
use crate::parser::Parser;
use crate::value::Value;
use kinora_base::{Content, Shared};
use kinora_scene::{Object, Scene, Settings, Texture};

/// A declared block other than an object, function or spline. Every variant is cheap to clone (`Shared`).
#[derive(Clone, Debug, Content)]
pub enum BlockValue {
    Texture(Shared<Texture>),
}

impl BlockValue {
    /// "a texture", "a pigment"...
    pub fn kind(&self) -> &'static str {
        "a texture"
    }

    /// The width and height of an image_map pigment, which `max_extent` reports.
    pub fn image_size(&self) -> Option<[u32; 2]> {
        None
    }
}

/// What `#default` sets.
#[derive(Clone, Debug, Default, Content)]
pub struct Defaults {}

/// What the scene holds besides objects. The parser reads `settings.gamma` and `settings.noise`.
#[derive(Clone, Debug, Default, Content)]
pub struct Globals {
    pub settings: Settings,
}

/// Reads one top-level item, or fails with `p.expected(..)`. A finished object is returned, not stored.
pub fn statement(p: &mut Parser) -> Result<Option<Object>> {
    Err(p.expected("an object"))
}

/// Reads a block as a declaration's right side or a macro argument. `None` if the next token starts no block.
pub fn value(_p: &mut Parser) -> Result<Option<Value>> {
    Ok(None)
}

/// Reads what follows `#default`, braces included.
pub fn default(p: &mut Parser) -> Result<()> {
    Err(p.expected("a default"))
}

pub fn finish(_p: &mut Parser, objects: Vec<Shared<Vec<Object>>>) -> Result<Scene> {
    Ok(Scene { objects, ..Scene::default() })
}
