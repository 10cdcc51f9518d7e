//! One version of one file, and the scopes of its names.

use super::lines::Lines;
use kinora_syntax::scanner::Punct;
use kinora_syntax::{Definition, DefinitionKind, Directive, SyntaxTree, TokenKind};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// One version of one file, which never changes.
pub struct File {
    /// Where the file is. That of an include file which is built into kinora is on no disk.
    pub path: PathBuf,
    /// The text and its syntax.
    pub tree: SyntaxTree,
    /// Whether the file comes with POV-Ray or kinora.
    pub is_library: bool,
    /// Whether the text is an editor's, and may differ from that on disk.
    pub(super) is_open: bool,
    lines: OnceLock<Lines>,
    includes: OnceLock<Vec<usize>>,
    /// The tokens of each scope of local names that lies in no other, in order.
    outer_scopes: OnceLock<Vec<Range<usize>>>,
}

/// Some bytes of a file.
#[derive(Clone)]
pub struct Place {
    /// The version of the file that the bytes are of.
    pub file: Arc<File>,
    /// The bytes.
    pub bytes: Range<usize>,
}

/// Whether a file is one to render, going by its name. Any other is meant to be included.
pub(super) fn is_scene(path: &Path) -> bool {
    kinora_lang::has_extension(path, &["pov"])
}

impl File {
    pub(super) fn new(path: PathBuf, text: String, is_library: bool) -> Self {
        let (lines, includes, outer_scopes) = Default::default();
        Self { path, tree: SyntaxTree::new(text), is_library, is_open: false, lines, includes, outer_scopes }
    }

    pub(super) fn opened(self) -> Self {
        Self { is_open: true, ..self }
    }

    /// Returns the index of the lines.
    pub fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::new(self.tree.text()))
    }

    /// Whether the file is inside the program, and on no disk.
    pub fn is_built_in(&self) -> bool {
        self.is_library && self.path.is_relative()
    }

    /// Returns the file's name without its folder.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn place(self: &Arc<Self>, token: usize) -> Place {
        Place { file: self.clone(), bytes: self.tree.bytes(token) }
    }

    /// Lists the token of each string that names a file to include.
    pub(super) fn includes(&self) -> &[usize] {
        self.includes.get_or_init(|| {
            let named = self.tree.directives().filter(|&(_, kind)| kind == Directive::Include).map(|(at, _)| at + 1);
            named.filter(|&at| self.tree.kind(at) == TokenKind::String).collect()
        })
    }

    /// Finds the word, directive or string that a cursor is in or just after.
    pub(super) fn token_near(&self, offset: usize) -> Option<usize> {
        let has_meaning = |&at: &usize| {
            use TokenKind::{Directive, Keyword, Name, String};
            matches!(self.tree.kind(at), Keyword(_) | Name | Directive(_) | String) && offset <= self.tree.bytes(at).end
        };
        let at = self.tree.token_at(offset)?;
        [at, at.wrapping_sub(1)].into_iter().find(has_meaning)
    }

    /// Whether a token has the form of a variable's name. A word after a dot is a key, unless it is one of `global`.
    pub(super) fn is_name(&self, token: usize) -> bool {
        let is_key = self.tree.is(token.wrapping_sub(1), Punct::Dot)
            && !matches!(self.tree.token_text(token.wrapping_sub(2)), "global" | "local");
        self.tree.kind(token) == TokenKind::Name && !is_key
    }

    /// Whether a definition is seen only in a part of this file. A `#local` outside macros is seen by the files that are
    /// included after it, so in the user's own files it counts as global.
    pub(super) fn is_local(&self, definition: &Definition) -> bool {
        match definition.kind {
            DefinitionKind::Parameter => true,
            DefinitionKind::Local | DefinitionKind::LoopCounter => definition.scope.start > 0 || self.is_library,
            _ => false,
        }
    }

    /// Finds the last local definition of a name that holds at a token, in the narrowest scope that has one.
    pub(super) fn local(&self, name: &str, token: usize) -> Option<&Definition> {
        // In `#local A = A + 1;` the second name is still the outer one.
        let holds = |it: &&Definition| {
            let is_being_defined =
                || self.tree.declaration_at(it.token - 1).is_some_and(|it| it.value.contains(&token));
            it.token == token || (it.token < token && !(it.kind == DefinitionKind::Local && is_being_defined()))
        };
        self.locals_around(name, token).filter(holds).max_by_key(|it| (it.scope.start, it.token))
    }

    /// Lists the local definitions of a name whose scopes hold a token, before or after it.
    pub(super) fn locals_around(&self, name: &str, token: usize) -> impl Iterator<Item = &Definition> {
        let scopes = self.outer_scopes();
        let outer = scopes.get(scopes.partition_point(|scope| scope.end <= token)).filter(|it| it.start <= token);
        let within = outer.map_or(&[][..], |outer| {
            let all = self.tree.names().definitions(name);
            &all[all.partition_point(|it| it.token < outer.start)..all.partition_point(|it| it.token < outer.end)]
        });
        within.iter().filter(move |it| self.is_local(it) && it.scope.contains(&token))
    }

    /// Lists the definitions of a name that other files can see. A `#declare` of a local name sets that one.
    pub(super) fn globals<'a>(&'a self, name: &str) -> impl DoubleEndedIterator<Item = &'a Definition> + use<'a> {
        let is_global =
            |it: &&Definition| !self.is_local(it) && self.local(self.tree.word(it.token), it.token).is_none();
        self.tree.names().definitions(name).iter().filter(is_global)
    }

    fn outer_scopes(&self) -> &[Range<usize>] {
        self.outer_scopes.get_or_init(|| {
            let locals = self.tree.names().all_definitions().filter(|it| self.is_local(it));
            let mut scopes = Vec::from_iter(locals.map(|it| it.scope.clone()));
            scopes.sort_unstable_by_key(|scope| scope.start);
            scopes.dedup_by(|inner, outer| {
                let overlaps = inner.start < outer.end;
                if overlaps {
                    outer.end = outer.end.max(inner.end);
                }
                overlaps
            });
            scopes
        })
    }
}
