//! The header: the `// ANIMATION 4000` and `// FRAME_RATE 25` comments.

use crate::ClockLine;
use crate::scanner::{Lexeme, Scanner};
use crate::tree::SyntaxTree;
use std::ops::Range;

/// In small letters, `animation` may begin a title such as "Animation 2", so it needs at least so many milliseconds.
const MIN_PLAUSIBLE_LENGTH: f64 = 100.0;

/// The units of a film's length, in milliseconds. Each may also have an `s` at its end.
const LENGTH_UNITS: &[(&str, f64)] = &[
    ("ms", 1.0),
    ("msec", 1.0),
    ("millisecond", 1.0),
    ("s", 1e3),
    ("sec", 1e3),
    ("second", 1e3),
    ("min", 6e4),
    ("minute", 6e4),
];

/// What a scene's `// ANIMATION`, `// FRAME_RATE` and `// CLOCK` comments say. The first of each counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Animation {
    /// The film's length.
    pub milliseconds: Option<f64>,
    /// The film's frames a second.
    pub frame_rate: Option<f64>,
    /// What the clock counts. With no such line it runs from 0 to 1.
    pub clock: Option<ClockLine>,
}

/// What a line of the header sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// `ANIMATION`, in milliseconds.
    Length,
    /// `FRAME_RATE`, in frames a second.
    Rate,
}

/// A valid line of the header.
#[derive(Clone, Debug, PartialEq)]
pub struct HeaderLine {
    /// What the line sets.
    pub setting: Setting,
    /// The value, in the setting's own unit.
    pub value: f64,
    /// The bytes from after the `//` to the end of the value and its unit.
    pub bytes: Range<usize>,
}

/// The number in a line of the header.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity<'a> {
    /// The value, in the setting's own unit.
    pub value: f64,
    /// Whether a unit is written.
    pub has_unit: bool,
    /// The words after the number and its unit.
    pub remainder: &'a str,
}

/// Whether the text after a `//` is worth giving to [`Setting::read`] and [`ClockLine::read`]. This is quick enough
/// for every comment.
#[inline]
pub fn may_be_setting(comment: &str) -> bool {
    let head = comment.trim_start().get(..5).unwrap_or_default();
    ["anima", "frame", "clock"].iter().any(|start| head.eq_ignore_ascii_case(start))
}

/// Lists the unbroken run of `//` lines that opens a text, without their slashes.
pub fn opening_comments(text: &str) -> impl Iterator<Item = &str> {
    let mut scanner = Scanner::new(text);
    std::iter::from_fn(move || {
        let (end_of_last, (start, lexeme)) = (scanner.position(), scanner.scan());
        let follows = text[end_of_last..start].matches('\n').count() <= 1;
        (follows && lexeme == Lexeme::LineComment).then(|| scanner.since(start)[2..].trim())
    })
}

/// Splits the text after a `//` into its first word and the rest, without a `:` or `=` between them.
pub(crate) fn split_setting(comment: &str) -> Option<(&str, &str)> {
    let (word, rest) = comment.trim().split_once([' ', '\t', '\u{a0}', ':', '='])?;
    Some((word, rest.trim_start().trim_start_matches([':', '=']).trim_start()))
}

impl Setting {
    /// Reads the text after a `//`, or returns `None` for an ordinary comment. An error says what is wrong.
    pub fn read(comment: &str) -> Option<(Self, Result<Quantity<'_>, String>)> {
        let (word, rest) = split_setting(comment)?;
        // In small letters the word may begin a sentence.
        let is_certain = !word.contains(char::is_lowercase);
        let (setting, units, least): (_, &[_], _) = match word.to_ascii_uppercase().as_str() {
            "ANIMATION" => (Self::Length, LENGTH_UNITS, MIN_PLAUSIBLE_LENGTH),
            "FRAME_RATE" => (Self::Rate, &[("fps", 1.0)], 0.0),
            _ => return None,
        };
        if !rest.starts_with(|first: char| first.is_ascii_digit() || ".-".contains(first)) {
            return None;
        }
        match quantity(rest, units) {
            Some(read) if is_certain && setting == Self::Length && read.counts_frames() => {
                let cure = "divide the frames by the frame rate, and write that with an `s` after it";
                Some((setting, Err(format!("`{word}` needs a time, not a number of frames: {cure}"))))
            }
            Some(read) if is_certain || (read.remainder.is_empty() && read.value >= least) => Some((setting, Ok(read))),
            None if is_certain => Some((setting, Err(format!("`{word}` needs a plain positive number, not `{rest}`")))),
            _ => None,
        }
    }
}

impl Quantity<'_> {
    /// Whether this is a bare number with the word "frames" after it.
    fn counts_frames(&self) -> bool {
        let word = self.remainder.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
        !self.has_unit && word.eq_ignore_ascii_case("frames")
    }
}

/// Reads a positive number with an optional unit.
fn quantity<'a>(text: &'a str, units: &[(&str, f64)]) -> Option<Quantity<'a>> {
    let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let value = number.parse::<f64>().ok().filter(|value| *value > 0.0 && value.is_finite())?;
    let words = rest.trim_start();
    let (unit, remainder) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
    let unit = unit.trim_end_matches(['.', ',', ';']).to_ascii_lowercase();
    match units.iter().find(|(name, _)| *name == unit || (name.len() > 1 && unit.strip_suffix('s') == Some(name))) {
        Some((_, factor)) => Some(Quantity { value: value * factor, has_unit: true, remainder }),
        None => {
            let stands_apart = rest.is_empty() || rest == ";" || rest.starts_with(char::is_whitespace);
            (stands_apart && !words.starts_with(|c: char| c.is_ascii_digit())).then_some(Quantity {
                value,
                has_unit: false,
                remainder: words,
            })
        }
    }
}

impl SyntaxTree {
    /// Lists the lines of the header, wherever they stand. Faulty ones are left for the evaluator to report.
    pub fn header_lines(&self) -> impl Iterator<Item = HeaderLine> {
        self.header_comments.iter().filter_map(|comment| {
            let text = self.text()[comment.clone()].trim_end();
            let (setting, reading) = Setting::read(text)?;
            let Quantity { value, remainder, .. } = reading.ok()?;
            let length = text[..text.len() - remainder.len()].trim_end().len();
            Some(HeaderLine { setting, value, bytes: comment.start..comment.start + length })
        })
    }

    /// Returns the film's length, rate and clock, as far as the header gives them.
    pub fn animation(&self) -> Animation {
        let first = |setting| self.header_lines().find(|line| line.setting == setting).map(|line| line.value);
        Animation { milliseconds: first(Setting::Length), frame_rate: first(Setting::Rate), clock: self.clock_line() }
    }
}
