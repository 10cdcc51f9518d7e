//! Textures: layers, or a pattern that chooses among other textures.

use crate::Finish;
use kinora_base::{Content, DAffine3, Shared};
use kinora_field::{BlendMap, Normal, Pattern, Pigment};

#[derive(Clone, Debug, Content)]
pub enum Texture {
    /// In the order written, so the last is on top. Never empty.
    Layers(Vec<Layer>),
    /// Also lists, `average`, `material_map`, `tiles` and `uv_mapping`, which are kinds of pattern.
    Patterned { pattern: Shared<Pattern>, map: BlendMap<Shared<Texture>> },
}

/// Small, because a scene may hold a million that differ in colour alone.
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
    pub fn is_uniform(&self) -> bool {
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

    pub fn top_layer(&self) -> Option<&Layer> {
        match self {
            Self::Layers(layers) => layers.last(),
            Self::Patterned { .. } => None,
        }
    }
}
