//! Adding and changing `sound` and `marker` statements.

use super::{Edit, format_numbers};
use crate::strings::quote;
use crate::tree::SyntaxTree;
use crate::views::Item;

/// Writes a sound that starts at a time in seconds.
pub fn new_sound(file: &str, seconds: f64) -> String {
    let at = if seconds == 0.0 { String::new() } else { format!(" at {}", format_numbers(&[seconds])) };
    format!("sound {{ {}{at} }}", quote(file))
}

/// Writes a marker at a time in seconds.
pub fn new_marker(name: &str, seconds: f64) -> String {
    format!("marker {{ {} {} }}", quote(name), format_numbers(&[seconds]))
}

impl SyntaxTree {
    pub(super) fn is_cue(&self, block: usize) -> bool {
        self.blocks()[block].parent.is_none() && matches!(self.keyword(block), "sound" | "marker")
    }

    /// Puts a sound or a marker outside all shots, after the last that stands there.
    pub fn add_cue(&self, statement: &str) -> Edit {
        let is_free = |&block: &usize| {
            let written = &self.blocks()[block];
            self.is_cue(block) && written.close.is_some() && self.construct_around(written.keyword).is_none()
        };
        let Some(last) = (0..self.blocks().len()).rfind(is_free) else { return self.insert_before_shots(statement) };
        self.insert_line_after(self.blocks()[last].end - 1, statement)
    }

    fn cue_item(&self, block: usize, word: &str) -> Option<Item> {
        self.items(block).into_iter().rfind(|item| item.name() == word)
    }

    /// Returns one of a sound's or a marker's numbers, unless it is worked out. One that is left out is 0.
    pub fn cue_number(&self, block: usize, word: &str) -> Option<f64> {
        self.cue_item(block, word).map_or(Some(0.0), |item| self.expr(item.values.first()?.tokens.clone()).float())
    }

    /// Sets one of a sound's or a marker's numbers, unless it is worked out. A sound's 0 is left out.
    pub fn set_cue_number(&self, block: usize, word: &str, number: f64) -> Option<Vec<Edit>> {
        let (old, text) = (self.cue_number(block, word)?, format_numbers(&[number]));
        Some(match self.cue_item(block, word) {
            _ if old == number => Vec::new(),
            Some(item) if text == "0" && self.keyword(block) == "sound" => vec![self.remove(item.tokens)],
            Some(item) => vec![Edit::replace(self.bytes_of(item.values.first()?.tokens.clone()), text)],
            None if text == "0" => Vec::new(),
            None => vec![self.append(block, &[format!("{word} {text}")])?],
        })
    }

    fn time_word(&self, block: usize) -> &'static str {
        if self.keyword(block) == "sound" { "at" } else { "time" }
    }

    /// Returns the time of a sound or a marker, unless it is worked out.
    pub fn cue_time(&self, block: usize) -> Option<f64> {
        self.cue_number(block, self.time_word(block))
    }

    /// Sets the time of a sound or a marker, unless it is worked out.
    pub fn set_cue_time(&self, block: usize, seconds: f64) -> Option<Vec<Edit>> {
        self.set_cue_number(block, self.time_word(block), seconds)
    }

    /// Gives a marker another name, unless its name is worked out.
    pub fn rename_marker(&self, block: usize, name: &str) -> Option<Edit> {
        let written = self.blocks()[block].keyword + 2;
        self.string(written).map(|_| Edit::replace(self.bytes(written), quote(name)))
    }
}
