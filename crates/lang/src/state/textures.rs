//! Keeps one copy of a texture that is written out again and again, as in exported scenes.

use kinora_base::{Content, Rgb, Shared};
use kinora_scene::{Finish, Layer, Placed, Texture};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

const SLOTS: usize = 1024;

/// The textures of the last objects read. Forgetting one costs memory and changes nothing else.
pub struct RecentTextures {
    slots: Vec<Option<Shared<Texture>>>,
    finish: Shared<Finish>,
    /// The last flat texture, with its colour made white.
    white: Option<Shared<Texture>>,
}

impl RecentTextures {
    /// Swaps a texture for a shared one. Flat textures that differ only in colour become tints of one.
    pub fn share(&mut self, texture: &mut Placed<Texture>) {
        let Some(layer) = texture.value.flat_layer() else { return self.share_whole(&mut texture.value) };
        let tint = texture.tint().unwrap_or(layer.pigment.colour.rgb);
        let is_last = |white: &Shared<Texture>| white.top_layer().is_some_and(|last| is_tint_of(last, layer));
        let white = self.white.clone().filter(is_last).unwrap_or_else(|| {
            let mut white = texture.value.clone();
            white.make_mut().set_flat_colour(Rgb::ONE);
            self.share_whole(&mut white);
            self.white.insert(white).clone()
        });
        let mut own = std::mem::replace(texture, Placed::tinted(white, tint));
        texture.take_deferred(&mut own);
    }

    /// Swaps the texture for an equal one seen lately, or else remembers it.
    fn share_whole(&mut self, texture: &mut Shared<Texture>) {
        if let Some(finish) = texture.top_layer().map(|top| &top.finish).filter(|own| !own.ptr_eq(&self.finish)) {
            if **finish != *self.finish {
                self.finish = finish.clone();
            } else if let Some(Texture::Layers(layers)) = texture.get_mut()
                && let Some(top) = layers.last_mut()
            {
                top.finish = self.finish.clone();
            }
        }
        let digest = texture.digest();
        match &mut self.slots[FxBuildHasher.hash_one(digest) as usize % SLOTS] {
            Some(seen) if seen.digest() == digest => *texture = seen.clone(),
            slot => *slot = Some(texture.clone()),
        }
    }
}

impl Default for RecentTextures {
    fn default() -> Self {
        Self { slots: vec![None; SLOTS], finish: Shared::default(), white: None }
    }
}

fn is_tint_of(a: &Layer, b: &Layer) -> bool {
    let transparency = |layer: &Layer| [layer.pigment.colour.filter, layer.pigment.colour.transmit];
    transparency(a) == transparency(b)
        && a.pigment.pattern.digest() == b.pigment.pattern.digest()
        && (a.finish.ptr_eq(&b.finish) || *a.finish == *b.finish)
}
