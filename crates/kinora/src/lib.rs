//! An animation studio for POV-Ray scenes.
//!
//! Load a scene, evaluate a frame, render it, and encode the whole film:
//!
//! ```
//! use kinora::lang::Evaluator;
//! use kinora::render::{Renderer, Watch};
//! use kinora::{Engine, Job, Options, Output, Setup};
//! # let folder = tempfile::tempdir()?;
//! # let (path, movie) = (folder.path().join("ball.pov"), folder.path().join("ball.gif"));
//! # std::fs::write(&path, "// ANIMATION 400\nbackground { rgb clock } sphere { <From (0, -1) To (1, 1), 0, 4>, 1 }")?;
//!
//! // An engine holds a scene, and its timeline says what the clock is in each frame.
//! let (options, setup) = (Options::new(64, 48), Setup { image_size: [64, 48], ..Setup::default() });
//! let mut engine = Engine::new(&path, setup.clone(), options.clone())?;
//! let timeline = engine.timeline()?;
//!
//! // One frame, as data and then as pixels.
//! let frame = Evaluator::new(&path, setup).evaluate(&timeline.clock(10, 0.0))?;
//! let picture = Renderer::default().render(&frame.scene, &options, &Watch::default())?;
//! assert_eq!(picture.pixels[0], [1.0; 4]);
//!
//! // All frames, into a movie. A second run finds them on disk.
//! let job = Job::new(timeline, Output::at(&movie, true)?);
//! assert_eq!(engine.run(&job, &|_event| {})?.rendered, 10);
//! assert_eq!(engine.run(&job, &|_event| {})?.reused, 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each step is a crate that can be used alone: [`lang`] turns text into a [`scene`], [`render`] turns that into
//! pixels, and [`film`] does so over time. The [`allocator`] is the program's, and can halve a film's time.
//!
//! Every type that these crates take or give can be named through this one. Work runs on kinora's own [`threads`], or in
//! the rayon pool from which it is called; rayon's global pool is left alone.

#![deny(missing_docs)]

pub mod allocator;
pub mod cli;

pub use kinora_base as base;
pub use kinora_cel as cel;
pub use kinora_data as data;
pub use kinora_export as export;
pub use kinora_field as field;
pub use kinora_film as film;
pub use kinora_image as image;
pub use kinora_kernel as kernel;
pub use kinora_lang as lang;
pub use kinora_model as model;
pub use kinora_motion as motion;
pub use kinora_render as render;
pub use kinora_scene as scene;
pub use kinora_shape as shape;
pub use kinora_sound as sound;
pub use kinora_surface as surface;
pub use kinora_syntax as syntax;

// Types of these crates appear in those above.
pub use {fearless_simd, glam, rayon, smallvec};

pub use kinora_film::{Engine, Error, Event, Job, Output, Result, Timeline, Timing};
pub use kinora_lang::Setup;
pub use kinora_render::{Antialias, Options, Picture};
pub use kinora_scene::threads;
