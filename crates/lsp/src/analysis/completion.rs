//! The words and names that may come next.

use super::Class;
use super::expectation::Expectation;
use super::names::Defined;
use super::project::Project;
use super::sort::{Fit, Sort};
use super::term::{Term, tab_stops};
use kinora_motion::Easing;
use kinora_syntax::scanner::Punct;
use kinora_syntax::schema::{self, Value};
use kinora_syntax::{DefinitionKind, TokenKind};
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::ops::Range;

/// A longer list costs more to send than it helps, and the next letter brings a new one.
const MAX_ITEMS: usize = 250;

/// What may be typed at a cursor, the best first.
#[derive(Default)]
pub struct Completions {
    /// The bytes before the cursor that an item replaces.
    pub bytes: Range<usize>,
    /// The items that match those bytes.
    pub items: Vec<Completion>,
    /// Whether more items match.
    pub is_cut_short: bool,
    /// Whether a word, a directive, a selector or a string has been begun, so that the list may be shown unasked.
    pub has_begun: bool,
}

/// One word, name or file name.
#[derive(Clone)]
pub struct Completion {
    /// The text to insert.
    pub label: String,
    /// What it is.
    pub class: Class,
    /// Its values, or its sort and its file, in a few words.
    pub detail: String,
    /// What it means, or the comment on its definition.
    pub meaning: String,
    /// The label with its brackets and values, as an editor's snippet.
    pub snippet: Option<String>,
}

/// How likely an item is to be wanted, the most likely first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Local,
    OwnName,
    Word,
    LibraryName,
    ValueWord,
    PossibleOwnName,
    PossibleLibraryName,
    UnlikelyWord,
}

enum Source<'a> {
    Term(Term),
    Name(Defined<'a>),
    Plain(Class),
}

/// The candidates that match what has been typed. Only those that are kept get their descriptions.
struct Offers<'a> {
    typed: &'a str,
    found: Vec<((u8, Rank), Cow<'a, str>, Source<'a>)>,
}

impl<'a> Offers<'a> {
    fn add(&mut self, label: impl Into<Cow<'a, str>>, rank: Rank, source: Source<'a>) {
        let label = label.into();
        if let Some(distance) = distance(self.typed, &label) {
            self.found.push(((distance, rank), label, source));
        }
    }

    fn add_terms(&mut self, terms: impl IntoIterator<Item = Term>, rank: Rank) {
        for term in terms {
            self.add(term.word(), rank, Source::Term(term));
        }
    }

    fn add_value_words(&mut self, values: &[Value]) {
        let named = |word| schema::DECLARATION.word(word).map(Term::Row);
        let builtins = || schema::BUILTINS.own.iter().filter(|row| row.after.is_empty()).map(Term::Row);
        let mut seen = Vec::new();
        for value in values {
            if seen.contains(&std::mem::discriminant(value)) {
                continue;
            }
            seen.push(std::mem::discriminant(value));
            match value {
                Value::Any => {
                    self.add_terms(Term::rows(&schema::DECLARATION), Rank::Word);
                    self.add_terms(Term::rows(&schema::COLOUR_WORDS), Rank::Word);
                    self.add_terms(builtins().chain(Term::rows(&schema::STRING_FUNCTIONS)), Rank::ValueWord);
                }
                Value::Colour => {
                    self.add_terms(Term::rows(&schema::COLOUR_WORDS), Rank::Word);
                    self.add_terms(builtins(), Rank::UnlikelyWord);
                }
                Value::Text | Value::File(_) => self.add_terms(Term::rows(&schema::STRING_FUNCTIONS), Rank::ValueWord),
                Value::Object => self.add_terms(Term::rows(&schema::OBJECTS), Rank::Word),
                Value::Drawing => self.add_terms(["drawing", "inbetween"].into_iter().flat_map(named), Rank::Word),
                Value::Pose => self.add_terms(["rig", "inbetween"].into_iter().flat_map(named), Rank::Word),
                Value::Function => self.add_terms(named("function"), Rank::Word),
                Value::Declared(_) => {}
                _ if Sort::Number.fit(value) == Some(Fit::Exact) => self.add_terms(builtins(), Rank::ValueWord),
                _ => {}
            }
        }
    }
}

