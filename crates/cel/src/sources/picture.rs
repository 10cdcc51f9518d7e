//! Images as drawings.

use super::SourceError;
use crate::{Bitmap, Lattice, Outline, Paint, Part, Rect};
use kinora_base::{Gamma, Shared};
use kinora_image::{ImageError, ImageFormat};

/// The most pixels of one image. Each takes 16 bytes.
pub(super) const MAX_PIXELS: u64 = 1 << 26;

/// Decodes an image of any format that textures can have, upright and in the `working` space.
pub fn picture(bytes: &[u8], working: Gamma) -> Result<Bitmap, SourceError> {
    let format = ImageFormat::of_contents(bytes).ok_or(SourceError::UnknownImageFormat)?;
    match kinora_image::decode(bytes, format, MAX_PIXELS).and_then(|image| image.displayed(working, MAX_PIXELS)) {
        Ok(image) => Ok(Bitmap { width: image.width as u32, height: image.height as u32, pixels: image.pixels }),
        Err(ImageError::TooLarge { width, height, .. } | ImageError::Empty(width, height)) => {
            Err(SourceError::ImageSize(width as u64, height as u64))
        }
        Err(cause) => Err(SourceError::Image(cause)),
    }
}

impl Part {
    /// An image that fills a box.
    pub fn image(bitmap: Shared<Bitmap>, place: Rect) -> Self {
        let corners = place.corners();
        let lattice = Lattice { cells: 1, points: [3, 2, 0, 1].map(|corner| corners[corner]).into() };
        Self { fill: Some(Paint::Image(bitmap, lattice)), ..Self::plain(vec![Outline::polygon(corners.into())]) }
    }
}
