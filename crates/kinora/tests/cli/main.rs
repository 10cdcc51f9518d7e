//! The program as people and other programs run it.

#![cfg(test)]

mod commands;
mod desk;
mod documents;
mod drawings;
mod effects;
mod everyday_mistakes;
mod export;
#[cfg(unix)]
mod farm;
mod library;
#[cfg(unix)]
mod limits;
mod movies;
mod newer;
mod povray;
mod reuse;
#[cfg(unix)]
mod safety;
mod starting;
mod surfaces;
mod threads;
