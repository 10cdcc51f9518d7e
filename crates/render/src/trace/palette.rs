//! The stage's textures in the form that painting wants them.

use super::rules::Rules;
use super::sheets::Sheets;
use fearless_simd::{prelude::*, u32x16};
use kinora_base::lanes::{Lanes, to_lanes};
use kinora_base::{Content, Digest, Rgb, Rgbft, Shared, with_stack};
use kinora_field::{BlendMap, Normal, Pattern, Pigment};
use kinora_scene::{Finish, Layer, Stage, Texture};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Palette<'a> {
    /// One for each of the stage's textures.
    pub cloths: Vec<Cloth<'a>>,
    /// No two are equal, so that objects which differ only in colour are lit together.
    pub finishes: Vec<&'a Finish>,
    pub has_mirrors: bool,
    pub has_films: bool,
    pub has_turbulent_films: bool,
    /// The entries of texture maps, by address.
    entries: FxHashMap<usize, Cloth<'a>>,
    finish_numbers: FxHashMap<Digest, u32>,
    latest_finish: u32,
}

pub(super) enum Cloth<'a> {
    /// One layer of one colour, with no bumps.
    Flat {
        colour: Rgbft,
        finish: u32,
    },
    /// From the top down.
    Layers(Box<[Coating<'a>]>),
    Patterned {
        pattern: &'a Pattern,
        map: &'a BlendMap<Shared<Texture>>,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Coating<'a> {
    pub paint: Paint<'a>,
    pub normal: Option<&'a Normal>,
    pub finish: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Paint<'a> {
    Uniform(Rgbft),
    Varied(&'a Pigment),
}

impl<'a> Palette<'a> {
    pub fn new(stage: &'a Stage, rules: &Rules) -> Self {
        let mut palette = Self::default();
        palette.cloths = stage.textures.iter().map(|texture| palette.cloth(texture, rules)).collect();
        palette
    }

    /// The cloth for an entry of a [`Cloth::Patterned`].
    pub fn entry(&self, texture: &Texture) -> &Cloth<'a> {
        &self.entries[&address(texture)]
    }

    /// Returns the finish of one layer.
    pub fn finish_of(&self, sheets: &Sheets, sheet: usize) -> &'a Finish {
        self.finishes[sheets.finishes[sheet] as usize]
    }

    /// Takes from `left` the lanes of a block of sheets that have the same finish as its first.
    #[inline(always)]
    pub fn next_finish<S: Simd>(
        &self,
        simd: S,
        sheets: &Sheets,
        block: usize,
        left: &mut Lanes,
    ) -> Option<(&'a Finish, Lanes)> {
        let numbers = &sheets.finishes.blocks()[block];
        let number = *numbers.get(left.trailing_zeros() as usize)?;
        let lanes = to_lanes(u32x16::load_array_ref(simd, numbers).simd_eq(number)) & *left;
        *left &= !lanes;
        Some((self.finishes[number as usize], lanes))
    }

    fn cloth(&mut self, texture: &'a Texture, rules: &Rules) -> Cloth<'a> {
        match texture {
            Texture::Layers(layers) => {
                if let [layer] = &layers[..]
                    && let Coating { paint: Paint::Uniform(colour), normal: None, finish } = self.coating(layer, rules)
                {
                    return Cloth::Flat { colour, finish };
                }
                Cloth::Layers(layers.iter().rev().map(|layer| self.coating(layer, rules)).collect())
            }
            Texture::Patterned { pattern, map } => {
                for (_, entry) in &map.entries {
                    if !self.entries.contains_key(&address(entry)) {
                        let cloth = with_stack(|| self.cloth(entry, rules));
                        self.entries.insert(address(entry), cloth);
                    }
                }
                Cloth::Patterned { pattern, map }
            }
        }
    }

    fn coating(&mut self, layer: &'a Layer, rules: &Rules) -> Coating<'a> {
        let colour = layer.pigment.quick_colour.filter(|_| rules.quick_colours).or_else(|| layer.pigment.uniform());
        Coating {
            paint: colour.map_or(Paint::Varied(&layer.pigment), Paint::Uniform),
            normal: layer.normal.as_deref().filter(|_| rules.bumps),
            finish: self.finish_number(&layer.finish),
        }
    }

    fn finish_number(&mut self, finish: &'a Finish) -> u32 {
        if self.finishes.get(self.latest_finish as usize).is_none_or(|&latest| latest != finish) {
            self.latest_finish = *self.finish_numbers.entry(finish.digest()).or_insert_with(|| {
                self.finishes.push(finish);
                self.has_mirrors |= finish.reflection.min != Rgb::ZERO || finish.reflection.max != Rgb::ZERO;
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
