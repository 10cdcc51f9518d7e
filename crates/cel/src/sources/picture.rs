//! Images as drawings.

use super::Fault;
use crate::{Bitmap, Lattice, Outline, Paint, Part, Rect};
use image::{DynamicImage, ImageDecoder, ImageReader};
use kinora_base::{Gamma, Shared};

/// Each takes 16 bytes.
pub(super) const MOST_PIXELS: u64 = 1 << 26;

/// Decodes a PNG, JPEG or other image, the right way up.
pub fn picture(bytes: &[u8], working: Gamma) -> Result<Bitmap, Fault> {
    let decode = || -> Result<DynamicImage, Box<dyn std::error::Error>> {
        let mut decoder = ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format()?.into_decoder()?;
        let ((width, height), orientation) = (decoder.dimensions(), decoder.orientation()?);
        if !(1..=MOST_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            return Err(
                format!("it is {width} x {height}, but a cel's image may have 1 to {MOST_PIXELS} pixels").into()
            );
        }
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(image)
    };
    let image = decode().map_err(|cause| Fault(cause.to_string()))?;
    let is_linear = matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    let stored = if is_linear { Gamma::Linear } else { Gamma::Srgb };
    let levels: Vec<f32> = (0..=u16::MAX).map(|code| stored.convert(working, f32::from(code) / 65535.0)).collect();
    let image = image.into_rgba16();
    let pixels = image.as_chunks::<4>().0.iter().map(|&[red, green, blue, alpha]| {
        let alpha = f32::from(alpha) / 65535.0;
        let [red, green, blue] = [red, green, blue].map(|code| levels[usize::from(code)] * alpha);
        [red, green, blue, alpha]
    });
    Ok(Bitmap { width: image.width(), height: image.height(), pixels: pixels.collect() })
}

impl Part {
    /// An image that fills a box.
    pub fn image(bitmap: Shared<Bitmap>, place: Rect) -> Self {
        let corners = place.corners();
        let lattice = Lattice { cells: 1, points: [3, 2, 0, 1].map(|corner| corners[corner]).into() };
        Self { fill: Some(Paint::Image(bitmap, lattice)), ..Self::plain(vec![Outline::polygon(corners.into())]) }
    }
}
