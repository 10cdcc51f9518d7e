//! What a token means: a word of the language, or a name with its definition in one of the project's files.

use super::expectation::{Expectation, effect_of};
use super::file::{File, Place};
use super::project::Project;
use super::term::Term;
use kinora_cel::effects;
use kinora_lang::Summary;
use kinora_syntax::scanner::Punct;
use kinora_syntax::{Declaration, Definition, DefinitionKind, Directive, Keyword, SyntaxTree, TokenKind, schema};
use std::sync::Arc;

/// A definition in one of the project's files.
#[derive(Clone, Copy)]
pub struct Defined<'a> {
    pub file: &'a Arc<File>,
    pub definition: &'a Definition,
}

impl<'a> Defined<'a> {
    pub fn name(self) -> &'a str {
        self.file.tree.word(self.definition.token)
    }

    pub fn is_local(self) -> bool {
        self.file.is_local(self.definition)
    }

    /// Returns the directive that makes the definition, or the `function` whose parameter it is.
    pub fn opener(self) -> usize {
        let tree = &self.file.tree;
        let opens =
            |&at: &usize| tree.directive(at).is_some() || tree.kind(at) == TokenKind::Keyword(Keyword::Function);
        (0..self.definition.token).rev().find(opens).unwrap_or(0)
    }

    /// Returns the `#declare` or `#local`, if it gives a value to this name alone.
    pub fn declaration(self) -> Option<Declaration> {
        self.file.tree.declaration_at(self.opener()).filter(|declaration| declaration.names.len() == 1)
    }

    /// Lists the parameters, if the name is that of a macro or a function.
    pub fn parameters(self) -> Option<Vec<&'a str>> {
        let tree = &self.file.tree;
        let paren = match self.definition.kind {
            DefinitionKind::Macro => self.definition.token + 1,
            _ => Some(self.declaration()?.value.start).filter(|&start| tree.word(start) == "function")? + 1,
        };
        let is_plain = self.definition.kind != DefinitionKind::Macro && !tree.is(paren, Punct::OpenParen);
        if is_plain {
            return Some(if tree.word(paren + 1) == "spline" { vec!["x"] } else { vec!["x", "y", "z"] });
        }
        let words = (paren + 1..tree.after_brackets(paren).unwrap_or(0)).map(|at| tree.word(at));
        Some(words.filter(|word| !matches!(*word, "" | "optional")).collect())
    }
}

impl Project {
    /// Finds the definition of the name at a cursor, or the start of the file that an `#include` there names.
    pub fn definition(&self, offset: usize) -> Option<Place> {
        let token = self.file().token_near(offset)?;
        if let Some(file) = self.included_at(token) {
            return Some(Place { file: file.clone(), bytes: 0..0 });
        }
        let Defined { file, definition } = self.resolve(self.file(), token)?;
        Some(file.place(definition.token))
    }

    /// Returns the file that a token of an `#include` names.
    pub(super) fn included_at(&self, token: usize) -> Option<&Arc<File>> {
        let tree = &self.file().tree;
        let name = tree.string(token).filter(|_| tree.directive(token.wrapping_sub(1)) == Some(Directive::Include))?;
        self.included.get(name)?.map(|index| &self.files[index])
    }

