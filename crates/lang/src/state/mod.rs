//! The interpreter's state, in three parts by how long each lasts: [`Job`], [`FrameState`] and [`Cursor`].
//!
//! Nothing here reads the next token, since that can run any directive.

pub mod assets;
mod cursor;
pub mod frame;
mod job;
mod monitor;
pub mod reuse;
pub mod scene;
pub mod shots;
pub mod textures;
pub mod warnings;

pub use cursor::{Call, Cursor, Loop, LoopKind, Position};
pub use frame::FrameState;
pub use job::Job;
