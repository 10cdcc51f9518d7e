//! Drawings from files and fonts.
//!
//! Colours in files are sRGB. `working` is the space that they are converted to.

mod dmac;
mod fonts;
mod formula;
mod glyph;
mod host;
mod picture;
mod svg;
mod text;
mod type_line;

pub use dmac::dmac;
pub use fonts::{Catalogue, FontBytes};
pub use formula::{FormulaError, formula};
pub use host::{Host, Standalone};
pub use picture::picture;
pub use svg::css_colour;
pub use text::{Font, Lettering, Text, Typeface, text, text_in};
pub use type_line::{Charset, type_line};

use crate::Drawing;
use kinora_base::Gamma;

/// Why a file or a font gives no drawing.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages describe the variants")]
pub enum SourceError {
    #[error("it is empty")]
    Empty,
    #[error("it cannot be unpacked: {0}")]
    Compressed(std::io::Error),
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
    #[error("its text cannot be laid out: convert the text to paths")]
    Layout,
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
    #[error("there is no font file or installed font named `{0}`")]
    UnknownFamily(String),
    #[error("no installed font has {0:?} (U+{code:04X}): install one, or name its file after `font`", code = u32::from(*.0))]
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

/// An SVG or D-MAC file, with only the built-in fonts and no word of what is left out.
pub fn drawing(bytes: &[u8], working: Gamma) -> Result<Drawing, SourceError> {
    drawing_in(&mut Standalone::default(), bytes, working)
}

/// An SVG or D-MAC file, told apart by how it begins.
pub fn drawing_in(host: &mut dyn Host, bytes: &[u8], working: Gamma) -> Result<Drawing, SourceError> {
    if bytes.is_empty() {
        return Err(SourceError::Empty);
    }
    if image::guess_format(bytes).is_ok_and(|format| format != image::ImageFormat::Pnm) {
        return Err(SourceError::IsImage);
    }
    let text = svg::decoded(bytes)?;
    if text.trim_start().starts_with('<') { svg::read(host, &text, working) } else { dmac(&text) }
}
