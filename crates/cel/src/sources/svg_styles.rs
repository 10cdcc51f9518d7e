//! What an SVG file's style sheets say of each element. The libraries' time goes as the square of a sheet's length, and
//! Illustrator writes a rule for each colour, so rules are read one by one and found by class or id.

use simplecss::{AttributeOperator, Declaration, PseudoClass, Rule, SelectorToken, SelectorTokenizer, StyleSheet};
use std::collections::HashMap;
use usvg::roxmltree::{Document, Node};

pub(super) struct Styles<'a> {
    /// The weakest first.
    rules: Vec<Rule<'a>>,
    /// The numbers of the rules, by a class or id that they ask for, or else under "".
    by_name: HashMap<String, Vec<usize>>,
}

/// The text of a `style` element, without comments.
pub(super) fn sheet(node: Node) -> String {
    let text: String = node.children().filter(Node::is_text).filter_map(|inner| inner.text()).collect();
    let mut pieces = text.split("/*");
    let first = pieces.next();
    first.into_iter().chain(pieces.map(|piece| piece.split_once("*/").unwrap_or_default().1)).collect()
}

pub(super) fn sheets(document: &Document) -> Vec<String> {
    let is_css =
        |node: &Node| node.attribute("type").is_none_or(|it| it.is_empty() || it.eq_ignore_ascii_case("text/css"));
    document.descendants().filter(|node| node.has_tag_name("style")).filter(is_css).map(sheet).collect()
}

/// Each ends with its outermost block.
pub(super) fn statements(sheet: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut start) = (0_usize, 0);
    let ends = sheet.match_indices(['{', '}']).filter_map(move |(at, brace)| {
        depth = if brace == "{" { depth + 1 } else { depth.saturating_sub(1) };
        (depth == 0).then_some(at + 1)
    });
    ends.chain([sheet.len()]).map(move |end| &sheet[std::mem::replace(&mut start, end)..end])
}

impl<'a> Styles<'a> {
    pub fn new(sheets: &'a [String]) -> Self {
        let statements = sheets.iter().flat_map(|sheet| statements(sheet));
        let mut rules: Vec<_> = statements.flat_map(|statement| StyleSheet::parse(statement).rules).collect();
        rules.sort_by_cached_key(|rule| rule.selector.specificity());
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (number, rule) in rules.iter().enumerate() {
            by_name.entry(name_asked_for(&rule.selector.to_string()).into()).or_default().push(number);
        }
        Self { rules, by_name }
    }

    /// For each property the one that wins, the weakest first.
    pub fn of(&self, node: Node) -> Vec<Declaration<'a>> {
        let classes = node.attribute("class").into_iter().flat_map(|classes| classes.split(' '));
        let names = classes.chain(node.attribute("id")).chain([""]);
        let mut numbers: Vec<_> = names.filter_map(|name| self.by_name.get(name)).flatten().collect();
        numbers.sort_unstable();
        let rules = numbers.into_iter().map(|&number| &self.rules[number]);
        let mut all: Vec<_> = (rules.filter(|rule| rule.selector.matches(&Styled(node))))
            .flat_map(|rule| rule.declarations.iter().copied())
            .enumerate()
            .collect();
        // As in the SVG library, the first that is important wins, or else the last.
        all.sort_by_key(|&(order, said)| (said.name, if said.important { order } else { !order }));
        all.dedup_by_key(|(_, said)| said.name);
        all.sort_by_key(|&(order, _)| order);
        all.into_iter().map(|(_, said)| said).collect()
    }
}

/// A class or id that an element must have itself to match, or "".
fn name_asked_for(selector: &str) -> &str {
    SelectorTokenizer::from(selector).fold("", |name, token| match token {
        Ok(SelectorToken::AttributeSelector("class", AttributeOperator::Contains(name)))
        | Ok(SelectorToken::AttributeSelector("id", AttributeOperator::Matches(name))) => name,
        Ok(SelectorToken::AttributeSelector(..) | SelectorToken::PseudoClass(_)) => name,
        _ => "",
    })
}

struct Styled<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for Styled<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
