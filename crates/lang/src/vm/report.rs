//! Errors and warnings: where they point, and what they suggest.

use super::{FileName, Parser, record};
use crate::diagnostic::spelling::did_you_mean;
use crate::diagnostic::{Diagnostic, Location, Severity};
use crate::files::{self, includes};
use crate::grammar::words;
use crate::numeric::Numeric;
use crate::setup::{Message, Setup};
use crate::source::braces::{self, Balance};
use crate::source::token::{Directive, Span, Symbol, Token};
use crate::values::Value;
use kinora_syntax::keyword::Keyword;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// What has been said already.
#[derive(Default)]
pub struct Warnings {
    spans: FxHashSet<Span>,
    /// Spans change when a file does.
    said: FxHashSet<(PathBuf, usize, String)>,
    has_explained_non_number: bool,
    /// How often each place has asked whether a trial is due.
    askings: FxHashMap<Span, u32>,
}

impl Warnings {
    pub fn forget_spans(&mut self) {
        self.spans.clear();
        self.askings.clear();
    }

    /// Gives a warning, unless its line has had the same or there have been too many.
    pub fn say(&mut self, warning: Diagnostic, setup: &Setup) {
        let Some(Location { file, line, .. }) = &warning.location else { return };
        let count = self.said.len();
        if count <= MOST_WARNINGS && self.said.insert((file.clone(), *line, warning.message.clone())) {
            let warning =
                if count < MOST_WARNINGS { warning } else { *Diagnostic::error("further warnings are not shown") };
            (setup.sink)(Message::Warning(&Diagnostic { severity: Severity::Warning, ..warning }));
        }
    }

    /// Whether to make a costly trial that may end in a warning at `span`. A place that is reached often, in a loop or
    /// a film, is tried at first and then now and again.
    pub fn is_trial_due(&mut self, span: Span) -> bool {
        let askings = self.askings.entry(span).or_default();
        *askings = askings.wrapping_add(1);
        !self.spans.contains(&span) && (*askings <= 4 || askings.is_multiple_of(16))
    }
}

const MOST_WARNINGS: usize = 50;
const MOST_CALLS_SHOWN: usize = 8;

impl Parser {
    #[cold]
    pub fn error(&self, span: Span, message: impl Display) -> Box<Diagnostic> {
        self.placed(Diagnostic::error(message), span)
    }

    pub fn placed(&self, mut diagnostic: Box<Diagnostic>, span: Span) -> Box<Diagnostic> {
        diagnostic.location = Some(self.library.locate(span));
        diagnostic.related = self.call_chain();
        diagnostic
    }

    /// Innermost first, with repeats counted, and the middle of a long chain left out.
    fn call_chain(&self) -> Vec<(String, Location)> {
        let mut sites: Vec<(Span, usize)> = Vec::new();
        for call in &self.calls {
            match sites.iter_mut().find(|(site, _)| *site == call.site) {
                Some((_, times)) => *times += 1,
                None => sites.push((call.site, 1)),
            }
        }
        if sites.len() > MOST_CALLS_SHOWN {
            sites.drain(MOST_CALLS_SHOWN / 2..sites.len() - MOST_CALLS_SHOWN / 2);
        }
        let notes = sites.into_iter().rev().map(|(site, times)| {
            let times = if times > 1 { format!(" ({times} times)") } else { String::new() };
            let note = match self.library.token(site.0) {
                Token::Word(name) => format!("in `{}`, called from here{times}", self.name(name)),
                _ => format!("in the file included here{times}"),
            };
            (note, self.library.locate(site))
        });
        notes.collect()
    }

    /// Given once for each span in a film. `message` is only formatted then.
    #[cold]
    pub fn warn(&mut self, span: Span, message: impl Display) {
        if self.warnings.said.len() <= MOST_WARNINGS && self.warnings.spans.insert(span) {
            self.warn_with_text(span, &message.to_string());
        }
    }

    /// The same, with advice.
    #[cold]
    pub fn warn_with_help(&mut self, span: Span, message: &str, help: impl Display) {
        if self.warnings.spans.insert(span) {
            self.warnings.say(*self.error(span, message).with_help(help), &self.setup);
        }
    }

    /// For the arithmetic that makes an infinite or undefined number.
    #[cold]
    pub fn warn_of_non_number(&mut self, span: Span, cause: impl Display) {
        self.warnings.has_explained_non_number = true;
        self.warn(span, format_args!("{cause}; an object placed by it is left out, and an undefined colour is black"));
    }