    /// Finds the definition that a token most likely refers to. Only evaluation could tell for certain.
    pub(super) fn resolve<'a>(&'a self, file: &'a Arc<File>, token: usize) -> Option<Defined<'a>> {
        let name = Some(file.tree.word(token)).filter(|_| file.is_name(token))?;
        let here = |definition| Defined { file, definition };
        let is_earlier = |it: &&'a Definition| {
            let is_being_defined = || here(it).declaration().is_some_and(|it| it.value.contains(&token));
            it.token == token || (it.token < token && !is_being_defined())
        };
        let earlier = || file.local(name, token).or_else(|| file.globals(name).rev().find(is_earlier)).map(here);
        // A loop may use a local name above the line that sets it.
        let later = || file.locals_around(name, token).next().map(here);
        // In `#declare A = A + 1;` the second name is from another file, if one has it.
        let is_around = |it: Defined| Arc::ptr_eq(it.file, file) && it.definition.token < token;
        let elsewhere = || self.globals(name).min_by_key(|&it| (is_around(it), it.file.is_library));
        earlier().or_else(elsewhere).or_else(later).filter(|_| !is_word(&file.tree, token))
    }

    /// Finds the first global definition of a name, in the user's own files if there is one.
    pub(super) fn global(&self, name: &str) -> Option<Defined<'_>> {
        self.globals(name).min_by_key(|defined| defined.file.is_library)
    }

    /// Lists the first global definition of a name in each file that has one.
    fn globals<'a>(&'a self, name: &str) -> impl Iterator<Item = Defined<'a>> {
        self.files.iter().filter_map(move |file| Some(Defined { file, definition: file.globals(name).next()? }))
    }

    /// Returns the value that a global name has had at the end of a checked frame, and that frame's number in a film.
    /// A frame of the shot that lies around `offset` comes first.
    pub(super) fn value(&self, name: &str, offset: usize) -> Option<(&Summary, Option<u32>)> {
        let frames = &self.report.as_ref()?.frames;
        let shots = if frames.len() > 1 { self.file().tree.shots() } else { Vec::new() };
        let shot = shots.into_iter().find(|shot| shot.bytes.contains(&offset)).and_then(|shot| shot.name);
        let own = frames.iter().filter(|frame| frame.shot == shot);
        own.chain(frames).find_map(|frame| Some((frame.values.get(name)?, frame.number)))
    }
}

/// Whether a token is meant as one of kinora's words, though a scene may use any of them as a name too.
pub fn is_word(tree: &SyntaxTree, token: usize) -> bool {
    let (word, offset, last) = (tree.word(token), tree.bytes(token).start, token.wrapping_sub(1));
    if tree.directive(last) == Some(Directive::Shot) || (tree.word(last) == "fx" && effects::find(word).is_some()) {
        return true;
    }
    let block = || tree.enclosing_block(offset);
    if let Some(block) = block().filter(|&it| effect_of(tree, it).is_some_and(|kind| kind.position(word).is_some())) {
        return tree.effect(block).is_none_or(|call| !call.is_in_value(token));
    }
    if !schema::vocabulary().contains_key(word) || tree.is(token + 1, Punct::OpenParen) {
        return false;
    }
    let expectation = Expectation::at(tree, offset);
    let has_own_value = tree.word(token + 1) == word
        || matches!(tree.kind(token + 1), TokenKind::Number | TokenKind::String | TokenKind::Punct(Punct::Less));
    tree.is(token + 1, Punct::OpenBrace)
        || expectation.term(word).is_some_and(|term| match term {
            Term::Row(_) => !term.opens_block() && (expectation.due.is_none() || has_own_value),
            _ => true,
        })
}

/// Finds the meaning that a directive or a word of the language has at its place.
pub fn term_at(tree: &SyntaxTree, token: usize) -> Option<Term> {
    if let Some(directive) = tree.directive(token) {
        let is_meant = |term: &Term| match directive {
            Directive::Shot => term.word() == Directive::SHOT,
            _ => Keyword::named(term.word()).and_then(Directive::of) == Some(directive),
        };
        return Term::directives().find(is_meant);
    }
    let (word, expectation) = (tree.word(token), Expectation::at(tree, tree.bytes(token).start));
    let as_value = || schema::builtin(word).filter(|_| !expectation.values.is_empty()).map(Term::Row);
    let in_block = || expectation.unlikely.iter().copied().find(|term| term.word() == word);
    let anywhere = || schema::vocabulary().get(word).map(|&row| Term::Row(row));
    expectation.term(word).or_else(as_value).or_else(in_block).or_else(anywhere)
}
