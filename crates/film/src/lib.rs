//! A job over time: frames, resume, estimates, encoders and the farm.
//!
//! An [`Engine`] holds one scene and runs [`Job`]s on it. A job picks frames of a [`Timeline`] and names an
//! [`Output`].

#![deny(missing_docs)]

mod disk;
pub mod drawings;
mod engine;
mod error;
mod estimate;
pub mod farm;
pub mod includes;
pub mod ini;
mod job;
mod movie;
mod output;
mod pixel;
mod replay_rules;
mod soundtrack;
mod still;
mod sync;
mod timeline;
mod transition;
pub mod units;
mod watched;

pub use disk::{Freshness, Names, clear_cache, is_same_file};
pub use engine::{Engine, overwrites};
pub use error::{Error, Result};
pub use estimate::{Breakdown, Estimate, Sampling};
pub use farm::FolderSummary;
pub use job::{Event, Job, Observer, Shutter, Summary, check_picture_size};
pub use kinora_scene::threads::{STACK_BYTES, start_threads};
pub use movie::{Movie, MovieKind};
pub use output::{Output, StampStorage, Target};
pub use replay_rules::ReplayRules;
pub use soundtrack::{Marker, Sound, Soundtrack};
pub use still::{Dither, Encoder, Format, ImageKind, Quantiser, Raster};
pub use sync::locked;
pub use timeline::{PlacedShot, Timeline, Timing, six_digits};
pub use transition::Blend;
pub use watched::WatchedFiles;
