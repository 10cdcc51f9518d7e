//! The program as people and other programs run it.

#![cfg(test)]

mod combined;
mod data;
mod documents;
mod drawings;
mod effects;
mod estimates;
mod everyday_mistakes;
mod export;
#[cfg(feature = "editor")]
mod export_dialog;
mod export_files;
mod export_images;
mod export_language;
mod export_shots;
mod export_tracks;
mod exported_film;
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
mod povray;
mod render;
mod reuse;
#[cfg(unix)]
mod safety;
mod sandbox;
mod seconds;
mod shot_edits;
mod shots;
mod sound;
mod starting;
mod state;
mod surfaces;
mod threads;
mod version_3_8;
#[path = "../../../sound/tests/sound/wav.rs"]
mod wav;
