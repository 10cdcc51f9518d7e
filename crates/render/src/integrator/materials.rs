//! Materials: the stage's textures, in the form in which they are evaluated.

use super::{Config, Layers};
use crate::simd::*;
use kinora_base::{BLOCK, Content, Digest, Rgb, Rgbft, Shared, with_stack};
use kinora_field::{BlendMap, Normal, Pattern, Pigment};
use kinora_scene::{Finish, Layer, Stage, Texture};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Materials<'a> {
    /// The material of each of the stage's textures.
    pub by_texture: Vec<Material<'a>>,
    /// The distinct finishes. Objects that differ only in colour share one, and so are lit together.
    pub finishes: Vec<&'a Finish>,
    pub has_reflection: bool,
    pub has_films: bool,
    pub has_turbulent_films: bool,
    /// The entries of texture maps, by address.
    entries: FxHashMap<usize, Material<'a>>,
    finish_numbers: FxHashMap<Digest, u32>,
    latest_finish: u32,
}

pub(super) enum Material<'a> {
    /// One layer of one colour, with no bumps.
    Flat {
        colour: Rgbft,
        finish: u32,
    },
    /// Layers, from the top down.
    Layers(Box<[LayerMaterial<'a>]>),
    Patterned {
        pattern: &'a Pattern,
        map: &'a BlendMap<Shared<Texture>>,
    },
}

#[derive(Clone, Copy)]
pub(super) struct LayerMaterial<'a> {
    pub pigment: LayerPigment<'a>,
    pub normal: Option<&'a Normal>,
    pub finish: u32,
}

#[derive(Clone, Copy)]
pub(super) enum LayerPigment<'a> {
    Uniform(Rgbft),
    Varied(&'a Pigment),
}

impl<'a> Materials<'a> {
    pub fn new(stage: &'a Stage, config: &Config) -> Self {
        let mut materials = Self::default();
        materials.by_texture = stage.textures.iter().map(|texture| materials.material(texture, config)).collect();
        materials
    }

    /// Returns the material for an entry of a [`Material::Patterned`].
    pub fn entry(&self, texture: &Texture) -> &Material<'a> {
        &self.entries[&address(texture)]
    }

    /// Returns the finish of one layer.
    pub fn finish_of(&self, layers: &Layers, layer: usize) -> &'a Finish {
        self.finishes[layers.finishes[layer] as usize]
    }

    /// Takes from `left` the lanes of a block that have the same finish as the first of them. `numbers` are the block's
    /// [`Layers::finishes`].
    #[inline(always)]
    pub fn next_finish<S: Simd>(&self, simd: S, numbers: &[u32; BLOCK], left: &mut Lanes) -> Option<(&Finish, Lanes)> {
        let number = *numbers.get(left.trailing_zeros() as usize)?;
        let lanes = to_lanes(u32x16::load_array_ref(simd, numbers).simd_eq(number)) & *left;
        *left &= !lanes;
        Some((self.finishes[number as usize], lanes))
    }

    fn material(&mut self, texture: &'a Texture, config: &Config) -> Material<'a> {
        match texture {
            Texture::Layers(layers) => {
                if let [layer] = &layers[..]
                    && let LayerMaterial { pigment: LayerPigment::Uniform(colour), normal: None, finish } =
                        self.layer_material(layer, config)
                {
                    return Material::Flat { colour, finish };
                }
                Material::Layers(layers.iter().rev().map(|layer| self.layer_material(layer, config)).collect())
            }
            Texture::Patterned { pattern, map } => {
                for (_, entry) in &map.entries {
                    if !self.entries.contains_key(&address(entry)) {
                        let material = with_stack(|| self.material(entry, config));
                        self.entries.insert(address(entry), material);
                    }
                }
                Material::Patterned { pattern, map }
            }
        }
    }

    fn layer_material(&mut self, layer: &'a Layer, config: &Config) -> LayerMaterial<'a> {
        let colour = layer.pigment.quick_colour.filter(|_| config.quick_colours).or_else(|| layer.pigment.uniform());
        LayerMaterial {
            pigment: colour.map_or(LayerPigment::Varied(&layer.pigment), LayerPigment::Uniform),
            normal: layer.normal.as_deref().filter(|_| config.bumps),
            finish: self.finish_number(&layer.finish),
        }
    }

    fn finish_number(&mut self, finish: &'a Finish) -> u32 {
        if self.finishes.get(self.latest_finish as usize).is_none_or(|&latest| latest != finish) {
            self.latest_finish = *self.finish_numbers.entry(finish.digest()).or_insert_with(|| {
                self.finishes.push(finish);
                self.has_reflection |= finish.reflection.min != Rgb::ZERO || finish.reflection.max != Rgb::ZERO;
                self.has_films |= finish.iridescence.amount > 0.0;
                self.has_turbulent_films |= has_turbulent_film(finish);
                self.finishes.len() as u32 - 1
            });
        }
        self.latest_finish
    }
}

pub(super) fn has_turbulent_film(finish: &Finish) -> bool {
    finish.iridescence.amount > 0.0 && finish.iridescence.turbulence != 0.0
}

fn address(texture: &Texture) -> usize {
    std::ptr::from_ref(texture).addr()
}
