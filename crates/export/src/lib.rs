//! Exports a film for other programs: as a folder for POV-Ray, as SVG, as OBJ meshes, or its sound as WAV.
//!
//! Every export is written whole or not at all, and replaces only files that an earlier export wrote and nobody has
//! changed since.

#![deny(missing_docs)]

mod destination;
mod obj;
mod povray;
mod svg;
mod wav;

pub use obj::{ObjExport, to_obj};
pub use povray::to_povray;
pub use svg::to_svg;
pub use wav::to_wav;
