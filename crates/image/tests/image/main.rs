//! Image files of many kinds, made here byte by byte or with an encoder.

#![cfg(test)]

mod floats;
mod tiff;

use kinora_base::Gamma;
use kinora_image::{Decoded, ImageFormat, Samples};

const MAX_PIXELS: u64 = 1 << 16;

fn try_decode(file: &[u8]) -> Option<Decoded> {
    kinora_image::decode(file, ImageFormat::of_contents(file)?, MAX_PIXELS).ok()
}

/// Decodes a file, and checks that damaged copies of it cause no panic.
fn decode(file: &[u8]) -> Decoded {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (mut damaged, at) = (file.to_vec(), random.usize(..file.len()));
        damaged[at] = [0, 1, 255, random.u8(..)][random.usize(..4)];
        for bytes in [&damaged, &file[..at]] {
            drop(try_decode(bytes).map(|image| image.displayed(Gamma::Linear, MAX_PIXELS)));
        }
    }
    kinora_image::decode(file, ImageFormat::of_contents(file).unwrap(), MAX_PIXELS).unwrap()
}

/// Returns each pixel as premultiplied 8-bit sRGB.
fn shown(file: &[u8]) -> Vec<[u8; 4]> {
    let pixels = decode(file).displayed(Gamma::Srgb, MAX_PIXELS).unwrap().pixels;
    pixels.into_iter().map(|pixel| pixel.map(|level| (level * 255.0).round() as u8)).collect()
}

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// Returns a BMP of 3 x 1 pixels. `table` is its palette or its masks.
fn bmp(bits: u32, compression: u32, table: &[u32], pixels: &[u8]) -> Vec<u8> {
    let header = [0, 0, 54 + 4 * table.len() as u32, 40, 3, 1, 1 | bits << 16, compression, 0, 0, 0, 0, 0];
    let words: Vec<u8> = header.iter().chain(table).flat_map(|word| word.to_le_bytes()).collect();
    [b"BM", &words[..], pixels].concat()
}

#[test]
fn a_bmp_keeps_its_indices_at_any_depth_and_with_run_lengths() {
    for (bits, compression, pixels) in [
        (1, 0, &[0b1010_0000, 0, 0, 0][..]),
        (2, 0, &[0b0100_0100, 0, 0, 0]),
        (4, 0, &[0x10, 0x10, 0, 0]),
        (4, 2, &[3, 0x10, 0, 1]),
        (8, 1, &[1, 1, 1, 0, 1, 1, 0, 1]),
    ] {
        let file = bmp(bits, compression, &[0xff_0000, 0xff], pixels);
        assert_eq!(decode(&file).samples, Samples::Indices(vec![1, 0, 1]), "{bits} {compression}");
        assert_eq!(shown(&file), [BLUE, RED, BLUE]);
    }
}

#[test]
fn a_bmp_may_have_bit_fields_or_an_unused_fourth_byte() {
    assert_eq!(shown(&bmp(16, 3, &[0xf800, 0x7e0, 0x1f], &[0x1f, 0, 0, 0xf8, 0x1f, 0, 0, 0])), [BLUE, RED, BLUE]);
    assert_eq!(shown(&bmp(32, 0, &[], &[0, 0, 255, 0].repeat(3))), [RED; 3]);
    assert_eq!(shown(&bmp(32, 0, &[], &[0, 0, 255, 51].repeat(3))), [[51, 0, 0, 51]; 3]);
}

#[test]
fn targa_pixels_and_palettes_may_have_any_size() {
    let tga = |kind: u8, [first, count, entry_bits]: [u8; 3], bits: u8, alpha_bits: u8, data: &[u8]| {
        let header = [0, count.min(1), kind, first, 0, count, 0, entry_bits, 0, 0, 0, 0, 2, 0, 1, 0, bits, alpha_bits];
        shown(&[&header, data].concat())
    };
    assert_eq!(tga(2, [0; 3], 16, 0, &[0, 0x7c, 0x1f, 0]), [RED, BLUE]);
    assert_eq!(tga(2, [0; 3], 16, 1, &[0, 0xfc, 0x1f, 0]), [RED, [0; 4]]);
    assert_eq!(tga(10, [0; 3], 24, 8, &[0x81, 0, 0, 255]), [RED, RED]);
    assert_eq!(tga(1, [5, 2, 15], 8, 0, &[0, 0x7c, 0x1f, 0, 6, 5]), [BLUE, RED]);
    assert_eq!(tga(3, [0; 3], 16, 0, &[255, 51, 9, 255]), [[51; 4], [9, 9, 9, 255]]);
    assert_eq!(tga(3, [0; 3], 1, 0, &[0x40]), [[0, 0, 0, 255], [255; 4]]);
}

#[test]
fn webp_keeps_its_alpha() {
    let mut file = Vec::new();
    let encoder = image_webp::WebPEncoder::new(&mut file);
    encoder.encode(&[255, 0, 0, 255, 0, 0, 255, 51], 2, 1, image_webp::ColorType::Rgba8).unwrap();
    assert_eq!(shown(&file), [RED, [0, 0, 51, 51]]);
}

#[test]
fn a_png_is_shown_by_the_gamma_that_it_declares() {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 1, 1);
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    encoder.write_header().unwrap().write_image_data(&[51]).unwrap();
    assert_eq!(shown(&file), [[124, 124, 124, 255]]);
}
