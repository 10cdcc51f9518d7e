//! The program as people and other programs run it.

#![cfg(test)]

mod commands;
mod desk;
mod documents;
mod everyday_mistakes;
mod export;
mod movies;
mod povray;
mod reuse;
#[cfg(unix)]
mod safety;
mod starting;
