//! What the evaluation of a frame gives.

pub mod recording;
