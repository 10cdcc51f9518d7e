//! The names of colours and of colour maps.

use crate::array::value_error;
use color::Srgb;
use kinora::data::Colormap;
use pyo3::prelude::*;

/// Returns the sRGB and alpha of a colour as CSS writes it.
#[pyfunction]
pub fn parse_color(text: &str) -> Option<[f32; 4]> {
    color::parse_color(text).ok().map(|colour| colour.to_alpha_color::<Srgb>().components)
}

/// Refuses a name that no colour map has.
#[pyfunction]
pub fn check_colormap(name: &str) -> PyResult<()> {
    Colormap::named(name).map(drop).map_err(value_error)
}
