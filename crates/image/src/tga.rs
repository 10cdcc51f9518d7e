//! Targa. The `image` crate undoes the run lengths and the row order, and this module interprets the pixels.

use crate::common::true_colour;
use crate::{Decoded, ImageError, Result, Samples, packed_sample};
use kinora_base::{Rgb, Rgbft};

// These are the image types. Adding `RUN_LENGTH` to one gives its compressed twin.
const COLOUR_MAPPED: u8 = 1;
const TRUE_COLOUR: u8 = 2;
const GREY: u8 = 3;
const RUN_LENGTH: u8 = 8;

// These are the parts of the descriptor byte.
const ALPHA_BITS: u8 = 0x0f;
const ORIGIN: u8 = 0x30;

pub fn decode(bytes: &[u8], most: u64) -> Result<Decoded> {
    let cut_short = || ImageError::malformed("it ends before its pixels");
    let (header, rest) = bytes.split_first_chunk::<18>().ok_or_else(cut_short)?;
    let &[id_len, has_map, image_type, _, _, _, _, entry_bits, .., bits, descriptor] = header;
    let word = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
    let (first_index, entry_count, width) = (usize::from(word(3)), usize::from(word(5)), word(12));
    let entry_len = usize::from(entry_bits.div_ceil(8));
    let (map, pixels) = (rest.get(id_len.into()..))
        .and_then(|rest| rest.split_at_checked(if has_map == 0 { 0 } else { entry_count * entry_len }))
        .ok_or_else(cut_short)?;

    // The library is given a plain header, since programs disagree about the count of alpha bits. Pixels of one or
    // two bytes are called grey, so that they come back unchanged.
    let stored = |width: u16, bits: u8| {
        let image_type = (if bits <= 16 { GREY } else { TRUE_COLOUR }) | (image_type & RUN_LENGTH);
        let descriptor = (descriptor & ORIGIN) | if matches!(bits, 16 | 32) { 8 } else { 0 };
        let plain = [&[0, 0, image_type][..], &[0; 9], &width.to_le_bytes(), &header[14..16], &[bits, descriptor]];
        true_colour(&[&plain.concat(), pixels].concat(), image::ImageFormat::Tga, most)
    };
    let as_rgba = |image: &Decoded, colour: &dyn Fn(&[u8]) -> [u8; 4]| {
        let rgba = image.samples.bytes().chunks(image.channels).flat_map(colour).collect();
        Decoded::new(image.width, image.height, 4, Samples::Bytes(rgba)).without_unused_alpha()
    };
    match (image_type & !RUN_LENGTH, bits) {
        (COLOUR_MAPPED, 8 | 16) if (2..=4).contains(&entry_len) => {
            let mut colours = vec![[0; 4]; first_index];
            colours.extend(map.chunks(entry_len).map(rgba));
            let indices = stored(width, bits)?;
            if bits == 16 {
                let entry = |pair: &[u8]| colours.get(usize::from(u16::from_le_bytes([pair[0], pair[1]]))).copied();
                return Ok(as_rgba(&indices, &|pair| entry(pair).unwrap_or_default()));
            }
            Ok(Decoded::indexed(indices.width, indices.height, indices.samples.bytes().into(), palette(&colours)))
        }
        (TRUE_COLOUR, 15 | 16) => Ok(as_rgba(&stored(width, 16)?, &rgba)),
        (TRUE_COLOUR, 32) if descriptor & ALPHA_BITS == 0 => Ok(stored(width, bits)?.without_unused_alpha()),
        (TRUE_COLOUR, 24 | 32) | (GREY, 8 | 16) => stored(width, bits),
        (GREY, 1) => {
            let packed = stored(width.div_ceil(8), 8)?;
            let greys = (packed.samples.bytes().chunks(packed.width))
                .flat_map(|row| (0..width.into()).map(move |column| 255 * packed_sample(row, column, 1) as u8));
            Ok(Decoded::new(width.into(), packed.height, 1, Samples::Bytes(greys.collect())))
        }
        _ => Err(ImageError::malformed("it is not a Targa file")),
    }
}

/// Reads a pixel or palette entry of two, three or four bytes.
fn rgba(stored: &[u8]) -> [u8; 4] {
    match *stored {
        [low, high] => {
            let word = u32::from(u16::from_le_bytes([low, high]));
            let level = |shift: u32| (((word >> shift & 31) * 255 + 15) / 31) as u8;
            [level(10), level(5), level(0), 255 * (high >> 7)]
        }
        _ => [stored[2], stored[1], stored[0], stored.get(3).copied().unwrap_or(255)],
    }
}

/// A palette whose alpha is 0 throughout does not use it, and is opaque.
fn palette(colours: &[[u8; 4]]) -> Vec<Rgbft> {
    let uses_alpha = colours.iter().any(|colour| colour[3] != 0);
    let entry = |colour: &[u8; 4]| {
        let [red, green, blue, alpha] = colour.map(|level| f32::from(level) / 255.0);
        Rgbft { rgb: Rgb::new(red, green, blue), filter: 0.0, transmit: if uses_alpha { 1.0 - alpha } else { 0.0 } }
    };
    colours.iter().map(entry).collect()
}
