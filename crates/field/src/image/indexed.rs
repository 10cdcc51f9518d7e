//! Formats that may have a palette. Scenes use the indices themselves, which general decoders throw away.

use super::decode::{from_decoder, true_colour};
use super::{Image, ImageError, Samples, check_size};
use image::codecs::bmp::BmpDecoder;
use kinora_base::{Rgb, Rgbft};
use std::io::Cursor;

/// From bytes of red, green and blue.
pub(super) fn palette(bytes: &[u8]) -> Vec<Rgbft> {
    let colour = |rgb: &[u8; 3]| Rgbft::opaque(Rgb::from_array(rgb.map(f32::from)) / 255.0);
    bytes.as_chunks().0.iter().map(colour).collect()
}

/// Takes the numbers of a grey image as indices.
fn with_palette(grey: Image, palette: Vec<Rgbft>) -> Result<Image, ImageError> {
    match grey.samples {
        Samples::Bytes(indices) if grey.channels == 1 => {
            Ok(Image::new(grey.width, grey.height, 1, Samples::Indices(indices), palette))
        }
        _ => Err(ImageError::malformed("its palette's indices are not of 8 bits")),
    }
}

pub(super) fn bmp(bytes: &[u8], most: u64) -> Result<Image, ImageError> {
    let mut decoder = BmpDecoder::new(Cursor::new(bytes)).map_err(ImageError::malformed)?;
    let Some(colours) = decoder.get_palette().map(|colours| palette(colours.as_flattened())) else {
        let image = from_decoder(decoder, most)?;
        return Ok(with_spare_bytes_as_alpha(&image, bytes).unwrap_or(image));
    };
    decoder.set_indexed_color(true);
    with_palette(from_decoder(decoder, most)?, colours)
}

/// A plain 32-bit BMP has a fourth byte that the format calls unused. Programs put alpha there, or else zeros.
fn with_spare_bytes_as_alpha(image: &Image, file: &[u8]) -> Option<Image> {
    const PLAIN_32_BITS: [u8; 6] = [32, 0, 0, 0, 0, 0];
    let number = |at: usize| Some(i32::from_le_bytes(*file.get(at..)?.first_chunk()?));
    if file.get(28..34)? != PLAIN_32_BITS {
        return None;
    }
    let stored = file.get(number(10)? as usize..)?.get(..4 * image.width * image.height)?;
    let mut rows: Vec<_> = stored.as_chunks().0.chunks(image.width).collect();
    if number(22)? > 0 {
        rows.reverse();
    }
    let rgba: Vec<_> = rows.into_iter().flatten().map(|&[blue, green, red, alpha]| [red, green, blue, alpha]).collect();
    let is_used = rgba.iter().any(|pixel| pixel[3] != 0);
    is_used.then(|| Image::new(image.width, image.height, 4, Samples::Bytes(rgba.into_flattened()), Vec::new()))
}

pub(super) fn gif(bytes: &[u8], most: u64) -> Result<Image, ImageError> {
    let mut decoder = gif::Decoder::new(bytes).map_err(ImageError::malformed)?;
    let frame = decoder.next_frame_info().map_err(ImageError::malformed)?;
    let frame = frame.ok_or_else(|| ImageError::malformed("it holds no picture"))?;
    let (width, height, clear) = (frame.width.into(), frame.height.into(), frame.transparent);
    check_size(width, height, most)?;
    let mut colours = palette(decoder.palette().map_err(ImageError::malformed)?);
    if let Some(colour) = clear.and_then(|index| colours.get_mut(usize::from(index))) {
        colour.transmit = 1.0;
    }
    let mut indices = vec![0; width * height];
    decoder.read_into_buffer(&mut indices).map_err(ImageError::malformed)?;
    Ok(Image::new(width, height, 1, Samples::Indices(indices), colours))
}

/// A GIF whose left half holds high bytes and whose right half holds low ones.
pub(super) fn pot(bytes: &[u8], most: u64) -> Result<Image, ImageError> {
    let halves = gif(bytes, most)?;
    let (width, height) = (halves.width / 2, halves.height);
    check_size(width, height, most)?;
    let words = (0..width * height).map(|at| {
        let left = at / width * halves.width + at % width;
        u16::from_be_bytes([left, left + width].map(|at| halves.indices().map_or(0, |bytes| bytes[at])))
    });
    Ok(Image::new(width, height, 1, Samples::Words(words.collect()), Vec::new()))
}

