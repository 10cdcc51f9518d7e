//! The `// ANIMATION 4000` and `// FRAME_RATE 25` comments.

use crate::diagnostic::{Diagnostic, Result};
use crate::library::Source;

/// What a scene's `// ANIMATION` and `// FRAME_RATE` comments say. The first of each counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Animation {
    pub milliseconds: Option<f64>,
    pub frame_rate: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    Length,
    Rate,
}

/// A comment's value and the words after it, or what is wrong with it.
type Reading<'a> = std::result::Result<(f64, &'a str), String>;

/// A shorter length than this was probably meant in seconds or frames.
const LEAST_MILLISECONDS: f64 = 80.0;

/// Each may also have an `s` at its end.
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

impl Setting {
    /// `None` for an ordinary comment.
    pub fn read(comment: &str) -> Option<(Self, Reading<'_>)> {
        let (word, rest) = comment.trim().split_once([' ', '\t', '\u{a0}', ':', '='])?;
        let rest = rest.trim_start().trim_start_matches([':', '=']).trim_start();
        // In small letters the word may begin a sentence or a title, such as "Animation 2".
        let is_certain = !word.contains(char::is_lowercase);
        let (setting, units, least): (_, &[_], _) = match word.to_ascii_uppercase().as_str() {
            "ANIMATION" => (Self::Length, LENGTH_UNITS, 100.0),
            "FRAME_RATE" => (Self::Rate, &[("fps", 1.0)], 0.0),
            _ => return None,
        };
        if !rest.starts_with(|first: char| first.is_ascii_digit() || ".-".contains(first)) {
            return None;
        }
        match quantity(rest, units) {
            Some((_, remainder)) if is_certain && setting == Self::Length && counts_frames(rest, remainder) => {
                let cure = "divide the frames by the frame rate, and write that with an `s` after it";
                Some((setting, Err(format!("`{word}` needs a time, not a number of frames: {cure}"))))
            }
            Some((value, remainder)) if is_certain || (remainder.is_empty() && value >= least) => {
                Some((setting, Ok((value, remainder))))
            }
            None if is_certain => Some((setting, Err(format!("`{word}` needs a plain positive number, not `{rest}`")))),
            _ => None,
        }
    }
}

impl Animation {
    pub(crate) fn of(source: &Source) -> Result<Self> {
        let mut animation = Self::default();
        for remark in &source.findings.remarks {
            let text = source.text.part(remark.clone());
            let Some((setting, reading)) = Setting::read(&text) else { continue };
            let value =
                if setting == Setting::Length { &mut animation.milliseconds } else { &mut animation.frame_rate };
            if value.is_none() {
                let (read, _) = reading.map_err(|fault| {
                    let mut error = Diagnostic::error(fault);
                    error.location = Some(source.text.locate(remark.start, str::len));
                    error
                })?;
                *value = Some(read);
            }
        }
        Ok(animation)
    }

    /// A warning if the length has no unit and is too short to have been meant in milliseconds.
    pub(crate) fn doubt(source: &Source) -> Option<Box<Diagnostic>> {
        let (remark, text, milliseconds, words) = source.findings.remarks.iter().find_map(|remark| {
            let text = source.text.part(remark.clone());
            let (Setting::Length, Ok((milliseconds, words))) = Setting::read(&text)? else { return None };
            let words = words.len();
            Some((remark, text, milliseconds, words))
        })?;
        let text = text.trim_end();
        (milliseconds < LEAST_MILLISECONDS && !ends_in_unit(&text[..text.len() - words])).then(|| {
            let mut doubt = Diagnostic::error(format_args!(
                "`ANIMATION` counts milliseconds, so this film lasts {milliseconds} ms"
            ));
            doubt.location = Some(source.text.locate(remark.start, str::len));
            doubt.with_help(format_args!("for seconds, write `// ANIMATION {milliseconds} s`"))
        })
    }
}

fn ends_in_unit(quantity: &str) -> bool {
    quantity.trim_end_matches(|last: char| !last.is_alphanumeric()).ends_with(char::is_alphabetic)
}

/// Whether `text` is a bare number and then a `remainder` that starts with the word "frames".
fn counts_frames(text: &str, remainder: &str) -> bool {
    let word = remainder.split(|letter: char| !letter.is_alphabetic()).next().unwrap_or_default();
    word.eq_ignore_ascii_case("frames") && !ends_in_unit(&text[..text.len() - remainder.len()])
}

/// A positive number with an optional unit, and the words after it.
fn quantity<'a>(text: &'a str, units: &[(&str, f64)]) -> Option<(f64, &'a str)> {
    let (number, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let value = number.parse::<f64>().ok().filter(|value| *value > 0.0 && value.is_finite())?;
    let words = rest.trim_start();
    let (unit, remainder) = words.split_once(char::is_whitespace).unwrap_or((words, ""));
    let unit = unit.trim_end_matches(['.', ',', ';']).to_ascii_lowercase();
    match units.iter().find(|(name, _)| *name == unit || (name.len() > 1 && unit.strip_suffix('s') == Some(name))) {
        Some((_, factor)) => Some((value * factor, remainder)),
        None => {
            let stands_apart = rest.is_empty() || rest == ";" || rest.starts_with(char::is_whitespace);
            (stands_apart && !words.starts_with(|c: char| c.is_ascii_digit())).then_some((value, words))
        }
    }
}
