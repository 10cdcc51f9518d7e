//! `kinora._kinora`, the private extension module under the Python package in `python/kinora`.
//!
//! It takes the arguments of `kinora render`, scene text and buffers. The names that users see are all in the package,
//! and `_kinora.pyi` there has the types of this module.

#![cfg(feature = "module")]

mod array;
mod bonds;
mod colours;
mod errors;
mod events;
mod picture;
mod session;

use kinora::cli::{self, Launch};
use pyo3::prelude::*;
use std::ffi::OsString;

#[global_allocator]
static ALLOCATOR: kinora::allocator::Recycler = kinora::allocator::Recycler;

/// Runs the `kinora` program and returns its exit status. `command` starts it again.
#[pyfunction]
fn run_program(py: Python, arguments: Vec<OsString>, command: Vec<OsString>) -> PyResult<i32> {
    Ok(py.detach(|| cli::run(Launch { arguments, command: Some(command) }))?)
}

#[pymodule]
fn _kinora(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<array::Array>()?;
    module.add_function(wrap_pyfunction!(colours::check_colormap, module)?)?;
    module.add_function(wrap_pyfunction!(colours::parse_color, module)?)?;
    module.add_class::<session::Session>()?;
    module.add_function(wrap_pyfunction!(picture::encode, module)?)?;
    module.add_function(wrap_pyfunction!(run_program, module)?)
}