    /// For what an infinite or undefined number leads to, unless its cause has been pointed out.
    #[cold]
    pub fn warn_unless_explained(&mut self, span: Span, message: &str) {
        if !self.warnings.has_explained_non_number {
            self.warn(span, message);
        }
    }

    /// Given once for each line and text.
    pub fn warn_with_text(&mut self, span: Span, text: &str) {
        if self.warnings.said.len() <= MOST_WARNINGS {
            self.warnings.say(*self.error(span, text), &self.setup);
        }
    }

    /// "{what} is past the limit..", saying how to raise the limit of that name.
    #[cold]
    pub fn past_limit(&self, span: Span, what: impl Display, limit: &str) -> Box<Diagnostic> {
        self.placed(self.limit_error(what, limit), span)
    }

    pub fn limit_error(&self, what: impl Display, limit: &str) -> Box<Diagnostic> {
        let mut limits = self.setup.limits;
        let value = limits.by_name().into_iter().find(|(name, _)| *name == limit).map_or(0, |(_, value)| *value);
        Diagnostic::error(format_args!("{what} is past the {limit} limit of {value}"))
            .with_help(format_args!("if that is intended, raise it with `--limit {limit}=N`"))
    }

    /// The text of the token at `span`.
    pub fn spelling(&self, span: Span) -> String {
        match self.library.token(span.0) {
            Token::Word(name) => self.name(name).to_owned(),
            _ => {
                let location = self.library.locate(span);
                location.excerpt[location.marked].to_owned()
            }
        }
    }

    /// "expected {what}, found .." at the token last peeked, with a suggestion for a misspelt word.
    #[cold]
    pub fn expected(&self, what: &str) -> Box<Diagnostic> {
        let (error, balance) = (self.unexpected(what), braces::balance(&self.library, self.span));
        match balance {
            Balance::Even => error,
            Balance::Unclosed(brace) => braces::note(error, &self.library, brace, "is still open: its `}` is missing"),
            Balance::Stray => error.with_help("this `}` closes nothing: there is one too many, or a `{` is missing"),
        }
    }

    fn unexpected(&self, what: &str) -> Box<Diagnostic> {
        let is_ahead = self.span.0 == self.at;
        let (token, text) =
            (if is_ahead { self.token } else { self.library.token(self.span.0) }, self.spelling(self.span));
        let value = match token {
            Token::Word(name) => self.memory.get(self.memory.slot(name)),
            _ => self.value_ahead(),
        };
        let found = match token {
            Token::EndOfFile => "the end of the file".to_owned(),
            Token::Element if value.is_set() => format!("an element that is {}", value.kind()),
            Token::Element => "an element that has no value".to_owned(),
            Token::Name(_) | Token::Word(_) if value.is_set() => format!("`{text}`, which is {}", value.kind()),
            Token::Name(name) | Token::Word(name) => {
                let is_known =
                    words::all().any(|word| word == text) && self.library.token(self.span.0 + 1) == Token::OpenBrace;
                let remark = if is_known { "" } else { ", which is not declared" };
                let error = self.error(self.span, format_args!("expected {what}, found `{text}`{remark}"));
                if is_known && matches!(braces::balance(&self.library, self.span), Balance::Unclosed(_)) {
                    return error;
                }
                return self.advice_on(name).into_iter().fold(error, Diagnostic::with_help);
            }
            Token::Stray('\u{fffd}') => "a byte that is not UTF-8 text".to_owned(),
            Token::Stray('.') => "a second decimal point".to_owned(),
            Token::Stray('“' | '”' | '‘' | '’') => {
                format!("the curly quote {text}; strings need straight double quotes")
            }
            Token::Stray(character) if !character.is_ascii_graphic() => {
                format!("the character U+{:04X}", u32::from(character))
            }
            _ => format!("`{text}`"),
        };
        self.error(self.span, format_args!("expected {what}, found {found}"))
    }

