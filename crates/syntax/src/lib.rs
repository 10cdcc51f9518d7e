//! The scene language as text: what can be known about a file without evaluating it.
//!
//! - The [`scanner`] is the lexical grammar, which the evaluator shares.
//! - A [`SyntaxTree`] holds every byte of one file, whatever that is. Its methods give typed views of blocks, items,
//!   declarations, key tracks and effects, and an index of [`Names`].
//! - The [`schema`] is the table of the words that each block takes.
//! - Other methods of the tree return [`Edit`]s, which keep the file's layout, and [`apply`] makes the new text.
//!
//! Tokens and blocks are referred to by their indices in the tree, and places in the text by byte offsets.
//!
//! ```
//! use kinora_syntax::{Edit, SyntaxTree, apply};
//!
//! let tree = SyntaxTree::new("sphere { 0, 1 hollow } // A ball.".into());
//! let items = tree.items(0);
//! assert_eq!(Vec::from_iter(items.iter().map(|item| item.name())), ["centre", "radius", "hollow"]);
//!
//! let radius = tree.bytes_of(items[1].tokens.clone());
//! assert_eq!(apply(tree.text(), vec![Edit::replace(radius, "2")]), "sphere { 0, 2 hollow } // A ball.");
//! ```

#![deny(missing_docs)]

mod clock_line;
mod directive;
mod edit;
mod encoding;
pub mod fx;
pub mod header;
pub mod keyword;
pub mod scanner;
pub mod schema;
mod strings;
mod tree;
mod views;

pub use clock_line::ClockLine;
pub use directive::Directive;
pub use edit::*;
pub use encoding::Encoding;
pub use keyword::Keyword;
pub use strings::{quote, unescape};
pub use tree::{Block, Construct, SyntaxTree, TokenKind};
pub use views::*;
