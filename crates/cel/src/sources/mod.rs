//! Drawings from files and fonts.
//!
//! Colours in files are sRGB. `working` is the space that they are converted to.

mod dmac;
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
pub use picture::picture;
pub use svg::svg;
pub use text::{Lettering, Text, text};
pub use type_line::{Charset, type_line};

use crate::Drawing;
use kinora_base::Gamma;

/// What is wrong with a file, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(pub String);

impl Fault {
    fn at_line(line: usize, problem: impl std::fmt::Display) -> Self {
        Self(format!("line {line}: {problem}"))
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Fault {}

/// An SVG or D-MAC file, told apart by how it begins.
pub fn drawing(bytes: &[u8], working: Gamma) -> Result<Drawing, Fault> {
    if bytes.is_empty() {
        return Err(Fault("it is empty".into()));
    }
    if bytes.starts_with(&[0x1f, 0x8b]) {
        return Err(Fault("it is compressed: save it as plain SVG".into()));
    }
    if image::guess_format(bytes).is_ok_and(|format| format != image::ImageFormat::Pnm) {
        return Err(Fault("it is an image: write `image` before its name".into()));
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.trim_start().starts_with('<') { svg(&text, working) } else { dmac(&text) }
}
