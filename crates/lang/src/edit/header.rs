//! What a film has at the top of its file: its length, its rate and the include that POV-Ray needs for keys.

use super::{Edit, Script, spell};
use crate::animation::Setting;
use crate::{Animation, includes};

/// The include file that gives POV-Ray key tracks.
pub const KEY_MACROS: &str = "AutoClck.mcr";

impl Script {
    /// The comments that count, each with its bytes. Faulty ones are left for the evaluator to report.
    fn settings(&self) -> impl Iterator<Item = (Setting, f64, std::ops::Range<usize>)> {
        self.remarks.iter().filter_map(|remark| {
            let (setting, read) = Setting::read(&self.text()[remark.clone()])?;
            let (value, remainder) = read.ok()?;
            let text = self.text()[remark.clone()].trim_end();
            let end = remark.start + text[..text.len() - remainder.len()].trim_end().len();
            Some((setting, value, remark.start..end))
        })
    }

    pub fn animation(&self) -> Animation {
        let first = |wanted| self.settings().find(|(setting, ..)| *setting == wanted).map(|(_, value, _)| value);
        Animation { milliseconds: first(Setting::Length), frame_rate: first(Setting::Rate) }
    }

    pub fn set_duration(&self, milliseconds: f64) -> Edit {
        self.set(Setting::Length, format!(" ANIMATION {}", spell(&[milliseconds])))
    }

    pub fn set_frame_rate(&self, rate: f64) -> Edit {
        self.set(Setting::Rate, format!(" FRAME_RATE {}", spell(&[rate])))
    }

    fn set(&self, wanted: Setting, comment: String) -> Edit {
        if let Some((.., bytes)) = self.settings().find(|(setting, ..)| *setting == wanted) {
            return Edit::replace(bytes, comment);
        }
        match self.remarks.first().filter(|_| wanted == Setting::Rate) {
            Some(remark) => Edit::insert(remark.end, format!("{}//{comment}", self.line_end())),
            None => Edit::insert(self.start_of_line(0), format!("//{comment}{}", self.line_end())),
        }
    }

    /// The first token that is no part of an opening `#version`, which POV-Ray wants before all else.
    pub fn after_version(&self) -> usize {
        match self.directive(0) {
            Some("version") => self.after_semicolon(0).or(self.expression_end(1)).unwrap_or(1),
            _ => 0,
        }
    }

    /// A word that keys need, if the file uses it as the name of a variable.
    pub fn taken_key_word(&self) -> Option<&str> {
        let declarations =
            (0..self.token_count()).filter(|&at| matches!(self.directive(at), Some("declare" | "local")));
        declarations.map(|at| self.word(at + 1)).find(|name| matches!(*name, "From" | "Using" | "To"))
    }

    /// Gives a variable a new name, which it returns. `None` if that could break the scene: the variable is called, or
    /// an include file of the user's might know it.
    pub fn rename_variable(&self, name: &str) -> Option<(String, Vec<Edit>)> {
        let tokens = || 0..self.token_count();
        let is_harmless = |file: &str| file.eq_ignore_ascii_case(KEY_MACROS) || includes::is_standard(file);
        let is_obstacle = |at| match self.directive(at) {
            Some("include") => !self.string(at + 1).is_some_and(is_harmless),
            _ => self.is_call(at, name) || self.string(at) == Some(name),
        };
        if tokens().any(is_obstacle) {
            return None;
        }
        let new = (1..).map(|count| name.to_owned() + &"_".repeat(count)).find(|new| !self.text().contains(new))?;
        let edits =
            tokens().filter(|&at| self.word(at) == name).map(|at| Edit::replace(self.bytes(at), &new)).collect();
        Some((new, edits))
    }

    /// `None` if the file has ClockMod's macros already.
    pub fn include_key_macros(&self) -> Option<Edit> {
        let names_them =
            |at| self.string(at).is_some_and(|name| name.to_lowercase().ends_with(&KEY_MACROS.to_lowercase()));
        if (0..self.token_count()).any(names_them) || self.defines("From") {
            return None;
        }
        let (line, first) = (format!("#include \"{KEY_MACROS}\""), self.after_version());
        let Some(last) = first.checked_sub(1) else { return Some(self.insert_before(0, &[line])) };
        let gap = self.bytes(last).end..self.bytes(first).start;
        Some(match self.text()[gap.clone()].find(['\n', '\r']) {
            Some(end) if !self.text()[gap.start..][..end].contains("/*") => {
                Edit::insert(gap.start + end, format!("{}{line}", self.line_end()))
            }
            _ => self.insert_before(first, &[line]),
        })
    }
}
