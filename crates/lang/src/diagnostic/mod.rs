//! Errors and warnings as data, and their rendering.

pub mod spelling;

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub location: Option<Location>,
    /// Other places that matter, such as a brace left open, then the calls and includes that led here, innermost first.
    pub related: Vec<(String, Location)>,
    pub help: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
    /// Nothing is wrong with the scene: the job's `Cancel` was set.
    Cancelled,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub file: PathBuf,
    /// The line's number, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// The source line, or the nearby part of a very long one.
    pub excerpt: String,
    /// The bytes of `excerpt` that are meant.
    pub marked: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Coloured,
    Plain,
    /// Other characters become `?`, for programs that decode what they read as ASCII.
    Ascii,
}

impl Diagnostic {
    pub(crate) fn error(message: impl fmt::Display) -> Box<Self> {
        let message = message.to_string();
        Box::new(Self { severity: Severity::Error, message, location: None, related: Vec::new(), help: Vec::new() })
    }

    /// Makes a warning that points to no place.
    pub fn warning(message: impl fmt::Display) -> Self {
        Self { severity: Severity::Warning, ..*Self::error(message) }
    }

    pub(crate) fn with_help(mut self: Box<Self>, help: impl fmt::Display) -> Box<Self> {
        self.help.push(help.to_string());
        self
    }

    /// Puts a note before those on calls and includes.
    pub(crate) fn with_note(mut self: Box<Self>, note: impl fmt::Display, location: Location) -> Box<Self> {
        self.related.insert(0, (note.to_string(), location));
        self
    }

    /// Renders the diagnostic in the style of rustc, without a final line end.
    pub fn render(&self, style: Style) -> String {
        let level = if self.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
        let main = Group::with_title(level.primary_title(&self.message))
            .elements(self.location.iter().map(Location::snippet))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let related = self.related.iter().map(|(note, at)| Level::NOTE.primary_title(note).element(at.snippet()));
        let report: Vec<_> = std::iter::once(main).chain(related).collect();
        let renderer = if style == Style::Coloured { Renderer::styled() } else { Renderer::plain() };
        let text = renderer.decor_style(DecorStyle::Ascii).render(&report);
        match style {
            Style::Ascii => text.replace(|character: char| !character.is_ascii(), "?"),
            Style::Coloured | Style::Plain => text,
        }
    }
}

impl Location {
    fn snippet(&self) -> Snippet<'_, annotate_snippets::Annotation<'_>> {
        Snippet::source(&self.excerpt)
            .path(self.file.to_string_lossy())
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(self.marked.clone()))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.display(), self.line, self.column)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Style::Plain))
    }
}

impl std::error::Error for Diagnostic {}
