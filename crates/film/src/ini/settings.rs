//! Options as they were given, in order. The last of a key counts.

use std::fmt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// All the options of a job, in the order given.
#[derive(Clone, Debug, Default)]
pub struct Settings(pub Vec<Setting>);

/// One option.
#[derive(Clone, Debug)]
pub struct Setting {
    /// Its INI key, spelt as in POV-Ray's manual.
    pub key: &'static str,
    /// Its value, without quotes.
    pub value: String,
    /// Where it was given.
    pub source: Source,
}

/// Where an option was given.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// It was an argument.
    CommandLine,
    /// It stood in an INI file.
    Ini {
        /// The file.
        file: Rc<Path>,
        /// The line, counted from 1.
        line: usize,
    },
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CommandLine => f.write_str("on the command line"),
            Self::Ini { file, line } => write!(f, "in {}, line {line}", file.display()),
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={} {}", self.key, self.value, self.source)
    }
}

impl Setting {
    /// Tells whether the value starts as `on`, `true`, `yes` or `1` do, or is the start of one of them.
    pub fn is_on(&self) -> bool {
        let value = self.value.to_ascii_lowercase();
        !value.is_empty() && ["on", "true", "yes", "1"].iter().any(|on| on.starts_with(&value) || value.starts_with(on))
    }

    /// Reads a value that is a file or a truth value. `default` is the file for "on".
    pub fn file_or(&self, default: &Path) -> Option<PathBuf> {
        match self.value.to_ascii_lowercase().as_str() {
            "" | "off" | "false" | "no" | "0" => None,
            "on" | "true" | "yes" | "1" => Some(default.into()),
            _ => Some(PathBuf::from(&self.value)),
        }
    }

    /// Returns the folder of the INI file that gave it, if one did.
    pub fn ini_folder(&self) -> Option<&Path> {
        if let Source::Ini { file, .. } = &self.source { file.parent() } else { None }
    }
}

impl Settings {
    /// Lists every setting of a key.
    pub fn all<'a>(&'a self, key: &'a str) -> impl DoubleEndedIterator<Item = &'a Setting> {
        self.0.iter().filter(move |setting| setting.key == key)
    }

    /// Returns the last setting of a key.
    pub fn get<'a>(&'a self, key: &'a str) -> Option<&'a Setting> {
        debug_assert!(super::keys::key(key).is_some(), "{key}");
        self.all(key).next_back()
    }

    /// Returns a key's value, unless that is empty.
    pub fn text<'a>(&'a self, key: &'a str) -> Option<&'a str> {
        self.get(key).map(|setting| &*setting.value).filter(|value| !value.is_empty())
    }

    /// Returns a key's truth value, if it was given.
    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key).map(Setting::is_on)
    }

    /// Tells whether a key was turned on.
    pub fn is_on(&self, key: &str) -> bool {
        self.flag(key) == Some(true)
    }

    /// Returns a key's number, in single precision as POV-Ray keeps it.
    pub fn real(&self, key: &str) -> Option<f32> {
        leading_number(self.text(key)?).map(|number| number as f32)
    }

    /// Returns the whole part of a key's number.
    pub fn whole(&self, key: &str) -> Option<i64> {
        leading_number(self.text(key)?).map(|number| number as i64)
    }

    /// Lists the library paths, and then `POVINC`, each once.
    pub fn library_paths(&self) -> Vec<PathBuf> {
        let given = self.all("Library_Path").map(|setting| PathBuf::from(&setting.value));
        let mut paths = Vec::new();
        for path in given.chain(std::env::var_os("POVINC").map(PathBuf::from)) {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths
    }

    /// Writes an INI file that gives the same settings.
    pub fn to_ini(&self) -> String {
        let mut lines: Vec<String> = Vec::new();
        for (at, Setting { key, value, .. }) in self.0.iter().enumerate() {
            let is_replaced =
                !matches!(*key, "Declare" | "Library_Path") && self.0[at + 1..].iter().any(|later| later.key == *key);
            let is_plain = key.ends_with("_Command")
                || value.chars().all(|letter| letter.is_alphanumeric() || "._-=".contains(letter));
            let quote = if is_plain {
                ""
            } else if value.contains('"') {
                "'"
            } else {
                "\""
            };
            let line = format!("{key}={quote}{value}{quote}\n");
            if !is_replaced && !lines.contains(&line) {
                lines.push(line);
            }
        }
        lines.concat()
    }
}

/// Returns the number that `text` starts with, if single precision can hold it.
pub fn leading_number(text: &str) -> Option<f64> {
    kinora_lang::leading_number(text).filter(|number| (*number as f32).is_finite())
}
