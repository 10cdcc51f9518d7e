//! The header: the `// ANIMATION 4000` and `// FRAME_RATE 25` comments.

use crate::tree::SyntaxTree;
use std::ops::Range;

/// In small letters, `animation` may begin a title such as "Animation 2", so it needs at least so many milliseconds.
const MIN_PLAUSIBLE_LENGTH: f64 = 100.0;

/// What a scene's `// ANIMATION` and `// FRAME_RATE` comments say. The first of each counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Animation {
    /// The film's length.
    pub milliseconds: Option<f64>,
    /// The film's frames a second.
    pub frame_rate: Option<f64>,
}

/// What a line of the header sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// `ANIMATION`, in milliseconds.
    Length,
    /// `FRAME_RATE`, in frames a second.
    Rate,
}

/// A sound line of the header.
#[derive(Clone, Debug, PartialEq)]
pub struct HeaderLine {
    /// What the line sets.
    pub setting: Setting,
    /// The value, in the setting's own unit.
    pub value: f64,
    /// The bytes from after the `//` to the end of the value and its unit.
    pub bytes: Range<usize>,
}

/// A comment's value and the words after it, or what is wrong with it.
pub type Reading<'a> = Result<(f64, &'a str), String>;

/// Whether the text after a `//` is worth giving to [`Setting::read`]. This is quick enough for every comment.
#[inline]
pub fn may_be_setting(comment: &str) -> bool {
    let head = comment.trim_start().get(..5).unwrap_or_default();
    head.eq_ignore_ascii_case("anima") || head.eq_ignore_ascii_case("frame")
}

impl Setting {
    /// Reads the text after a `//`, or returns `None` for an ordinary comment.
    pub fn read(comment: &str) -> Option<(Self, Reading<'_>)> {
        let (word, rest) = comment.trim().split_once([' ', '\t', '\u{a0}', ':', '='])?;
        let rest = rest.trim_start().trim_start_matches([':', '=']).trim_start();
        // In small letters the word may begin a sentence.
        let is_certain = !word.contains(char::is_lowercase);
        let (setting, units, least): (_, &[_], _) = match word.to_ascii_uppercase().as_str() {
            "ANIMATION" => (Self::Length, &[("ms", 1.0), ("s", 1e3), ("seconds", 1e3)], MIN_PLAUSIBLE_LENGTH),
            "FRAME_RATE" => (Self::Rate, &[("fps", 1.0)], 0.0),
            _ => return None,
        };
        if !rest.starts_with(|first: char| first.is_ascii_digit() || ".-".contains(first)) {
            return None;
        }
        match quantity(rest, units) {
            Some((value, remainder)) if is_certain || (remainder.is_empty() && value >= least) => {
                Some((setting, Ok((value, remainder))))
            }
            None if is_certain => Some((setting, Err(format!("`{word}` needs a plain positive number, not `{rest}`")))),
            _ => None,
        }
    }
}

/// Reads a positive number with an optional unit, and returns it with the words after it.
fn quantity<'a>(text: &'a str, units: &[(&str, f64)]) -> Option<(f64, &'a str)> {
    let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let value = number.parse::<f64>().ok().filter(|value| *value > 0.0 && value.is_finite())?;
    let words = rest.trim_start();
    let (unit, remainder) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
    match units.iter().find(|(name, _)| name.eq_ignore_ascii_case(unit)) {
        Some((_, factor)) => Some((value * factor, remainder)),
        None => {
            let stands_apart = rest.is_empty() || rest == ";" || rest.starts_with(char::is_whitespace);
            (stands_apart && !words.starts_with(|c: char| c.is_ascii_digit())).then_some((value, words))
        }
    }
}

impl SyntaxTree {
    /// Lists the lines of the header, wherever they stand. Faulty ones are left for the evaluator to report.
    pub fn header_lines(&self) -> impl Iterator<Item = HeaderLine> {
        self.header_comments.iter().filter_map(|comment| {
            let text = self.text()[comment.clone()].trim_end();
            let (setting, reading) = Setting::read(text)?;
            let (value, remainder) = reading.ok()?;
            let length = text[..text.len() - remainder.len()].trim_end().len();
            Some(HeaderLine { setting, value, bytes: comment.start..comment.start + length })
        })
    }

    /// Returns the film's length and rate, as far as the header gives them.
    pub fn animation(&self) -> Animation {
        let first = |setting| self.header_lines().find(|line| line.setting == setting).map(|line| line.value);
        Animation { milliseconds: first(Setting::Length), frame_rate: first(Setting::Rate) }
    }
}