/// Says how far a label is from starting with what has been typed, or `None` if it does not match at all.
fn distance(typed: &str, label: &str) -> Option<u8> {
    let (typed, label) = (typed.as_bytes(), label.as_bytes());
    let mut rest = label.iter();
    if label.starts_with(typed) {
        Some(0)
    } else if !typed.iter().all(|letter| rest.any(|own| own.eq_ignore_ascii_case(letter))) {
        None
    } else if let Some(at) = label.windows(typed.len()).position(|part| part.eq_ignore_ascii_case(typed)) {
        Some(if at == 0 { 1 } else { 2 })
    } else {
        label[0].eq_ignore_ascii_case(&typed[0]).then_some(3)
    }
}

impl Project {
    /// Lists what may be typed at a cursor.
    pub fn completions(&self, offset: usize) -> Completions {
        let tree = &self.file().tree;
        let Some(before) = tree.text().get(..offset).filter(|_| !tree.is_in_comment(offset)) else {
            return Completions::default();
        };
        let last = tree.tokens_before(offset).wrapping_sub(1);
        let Range { start, end } = tree.bytes(last);
        let start = match tree.kind(last) {
            TokenKind::String if offset < end => return self.in_string(start, offset),
            TokenKind::Error if tree.token_text(last).starts_with('"') => return self.in_string(start, offset),
            TokenKind::Number if offset <= end => return Completions::default(),
            TokenKind::Vector if offset < end => return Completions::default(),
            _ => before.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_').len(),
        };
        let mut offers = Offers { typed: &before[start..], found: Vec::new() };
        let token = tree.tokens_before(start);
        if before[..start].ends_with('#') {
            offers.add_terms(Term::directives(), Rank::Word);
        } else if let Some(keys) = self.keys_before(token) {
            keys.iter().for_each(|key| offers.add(&**key, Rank::Word, Source::Plain(Class::Property)));
        } else {
            let Expectation { likely, unlikely, values, .. } = Expectation::at(tree, start);
            let is_among_items = !unlikely.is_empty();
            offers.add_terms(likely, Rank::Word);
            if start < offset {
                offers.add_terms(unlikely, Rank::UnlikelyWord);
            }
            offers.add_value_words(&values);
            self.add_names(&mut offers, &values, start, is_among_items);
        }
        let has_brackets = tree.text()[offset..].trim_start_matches([' ', '\t']).starts_with(['{', '(']);
        let is_mid_word = tree.text()[offset..].starts_with(|letter: char| letter.is_ascii_alphanumeric());
        let has_begun = start < offset || before.ends_with(['#', '.']);
        Completions { has_begun, ..self.finish(offers, start..offset, !has_brackets && !is_mid_word) }
    }

    /// Returns the keys of a dictionary, if its name and a dot come before a token.
    fn keys_before(&self, token: usize) -> Option<&[std::sync::Arc<str>]> {
        let (tree, name) = (&self.file().tree, token.checked_sub(2)?);
        let name = Some(name).filter(|&name| self.file().is_name(name) && tree.is(name + 1, Punct::Dot))?;
        Some(&*self.value(tree.word(name), tree.bytes(name).start)?.0.keys).filter(|keys| !keys.is_empty())
    }

    fn in_string(&self, quote: usize, offset: usize) -> Completions {
        let tree = &self.file().tree;
        let (typed, expectation) = (&tree.text()[quote + 1..offset], Expectation::at(tree, quote));
        let extensions =
            expectation.values.iter().find_map(|it| if let Value::File(all) = it { Some(*all) } else { None });
        let name = typed.rfind(['/', '\\']).map_or(0, |slash| slash + 1);
        let mut offers = Offers { typed: &typed[name..], found: Vec::new() };
        if expectation.takes_easing {
            Easing::names().for_each(|name| offers.add(name, Rank::Word, Source::Plain(Class::Choice)));
        } else if let Some(extensions) = extensions.filter(|_| !typed.contains(['\n', '\r'])) {
            for (name, class, is_library) in self.file_names(&typed[..name], extensions) {
                offers.add(name, if is_library { Rank::LibraryName } else { Rank::OwnName }, Source::Plain(class));
            }
        }
        self.finish(offers, quote + 1 + name..offset, false)
    }

