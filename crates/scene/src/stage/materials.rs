//! Collects the stage's textures, interiors and frames.

use super::interner::Interner;
use super::{Cutaway, PartTextures, Region, TextureInstance};
use crate::pose::{Pose, compose};
use crate::{Interior, Object, Placed, Texture};
use kinora_base::{Content, DAffine3, Digest, Rgb, Shared, Transform};
use kinora_field::NoiseSettings;
use rustc_hash::FxHashMap;
use std::sync::Arc;

type Tints = Arc<[(u32, Rgb)]>;

pub(super) struct Materials {
    pub textures: Interner<Shared<Texture>>,
    pub interiors: Interner<Shared<Interior>>,
    pub frames: Vec<Transform>,
    pub parts: Vec<PartTextures>,
    /// For each texture, whether it is opaque and whether it is uniform.
    attributes: Vec<(bool, bool)>,
    /// The part textures and their opacity by the digest of their list, so that copies of a mesh share them.
    lists: FxHashMap<Digest, (Tints, bool)>,
}

/// A number in [`Materials::parts`].
#[derive(Clone, Copy)]
pub(super) struct PartsNumber {
    pub number: u32,
    pub opaque: bool,
}

impl Default for Materials {
    fn default() -> Self {
        Self {
            textures: Interner::default(),
            interiors: Interner::default(),
            frames: vec![Transform::IDENTITY],
            parts: Vec::new(),
            attributes: vec![(true, true)],
            lists: FxHashMap::default(),
        }
    }
}

impl Materials {
    /// The texture of an object that is given none.
    pub const DEFAULT: TextureInstance = TextureInstance::new(0, 0);

    fn texture(&mut self, texture: &Shared<Texture>) -> u32 {
        let number = self.textures.number(texture);
        if number as usize == self.attributes.len() {
            self.attributes.push((texture.is_opaque(), texture.is_uniform()));
        }
        number
    }

    fn frame(&mut self, to_world: Option<DAffine3>) -> u32 {
        let Some(to_world) = to_world else { return 0 };
        if self.frames.last().is_none_or(|last| last.to_outer != to_world) {
            self.frames.push(Transform::new(to_world));
        }
        self.frames.len() as u32 - 1
    }

    pub fn is_opaque(&self, instance: TextureInstance) -> bool {
        self.attributes[instance.texture as usize].0
    }

    /// Returns one of the textures of `object`, which stands in `pose`.
    pub fn instance(&mut self, placed: &Placed<Texture>, object: &Object, pose: &Pose) -> TextureInstance {
        let texture = self.texture(&placed.value);
        if self.attributes[texture as usize].1 {
            return TextureInstance { texture, frame: 0, tint: placed.tint().unwrap_or(Rgb::ONE) };
        }
        let to_world = pose.to_world.filter(|_| !object.flags.uv_mapping);
        TextureInstance::new(texture, self.frame(compose(to_world, placed.frame())))
    }

    /// Returns the same look with the tint worked into a texture of its own.
    pub fn untinted(&mut self, instance: TextureInstance) -> TextureInstance {
        if instance.tint == Rgb::ONE {
            return instance;
        }
        let mut texture = self.textures.values[instance.texture as usize].clone();
        texture.make_mut().set_flat_colour(instance.tint);
        TextureInstance::new(self.texture(&texture), instance.frame)
    }

    pub fn region(&mut self, interior: Option<&Placed<Interior>>, pose: &Pose) -> Region {
        let Some(placed @ Placed { value, .. }) = interior else {
            return Region { interior: 0, frame: 0, hollow: false };
        };
        let to_world = compose(pose.to_world, placed.frame()).filter(|_| !value.media.is_empty());
        Region { interior: self.interiors.number(value), frame: self.frame(to_world), hollow: false }
    }

    /// Works a finish's ior, caustics and refraction into a region, since old scenes give them there.
    pub fn apply_finish(&mut self, instance: TextureInstance, region: &mut Region) {
        let Some(layer) = self.textures.values[instance.texture as usize].top_layer() else { return };
        let finish = &layer.finish;
        if finish.ior.or(finish.caustics).or(finish.refraction).is_some() {
            let mut interior = Interior::clone(&self.interiors.values[region.interior as usize]);
            interior.ior = finish.ior.or(interior.ior);
            interior.caustics = finish.caustics.unwrap_or(interior.caustics);
            interior.refraction = finish.refraction.unwrap_or(interior.refraction);
            region.interior = self.interiors.number(&interior.into());
        }
    }

    fn add_parts(&mut self, parts: PartTextures, opaque: bool) -> PartsNumber {
        self.parts.push(parts);
        PartsNumber { number: self.parts.len() as u32 - 1, opaque }
    }

    /// Returns the textures of a mesh's faces or a blob's components.
    pub fn numbered_parts(&mut self, list: &Shared<Vec<Placed<Texture>>>, to_world: Option<DAffine3>) -> PartsNumber {
        let (textures, opaque) = self.lists.get(&list.digest()).cloned().unwrap_or_else(|| {
            let mixes = |placed: &Placed<Texture>| {
                placed.value.ptr_eq(&list[0].value)
                    && placed.value.flat_layer().is_some_and(|layer| layer.pigment.colour.filter == 0.0)
            };
            let keeps_tints = list.iter().all(mixes);
            let number = |placed: &Placed<Texture>| {
                let (texture, tint) = (self.texture(&placed.value), placed.tint().unwrap_or(Rgb::ONE));
                let instance = TextureInstance { texture, frame: 0, tint };
                let TextureInstance { texture, tint, .. } =
                    if keeps_tints { instance } else { self.untinted(instance) };
                (texture, tint)
            };
            let numbers: Tints = list.iter().map(number).collect();
            let opaque = numbers.iter().all(|&(number, _)| self.attributes[number as usize].0);
            self.lists.insert(list.digest(), (numbers.clone(), opaque));
            (numbers, opaque)
        });
        let frame = self.frame(to_world);
        self.add_parts(PartTextures::Numbered { textures, frame }, opaque)
    }

    /// Returns the textured pieces of a CSG that has `cutaway_textures`.
    pub fn cutaway_parts(&mut self, object: &Object, pose: &Pose, noise: NoiseSettings) -> Option<PartsNumber> {
        let cutaway = Cutaway::new(object, pose, self, noise)?;
        let opaque = cutaway.textures().all(|instance| self.is_opaque(instance));
        Some(self.add_parts(PartTextures::Cutaway(cutaway), opaque))
    }

    /// Returns what stands for a texture instance in digests, since its numbers change from frame to frame.
    pub fn digest_of(&self, instance: TextureInstance) -> impl Content {
        (&self.textures.values[instance.texture as usize], &self.frames[instance.frame as usize], instance.tint)
    }
}
