//! What the panes ask the application to do.

use crate::commands::Command;
use crate::examples::Example;
use crate::session::additions::Media;
use crate::store::Recovery;
use std::path::PathBuf;

/// Where the user wants to go from the open scene.
#[derive(Clone)]
pub enum Destination {
    Welcome,
    New,
    Example(Example),
    File(PathBuf),
    Recovery(Recovery),
    Quit,
}

/// What a control or a key asks for. The application carries it out after drawing.
pub enum Action {
    Do(Command),
    Go(Destination),
    Forget(Recovery),
    /// Asks for a file to add to the scene.
    PickMedia(Media),
    AddMedia(PathBuf),
    /// Asks for the rays at a place in the camera's view, which runs from 0 at the top left to 1.
    ListRays([f32; 2]),
}
