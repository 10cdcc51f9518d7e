//! What the panes and the tools both draw with.

pub mod amount;
pub mod canvas;
pub mod colour_picker;
pub mod controls;
pub mod icons;
pub mod numbers;
pub mod theme;
pub mod time_field;
