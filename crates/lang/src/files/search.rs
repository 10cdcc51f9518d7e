//! Searches the text of a scene and of all that it could include, to learn what frames that were not evaluated might do.

use super::Files;
use memchr::memmem;
use rustc_hash::FxHashSet;
use std::path::PathBuf;

/// How far the mode of an `#fopen` may lie after that word, in bytes. Its handle and its file name come between.
const MAX_FOPEN_LENGTH: usize = 1000;

/// A search that reads each file once, however often it is asked. POV-Ray's standard include files are left out.
#[derive(Default)]
pub struct Search {
    visited: FxHashSet<PathBuf>,
    /// Whether any text so far has passed the test.
    pub is_found: bool,
    /// Whether an `#include` works out its file's name, so that there may be more text.
    pub is_incomplete: bool,
    /// Files of more bytes than this are left out.
    longest: Option<u64>,
}

impl Search {
    /// Makes a search that leaves out the files of more than so many bytes.
    pub fn up_to(bytes: u64) -> Self {
        Self { longest: Some(bytes), ..Self::default() }
    }

    /// Tests these files and those that they name in an `#include`, even one that no frame reaches.
    pub fn in_files(&mut self, files: &Files, paths: impl Iterator<Item = PathBuf>, test: &dyn Fn(&[u8]) -> bool) {
        let mut waiting: Vec<_> = paths.collect();
        while let Some(path) = waiting.pop().filter(|_| !self.is_found) {
            let is_long = self.longest.is_some_and(|longest| path.metadata().is_ok_and(|found| found.len() > longest));
            if !is_long && !files.is_standard(&path) && self.visited.insert(path.clone()) {
                waiting.extend(self.test(files, &files.whole_text(&path).unwrap_or_default(), test));
            }
        }
    }

    /// Tests text that lies in no file, and the files that it includes.
    pub fn in_text(&mut self, files: &Files, text: &[u8], test: &dyn Fn(&[u8]) -> bool) {
        let included = self.test(files, text, test);
        self.in_files(files, included.into_iter(), test);
    }

    /// Returns the files that the text includes.
    fn test(&mut self, files: &Files, text: &[u8], test: &dyn Fn(&[u8]) -> bool) -> Vec<PathBuf> {
        self.is_found |= test(text);
        let mut included = Vec::new();
        for start in memmem::find_iter(text, "include") {
            match text[start + "include".len()..].trim_ascii_start().strip_prefix(b"\"") {
                Some(rest) => {
                    let name = &rest[..memchr::memchr(b'"', rest).unwrap_or(0)];
                    included.extend(files.locate_include(&String::from_utf8_lossy(name)));
                }
                None => self.is_incomplete |= text[..start].trim_ascii_end().ends_with(b"#"),
            }
        }
        included
    }
}

/// Whether the text seems to open a file for writing.
pub fn opens_for_writing(text: &[u8]) -> bool {
    memmem::find_iter(text, "fopen").any(|start| {
        let opening = &text[start..text.len().min(start + MAX_FOPEN_LENGTH)];
        ["write", "append"].iter().any(|mode| memmem::find(opening, mode.as_bytes()).is_some())
    })
}

/// Whether the text seems to have a `sound` or a `marker` statement, or to include a scene. Such a scene finds its own
/// include files in its own folder, where a search does not look.
pub fn may_state_cues(text: &[u8]) -> bool {
    let is_statement = |word: &str| {
        memmem::find_iter(text, word).any(|start| {
            // A comment or a directive may come before the brace.
            let opens_block = matches!(text[start + word.len()..].trim_ascii_start(), [b'{' | b'/' | b'#', ..]);
            opens_block && !text[..start].trim_ascii_end().ends_with(b"fx")
        })
    };
    is_statement("sound")
        || is_statement("marker")
        || [".pov\"", ".POV\""].iter().any(|end| memmem::find(text, end.as_bytes()).is_some())
}
