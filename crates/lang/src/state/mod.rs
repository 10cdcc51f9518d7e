//! The interpreter's state, in three parts by how long each lasts: a [job](job), a [frame](frame) and a [cursor](cursor).
//!
//! Nothing here reads the next token, since that can run any directive.

pub mod assets;
pub mod cursor;
pub mod frame;
pub mod job;
pub mod reuse;
pub mod scene;
pub mod textures;
pub mod warnings;
