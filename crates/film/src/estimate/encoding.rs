//! What it costs to store a frame.

use super::{pixels, shrunk};
use crate::{Encoder, ImageKind, MovieKind, Output, Result, Target};
use kinora_render::{Options, Renderer, Watch};
use kinora_scene::Scene;
use std::time::Instant;

/// The seconds to encode a frame and the bytes to store it, scaled up from a thumbnail.
pub fn cost(scene: &Scene, options: &Options, output: &Output, watch: &Watch) -> Result<(f64, f64)> {
    let small = Options { depth: output.depth.is_some(), ..shrunk(options, 4096.0) };
    let picture = Renderer::default().render(scene, &small, watch)?;
    let growth = pixels(options) / pixels(&small);
    let (mut seconds, mut bytes) = (0.0, 0.0);
    for format in [&output.format].into_iter().chain(output.depth.iter().map(|(_, format)| format)) {
        let mut encoder = Encoder::new(format.clone());
        // The first time builds tables.
        let size = encoder.encode(&picture).map_or(0, |file| file.len()) as f64;
        let started = Instant::now();
        drop(encoder.encode(&picture));
        seconds += started.elapsed().as_secs_f64() * growth;
        // A larger picture has less detail in each pixel, so it packs better.
        let is_plain = matches!(format.kind, ImageKind::Ppm | ImageKind::Tga | ImageKind::Bmp);
        bytes += size * kinora_base::math::pow(growth, if is_plain { 1.0 } else { 0.9 });
    }
    // Each kind's work and size, roughly, against those of the frame that is kept for it.
    let (work, size) = match &output.target {
        Target::Movie(movie) if !output.is_shard => match movie.kind {
            MovieKind::Gif => (3.0, 0.3),
            MovieKind::Apng => (1.5, 1.0),
            MovieKind::Mp4 => (4.0, 0.06),
            MovieKind::WebM => (20.0, 0.05),
            MovieKind::Mov => (15.0, 0.8),
            MovieKind::Mpeg1 => (3.0, 0.1),
        },
        _ => (0.0, 0.0),
    };
    Ok((seconds * (1.0 + work), bytes * (1.0 + size)))
}
