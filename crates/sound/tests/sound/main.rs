//! Sound files of every kind, and their mix.

#![allow(clippy::unwrap_used)]

mod encoded;
mod files;
mod mixing;
mod reading;
