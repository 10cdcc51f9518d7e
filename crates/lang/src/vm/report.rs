//! Places errors and warnings in the text, with the calls that led there.

use super::{Vm, errors};
use crate::diagnostic::{Diagnostic, DiagnosticKind};
use crate::source::Span;
use crate::source::braces::{self, Balance};
use crate::state::warnings::MAX_WARNINGS;
use std::fmt::Display;

impl Vm {
    #[cold]
    pub fn error(&self, span: Span, message: impl Display) -> Box<Diagnostic> {
        self.placed(Diagnostic::error(message), span)
    }

    pub fn placed(&self, mut diagnostic: Box<Diagnostic>, span: Span) -> Box<Diagnostic> {
        diagnostic.location = Some(self.job.sources.locate(span));
        diagnostic.related = self.cursor.call_chain(&self.job.sources);
        diagnostic
    }

    /// Gives a warning, once for each span in a film. `message` is formatted only then.
    #[cold]
    pub fn warn(&mut self, span: Span, message: impl Display) {
        if self.job.warnings.said.len() <= MAX_WARNINGS && self.job.warnings.spans.insert(span) {
            self.warn_with_text(span, &message.to_string());
        }
    }

    /// Gives a warning with advice, once for each span in a film.
    #[cold]
    pub fn warn_with_help(&mut self, span: Span, message: &str, help: impl Display) {
        self.warn_of_kind(span, DiagnosticKind::Other, message, help);
    }

    /// Does as [`Self::warn_with_help`] for a cause that code acts on.
    #[cold]
    pub(crate) fn warn_of_kind(&mut self, span: Span, kind: DiagnosticKind, message: &str, help: impl Display) {
        if self.job.warnings.spans.insert(span) {
            self.job.warnings.say(*self.error(span, message).with_kind(kind).with_help(help), &self.job.setup);
        }
    }

    /// Warns of arithmetic that makes an infinite or undefined number.
    #[cold]
    pub fn warn_of_non_number(&mut self, span: Span, cause: impl Display) {
        self.job.warnings.has_explained_non_number = true;
        self.warn(span, format_args!("{cause}; an object placed by it is left out, and an undefined colour is black"));
    }

    /// Warns of what an infinite or undefined number leads to, unless its cause has been pointed out.
    #[cold]
    pub fn warn_unless_explained(&mut self, span: Span, message: &str) {
        if !self.job.warnings.has_explained_non_number {
            self.warn(span, message);
        }
    }

    /// Gives a warning, once for each line and text.
    pub fn warn_with_text(&mut self, span: Span, text: &str) {
        if self.job.warnings.said.len() <= MAX_WARNINGS {
            self.job.warnings.say(*self.error(span, text), &self.job.setup);
        }
    }

    /// Makes the error "{what} is past the limit..", which says how to raise the limit of that name.
    #[cold]
    pub fn past_limit(&self, span: Span, what: impl Display, limit: &str) -> Box<Diagnostic> {
        self.placed(self.job.limit_error(what, limit), span)
    }

    /// Makes the error "expected {what}, found .." at the token last peeked, with a suggestion for a misspelt word.
    #[cold]
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let (error, balance) = (errors::unexpected(self, what), braces::balance(&self.job.sources, self.cursor.span));
        match balance {
            Balance::Even => error,
            Balance::Unclosed(brace) => {
                braces::note(error, &self.job.sources, brace, "is still open: its `}` is missing")
            }
            Balance::Stray => error.with_help("this `}` closes nothing: there is one too many, or a `{` is missing"),
        }
    }
}
