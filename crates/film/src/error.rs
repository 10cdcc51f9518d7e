//! Why a job stopped.

use kinora_base::Cancelled;
use kinora_lang::{Diagnostic, Severity};
use std::io;
use std::path::{Path, PathBuf};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Scene(Box<Diagnostic>),
    #[error("cannot {action} {}: {source}", path.display())]
    File { action: &'static str, path: PathBuf, source: io::Error },
    /// The job cannot be done as it was asked for.
    #[error("{0}")]
    Refused(String),
    #[error("{0}")]
    Ffmpeg(String),
    #[error("{} changed during the job", .0.display())]
    Edited(PathBuf),
    #[error("interrupted")]
    Cancelled,
}

impl Error {
    /// For `map_err`.
    pub fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { action: "write", path: path.into(), source }
    }

    /// For `map_err`.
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
