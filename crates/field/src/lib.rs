//! Noise, patterns, pigments, images and user functions over batches of points.

#![deny(missing_docs)]

mod blending;
mod columns;
mod context;
mod default_maps;
mod density_file;
pub mod function;
mod grid;
mod image;
mod map;
mod noise;
mod normal;
mod pattern;
mod pigment;
mod spline;
mod warp;

pub use self::image::{
    Alpha, Decoding, FileCurve, Image, ImageChannel, ImageError, ImageFormat, ImageMap, Interpolation, Projection,
    Retouch,
};
pub use blending::Blending;
pub use context::{ColourSource, Colours, Inside, SurfaceContext, TextureContext};
pub use density_file::DensityFile;
pub use function::Function;
pub use grid::{Grid, GridPattern};
pub use kinora_kernel::pattern::{Brick, Fractal, FractalFormula, Pavement, Slope, Wave};
pub use kinora_kernel::warp::{BlackHole, Mapping, MappingShape, Repeat};
pub use map::{BlendMap, EntryBatch};
pub use noise::{NoiseSettings, Turbulence, noise, noise_evaluations, vector_noise};
pub use normal::{Normal, NormalMap};
pub use pattern::{Crackle, Facets, Named, Pattern, PatternKind};
pub use pigment::{Pigment, PigmentMap};
pub use spline::{Spline, SplineKind};
pub use warp::Warp;
