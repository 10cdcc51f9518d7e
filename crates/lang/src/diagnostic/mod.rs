//! Errors and warnings as data, and their rendering.

pub mod spelling;

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

/// A value, or the diagnostic that stopped the evaluation.
pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// The advice on whatever needs a file of POV-Ray's that is not installed.
pub(crate) const INSTALL_ADVICE: &str = "run `kinora includes install` to fetch POV-Ray's include files";

/// An error or a warning about a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    /// Whether it is a warning, an error or a cancellation.
    pub severity: Severity,
    /// The cause, for code that acts on it.
    pub kind: DiagnosticKind,
    /// What is wrong, in one line that starts in lower case.
    pub message: String,
    /// Where it is wrong, if that is a place in a file.
    pub location: Option<Location>,
    /// Other places that matter, such as a brace left open, then the calls and includes that led here, innermost first.
    pub related: Vec<(String, Location)>,
    /// Advice on how to put it right.
    pub help: Vec<String>,
}

/// How a [`Diagnostic`] bears on the evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The evaluation goes on.
    Warning,
    /// The frame cannot be evaluated.
    Error,
    /// Nothing is wrong with the scene: the job's `Cancel` was set.
    Cancelled,
}

/// The causes of a [`Diagnostic`] that code has to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagnosticKind {
    /// The scene needs a file of POV-Ray's that is not installed.
    NotInstalled,
    /// A name is not declared, and may come from a file of POV-Ray's that is not installed.
    PossiblyNotInstalled,
    /// The scene is past one of the job's limits.
    PastLimit,
    /// Any other cause.
    Other,
}

/// A place in a source file, with the text around it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The path at which the file was found.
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

/// How [`Diagnostic::render`] writes its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// The text has ANSI colours, for a terminal.
    Coloured,
    /// The text has no colours.
    Plain,
    /// Other characters become `?`, for programs that decode what they read as ASCII.
    Ascii,
}

impl Diagnostic {
    pub(crate) fn error(message: impl fmt::Display) -> Box<Self> {
        let (message, kind) = (message.to_string(), DiagnosticKind::Other);
        Box::new(Self {
            severity: Severity::Error,
            kind,
            message,
            location: None,
            related: Vec::new(),
            help: Vec::new(),
        })
    }

    /// Makes a warning that points to no place.
    pub fn warning(message: impl fmt::Display) -> Self {
        Self { severity: Severity::Warning, ..*Self::error(message) }
    }

    /// Whether installing POV-Ray's include files would put it right.
    pub fn needs_standard_includes(&self) -> bool {
        matches!(self.kind, DiagnosticKind::NotInstalled | DiagnosticKind::PossiblyNotInstalled)
    }

    pub(crate) fn with_kind(mut self: Box<Self>, kind: DiagnosticKind) -> Box<Self> {
        self.kind = kind;
        self
    }

    pub(crate) fn with_help(mut self: Box<Self>, help: impl fmt::Display) -> Box<Self> {
        self.help.push(help.to_string());
        self
    }

    /// Adds advice, if there is any.
    pub(crate) fn with_optional_help(mut self: Box<Self>, help: Option<String>) -> Box<Self> {
        self.help.extend(help);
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
