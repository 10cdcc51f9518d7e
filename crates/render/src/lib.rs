//! The renderer, which takes a scene and returns its picture.

#![deny(missing_docs)]

mod antialias;
mod camera;
mod caps;
mod cels;
mod costs;
mod draft;
mod integrator;
mod options;
mod picture;
mod raster;
mod renderer;
mod replay;
mod reuse;
mod sampling;
mod simd;
mod stats;
mod tile;

pub use camera::is_plain_camera;
pub use caps::{Cap, Caps};
pub use costs::Costs;
pub use integrator::{HitRecord, RayKind, RayRecord};
pub use options::{Antialias, AntialiasMethod, Options, Rect};
pub use picture::Picture;
pub use renderer::{Conversion, Effort, Journal, Renderer, Watch};
pub use replay::{PixelReplay, SampleRecord};
pub use stats::{Counter, Stats};
pub use tile::{TILE, TileImage};
