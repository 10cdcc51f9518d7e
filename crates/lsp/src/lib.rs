//! Help with writing scenes, for code editors and for kinora's own.
//!
//! The [`analysis`] speaks in byte offsets and knows nothing of the protocol. The [`server`] offers it over the Language
//! Server Protocol.
//!
//! ```
//! use kinora_lsp::analysis::Workspace;
//!
//! let (path, text) = ("scene.pov".as_ref(), "#include \"colors.inc\"\nsphere { 0, 1 pigment { Cornfl");
//! let mut workspace = Workspace::new(Default::default());
//! workspace.open(path, text.into());
//! let completions = workspace.project(path).unwrap().completions(text.len());
//! assert_eq!(completions.items[0].label, "CornflowerBlue");
//! ```

#![deny(missing_docs)]

pub mod analysis;
pub mod server;
