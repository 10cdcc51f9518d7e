//! Edits to one text that make POV-Ray read it as kinora does. They keep every token on its line.

use super::literals;
use super::sources::Place;
use super::tracks::{KeySources, Tracks};
use kinora_syntax::{Directive, Edit, SyntaxTree, TokenKind, apply};
use std::collections::BTreeMap;
use std::ops::Range;

/// A text, and the edits that it is to get.
#[derive(Default)]
pub struct Script {
    tree: SyntaxTree,
    /// What stands for a run of tokens, and the token after the run, by the run's first token.
    replacements: BTreeMap<usize, (usize, String)>,
    /// The texts that go before tokens, outermost first.
    openers: Vec<Edit>,
    /// The texts that go after tokens, outermost first.
    closers: Vec<Edit>,
    tracks: Tracks,
}

impl Script {
    pub fn new(text: String) -> Self {
        Self { tree: SyntaxTree::new(text), ..Self::default() }
    }

    pub fn tree(&self) -> &SyntaxTree {
        &self.tree
    }

    /// The number of the line that holds a byte, from 1. A line ends with LF, CR LF or CR.
    pub fn line_of(&self, offset: usize) -> usize {
        1 + line_ends(&self.tree.text()[..self.tree.text().floor_char_boundary(offset)])
    }

    /// The token that starts at a byte. Any other byte is taken for the end of the text.
    fn token_from(&self, offset: usize) -> usize {
        let token = self.tree.token_at(offset).filter(|&token| self.tree.bytes(token).start == offset);
        token.unwrap_or(self.tree.token_count())
    }

    fn tokens_of(&self, place: &Place) -> Range<usize> {
        self.token_from(place.start)..self.token_from(place.end)
    }

    fn is_replaced(&self, token: usize) -> bool {
        self.replacements.range(..=token).next_back().is_some_and(|(_, (after, _))| token < *after)
    }

    /// The tokens that have not been replaced.
    fn tokens(&self) -> impl Iterator<Item = usize> {
        (0..self.tree.token_count()).filter(|&at| !self.is_replaced(at))
    }

    pub fn calls(&self, name: &str) -> bool {
        self.tokens().any(|at| self.tree.is_call(at, name))
    }

    pub fn defines(&self, name: &str) -> bool {
        self.tree.defines(name)
    }

    /// The first byte of a name where it is declared as a variable.
    pub fn variable(&self, name: &str) -> Option<usize> {
        let declares = |&at: &usize| matches!(self.tree.directive(at), Some(Directive::Declare | Directive::Local));
        self.tokens()
            .filter(declares)
            .find(|at| self.tree.token_text(at + 1) == name)
            .map(|at| self.tree.bytes(at + 1).start)
    }

