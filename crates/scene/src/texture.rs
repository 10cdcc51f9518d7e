//! Textures: layers, or a pattern that chooses among other textures.

use crate::Finish;
use kinora_base::{Content, DAffine3, Rgb, Shared};
use kinora_field::{BlendMap, Normal, Pattern, Pigment};

#[derive(Clone, Debug, Content)]
pub enum Texture {
    /// In the order written, so the last is on top. Never empty.
    Layers(Vec<Layer>),
    /// Also lists, `average`, `material_map`, `tiles` and `uv_mapping`, which are kinds of pattern.
    Patterned { pattern: Shared<Pattern>, map: BlendMap<Shared<Texture>> },
}

#[derive(Clone, Debug, Default, Content)]
pub struct Layer {
    pub pigment: Pigment,
    pub normal: Option<Shared<Normal>>,
    pub finish: Shared<Finish>,
}

impl Default for Texture {
    fn default() -> Self {
        Self::Layers(vec![Layer::default()])
    }
}

impl Texture {
    pub fn transform(&mut self, by: &DAffine3) {
        match self {
            Self::Layers(layers) => {
                for layer in layers {
                    layer.pigment.transform(by);
                    layer.normal.iter_mut().for_each(|normal| normal.make_mut().transform(by));
                }
            }
            Self::Patterned { pattern, .. } => pattern.make_mut().transform(by),
        }
    }

    /// Whether it looks the same everywhere, so that transforms mean nothing to it.
    pub(crate) fn is_uniform(&self) -> bool {
        let plain = |layer: &Layer| layer.normal.is_none() && layer.pigment.uniform().is_some();
        matches!(self, Self::Layers(layers) if layers.iter().all(plain))
    }

    /// True only if no light gets through anywhere.
    pub fn is_opaque(&self) -> bool {
        match self {
            Self::Layers(layers) => layers.iter().any(|layer| layer.pigment.is_opaque()),
            Self::Patterned { map, .. } => map.entries.iter().all(|(_, texture)| texture.is_opaque()),
        }
    }

    /// Its only layer, if that has a plain colour and no bumps.
    pub fn flat_layer(&self) -> Option<&Layer> {
        let Self::Layers(layers) = self else { return None };
        let [layer] = &layers[..] else { return None };
        let Pigment { map, quick_colour, .. } = &layer.pigment;
        (self.is_uniform() && map.is_none() && quick_colour.is_none()).then_some(layer)
    }

    /// For a texture that has a [`Self::flat_layer`].
    pub fn set_flat_colour(&mut self, colour: Rgb) {
        if let Self::Layers(layers) = self {
            layers.iter_mut().for_each(|layer| layer.pigment.colour.rgb = colour);
        }
    }

    pub fn top_layer(&self) -> Option<&Layer> {
        match self {
            Self::Layers(layers) => layers.last(),
            Self::Patterned { .. } => None,
        }
    }
}
