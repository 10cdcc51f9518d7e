//! Textures: layers, or a pattern that chooses among other textures.

use crate::Finish;
use kinora_base::{Content, DAffine3, Rgb, Shared};
use kinora_field::{BlendMap, Normal, Pattern, Pigment};

/// A `texture`.
#[derive(Clone, Debug, Content)]
pub enum Texture {
    /// One or more layers in the order written, so the last is on top.
    Layers(Vec<Layer>),
    /// A pattern that chooses among textures. Lists, `average`, `material_map`, `tiles` and `uv_mapping` are kinds of
    /// pattern.
    Patterned {
        /// The pattern whose value chooses.
        pattern: Shared<Pattern>,
        /// The textures for its values.
        map: BlendMap<Shared<Texture>>,
    },
}

/// One layer of a texture.
#[derive(Clone, Debug, Default, Content)]
pub struct Layer {
    /// The colour.
    pub pigment: Pigment,
    /// The bumps.
    pub normal: Option<Shared<Normal>>,
    /// How the layer answers to light.
    pub finish: Shared<Finish>,
}

impl Default for Texture {
    fn default() -> Self {
        Self::Layers(vec![Layer::default()])
    }
}

impl Texture {
    /// Applies a transform to the texture's patterns.
    pub fn transform(&mut self, by: &DAffine3) {
        match self {
            Self::Layers(layers) => {
                for layer in layers {
                    layer.pigment.transform(by);
                    if let Some(normal) = &mut layer.normal {
                        normal.make_mut().transform(by);
                    }
                }
            }
            Self::Patterned { pattern, .. } => pattern.make_mut().transform(by),
        }
    }

    /// Tells whether the texture looks the same everywhere, so that transforms mean nothing to it.
    pub(crate) fn is_uniform(&self) -> bool {
        let plain = |layer: &Layer| layer.normal.is_none() && layer.pigment.uniform().is_some();
        matches!(self, Self::Layers(layers) if layers.iter().all(plain))
    }

    /// Returns true only if no light gets through anywhere.
    pub fn is_opaque(&self) -> bool {
        match self {
            Self::Layers(layers) => layers.iter().any(|layer| layer.pigment.is_opaque()),
            Self::Patterned { map, .. } => map.entries.iter().all(|(_, texture)| texture.is_opaque()),
        }
    }

    /// Returns the texture's only layer, if that has a plain colour and no bumps.
    pub fn flat_layer(&self) -> Option<&Layer> {
        let Self::Layers(layers) = self else { return None };
        let [layer] = &layers[..] else { return None };
        let Pigment { map, quick_colour, .. } = &layer.pigment;
        (self.is_uniform() && map.is_none() && quick_colour.is_none()).then_some(layer)
    }

    /// Sets the colour of a texture that has a [`Self::flat_layer`].
    pub fn set_flat_colour(&mut self, colour: Rgb) {
        debug_assert!(self.flat_layer().is_some());
        if let Self::Layers(layers) = self {
            layers[0].pigment.colour.rgb = colour;
        }
    }

    /// Returns the top layer, unless the texture is patterned.
    pub fn top_layer(&self) -> Option<&Layer> {
        match self {
            Self::Layers(layers) => layers.last(),
            Self::Patterned { .. } => None,
        }
    }
}
