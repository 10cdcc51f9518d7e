//! Why a model cannot be used.

/// Why a model cannot be read or posed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// The file is damaged or holds something that cannot be read. The text names the cause.
    #[error("{0}")]
    Invalid(String),
    /// The model has more numbers than [`Options::max_elements`](crate::Options::max_elements) allows.
    #[error("the model is past the elements limit of {0} (--limit elements=N raises it)")]
    TooLarge(u64),
    /// The model names a file that is not in its folder.
    #[error("it refers to `{0}`, but a model may use only files in its own folder")]
    Outside(String),
}

pub(crate) type Result<T> = std::result::Result<T, ModelError>;

impl ModelError {
    /// Says where in the file the fault lies.
    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        match self {
            Self::Invalid(cause) => Self::Invalid(format!("{place}: {cause}")),
            other => other,
        }
    }
}

impl From<kinora_shape::ShapeError> for ModelError {
    fn from(error: kinora_shape::ShapeError) -> Self {
        Self::Invalid(error.to_string())
    }
}

/// Makes a [`ModelError::Invalid`] as `format!` makes a string.
macro_rules! invalid {
    ($($text:tt)*) => { $crate::error::ModelError::Invalid(format!($($text)*)) };
}
pub(crate) use invalid;
