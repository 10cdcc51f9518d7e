//! Edits to a scene's text that make stock POV-Ray read it as kinora does. All else stays byte for byte.

use kinora_lang::Hint;
use kinora_syntax::{Edit, Encoding, SyntaxTree, apply};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

/// A file, and the edits that it is to get.
pub struct Script {
    source: SyntaxTree,
    bytes: Vec<u8>,
    encoding: Encoding,
    edits: Vec<Edit>,
    /// The runs of tokens that have been replaced, in order.
    replaced: Vec<Range<usize>>,
}

impl Script {
    pub fn new(bytes: Vec<u8>) -> Self {
        let (text, encoding) = Encoding::decode(&bytes);
        Self { source: SyntaxTree::new(text), bytes, encoding, edits: Vec::new(), replaced: Vec::new() }
    }

    fn is_replaced(&self, token: usize) -> bool {
        let next_run = self.replaced.get(self.replaced.partition_point(|run| run.end <= token));
        next_run.is_some_and(|run| run.contains(&token))
    }

    /// Those that have not been replaced.
    fn tokens(&self) -> impl Iterator<Item = usize> {
        (0..self.source.token_count()).filter(|&at| !self.is_replaced(at))
    }

    pub fn calls(&self, name: &str) -> bool {
        self.tokens().any(|at| self.source.is_call(at, name))
    }

    pub fn defines(&self, name: &str) -> bool {
        self.source.defines(name)
    }

    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.tokens().filter_map(|at| self.source.string(at))
    }

    /// Where each token starts as the evaluator counts: a byte that is not UTF-8 as a replacement character.
    fn starts(&self) -> Vec<usize> {
        // A file that is not UTF-8 has a byte for each character.
        let (mut raw, mut decoded, mut last) = (0, 0, 0);
        let start = |at: usize| {
            let start = self.source.bytes(at).start;
            let passed = &self.source.text()[std::mem::replace(&mut last, start)..start];
            let length = if self.encoding == Encoding::UTF_8 { passed.len() } else { passed.chars().count() };
            decoded += String::from_utf8_lossy(&self.bytes[raw..raw + length]).len();
            raw += length;
            decoded
        };
        (0..self.source.token_count()).map(start).collect()
    }

    /// Puts texts in place of constructs, before any other edit. Line numbers stay. The ranges come in order.
    pub fn replace(&mut self, constructs: impl Iterator<Item = (Range<usize>, String)>) {
        let starts = self.starts();
        for (range, text) in constructs {
            let [first, after] = [range.start, range.end].map(|offset| starts.partition_point(|&start| start < offset));
            if first < after && self.replaced.last().is_none_or(|run| run.end <= first) {
                let range = self.source.bytes_of(first..after);
                let lines = "\n".repeat(self.source.text()[range.clone()].matches('\n').count());
                self.replaced.push(first..after);
                self.edits.push(Edit::replace(range, format!("{text} {lines}")));
            }
        }
    }

    /// Writes hints in, before tracks are bracketed. Fails with the line of a `scale` whose end is not plain to see.
    pub fn spell_out(&mut self, hints: &[(usize, Hint)]) -> Result<(), usize> {
        let starts = self.starts();
        for &(offset, hint) in hints {
            let at = starts.partition_point(|&start| start < offset);
            let bytes = self.source.bytes(at);
            match hint {
                Hint::Colour => self.edits.push(Edit::insert(bytes.start, " color ")),
                Hint::KeyedScale => {
                    let line = || self.source.text()[..bytes.end].lines().count();
                    let end = self.source.bytes(self.source.expression_end(at + 1).ok_or_else(line)? - 1).end;
                    self.edits.extend([Edit::insert(bytes.end, " Keyed_Scale(("), Edit::insert(end, "))")]);
                }
            }
        }
        Ok(())
    }

    /// Adds directives at both ends. The first go after `#version`, on its line so that line numbers stay.
    pub fn enclose(&mut self, opening: &[String], ending: Option<&str>) {
        let directives = opening.join(" ");
        let edit = match self.source.after_version().checked_sub(1) {
            Some(last) => Edit::insert(self.source.bytes(last).end, format!(" {directives} ")),
            None if self.source.token_count() == 0 => Edit::insert(0, format!("{directives} ")),
            None => Edit::insert(self.source.bytes(0).start, format!("{directives} ")),
        };
        if !opening.is_empty() {
            self.edits.insert(0, edit);
        }
        self.edits.extend(ending.map(|directive| self.source.append_lines(directive)));
    }

    /// The macros expand a track to a sum, which has to be made one operand again.
    pub fn bracket_tracks(&mut self) {
        let starts: Vec<_> = self.tokens().filter(|&at| self.source.is_call(at, "From")).collect();
        for start in starts {
            let Some(end) = self.source.track_end(start) else { continue };
            let bytes = self.source.bytes_of(start..end);
            self.edits.extend([Edit::insert(bytes.start, "("), Edit::insert(bytes.end, ")")]);
        }
    }

    pub fn finish(self) -> Vec<u8> {
        let text = apply(self.source.text(), self.edits);
        self.encoding.encode(&text).unwrap_or_else(|| text.into_bytes())
    }
}