    fn add_names<'a>(&'a self, offers: &mut Offers<'a>, values: &[Value], start: usize, is_among_items: bool) {
        let (typed, token) = (offers.typed, self.file().tree.tokens_before(start));
        // Thousands of names have a handful of sorts.
        let mut fits = Vec::<(Sort, Option<Fit>)>::new();
        let mut fit_of = |sort: Sort| {
            let known = fits.iter().find(|(known, _)| *known == sort).copied();
            let (_, fit) = known.unwrap_or_else(|| {
                // A macro can stand for any item of a block.
                let at_least = (sort == Sort::Macro && is_among_items).then_some(Fit::Possible);
                fits.push((sort, values.iter().filter_map(|value| sort.fit(value)).min().or(at_least)));
                fits[fits.len() - 1]
            });
            fit
        };
        for (index, file) in self.files.iter().enumerate() {
            for name in file.tree.names().defined().filter(|name| distance(typed, name).is_some()) {
                let local = (index == self.current).then(|| file.local(name, token)).flatten();
                // An include file's `#local` names end with it.
                let is_shared = |kind| {
                    index == self.current
                        || index == 0
                        || !matches!(kind, DefinitionKind::Local | DefinitionKind::LoopCounter)
                };
                let Some(definition) = local.or_else(|| file.globals(name).find(|it| is_shared(it.kind))) else {
                    continue;
                };
                let defined = Defined { file, definition };
                let rank = match (fit_of(self.sort(defined)), file.is_library) {
                    (None, _) => continue,
                    _ if local.is_some() => Rank::Local,
                    (Some(Fit::Exact), false) => Rank::OwnName,
                    (Some(Fit::Exact), true) => Rank::LibraryName,
                    (Some(Fit::Possible), false) => Rank::PossibleOwnName,
                    (Some(Fit::Possible), true) => Rank::PossibleLibraryName,
                };
                offers.add(name, rank, Source::Name(defined));
            }
        }
    }

    fn finish(&self, Offers { mut found, .. }: Offers, bytes: Range<usize>, wants_snippets: bool) -> Completions {
        // A word's first row is the one nearest to the block, so the sort is stable.
        found.sort_by(|one, other| (one.0, &one.1).cmp(&(other.0, &other.1)));
        let mut seen = FxHashSet::default();
        let mut distinct = found.iter().filter(|(_, label, _)| seen.insert(&**label));
        let describe = |(_, label, source): &(_, Cow<str>, Source)| {
            let (class, detail, meaning, snippet) = match *source {
                Source::Term(term) => (term.class(), term.usage(), term.meaning(), term.snippet()),
                Source::Name(defined) => {
                    let call = defined.parameters().map(|all| format!("{label}({})", tab_stops(all.into_iter())));
                    (defined.class(), self.detail(defined), defined.comment(), call)
                }
                Source::Plain(class) => (class, String::new(), String::new(), None),
            };
            Completion { label: label.to_string(), class, detail, meaning, snippet: snippet.filter(|_| wants_snippets) }
        };
        let items = distinct.by_ref().take(MAX_ITEMS).map(describe).collect();
        Completions { bytes, items, is_cut_short: distinct.next().is_some(), has_begun: true }
    }

    fn detail(&self, defined: Defined) -> String {
        let sort = defined.parameters().map_or(self.sort(defined).noun().into(), |all| format!("({})", all.join(", ")));
        match defined.file.path == self.file().path {
            true => sort,
            false => format!("{sort} from {}", defined.file.name()).trim_start().into(),
        }
    }
}
