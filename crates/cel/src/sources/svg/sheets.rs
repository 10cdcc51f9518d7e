//! The syntax of CSS, and which rules of a file's style sheets reach each element. Illustrator writes a rule for each
//! colour, so rules are found by class or id.

use super::notes::Notes;
use simplecss::{AttributeOperator, PseudoClass, Selector, SelectorToken, SelectorTokenizer};
use std::cell::{Cell, LazyCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use usvg::roxmltree::{Document, Node};

/// How many conditional rules may lie within one another.
const DEEPEST: usize = 8;
/// The selector library backtracks, so a long selector that fails could try every choice of ancestors.
const MAX_STEPS: u32 = 20_000;
/// The selector library lacks these pseudo-classes, so they reach it as tests of attributes that no element can have.
const PSEUDO_CLASSES: [&str; 10] = [
    "root",
    "last-child",
    "only-child",
    "first-of-type",
    "last-of-type",
    "nth-child",
    "nth-of-type",
    "not",
    "is",
    "where",
];
const PSEUDO_PREFIX: &str = "xml-pseudo-";

#[derive(Clone, Copy)]
pub(super) struct Declaration<'a> {
    pub name: &'a str,
    pub value: &'a str,
    pub is_important: bool,
}

/// The rules of a file that apply to a still picture on a light screen.
#[derive(Default)]
pub(super) struct Sheets {
    /// Each rule's selectors and declarations.
    rules: Vec<(Vec<String>, String)>,
    /// The declarations of each `@font-face`.
    pub font_faces: Vec<String>,
}

pub(super) struct Rules<'a> {
    /// The rules in the order of rising specificity.
    rules: Vec<(Selector<'a>, Rc<[Declaration<'a>]>)>,
    /// The numbers of the rules, by a class or id that they ask for, or else under "".
    by_name: HashMap<String, Vec<usize>>,
}

