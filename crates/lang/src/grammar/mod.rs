//! The readers of blocks and of kinora's own words.

pub mod blocks;
pub mod cels;
pub mod function;
pub mod paths;
pub mod rigs;
pub mod surfaces;
pub mod words;
