//! From a file's bytes to text and back, without loss.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use kinora_data::likely_encoding;

/// The character encoding of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// The encoding of most files.
    pub const UTF_8: Self = Self(UTF_8);

    /// Decodes a file, keeping any byte-order mark. What is not Unicode is read as Windows-1252, which loses no byte.
    pub fn decode(bytes: &[u8]) -> (String, Self) {
        let marked = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let marked = marked.filter(|it| it.decode_without_bom_handling_and_without_replacement(bytes).is_some());
        let encoding = marked.unwrap_or_else(|| likely_encoding(bytes));
        (encoding.decode_without_bom_handling(bytes).0.into_owned(), Self(encoding))
    }

    /// Encodes a text, or returns `None` if it has a character that this encoding lacks.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        if self.0 == UTF_16LE || self.0 == UTF_16BE {
            let order = if self.0 == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Some(text.encode_utf16().flat_map(order).collect());
        }
        let (bytes, _, has_gaps) = self.0.encode(text);
        (!has_gaps).then(|| bytes.into_owned())
    }

    /// Returns the encoding's standard name, for messages.
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}
