//! Drawings, effects, inbetweening and rasterising.
//!
//! Drawings lie on an endless plane, y up, where the square from 0 to 1000 is centred in the picture and fills its
//! height. A [`Drawing`] is plain geometry and paint. A [`Figure`] is a recipe that gives one for any [`Moment`].

#![deny(missing_docs)]

mod anchor;
mod areas;
mod bands;
mod blur;
mod budget;
mod cache;
mod cel;
mod drawing;
pub mod effects;
mod error;
mod figure;
mod hatch;
pub mod inbetween;
mod ink;
mod matte;
mod moment;
mod nesting;
mod outline;
mod paint;
mod plane;
mod point_map;
pub mod raster;
mod sketch;
pub mod sources;
mod stroke;
pub mod svg;
mod varying;
mod warp;

pub use anchor::Anchor;
pub use areas::{Area, TooComplex};
pub use bands::Bands;
pub use blur::{Blur, Glow};
pub use cel::{Cel, Recipe};
pub use drawing::{Drawing, FillRule, Layer, Part, Rect};
pub use error::{DrawError, EffectError};
pub use figure::{Figure, Movement};
pub use glam::{DAffine2, DVec2};
pub use ink::{Ink, Style};
pub use matte::{Matte, Shows};
pub use moment::{Moment, OtherClock};
pub use outline::{Outline, thirds};
pub use paint::{Bitmap, Cap, Colour, Gradient, GradientShape, Join, Lattice, Paint, Spread, Stroke};
pub use plane::sides;
pub use point_map::PointMap;
pub use sketch::{Sketch, Step};
pub use varying::{Request, Varying};

/// The side of the square that fills the picture's height.
pub const FIELD: f64 = 1000.0;
