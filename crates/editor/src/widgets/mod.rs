//! What the panes and the tools both draw with.

pub mod canvas;
pub mod controls;
pub mod icons;
pub mod theme;
pub mod time_field;
