//! The names of a job's image files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The name of one image file, or of a numbered file for each frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Names {
    /// The path that the user gave.
    given: PathBuf,
    /// The folder and the part of the name before the number.
    prefix: OsString,
    /// The least number of digits, or 0 if there is no number.
    digits: usize,
    /// The part of the name after the number, with the extension.
    suffix: OsString,
}

impl Names {
    /// The digits of a frame's number in a name that has no placeholder for it.
    pub const DEFAULT_DIGITS: usize = 6;

    /// The names of an output. A placeholder takes the frame number, and `numbered` images get one even without it.
    pub fn of_output(path: &Path, numbered: bool) -> Self {
        Self::from_pattern(path, if numbered { Self::DEFAULT_DIGITS } else { 0 })
    }

    /// `path` with the frame number before its extension, padded to `digits`. With 0 digits, `path` itself.
    pub fn new(path: &Path, digits: usize) -> Self {
        let mut suffix = OsString::new();
        if let Some(extension) = path.extension() {
            suffix.extend([".".as_ref(), extension]);
        }
        Self { given: path.into(), prefix: path.with_extension("").into(), digits, suffix }
    }

    /// Like [`Self::new`], but `####` or `%04d` in the file's name takes the frame number. A lone `#` does so only if
    /// `digits` is above 0 and no digit follows, since `take#2.png` is an ordinary name.
    pub fn from_pattern(path: &Path, digits: usize) -> Self {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let placeholder = |start: usize| {
            let (rest, follows_hash) = (&name[start..], name[..start].ends_with('#'));
            let after_hashes = rest.trim_start_matches('#');
            match rest.len() - after_hashes.len() {
                0 => {
                    let (width, after) = rest[1..].split_once('d')?;
                    let is_padded = width.len() <= 3 && width.starts_with('0');
                    let width = if width.is_empty() { 1 } else { width.parse().ok().filter(|_| is_padded)? };
                    Some((start, usize::max(width, 1), after))
                }
                _ if follows_hash => None,
                1 if digits == 0 || after_hashes.starts_with(|next: char| next.is_ascii_digit()) => None,
                hashes => Some((start, hashes, after_hashes)),
            }
        };
        let placeholders = name.match_indices(['#', '%']).filter_map(|(start, _)| placeholder(start));
        // The widest counts, or the last of those.
        let Some((start, digits, suffix)) = placeholders.max_by_key(|&(_, digits, _)| digits) else {
            return Self::new(path, digits);
        };
        Self { given: path.into(), prefix: path.with_file_name(&name[..start]).into(), digits, suffix: suffix.into() }
    }

    /// The path of a frame's file.
    pub fn of(&self, number: u32) -> PathBuf {
        self.with_middle(&if self.digits == 0 { String::new() } else { format!("{number:00$}", self.digits) })
    }

    /// Whether each frame has a file of its own.
    pub fn is_sequence(&self) -> bool {
        self.digits > 0
    }

    /// The path as it was given, with any placeholder.
    pub fn unnumbered(&self) -> PathBuf {
        self.given.clone()
    }

    /// The path with a `#` for each digit.
    pub fn pattern(&self) -> PathBuf {
        self.with_middle(&"#".repeat(self.digits))
    }

    /// The path of a file that belongs to the whole sequence: `ending` follows the part before the number.
    pub(crate) fn companion(&self, ending: &str) -> PathBuf {
        OsString::from_iter([&*self.prefix, ending.as_ref()]).into()
    }

    /// Whether a file of this name, in whichever folder, could be one of these.
    pub(crate) fn may_include(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let is_separator = |byte: &u8| std::path::is_separator(char::from(*byte));
        let prefix = self.prefix.as_encoded_bytes().rsplit(is_separator).next().unwrap_or_default();
        let suffix = self.suffix.as_encoded_bytes();
        let Some(number) = name.get(prefix.len()..name.len().saturating_sub(suffix.len())) else { return false };
        name[..prefix.len()].eq_ignore_ascii_case(prefix)
            && name[prefix.len() + number.len()..].eq_ignore_ascii_case(suffix)
            && number.iter().all(u8::is_ascii_digit)
            && if self.is_sequence() { number.len() >= self.digits } else { number.is_empty() }
    }

    /// Lists the numbers of the frames whose files exist, in no order.
    pub fn numbers_on_disk(&self) -> impl Iterator<Item = u32> {
        let paths = self.is_sequence().then(|| super::entries(super::folder_of(&self.pattern())));
        paths.into_iter().flatten().filter_map(|path| self.number_of(&path))
    }

    /// The number of the frame whose file has the name of this one.
    fn number_of(&self, path: &Path) -> Option<u32> {
        let (name, pattern) = (path.file_name()?.as_encoded_bytes(), self.pattern());
        let start = pattern.file_name()?.len().checked_sub(self.digits + self.suffix.len())?;
        let number = str::from_utf8(name.get(start..name.len().checked_sub(self.suffix.len())?)?).ok()?.parse().ok()?;
        (self.of(number).file_name() == path.file_name()).then_some(number)
    }

    fn with_middle(&self, middle: &str) -> PathBuf {
        OsString::from_iter([&*self.prefix, middle.as_ref(), &self.suffix]).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_takes_the_frame_number() {
        for (pattern, expected) in [
            ("a/f####.png", "a/f0012.png"),
            ("a/####.png", "a/0012.png"),
            ("f.%04d.left.png", "f.0012.left.png"),
            ("%d.png", "12.png"),
            ("f#.png", "f12.png"),
            ("take#2_###.png", "take#2_012.png"),
            ("take#2.png", "take#2000012.png"),
            ("a##/50% dark.png", "a##/50% dark000012.png"),
            ("my%20dog.png", "my%20dog000012.png"),
        ] {
            let names = Names::from_pattern(Path::new(pattern), 6);
            assert_eq!(names.of(12), Path::new(expected));
            assert!(names.may_include(&names.of(1234567)) && !names.may_include(Path::new("f.png")), "{pattern}");
        }
        assert_eq!(Names::from_pattern(Path::new("c#.png"), 0).of(3), Path::new("c#.png"));
    }
}
