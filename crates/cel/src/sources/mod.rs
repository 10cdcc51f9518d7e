//! Drawings from files and fonts.
//!
//! Colours in files are sRGB. `working` is the space that they are converted to.

mod dmac;
mod formula;
mod glyph;
mod picture;
mod svg;
mod svg_bulk;
mod svg_faults;
mod svg_pixels;
mod svg_repairs;
mod svg_styles;
mod text;
mod type_line;

pub use dmac::dmac;
pub use formula::{FormulaError, formula};
pub use picture::picture;
pub use svg::svg;
pub use text::{Lettering, Text, text};
pub use type_line::{Charset, type_line};

use crate::Drawing;
use kinora_base::Gamma;

/// Why a file or a font gives no drawing.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum SourceError {
    #[error("it is empty")]
    Empty,
    #[error("it is compressed: save it as plain SVG")]
    Compressed,
    #[error("it is an image: write `image` before its name")]
    IsImage,
    #[error("it has no TRACK with points, and is no SVG")]
    NoTracks,
    #[error("line {line}: {problem}")]
    Line { line: usize, problem: String },
    #[error("bad XML: {0}")]
    Xml(usvg::roxmltree::Error),
    #[error(transparent)]
    Svg(usvg::Error),
    #[error("line {line}, column {column}: <{element}> {problem}")]
    Element { line: u32, column: u32, element: String, problem: String },
    #[error("its format is not PNG, JPEG, WebP, GIF, TIFF, BMP, Targa, EXR, HDR, PNM or IFF")]
    UnknownImageFormat,
    #[error("it is {0} x {1}, but a cel's image may have 1 to {most} pixels", most = picture::MAX_PIXELS)]
    ImageSize(u64, u64),
    #[error(transparent)]
    Image(kinora_image::ImageError),
    #[error("this font cannot be read as TrueType or OpenType: {0}")]
    UnreadableFont(String),
    #[error("the font has no {0:?} (U+{code:04X}): name another after `font`", code = u32::from(*.0))]
    MissingLetter(char),
    #[error("this font has no cmap {0}, {1}")]
    MissingCmap(u16, u16),
    #[error("kinora does not know the charset {0}")]
    UnknownCharset(u16),
    #[error("a text may have {most} characters, but this has {0}", most = glyph::MAX_CHARACTERS)]
    TextTooLong(usize),
}

impl SourceError {
    fn at_line(line: usize, problem: impl std::fmt::Display) -> Self {
        Self::Line { line, problem: problem.to_string() }
    }
}

/// An SVG or D-MAC file, told apart by how it begins.
pub fn drawing(bytes: &[u8], working: Gamma) -> Result<Drawing, SourceError> {
    if bytes.is_empty() {
        return Err(SourceError::Empty);
    }
    if bytes.starts_with(&[0x1f, 0x8b]) {
        return Err(SourceError::Compressed);
    }
    if image::guess_format(bytes).is_ok_and(|format| format != image::ImageFormat::Pnm) {
        return Err(SourceError::IsImage);
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.trim_start().starts_with('<') { svg(&text, working) } else { dmac(&text) }
}
