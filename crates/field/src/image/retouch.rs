//! Images that a model's material changes before they are used.

use super::{Image, ImageError, ImageFormat};
use kinora_base::{Content, Gamma, Rgb, Shared, grey};
use kinora_image::{Samples, check_size};
use rayon::prelude::*;

/// The changes that are worked into an image's pixels.
#[derive(Clone, Debug, Content)]
pub struct Retouch {
    /// The factor for the colours, in linear light.
    pub tint: Rgb,
    /// The factor for the alpha.
    pub opacity: f32,
    /// An image of any size that takes the place of the alpha: by its own, or if it is opaque by its grey.
    pub mask: Option<Shared<Image>>,
    /// What the alpha means.
    pub alpha: Alpha,
    /// The share of what is opaque that lets light through in its own colour.
    pub filter: f32,
    /// Whether the image is followed by its mirror image, to the right and below.
    pub is_mirrored: [bool; 2],
}

/// What an image's alpha means.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub enum Alpha {
    /// The image is opaque.
    Ignored,
    /// A pixel is opaque from this alpha on, and clear below it.
    Cutoff(f32),
    /// The alpha is the opacity.
    Blended,
}

impl Default for Retouch {
    fn default() -> Self {
        Self { tint: Rgb::ONE, opacity: 1.0, mask: None, alpha: Alpha::Ignored, filter: 0.0, is_mirrored: [false; 2] }
    }
}

impl Image {
    /// Decodes a file whose whole numbers are sRGB, changes it, and converts it to the curve `working`.
    pub fn retouched(
        bytes: &[u8],
        format: ImageFormat,
        retouch: &Retouch,
        working: Gamma,
        max_pixels: u64,
    ) -> Result<Self, ImageError> {
        let file = kinora_image::decode(bytes, format, max_pixels)?;
        let curve = if matches!(file.samples, Samples::Floats(_)) { Gamma::Linear } else { Gamma::Srgb };
        let mut image = Self::new(file.width, file.height, file.channels, file.samples, file.palette);
        let is_opaque =
            retouch.alpha == Alpha::Ignored || image.opaque && retouch.opacity >= 1.0 && retouch.mask.is_none();
        let keeps_numbers = retouch.tint == Rgb::ONE && retouch.filter == 0.0 && retouch.is_mirrored == [false; 2];
        if keeps_numbers && is_opaque && image.opaque {
            image.convert(|value| curve.convert(working, value));
            return Ok(image);
        }
        image.convert(|value| curve.decode(value));
        let sides = [image.width, image.height];
        let [width, height] = [0, 1].map(|axis| sides[axis] << usize::from(retouch.is_mirrored[axis]));
        check_size(width, height, max_pixels)?;
        // A table takes linear light to an sRGB byte, since a power for each sample would be slow.
        let codes: Vec<_> = (0..=u16::MAX).map(|step| byte(Gamma::Srgb.encode(f32::from(step) / 65535.0))).collect();
        let channels = if retouch.filter > 0.0 { 5 } else { 4 - usize::from(is_opaque) };
        let mut samples = vec![0; width * height * channels];
        samples.par_chunks_mut(width * channels).enumerate().for_each(|(row, samples)| {
            let folded = |at: usize, side: usize| if at < side { at } else { 2 * side - 1 - at };
            for (column, sample) in samples.chunks_mut(channels).enumerate() {
                let (column, row) = (folded(column, image.width), folded(row, image.height));
                let pixel = image.pixel(column, row);
                let coverage = retouch.mask.as_ref().map_or(1.0 - pixel.transmit, |mask| {
                    let pixel = mask.pixel(column * mask.width / image.width, row * mask.height / image.height);
                    if mask.opaque { grey(pixel.rgb) } else { 1.0 - pixel.transmit }
                });
                let code = |light: f32| codes[usize::from((light * 65535.0 + 0.5) as u16)];
                let [red, green, blue] = (pixel.rgb * retouch.tint).to_array().map(code);
                let alpha = match (retouch.alpha, coverage * retouch.opacity) {
                    (Alpha::Ignored, _) => 1.0,
                    (Alpha::Cutoff(cutoff), alpha) => f32::from(alpha >= cutoff),
                    (Alpha::Blended, alpha) => alpha,
                };
                let fourth = if channels == 5 { retouch.filter * alpha } else { alpha };
                sample.copy_from_slice(&[red, green, blue, byte(fourth), byte(1.0 - alpha)][..channels]);
            }
        });
        let mut image = Self::new(width, height, channels, Samples::Bytes(samples), Vec::new());
        image.convert(|value| Gamma::Srgb.convert(working, value));
        Ok(image)
    }

    /// Tells whether no pixel has filter or transmit.
    pub fn is_opaque(&self) -> bool {
        self.opaque
    }

    /// Returns the mean colour of a grid of at most 256 by 256 pixels.
    pub fn mean(&self) -> Rgb {
        let grid = |side: usize| (0..side).step_by(side.div_ceil(256));
        let pixels = grid(self.height).flat_map(|row| grid(self.width).map(move |column| self.pixel(column, row).rgb));
        pixels.sum::<Rgb>() / (grid(self.height).len() * grid(self.width).len()) as f32
    }
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}
