//! POV-Ray's scene language: text in, scenes out.
//!
//! An [`Evaluator`] turns each file into tokens once, and runs them for every frame. It builds no syntax tree:
//! directives and macros act while the next token is fetched, so the parser is the interpreter.

mod animation;
mod blocks;
mod cels;
mod container;
mod dependence;
mod diagnostic;
mod evaluator;
mod files;
mod format;
mod function;
mod fx;
mod includes;
mod lexer;
mod library;
mod memory;
mod numerals;
mod numeric;
mod offsets;
mod origins;
mod parser;
mod paths;
pub mod recording;
mod rigs;
mod setup;
mod spelling;
mod surfaces;
mod text;
mod token;
mod value;
mod words;

use kinora_syntax::keyword;

pub use animation::Animation;
pub use diagnostic::{Diagnostic, Location, Result, Severity, Style};
pub use evaluator::{DECLARATIONS, Evaluator, FileRead, Frame, Provenance};
pub use files::identity::{FileId, FileVersion, digest_stream, is_same_file, open_regular, resolved};
pub use files::save::{back_up, is_written_by_scene, name_hazard, save_scene_text};
pub use files::{PACK_MARK, Reliance};
pub use format::leading_number;
pub use includes::is_standard as is_standard_include;
pub use rigs::Posed;
pub use setup::{Clock, Limits, Message, Setup, Unsaved};
pub use spelling::did_you_mean;
