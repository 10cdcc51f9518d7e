//! The `// CLOCK seconds` and `// CLOCK 0 170` comments.
//!
//! Old scenes have comments about clocks too, so a comment counts only if it has exactly one of these forms.

use crate::header::split_setting;
use crate::tree::SyntaxTree;

/// What a scene's `// CLOCK` line says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClockLine {
    /// The clock is each frame's time in the movie.
    Seconds,
    /// The clock runs from the first value to the second.
    Range([f64; 2]),
}

impl ClockLine {
    /// Reads the text after a `//`, or returns `None` for an ordinary comment. An error says what is wrong with a line
    /// that seems meant as one. `is_at_top` says whether the comment comes before the file's first block: further down,
    /// `// CLOCK SECONDS` may well head the second hand of a wall clock.
    pub fn read(comment: &str, is_at_top: impl FnOnce() -> bool) -> Option<Result<Self, String>> {
        let (word, rest) = split_setting(comment)?;
        if !word.eq_ignore_ascii_case("clock") {
            return None;
        }
        let is_separator = |letter: char| letter.is_whitespace() || letter == ',';
        let value = |text| Vec::from_iter(str::split(text, is_separator).filter(|word| !word.is_empty()));
        // A remark may follow after a wide gap or a mark.
        let ends = ["  ", "\t", "//", "/*", "(", ";", " - "].into_iter().flat_map(|mark| rest.match_indices(mark));
        let mut values = ends.map(|(end, _)| value(&rest[..end])).chain([value(rest)]);
        match values.find_map(|words| Some((Self::of(&words)?, words))) {
            Some((line, words)) if word == "CLOCK" && !words.contains(&"SECONDS") && !words.contains(&"to") => {
                Some(Ok(line))
            }
            // A sentence such as "clock 0 to 360" only describes what an INI file does.
            Some((Self::Range(_), _)) if word != "CLOCK" => None,
            Some((line, _)) => is_at_top().then_some(Ok(line)),
            None if word == "CLOCK" && (1..=2).contains(&value(rest).len()) && is_at_top() => {
                Some(Err(format!("`CLOCK {rest}` is left as a comment: the line takes `seconds`, or two numbers")))
            }
            None => None,
        }
    }

    fn of(words: &[&str]) -> Option<Self> {
        let number = |word: &str| word.parse::<f64>().ok().filter(|&number| (number as f32).is_finite());
        match *words {
            [unit] => ["seconds", "second", "secs", "sec", "s"]
                .contains(&&*unit.trim_end_matches('.').to_ascii_lowercase())
                .then_some(Self::Seconds),
            [first, last] | [first, "to", last] => Some(Self::Range([number(first)?, number(last)?])),
            _ => None,
        }
    }
}

impl SyntaxTree {
    /// Returns the first valid `// CLOCK` line.
    pub fn clock_line(&self) -> Option<ClockLine> {
        self.clock_comment().map(|(_, line)| line)
    }

    /// Returns that line with the bytes after its `//`.
    pub(crate) fn clock_comment(&self) -> Option<(std::ops::Range<usize>, ClockLine)> {
        let text = self.text();
        let read = |bytes: &std::ops::Range<usize>| {
            ClockLine::read(&text[bytes.clone()], || !text[..bytes.start].contains('{'))
        };
        self.header_comments.iter().find_map(|bytes| Some((bytes.clone(), read(bytes)?.ok()?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_exact_forms_count() {
        let read = |comment, is_at_top| ClockLine::read(comment, || is_at_top).map(Result::ok);
        for comment in [" CLOCK seconds\r", "CLOCK: Seconds.", " CLOCK seconds    the frame's time", " CLOCK s // why"]
        {
            assert_eq!(read(comment, false), Some(Some(ClockLine::Seconds)), "{comment}");
        }
        for comment in
            [" CLOCK -1 170", " CLOCK -1, 1.7e2", " CLOCK  -1   170   as in the INI file", " CLOCK -1 to 170"]
        {
            assert_eq!(read(comment, true), Some(Some(ClockLine::Range([-1.0, 170.0]))), "{comment}");
        }
        for comment in [" CLOCK SECONDS", " clock seconds", " CLOCK FACE", " CLOCK 0 to 0.5"] {
            assert_eq!(read(comment, false), None, "{comment}");
        }
        assert_eq!([" clock 0 to 360", " CLOCK 0 to 0.5: the ball rises"].map(|it| read(it, true)), [None; 2]);
        assert_eq!([" CLOCK secnods", " CLOCK 170", " CLOCK 0 inf"].map(|it| read(it, true)), [Some(None); 3]);
    }
}