    /// What lies between the quotes of each string.
    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.tokens().filter_map(|at| self.tree.string(at))
    }

    /// Whether a place holds just one token.
    pub fn is_one_token(&self, place: &Place) -> bool {
        self.tokens_of(place).len() == 1
    }

    /// The text of a place's first token.
    pub fn first_word(&self, place: &Place) -> &str {
        self.tree.token_text(self.token_from(place.start))
    }

    /// The token before a place.
    pub fn place_before(&self, place: &Place) -> Place {
        let start = self.tree.bytes(self.token_from(place.start).saturating_sub(1)).start;
        Place { start, end: place.start, ..*place }
    }

    /// Puts a text in place of some tokens, unless they have been replaced already.
    pub fn replace(&mut self, place: &Place, text: &str) {
        let tokens = self.tokens_of(place);
        if !tokens.is_empty() && !self.is_replaced(tokens.start) {
            self.replacements.insert(tokens.start, (tokens.end, format!("{text} ")));
        }
    }

    /// Puts texts before and after a place, inside any that are there already.
    pub fn enclose_place(&mut self, place: &Place, before: &str, after: &str) {
        self.enclose_tokens(self.tokens_of(place), before, after);
    }

    fn enclose_tokens(&mut self, tokens: Range<usize>, before: &str, after: &str) {
        let bytes = self.tree.bytes_of(tokens);
        self.openers.push(Edit::insert(bytes.start, before));
        self.closers.push(Edit::insert(bytes.end, after));
    }

    /// Puts texts around the value that follows a keyword. `None` if the value's end is not plain to see.
    pub fn enclose_value(&mut self, keyword: &Place, before: &str, after: &str) -> Option<()> {
        let keyword = self.token_from(keyword.start);
        let end = self.tree.bytes(self.expression_end(keyword + 1)? - 1).end;
        self.openers.push(Edit::insert(self.tree.bytes(keyword).end, before));
        self.closers.push(Edit::insert(end, after));
        Some(())
    }

    /// The token after an expression, whose tracks may go on after the macros that open them.
    fn expression_end(&self, mut at: usize) -> Option<usize> {
        loop {
            let plain = self.tree.expression_end(at);
            let first = self.tracks.whole.partition_point(|track| track.start < at);
            let tracks = self.tracks.whole[first..].iter().take_while(|track| track.start < plain.unwrap_or(at + 1));
            let end = tracks.map(|track| track.end).chain(plain).max()?;
            if !matches!(self.tree.token_text(end), "+" | "-" | "*" | "/") {
                return Some(end);
            }
            at = end + 1;
        }
    }

    /// Puts `color` before a colour. One that starts with a key has it before the whole track.
    pub fn mark_colour(&mut self, place: &Place) {
        let at = self.token_from(place.start);
        let earlier = &self.tracks.whole[..self.tracks.whole.partition_point(|track| track.start <= at)];
        let track = earlier.last().filter(|track| track.contains(&at) && self.tree.token_text(at + 1) == "(");
        self.openers
            .push(Edit::insert(track.map_or(place.start, |track| self.tree.bytes(track.start).start), " color "));
    }

    /// Adds directives at both ends. The first go after `#version`, on its line so that line numbers stay.
    pub fn enclose(&mut self, opening: &[String], ending: Option<&str>) {
        let directives = opening.join(" ");
        let edit = match self.tree.after_version().checked_sub(1) {
            Some(last) => Edit::insert(self.tree.bytes(last).end, format!(" {directives} ")),
            None if self.tree.token_count() == 0 => Edit::insert(0, format!("{directives} ")),
            None => Edit::insert(self.tree.bytes(0).start, format!("{directives} ")),
        };
        if !opening.is_empty() {
            self.openers.insert(0, edit);
        }
        self.openers.extend(ending.map(|directive| self.tree.append_lines(directive)));
    }

    /// Finds the key tracks, which the edits that follow treat as operands. `is_source` says whether this whole text is
    /// one of the `sources` of keys.
    pub fn find_tracks(&mut self, sources: &KeySources, is_source: bool) {
        self.tracks = sources.tracks(&self.tree, self.tokens(), is_source);
    }

    /// Puts each key track in parentheses. Its macros expand to a sum, which has to be made one operand again. If the
    /// scene `has_nested` tracks, each also restores the last key of any track around it.
    pub fn bracket_tracks(&mut self, has_nested: bool) {
        let (before, after) = if has_nested { ("(Kinora_Track(Kinora_State(), (", ")))") } else { ("(", ")") };
        for tokens in std::mem::take(&mut self.tracks.whole) {
            self.enclose_tokens(tokens, before, after);
        }
    }

    /// The first byte of a key that continues a track whose start cannot be found.
    pub fn detached_key(&self) -> Option<usize> {
        self.tracks.detached_key.map(|at| self.tree.bytes(at).start)
    }

    /// Whether the text can make strings that it does not spell out.
    pub fn makes_strings(&self) -> bool {
        let reads = |at| self.tree.directive(at) == Some(Directive::Read);
        self.calls("concat") || self.calls("substr") || self.tokens().any(reads)
    }

    /// Puts each call of `name` in parentheses, within which POV-Ray runs a macro wherever it stands.
    pub fn bracket_calls(&mut self, name: &str) {
        let starts = self.tokens().filter(|&at| self.tree.is_call(at, name));
        let calls: Vec<_> = starts.filter_map(|start| Some(start..self.tree.after_brackets(start + 1)?)).collect();
        calls.into_iter().for_each(|tokens| self.enclose_tokens(tokens, "(", ")"));
    }

    /// Puts a text in place of each use of a reserved word.
    pub fn replace_keyword(&mut self, keyword: &str, text: &str) {
        let uses = Vec::from_iter(self.tokens().filter(|&at| self.tree.token_text(at) == keyword));
        self.replacements.extend(uses.into_iter().map(|at| (at, (at + 1, text.into()))));
    }

    /// Makes each shot a `#switch` on a call of the macro `start`, which a `#break` can leave as it leaves a shot.
    /// `ending` follows each.
    pub fn switch_on_shots(&mut self, start: &str, ending: &str) {
        let shots = self.tree.constructs().iter().filter(|it| self.tree.directive(it.start) == Some(Directive::Shot));
        for (at, end) in Vec::from_iter(shots.filter_map(|shot| Some((shot.start, shot.close?)))) {
            self.replacements.insert(at, (at + 2, format!("#switch ({start}")));
            self.enclose_tokens(at..end + 1, "", &format!(" {ending}"));
            self.enclose_tokens(at..self.tree.directive_end(at), "", ") #case (1)");
        }
    }

    /// How POV-Ray needs a token to be spelt, if it would not read it as it stands.
    fn respelt(&self, at: usize, needs_unicode: bool) -> Option<String> {
        let word = self.tree.token_text(at);
        match (self.tree.kind(at), word) {
            (TokenKind::String, _) => literals::respelt_string(self.tree.string(at)?),
            // No list needs a comma after its last entry.
            (_, ",") if matches!(self.tree.token_text(at + 1), ")" | ">" | "]" | "}") => Some(" ".into()),
            (_, "sys" | "ascii") if at > 0 && self.tree.token_text(at - 1) == "charset" => {
                (word == "sys" || needs_unicode).then(|| "utf8".into())
            }
            // A stray character can lie only in text that is skipped.
            (TokenKind::Error, _) => Some(" ".into()),
            (TokenKind::Number | TokenKind::Vector, _) => literals::respelt_numbers(word),
            (TokenKind::Name, _) => literals::respelt_name(word),
            _ => None,
        }
    }

    /// The text with all edits, in ASCII apart from its comments. `needs_unicode` overrides any `charset`.
    pub fn finish(&self, needs_unicode: bool) -> String {
        let (text, mut edits) = (self.tree.text(), Vec::from_iter(self.closers.iter().rev().cloned()));
        edits.extend(self.openers.iter().cloned());
        for (&first, (after, replacement)) in &self.replacements {
            let bytes = self.tree.bytes_of(first..*after);
            let lines = "\n".repeat(line_ends(&text[bytes.clone()]));
            edits.push(Edit::replace(bytes, format!("{replacement}{lines}")));
        }
        let respelt = |at| Some(Edit::replace(self.tree.bytes(at), self.respelt(at, needs_unicode)?));
        edits.extend(self.tokens().filter_map(respelt));
        // Blanks that came with text from a web page or another system become plain ones.
        for after in 0..=self.tree.token_count() {
            let gap = after.checked_sub(1).map_or(0, |last| self.tree.bytes(last).end)..self.tree.bytes(after).start;
            let is_odd = |letter: char| {
                matches!(letter, '\0' | '\x0b' | '\x0c' | '\u{200b}' | '\u{feff}')
                    || (letter.is_whitespace() && !letter.is_ascii())
            };
            let odd = text[gap.clone()].match_indices(is_odd);
            edits.extend(odd.map(|(at, blank)| Edit::replace(gap.start + at..gap.start + at + blank.len(), " ")));
        }
        // DOS editors end a file with Ctrl-Z, which POV-Ray reads past.
        let last = self.tree.bytes(self.tree.token_count().saturating_sub(1)).end.min(text.len());
        edits.extend(text[last..].find('\x1a').map(|at| Edit::replace(last + at..text.len(), "")));
        apply(text, edits)
    }

    /// Whether the text is a data file that POV-Ray reads as kinora does: values with a comma after each but the last.
    pub fn is_plain_data(&self) -> bool {
        let (mut at, count) = (0, self.tree.token_count());
        while at < count {
            at += usize::from(matches!(self.tree.token_text(at), "+" | "-"));
            at += match (self.tree.kind(at), self.tree.token_text(at)) {
                (TokenKind::Number | TokenKind::Vector | TokenKind::String, _) => 1,
                (_, "<") => (at..count).position(|at| self.tree.token_text(at) == ">").unwrap_or(count) + 1,
                _ => return false,
            };
            if at < count && self.tree.token_text(at) != "," {
                return false;
            }
            at += 1;
        }
        self.finish(false) == self.tree.text()
    }
}

