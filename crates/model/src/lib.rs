//! 3D models from OBJ, STL, PLY and glTF files.
//!
//! [`Model::read`] turns a file into a tree of nodes with meshes and materials. Those formats are right-handed, so z is
//! reversed as they are read. [`Model::assemble`] picks parts and poses them, and [`Assembly::textured_body`] gives them
//! their textures. This crate opens no file itself: it asks a [`Folder`].

#![deny(missing_docs)]

mod animation;
mod assembly;
mod error;
mod folder;
mod geometry;
mod gltf;
mod look;
mod material;
mod model;
mod obj;
mod ply;
mod polygons;
mod skeleton;
mod skinning;
mod stl;
mod text;

pub use animation::Animation;
pub use assembly::{Assembly, Piece};
pub use error::ModelError;
pub use folder::Folder;
pub use geometry::{Mesh, Swatch};
pub use look::{Look, Looks};
pub use material::{Component, Material, Picture};
pub use model::{EXTENSIONS, Model, Options};
