//! What it costs to store a frame.

use super::{pixels, shrunk};
use crate::{Encoder, ImageKind, MovieKind, Output, Result, Target};
use kinora_base::math;
use kinora_render::{Options, Renderer, Watch};
use kinora_scene::Scene;
use std::time::Instant;

/// The areas in pixels of three test pictures: one whose file is all header, and two thumbnails.
const AREAS: [f64; 3] = [0.0, 1024.0, 4096.0];
/// Files grow a little more slowly beyond thumbnails than between them. Measured on the examples.
const SLOWING: f64 = 0.94;

/// The seconds to encode a frame and the bytes to store it, scaled up from thumbnails.
pub fn cost(scene: &Scene, options: &Options, output: &Output, watch: &Watch) -> Result<(f64, f64)> {
    let mut renderer = Renderer::default();
    let [dot, small, large] = AREAS
        .map(|area| renderer.render(scene, &Options { depth: output.depth.is_some(), ..shrunk(options, area) }, watch));
    let pictures = [dot?, small?, large?];
    let [_, small_area, large_area] = pictures.each_ref().map(|picture| picture.pixels.len() as f64);
    let growth = pixels(options) / large_area;
    let (mut seconds, mut bytes) = (0.0, 0.0);
    for format in output.formats() {
        let mut encoder = Encoder::new(format.clone());
        let [header, small, large] =
            pictures.each_ref().map(|picture| encoder.encode(picture).map_or(0, |file| file.len()) as f64);
        // The encoder has built its tables by now, so they are not timed.
        let started = Instant::now();
        drop(encoder.encode(&pictures[2]));
        seconds += started.elapsed().as_secs_f64() * growth;
        // A packed file of fine detail grows with the area, and one of flat colour only with the length of its edges.
        let power = match format.kind {
            ImageKind::Ppm | ImageKind::Tga | ImageKind::Bmp => 1.0,
            _ if small <= header || small_area == large_area => 1.0,
            _ => {
                let gain = ((large - header) / (small - header)).max(1.0);
                (SLOWING * math::ln(gain) / math::ln(large_area / small_area)).clamp(0.5, 1.0)
            }
        };
        bytes += header + (large - header).max(0.0) * math::pow(growth, power);
    }
    // These are each kind's rough encoding time and size, as multiples of those of the PNG frames that it is made from.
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
