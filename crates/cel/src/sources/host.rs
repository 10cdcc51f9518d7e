//! What text and SVG files need from outside themselves.

use super::{Catalogue, FontBytes};
use std::path::Path;
use std::sync::Arc;

/// Gives a source its fonts and linked files, and hears what it could not draw. All files are read through it, so that
/// it can tell what a drawing depends on.
pub trait Host: Send {
    /// The fonts that may be used besides the built-in ones. It is asked only when those do not suffice.
    fn installed_fonts(&mut self) -> Arc<Catalogue>;
    /// Reads a file of that catalogue.
    fn font_file(&mut self, path: &Path) -> Option<FontBytes>;
    /// Reads a file by its path from the drawing's own folder, which has no `..`.
    fn linked_file(&mut self, reference: &str) -> Option<Vec<u8>>;
    /// Hears of something that is not drawn as its author saw it.
    fn warn(&mut self, message: String);
}

/// The host of a drawing outside any scene. It follows no links.
#[derive(Default)]
pub struct Standalone {
    /// The installed fonts, which by default are none.
    pub fonts: Arc<Catalogue>,
    /// The warnings so far.
    pub warnings: Vec<String>,
}

impl Host for Standalone {
    fn installed_fonts(&mut self) -> Arc<Catalogue> {
        self.fonts.clone()
    }

    fn font_file(&mut self, path: &Path) -> Option<FontBytes> {
        Some(Arc::new(std::fs::read(path).ok()?))
    }

    fn linked_file(&mut self, _: &str) -> Option<Vec<u8>> {
        None
    }

    fn warn(&mut self, message: String) {
        self.warnings.push(message);
    }
}
