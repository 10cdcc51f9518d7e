//! Edits to a scene's text that make stock POV-Ray read it as kinora does. All else stays byte for byte.

use std::ops::Range;

/// A file's words, strings and signs, without its comments.
pub struct Script {
    text: Vec<u8>,
    tokens: Vec<Range<usize>>,
    /// What to put in place of each range.
    edits: Vec<(Range<usize>, String)>,
}

impl Script {
    pub fn new(text: Vec<u8>) -> Self {
        let (mut tokens, mut at, mut comments) = (Vec::new(), 0, 0);
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        while let rest @ [first, ..] = &text[at..] {
            let run = |fits: &dyn Fn(&u8) -> bool| rest.iter().take_while(|byte| fits(byte)).count();
            let (length, is_token) = match rest {
                [b'/', b'*', ..] => {
                    comments += 1;
                    (2, false)
                }
                [b'*', b'/', ..] if comments > 0 => {
                    comments -= 1;
                    (2, false)
                }
                _ if comments > 0 || first.is_ascii_whitespace() => (1, false),
                [b'/', b'/', ..] => (run(&|byte| !matches!(byte, b'\n' | b'\r')), false),
                [b'"', inside @ ..] => {
                    let mut is_escaped = false;
                    let end = inside.iter().position(|&byte| {
                        let ends = byte == b'"' && !is_escaped;
                        is_escaped = byte == b'\\' && !is_escaped;
                        ends
                    });
                    (end.map_or(rest.len(), |end| end + 2), true)
                }
                _ => (run(&is_word).max(1), true),
            };
            tokens.extend(is_token.then_some(at..at + length));
            at += length;
        }
        Self { text, tokens, edits: Vec::new() }
    }

    /// Empty past the end.
    fn token(&self, at: usize) -> &[u8] {
        self.tokens.get(at).map_or(&[], |range| &self.text[range.clone()])
    }

    fn is_call(&self, at: usize, name: &str) -> bool {
        self.token(at) == name.as_bytes() && self.token(at + 1) == b"("
    }

    pub fn calls(&self, name: &str) -> bool {
        (0..self.tokens.len()).any(|at| self.is_call(at, name))
    }

    pub fn defines(&self, name: &str) -> bool {
        let is_definition = |at| matches!(self.token(at), b"macro" | b"declare" | b"local");
        (0..self.tokens.len()).any(|at| is_definition(at) && self.token(at + 1) == name.as_bytes())
    }

    fn string(&self, at: usize) -> Option<&str> {
        str::from_utf8(self.token(at).strip_prefix(b"\"")?.strip_suffix(b"\"")?).ok()
    }

    pub fn strings(&self) -> impl Iterator<Item = &str> {
        (0..self.tokens.len()).filter_map(|at| self.string(at))
    }

    /// Returns whether the script names the file in so many letters.
    pub fn rename_file(&mut self, old: &str, new: &str) -> bool {
        let plain = |name: &str| name.replace("\\\\", "/").replace('\\', "/");
        let found = (0..self.tokens.len()).filter(|&at| self.string(at).is_some_and(|name| plain(name) == plain(old)));
        let edits: Vec<_> = found.map(|at| (self.tokens[at].clone(), format!("\"{new}\""))).collect();
        self.edits.extend_from_slice(&edits);
        !edits.is_empty()
    }

