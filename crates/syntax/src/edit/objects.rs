//! Naming, copying and grouping objects.

use super::Edit;
use crate::directive::Directive;
use crate::tree::SyntaxTree;
use crate::views::MAX_NAME_COMMENT;
use std::ops::Range;

impl SyntaxTree {
    /// Names a block by a comment after its brace. A name that is too long to count as one is cut short.
    pub fn rename_block(&self, block: usize, name: &str) -> Option<Edit> {
        let name = Vec::from_iter(name.split_whitespace()).join(" ");
        let name = name[..name.floor_char_boundary(MAX_NAME_COMMENT)].trim_end();
        let brace = self.blocks()[block].keyword + 1;
        let gap = self.bytes(brace).end..self.bytes(brace + 1).start;
        let text = &self.text()[gap.clone()];
        let line = text.split(['\n', '\r']).next().filter(|_| !name.is_empty())?;
        let is_name = line.trim().strip_prefix("//").is_some_and(|old| old.trim().len() <= MAX_NAME_COMMENT);
        if line.len() < text.len() && (is_name || line.trim().is_empty()) {
            return Some(Edit::replace(gap.start..gap.start + line.len(), format!(" // {name}")));
        }
        // What follows the brace moves to a line of its own.
        let blanks = gap.start..gap.end - text.trim_start().len();
        let indentation = self.indentation(self.bytes(brace).start);
        Some(Edit::replace(blanks, format!(" // {name}{}{indentation}  ", self.line_end())))
    }

    /// Returns a closed block's text as it would stand at the margin, with `\n` for its line ends.
    pub fn copy_block(&self, block: usize) -> Option<String> {
        Some(self.unindented(self.blocks()[block].keyword..self.blocks()[block].close? + 1, Vec::new()))
    }

    /// Like [`Self::copy_block`], but a character takes the declaration of its walk along.
    pub fn copy_object(&self, block: usize) -> Option<String> {
        let walk = self.walk_used_by(block).and_then(|rig| {
            Some(format!("#declare {} = {}\n", self.declared_name(self.blocks()[rig].keyword)?, self.copy_block(rig)?))
        });
        Some(walk.unwrap_or_default() + &self.copy_block(block)?)
    }

    /// Deletes a block, and the walk of a character.
    pub fn remove_object(&self, block: usize) -> Option<Edit> {
        self.removable_tokens(block).and(self.object_tokens(block)).map(|tokens| self.cut(tokens))
    }

    /// Returns an object's tokens with those that belong to it alone: its centre if a camera follows it, and its walk
    /// if that is declared just before it.
    pub(super) fn object_tokens(&self, block: usize) -> Option<Range<usize>> {
        let tokens = self.followed_tokens(block).or_else(|| self.removable_tokens(block))?;
        let walk = self.walk_used_by(block).and_then(|rig| self.declaration_at(self.blocks()[rig].keyword - 3));
        let own = walk.filter(|walk| {
            let name = walk.names[0];
            let is_its_use = |at: &&usize| self.definition_of(**at).is_some_and(|found| found.token == name);
            walk.tokens.end == tokens.start
                && self.names().uses(self.word(name)).iter().filter(is_its_use).all(|at| tokens.contains(at))
        });
        Some(own.map_or(tokens.start, |walk| walk.tokens.start)..tokens.end)
    }

    /// Moves blocks, given in the order written, into a new `union` that stands where the last of them did.
    ///
    /// It refuses if that could change the scene: they lie in different blocks, shots, loops or branches, are parts of
    /// a cut, or would move past a new value of a name that they use, or past a `#default`, `#include`, `#version` or
    /// `#read`.
    pub fn group_blocks(&self, blocks: &[usize], name: &str) -> Option<Vec<Edit>> {
        let tokens: Vec<_> = blocks.iter().map(|&block| self.removable_tokens(block)).collect::<Option<_>>()?;
        let ((last, others), parent) = (tokens.split_last()?, self.blocks()[blocks[0]].parent);
        let is_plain = parent.is_none_or(|parent| matches!(self.keyword(parent), "union" | "merge" | "light_group"));
        if !is_plain || blocks.iter().any(|&block| self.blocks()[block].parent != parent) || !self.may_gather(&tokens) {
            return None;
        }
        let bytes = self.bytes_of(last.clone());
        let margin = format!("{}{}", self.line_end(), self.indentation(bytes.start));
        let parts: Vec<_> = blocks.iter().map(|&block| self.copy_block(block)).collect::<Option<_>>()?;
        let body = format!("\n{}", parts.join("\n")).replace('\n', "\n  ");
        let union = Edit::replace(bytes, format!("union {{ // {name}{body}\n}}").replace('\n', &margin));
        Some(others.iter().map(|tokens| self.cut(tokens.clone())).chain([union]).collect())
    }

    /// Whether runs of tokens mean the same when all stand at the place of the last.
    fn may_gather(&self, runs: &[Range<usize>]) -> bool {
        let (mut used, mut depth) = (rustc_hash::FxHashSet::default(), 0);
        for [run, next] in runs.array_windows() {
            used.extend(run.clone().map(|at| self.word(at)));
            for (at, directive) in (run.end..next.start).filter_map(|at| Some((at, self.directive(at)?))) {
                match directive {
                    Directive::Declare | Directive::Local | Directive::Undef | Directive::Macro | Directive::Fopen
                        if used.contains(self.word(at + 1)) =>
                    {
                        return false;
                    }
                    Directive::For if used.contains(self.word(at + 2)) => return false,
                    // What these change cannot be told from the name that follows them.
                    Directive::Default | Directive::Include | Directive::Version | Directive::Read => return false,
                    Directive::End if depth > 0 => depth -= 1,
                    Directive::End | Directive::Break if depth == 0 => return false,
                    _ if depth == 0 && directive.starts_branch() => return false,
                    _ => depth += usize::from(directive.opens_construct()),
                }
            }
            if depth > 0 {
                return false;
            }
        }
        true
    }
}
