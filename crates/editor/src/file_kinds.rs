//! Telling files apart by their extensions.

use std::path::Path;

/// The extensions of files in the scene language.
pub const SOURCES: &[&str] = &["pov", "inc", "mcr"];

/// Whether a file has one of these extensions, in capitals or not.
pub fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    path.as_ref().extension().is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}
