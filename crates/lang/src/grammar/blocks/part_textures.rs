//! Numbers the textures of a shape's parts.

use kinora_base::{Content, Digest, Shared};
use kinora_scene::{Object, Placed, Texture};
use rustc_hash::FxHashMap;

/// The distinct textures of a mesh's faces or a blob's components.
#[derive(Default)]
pub(super) struct PartTextures {
    textures: Vec<Shared<Texture>>,
    numbers: FxHashMap<Digest, u32>,
}

impl PartTextures {
    pub(super) fn number(&mut self, texture: Shared<Texture>) -> u32 {
        *self.numbers.entry(texture.digest()).or_insert_with(|| {
            self.textures.push(texture);
            self.textures.len() as u32 - 1
        })
    }

    pub(super) fn attach(self, mut object: Object) -> Object {
        if !self.textures.is_empty() {
            object.extras_mut().part_textures =
                Some(self.textures.into_iter().map(Placed::from).collect::<Vec<_>>().into());
        }
        object
    }
}