/// The places of the characters that lie outside all quotes and brackets. The outermost brackets are among them.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut depth, mut quote) = (0_usize, None);
    text.char_indices().filter(move |&(_, letter)| {
        match (quote, letter) {
            (Some(open), _) => {
                quote = quote.filter(|_| letter != open && letter != '\n');
                return false;
            }
            (_, '"' | '\'') => quote = Some(letter),
            (_, '(' | '[' | '{') => {
                depth += 1;
                return depth == 1;
            }
            (_, ')' | ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

/// Splits at separators outside quotes and brackets. The pieces are trimmed, and none is empty.
pub(super) fn split(text: &str, is_separator: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let ends = outermost(text).filter(move |&(_, letter)| is_separator(letter));
    let mut start = 0;
    let pieces = ends
        .chain([(text.len(), ' ')])
        .map(move |(end, separator)| text[std::mem::replace(&mut start, end + separator.len_utf8())..end].trim());
    pieces.filter(|piece| !piece.is_empty())
}

/// What stands within the bracket that starts the text, and what follows its end.
pub(super) fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (end, _) = outermost(text).nth(1).filter(|_| text.starts_with('('))?;
    Some((&text[1..end], &text[end + 1..]))
}

pub(super) fn declarations(block: &str) -> impl Iterator<Item = Declaration<'_>> {
    split(block, |letter| letter == ';').filter_map(|mut text| {
        while let Some(comment) = text.strip_prefix("/*") {
            text = comment.split_once("*/")?.1.trim_start();
        }
        let (name, value) = text.split_once(':')?;
        let value = value.split_once("/*").filter(|_| value.ends_with("*/")).map_or(value, |(value, _)| value);
        let stressed = value.rsplit_once('!').filter(|(_, word)| word.trim().eq_ignore_ascii_case("important"));
        let value = stressed.map_or(value, |(value, _)| value).trim();
        Some(Declaration { name: name.trim(), value, is_important: stressed.is_some() })
    })
}

/// The text of a `style` element, without comments.
fn sheet(node: Node) -> String {
    let text: String = node.children().filter(Node::is_text).filter_map(|inner| inner.text()).collect();
    let mut pieces = text.split("/*");
    let first = pieces.next();
    let kept = first.into_iter().chain(pieces.map(|piece| piece.split_once("*/").unwrap_or_default().1));
    kept.collect::<String>().replace("<!--", "").replace("-->", "")
}

/// Whether a list of media queries holds for a light screen. `None` if that depends on its size.
fn media_hold(queries: &str) -> Option<bool> {
    let queries = queries.to_ascii_lowercase();
    let holds = |query: &str| {
        let is_other = ["print", "speech", "dark", "forced-colors", "contrast"].iter().any(|word| query.contains(word));
        is_other == query.trim_start().starts_with("not ")
    };
    (!["width", "height", "orientation"].iter().any(|word| queries.contains(word)))
        .then(|| queries.split(',').any(holds))
}

impl Sheets {
    pub fn new(document: &Document, notes: &mut Notes) -> Self {
        let is_css = |node: &Node| {
            node.attribute("type").is_none_or(|it| it.is_empty() || it.eq_ignore_ascii_case("text/css"))
                && node.attribute("media").is_none_or(|queries| media_hold(queries) == Some(true))
        };
        let classes = document.descendants().filter_map(|node| node.attribute("class"));
        let ids = document.descendants().filter_map(|node| node.attribute("id"));
        let names = LazyCell::new(|| classes.flat_map(str::split_whitespace).chain(ids).collect::<HashSet<_>>());
        let mut sheets = Self::default();
        for node in document.descendants().filter(|node| node.has_tag_name("style")).filter(is_css) {
            let first = sheets.rules.len();
            sheets.add(&sheet(node), 0, &mut |problem| notes.add(node, problem));
            let selectors = sheets.rules[first..].iter().flat_map(|(selectors, _)| selectors);
            for selector in selectors.filter(|selector| !selector.contains("::") && Selector::parse(selector).is_none())
            {
                // A rule for a class or id that nothing has is no loss.
                let is_end = |letter: char| letter.is_whitespace() || ":[>+~()".contains(letter);
                if selector
                    .split(['.', '#'])
                    .skip(1)
                    .all(|rest| names.contains(rest.split(is_end).next().unwrap_or("")))
                {
                    notes.add(node, format!("has the selector `{selector}`, which is not read"));
                }
            }
        }
        sheets
    }

    fn add(&mut self, text: &str, depth: usize, warn: &mut dyn FnMut(String)) {
        let mut start = 0;
        for (end, _) in outermost(text).filter(|&(_, letter)| letter == '}').chain([(text.len(), '}')]) {
            let statement = &text[std::mem::replace(&mut start, end + 1)..end];
            let open = outermost(statement).find(|&(_, letter)| letter == '{').map(|(at, _)| at);
            let (heads, block) = open.map_or((statement, ""), |at| (&statement[..at], &statement[at + 1..]));
            if heads.contains("@import") {
                warn("has an `@import`, which is not followed".into());
            }
            let head = split(heads, |letter| letter == ';').last().unwrap_or_default();
            let Some(rule) = head.strip_prefix('@') else {
                self.rules.push((split(head, |letter| letter == ',').map(rewritten).collect(), block.into()));
                continue;
            };
            let (name, condition) = rule.split_at(rule.find([' ', '(', '\t', '\n']).unwrap_or(rule.len()));
            let holds = match &*name.to_ascii_lowercase() {
                "media" => media_hold(condition),
                "supports" => Some(!condition.trim_start().starts_with("not")),
                "layer" => Some(true),
                "container" | "scope" => None,
                "font-face" => {
                    self.font_faces.push(block.into());
                    continue;
                }
                _ => continue,
            };
            match holds.filter(|_| depth < DEEPEST) {
                Some(true) => self.add(block, depth + 1, warn),
                Some(false) => {}
                None => warn(format!("has `{head}`, which is not read")),
            }
        }
    }
}

/// A selector in the terms of the selector library.
fn rewritten(mut selector: &str) -> String {
    let mut plain = String::new();
    while let Some((colon, _)) = outermost(selector).find(|&(_, letter)| letter == ':') {
        let rest = &selector[colon + 1..];
        let (name, rest) = rest.split_at(rest.find(|it: char| !it.is_alphabetic() && it != '-').unwrap_or(rest.len()));
        let (argument, after) = bracketed(rest).unwrap_or(("", rest));
        plain += &selector[..colon];
        if PSEUDO_CLASSES.contains(&name) {
            plain += &format!("[{PSEUDO_PREFIX}{name}=\"{}\"]", argument.replace('"', "'"));
            selector = after;
        } else {
            plain.extend([":", name]);
            selector = rest;
        }
    }
    plain + selector
}

impl<'a> Rules<'a> {
    pub fn new(sheets: &'a Sheets) -> Self {
        let mut rules = Vec::new();
        for (selectors, block) in &sheets.rules {
            let block: Rc<[_]> = declarations(block).collect();
            rules.extend(selectors.iter().filter_map(|text| Some((text, Selector::parse(text)?, block.clone()))));
        }
        rules.sort_by_cached_key(|(_, selector, _)| selector.specificity());
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (number, (text, ..)) in rules.iter().enumerate() {
            by_name.entry(name_asked_for(text).into()).or_default().push(number);
        }
        Self { rules: rules.into_iter().map(|(_, selector, block)| (selector, block)).collect(), by_name }
    }

    /// What the sheets and an element's own `style` say of it, the weakest first.
    pub fn of(&self, node: Node<'a, '_>) -> Vec<Declaration<'a>> {
        let classes = node.attribute("class").into_iter().flat_map(str::split_whitespace);
        let names = classes.chain(node.attribute("id")).chain([""]);
        let mut numbers: Vec<_> = names.filter_map(|name| self.by_name.get(name)).flatten().collect();
        numbers.sort_unstable();
        numbers.dedup();
        let rules = numbers.into_iter().map(|&number| &self.rules[number]);
        let matching = rules.filter(|(selector, _)| selector.matches(&Styled(node, &Cell::new(MAX_STEPS))));
        let own = declarations(node.attribute("style").unwrap_or_default());
        let mut all: Vec<_> = matching.flat_map(|(_, block)| block.iter().copied()).chain(own).collect();
        all.sort_by_key(|declaration| declaration.is_important);
        all
    }
}

/// A class or id that an element must have itself to match, or "".
fn name_asked_for(selector: &str) -> &str {
    SelectorTokenizer::from(selector).fold("", |name, token| match token {
        Ok(SelectorToken::ClassSelector(name) | SelectorToken::IdSelector(name)) => name,
        Ok(SelectorToken::AttributeSelector(..) | SelectorToken::PseudoClass(_)) => name,
        _ => "",
    })
}

/// Whether a place, counted from 1, is among those of a formula such as `2n+1`.
fn is_nth(place: usize, formula: &str) -> Option<bool> {
    let formula = formula.replace(' ', "").replace("odd", "2n+1").replace("even", "2n");
    let (step, first) = formula.split_once('n').unwrap_or(("0", &formula));
    let step: i32 = if matches!(step, "" | "+" | "-") { format!("{step}1").parse() } else { step.parse() }.ok()?;
    let ahead = place as i64 - i64::from(if first.is_empty() { 0 } else { first.parse::<i32>().ok()? });
    Some(ahead == 0 || (ahead.checked_rem(step.into()) == Some(0) && ahead / i64::from(step) > 0))
}

/// An element, and the steps to its ancestors that the selector may still take.
struct Styled<'a, 'input>(Node<'a, 'input>, &'a Cell<u32>);

impl Styled<'_, '_> {
    fn has_pseudo_class(&self, name: &str, argument: &str) -> bool {
        let is_counted =
            |other: &Node| other.is_element() && (!name.ends_with("type") || other.tag_name() == self.0.tag_name());
        let (mut before, mut after) =
            (self.0.prev_siblings().filter(is_counted), self.0.next_siblings().filter(is_counted));
        match name {
            "root" => self.0.parent_element().is_none(),
            "first-of-type" => before.nth(1).is_none(),
            "last-child" | "last-of-type" => after.nth(1).is_none(),
            "only-child" => before.nth(1).is_none() && after.nth(1).is_none(),
            "nth-child" | "nth-of-type" => is_nth(before.count(), argument) == Some(true),
            _ => {
                let matches = |text: &str| {
                    let text = if text.matches('(').count() < DEEPEST { rewritten(text) } else { String::new() };
                    Selector::parse(&text).is_some_and(|selector| selector.matches(self))
                };
                split(argument, |letter| letter == ',').any(matches) != (name == "not")
            }
        }
    }
}

impl simplecss::Element for Styled<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.1.set(self.1.get().checked_sub(1)?);
        self.0.parent_element().map(|parent| Self(parent, self.1))
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(|sibling| Self(sibling, self.1))
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        match (name.strip_prefix(PSEUDO_PREFIX), operator) {
            (Some(class), AttributeOperator::Matches(argument)) => self.has_pseudo_class(class, argument),
            (_, AttributeOperator::Contains(word)) => {
                self.0.attribute(name).is_some_and(|value| value.split_whitespace().any(|other| other == word))
            }
            _ => self.0.attribute(name).is_some_and(|value| operator.matches(value)),
        }
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
