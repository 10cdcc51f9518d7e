//! Arrays of numbers from NumPy's files, tables and memory, and colour maps.
//!
//! An [`Array`] only describes where its numbers lie. Choosing columns or a step of it reads nothing, so an array may be
//! larger than memory.
//!
//! ```
//! use kinora_data::Array;
//!
//! // Two steps of one point.
//! let path = Array::new(&[2, 1, 3], vec![0.0_f32, 0.0, 0.0, 4.0, 2.0, 0.0])?;
//! assert_eq!(path.at_step(0.25, &[])?.to_f64s()?, [1.0, 0.5, 0.0]);
//! # Ok::<(), kinora_data::DataError>(())
//! ```

#![deny(missing_docs)]

mod array;
mod colormap;
mod dtype;
mod encoding;
mod error;
mod file;
mod geometry;
mod inflate;
mod numpy;
mod read;
mod source;
mod table;
mod view;

pub use array::Array;
pub use colormap::Colormap;
pub use dtype::Element;
pub use encoding::likely_encoding;
pub use error::DataError;
pub use file::{EXTENSIONS, Input, Selection, open};
pub use geometry::smooth_normals;
pub use numpy::write_npz;
