//! The file formats.

use super::raster::{Quantiser, Raster, Rendered};
use super::{Format, ImageKind, paeth};
use exr::prelude::{Encoding, Image, LineOrder, SpecificChannels, Vec2, WritableImage, f16};
use image::ExtendedColorType;
use image::codecs::{bmp::BmpEncoder, hdr::HdrEncoder, jpeg::JpegEncoder, tga::TgaEncoder};
use kinora_base::Gamma;
use kinora_render::Picture;
use std::borrow::Cow;
use std::io::{self, Cursor, Write};

/// This is a macro, since exr's traits tie the channels to the lifetime of the image that holds them.
macro_rules! write_exr {
    ($picture:expr, $channels:expr, $file:expr) => {{
        let size = ($picture.width as usize, $picture.height as usize);
        let encoding = Encoding { line_order: LineOrder::Increasing, ..Encoding::SMALL_LOSSLESS };
        let image = Image::from_encoded_channels(size, encoding, $channels);
        image.write().to_buffered(Cursor::new($file)).map_err(io::Error::other)
    }};
}

/// Makes image files of one format. Equal pictures give equal bytes.
pub struct Encoder {
    format: Format,
    quantiser: Quantiser,
}

impl Encoder {
    /// Makes an encoder for files of this format.
    pub fn new(format: Format) -> Self {
        Self { format, quantiser: Quantiser::default() }
    }

    /// The format of the files that it makes.
    pub fn format(&self) -> &Format {
        &self.format
    }

    /// Returns the bytes of a file that holds the picture.
    pub fn encode(&mut self, picture: &Picture) -> io::Result<Vec<u8>> {
        Ok(self.encode_picture(picture)?.0)
    }

    /// Returns the file, and the raster in it if that had to be made.
    pub(crate) fn encode_rendered(&mut self, rendered: &Rendered) -> io::Result<(Vec<u8>, Option<Raster>)> {
        match rendered {
            Rendered::Picture(picture) => self.encode_picture(picture),
            Rendered::Raster(raster, working) => Ok((self.write_raster(raster, *working)?, None)),
        }
    }

    fn encode_picture(&mut self, picture: &Picture) -> io::Result<(Vec<u8>, Option<Raster>)> {
        match (self.format.depth_scale, &picture.depth) {
            (None, _) => self.encode_colours(picture),
            (Some(_), None) => Err(io::Error::other("the picture was rendered without depth")),
            (Some(_), Some(depth)) if self.format.kind == ImageKind::Exr => {
                let at = |Vec2(x, y): Vec2<usize>| (depth[y * picture.width as usize + x],);
                let (channels, mut file) =
                    (SpecificChannels::build().with_channel::<f32>("Z").with_pixel_fn(at), Vec::new());
                write_exr!(picture, channels, &mut file)?;
                Ok((file, None))
            }
            (Some(scale), Some(depth)) => {
                let nearness = depth.iter().map(|distance| scale / (scale + distance));
                let pixels = nearness.map(|shade| [shade, shade, shade, 1.0]).collect();
                let shades = Picture { width: picture.width, height: picture.height, pixels, gamma: None, depth: None };
                self.encode_colours(&shades)
            }
        }
    }

    fn encode_colours(&mut self, picture: &Picture) -> io::Result<(Vec<u8>, Option<Raster>)> {
        let (format, width, height) = (&self.format, picture.width as usize, picture.height as usize);
        let linear = |&[red, green, blue, _]: &[f32; 4]| {
            [red, green, blue].map(|value| picture.gamma.unwrap_or(Gamma::Linear).decode(value))
        };
        let at = |Vec2(x, y): Vec2<usize>| {
            let pixel = &picture.pixels[y * width + x];
            let half = |value: f32| f16::from_f32(value.clamp(f16::MIN.to_f32(), f16::MAX.to_f32()));
            let [red, green, blue] = linear(pixel).map(half);
            (red, green, blue, half(pixel[3]))
        };
        let without_alpha = |place| {
            let (red, green, blue, _) = at(place);
            (red, green, blue)
        };
        let mut file = Vec::new();
        match format.kind {
            ImageKind::Exr if format.has_alpha() => write_exr!(picture, SpecificChannels::rgba(at), &mut file)?,
            ImageKind::Exr => write_exr!(picture, SpecificChannels::rgb(without_alpha), &mut file)?,
            ImageKind::Hdr => {
                // The encoder lets its exponent wrap around, which would turn the faintest light into the brightest.
                let in_range = |value: f32| if value < 1e-37 { 0.0 } else { value.min(1e38) };
                let pixels: Vec<_> =
                    picture.pixels.iter().map(|pixel| image::Rgb(linear(pixel).map(in_range))).collect();
                HdrEncoder::new(&mut file).encode(&pixels, width, height).map_err(io::Error::other)?;
            }
            _ => {
                let raster = self.quantiser.quantise(picture, format);
                return Ok((self.write_raster(&raster, picture.gamma)?, Some(raster)));
            }
        }
        Ok((file, None))
    }

