//! Radiance HDR. The `image` crate decodes the scanlines, but knows only one signature, axis order and colour space.

use crate::common::true_colour;
use crate::{Decoded, ImageError, Result, Samples};
use image::metadata::Orientation;
use kinora_base::Rgb;

/// The rows of the matrix from CIE XYZ to linear sRGB.
const RGB_FROM_XYZ: [Rgb; 3] =
    [Rgb::new(3.2406, -1.5372, -0.4986), Rgb::new(-0.9689, 1.8758, 0.0415), Rgb::new(0.0557, -0.2040, 1.0570)];

/// As in POV-Ray, the header's `EXPOSURE` and `GAMMA` are not applied.
pub fn decode(bytes: &[u8], most: u64) -> Result<Decoded> {
    let (mut is_xyz, mut header_len) = (false, 0);
    let resolution = bytes.split_inclusive(|&byte| byte == b'\n').find_map(|line| {
        header_len += line.len();
        is_xyz |= line.starts_with(b"FORMAT=32-bit_rle_xyze");
        resolution(line)
    });
    let (orientation, scanlines, length) =
        resolution.ok_or_else(|| ImageError::malformed("it has no Radiance header with a resolution"))?;
    let header = format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {scanlines} +X {length}\n");
    let mut image = true_colour(&[header.as_bytes(), &bytes[header_len..]].concat(), image::ImageFormat::Hdr, most)?;
    if let Samples::Floats(floats) = &mut image.samples {
        for pixel in floats.as_chunks_mut().0 {
            let colour = centred(Rgb::from_array(*pixel));
            *pixel = if is_xyz { RGB_FROM_XYZ.map(|row| row.dot(colour)) } else { colour.to_array() };
        }
    }
    Ok(image.oriented(orientation))
}

/// Writers round mantissas down, so POV-Ray adds half a step to each. The largest mantissa has eight bits.
fn centred(colour: Rgb) -> Rgb {
    const EXPONENT_BITS: u32 = 0x7f80_0000;
    colour + f32::from_bits(colour.max_element().to_bits() & EXPONENT_BITS) / 256.0
}

/// Reads a line such as `-Y 480 +X 640` as the orientation, the number of scanlines and their length.
fn resolution(line: &[u8]) -> Option<(Orientation, u32, u32)> {
    /// The axes of Exif's orientations 1 to 8.
    const AXES: [[&str; 2]; 8] = [
        ["-Y", "+X"],
        ["-Y", "-X"],
        ["+Y", "-X"],
        ["+Y", "+X"],
        ["+X", "-Y"],
        ["-X", "-Y"],
        ["-X", "+Y"],
        ["+X", "+Y"],
    ];
    let words: Vec<_> = str::from_utf8(line).ok()?.split_whitespace().collect();
    let [major, scanlines, minor, length] = words[..] else { return None };
    let number = AXES.iter().position(|&axes| axes == [major, minor])? + 1;
    Some((Orientation::from_exif(number as u8)?, scanlines.parse().ok()?, length.parse().ok()?))
}
