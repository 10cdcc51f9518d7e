//! A value in a few words, for an editor to show.

use super::{Step, Value};
use kinora_base::digits::needs_exponent;
use kinora_syntax::{format_numbers, quote};
use std::sync::Arc;

const MAX_ELEMENTS: usize = 6;
const MAX_TEXT_BYTES: usize = 200;
const MAX_KEYS: usize = 1000;

/// What a name stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    /// The kind of value, such as "a float" or "an object".
    pub kind: &'static str,
    /// A number, vector, colour, string or array as a scene would write it, cut short if it is long.
    pub text: Option<String>,
    /// A dictionary's keys, in alphabetical order.
    pub keys: Vec<Arc<str>>,
}

impl Value {
    pub fn summary(&self) -> Summary {
        let mut keys = Vec::new();
        if let Self::Dictionary(dictionary) = self {
            keys.extend(dictionary.keys().take(MAX_KEYS).cloned());
            keys.sort();
        }
        Summary { kind: self.kind(), text: self.plain_text().or_else(|| self.array_text()), keys }
    }

    fn plain_text(&self) -> Option<String> {
        Some(match self {
            Self::Text(text) if text.len() > MAX_TEXT_BYTES => {
                quote(&format!("{}…", &text[..text.floor_char_boundary(MAX_TEXT_BYTES)]))
            }
            Self::Text(text) => quote(text),
            Self::Colour(colour) => {
                let (word, size) = if colour.is_opaque() { ("rgb", 3) } else { ("rgbft", 5) };
                format!("{word} {}", format_numbers(&colour.to_array().map(f64::from)[..size]))
            }
            // Six decimals would show a small number as 0, and a large one in hundreds of digits.
            Self::Float(value) if value.is_normal() && needs_exponent(*value) => format!("{value:e}"),
            _ => self.numeric().map(|numeric| format_numbers(&numeric.parts[..numeric.size]))?,
        })
    }

    fn array_text(&self) -> Option<String> {
        let Self::Array(array) = self else { return None };
        let sizes: String = (0..array.dimensions.max(1)).map(|index| format!("[{}]", array.size(index))).collect();
        let shown = if array.dimensions > 1 { 0 } else { array.size(0).min(MAX_ELEMENTS) };
        let first = Vec::from_iter((0..shown).map_while(|index| self.element(&[Step::Index(index)]).plain_text()));
        let more = if first.len() < array.size(0) { ", …" } else { "" };
        let elements = if first.is_empty() { String::new() } else { format!(" {{ {}{more} }}", first.join(", ")) };
        Some(format!("array{sizes}{elements}"))
    }
}
