//! A contact sheet: the film at a glance, in numbered thumbnails.

use super::{CombinedFile, FinishedFrames};
use crate::{Encoder, Format, ImageKind, Result, refuse};
use image::{DynamicImage, Rgba32FImage, imageops};
use kinora_base::Gamma;
use kinora_render::Picture;
use std::io;
use std::path::Path;

const MAX_FRAMES: usize = 24;
const LONGEST_SIDE: u32 = 320;
const MARGIN: u32 = 6;
const LABEL_HEIGHT: u32 = 16;
const BACKGROUND: [f32; 4] = [0.1, 0.1, 0.1, 1.0];
/// Each digit's glyph is five rows of three dots, with an octal digit to a row.
const DIGITS: [u16; 10] = [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717];

pub fn contact_sheet(finished: &FinishedFrames, path: &Path) -> Result<()> {
    let Some(kind) = ImageKind::of_path(path) else {
        refuse!("a contact sheet is an image, such as a .png or .jpg, which {} is not", path.display());
    };
    let (combined, key) = (CombinedFile::lock(path)?, finished.digest());
    if combined.is_current(key) {
        return Ok(());
    }
    combined.build(|file| file.write_all(&Encoder::new(Format::new(kind)).encode(&lay_out(finished)?)?))?;
    combined.publish(key)
}

fn lay_out(finished: &FinishedFrames) -> io::Result<Picture> {
    let count = finished.frames.len().min(MAX_FRAMES);
    let picked: Vec<_> = (0..count).map(|pick| pick * (finished.frames.len() - 1) / (count - 1).max(1)).collect();
    let shrink = (f64::from(LONGEST_SIDE) / f64::from(finished.size[0].max(finished.size[1]))).min(1.0);
    let [width, height] = finished.size.map(|side| (f64::from(side) * shrink).round().max(1.0) as u32);
    let columns = (count as f64).sqrt().ceil() as u32;
    let rows = (count as u32).div_ceil(columns);
    let cell = [width + MARGIN, height + LABEL_HEIGHT + MARGIN];
    let mut sheet = Rgba32FImage::from_pixel(columns * cell[0] + MARGIN, rows * cell[1] + MARGIN, BACKGROUND.into());
    for (place, &index) in (0..).zip(&picked) {
        let [left, top] = [MARGIN + place % columns * cell[0], MARGIN + place / columns * cell[1]];
        let thumbnail = imageops::resize(&for_display(finished.image(index)?), width, height, imageops::Triangle);
        imageops::overlay(&mut sheet, &thumbnail, left.into(), top.into());
        write_number(&mut sheet, finished.frames[index].0, left, top + height + 4);
    }
    let pixels = sheet.as_chunks().0.to_vec();
    Ok(Picture { width: sheet.width(), height: sheet.height(), pixels, gamma: Some(Gamma::Srgb), depth: None })
}

/// Converts a frame to sRGB. Files of floats hold linear light.
fn for_display(image: DynamicImage) -> Rgba32FImage {
    let is_linear = matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
    let mut image = image.into_rgba32f();
    for pixel in image.pixels_mut().filter(|_| is_linear) {
        pixel.0[..3].iter_mut().for_each(|value| *value = Gamma::Srgb.encode(value.min(1.0)));
    }
    image
}

fn write_number(sheet: &mut Rgba32FImage, number: u32, left: u32, top: u32) {
    for (place, digit) in (0..).zip(number.to_string().bytes()) {
        for (x, y) in (0..6).flat_map(|x| (0..10).map(move |y| (x, y))) {
            let is_inked = DIGITS[usize::from(digit - b'0')] >> (14 - y / 2 * 3 - x / 2) & 1 == 1;
            if let Some(pixel) = sheet.get_pixel_mut_checked(left + place * 8 + x, top + y).filter(|_| is_inked) {
                *pixel = [0.8, 0.8, 0.8, 1.0].into();
            }
        }
    }
}
