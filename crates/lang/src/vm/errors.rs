//! The wording of errors about the text, with their suggestions.

use super::load::FileName;
use super::{Grammar, Vm, record};
use crate::diagnostic::spelling::did_you_mean;
use crate::diagnostic::{Diagnostic, DiagnosticKind, INSTALL_ADVICE};
use crate::files::{self, includes};
use crate::numeric::Numeric;
use crate::setup::standard;
use crate::source::braces::{self, Balance};
use crate::source::{Directive, Keyword, Span, Symbol, Token, comparisons};
use crate::values::{Slot, Value};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const COMPARISON_ADVICE: &str = "comparisons and logic need parentheses round them";

pub fn unexpected(vm: &Vm, what: &str) -> Box<Diagnostic> {
    let is_ahead = vm.cursor.span.0 == vm.cursor.at;
    let (token, text) = (
        if is_ahead { vm.cursor.token } else { vm.job.sources.token(vm.cursor.span.0) },
        vm.job.spelling(vm.cursor.span),
    );
    let value = match token {
        Token::Word(name) => vm.frame.variables.get(vm.frame.variables.slot(name)),
        _ => vm.value_ahead(),
    };
    let found = match token {
        Token::EndOfFile => "the end of the file".to_owned(),
        Token::Element if value.is_set() => format!("an element that is {}", value.kind()),
        Token::Element => "an element that has no value".to_owned(),
        Token::Name(_) | Token::Word(_) if let Value::Unavailable(file) = value => {
            let message = format_args!("`{text}` comes from POV-Ray's `{file}`, which is not installed");
            return vm.error(vm.cursor.span, message).with_kind(DiagnosticKind::NotInstalled).with_help(INSTALL_ADVICE);
        }
        Token::Name(_) | Token::Word(_) if value.is_set() => format!("`{text}`, which is {}", value.kind()),
        Token::Name(name) | Token::Word(name) => {
            let is_known = known_words().any(|word| word == text)
                && vm.job.sources.token(vm.cursor.span.0 + 1) == Token::OpenBrace;
            let remark = if is_known { "" } else { ", which is not declared" };
            let error = vm.error(vm.cursor.span, format_args!("expected {what}, found `{text}`{remark}"));
            if is_known && matches!(braces::balance(&vm.job.sources, vm.cursor.span), Balance::Unclosed(_)) {
                return error;
            }
            return match advice_on(vm, name) {
                Some(advice) => error.with_help(advice),
                None => with_advice_on_stand_ins(vm, error),
            };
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
    let error = vm.error(vm.cursor.span, format_args!("expected {what}, found {found}"));
    if comparisons::is_bare_argument(&vm.job.sources, vm.cursor.span) {
        return error.with_help(format_args!("{COMPARISON_ADVICE}, also as arguments: `max((A < B), 1)`"));
    }
    error
}

/// Lists kinora's own words and all shapes, since those that POV-Ray 3.7 lacks are no keywords.
fn known_words<'a>() -> impl Iterator<Item = &'a str> {
    Vm::own_words().chain(kinora_syntax::schema::OBJECTS.words().map(|word| word as &str))
}

fn advice_on(vm: &Vm, name: Symbol) -> Option<String> {
    let text = vm.job.name(name);
    if let Some(advice) = record::advice_on_hidden(vm, name) {
        return Some(advice);
    } else if vm.frame.variables.slot(name).local_index().is_some() {
        return Some(format!("`#local {text}` hides any outer `{text}` from its own right side"));
    } else if let Symbol::TO | Symbol::USING | Symbol::TO_USING = name {
        return Some(format!("`{text}` continues a key track, straight after `From (time, value)` or another key"));
    } else if let Some(advice) =
        Vm::misplaced_word(text, vm.job.sources.token(vm.cursor.span.0 + 1) == Token::OpenBrace)
    {
        return Some(advice);
    } else if let Some(file) = includes::declaring(text) {
        return Some(format!("`#include \"{file}\"` declares it"));
    }
    let symbols = (0..vm.job.sources.symbol_count() as u32).map(Symbol);
    let is_meaningful = |symbol: &Symbol| {
        symbol.0 <= Symbol::EASE.0 || vm.frame.variables.get(vm.frame.variables.slot(*symbol)).is_set()
    };
    let names = symbols.filter(is_meaningful).map(|symbol| vm.job.name(symbol));
    // Among equally near words the first wins, so those that this block takes come before the other keywords.
    let candidates = names.chain(braces::words_around(&vm.job.sources, vm.cursor.span));
    let candidates = candidates.chain(Keyword::ALL.iter().map(|keyword| keyword.text())).chain(known_words());
    did_you_mean(text, candidates.filter(|word| !word.starts_with('#')))
}

/// Points to the stand-ins that the scene has included, since the originals may declare names that no manual lists.
fn with_advice_on_stand_ins(vm: &Vm, error: Box<Diagnostic>) -> Box<Diagnostic> {
    let values =
        (0..vm.job.sources.symbol_count() as u32).map(|index| vm.frame.variables.get(Slot::global(Symbol(index))));
    let files = values.filter_map(|value| if let Value::Unavailable(file) = value { Some(&**file) } else { None });
    let files = Vec::from_iter(BTreeSet::from_iter(files)).join("` or `");
    if files.is_empty() {
        return error;
    }
    error
        .with_kind(DiagnosticKind::PossiblyNotInstalled)
        .with_help(format_args!("if it comes from `{files}`, {INSTALL_ADVICE}"))
}

#[cold]
pub fn expected_token(vm: &Vm, token: Token) -> Box<Diagnostic> {
    let text = if let Token::Keyword(keyword) = token { Some(keyword.text()) } else { token.punctuation() };
    vm.expected(&format!("`{}`", text.unwrap_or_default()))
}

#[cold]
pub fn unclosed(vm: &Vm, brace: Span) -> Box<Diagnostic> {
    let error = unexpected(vm, "`}`");
    // A name that is only waiting for its include file says nothing about the braces.
    if error.kind == DiagnosticKind::NotInstalled {
        error
    } else {
        braces::note(error, &vm.job.sources, brace, "is still open")
    }
}

#[cold]
pub fn unmatched(vm: &Vm, directive: Directive, span: Span) -> Box<Diagnostic> {
    let problem = match directive {
        Directive::End => "has nothing to end",
        Directive::Else | Directive::Elseif => "belongs to no `#if`",
        Directive::Case | Directive::Range | Directive::AnyCase => "is not directly inside a `#switch`",
        Directive::Break => "is not inside a loop, a `#switch` or a macro",
        _ => "has no `#end` in this file",
    };
    vm.error(span, format_args!("this `#{}` {problem}", format!("{directive:?}").to_lowercase()))
}

#[cold]
pub fn out_of_step(vm: &Vm, span: Span) -> Box<Diagnostic> {
    vm.error(span, "this ends a loop or macro that is not the one running")
}

#[cold]
pub fn missing_semicolon(vm: &Vm, declaration: Span) -> Box<Diagnostic> {
    let error = vm.expected("`;`");
    let error = error
        .with_note("a float, vector or colour declaration has to end with one", vm.job.sources.locate(declaration));
    match vm.cursor.token {
        token if comparisons::needs_parentheses(token) => error.with_help(COMPARISON_ADVICE),
        Token::Directive(Directive::Else | Directive::End | Directive::If, _) => {
            error.with_help("a value chosen by `#if` needs parentheses round it")
        }
        _ => error,
    }
}

#[cold]
pub fn too_wide(vm: &Vm, span: Span, size: usize, value: &Numeric) -> Box<Diagnostic> {
    let kind = |value: Numeric| Value::from(value).kind();
    vm.error(span, format_args!("expected {}, found {}", kind(Numeric::ZERO.widened(size)), kind(*value)))
}

#[cold]
pub fn out_of_range(vm: &Vm, span: Span, subscript: f64, size: usize) -> Box<Diagnostic> {
    let subscript = subscript.trunc();
    match size.checked_sub(1) {
        Some(last) => vm.error(span, format_args!("the subscript is {subscript}, but has to be from 0 to {last}")),
        None => vm.error(span, format_args!("the subscript is {subscript}, but the array is empty")),
    }
}

#[cold]
pub fn wrong_arguments(vm: &Vm, site: Span, definition: Span, problem: std::fmt::Arguments) -> Box<Diagnostic> {
    vm.error(site, format_args!("this call of `{}` {problem}", vm.job.spelling(site)))
        .with_note("the macro is defined here", vm.job.sources.locate(Span(definition.0 + 1)))
}

#[cold]
pub fn not_found(vm: &Vm, file: &FileName) -> Box<Diagnostic> {
    let folders = vm.job.assets.files.folders();
    if folders.iter().any(|folder| folder.join(&*file.name).exists()) {
        return vm.error(file.span, format_args!("cannot read `{}`: it is not a regular file", file.name));
    }
    let shown =
        |folder: &PathBuf| std::path::absolute(Path::new(".").join(folder)).unwrap_or_default().display().to_string();
    let is_worth_naming = |folder: &&PathBuf| folder.is_dir() || !vm.job.assets.files.is_standard(folder);
    let mut searched: Vec<String> = folders.iter().filter(is_worth_naming).map(shown).collect();
    searched.dedup();
    let error = vm.error(file.span, format_args!("cannot find `{}`", file.name));
    let error = error.with_help(format_args!("the folders searched were:\n{}", searched.join("\n")));
    let is_stem = |name: &str| name.split_once('.').is_some_and(|(stem, _)| stem.eq_ignore_ascii_case(&file.name));
    if standard::is_povrays(&file.name) || standard::names().any(is_stem) {
        return error
            .with_kind(DiagnosticKind::NotInstalled)
            .with_help(format_args!("it comes with POV-Ray: {INSTALL_ADVICE}"));
    }
    let similar = folders.iter().find_map(|folder| files::similar_file(&folder.join(&*file.name)));
    let similar = similar.or_else(|| did_you_mean(&file.name, includes::standard_names()));
    error.with_optional_help(similar)
}
