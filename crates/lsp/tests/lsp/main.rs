//! The analysis on scenes in a scratch folder, and the server through its protocol.

#![cfg(test)]

mod completion;
mod faults;
mod half_typed;
mod hover;
mod navigation;
mod protocol;
mod sandbox;
mod structure;