fn line_ends(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edit: impl Fn(&mut Script)) -> String {
        let mut script = Script::new(text.into());
        edit(&mut script);
        script.finish(false)
    }

    fn bracket_tracks(script: &mut Script) {
        script.find_tracks(&KeySources::find(&[script.tree()], &[]), false);
        script.bracket_tracks(false);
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
        cases.iter().for_each(|(text, expected)| assert_eq!(edited(text, bracket_tracks), *expected));
    }

    #[test]
    fn a_replacement_keeps_the_lines() {
        let replace = |script: &mut Script| script.replace(&Place { source: 0, start: 2, end: 12 }, "b");
        assert_eq!(edited("a From(\r\n1) c", replace), "a b \n c");
    }

    #[test]
    fn directives_go_after_the_version() {
        let begun = |text| edited(text, |script| script.enclose(&["#X".into()], None));
        assert_eq!(begun("// a\n#version 3.7;\nbox"), "// a\n#version 3.7; #X \nbox");
        assert_eq!(begun("#version 3.1\nbox {"), "#version 3.1 #X \nbox {");
        assert_eq!(begun("// a\nbox"), "// a\n#X box");
    }

    #[test]
    fn plain_data_has_a_comma_between_values() {
        let is_plain = |text: &str| Script::new(text.into()).is_plain_data();
        assert!(["", "1", "-1, <1, -2> ,\"a\",\n// A note.\n2,"].into_iter().all(is_plain));
        assert!(!["1 2", "1;2", "# x\n1", "<1,2> <3,4>", "\"é\"", "1,\u{a0}2"].into_iter().any(is_plain));
    }
}
