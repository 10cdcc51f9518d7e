//! POV-Ray's options, from INI files and its command line, and the job that they describe.
//!
//! ```
//! use kinora_film::ini::Reader;
//!
//! let mut reader = Reader::default();
//! reader.read_text("Width=320 ; a comment\n+KFF24", std::path::Path::new("film.ini").into(), None)?;
//! let (settings, limits) = (reader.settings, kinora_lang::Limits::default());
//! assert_eq!(settings.options(&limits)?.width, 320);
//! assert_eq!(settings.job("film.pov".as_ref(), &limits)?.frames.len(), 24);
//! # Ok::<(), kinora_film::Error>(())
//! ```

mod job;
mod keys;
mod reader;
mod scene_file;
mod scene_time;
mod settings;

pub use reader::Reader;
pub use scene_file::IniFilm;
pub use settings::{Setting, Settings, Source};
