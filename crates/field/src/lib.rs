//! Noise, patterns, pigments, images and user functions over batches of points.

mod blending;
mod context;
mod default_maps;
mod density_file;
pub mod function;
mod image;
mod lanes;
mod map;
mod noise;
mod normal;
mod pattern;
mod pigment;
mod spline;
mod warp;
mod wrapping;

pub use self::image::{
    Decoding, FileCurve, Image, ImageChannel, ImageError, ImageFormat, ImageMap, Interpolation, Projection,
};
pub use blending::Blending;
pub use context::{ColourSource, Colours, Inside, SurfaceContext, TextureContext};
pub use density_file::DensityFile;
pub use function::Function;
pub use map::{BlendMap, EntryBatch};
pub use noise::{NoiseSettings, Turbulence, noise, vector_noise};
pub use normal::{Normal, NormalMap};
pub use pattern::{
    Brick, Crackle, Facets, Fractal, FractalFormula, Named, Pattern, PatternKind, Pavement, Slope, Wave,
};
pub use pigment::{Pigment, PigmentMap};
pub use spline::{Spline, SplineKind};
pub use warp::{BlackHole, MappingShape, Warp};
