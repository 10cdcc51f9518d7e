//! The field crate through its public interface. Tables hold values measured from POV-Ray 3.7.
#![cfg(test)]

mod images;
mod noise;
mod patterns;
