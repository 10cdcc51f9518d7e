//! The class of each word, which tells apart what a grammar cannot: kinora's words, macros, parameters and variables.

use super::Class;
use super::expectation::effect_of;
use super::names::is_word;
use super::project::Project;
use super::term::Term;
use kinora_cel::effects::Sort;
use kinora_syntax::scanner::Punct;
use kinora_syntax::{Directive, TokenKind, schema};
use rustc_hash::FxHashMap;
use std::ops::Range;

impl Project {
    /// Lists the bytes and the class of each directive and known word that starts within some bytes. None spans lines.
    pub fn classes(&self, bytes: Range<usize>) -> Vec<(Range<usize>, Class)> {
        let (file, tree) = (self.file(), &self.file().tree);
        let (mut globals, mut words) = (FxHashMap::default(), FxHashMap::default());
        let mut class_of = |at: usize| {
            let word = tree.word(at);
            if tree.directive(at).is_some() || tree.directive(at.wrapping_sub(1)) == Some(Directive::Shot) {
                return (!tree.token_text(at).contains(['\n', '\r'])).then_some(Class::Directive);
            } else if word.is_empty() {
                return None;
            } else if tree.is(at.wrapping_sub(1), Punct::Dot) {
                return Some(Class::Property);
            }
            if tree.kind(at) == TokenKind::Name {
                let local = file.local(word, at).map(|definition| super::names::Defined { file, definition }.class());
                let named =
                    local.or_else(|| *globals.entry(word).or_insert_with(|| self.global(word).map(|it| it.class())));
                if let Some(class) = named.filter(|_| !is_word(tree, at)) {
                    return Some(class);
                }
            }
            if tree.is(at + 1, Punct::OpenBrace) {
                return Some(Class::Block);
            }
            if let Some(effect) = tree.enclosing_block(tree.bytes(at).start).and_then(|block| effect_of(tree, block)) {
                let offers = |sort| matches!(sort, Sort::Choice(all) if all.contains(&word));
                if effect.position(word).is_some() {
                    return Some(Class::Property);
                } else if effect.parameters.iter().any(|parameter| offers(parameter.sort)) {
                    return Some(Class::Choice);
                }
            }
            *words.entry(word).or_insert_with(|| {
                let class = Term::Row(schema::vocabulary().get(word)?).class();
                Some(if class == Class::Block { Class::Property } else { class })
            })
        };
        let tokens = tree.tokens_before(bytes.start)..tree.tokens_before(bytes.end);
        tokens.filter_map(|at| Some((tree.bytes(at), class_of(at)?))).collect()
    }
}
