//! The program as people and other programs run it.

#![cfg(test)]

mod combined;
mod commands;
mod data;
mod desk;
mod documents;
mod drawings;
mod effects;
mod everyday_mistakes;
mod export;
#[cfg(feature = "editor")]
mod export_dialog;
mod export_files;
mod export_language;
mod export_shots;
#[cfg(unix)]
mod farm;
#[cfg(unix)]
mod files;
mod fonts;
mod includes;
mod ini_files;
mod inspection;
mod language_server;
mod library;
#[cfg(unix)]
mod limits;
#[path = "../../../model/tests/models/samples.rs"]
mod model_samples;
mod models;
mod movies;
mod newer;
mod povray;
mod reuse;
mod revision;
#[cfg(unix)]
mod safety;
mod seconds;
mod shots;
mod sound;
mod starting;
mod state;
mod surfaces;
mod threads;
