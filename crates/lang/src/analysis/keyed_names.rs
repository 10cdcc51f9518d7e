//! Which variables and macro parameters get their values from key tracks.
//!
//! A value is only a number, so this is read from the text, and only when a `scale` turns out to hold a 0. Replayed
//! work therefore gives the same answer as evaluated work. Variables of one name count as one.

use crate::source::{Directive, SourceMap, Symbol, Token};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// The words that make a value keyed, unless the scene declares them.
const KEY_WORDS: [&str; 6] = ["From", "ease", "lag", "hold", "loop", "stagger"];

#[derive(Default)]
pub struct KeyedNames {
    /// The first token of each file that `names` was read from.
    files: Vec<u32>,
    names: FxHashSet<Symbol>,
}

impl KeyedNames {
    /// Whether the expression from `start` on holds a name whose value comes from keys.
    pub fn any_in(&mut self, sources: &SourceMap, start: u32) -> bool {
        if !sources.sources_in_use().map(|source| source.tokens.start).eq(self.files.iter().copied()) {
            self.files = sources.sources_in_use().map(|source| source.tokens.start).collect();
            self.names = keyed_names(sources);
        }
        words(sources, start..end_of_expression(sources, start)).any(|word| self.names.contains(&word))
    }
}

fn words(sources: &SourceMap, tokens: Range<u32>) -> impl Iterator<Item = Symbol> {
    tokens.filter_map(|at| if let Token::Word(word) = sources.token(at) { Some(word) } else { None })
}

fn keyed_names(sources: &SourceMap) -> FxHashSet<Symbol> {
    let all = || sources.sources_in_use().flat_map(|source| source.tokens.clone());
    let (mut users, mut parameters) = (FxHashMap::<Symbol, Vec<Symbol>>::default(), FxHashMap::default());
    let (mut declared, mut called) = (FxHashSet::default(), FxHashSet::default());
    let mut flow = |from: Range<u32>, to: Symbol| {
        words(sources, from).for_each(|word| users.entry(word).or_default().push(to));
    };
    for at in all() {
        if let (Token::Word(name), Token::OpenParen) = (sources.token(at), sources.token(at + 1)) {
            called.insert(name);
        }
        let (Token::Directive(directive, end), Token::Word(name)) = (sources.token(at), sources.token(at + 1)) else {
            continue;
        };
        match directive {
            Directive::Declare | Directive::Local => flow(at + 2..end_of_value(sources, at + 2), name),
            Directive::Macro => {
                let list = items(sources, at + 2);
                let body = list.last().map_or(at, |last| last.end)..end;
                // A macro gives what stands in it outside its own declarations.
                let mut from = body.start;
                for at in body.clone() {
                    if let Token::Directive(Directive::Declare | Directive::Local, _) = sources.token(at) {
                        flow(from..at, name);
                        from = end_of_value(sources, at + 2);
                    }
                }
                flow(from..body.end, name);
                parameters.insert(name, Vec::from_iter(list.into_iter().map(|item| words(sources, item).last())));
            }
            _ => continue,
        }
        declared.insert(name);
    }
    for at in all() {
        if let Token::Word(name) = sources.token(at)
            && let Some(parameters) = parameters.get(&name)
        {
            for (argument, parameter) in items(sources, at + 1).into_iter().zip(parameters) {
                if let Some(parameter) = *parameter {
                    flow(argument, parameter);
                }
            }
        }
    }
    declared.extend(parameters.values().flatten().flatten());
    // The variables of `#for` and `#read` have no declaration, but they are never called.
    called.retain(|name| !declared.contains(name));
    let is_key_word = |word: &Symbol| KEY_WORDS.contains(&&**sources.name(*word)) && called.contains(word);
    let (mut keyed, mut waiting) = (FxHashSet::default(), Vec::from_iter(users.keys().copied().filter(is_key_word)));
    while let Some(name) = waiting.pop() {
        waiting.extend(users.remove(&name).into_iter().flatten().filter(|&user| keyed.insert(user)));
    }
    keyed
}

/// Returns the end of a declaration that could be of a number. A block is no number, so it ends one at once.
fn end_of_value(sources: &SourceMap, start: u32) -> u32 {
    let ends = |&at: &u32| match sources.token(at) {
        Token::Directive(directive, _) => matches!(directive, Directive::Declare | Directive::Local | Directive::Macro),
        Token::OpenBrace => !matches!(sources.token(at - 1), Token::CloseBracket),
        token => matches!(token, Token::Semicolon | Token::EndOfFile),
    };
    (start..).find(ends).unwrap_or(start)
}

/// Returns the first token that cannot belong to the expression: a directive, a brace, or a word after a finished
/// operand.
fn end_of_expression(sources: &SourceMap, start: u32) -> u32 {
    let (mut depth, mut has_operand) = (0, false);
    let ends = |&at: &u32| {
        let token = sources.token(at);
        let is_word = matches!(token, Token::Word(_) | Token::Keyword(_));
        let ends = token == Token::EndOfFile
            || (depth == 0 && (matches!(token, Token::Directive(..) | Token::CloseBrace) || (is_word && has_operand)));
        match token {
            Token::OpenParen | Token::OpenBracket => depth += 2,
            Token::CloseParen | Token::CloseBracket => depth -= 2,
            // Within parentheses these may be comparisons.
            Token::Less if depth == 0 => depth = 1,
            Token::Greater if depth == 1 => depth = 0,
            _ => {}
        }
        has_operand = !matches!(token, Token::Plus | Token::Minus | Token::Star | Token::Slash | Token::Dot);
        ends
    };
    (start..).find(ends).unwrap_or(start)
}

/// Returns the tokens of each item in the parentheses that open at `open`.
fn items(sources: &SourceMap, open: u32) -> Vec<Range<u32>> {
    if sources.token(open) != Token::OpenParen {
        return Vec::new();
    }
    let (mut items, mut start, mut depth, mut vectors) = (Vec::new(), open + 1, 0, 0);
    for at in open + 1.. {
        match (sources.token(at), depth) {
            (Token::CloseParen, 0) | (Token::EndOfFile, _) => {
                items.push(start..at);
                break;
            }
            (Token::Comma, 0) if vectors == 0 => items.push(std::mem::replace(&mut start, at + 1)..at),
            (Token::OpenParen | Token::OpenBrace, _) => depth += 1,
            (Token::CloseParen | Token::CloseBrace, _) => depth -= 1,
            // Comparisons need parentheses, so these belong to a vector.
            (Token::Less, 0) => vectors += 1,
            (Token::Greater, 0) => vectors -= 1,
            _ => {}
        }
    }
    items
}
