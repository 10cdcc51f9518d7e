//! What a TIFF's samples mean: grey, RGB, a palette, inks, YCbCr or Lab, with or without alpha.

use super::Tags;
use super::layout::Layout;
use crate::{Decoded, ImageError, Result, Samples};
use kinora_base::{Gamma, Rgb, Rgbft};
use tiff::tags::Tag;

// These are the values of the photometric interpretation tag.
const WHITE_IS_ZERO: usize = 0;
const BLACK_IS_ZERO: usize = 1;
const RGB: usize = 2;
pub const PALETTE: usize = 3;
const MASK: usize = 4;
const CMYK: usize = 5;
pub const YCBCR: usize = 6;
const CIE_LAB: usize = 8;
const ICC_LAB: usize = 9;

const YCBCR_COEFFICIENTS: Tag = Tag::Unknown(529);
const REFERENCE_BLACK_WHITE: Tag = Tag::Unknown(532);

pub fn interpret(tags: &mut Tags, layout: &Layout, samples: Samples) -> Result<Decoded> {
    const UNSPECIFIED: usize = 0;
    const UNASSOCIATED_ALPHA: usize = 2;
    let (photometric, [width, height]) = (layout.photometric, layout.size);
    let components = match photometric {
        WHITE_IS_ZERO | BLACK_IS_ZERO | PALETTE | MASK => 1,
        CMYK => 4,
        _ => 3,
    };
    if layout.channels < components {
        return Err(ImageError::malformed("it has too few samples for its colour space"));
    }
    // As in libtiff, and so in POV-Ray, a fourth sample of RGB is alpha even if the file does not say so.
    let extra = tags.number(Tag::ExtraSamples).unwrap_or(UNSPECIFIED);
    let has_alpha = layout.channels > components && (extra != UNSPECIFIED || photometric == RGB);
    let stored = Decoded::new(width, height, layout.channels, samples);
    let alpha = has_alpha.then_some(components);
    let image = match photometric {
        BLACK_IS_ZERO | MASK | RGB if layout.channels == components + usize::from(has_alpha) => stored,
        BLACK_IS_ZERO | MASK => converted(&stored, alpha, |[grey]| [grey]),
        WHITE_IS_ZERO => converted(&stored, alpha, |[ink]| [1.0 - ink]),
        RGB => converted(&stored, alpha, |rgb: [f32; 3]| rgb),
        PALETTE => with_palette(stored, has_alpha, layout.bits, &tags.numbers(Tag::ColorMap))?,
        CMYK => converted(&stored, alpha, |[inks @ .., black]: [f32; 4]| inks.map(|ink| (1.0 - ink) * (1.0 - black))),
        YCBCR => converted(&stored, alpha, ycbcr_to_rgb(tags, layout)),
        CIE_LAB | ICC_LAB => {
            let top = if layout.bits <= 8 { 255.0 } else { 65535.0 / 256.0 };
            // CIE Lab stores a and b in two's complement, and ICC Lab stores them with 128 added.
            let axis = |level: f32| match level * top {
                code if photometric == ICC_LAB => code - 128.0,
                code if code > 127.998 => code - 256.0,
                code => code,
            };
            converted(&stored, alpha, |[lightness, a, b]| lab_to_srgb(100.0 * lightness, axis(a), axis(b)))
        }
        other => return Err(ImageError::malformed(format!("its colour space, number {other}, is not supported"))),
    };
    Ok(Decoded { premultiplied: has_alpha && extra != UNASSOCIATED_ALPHA, ..image })
}

/// Turns the first `FROM` samples of each pixel into `TO` new ones of the same type, and keeps the channel `alpha`.
fn converted<const FROM: usize, const TO: usize>(
    stored: &Decoded,
    alpha: Option<usize>,
    convert: impl Fn([f32; FROM]) -> [f32; TO],
) -> Decoded {
    let levels = (0..stored.width * stored.height).flat_map(|pixel| {
        let level = |channel: usize| stored.samples.level(pixel * stored.channels + channel);
        convert(std::array::from_fn(level)).into_iter().chain(alpha.map(level))
    });
    let samples = match stored.samples {
        Samples::Floats(_) => Samples::Floats(levels.collect()),
        Samples::Words(_) => Samples::Words(levels.map(|level| (level * 65535.0 + 0.5) as u16).collect()),
        _ => Samples::Bytes(levels.map(|level| (level * 255.0 + 0.5) as u8).collect()),
    };
    Decoded::new(stored.width, stored.height, TO + usize::from(alpha.is_some()), samples)
}

