//! The window: key any object of a scene on a timeline, and watch it play.
//!
//! The file is the document. A [`Session`] holds its text, the selection and the playhead, and every action is a small
//! edit to that text. A [`Preview`] evaluates and renders on a thread of its own.
//!
//! Imports run one way: `app`, then the panes of `ui`, the `tools`, the `widgets`, `session`, `preview` and `document`.

#![deny(missing_docs)]

mod action;
mod app;
mod background;
mod commands;
pub mod document;
mod examples;
mod export;
mod file_kinds;
mod memo;
pub mod preview;
mod relocation;
mod remarks;
mod rounding;
pub mod session;
mod store;
pub mod studio;
mod thumbnails;
mod tools;
mod ui;
pub mod viewpoint;
mod watch;
mod widgets;

pub use app::{App, Opened, Settings};
pub use eframe::egui;
pub use preview::Preview;
pub use session::Session;

use eframe::egui::ViewportBuilder;
use std::path::Path;

/// Opens the window, and returns once it is closed. macOS allows this only on the main thread.
pub fn run(scene: Option<&Path>, settings: Settings) -> Result<(), String> {
    let opened = scene.map(|path| Opened::file(path, &settings.setup)).transpose()?;
    let viewport = ViewportBuilder::default()
        .with_app_id("kinora")
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native(
        "kinora",
        options,
        Box::new(|made| Ok(Box::new(App::new(&made.egui_ctx, settings, opened).audible()))),
    )
    .map_err(|error| match error {
        eframe::Error::WinitEventLoop(_) => "there is no display to open the editor's window on".into(),
        other => format!("cannot open the editor's window: {other}"),
    })
}
