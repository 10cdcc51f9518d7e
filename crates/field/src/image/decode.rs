//! From a file's bytes to an image in the scene's working space.

use super::{Image, ImageError, Samples, check_size, iff, indexed};
use image::{DynamicImage, ImageDecoder, ImageReader};
use kinora_base::{Content, Gamma, Rgb, grey};
use std::io::Cursor;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Content)]
pub enum ImageFormat {
    Bmp,
    Exr,
    Gif,
    Hdr,
    Iff,
    Jpeg,
    Png,
    /// PGM and PPM.
    Pnm,
    /// Fractint's 16-bit heights.
    Pot,
    Tga,
    Tiff,
}

impl ImageFormat {
    /// From a keyword or a file's extension, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        use ImageFormat::*;
        let name = name.to_ascii_lowercase();
        // Scenes that say `sys` were written on Windows, where it means BMP.
        let name = if name == "sys" { "bmp" } else { &name };
        [Bmp, Exr, Gif, Hdr, Iff, Jpeg, Png, Pnm, Pot, Tga, Tiff]
            .into_iter()
            .find(|kind| kind.extensions().contains(&name))
    }

    /// Those tried after a file name that has none.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Bmp => &["bmp"],
            Self::Exr => &["exr"],
            Self::Gif => &["gif"],
            Self::Hdr => &["hdr"],
            Self::Iff => &["iff"],
            Self::Jpeg => &["jpg", "jpeg"],
            Self::Png => &["png"],
            Self::Pnm => &["ppm", "pgm"],
            Self::Pot => &["pot"],
            Self::Tga => &["tga"],
            Self::Tiff => &["tif", "tiff"],
        }
    }

    fn usual_curve(self) -> Option<Gamma> {
        match self {
            Self::Bmp | Self::Gif | Self::Iff | Self::Jpeg | Self::Png | Self::Tga => Some(Gamma::Srgb),
            Self::Exr | Self::Hdr => Some(Gamma::Linear),
            Self::Pnm | Self::Pot | Self::Tiff => None,
        }
    }
}

/// Which transfer curve a file's numbers are taken to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub enum FileCurve {
    /// They are used as they are: heights, bumps and patterns, and old scenes without `assumed_gamma`.
    #[default]
    Ignored,
    /// The one that a PNG file declares, if any: scenes before 3.7 with `assumed_gamma`.
    Declared,
    /// The declared one, or else the format's usual one: scenes of 3.7.
    Usual,
    /// The `gamma` keyword.
    Given(Gamma),
}

#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Decoding {
    pub curve: FileCurve,
    /// What the numbers are converted to.
    pub working: Gamma,
    /// The `premultiplied` keyword.
    pub premultiplied: Option<bool>,
    /// A larger image is refused before it takes any room.
    pub most_pixels: u64,
}

impl Image {
    pub fn decode(bytes: &[u8], format: ImageFormat, decoding: Decoding) -> Result<Self, ImageError> {
        let most = decoding.most_pixels;
        let (mut image, declared) = match format {
            ImageFormat::Png => png(bytes, most)?,
            ImageFormat::Bmp => (indexed::bmp(bytes, most)?, None),
            ImageFormat::Gif => (indexed::gif(bytes, most)?, None),
            ImageFormat::Pot => (indexed::pot(bytes, most)?, None),
            ImageFormat::Tga => (indexed::tga(bytes, most)?, None),
            ImageFormat::Tiff => (indexed::tiff(bytes, most)?, None),
            ImageFormat::Iff => (iff::decode(bytes, most)?, None),
            ImageFormat::Exr => (true_colour(bytes, image::ImageFormat::OpenExr, most)?, None),
            ImageFormat::Hdr => (true_colour(bytes, image::ImageFormat::Hdr, most)?, None),
            ImageFormat::Jpeg => (true_colour(bytes, image::ImageFormat::Jpeg, most)?, None),
            ImageFormat::Pnm => (true_colour(bytes, image::ImageFormat::Pnm, most)?, None),
        };
        let curve = match decoding.curve {
            FileCurve::Ignored => None,
            FileCurve::Declared => declared,
            FileCurve::Usual => declared.or(format.usual_curve()),
            FileCurve::Given(curve) => Some(curve),
        };
        if let Some(curve) = curve.filter(|&curve| curve != decoding.working) {
            image.convert(|value| curve.convert(decoding.working, value));
        }
        if format == ImageFormat::Png && image.channels == 1 && matches!(image.samples, Samples::Bytes(_)) {
            // POV-Ray puts the grey value of these back into a byte, rounding down. Height fields show the steps.
            image.convert(|value| (grey(Rgb::splat(value)) * 255.0).floor() / 255.0);
        }
        image.premultiplied = decoding.premultiplied.unwrap_or(image.premultiplied || format == ImageFormat::Exr);
        Ok(image)
    }

