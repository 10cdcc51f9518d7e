//! One picture as the bytes of an image file.

mod dither;
mod encode;
mod levels;
mod paeth;
mod raster;

pub(crate) use dither::BAYER_4;
pub use dither::Dither;
pub use encode::Encoder;
pub(crate) use encode::png_encoder;
pub(crate) use paeth::image_data;
pub use raster::{Quantiser, Raster, Rendered};

use kinora_base::{Content, Gamma};
use std::borrow::Cow;
use std::path::Path;

/// A kind of image file that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Content)]
pub enum ImageKind {
    /// PNG.
    Png,
    /// Binary PPM, or PGM for grey.
    Ppm,
    /// JPEG.
    Jpeg,
    /// Uncompressed Targa.
    Tga,
    /// Targa with run-length encoding.
    PackedTga,
    /// A Windows bitmap.
    Bmp,
    /// OpenEXR.
    Exr,
    /// Radiance HDR.
    Hdr,
}

impl ImageKind {
    /// The kind that a file's extension names, in any case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        let extension = extension.to_ascii_lowercase().replace("jpeg", "jpg");
        let kinds = [Self::Png, Self::Ppm, Self::Jpeg, Self::Tga, Self::Bmp, Self::Exr, Self::Hdr];
        kinds.into_iter().find(|kind| kind.extension() == extension)
    }

    /// The kind that a path's extension names, in any case.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::from_extension(path.extension()?.to_str()?)
    }

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Ppm => "ppm",
            Self::Jpeg => "jpg",
            Self::Tga | Self::PackedTga => "tga",
            Self::Bmp => "bmp",
            Self::Exr => "exr",
            Self::Hdr => "hdr",
        }
    }

    /// Decodes a file of this kind that an [`Encoder`] has made.
    pub(crate) fn decode(self, file: &[u8]) -> std::io::Result<image::DynamicImage> {
        let file = if self == Self::Bmp { encode::with_alpha_marked(file).into() } else { Cow::Borrowed(file) };
        let mut reader = image::ImageReader::new(std::io::Cursor::new(file));
        reader.no_limits();
        if let Some(format) = image::ImageFormat::from_extension(self.extension()) {
            reader.set_format(format);
        }
        reader.decode().map_err(std::io::Error::other)
    }

    /// Whether its pixels can be transparent.
    pub fn can_hold_alpha(self) -> bool {
        !matches!(self, Self::Ppm | Self::Jpeg | Self::Hdr)
    }

    /// Whether [`Format::bits`] and [`Format::grey`] apply.
    pub fn has_variable_depth(self) -> bool {
        matches!(self, Self::Png | Self::Ppm)
    }

    /// Whether it has enough precision for a depth pass.
    pub fn can_hold_distances(self) -> bool {
        self == Self::Exr || self.has_variable_depth()
    }

    /// The longest side that a file can describe.
    pub fn longest_side(self) -> u32 {
        if matches!(self, Self::Jpeg | Self::Tga | Self::PackedTga) { u16::MAX.into() } else { i32::MAX as u32 }
    }
}

/// How pictures are stored. A kind ignores what it cannot do.
#[derive(Clone, Debug, PartialEq, Content)]
pub struct Format {
    /// The kind of file.
    pub kind: ImageKind,
    /// The bits of each sample, from 5 to 16.
    pub bits: u8,
    /// Whether one 16-bit channel is stored in place of three.
    pub grey: bool,
    /// Whether an alpha channel is stored.
    pub alpha: bool,
    /// The curve of the file's numbers. EXR and HDR are always linear.
    pub gamma: Gamma,
    /// The curve that a PNG names when the scene has gamma handling off.
    pub display_gamma: Gamma,
    /// How rounding errors are spread, if at all.
    pub dither: Option<Dither>,
    /// The quality of a JPEG, from 1 to 100.
    pub jpeg_quality: u8,
    /// If this is set, distances are stored in place of colours. EXR has them as they are, and other kinds show this
    /// distance as mid-grey.
    pub depth_scale: Option<f32>,
}

impl Format {
    /// Makes the format of a depth pass, in which the distance `scale` is mid-grey.
    pub fn depth(kind: ImageKind, scale: f32) -> Self {
        Self { grey: true, display_gamma: Gamma::Linear, depth_scale: Some(scale), ..Self::new(kind) }
    }

    /// Makes a format of 8-bit sRGB without alpha.
    pub fn new(kind: ImageKind) -> Self {
        Self {
            kind,
            bits: 8,
            grey: false,
            alpha: false,
            gamma: Gamma::Srgb,
            display_gamma: Gamma::Srgb,
            dither: None,
            jpeg_quality: 85,
            depth_scale: None,
        }
    }

    fn is_grey(&self) -> bool {
        self.grey && self.kind.has_variable_depth()
    }

    fn has_alpha(&self) -> bool {
        self.alpha && self.kind.can_hold_alpha()
    }

    fn stored_bits(&self) -> u8 {
        match self.kind.has_variable_depth() {
            true if self.grey => 16,
            true => self.bits.clamp(5, 16),
            false => 8,
        }
    }

    /// Whether it stores a byte each of red, green, blue and any alpha, whatever the neighbours.
    fn is_plain(&self) -> bool {
        let is_float = matches!(self.kind, ImageKind::Exr | ImageKind::Hdr);
        !is_float && !self.is_grey() && self.stored_bits() <= 8 && self.stored_dither().is_none()
    }

    fn stored_dither(&self) -> Option<Dither> {
        self.dither.filter(|_| self.kind != ImageKind::Jpeg)
    }
}
