use crate::{Options, Picture};
use kinora_base::{Cancel, Cancelled};
use kinora_scene::Scene;

/// The side of the squares that are rendered apart.
pub const TILE: u32 = 32;

/// The caller's hold on a running render.
#[derive(Clone, Default)]
pub struct Watch<'a> {
    pub cancel: Cancel,
    /// Told the share of the frame that each finished tile adds.
    pub progress: Option<&'a (dyn Fn(f64) + Sync)>,
}

/// Renders frames on the current rayon pool, keeping from each what the next can use.
#[derive(Default)]
pub struct Renderer {}

impl Renderer {
    pub fn render(&mut self, _scene: &Scene, _options: &Options, _watch: &Watch) -> Result<Picture, Cancelled> {
        todo!()
    }
}
