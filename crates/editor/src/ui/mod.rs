//! Drawing, and turning the pointer into calls on the session.

mod assistant;
mod completion;
mod curves;
pub mod diagnostics;
pub mod dialogs;
mod easing;
pub mod export;
pub mod files;
mod find;
mod gizmo;
mod guides;
mod inspector;
mod key_values;
mod markers;
mod marquee;
pub mod menus;
mod object_menus;
mod outliner;
mod ruler;
mod source;
pub mod tasks;
mod timeline;
mod transport;
mod viewport;
pub mod welcome;
pub mod workspace;
