//! Images that POV-Ray cannot read, or reads otherwise.

use kinora_field::{Decoding, ImageFormat};

/// Whether POV-Ray reads a file as kinora does, when it takes it to be in the format `named`.
pub fn is_plain(_bytes: &[u8], _named: ImageFormat) -> bool {
    true
}

/// The error completes "POV-Ray does not accept this image, and".
pub fn as_png(_bytes: &[u8], _named: ImageFormat, _decoding: Decoding) -> Result<Vec<u8>, String> {
    Err("it cannot be converted: save it as PNG".into())
}
