//! Images that POV-Ray may not read as kinora does, written anew with the same numbers in a format that it does.

use kinora_base::Gamma;
use kinora_field::{Decoding, FileCurve};
use kinora_image::{Decoded, ImageFormat, Samples};
use std::error::Error;
use std::io::Cursor;

/// The formats that images are converted to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Png,
    /// The format for floating-point numbers.
    Exr,
}

impl Target {
    /// POV-Ray's word for the format, which is also its extension.
    pub fn word(self) -> &'static str {
        if self == Self::Png { "png" } else { "exr" }
    }
}

/// What a file has to be converted to, unless POV-Ray reads it rightly when told that it is in the format `named`.
/// POV-Ray misreads many kinds of BMP, GIF, TGA and TIFF, so those are always converted.
pub fn target(bytes: &[u8], named: ImageFormat, decoding: Decoding) -> Option<Target> {
    const LONGEST_HEADER: usize = 4096;
    let has = |text: &[u8]| bytes[..bytes.len().min(LONGEST_HEADER)].windows(text.len()).any(|part| part == text);
    let format = ImageFormat::of_file(bytes, named);
    let is_plain = match format {
        ImageFormat::Png | ImageFormat::Pot => true,
        ImageFormat::Jpeg => is_grey_or_rgb_jpeg(bytes),
        ImageFormat::Pnm => matches!(bytes.get(1), Some(b'2' | b'3' | b'5' | b'6')),
        ImageFormat::Hdr => has(b"rle_rgbe") && has(b"\n-Y ") && has(b" +X ") && !has(b"EXPOSURE"),
        // The red channel's name has no layer before it.
        ImageFormat::Exr => has(b"\0R\0"),
        _ => false,
    };
    let has_floats = || {
        kinora_image::decode(bytes, format, decoding.most_pixels)
            .is_ok_and(|image| matches!(image.samples, Samples::Floats(_)))
    };
    (!is_plain || format != named).then(|| if has_floats() { Target::Exr } else { Target::Png })
}

/// Whether a JPEG file has fewer than four components. POV-Ray refuses CMYK.
fn is_grey_or_rgb_jpeg(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(2..).unwrap_or_default();
    loop {
        match *rest {
            // A frame's header has its length, precision, height and width before the count.
            [0xff, 0xc0..=0xc2, _, _, _, _, _, _, _, components, ..] => return components < 4,
            [0xff, _, high, low, ..] => {
                rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
            }
            _ => return false,
        }
    }
}

/// A file in the target format that gives the scene the same numbers as `bytes` do.
pub fn convert(
    bytes: &[u8],
    named: ImageFormat,
    decoding: Decoding,
    target: Target,
) -> Result<Vec<u8>, Box<dyn Error>> {
    let format = ImageFormat::of_file(bytes, named);
    if (format, target) == (ImageFormat::Png, Target::Png) {
        return Ok(bytes.into());
    }
    let mut image = kinora_image::decode(bytes, format, decoding.most_pixels)?;
    // A `premultiplied` in the scene holds for the new file too. Otherwise EXR is premultiplied and PNG is not.
    let is_exr = target == Target::Exr;
    if decoding.premultiplied.is_none() && image.premultiplied != is_exr {
        apply_alpha(&mut image, |value, alpha| if is_exr { value * alpha } else { value / alpha });
    }
    match (&image.samples, target) {
        (Samples::Floats(floats), Target::Exr) => exr(&image, floats),
        (Samples::Floats(_), _) | (_, Target::Exr) => {
            Err("the images that this line names have both whole and floating-point numbers".into())
        }
        _ => {
            // POV-Ray would take a PNG that declares no curve for sRGB.
            let usual = (decoding.curve == FileCurve::Usual).then_some(decoding.working);
            png(&image, decoding.file_curve(&image, format).or(usual))
        }
    }
}

/// Changes each colour sample by a function of it and its pixel's alpha, which runs from 0 to 1.
fn apply_alpha(image: &mut Decoded, change: impl Fn(f32, f32) -> f32) {
    fn each<T: Copy + Into<f32>>(samples: &mut [T], channels: usize, change: impl Fn(f32, f32) -> T) {
        for pixel in samples.chunks_mut(channels) {
            if let ([colours @ .., alpha], 2 | 4) = (pixel, channels) {
                colours.iter_mut().for_each(|sample| *sample = change((*sample).into(), (*alpha).into()));
            }
        }
    }
    match &mut image.samples {
        Samples::Bytes(bytes) => each(bytes, image.channels, |value, alpha| change(value, alpha / 255.0).round() as u8),
        Samples::Words(words) => {
            each(words, image.channels, |value, alpha| change(value, alpha / 65535.0).round() as u16)
        }
        Samples::Floats(floats) => each(floats, image.channels, change),
        Samples::Indices(_) => {}
    }
}

fn png(image: &Decoded, curve: Option<Gamma>) -> Result<Vec<u8>, Box<dyn Error>> {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Indexed, Rgb, Rgba};
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, image.width.try_into()?, image.height.try_into()?);
    encoder.set_color([Grayscale, GrayscaleAlpha, Rgb, Rgba][image.channels.clamp(1, 4) - 1]);
    let (depth, data) = match &image.samples {
        // POV-Ray rounds 8-bit grey again after its gamma, which would show as bands.
        Samples::Bytes(bytes) if image.channels == 1 => {
            (png::BitDepth::Sixteen, bytes.iter().flat_map(|&byte| [byte, byte]).collect())
        }
        Samples::Bytes(bytes) | Samples::Indices(bytes) => (png::BitDepth::Eight, bytes.clone()),
        Samples::Words(words) => (png::BitDepth::Sixteen, words.iter().flat_map(|word| word.to_be_bytes()).collect()),
        Samples::Floats(_) => return Err("PNG holds no floating-point numbers".into()),
    };
    encoder.set_depth(depth);
    if let Samples::Indices(_) = image.samples {
        let byte = |share: f32| (share * 255.0).round() as u8;
        encoder.set_color(Indexed);
        encoder.set_palette(Vec::from_iter(image.palette.iter().flat_map(|colour| colour.rgb.to_array().map(byte))));
        if image.palette.iter().any(|colour| colour.transmit > 0.0) {
            encoder.set_trns(Vec::from_iter(image.palette.iter().map(|colour| byte(1.0 - colour.transmit))));
        }
    }
    match curve {
        Some(Gamma::Linear) => encoder.set_source_gamma(png::ScaledFloat::new(1.0)),
        Some(Gamma::Power(power)) => encoder.set_source_gamma(png::ScaledFloat::new(1.0 / power)),
        Some(_) => encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual),
        None => {}
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&data)?;
    writer.finish()?;
    Ok(file)
}

fn exr(image: &Decoded, floats: &[f32]) -> Result<Vec<u8>, Box<dyn Error>> {
    use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
    let pixel = |Vec2(x, y): Vec2<usize>| match floats[(y * image.width + x) * image.channels..][..image.channels] {
        [red, green, blue] => (red, green, blue, 1.0),
        [red, green, blue, alpha] => (red, green, blue, alpha),
        [grey, alpha] => (grey, grey, grey, alpha),
        ref grey => (grey[0], grey[0], grey[0], 1.0f32),
    };
    let mut file = Cursor::new(Vec::new());
    let picture = Image::from_channels((image.width, image.height), SpecificChannels::rgba(pixel));
    picture.write().non_parallel().to_buffered(&mut file)?;
    Ok(file.into_inner())
}
