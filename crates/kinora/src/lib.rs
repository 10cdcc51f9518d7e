//! An animation studio for POV-Ray scenes.
//!
//! An [`Engine`] holds a scene, and runs jobs on it:
//!
//! ```
//! use kinora::{Engine, Job, Options, Output, Setup};
//!
//! let folder = tempfile::tempdir()?;
//! let scene = folder.path().join("ball.pov");
//! let text = "// ANIMATION 400
//!     light_source { <5, 5, -5> rgb 1 }
//!     sphere { <From (0, -1) To (1, 1), 0, 4>, 1 pigment { rgb <1, 0, 0> } }";
//! std::fs::write(&scene, text)?;
//!
//! let mut engine = Engine::new(&scene, Setup::default(), Options::new(64, 48))?;
//! let job = Job::new(engine.timeline()?, Output::at(&folder.path().join("ball.gif"), true)?);
//! assert_eq!(engine.run(&job, &|_event| {})?.rendered, 10);
//! assert_eq!(engine.run(&job, &|_event| {})?.reused, 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each step is a crate that can be used alone: [`lang`] turns text into a [`scene`], [`render`] turns that into
//! pixels, and [`film`] does so over time.

pub use kinora_base as base;
pub use kinora_film as film;
pub use kinora_lang as lang;
pub use kinora_render as render;
pub use kinora_scene as scene;

pub use kinora_film::{Engine, Error, Event, Job, Output, Result, Timeline};
pub use kinora_lang::Setup;
pub use kinora_render::{Antialias, Options};
