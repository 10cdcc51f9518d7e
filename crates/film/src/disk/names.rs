//! The names of a job's image files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Names {
    /// The folder and the start of the name.
    stem: OsString,
    digits: usize,
    /// With its dot.
    extension: OsString,
}

impl Names {
    /// `path` with the frame number before its extension, padded to `digits`. With 0 digits, `path` itself.
    pub fn new(path: &Path, digits: usize) -> Self {
        let mut extension = OsString::new();
        if let Some(letters) = path.extension() {
            extension.extend([".".as_ref(), letters]);
        }
        Self { stem: path.with_extension("").into(), digits, extension }
    }

    pub fn of(&self, number: u32) -> PathBuf {
        self.with_middle(&if self.digits == 0 { String::new() } else { format!("{number:00$}", self.digits) })
    }

    pub fn is_sequence(&self) -> bool {
        self.digits > 0
    }

    pub fn unnumbered(&self) -> PathBuf {
        self.with_middle("")
    }

    /// With a `#` for each digit.
    pub fn pattern(&self) -> PathBuf {
        self.with_middle(&"#".repeat(self.digits))
    }

    /// Whether a file of this name, in whichever folder, could be one of these.
    pub(crate) fn may_include(&self, path: &Path) -> bool {
        let (Some(name), pattern) = (path.file_name(), self.pattern()) else { return false };
        let (name, pattern) = (name.as_encoded_bytes(), pattern.file_name().unwrap_or_default().as_encoded_bytes());
        let fits = |(byte, wanted): (&u8, &u8)| byte.eq_ignore_ascii_case(wanted) || *wanted == b'#';
        name.len() == pattern.len() && name.iter().zip(pattern).all(fits)
    }

    fn with_middle(&self, middle: &str) -> PathBuf {
        OsString::from_iter([&*self.stem, middle.as_ref(), &self.extension]).into()
    }
}
