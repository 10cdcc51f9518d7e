//! The field crate through its public face. Tables hold values measured from POV-Ray 3.7.
#![allow(clippy::unwrap_used, reason = "a panic is how a test fails")]

mod images;
mod noise;
mod patterns;
