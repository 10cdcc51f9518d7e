//! The encoding of text that does not state one.

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// Returns UTF-8 if the bytes are that, and otherwise the code page in which programs on Windows mostly save. It has a
/// letter for each byte, so names in any other code page stay distinct too.
pub fn likely_encoding(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }
}
