//! Drawing, and turning the pointer into calls on the session.

pub mod canvas;
mod curves;
mod diagnostics;
pub mod dialogs;
mod easing;
pub mod export;
pub mod files;
mod gizmo;
mod icons;
mod inspector;
mod markers;
pub mod menus;
mod outliner;
mod ruler;
mod source;
pub mod theme;
mod timeline;
mod transport;
mod viewport;
pub mod welcome;
pub mod widgets;
pub mod workspace;
