//! The parts of the client's messages that the server reads. The protocol's names are kept.

use crate::analysis::{File, Lines, Position};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Range {
    start: Position,
    end: Position,
}

impl Range {
    pub fn of(file: &File, bytes: &std::ops::Range<usize>) -> Self {
        Self { start: file.lines().position(bytes.start), end: file.lines().position(bytes.end) }
    }

    pub fn bytes(self, lines: &Lines, text: &str) -> std::ops::Range<usize> {
        let start = lines.offset(text, self.start);
        start..lines.offset(text, self.end).max(start)
    }
}

/// The parameters of any message about one document. Each method has only some of them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Parameters {
    pub text_document: TextDocument,
    #[serde(default)]
    pub content_changes: Vec<Change>,
    pub position: Option<Position>,
    pub range: Option<Range>,
    pub context: Option<Context>,
    pub new_name: Option<String>,
    pub color: Option<Color>,
}

#[derive(Deserialize)]
pub struct TextDocument {
    pub uri: String,
    pub version: Option<i64>,
    pub text: Option<String>,
}

#[derive(Deserialize)]
pub struct Change {
    pub range: Option<Range>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Context {
    pub trigger_character: Option<String>,
    pub include_declaration: Option<bool>,
}

#[derive(Deserialize, Serialize)]
pub struct Color {
    pub red: f32,
    pub green: f32,
    pub blue: f32,
    pub alpha: f32,
}
