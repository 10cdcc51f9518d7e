//! The kinds of pattern and their parameters.

use super::Named;
use super::tiles::TILINGS;
use crate::{ColourSource, DensityFile, Function, ImageMap, Inside, Pigment};
use kinora_base::{Content, DVec2, DVec3, Shared};
use std::sync::Arc;

#[derive(Clone, Debug, Default, Content)]
pub enum PatternKind {
    /// No pattern: a plain colour, or a normal that changes nothing.
    #[default]
    Plain,
    /// The map's keys are weights.
    Average,
    /// The map has one entry, which is handed (u, v, 0).
    UvMapping,
    /// `image_map` in a pigment, `bump_map` in a normal, `material_map` in a texture.
    Image(Box<ImageMap>),
    /// For pigments only.
    ColourSource(Arc<dyn ColourSource>),
    /// For normals only.
    Facets(Facets),
    /// For pigments only: `user_defined`. The function gives a colour's five components.
    Channels {
        function: Function,
        is_opaque: bool,
    },

    /// One that a word alone names. See [`Self::named`].
    Named(Named),
    Crackle(Box<Crackle>),
    /// `interpolation` is the number written, 0 by default.
    DensityFile {
        file: Shared<DensityFile>,
        interpolation: u8,
    },
    Fractal(Box<Fractal>),
    Function(Function),
    /// Need not be of unit length.
    Gradient(DVec3),
    ImagePattern(Box<ImageMap>),
    Pavement(Pavement),
    Pigment(Shared<Pigment>),
    Slope(Box<Slope>),
    Spiral1 {
        arms: i32,
    },
    Spiral2 {
        arms: i32,
    },
    /// 1 to 27.
    Tiling(u8),

    Brick(Brick),
    Object(Arc<dyn Inside>),
}

impl PatternKind {
    /// How many entries a list pattern chooses among.
    pub fn list_len(&self) -> Option<usize> {
        match self {
            Self::Brick(_) | Self::Object(_) => Some(2),
            Self::Named(Named { row, .. }) if row.is_list => Some(row.colours.len()),
            _ => None,
        }
    }

    /// Why its parameters cannot be rendered, if they cannot. Ask once the whole block has been read.
    pub fn fault(&self) -> Option<String> {
        match self {
            Self::Tiling(1..=TILINGS) => None,
            Self::Tiling(_) => Some(format!("a tiling's number must be 1 to {TILINGS}")),
            Self::Pavement(pavement) => pavement.fault(),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Content)]
pub struct Brick {
    pub size: DVec3,
    pub mortar: f32,
}

impl Default for Brick {
    fn default() -> Self {
        Self { size: DVec3::new(8.0, 3.0, 4.5), mortar: 0.5 }
    }
}

#[derive(Clone, Copy, Debug, Content)]
pub struct Crackle {
    pub form: DVec3,
    pub metric: f64,
    pub offset: f64,
    pub solid: bool,
}

impl Default for Crackle {
    fn default() -> Self {
        Self { form: DVec3::new(-1.0, 1.0, 0.0), metric: 2.0, offset: 0.0, solid: false }
    }
}

#[derive(Clone, Copy, Debug, Content)]
pub struct Facets {
    pub size: f64,
    pub coords: f64,
    pub metric: f64,
}

impl Default for Facets {
    fn default() -> Self {
        Self { size: 0.1, coords: 0.0, metric: 2.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum FractalFormula {
    /// An exponent outside 2 to 33 is taken as 2.
    Power(i32),
    Magnet1,
    Magnet2,
}

/// `mandel`, `julia` and `magnet`.
#[derive(Clone, Copy, Debug, Content)]
pub struct Fractal {
    pub formula: FractalFormula,
    /// The constant of a Julia set; none for a Mandelbrot set.
    pub julia: Option<DVec2>,
    pub iterations: u32,
    /// Type (0 to 8) and factor.
    pub exterior: (u8, f64),
    /// Type (0 to 6) and factor.
    pub interior: (u8, f64),
}

impl Fractal {
    pub fn new(formula: FractalFormula, julia: Option<DVec2>, iterations: u32) -> Self {
        Self { formula, julia, iterations, exterior: (1, 1.0), interior: (0, 1.0) }
    }
}

/// All as written; what was left out is zero.
#[derive(Clone, Copy, Debug, Default, Content)]
pub struct Slope {
    /// The point, under `point_at`.
    pub direction: DVec3,
    pub point_at: bool,
    pub range: [f64; 2],
    pub altitude: DVec3,
    pub altitude_range: [f64; 2],
}

/// All as written.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Pavement {
    pub sides: u8,
    pub tiles: u8,
    pub pattern: u8,
    pub exterior: u8,
    pub interior: u8,
    pub form: u8,
}

impl Default for Pavement {
    fn default() -> Self {
        Self { sides: 3, tiles: 1, pattern: 1, exterior: 0, interior: 0, form: 0 }
    }
}