    fn advice_on(&self, name: Symbol) -> Option<String> {
        let text = self.name(name);
        if let Some(advice) = record::advice_on_hidden(self, name) {
            return Some(advice);
        } else if self.memory.slot(name).local_index().is_some() {
            return Some(format!("`#local {text}` hides any outer `{text}` from its own right side"));
        } else if let Symbol::TO | Symbol::USING | Symbol::TO_USING = name {
            return Some(format!("`{text}` continues a key track, straight after `From (time, value)` or another key"));
        } else if let Some(advice) = words::proper_place(text, self.library.token(self.span.0 + 1) == Token::OpenBrace)
        {
            return Some(advice);
        } else if let Some(file) = includes::declaring(text) {
            return Some(format!("`#include \"{file}\"` declares it"));
        }
        let symbols = (0..self.library.symbol_count() as u32).map(Symbol);
        let is_meaningful =
            |symbol: &Symbol| symbol.0 <= Symbol::EASE.0 || self.memory.get(self.memory.slot(*symbol)).is_set();
        let names = symbols.filter(is_meaningful).map(|symbol| self.name(symbol));
        // Among equally near words the first wins, so those that this block takes come before the other keywords.
        let candidates = names.chain(braces::words_around(&self.library, self.span));
        let candidates = candidates.chain(Keyword::ALL.iter().map(|keyword| keyword.text())).chain(words::all());
        did_you_mean(text, candidates.filter(|word| !word.starts_with('#')))
    }

    #[cold]
    pub fn expected_token(&self, token: Token) -> Box<Diagnostic> {
        let text = if let Token::Keyword(keyword) = token { Some(keyword.text()) } else { token.punctuation() };
        self.expected(&format!("`{}`", text.unwrap_or_default()))
    }

    #[cold]
    pub fn unclosed(&self, brace: Span) -> Box<Diagnostic> {
        braces::note(self.unexpected("`}`"), &self.library, brace, "is still open")
    }

    #[cold]
    pub fn unmatched(&self, directive: Directive, span: Span) -> Box<Diagnostic> {
        let problem = match directive {
            Directive::End => "has nothing to end",
            Directive::Else | Directive::Elseif => "belongs to no `#if`",
            Directive::Case | Directive::Range | Directive::AnyCase => "is not directly inside a `#switch`",
            Directive::Break => "is not inside a loop, a `#switch` or a macro",
            _ => "has no `#end` in this file",
        };
        self.error(span, format_args!("this `#{}` {problem}", format!("{directive:?}").to_lowercase()))
    }

    #[cold]
    pub fn out_of_step(&self, span: Span) -> Box<Diagnostic> {
        self.error(span, "this ends a loop or macro that is not the one running")
    }

    #[cold]
    pub fn missing_semicolon(&self, declaration: Span) -> Box<Diagnostic> {
        let error = self.expected("`;`");
        let error = error
            .with_note("a float, vector or colour declaration has to end with one", self.library.locate(declaration));
        match self.token {
            Token::Less | Token::Greater | Token::Equal | Token::And | Token::Or | Token::Question => {
                error.with_help("comparisons and logic need parentheses round them")
            }
            Token::Directive(Directive::Else | Directive::End | Directive::If, _) => {
                error.with_help("a value chosen by `#if` needs parentheses round it")
            }
            _ => error,
        }
    }

    #[cold]
    pub fn too_wide(&self, span: Span, size: usize, value: &Numeric) -> Box<Diagnostic> {
        let kind = |value: Numeric| Value::from(value).kind();
        self.error(span, format_args!("expected {}, found {}", kind(Numeric::ZERO.widened(size)), kind(*value)))
    }

    #[cold]
    pub fn wrong_arguments(&self, site: Span, definition: Span, problem: std::fmt::Arguments) -> Box<Diagnostic> {
        self.error(site, format_args!("this call of `{}` {problem}", self.spelling(site)))
            .with_note("the macro is defined here", self.library.locate(Span(definition.0 + 1)))
    }

    #[cold]
    pub fn not_found(&self, file: &FileName) -> Box<Diagnostic> {
        let folders = self.assets.files.folders();
        if folders.iter().any(|folder| folder.join(&*file.name).exists()) {
            return self.error(file.span, format_args!("cannot read `{}`: it is not a regular file", file.name));
        }
        let shown = |folder: &PathBuf| {
            std::path::absolute(Path::new(".").join(folder)).unwrap_or_default().display().to_string()
        };
        let mut searched: Vec<String> = folders.iter().map(shown).collect();
        searched.dedup();
        let error = self.error(file.span, format_args!("cannot find `{}`", file.name));
        let error = error.with_help(format_args!("the folders searched were:\n{}", searched.join("\n")));
        if includes::is_standard(&file.name) {
            return error.with_help(
                "it comes with POV-Ray: install the package `povray-includes` (or `povray`), or add its folder with +L",
            );
        }
        let similar = folders.iter().find_map(|folder| files::similar_file(&folder.join(&*file.name)));
        let similar = similar.or_else(|| did_you_mean(&file.name, includes::standard_names()));
        similar.into_iter().fold(error, |error, help| error.with_help(help))
    }
}
