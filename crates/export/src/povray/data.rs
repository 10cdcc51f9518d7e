//! Data files for `#read`. Each is written anew from the values that the scene took, in the one form that POV-Ray reads.

use super::literals;
use super::script::Script;
use kinora_lang::recording::{DataRead, Datum};

/// The values that any frame has read from one file.
#[derive(Default)]
pub struct Values {
    values: Vec<Datum>,
    is_closed_by_last: bool,
}

impl Values {
    /// Takes in one more reading of the file. All start from its beginning, so the longest holds the others.
    pub fn add(&mut self, read: &DataRead) {
        if read.values.len() > self.values.len() {
            *self = Self { values: read.values.clone(), is_closed_by_last: read.is_closed_by_last };
        }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The file's text. `None` if a string is too long for POV-Ray, which reads only literals here.
    pub fn text(&self) -> Option<String> {
        let spelt = |datum: &Datum| match datum {
            Datum::Number(parts) => Some(literals::numbers(parts)),
            Datum::Text(text) => Some(literals::string(text)).filter(|literal| literal.starts_with('"')),
        };
        let text = self.values.iter().map(spelt).collect::<Option<Vec<_>>>()?.join(",\n");
        // A comma after the last value keeps the file open.
        Some(text + if self.is_closed_by_last || self.is_empty() { "\n" } else { ",\n" })
    }
}

/// Whether POV-Ray reads a file as it stands.
pub fn is_plain(bytes: &[u8]) -> bool {
    String::from_utf8(bytes.into()).is_ok_and(|text| Script::new(text).is_plain_data())
}
