//! kinora's errors and warnings as Python's.

use kinora::Error;
use kinora::lang::Diagnostic;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pub fn to_exception(py: Python, error: Error) -> PyErr {
    match error {
        Error::Scene(diagnostic) => {
            instance(py, "SceneError", &diagnostic).map_or_else(|failure| failure, PyErr::from_value)
        }
        // Python picks the subclass, such as `PermissionError`, by the kind of the error.
        Error::File { ref source, .. } => std::io::Error::new(source.kind(), error.to_string()).into(),
        Error::Refused(text) => PyValueError::new_err(text),
        Error::Ffmpeg(text) => PyOSError::new_err(text),
        Error::Edited(_) => PyRuntimeError::new_err(error.to_string()),
        Error::Cancelled => PyKeyboardInterrupt::new_err(()),
    }
}

/// Makes an instance of a class in `kinora._errors`.
pub fn instance<'py>(py: Python<'py>, class: &str, diagnostic: &Diagnostic) -> PyResult<Bound<'py, PyAny>> {
    // The class's name already says whether it is an error or a warning.
    let report = diagnostic.to_string();
    let report = report.split_once(": ").map_or(&*report, |(_, rest)| rest);
    let at = diagnostic.location.as_ref();
    let (file, line, column) = (at.map(|at| at.file.as_os_str()), at.map(|at| at.line), at.map(|at| at.column));
    py.import("kinora._errors")?.getattr(class)?.call1((report, &diagnostic.message, file, line, column))
}