/// `map` holds all reds, then all greens, then all blues. The indices are kept if they are lone bytes.
fn with_palette(stored: Decoded, has_alpha: bool, bits: usize, map: &[usize]) -> Result<Decoded> {
    let count = map.len() / 3;
    if count == 0 || bits > 16 {
        return Err(ImageError::malformed("it has no usable colour map"));
    }
    // The map should hold 16-bit levels, but some programs write 8-bit ones.
    let top = if map.iter().all(|&level| level < 256) { 255.0 } else { 65535.0 };
    let colour = |index: usize| [0, 1, 2].map(|channel| map[channel * count + index.min(count - 1)] as f32 / top);
    if let (Samples::Bytes(indices), 1) = (&stored.samples, stored.channels) {
        let palette = (0..count.min(256)).map(|index| Rgbft::opaque(colour(index).into())).collect();
        return Ok(Decoded::indexed(stored.width, stored.height, indices.clone(), palette));
    }
    let full_scale = if bits <= 8 { 255.0 } else { 65535.0 };
    let colour = |index: f32| colour((index * full_scale + 0.5) as usize);
    Ok(match has_alpha {
        // Alpha was left unscaled, like the indices beside it.
        true => converted(&stored, None, |[index, alpha]| {
            Rgb::from(colour(index)).extend(alpha * full_scale / ((1 << bits) - 1) as f32).to_array()
        }),
        false => converted(&stored, None, |[index]| colour(index)),
    })
}

fn ycbcr_to_rgb(tags: &mut Tags, layout: &Layout) -> impl Fn([f32; 3]) -> [f32; 3] + use<> {
    const BT_601: [f32; 3] = [0.299, 0.587, 0.114];
    const FULL_RANGE: [f32; 6] = [0.0, 255.0, 128.0, 255.0, 128.0, 255.0];
    let [red_share, green_share, blue_share] = tags.fractions(YCBCR_COEFFICIENTS).unwrap_or(BT_601);
    let range = tags.fractions(REFERENCE_BLACK_WHITE).filter(|_| layout.bits == 8 && !layout.codec.is_jpeg());
    let range = range.unwrap_or(FULL_RANGE);
    move |levels| {
        let [luma, cb, cr] =
            [0, 1, 2].map(|at| (255.0 * levels[at] - range[2 * at]) / (range[2 * at + 1] - range[2 * at]));
        // Chroma's reference white stands for 127 of luma's 255 steps.
        let [red, blue] =
            [(cr, red_share), (cb, blue_share)].map(|(chroma, share)| luma + chroma * 254.0 / 255.0 * (1.0 - share));
        [red, (luma - red_share * red - blue_share * blue) / green_share, blue]
    }
}

fn lab_to_srgb(lightness: f32, a: f32, b: f32) -> [f32; 3] {
    const D50_WHITE: Rgb = Rgb::new(0.9642, 1.0, 0.8252);
    /// The rows of the matrix from XYZ under D50 to linear sRGB, with Bradford's adaptation.
    const RGB_FROM_XYZ: [Rgb; 3] =
        [Rgb::new(3.1339, -1.6169, -0.4906), Rgb::new(-0.9788, 1.9161, 0.0335), Rgb::new(0.0719, -0.2290, 1.4052)];
    /// Lab's cube root gives way to a straight line below this value.
    const KNEE: f32 = 6.0 / 29.0;
    let cube = |root: f32| if root > KNEE { root * root * root } else { 3.0 * KNEE * KNEE * (root - 4.0 / 29.0) };
    let xyz = (Rgb::new(a / 500.0, 0.0, -b / 200.0) + (lightness + 16.0) / 116.0).map(cube) * D50_WHITE;
    RGB_FROM_XYZ.map(|row| Gamma::Srgb.encode(row.dot(xyz).max(0.0)))
}
