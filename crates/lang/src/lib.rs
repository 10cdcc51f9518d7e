//! POV-Ray's scene language: text in, scenes out.
//!
//! An [`Evaluator`] turns each file into tokens once, and runs them for every frame. It builds no syntax tree:
//! directives and macros act while the next token is fetched, so the parser is the interpreter.
//!
//! The modules are layers, and each imports only from those that come before it here.
//!
//! | Layer | Its job |
//! |---|---|
//! | `diagnostic`, `setup`, `numeric` | Errors, what a job asks for, and floats and vectors. |
//! | `source` | Text to tokens, and the way back from a token to its place. |
//! | `files` | Finding, reading and saving files. |
//! | `values` | Values, variables and arithmetic. |
//! | `analysis` | What is worked out from tokens without running them. |
//! | `output` | What a frame gives. |
//! | `state` | The interpreter's state: the job's, the frame's and the cursor's. |
//! | `vm` | The interpreter: the token stream, directives and expressions. |
//! | `grammar` | The readers of blocks. `vm` reaches them only through its `Grammar` trait. |
//! | `shot_list` | The evaluation that lists a film's shots. |
//! | `inspection` | The evaluation that finds a scene's faults and the values of its names, for editors. |
//! | `evaluator` | The crate's entry point. |

#![deny(missing_docs)]

mod analysis;
mod diagnostic;
mod evaluator;
mod files;
mod grammar;
mod inspection;
mod numeric;
mod output;
mod setup;
mod shot_list;
mod source;
mod state;
mod values;
mod vm;

pub use diagnostic::spelling::did_you_mean;
pub use diagnostic::{Diagnostic, DiagnosticKind, Location, Result, Severity, Style};
pub use evaluator::Evaluator;
pub use files::identity::{FileId, FileVersion, digest_stream, has_extension, is_same_file, open_regular, resolved};
pub use files::includes::{
    embedded as embedded_include, embedded_names as embedded_includes, is_standard as is_standard_include,
};
pub use files::save::{back_up, is_written_by_scene, name_hazard, save_scene_text};
pub use files::search_path::SearchPath;
pub use files::{FileRead, PACK_MARK, Reliance};
pub use inspection::Inspection;
pub use kinora_syntax::ClockLine;
pub use numeric::format::leading_number;
pub use output::{Cue, CueKind, Cues, Frame, Posed, Provenance, Shot, Transition, TransitionKind, recording};
pub use setup::standard::{StandardFile, standard_files, user_include_folder};
pub use setup::{Clock, ClockKind, DECLARATIONS, Limits, Message, Setup, ShotClock, Unsaved};
pub use source::animation::Animation;
pub use values::Summary;
