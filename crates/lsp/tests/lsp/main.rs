//! The analysis on scenes in a scratch folder, and the server through its protocol.

#![cfg(test)]

mod completion;
mod desk;
mod faults;
mod half_typed;
mod hover;
mod navigation;
mod protocol;
mod structure;