/// The new names of files, by their old ones with plain slashes.
#[derive(Default)]
pub struct Renames(BTreeMap<String, String>);

fn with_slashes(name: &str) -> String {
    name.replace("\\\\", "/").replace('\\', "/")
}

impl Renames {
    pub fn add(&mut self, old: &str, path: &Path) -> &str {
        let letters = path.file_name().unwrap_or_default().to_string_lossy();
        let letters = letters.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '.', "_");
        let new = format!("assets/{}-{letters}", self.0.len() + 1);
        self.0.entry(with_slashes(old)).or_insert(new)
    }

    /// Returns an old name that no script gives in so many letters, if there is one.
    pub fn apply<'a>(&self, scripts: impl Iterator<Item = &'a mut Script>) -> Option<&str> {
        let mut unseen: BTreeSet<&String> = self.0.keys().collect();
        for script in scripts {
            for at in 0..script.source.token_count() {
                let found = script.source.string(at).and_then(|name| self.0.get_key_value(&with_slashes(name)));
                let Some((old, new)) = found else { continue };
                unseen.remove(old);
                if !script.is_replaced(at) {
                    script.edits.push(Edit::replace(script.source.bytes(at), format!("\"{new}\"")));
                }
            }
        }
        unseen.pop_first().map(String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edit: impl Fn(&mut Script)) -> String {
        let mut script = Script::new(text.into());
        edit(&mut script);
        String::from_utf8(script.finish()).unwrap()
    }

    #[test]
    fn tracks_become_one_operand() {
        let cases = [
            ("2*From (0, f(1)) To (1, 2)*y", "2*(From (0, f(1)) To (1, 2))*y"),
            ("scale From(0,0) /* ) */ To_Using(1,1,\")\") }", "scale (From(0,0) /* ) */ To_Using(1,1,\")\")) }"),
            (
                "From(0,0) #for (I,1,3) #local J=I; To(J,1) #end #end",
                "(From(0,0) #for (I,1,3) #local J=I; To(J,1) #end) #end",
            ),
            ("From(0,0) To(1,1) #if (A) sphere", "(From(0,0) To(1,1)) #if (A) sphere"),
            ("// From(0,0)\n\"\\\" From(\" From(", "// From(0,0)\n\"\\\" From(\" From("),
        ];
        cases.iter().for_each(|(text, expected)| assert_eq!(edited(text, Script::bracket_tracks), *expected));
    }

    #[test]
    fn constructs_are_found_after_bytes_that_are_not_utf_8() {
        let mut script = Script::new(b"/* \xe9\xe9 */ a From(\n1) c".into());
        script.replace([(15..23, "b".into())].into_iter());
        assert!(!script.calls("From"));
        assert_eq!(script.finish(), b"/* \xe9\xe9 */ a b \n c");
    }

    #[test]
    fn directives_go_after_the_version() {
        let begun = |text| edited(text, |script| script.enclose(&["#X".into()], None));
        assert_eq!(begun("// a\n#version 3.7;\nbox"), "// a\n#version 3.7; #X \nbox");
        assert_eq!(begun("#version 3.1\nbox {"), "#version 3.1 #X \nbox {");
        assert_eq!(begun("// a\nbox"), "// a\n#X box");
    }
}
