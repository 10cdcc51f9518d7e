//! The program as people and other programs run it.

#![cfg(test)]

mod commands;
mod desk;
mod documents;
mod drawings;
mod effects;
mod everyday_mistakes;
mod export;
mod export_files;
mod export_language;
#[cfg(unix)]
mod farm;
#[cfg(unix)]
mod files;
mod inspection;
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
mod state;
mod surfaces;
mod threads;
