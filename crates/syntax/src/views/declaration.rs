//! Directives: how far each reaches, and the parts of declarations and macros.

use crate::directive::Directive;
use crate::keyword::Keyword;
use crate::scanner::Punct;
use crate::tree::{SyntaxTree, TokenKind};
use std::ops::Range;

/// A `#declare` or `#local`.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The tokens from the directive to the value, and the semicolon if there is one.
    pub tokens: Range<usize>,
    /// The names that are given values. Only a form such as `#declare (A, B) = (1, 2);` has several.
    pub names: Vec<usize>,
    /// The tokens after the `=`, which are none while the value is half typed.
    pub value: Range<usize>,
}

/// A `#macro`.
#[derive(Clone, Debug)]
pub struct Macro {
    /// The token of the macro's name.
    pub name: usize,
    /// The tokens of the parameters' names.
    pub parameters: Vec<usize>,
    /// The tokens between the parameters and the `#end`, or the end of the file if that is missing.
    pub body: Range<usize>,
}

impl SyntaxTree {
    /// Lists every directive's token and kind, in order.
    pub fn directives(&self) -> impl Iterator<Item = (usize, Directive)> {
        (0..self.token_count()).filter_map(|at| Some((at, self.directive(at)?)))
    }

    /// Returns the token after a directive and its own arguments. The body of a construct is no part of those.
    pub fn directive_end(&self, at: usize) -> usize {
        use Directive::*;
        let end = match self.directive(at) {
            Some(Declare | Local) => self.declaration_at(at).map(|declaration| declaration.tokens.end),
            Some(Macro | Shot) => self.after_brackets(at + 2),
            Some(If | Ifdef | Ifndef | Elseif | Switch | Case | Range | While | For | Read | Write | Default) => {
                self.after_brackets(at + 1)
            }
            Some(Version) => self.after_semicolon(at).or(self.expression_end(at + 1)),
            Some(Include | Debug | Warning | Error | Undef | Fclose) => self.value_end(at + 1),
            Some(Fopen) => self.value_end(at + 2).map(|mode| mode + usize::from(!self.word(mode).is_empty())),
            Some(Else | AnyCase | Break | End | Other) | None => None,
        };
        end.unwrap_or(at + 1)
    }

    /// Returns the token after the semicolon that ends a directive, unless a block or another directive comes first.
    pub(crate) fn after_semicolon(&self, directive: usize) -> Option<usize> {
        let stop = (directive + 1..self.token_count()).find(|&at| {
            matches!(self.kind(at), TokenKind::Punct(Punct::Semicolon | Punct::OpenBrace) | TokenKind::Directive(_))
        })?;
        self.is(stop, Punct::Semicolon).then_some(stop + 1)
    }

    /// Lists the directives of the constructs around a token, outermost first.
    pub(crate) fn constructs_around(&self, token: usize) -> impl DoubleEndedIterator<Item = usize> {
        let earlier = &self.constructs()[..self.constructs().partition_point(|construct| construct.start < token)];
        earlier.iter().filter(move |construct| construct.close.is_none_or(|close| close > token)).map(|it| it.start)
    }

    /// Returns the directive of the innermost construct around a token.
    pub(crate) fn construct_around(&self, token: usize) -> Option<usize> {
        self.constructs_around(token).next_back()
    }

    /// Whether a token lies in no block and in no construct, and so is part of every frame.
    pub fn is_outermost(&self, token: usize) -> bool {
        self.enclosing_block(self.bytes(token).start).is_none() && self.construct_around(token).is_none()
    }

    /// Lists the files that are included, each as its name if that is a plain string.
    pub fn includes(&self) -> impl Iterator<Item = Option<&str>> {
        self.directives().filter(|&(_, directive)| directive == Directive::Include).map(|(at, _)| self.string(at + 1))
    }

    /// Reads the declaration that a token starts.
    pub fn declaration_at(&self, directive: usize) -> Option<Declaration> {
        let (names, after_names) = self.declared_names(directive)?;
        let start = after_names + usize::from(self.is(after_names, Punct::Equal));
        let mut end = self.value_end(start).unwrap_or(start);
        // A texture that follows directly is another layer.
        while [start, end].map(|at| self.kind(at)) == [TokenKind::Keyword(Keyword::Texture); 2]
            && let Some(next) = self.after_brackets(end + 1)
        {
            end = next;
        }
        Some(Declaration {
            tokens: directive..end + usize::from(self.is(end, Punct::Semicolon)),
            names,
            value: start..end,
        })
    }

    /// Returns the names on the left side of a declaration, and the token after that side.
    pub(super) fn declared_names(&self, directive: usize) -> Option<(Vec<usize>, usize)> {
        self.directive(directive).filter(|kind| matches!(kind, Directive::Declare | Directive::Local))?;
        let (mut names, mut at) = (Vec::new(), directive + 1);
        let is_list = |at| matches!(self.kind(at), TokenKind::Punct(Punct::OpenParen | Punct::OpenBrace | Punct::Less));
        let mut is_in_list = false;
        loop {
            match self.kind(at) {
                TokenKind::Keyword(Keyword::Deprecated | Keyword::Once) | TokenKind::String => {}
                TokenKind::Name if self.is_optional_mark(at) || (self.word(at) == "optional" && is_list(at + 1)) => {}
                TokenKind::Name => {
                    names.push(at);
                    while self.is(at + 1, Punct::OpenBracket) || self.is(at + 1, Punct::Dot) {
                        at = self.after_brackets(at + 1).map_or(at + 2, |after| after - 1);
                    }
                    if !is_in_list {
                        return Some((names, (at + 1).min(self.token_count())));
                    }
                }
                TokenKind::Punct(Punct::Comma) if is_in_list => {}
                TokenKind::Punct(_) if is_in_list => return Some((names, at + 1)),
                _ if is_list(at) => is_in_list = true,
                _ => return None,
            }
            at += 1;
        }
    }

    /// Whether a token is the word `optional` before a name, and so not a name itself.
    fn is_optional_mark(&self, token: usize) -> bool {
        self.word(token) == "optional" && self.kind(token + 1) == TokenKind::Name
    }

    /// Returns the name that a plain `#declare` or `#local` gives to the value that starts at a token.
    pub fn declared_name(&self, value: usize) -> Option<&str> {
        let is_declared = matches!(self.directive(value.checked_sub(3)?), Some(Directive::Declare | Directive::Local));
        (is_declared && self.is(value - 1, Punct::Equal)).then(|| self.token_text(value - 2))
    }

    /// Reads the macro that a token starts.
    pub fn macro_at(&self, directive: usize) -> Option<Macro> {
        let name = directive + 1;
        if self.directive(directive) != Some(Directive::Macro) || self.kind(name) != TokenKind::Name {
            return None;
        }
        let start = self.after_brackets(name + 1).unwrap_or(name + 1);
        let end = self.construct_at(directive)?.close.unwrap_or(self.token_count());
        Some(Macro { name, parameters: self.parameters(name + 1), body: start..end.max(start) })
    }

    /// Lists the names directly within the parentheses that open at a token.
    pub(super) fn parameters(&self, paren: usize) -> Vec<usize> {
        let end = self.after_brackets(paren).filter(|_| self.is(paren, Punct::OpenParen)).unwrap_or(0);
        let is_name = |&at: &usize| self.kind(at) == TokenKind::Name && !self.is_optional_mark(at);
        self.siblings(paren + 1..end).filter(is_name).collect()
    }
}
