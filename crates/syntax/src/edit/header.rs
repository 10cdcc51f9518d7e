//! What a film has at the top of its file: its length, its rate and the include that POV-Ray needs for keys.

use super::{Edit, format_numbers};
use crate::directive::Directive;
use crate::header::Setting;
use crate::strings::quote;
use crate::tree::SyntaxTree;

/// The include file that gives POV-Ray key tracks.
pub const KEY_MACROS: &str = "AutoClck.mcr";

impl SyntaxTree {
    /// Sets the film's length.
    pub fn set_duration(&self, milliseconds: f64) -> Edit {
        self.set_header_line(Setting::Length, format!(" ANIMATION {}", format_numbers(&[milliseconds])))
    }

    /// Sets the film's frames a second.
    pub fn set_frame_rate(&self, rate: f64) -> Edit {
        self.set_header_line(Setting::Rate, format!(" FRAME_RATE {}", format_numbers(&[rate])))
    }

    fn set_header_line(&self, setting: Setting, comment: String) -> Edit {
        if let Some(line) = self.header_lines().find(|line| line.setting == setting) {
            return Edit::replace(line.bytes, comment);
        }
        match self.header_comments.first().filter(|_| setting == Setting::Rate) {
            Some(first) => Edit::insert(first.end, format!("{}//{comment}", self.line_end())),
            None => Edit::insert(self.start_of_line(0), format!("//{comment}{}", self.line_end())),
        }
    }

    /// Returns the first token that is no part of an opening `#version`, which POV-Ray wants before all else.
    pub fn after_version(&self) -> usize {
        if self.directive(0) == Some(Directive::Version) { self.directive_end(0) } else { 0 }
    }

    /// Finds a word that tracks need and that the file declares as a variable.
    pub fn shadowed_track_word(&self) -> Option<&'static str> {
        // This is asked on every step of a drag, so it does not build the index of names.
        let declarations = self.directives().filter(|(_, kind)| matches!(kind, Directive::Declare | Directive::Local));
        declarations
            .filter_map(|(at, _)| ["From", "Using", "To"].into_iter().find(|&word| word == self.word(at + 1)))
            .next()
    }

    /// Gives a variable a free name, and returns that with the edits.
    ///
    /// It refuses if the scene could break: the name is called or is in a string, or a file that is included might know
    /// it. `is_standard` tells the include files that are known not to.
    pub fn rename_variable(&self, name: &str, is_standard: impl Fn(&str) -> bool) -> Option<(String, Vec<Edit>)> {
        let tokens = || 0..self.token_count();
        let is_harmless = |file: &str| file.eq_ignore_ascii_case(KEY_MACROS) || is_standard(file);
        if !self.includes().all(|file| file.is_some_and(is_harmless))
            || tokens().any(|at| self.is_call(at, name) || self.string(at) == Some(name))
        {
            return None;
        }
        let new = (1..).map(|count| name.to_owned() + &"_".repeat(count)).find(|new| !self.text().contains(new))?;
        let edits =
            tokens().filter(|&at| self.word(at) == name).map(|at| Edit::replace(self.bytes(at), &new)).collect();
        Some((new, edits))
    }

    /// Includes [`KEY_MACROS`], or returns `None` if the file has those macros already.
    pub fn include_key_macros(&self) -> Option<Edit> {
        let names_them =
            |at| self.string(at).is_some_and(|name| name.to_lowercase().ends_with(&KEY_MACROS.to_lowercase()));
        if (0..self.token_count()).any(names_them) || self.defines("From") {
            return None;
        }
        Some(self.include_before(self.after_version(), KEY_MACROS))
    }

    /// Includes a file after the `#version` and the includes that open the scene, unless it is included already.
    pub fn include_once(&self, file: &str) -> Option<Edit> {
        let mut next = self.after_version();
        while self.directive(next) == Some(Directive::Include) && self.string(next + 1).is_some_and(is_header) {
            next += 2;
        }
        let is_missing = !self.includes().flatten().any(|name| name.eq_ignore_ascii_case(file));
        is_missing.then(|| self.include_before(next, file))
    }

    fn include_before(&self, token: usize, file: &str) -> Edit {
        let line = format!("#include {}", quote(file));
        match token.checked_sub(1) {
            Some(last) => self.insert_line_after(last, &line),
            None => self.insert_before(0, &[line]),
        }
    }
}

/// Whether an included file is taken to hold only definitions, so that another may as well follow it.
fn is_header(name: &str) -> bool {
    name.eq_ignore_ascii_case(KEY_MACROS) || name.eq_ignore_ascii_case("colors.inc")
}