    /// Puts texts in place of constructs, whose tokens and earlier edits are forgotten. Line numbers stay. The ranges come
    /// in order, and count a byte that is not UTF-8 as the evaluator does: as a replacement character.
    pub fn replace(&mut self, constructs: impl Iterator<Item = (Range<usize>, String)>) {
        let (mut marks, mut decoded, mut raw) = (vec![(0, 0)], 0, 0);
        for chunk in self.text.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()) {
            decoded += chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
            raw += chunk.valid().len() + chunk.invalid().len();
            marks.push((decoded, raw));
        }
        for (range, text) in constructs {
            let [first, after] = [range.start, range.end].map(|offset| {
                let (decoded, raw) = marks[marks.partition_point(|mark| mark.0 <= offset) - 1];
                self.tokens.partition_point(|token| token.start < offset - decoded + raw)
            });
            if first < after {
                let range = self.tokens[first].start..self.tokens[after - 1].end;
                let lines = "\n".repeat(self.text[range.clone()].iter().filter(|&&byte| byte == b'\n').count());
                self.tokens.splice(first..after, [range.clone()]);
                self.edits.retain(|(edit, _)| !range.contains(&edit.start));
                self.edits.push((range, format!("{text} {lines}")));
            }
        }
    }

    /// Adds directives before the first statement but for `#version`, on its line so that line numbers stay.
    pub fn begin_with(&mut self, directives: &str) {
        let mut first = 0;
        if (self.token(0), self.token(1)) == (b"#", b"version") {
            let is_number = |at: &usize| self.token(*at).iter().all(|byte| byte.is_ascii_digit() || *byte == b'.');
            first = (2..self.tokens.len()).find(|at| !is_number(at)).unwrap_or(self.tokens.len());
            match (first..first + 8).find(|&at| matches!(self.token(at), b";" | b"#" | b"{")) {
                Some(end) if self.token(end) == b";" => first = end + 1,
                _ => {}
            }
        }
        let (place, text) = match first.checked_sub(1) {
            Some(last) => (self.tokens[last].end, format!(" {directives} ")),
            None => (self.tokens.first().map_or(0, |token| token.start), format!("{directives} ")),
        };
        self.edits.insert(0, (place..place, text));
    }

    pub fn end_with(&mut self, directive: &str) {
        self.edits.push((self.text.len()..self.text.len(), format!("\n{directive}\n")));
    }

    /// The macros expand a track to a sum, which has to be made one operand again.
    pub fn bracket_tracks(&mut self) {
        for start in 0..self.tokens.len() {
            let Some(end) = self.is_call(start, "From").then(|| self.track_end(start)).flatten() else { continue };
            let is_scale = start > 0 && self.token(start - 1) == b"scale";
            let (opening, closing) = if is_scale { ("Keyed_Scale((", "))") } else { ("(", ")") };
            let (from, to) = (self.tokens[start].start, self.tokens[end - 1].end);
            self.edits.extend([(from..from, opening.into()), (to..to, closing.into())]);
        }
    }

    /// The token after a track's last key, or after the `#end` of the loop or condition that holds it.
    fn track_end(&self, start: usize) -> Option<usize> {
        let mut end = self.after_brackets(start + 1)?;
        let (mut at, mut depth, mut has_key) = (end, 0, false);
        loop {
            let next = match (self.token(at), self.token(at + 1)) {
                (b"Using" | b"To" | b"To_Using", b"(") => {
                    has_key = true;
                    self.after_brackets(at + 1)
                }
                (b"#", b"if" | b"ifdef" | b"ifndef" | b"for" | b"while" | b"switch") => {
                    depth += 1;
                    self.after_brackets(at + 2)
                }
                (b"#", b"elseif" | b"case" | b"range") if depth > 0 => self.after_brackets(at + 2),
                (b"#", b"else" | b"break") if depth > 0 => Some(at + 2),
                (b"#", b"end") if depth > 0 => {
                    depth -= 1;
                    Some(at + 2)
                }
                (b"#", b"declare" | b"local") => {
                    let stop = (at + 2..self.tokens.len()).find(|&at| matches!(self.token(at), b";" | b"#" | b"{"));
                    stop.filter(|&stop| self.token(stop) == b";").map(|stop| stop + 1)
                }
                _ => None,
            };
            let Some(next) = next else { return Some(end) };
            at = next;
            if depth == 0 && std::mem::take(&mut has_key) {
                end = at;
            }
        }
    }

    fn after_brackets(&self, opening: usize) -> Option<usize> {
        let mut depth = 0;
        let closing = (opening..self.tokens.len()).find(|&at| {
            depth += i32::from(self.token(at) == b"(") - i32::from(self.token(at) == b")");
            depth <= 0
        });
        closing.filter(|&closing| closing > opening).map(|closing| closing + 1)
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.edits.sort_by_key(|(range, _)| (range.start, range.end));
        self.edits.dedup_by(|later, earlier| !later.0.is_empty() && later.0 == earlier.0);
        let (mut result, mut copied) = (Vec::new(), 0);
        for (range, text) in &self.edits {
            result.extend([&self.text[copied..range.start], text.as_bytes()].concat());
            copied = range.end;
        }
        result.extend(&self.text[copied..]);
        result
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
            (
                "scale From(0,0) /* ) */ To_Using(1,1,\")\") }",
                "scale Keyed_Scale((From(0,0) /* ) */ To_Using(1,1,\")\"))) }",
            ),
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
    fn directives_go_after_the_version() {
        let begun = |text| edited(text, |script| script.begin_with("#X"));
        assert_eq!(begun("// a\n#version 3.7;\nbox"), "// a\n#version 3.7; #X \nbox");
        assert_eq!(begun("#version 3.1\nbox {"), "#version 3.1 #X \nbox {");
        assert_eq!(begun("// a\nbox"), "// a\n#X box");
    }
}
