//! BMP. The `image` crate decodes the pixels, and this module recovers the indices and the alpha that it drops.

use crate::common::{png, true_colour};
use crate::decoded::palette;
use crate::{Decoded, ImageError, Result, Samples};

/// The length of the file header, which the info header follows.
const FILE_HEADER: usize = 14;
/// The length of the oldest info header, whose fields and palette entries are shorter.
const CORE_HEADER: usize = 12;
/// The length of the usual info header, with which all longer ones begin.
const INFO_HEADER: usize = 40;
/// Where the longer headers keep the mask of the alpha bits.
const ALPHA_MASK: usize = 66;

// These are values of the compression field.
const UNCOMPRESSED: usize = 0;
const JPEG: usize = 4;
const PNG: usize = 5;

pub fn decode(bytes: &[u8], most: u64) -> Result<Decoded> {
    let cut_short = || ImageError::malformed("it ends within its header");
    let field = |at: usize, len: usize| {
        let digits = bytes.get(at..at + len).ok_or_else(cut_short)?;
        Ok(digits.iter().rfold(0, |number, &digit| number << 8 | usize::from(digit)))
    };
    if !bytes.starts_with(b"BM") {
        return Err(ImageError::malformed("it is not a BMP file"));
    }
    let (pixels_start, header_len) = (field(10, 4)?, field(FILE_HEADER, 4)?);
    let (bits, compression, entry_len) = match header_len {
        CORE_HEADER => (field(24, 2)?, UNCOMPRESSED, 3),
        _ => (field(28, 2)?, field(30, 4)?, 4),
    };
    let pixels = bytes.get(pixels_start..).ok_or_else(cut_short)?;
    match (compression, bits) {
        (JPEG, _) => true_colour(pixels, image::ImageFormat::Jpeg, most),
        (PNG, _) => png(pixels, most),
        (_, ..=8) => {
            let entries = bytes.get(FILE_HEADER + header_len..pixels_start).ok_or_else(cut_short)?;
            let header = &bytes[FILE_HEADER..][..header_len.min(INFO_HEADER)];
            let indices = true_colour(&with_grey_ramp(header, entry_len, pixels), image::ImageFormat::Bmp, most)?;
            let colours = entries.chunks_exact(entry_len).take(256).flat_map(|entry| [entry[2], entry[1], entry[0]]);
            let reds = indices.samples.bytes().iter().step_by(indices.channels).copied().collect();
            Ok(Decoded::indexed(indices.width, indices.height, reds, palette(&colours.collect::<Vec<_>>())))
        }
        _ => {
            let mut image = true_colour(bytes, image::ImageFormat::Bmp, most)?;
            if (compression, bits) == (UNCOMPRESSED, 32) {
                let is_bottom_up = field(22, 4)? as i32 > 0;
                image = with_fourth_bytes(&image, pixels, is_bottom_up).unwrap_or(image);
            }
            // A frame of an overlay can be wholly transparent. It is then black, and its header has a mask for alpha.
            let has_alpha_mask = header_len >= ALPHA_MASK + 4 - FILE_HEADER && field(ALPHA_MASK, 4)? != 0;
            let is_transparent = has_alpha_mask && image.samples.bytes().iter().all(|&byte| byte == 0);
            Ok(if is_transparent { image } else { image.without_unused_alpha() })
        }
    }
}

/// Rebuilds a file with a palette in which each entry is the grey of its own index, so that it decodes to its indices.
fn with_grey_ramp(header: &[u8], entry_len: usize, pixels: &[u8]) -> Vec<u8> {
    /// The fields from here on give the resolution and the palette's length. Zeros mean a full palette.
    const OPTIONAL_FIELDS: usize = 24;
    let mut header = header.to_vec();
    if header.len() != CORE_HEADER {
        header.truncate(OPTIONAL_FIELDS);
        header.resize(INFO_HEADER, 0);
        header[..4].copy_from_slice(&(INFO_HEADER as u32).to_le_bytes());
    }
    let ramp: Vec<u8> = (0..=u8::MAX).flat_map(|index| std::iter::repeat_n(index, entry_len)).collect();
    let pixels_start = (FILE_HEADER + header.len() + ramp.len()) as u32;
    [&b"BM"[..], &[0; 8], &pixels_start.to_le_bytes(), &header, &ramp, pixels].concat()
}

/// A plain 32-bit BMP has a fourth byte that the format calls unused, but programs put alpha there.
fn with_fourth_bytes(image: &Decoded, pixels: &[u8], is_bottom_up: bool) -> Option<Decoded> {
    let mut rows: Vec<_> = pixels.get(..4 * image.width * image.height)?.as_chunks().0.chunks(image.width).collect();
    if is_bottom_up {
        rows.reverse();
    }
    let rgba = rows.into_iter().flatten().flat_map(|&[blue, green, red, alpha]| [red, green, blue, alpha]);
    Some(Decoded::new(image.width, image.height, 4, Samples::Bytes(rgba.collect())))
}
