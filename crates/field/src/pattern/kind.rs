//! The kinds of pattern and their parameters.

use super::Named;
use super::tiles::{TILINGS, pavement};
use crate::{
    Brick, ColourSource, DensityFile, Fractal, Function, GridPattern, ImageMap, Inside, Pavement, Pigment, Slope,
};
use kinora_base::{Content, DVec3, Shared};
use std::sync::Arc;

/// The formula of a pattern, with its parameters.
#[derive(Clone, Debug, Default, Content)]
pub enum PatternKind {
    /// No pattern: a plain colour, or a normal that changes nothing.
    #[default]
    Plain,
    /// `average`, whose map's keys are weights.
    Average,
    /// `uv_mapping`, whose map has one entry, which is evaluated at (u, v, 0).
    UvMapping,
    /// `image_map` in a pigment, `bump_map` in a normal, `material_map` in a texture.
    Image(Box<ImageMap>),
    /// Colours that are worked out elsewhere, for pigments only.
    ColourSource(Arc<dyn ColourSource>),
    /// `facets`, for normals only.
    Facets(Facets),
    /// `user_defined`, for pigments only.
    Channels {
        /// The function that gives a colour's five components.
        function: Function,
        /// Whether the scene gave neither filter nor transmit.
        is_opaque: bool,
    },

    /// A pattern that a word alone names. See [`Self::named`].
    Named(Named),
    /// `crackle`.
    Crackle(Box<Crackle>),
    /// `density_file`.
    DensityFile {
        /// The voxels.
        file: Shared<DensityFile>,
        /// The number after `interpolate`, which is 0 by default.
        interpolation: u8,
    },
    /// `mandel`, `julia` or `magnet`.
    Fractal(Box<Fractal>),
    /// `function`.
    Function(Function),
    /// `gradient`, along a vector of any length.
    Gradient(DVec3),
    /// `image_pattern`.
    ImagePattern(Box<ImageMap>),
    /// `pavement`.
    Pavement(Pavement),
    /// `pigment_pattern`.
    Pigment(Shared<Pigment>),
    /// `slope`.
    Slope(Box<Slope>),
    /// `spiral1`.
    Spiral1 {
        /// The number of arms.
        arms: i32,
    },
    /// `spiral2`.
    Spiral2 {
        /// The number of arms.
        arms: i32,
    },
    /// `tiling`, with its number from 1 to 27.
    Tiling(u8),
    /// `volume`.
    Volume(Box<GridPattern>),

    /// `brick`.
    Brick(Brick),
    /// `object`, which is 1 inside a solid.
    Object(Arc<dyn Inside>),
}

impl PatternKind {
    /// Returns how many entries a list pattern chooses among.
    pub fn list_len(&self) -> Option<usize> {
        match self {
            Self::Brick(_) | Self::Object(_) => Some(2),
            Self::Named(Named { row, .. }) if row.is_list => Some(row.colours.len()),
            _ => None,
        }
    }

    /// Says why a pattern's parameters cannot be rendered, if they cannot. Call it once the whole block has been read.
    pub fn fault(&self) -> Option<String> {
        match self {
            Self::Tiling(1..=TILINGS) => None,
            Self::Tiling(_) => Some(format!("a tiling's number must be 1 to {TILINGS}")),
            Self::Pavement(pavement) => pavement::fault(pavement),
            _ => None,
        }
    }
}

/// The parameters of `crackle`, which is cellular noise.
#[derive(Clone, Copy, Debug, Content)]
pub struct Crackle {
    /// The weights of the distances to the three nearest sites.
    pub form: DVec3,
    /// The exponent of the Minkowski distance.
    pub metric: f64,
    /// What is added to each distance before its root is taken.
    pub offset: f64,
    /// Whether each cell has one value.
    pub solid: bool,
}

impl Default for Crackle {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self { form: DVec3::new(-1.0, 1.0, 0.0), metric: 2.0, offset: 0.0, solid: false }
    }
}

/// The parameters of `facets`.
#[derive(Clone, Copy, Debug, Content)]
pub struct Facets {
    /// The size of a facet.
    pub size: f64,
    /// How far facets tilt when they go by position. At 0 they go by the normal.
    pub coords: f64,
    /// The exponent of the Minkowski distance.
    pub metric: f64,
}

impl Default for Facets {
    /// Returns POV-Ray's defaults.
    fn default() -> Self {
        Self { size: 0.1, coords: 0.0, metric: 2.0 }
    }
}
