//! Drawings, effects, inbetweening and rasterising.
//!
//! Drawings lie on an endless plane, y up, where the square from 0 to 1000 is centred in the picture and fills its
//! height. A [`Drawing`] is plain geometry and paint. A [`Figure`] is a recipe that gives one for any [`Moment`].

mod drawing;
pub mod effects;
mod figure;
mod hatch;
pub mod inbetween;
mod keyed;
mod outline;
mod paint;
pub mod raster;
mod stroke;
mod warp;

pub use drawing::{Drawing, FillRule, Matte, Part, Rect, Veil};
pub use figure::{Figure, Moment};
pub use glam::{DAffine2, DVec2};
pub use keyed::{Key, Keyed, Numbers};
pub use outline::Outline;
pub use paint::{Bitmap, Cap, Colour, Gradient, GradientShape, Join, Lattice, Paint, Spread, Stroke, Style};

/// The side of the square that fills the picture's height.
pub const FIELD: f64 = 1000.0;
