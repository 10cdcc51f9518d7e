//! Small edits to a scene's text that keep every other byte.
//!
//! A method that returns `None` has found the text written in a way that does not allow the edit.

mod camera;
mod cues;
mod effect;
mod following;
mod header;
mod keyframes;
mod keys;
mod layout;
mod objects;
mod outline;
mod pivot;
mod properties;
mod retime;
mod rig;
mod shots;
mod surface;
mod transform;

pub use cues::{new_marker, new_sound};
pub use effect::new_effect;
pub use following::{CENTRE_SUFFIX, Reordering};
pub use header::KEY_MACROS;
pub use keyframes::CopiedKeyframe;
pub use keys::Playhead;
pub use outline::new_outline;
pub use properties::is_one_value;
pub use retime::{Retimed, Retiming};
pub use rig::Limb;
pub use shots::{Cut, new_shot};
pub use transform::{Pivot, TransformDelta};

use std::ops::Range;

/// Numbers are written to the nearest multiple of one over this.
const WRITTEN_PRECISION: f64 = 1e6;
/// Places that come from the pointer or from bounds are rounded likewise, since their further digits mean nothing.
const POSITION_PRECISION: f64 = 1e4;

/// What to put in place of some bytes of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The bytes that go.
    pub range: Range<usize>,
    /// The text that takes their place.
    pub text: String,
}

impl Edit {
    /// Makes an edit that replaces some bytes.
    pub fn replace(range: Range<usize>, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    /// Makes an edit that inserts text before a byte.
    pub fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    /// Makes the one edit that turns `old` into `new`, with their common start and end left out.
    pub fn between(old: &str, new: &str) -> Self {
        let start = old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
        let shared = old[start..].bytes().rev().zip(new[start..].bytes().rev()).take_while(|(a, b)| a == b).count();
        let end = old.ceil_char_boundary(old.len() - shared);
        Self::replace(start..end, &new[start..new.len() - (old.len() - end)])
    }
}

/// Applies edits to a text. Insertions at one place keep their order, and an edit that overlaps an earlier one is dropped.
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

/// Writes a float, or a vector in angle brackets, to six decimals at most.
pub fn format_numbers(numbers: &[f64]) -> String {
    // Adding 0 turns -0 into 0.
    let one = |number: &f64| ((number * WRITTEN_PRECISION).round() / WRITTEN_PRECISION + 0.0).to_string();
    match numbers {
        [number] => one(number),
        _ => format!("<{}>", numbers.iter().map(one).collect::<Vec<_>>().join(", ")),
    }
}
