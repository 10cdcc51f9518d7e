//! Scenes in, pixels out.

mod options;
mod picture;
mod renderer;
mod trace;

pub use options::{Antialias, AntialiasMethod, Options, Rect};
pub use picture::Picture;
pub use renderer::{Renderer, TILE, Watch};
