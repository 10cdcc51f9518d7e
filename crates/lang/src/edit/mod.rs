//! Small edits to a scene's text that keep every other byte.
//!
//! A [`Script`] is one file's tokens, blocks and key tracks, found without evaluating anything. Its methods return
//! [`Edit`]s, and [`apply`] makes the new text.

mod encoding;
mod header;
mod keys;
mod layout;
mod script;
mod track;
mod transform;

pub use encoding::Encoding;
pub use header::KEY_MACROS;
pub use keys::Key;
pub use script::{Block, Class, Field, Script};
pub use track::{Stop, Track};
pub use transform::{Change, Kind, Pivot};

use std::ops::Range;

/// What to put in place of some bytes of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    /// The one edit that turns `old` into `new`, with their common start and end left out.
    pub fn between(old: &str, new: &str) -> Self {
        let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
        let shared = old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(|(a, b)| a == b).count();
        let end = old.ceil_char_boundary(old.len() - shared);
        Self::replace(start..end, &new[start..new.len() - (old.len() - end)])
    }
}

/// Insertions at one place keep their order. An edit that overlaps an earlier one is left out.
pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in &edits {
        if let Some(kept) = text.get(copied..edit.range.start) {
            result.extend([kept, &edit.text]);
            copied = edit.range.end;
        }
    }
    result + &text[copied..]
}

/// A float, or a vector in angle brackets, to six decimals at most.
pub fn spell(numbers: &[f64]) -> String {
    let one = |number: &f64| ((number * 1e6).round() / 1e6 + 0.0).to_string();
    match numbers {
        [number] => one(number),
        _ => format!("<{}>", numbers.iter().map(one).collect::<Vec<_>>().join(", ")),
    }
}
