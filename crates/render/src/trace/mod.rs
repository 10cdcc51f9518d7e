//! Rays in, colours out.

use crate::Options;
use kinora_base::{Cancel, Column, Rgbs, Vec3s};
use kinora_scene::{Scene, Stage};
use kinora_shape::Rays;

/// Rays from the camera, with unit directions. Each run of sixteen should be neighbours.
pub(crate) struct CameraRays {
    pub origins: Vec3s,
    pub directions: Vec3s,
    /// All that is random about a ray and its descendants is hashed from this.
    pub seeds: Column<u32>,
    /// How far they see.
    pub reach: f64,
}

/// What each ray saw. A slot depends on its own ray alone, never on the rest of the batch.
pub(crate) struct Seen {
    /// Premultiplied.
    pub colours: Rgbs,
    pub transparency: Column<f32>,
    /// To the first hit; infinite if there is none.
    pub distances: Column<f64>,
}

/// Told of every batch of rays that is put to the world, with how far each got (for a shadow ray, its `far`).
pub(crate) trait Witness {
    fn traced(&mut self, rays: &Rays, lengths: &[f64]);
}

/// What is worked out once for a frame and shared by all threads.
pub(crate) struct Tracer<'a> {
    _scene: &'a Scene,
}

impl<'a> Tracer<'a> {
    pub fn new(_scene: &'a Scene, _stage: &'a Stage, _options: &Options, _cancel: &Cancel) -> Self {
        todo!()
    }

    /// Once cancelled, returns soon with slots that hold anything.
    pub fn trace(&self, _rays: CameraRays, _witness: Option<&mut dyn Witness>) -> Seen {
        todo!()
    }
}
