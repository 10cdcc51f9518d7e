//! A word's meaning, and a name's definition and value.

use super::Class;
use super::names::{Defined, term_at};
use super::project::Project;
use super::sort::Sort;
use super::term::Term;
use kinora_syntax::{DefinitionKind, SyntaxTree};
use std::ops::Range;

const MAX_LINES: usize = 12;
const MAX_LINE_BYTES: usize = 160;

/// What is said about the word or name at a cursor.
#[derive(Clone, Debug)]
pub struct Hover {
    /// The bytes of the word.
    pub bytes: Range<usize>,
    /// Scene text: how a word is written, or a name's definition with its comment.
    pub code: String,
    /// Plain sentences.
    pub text: String,
    /// The name's value as scene text, where its definition does not show that.
    pub value: Option<String>,
}

impl Defined<'_> {
    pub(super) fn class(self) -> Class {
        match self.definition.kind {
            DefinitionKind::Macro => Class::Macro,
            DefinitionKind::Parameter => Class::Parameter,
            _ => Class::Variable,
        }
    }

    /// Returns the tokens that show a definition. Of a macro or a loop, that is the head.
    fn tokens(self) -> Range<usize> {
        let (tree, opener) = (&self.file.tree, self.opener());
        let end =
            if tree.directive(opener).is_some() { Some(tree.directive_end(opener)) } else { tree.value_end(opener) };
        opener..end.unwrap_or(0).max(self.definition.token + 1)
    }

    /// Returns the comment on the lines just above the definition, or else that at the end of its line, without its signs.
    pub(super) fn comment(self) -> String {
        let (tree, tokens) = (&self.file.tree, self.tokens());
        let mut comments = comments_above(tree, tokens.start);
        if comments.is_empty() {
            let is_on_line =
                |bytes: &Range<usize>| line_ends(&tree.text()[tree.bytes(tokens.end - 1).end..bytes.start]) == 0;
            comments.extend(tree.comments_before(tokens.end).take(1).filter(is_on_line));
        }
        let lines = comments.into_iter().flat_map(|bytes| tree.text()[bytes].lines());
        let lines = lines.map(|line| line.trim().trim_start_matches(['/', '*']).trim_end_matches("*/").trim());
        // Rules of dashes or stars say nothing.
        excerpt(lines.filter(|line| line.contains(char::is_alphanumeric)))
    }
}

fn line_ends(blanks: &str) -> usize {
    blanks.matches('\n').count().max(blanks.matches('\r').count())
}

/// Lists the comments that stand on lines of their own before a token, with no empty line between.
fn comments_above(tree: &SyntaxTree, token: usize) -> Vec<Range<usize>> {
    let (mut comments, mut next) = (Vec::from_iter(tree.comments_before(token)), tree.bytes(token).start);
    let is_attached = |bytes: &&Range<usize>| {
        let before = tree.text()[..bytes.start].trim_end_matches([' ', '\t']);
        let gap = &tree.text()[bytes.end..std::mem::replace(&mut next, bytes.start)];
        line_ends(gap) <= 1 && (before.is_empty() || before.ends_with(['\n', '\r']))
    };
    let count = comments.iter().rev().take_while(is_attached).count();
    comments.split_off(comments.len() - count)
}

/// Joins the first few lines, each cut to a width.
fn excerpt<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let shown = lines.take(MAX_LINES + 1).enumerate().map(|(index, line)| match line.len() {
        _ if index == MAX_LINES => "...".into(),
        ..=MAX_LINE_BYTES => line.into(),
        _ => format!("{} ...", &line[..line.floor_char_boundary(MAX_LINE_BYTES)]),
    });
    Vec::<String>::from_iter(shown).join("\n")
}

impl Project {
    /// Explains the word or the name at a cursor.
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let (file, token) = (self.file(), self.file().token_near(offset)?);
        let bytes = file.tree.bytes(token);
        let plain = |code, text| Some(Hover { bytes: bytes.clone(), code, text, value: None });
        if let Some(included) = self.included_at(token) {
            let text =
                if included.is_built_in() { "Built into kinora.".into() } else { included.path.display().to_string() };
            return plain(format!("#include {}", file.tree.token_text(token)), text);
        }
        if let Some(defined) = self.resolve(file, token) {
            return Some(self.hover_on_name(defined, bytes));
        }
        match term_at(&file.tree, token) {
            Some(term @ Term::Effect(kind)) => {
                plain(term.usage(), format!("{}\n\nFor example: {}", kind.help, kind.showcase()))
            }
            Some(term) => plain(term.usage(), term.meaning()),
            // The name comes from `--declare`, or from a file that is too large to read.
            None => {
                let name = Some(file.tree.word(token)).filter(|_| file.is_name(token))?;
                let (value, _) = self.value(name, offset)?;
                Some(Hover { value: value.text.clone(), ..plain(name.into(), sentence(value.kind))? })
            }
        }
    }

    fn hover_on_name(&self, defined: Defined, bytes: Range<usize>) -> Hover {
        let (tree, name) = (&defined.file.tree, defined.name());
        let is_parameter = defined.definition.kind == DefinitionKind::Parameter;
        let comment = if is_parameter { String::new() } else { defined.comment() };
        let mut code = String::from_iter(comment.lines().map(|line| format!("// {line}\n")));
        code += &excerpt(tree.text_of(defined.tokens()).lines());
        let evaluated = self.value(name, bytes.start).filter(|_| !defined.is_local());
        let mut text = match (evaluated, Sort::as_written(defined).noun()) {
            (Some((value, _)), _) => value.kind.to_owned(),
            _ if is_parameter => "a parameter".into(),
            (_, "") => "a variable".into(),
            (_, noun) => format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" }),
        };
        if defined.file.path != self.file().path {
            text += &format!(", from {}", defined.file.name());
        }
        text = sentence(&text);
        let written = defined.declaration().map(|declaration| tree.text_of(declaration.value));
        let value = evaluated.and_then(|(value, _)| value.text.clone()).filter(|value| Some(&**value) != written);
        if let Some((_, frame)) = evaluated.filter(|_| value.is_some()) {
            let definitions = self.files.iter().flat_map(|file| file.globals(name)).take(2).count();
            let is_set_once = definitions == 1 && defined.definition.kind != DefinitionKind::LoopCounter;
            text += if is_set_once { " Its value" } else { " Its last value" };
            text += &frame.map_or(":".into(), |number| format!(" in frame {number}:"));
        }
        Hover { bytes, code, text, value }
    }
}

fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
