//! What can be said about a scene while it is being typed.
//!
//! A [`Workspace`] holds the files. It gives a [`Project`], which is one scene with its includes, and that answers at once
//! from the syntax trees and the table of words. Only the [`Checker`] evaluates, on a thread of its own, and its
//! [`Report`]s add the faults and the values of names.

mod checker;
mod colours;
mod completion;
mod expectation;
mod faults;
mod file;
mod file_names;
mod folding;
mod hover;
mod lines;
mod names;
mod outline;
mod project;
mod references;
mod scenes;
mod semantic;
mod signature;
mod sort;
mod term;
mod workspace;

pub use checker::{Checker, Report};
pub use colours::Swatch;
pub use completion::{Completion, Completions};
pub use faults::Fault;
pub use file::{File, Place};
pub use folding::Fold;
pub use hover::Hover;
pub use lines::{Lines, Position};
pub use outline::Symbol;
pub use project::Project;
pub use references::Reference;
pub use signature::Signature;
pub use workspace::Workspace;

/// What a word or a name is, which decides its icon and its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A `#` and its word.
    Directive,
    /// A word that opens a block.
    Block,
    /// Any other word that a block takes, or an effect's parameter.
    Property,
    /// One of a few words that a value may be, or an easing.
    Choice,
    /// A built-in function.
    Function,
    /// A built-in value.
    Constant,
    /// A declared name.
    Variable,
    /// A parameter of a macro or a function.
    Parameter,
    /// A macro's name.
    Macro,
    /// A shot.
    Shot,
    /// A file's name.
    File,
    /// A folder's name.
    Folder,
}
