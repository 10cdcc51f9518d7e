//! What an SVG file has that would not be drawn as its author saw it.

use super::SourceError;
use super::svg_bulk::weigh;
use super::svg_styles::{sheet, statements};
use std::collections::HashMap;
use usvg::roxmltree::{Document, Node, ParsingOptions};

const SVG: &str = "http://www.w3.org/2000/svg";
/// The XML parser recurses.
const DEEPEST: usize = 200;
/// The SVG library panics if the product of two lengths overflows.
const LONGEST: f64 = 1e12;

pub(super) type Ids<'a> = HashMap<&'a str, Node<'a, 'a>>;

pub(super) fn parse(text: &str) -> Result<Document<'_>, SourceError> {
    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(SourceError::Xml)
}

/// A file with no such fault, and what [`weigh`] makes of it.
pub(super) fn vetted(text: &str, depth: usize) -> Result<(Document<'_>, f64), SourceError> {
    check_depth(text)?;
    let document = parse(text)?;
    let ids: Ids = document.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    check(document.root_element(), &ids)?;
    let bulk = weigh(&document, &ids, depth)?;
    Ok((document, bulk))
}

pub(super) fn at(node: Node, problem: impl std::fmt::Display) -> SourceError {
    let place = node.document().text_pos_at(node.range().start);
    let name = node.attribute("id").map_or_else(String::new, |id| format!(" id=\"{id}\""));
    let element = format!("{}{name}", node.tag_name().name());
    SourceError::Element { line: place.row, column: place.col, element, problem: problem.to_string() }
}

/// An error at the first element that `is_meant`.
pub(super) fn at_first(document: &Document, is_meant: impl Fn(&Node) -> bool, problem: &str) -> SourceError {
    at(document.descendants().find(is_meant).unwrap_or(document.root_element()), problem)
}

/// Looks at the tags alone, before anything recurses over them.
fn check_depth(text: &str) -> Result<(), SourceError> {
    let mut depth = 0;
    for (at, _) in text.match_indices('<') {
        let tag = text[at + 1..].split(['<', '>']).next().unwrap_or_default();
        match tag.as_bytes() {
            [b'/', ..] => depth -= usize::from(depth > 0),
            [b'!' | b'?', ..] | [.., b'/'] => {}
            _ if depth < DEEPEST => depth += 1,
            _ => {
                return Err(SourceError::at_line(
                    text[..=at].lines().count(),
                    format_args!("elements lie over {DEEPEST} deep"),
                ));
            }
        }
    }
    Ok(())
}

fn check_style_sheet(node: Node) -> Result<(), SourceError> {
    let text = sheet(node);
    if let Some(word) =
        ["@import", "@keyframes", "var(", "non-scaling-stroke"].into_iter().find(|word| text.contains(word))
    {
        return Err(at(node, format_args!("has `{}`, which is not read in a style sheet", word.trim_end_matches('('))));
    }
    for statement in statements(&text) {
        let selectors = statement.split_once('{').map(|halves| halves.0).filter(|selectors| !selectors.contains('@'));
        let is_unread = |selector: &&str| simplecss::Selector::parse(selector).is_none();
        if let Some(selector) = selectors.and_then(|selectors| selectors.split(',').map(str::trim).find(is_unread)) {
            return Err(at(node, format_args!("has the selector `{selector}`, which is not read")));
        }
    }
    Ok(())
}

pub(super) fn is_hidden(node: Node) -> bool {
    let style: String = node.attribute("style").unwrap_or_default().split_whitespace().collect();
    node.attribute("display") == Some("none")
        || style.contains("display:none")
        || node.has_attribute("requiredExtensions")
        || node.tag_name().namespace().is_some_and(|space| space != SVG)
}

/// The node's link, which is empty if it has none.
pub(super) fn link<'a>(node: Node<'a, '_>) -> &'a str {
    node.attributes().find(|attribute| attribute.name() == "href").map_or("", |link| link.value().trim())
}

/// Finds what the SVG library would pass over in silence.
fn check(node: Node, ids: &Ids) -> Result<(), SourceError> {
    if is_hidden(node) {
        return Ok(());
    }
    let has_words =
        || node.descendants().any(|inner| inner.is_text() && inner.text().is_some_and(|text| !text.trim().is_empty()));
    let link = link(node);
    match node.tag_name().name() {
        "metadata" => return Ok(()),
        "style" => check_style_sheet(node)?,
        "text" | "flowRoot" if has_words() => {
            return Err(at(node, "is not drawn: convert the text to paths, or use `text` in the scene"));
        }
        "foreignObject" | "meshgradient" | "meshGradient" | "hatch" => return Err(at(node, "is not drawn")),
        "animate" | "animateTransform" | "animateMotion" | "set" => {
            return Err(at(node, "is not played: key the drawing in the scene"));
        }
        "feImage" if link.is_empty() || link.starts_with('#') => {}
        "image" | "feImage" if !link.starts_with("data:") => {
            return Err(at(node, "links to another file, which is not read: embed the image"));
        }
        "use" if !link.strip_prefix('#').is_some_and(|id| ids.contains_key(id)) => {
            return Err(at(node, format_args!("uses `{link}`, which is not in this file")));
        }
        "path" => {
            if let Some(cause) =
                svgtypes::PathParser::from(node.attribute("d").unwrap_or_default()).find_map(Result::err)
            {
                return Err(at(node, format_args!("has bad path data: {cause}")));
            }
        }
        _ => {}
    }
    let is_vast = |length: &str| length.parse::<svgtypes::Length>().is_ok_and(|length| length.number.abs() > LONGEST);
    if let Some(name) =
        ["x", "y", "width", "height"].into_iter().find(|&name| node.attribute(name).is_some_and(is_vast))
    {
        return Err(at(node, format_args!("has a `{name}` past the limit of {LONGEST:e}")));
    }
    if let Some(Err(cause)) =
        node.attribute("transform").filter(|&list| list != "none").map(str::parse::<svgtypes::Transform>)
    {
        return Err(at(node, format_args!("has a bad transform: {cause}")));
    }
    node.children().filter(Node::is_element).try_for_each(|child| kinora_base::with_stack(|| check(child, ids)))
}
