//! Why a job stopped.

use kinora_base::Cancelled;
use kinora_lang::{Diagnostic, Severity};
use std::io;
use std::path::{Path, PathBuf};

/// The result of anything that a job does.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a job stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The scene has a fault.
    #[error("{0}")]
    Scene(Box<Diagnostic>),
    /// The system refused to do something with a file.
    #[error("cannot {action} {}: {source}", path.display())]
    File {
        /// The verb for the message, such as "write".
        action: &'static str,
        /// The file as the user knows it.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// The job cannot be done as it was asked for.
    #[error("{0}")]
    Refused(String),
    /// ffmpeg is missing or has failed. The text is the whole message.
    #[error("{0}")]
    Ffmpeg(String),
    /// This file of the scene changed, and the job was set to stop at an edit.
    #[error("{} changed during the job", .0.display())]
    Edited(PathBuf),
    /// The job was interrupted.
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    /// Makes a failure to write this file, for `map_err`.
    pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { action: "write", path: path.into(), source }
    }

    /// Makes a failure to read this file, for `map_err`.
    pub fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { action: "read", path: path.into(), source }
    }
}

impl From<Box<Diagnostic>> for Error {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        if diagnostic.severity == Severity::Cancelled { Self::Cancelled } else { Self::Scene(diagnostic) }
    }
}

impl From<Cancelled> for Error {
    fn from(_: Cancelled) -> Self {
        Self::Cancelled
    }
}

/// Returns an [`Error::Refused`] with a formatted message.
#[macro_export]
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::Refused(format!($($message)*)))
    };
}
