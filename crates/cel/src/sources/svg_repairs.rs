//! What editors write and the SVG library would misread or be slow over, put into words that it knows.

use super::SourceError;
use super::svg_faults::at;
use super::svg_styles::{Styles, sheets};
use simplecss::Declaration;
use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use usvg::roxmltree::{Document, Node, NodeId};

const PAINTS: [&str; 5] = ["fill", "stroke", "stop-color", "flood-color", "color"];

pub(super) struct Repaired {
    pub text: String,
    /// The ids of elements whose strokes are as wide as written, however they are scaled.
    pub unscaled: HashSet<String>,
}

pub(super) fn repaired(document: &Document) -> Result<Repaired, SourceError> {
    let (source, mut edits, mut unscaled) =
        (document.input_text(), Vec::<(Range<usize>, String)>::new(), HashSet::new());
    let variables = LazyCell::new(|| {
        let words = source.split_inclusive(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter));
        words.filter_map(|word| word.strip_suffix(':')).collect::<HashSet<_>>()
    });
    let is_defined = |name: &str| variables.contains(name);
    let mut inlined = inlined(document);
    for node in document.descendants().filter(Node::is_element) {
        let mut added = inlined.as_mut().and_then(|inlined| inlined.remove(&node.id()));
        for attribute in node.attributes().filter(|attribute| attribute.namespace().is_none()) {
            let (name, value) = (attribute.name(), attribute.value());
            let before = added.take_if(|added| added.0 == name).unwrap_or_default().1;
            let new = match name {
                "style" => before + &style(node, value, &is_defined)?,
                _ if PAINTS.contains(&name) => paint(value, &is_defined).ok_or_else(|| unknown(node, value))?.into(),
                "type" => before + value,
                _ => continue,
            };
            if new != value {
                edits.push((attribute.range(), written(name, &new)));
            }
        }
        if let Some((name, value)) = added {
            let start = node.range().start;
            let past_tag = start + source[start..].find([' ', '\t', '\r', '\n', '/', '>']).unwrap_or_default();
            edits.push((past_tag..past_tag, format!(" {}", written(name, &value))));
        }
        let mut effects = [node.attribute("vector-effect"), node.attribute("style")].into_iter().flatten();
        if effects.any(|value| value.contains("non-scaling-stroke")) {
            let id = node.attribute("id").map_or_else(|| format!("unscaled-{}", node.range().start), Into::into);
            if let Some(first) = node.attributes().next().filter(|_| !node.has_attribute("id")) {
                edits.push((first.range().start..first.range().start, format!("id=\"{id}\" ")));
            }
            unscaled.insert(id);
        }
    }
    // An entity's elements share their place in the text.
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    edits.dedup_by_key(|(range, _)| range.clone());
    let (mut text, mut done) = (String::new(), 0);
    for (range, new) in edits {
        text.extend([&source[done..range.start], &new]);
        done = range.end;
    }
    Ok(Repaired { text: text + &source[done..], unscaled })
}

/// What to put at the start of an attribute of each element, so that its own `style` says all and the sheets are passed
/// over. `None` leaves them to the library: an entity's elements cannot be told apart, and long styles cost more.
fn inlined(document: &Document) -> Option<HashMap<NodeId, (&'static str, String)>> {
    const LONGEST: usize = 4096;
    let sheets = sheets(document);
    let (styles, root, mut inlined) = (Styles::new(&sheets), document.root_element(), HashMap::new());
    for node in root.descendants().filter(Node::is_element) {
        let text = |said: Declaration| {
            [said.name, ":", said.value, if said.important { " !important;" } else { ";" }].concat()
        };
        let style: String = styles.of(node).into_iter().map(text).collect();
        if node.range().start < root.range().start || style.len() > LONGEST {
            return None;
        } else if node.has_tag_name("style") {
            inlined.insert(node.id(), ("type", "inlined ".into()));
        } else if !style.is_empty() {
            inlined.insert(node.id(), ("style", style));
        }
    }
    Some(inlined)
}

fn written(name: &str, value: &str) -> String {
    format!("{name}=\"{}\"", value.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;"))
}

fn unknown(node: Node, value: &str) -> SourceError {
    at(node, format_args!("has the colour `{value}`, which is not read: write it as #rrggbb"))
}

/// Without the colours that are not read. Figma follows each sRGB colour with one for wider screens.
fn style(node: Node, style: &str, is_defined: &dyn Fn(&str) -> bool) -> Result<String, SourceError> {
    let mut kept: Vec<String> = Vec::new();
    for declaration in style.split(';') {
        let named = declaration.split_once(':').map(|(name, value)| (name.trim(), value));
        let Some((name, value)) = named.filter(|(name, _)| PAINTS.contains(name)) else {
            kept.push(declaration.into());
            continue;
        };
        let is_earlier = |earlier: &String| earlier.split(':').next().map(str::trim) == Some(name);
        match paint(value, is_defined) {
            Some(value) => kept.push(format!("{name}:{value}")),
            None if node.has_attribute(name) || kept.iter().any(is_earlier) => {}
            None => return Err(unknown(node, value.trim())),
        }
    }
    Ok(kept.join(";"))
}

/// `None` for the newer colour functions of CSS, and for variables that have a value.
fn paint<'a>(value: &'a str, is_defined: &dyn Fn(&str) -> bool) -> Option<&'a str> {
    let value = value.split(" icc-color(").next()?;
    let Some((function, inside)) = value.trim().split_once('(') else { return Some(value) };
    match &*function.to_ascii_lowercase() {
        "url" | "rgb" | "rgba" | "hsl" | "hsla" => Some(value),
        "var" => {
            let (name, fallback) = inside.strip_suffix(')')?.split_once(',')?;
            let is_plain = !is_defined(name.trim()) && !fallback.contains("var(");
            is_plain.then(|| paint(fallback.trim(), is_defined))?
        }
        _ => None,
    }
}
