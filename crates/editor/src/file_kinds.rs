//! The extensions that tell files apart.

/// The extensions of files in the scene language.
pub const SOURCES: &[&str] = &["pov", "inc", "mcr"];
