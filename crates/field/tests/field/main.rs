//! The field crate through its public face. Tables hold values measured from POV-Ray 3.7.

mod batches;
mod images;
mod noise;