/// A colour-mapped file is relabelled as a grey one, so that the decoder hands its indices over.
pub(super) fn tga(bytes: &[u8], most: u64) -> Result<Image, ImageError> {
    let Some((header @ &[label_len, 1, 1 | 9, 0, 0, low, high, bits @ (24 | 32), ..], rest)) =
        bytes.split_first_chunk::<18>()
    else {
        return true_colour(bytes, image::ImageFormat::Tga, most);
    };
    let entry_len = usize::from(bits / 8);
    let (entries, pixels) = (rest.get(label_len.into()..))
        .and_then(|rest| rest.split_at_checked(usize::from(u16::from_le_bytes([low, high])) * entry_len))
        .ok_or_else(|| ImageError::malformed("it ends within its palette"))?;
    let colours: Vec<u8> = entries.chunks(entry_len).flat_map(|entry| [entry[2], entry[1], entry[0]]).collect();
    let mut colours = palette(&colours);
    for (colour, entry) in colours.iter_mut().zip(entries.chunks(entry_len)) {
        colour.transmit = entry.get(3).map_or(0.0, |&alpha| 1.0 - f32::from(alpha) / 255.0);
    }
    let no_alpha_bits = header[17] & 0xf0;
    let grey = [&[0, 0, header[2] + 2, 0, 0, 0, 0, 0], &header[8..17], &[no_alpha_bits], pixels].concat();
    with_palette(true_colour(&grey, image::ImageFormat::Tga, most)?, colours)
}

/// Likewise for TIFF, whose decoder knows no palettes and does not tell what kind of alpha it found.
pub(super) fn tiff(bytes: &[u8], most: u64) -> Result<Image, ImageError> {
    const EXTRA_SAMPLES: usize = 338;
    const UNASSOCIATED_ALPHA: usize = 2;
    let file = Tiff(bytes);
    if let Some((grey, colours)) = file.as_grey() {
        return with_palette(true_colour(&grey, image::ImageFormat::Tiff, most)?, colours);
    }
    let premultiplied = file.find(EXTRA_SAMPLES).and_then(|at| file.number(at, 2)) != Some(UNASSOCIATED_ALPHA);
    Ok(Image { premultiplied, has_alpha: true, ..true_colour(bytes, image::ImageFormat::Tiff, most)? })
}

struct Tiff<'a>(&'a [u8]);

impl Tiff<'_> {
    fn is_big_endian(&self) -> bool {
        self.0.starts_with(b"MM")
    }

    fn number(&self, at: usize, len: usize) -> Option<usize> {
        let (digits, append) = (self.0.get(at..)?.get(..len)?.iter(), |sum, &digit| sum << 8 | usize::from(digit));
        Some(if self.is_big_endian() { digits.fold(0, append) } else { digits.rfold(0, append) })
    }

    /// Where the value of a tag of the first picture is.
    fn find(&self, tag: usize) -> Option<usize> {
        let directory = self.number(4, 4)?;
        let mut entries = (0..self.number(directory, 2)?).map(|entry| directory + 2 + 12 * entry);
        entries.find(|&at| self.number(at, 2) == Some(tag)).map(|at| at + 8)
    }

    fn as_grey(&self) -> Option<(Vec<u8>, Vec<Rgbft>)> {
        const INTERPRETATION: usize = 262;
        const COLOUR_MAP: usize = 320;
        const PALETTE: usize = 3;
        const BLACK_IS_ZERO: u8 = 1;
        let interpretation = self.find(INTERPRETATION).filter(|&at| self.number(at, 2) == Some(PALETTE))?;
        let map = self.number(self.find(COLOUR_MAP)?, 4)?;
        let level = |at: usize| Some(self.number(map + 2 * at, 2)? as f32 / 65535.0);
        let colours = (0..256).map(|at| Some(Rgbft::opaque(Rgb::new(level(at)?, level(256 + at)?, level(512 + at)?))));
        let mut grey = self.0.to_vec();
        grey[interpretation + usize::from(self.is_big_endian())] = BLACK_IS_ZERO;
        Some((grey, colours.collect::<Option<_>>()?))
    }
}
