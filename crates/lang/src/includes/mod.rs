//! Our own versions of the standard include files.

/// The text of the embedded include file of this (lower-case) name.
pub fn embedded(_name: &str) -> Option<&'static str> {
    None
}