    /// Makes a file of one of the kinds that hold whole numbers.
    fn write_raster(&self, raster: &Raster, working: Option<Gamma>) -> io::Result<Vec<u8>> {
        let (format, &Raster { width, height, ref bytes, .. }, mut file) = (&self.format, raster, Vec::new());
        let layout = if format.has_alpha() { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
        let written = match format.kind {
            ImageKind::Png => {
                return write_png(raster, if working.is_some() { format.gamma } else { format.display_gamma });
            }
            ImageKind::Ppm => {
                let magic = if raster.channels == 1 { "P5" } else { "P6" };
                let header = format!("{magic}\n{width} {height}\n{}\n", (1u32 << raster.bits) - 1);
                return Ok([header.as_bytes(), bytes].concat());
            }
            ImageKind::Jpeg => {
                JpegEncoder::new_with_quality(&mut file, format.jpeg_quality).encode(bytes, width, height, layout)
            }
            ImageKind::Tga => TgaEncoder::new(&mut file).disable_rle().encode(bytes, width, height, layout),
            ImageKind::PackedTga => return write_packed_tga(raster, layout).map_err(io::Error::other),
            ImageKind::Bmp => return write_bmp(raster, layout).map_err(io::Error::other),
            ImageKind::Exr | ImageKind::Hdr => unreachable!("these hold floats, so no raster is made for them"),
        };
        written.map(|()| file).map_err(io::Error::other)
    }
}

/// Targa forbids a run to cross from one row to the next, and Pillow refuses one that does. The encoder makes such
/// runs, so it is given a row at a time.
fn write_packed_tga(raster: &Raster, layout: ExtendedColorType) -> image::ImageResult<Vec<u8>> {
    const HEADER_LEN: usize = 18;
    const HEIGHT_FIELD: std::ops::Range<usize> = 14..16;
    let mut file = Vec::new();
    for row in raster.bytes.chunks(raster.width as usize * raster.channels) {
        let mut packed = Vec::new();
        TgaEncoder::new(&mut packed).encode(row, raster.width, 1, layout)?;
        file.extend_from_slice(&packed[if file.is_empty() { 0 } else { HEADER_LEN }..]);
    }
    file[HEIGHT_FIELD].copy_from_slice(&(raster.height as u16).to_le_bytes());
    Ok(file)
}

/// Where a BMP file says how its pixels are stored.
const BMP_COMPRESSION_FIELD: usize = 30;

/// The encoder marks pixels with alpha as bit fields, which POV-Ray refuses. They are plain BGRA, so the mark is cleared.
fn write_bmp(raster: &Raster, layout: ExtendedColorType) -> image::ImageResult<Vec<u8>> {
    let mut file = Vec::new();
    BmpEncoder::new(&mut file).encode(&raster.bytes, raster.width, raster.height, layout)?;
    file[BMP_COMPRESSION_FIELD] = 0;
    Ok(file)
}

/// Puts back the mark that [`write_bmp`] clears, without which the decoder drops the alpha.
pub(super) fn with_alpha_marked(bmp: &[u8]) -> Vec<u8> {
    const BITS_FIELD: usize = 28;
    const BIT_FIELDS: u8 = 3;
    let mut file = bmp.to_vec();
    if let Some([32, 0, compression]) = file.get_mut(BITS_FIELD..=BMP_COMPRESSION_FIELD) {
        *compression = BIT_FIELDS;
    }
    file
}

/// Makes an encoder for rasters like this one, of 8 or 16 bits.
pub fn png_encoder<W: Write>(raster: &Raster, curve: Gamma, file: W) -> png::Encoder<'static, W> {
    use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};
    let mut encoder = png::Encoder::new(file, raster.width, raster.height);
    encoder.set_color([Grayscale, GrayscaleAlpha, Rgb, Rgba][raster.channels - 1]);
    encoder.set_depth(if raster.bits > 8 { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
    encoder.set_source_gamma(png::ScaledFloat::from_scaled(match curve {
        Gamma::Linear => 100_000,
        Gamma::Power(exponent) => (100_000.0 / exponent).round() as u32,
        Gamma::Srgb => 45_455,
        // The nearest power curve.
        Gamma::Bt709 | Gamma::Bt2020 => 52_632,
    }));
    if curve == Gamma::Srgb {
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    }
    encoder
}

fn write_png(raster: &Raster, curve: Gamma) -> io::Result<Vec<u8>> {
    let (significant, mut raster, mut file) = (raster.bits, Cow::Borrowed(raster), Vec::new());
    if significant % 8 != 0 {
        raster.to_mut().widen();
    }
    let mut writer = png_encoder(&raster, curve, &mut file).write_header()?;
    if significant != raster.bits {
        writer.write_chunk(png::chunk::sBIT, &[significant; 4][..raster.channels])?;
    }
    for chunk in paeth::image_data(&raster)?.chunks(i32::MAX as usize) {
        writer.write_chunk(png::chunk::IDAT, chunk)?;
    }
    writer.finish()?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn picture() -> Picture {
        let pixels = vec![[0.2, 0.5, 0.002, 1.0], [0.1, 0.25, 0.001, 0.5]];
        Picture { width: 2, height: 1, pixels, gamma: Some(Gamma::Linear), depth: Some(vec![10.0, f32::INFINITY]) }
    }

    fn round_trip(format: Format) -> image::DynamicImage {
        let kind = image::ImageFormat::from_extension(format.kind.extension()).unwrap();
        image::load_from_memory_with_format(&Encoder::new(format).encode(&picture()).unwrap(), kind).unwrap()
    }

    #[test]
    fn integer_formats_store_straight_alpha() {
        for kind in [ImageKind::Png, ImageKind::Tga, ImageKind::PackedTga, ImageKind::Bmp] {
            let file = Encoder::new(Format { alpha: true, ..Format::new(kind) }).encode(&picture()).unwrap();
            let decoded =
                kinora_image::decode(&file, kinora_image::ImageFormat::of_contents(&file).unwrap(), 2).unwrap();
            assert_eq!(
                decoded.samples,
                kinora_image::Samples::Bytes(vec![124, 188, 7, 255, 124, 188, 7, 128]),
                "{kind:?}"
            );
        }
        assert_eq!(*round_trip(Format::new(ImageKind::Ppm)).to_rgb8(), [124, 188, 7, 89, 137, 3]);
    }

    #[test]
    fn a_targa_run_ends_with_its_row() {
        let raster = Raster { width: 3, height: 2, channels: 3, bits: 8, bytes: vec![7; 18] };
        let file = write_packed_tga(&raster, ExtendedColorType::Rgb8).unwrap();
        assert_eq!((&file[12..16], &file[18..]), (&[3, 0, 2, 0][..], &[0x82, 7, 7, 7, 0x82, 7, 7, 7][..]));
    }

    #[test]
    fn a_png_of_flat_and_noisy_stretches_reads_back_as_it_was() {
        let mut random = fastrand::Rng::with_seed(2);
        for (width, channels, bits) in [(1, 3, 8), (24, 3, 8), (150, 3, 8), (77, 4, 16), (90, 1, 16)] {
            let length = width as usize * channels * usize::from(bits / 8);
            let byte = |at: usize| if (at / 97).is_multiple_of(4) { random.u8(..) } else { (at % length / 100) as u8 };
            let raster = Raster { width, height: 9, channels, bits, bytes: (0..9 * length).map(byte).collect() };
            let file = write_png(&raster, Gamma::Srgb).unwrap();
            let mut bytes = vec![0; raster.bytes.len()];
            png::Decoder::new(Cursor::new(file)).read_info().unwrap().next_frame(&mut bytes).unwrap();
            assert_eq!(bytes, raster.bytes);
        }
    }

    #[test]
    fn exr_stays_linear_and_premultiplied() {
        let decoded = round_trip(Format { alpha: true, ..Format::new(ImageKind::Exr) }).to_rgba32f();
        assert!(decoded.iter().zip(picture().pixels.as_flattened()).all(|(read, made)| (read - made).abs() < 1e-3));
    }

    #[test]
    fn hdr_keeps_the_faintest_light_dark_and_the_brightest_bright() {
        let picture = Picture { pixels: vec![[1e-18; 4], [1e18; 4]], gamma: Some(Gamma::Power(2.2)), ..picture() };
        let file = Encoder::new(Format::new(ImageKind::Hdr)).encode(&picture).unwrap();
        let decoded = image::load_from_memory(&file).unwrap().to_rgb32f();
        assert!(decoded[(0, 0)][0] == 0.0 && decoded[(1, 0)][0] > 9e37);
    }

    #[test]
    fn odd_depths_fill_the_range_and_grey_has_16_bits() {
        assert_eq!(round_trip(Format { bits: 5, ..Format::new(ImageKind::Png) }).to_rgb8()[(1, 0)].0, [90, 140, 0]);
        assert_eq!(round_trip(Format { grey: true, ..Format::new(ImageKind::Png) }).to_luma16()[(1, 0)].0, [30004]);
    }

    #[test]
    fn depth_is_mid_grey_at_its_scale_and_black_in_the_sky() {
        let format = Format { grey: true, depth_scale: Some(10.0), ..Format::new(ImageKind::Png) };
        assert_eq!(*round_trip(format).to_luma16(), [32768, 0]);
    }
}
