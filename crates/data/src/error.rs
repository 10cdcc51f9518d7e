//! Why an array cannot be read or used.

/// A whole message, which names the array or its file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct DataError {
    /// What is wrong.
    pub message: String,
    /// What may mend it.
    pub help: Option<String>,
}

pub(crate) type Result<T> = std::result::Result<T, DataError>;

impl DataError {
    pub(crate) fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), help: None }
    }

    pub(crate) fn unreadable(name: &str, why: impl std::fmt::Display) -> Self {
        Self::new(format_args!("cannot read {name}: {why}"))
    }

    pub(crate) fn with_help(self, help: impl ToString) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    /// Adds the names that there are to choose from.
    pub(crate) fn with_choices<'a>(self, names: impl Iterator<Item = &'a str>) -> Self {
        const MAX_SHOWN: usize = 20;
        let mut names = names.filter(|name| !name.is_empty());
        let shown = Vec::from_iter(names.by_ref().take(MAX_SHOWN).map(|name| format!("\"{name}\"")));
        let more = if names.next().is_some() { " and more" } else { "" };
        if shown.is_empty() { self } else { self.with_help(format_args!("it has {}{more}", shown.join(", "))) }
    }
}
