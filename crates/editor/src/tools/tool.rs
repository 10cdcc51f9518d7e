//! What a tool can do.

use crate::session::Session;
use crate::widgets::canvas::Canvas;
use eframe::egui::{Pos2, Ui};

/// A tool looks at [`Session::selected_block`] to see whether the selection is its business. It changes text with
/// [`Session::drag`] or [`Session::edit`], and all that it does while the pointer is down is one step of undo.
pub trait Tool {
    /// Blocks with these keywords get rows in the outliner, so that they can be selected though they are no objects.
    fn keywords(&self) -> &'static [&'static str] {
        &[]
    }

    /// Draws over the picture. Returning true hides the gizmo.
    fn overlay(&mut self, _ui: &mut Ui, _canvas: &Canvas, _session: &mut Session) -> bool {
        false
    }

    /// Is offered a click on the picture before the objects are, and returns whether it took it.
    fn click(&mut self, _at: Pos2, _canvas: &Canvas, _session: &mut Session) -> bool {
        false
    }

    /// Adds to the inspector, below the selection's keys.
    fn inspector(&mut self, _ui: &mut Ui, _session: &mut Session) {}

    /// Adds to the Add menu.
    fn add_menu(&mut self, _ui: &mut Ui, _session: &mut Session) {}
}
