//! Converts an image file to the scene's working space, by POV-Ray's rules.

use super::{Image, ImageError, ImageFormat};
use kinora_base::{Content, Gamma, Rgb, grey};
use kinora_image::{Decoded, Samples};

/// Which transfer curve a file's numbers are taken to have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Content)]
pub enum FileCurve {
    /// The numbers are used as they are. This is for heights, bumps and patterns, and old scenes without `assumed_gamma`.
    #[default]
    Ignored,
    /// The curve that a PNG file declares, if any. This is for scenes before 3.7 with `assumed_gamma`.
    Declared,
    /// The declared curve, or else the format's usual one. This is for scenes of 3.7.
    Usual,
    /// The curve after the `gamma` keyword.
    Given(Gamma),
}

/// What a scene says about how an image file is read.
#[derive(Clone, Copy, Debug, PartialEq, Content)]
pub struct Decoding {
    /// The curve that the numbers are converted from.
    pub curve: FileCurve,
    /// The curve that the numbers are converted to.
    pub working: Gamma,
    /// The `premultiplied` keyword, which overrides the file.
    pub premultiplied: Option<bool>,
    /// A larger image is refused before it takes any memory.
    pub most_pixels: u64,
}

impl Decoding {
    /// Returns the curve that a file's numbers are converted from. With none, they are used as they are.
    pub fn file_curve(&self, file: &Decoded, format: ImageFormat) -> Option<Gamma> {
        let is_float = matches!(file.samples, Samples::Floats(_));
        match self.curve {
            FileCurve::Ignored => None,
            FileCurve::Declared => file.declared_curve,
            // POV-Ray takes the whole numbers of these formats to be in the working space already.
            FileCurve::Usual
                if matches!(format, ImageFormat::Pnm | ImageFormat::Pot | ImageFormat::Tiff) && !is_float =>
            {
                None
            }
            FileCurve::Usual => Some(file.curve()),
            FileCurve::Given(curve) => Some(curve),
        }
    }
}

impl Image {
    /// Decodes a file. Its contents settle the format if they can, since downloaded images are often misnamed.
    pub fn decode(bytes: &[u8], named: ImageFormat, decoding: Decoding) -> Result<Self, ImageError> {
        let format = ImageFormat::of_file(bytes, named);
        let file = kinora_image::decode(bytes, format, decoding.most_pixels)?;
        let is_bytes = matches!(file.samples, Samples::Bytes(_));
        let curve = decoding.file_curve(&file, format);
        let mut image = Self::new(file.width, file.height, file.channels, file.samples, file.palette);
        if let Some(curve) = curve.filter(|&curve| curve != decoding.working) {
            image.convert(|value| curve.convert(decoding.working, value));
        }
        if format == ImageFormat::Png && image.channels == 1 && is_bytes {
            // POV-Ray puts the grey value of these back into a byte, rounding down. Height fields show the steps.
            image.convert(|value| (grey(Rgb::splat(value)) * 255.0).floor() / 255.0);
        }
        // POV-Ray gives every TIFF an alpha channel, and takes that of 8-bit grey as premultiplied whatever the file says.
        let is_tiff = format == ImageFormat::Tiff;
        image.has_alpha |= is_tiff;
        let premultiplied = file.premultiplied || is_tiff && is_bytes && image.channels == 2;
        image.premultiplied = decoding.premultiplied.unwrap_or(premultiplied);
        Ok(image)
    }

    /// Changes every red, green and blue.
    pub(super) fn convert(&mut self, change: impl Fn(f32) -> f32) {
        self.levels.iter_mut().for_each(|level| *level = change(*level));
        self.palette.iter_mut().for_each(|colour| colour.rgb = colour.rgb.map(&change));
        if let Samples::Floats(floats) = &mut self.samples {
            let components = if self.channels < 3 { 1 } else { 3 };
            let colours = floats.chunks_mut(self.channels).flat_map(|pixel| &mut pixel[..components]);
            colours.for_each(|value| *value = change(*value));
        }
    }
}
