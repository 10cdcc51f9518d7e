//! The tree, its views and its edits, through the crate's public interface.

mod edits;
mod effects;
mod lossless;
mod objects;
mod properties;
mod time;
mod views;

use kinora_syntax::{Edit, Playhead, SyntaxTree, apply};

fn parse(text: &str) -> SyntaxTree {
    SyntaxTree::new(text.into())
}

fn edited(text: &str, make: impl FnOnce(&SyntaxTree) -> Vec<Edit>) -> String {
    apply(text, make(&parse(text)))
}

fn playhead(clock: f64, auto_key: bool) -> Playhead {
    Playhead { clock, tolerance: 0.01, auto_key, ..Playhead::default() }
}
