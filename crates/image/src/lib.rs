//! Decodes image files, for textures and cels alike.
//!
//! A [`Decoded`] image keeps the numbers of its file, and the indices of a palette, because scenes read those as
//! heights and as choices of material. It also says what the numbers mean: their transfer curve and their alpha.

#![deny(missing_docs)]

mod bmp;
mod common;
mod decoded;
mod exr;
mod format;
mod hdr;
mod iff;
mod tga;
mod tiff;

pub use decoded::{Decoded, Displayed, Samples};
pub use format::ImageFormat;

/// Why an image cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    /// The file is damaged, or is no image that can be read.
    #[error("{0}")]
    Malformed(String),
    /// The width or the height is 0.
    #[error("an image of {0} x {1} has no pixels")]
    Empty(usize, usize),
    /// The image has more pixels than the caller allows.
    #[error("an image of {width} x {height} is past the pixels limit of {most}")]
    TooLarge {
        /// The width that the file states.
        width: usize,
        /// The height that the file states.
        height: usize,
        /// The most pixels allowed.
        most: u64,
    },
    /// A scene names a palette entry of an image that has no palette.
    #[error("this image has no palette, so only `all` can be made transparent")]
    NoPalette,
    /// A scene names the first index, and the palette ends at the second.
    #[error("the palette has no colour {0}: its last is {1}")]
    NoSuchColour(i64, usize),
}

impl ImageError {
    /// Wraps a decoder's own error, or a description of the damage.
    pub fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}

type Result<T> = std::result::Result<T, ImageError>;

/// Refuses an image that is empty or has over `most` pixels, before it takes any memory.
pub fn check_size(width: usize, height: usize, most: u64) -> Result<()> {
    match (width as u64).saturating_mul(height as u64) {
        0 => Err(ImageError::Empty(width, height)),
        pixels if pixels > most => Err(ImageError::TooLarge { width, height, most }),
        _ => Ok(()),
    }
}

/// Decodes the first picture of a file, unless it has over `most` pixels.
pub fn decode(bytes: &[u8], format: ImageFormat, most: u64) -> Result<Decoded> {
    let mut image = match format {
        ImageFormat::Bmp => bmp::decode(bytes, most),
        ImageFormat::Exr => exr::decode(bytes, most),
        ImageFormat::Gif => common::gif(bytes, most),
        ImageFormat::Hdr => hdr::decode(bytes, most),
        ImageFormat::Iff => iff::decode(bytes, most),
        ImageFormat::Jpeg => common::true_colour(bytes, image::ImageFormat::Jpeg, most),
        ImageFormat::Png => common::png(bytes, most),
        ImageFormat::Pnm => common::true_colour(bytes, image::ImageFormat::Pnm, most),
        ImageFormat::Pot => common::pot(bytes, most),
        ImageFormat::Tga => tga::decode(bytes, most),
        ImageFormat::Tiff => tiff::decode(bytes, most),
        ImageFormat::WebP => common::webp(bytes, most),
    }?;
    if matches!(image.samples, Samples::Indices(_)) {
        image.palette.resize(256, kinora_base::Rgbft::BLACK);
    }
    Ok(image)
}

fn cut_short() -> ImageError {
    ImageError::malformed("it ends before its last row")
}

/// Reads sample number `index` of a row whose samples have `bits` bits each, up to 32, with the high bit first.
#[inline]
fn packed_sample(row: &[u8], index: usize, bits: usize) -> u32 {
    let (start, end) = (index * bits, (index + 1) * bits);
    let window = row[start / 8..end.div_ceil(8)].iter().fold(0, |window, &byte| window << 8 | u64::from(byte));
    (window >> (end.next_multiple_of(8) - end) & ((1 << bits) - 1)) as u32
}

/// Undoes PackBits, the run-length code of TIFF and IFF, until there are `len` bytes or the input ends.
fn unpack_bits(mut packed: &[u8], len: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let (true, &[count, first, ..]) = (bytes.len() < len, packed) {
        let count = usize::from(count);
        let used = match count {
            0..128 => {
                bytes.extend(packed[1..].iter().take(count + 1));
                count + 2
            }
            128 => 1,
            _ => {
                bytes.resize(bytes.len() + 257 - count, first);
                2
            }
        };
        packed = packed.get(used..).unwrap_or_default();
    }
    bytes
}