    /// Changes every red, green and blue.
    fn convert(&mut self, change: impl Fn(f32) -> f32) {
        self.levels.iter_mut().for_each(|level| *level = change(*level));
        self.palette.iter_mut().for_each(|colour| colour.rgb = colour.rgb.map(&change));
        if let Samples::Floats(floats) = &mut self.samples {
            let colours = floats.chunks_mut(self.channels).flat_map(|pixel| pixel.iter_mut().take(3));
            colours.for_each(|value| *value = change(*value));
        }
    }
}

pub(super) fn true_colour(bytes: &[u8], format: image::ImageFormat, most: u64) -> Result<Image, ImageError> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::default();
    limits.max_alloc = limits.max_alloc.max(Some(most.saturating_mul(4)));
    reader.limits(limits);
    from_decoder(reader.into_decoder().map_err(ImageError::malformed)?, most)
}

pub(super) fn from_decoder(decoder: impl ImageDecoder, most: u64) -> Result<Image, ImageError> {
    use DynamicImage::*;
    let (width, height) = decoder.dimensions();
    let (width, height) = (width as usize, height as usize);
    check_size(width, height, most)?;
    let channels = decoder.color_type().channel_count().into();
    let samples = match DynamicImage::from_decoder(decoder).map_err(ImageError::malformed)? {
        ImageLuma16(pixels) => Samples::Words(pixels.into_raw()),
        ImageLumaA16(pixels) => Samples::Words(pixels.into_raw()),
        ImageRgb16(pixels) => Samples::Words(pixels.into_raw()),
        ImageRgba16(pixels) => Samples::Words(pixels.into_raw()),
        ImageRgb32F(pixels) => Samples::Floats(pixels.into_raw()),
        ImageRgba32F(pixels) => Samples::Floats(pixels.into_raw()),
        bytes => Samples::Bytes(bytes.into_bytes()),
    };
    Ok(Image::new(width, height, channels, samples, Vec::new()))
}

/// The image, and the curve that the file declares.
fn png(bytes: &[u8], most: u64) -> Result<(Image, Option<Gamma>), ImageError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    let header = decoder.read_header_info().map_err(ImageError::malformed)?;
    let (width, height) = (header.width as usize, header.height as usize);
    check_size(width, height, most)?;
    let has_palette = header.color_type == png::ColorType::Indexed;
    if !has_palette {
        decoder.set_transformations(png::Transformations::EXPAND);
    }
    let mut reader = decoder.read_info().map_err(ImageError::malformed)?;
    let mut data = vec![0; reader.output_buffer_size().ok_or(ImageError::TooLarge { width, height, most })?];
    let frame = reader.next_frame(&mut data).map_err(ImageError::malformed)?;
    if (frame.width as usize, frame.height as usize) != (width, height) {
        return Err(ImageError::malformed("its first frame does not fill it"));
    }
    let info = reader.info();
    let image = if has_palette {
        let (bits, mask) = (frame.bit_depth as usize, u8::MAX >> (8 - frame.bit_depth as u8));
        let unpack = |row: &[u8], column: usize| (row[column * bits / 8] >> (8 - bits - column * bits % 8)) & mask;
        let indices = data.chunks(frame.line_size).flat_map(|row| (0..width).map(move |column| unpack(row, column)));
        let mut palette = indexed::palette(info.palette.as_deref().unwrap_or_default());
        for (colour, &alpha) in palette.iter_mut().zip(info.trns.as_deref().unwrap_or_default()) {
            colour.transmit = 1.0 - f32::from(alpha) / 255.0;
        }
        Image::new(width, height, 1, Samples::Indices(indices.collect()), palette)
    } else {
        let samples = match frame.bit_depth {
            png::BitDepth::Sixteen => {
                Samples::Words(data.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair)).collect())
            }
            _ => Samples::Bytes(data),
        };
        Image::new(width, height, frame.color_type.samples(), samples, Vec::new())
    };
    let power = info.gama_chunk.map(png::ScaledFloat::into_value).filter(|&encoding| encoding > 0.0);
    Ok((image, info.srgb.map(|_| Gamma::Srgb).or(power.map(|encoding| Gamma::power(1.0 / encoding)))))
}
