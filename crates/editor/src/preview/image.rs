//! Pictures as the window shows them.

use kinora_base::Cancel;
use kinora_film::{Format, ImageKind, Quantiser};
use kinora_render::{Antialias, Options, Picture, Renderer, Watch};
use kinora_scene::Scene;

/// A picture in 8-bit sRGB.
pub struct Image {
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// Three bytes for each pixel, row by row from the top.
    pub rgb: Vec<u8>,
}

/// Returns the options of a final picture, which samples as `kinora render` does by default.
pub fn final_options([width, height]: [u32; 2]) -> Options {
    Options { antialias: Some(Antialias { jitter: 0.0, ..Antialias::default() }), ..Options::new(width, height) }
}

impl Image {
    /// Renders a scene by itself at final quality, unless that is cancelled.
    pub(crate) fn render(scene: &Scene, size: [u32; 2], cancel: &Cancel) -> Option<Self> {
        let watch = Watch { cancel: cancel.clone(), ..Watch::default() };
        let picture = Renderer::default().render(scene, &final_options(size), &watch).ok()?;
        Some(Self::of(&picture, &mut Quantiser::default()))
    }

    /// Quantises a rendered picture.
    pub fn of(picture: &Picture, quantiser: &mut Quantiser) -> Self {
        Self {
            size: [picture.width, picture.height],
            rgb: quantiser.quantise(picture, &Format::new(ImageKind::Ppm)).bytes,
        }
    }
}
