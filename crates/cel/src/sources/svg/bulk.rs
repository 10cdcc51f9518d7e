//! How much an SVG file comes to once its references are followed. The SVG library follows each one anew, so a few
//! lines of clips within clips could keep it busy for ever.

use super::xml::{at, link, parse};
use crate::sources::SourceError;
use std::collections::HashMap;
use usvg::roxmltree::{Document, Node, NodeId};

/// Attributes of simplified SVG: the number of the node that an element was made from, and the bulk of an image's file.
pub(super) const ORIGIN: &str = "kinora-origin";
pub(super) const EMBEDDED: &str = "kinora-bulk";

const MAX_ELEMENTS: f64 = 2e6;
/// The longest chain of elements and references together.
const LONGEST_CHAIN: usize = 400;
/// These are drawn only where something refers to them.
const RESOURCES: [&str; 7] = ["defs", "symbol", "clipPath", "mask", "pattern", "marker", "filter"];

#[derive(Clone, Copy, Default)]
struct Bulk {
    elements: f64,
    /// The shapes that can inherit a pattern or a marker, and about how many corners they have.
    shapes: f64,
    corners: f64,
}

struct Estimator<'a> {
    original: &'a Document<'a>,
    ids: HashMap<&'a str, Node<'a, 'a>>,
    known: HashMap<NodeId, Bulk>,
}

/// Estimates the cost of reading a document's simplified text, as a number of elements.
pub(super) fn estimate(simplified: &str, original: &Document) -> Result<f64, SourceError> {
    let document = parse(simplified).map_err(SourceError::Xml)?;
    let ids = document.descendants().rev().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    Ok(Estimator { original, ids, known: HashMap::new() }.estimate(document.root_element(), 0)?.elements)
}

/// The SVG library shapes all of a line anew for each span in it, and its time goes as the square of the line's length.
fn text_cost(text: Node) -> f64 {
    let length: usize = text.descendants().filter(Node::is_text).filter_map(|inner| inner.text()).map(str::len).sum();
    let spans = text.descendants().filter(Node::is_element).count() as f64;
    let lines = text.descendants().filter(|inner| inner.has_attribute("x") || inner.has_attribute("y")).count();
    length as f64 * (2.0 + (spans / 10.0 + length as f64 / 400.0) / lines.max(1) as f64)
}

impl<'a> Estimator<'a> {
    fn fault(&self, node: Node, problem: impl std::fmt::Display) -> SourceError {
        let origin = node.ancestors().find_map(|node| node.attribute(ORIGIN)?.parse().ok());
        let origin = origin.and_then(|number| self.original.get_node(NodeId::new(number)));
        at(origin.unwrap_or(self.original.root_element()), problem)
    }

    fn estimate(&mut self, node: Node<'a, 'a>, depth: usize) -> Result<Bulk, SourceError> {
        if let Some(&bulk) = self.known.get(&node.id()) {
            return Ok(bulk);
        } else if depth > LONGEST_CHAIN {
            return Err(self.fault(node, format_args!("ends a chain of over {LONGEST_CHAIN} references")));
        }
        // The library drops a reference that leads back to where it came from.
        self.known.insert(node.id(), Bulk::default());
        let bulk = kinora_base::with_stack(|| self.add_up(node, depth + 1))?;
        if bulk.elements > MAX_ELEMENTS {
            let most = MAX_ELEMENTS / 1e6;
            return Err(
                self.fault(node, format_args!("comes to over {most} million elements, with all that it refers to"))
            );
        }
        self.known.insert(node.id(), bulk);
        Ok(bulk)
    }

    fn add_up(&mut self, node: Node<'a, 'a>, depth: usize) -> Result<Bulk, SourceError> {
        let link = link(node);
        let data = node.attribute("d").or(node.attribute("points")).map_or(0, str::len) as f64;
        let embedded = node.attribute(EMBEDDED).and_then(|bulk| bulk.parse().ok()).unwrap_or(0.0);
        let text = if node.has_tag_name("text") { text_cost(node) } else { 0.0 };
        let elements = 1.0 + data / 100.0 + link.len() as f64 / 1000.0 + embedded + text;
        let mut bulk = Bulk { elements, shapes: 1.0, corners: 4.0 + data / 8.0 };
        let is_drawn =
            |child: &Node| !RESOURCES.contains(&child.tag_name().name()) && child.attribute("display") != Some("none");
        let linked = link.strip_prefix('#').and_then(|id| self.ids.get(id)).copied();
        for inner in node.children().filter(Node::is_element).filter(is_drawn).chain(linked) {
            let Bulk { elements, shapes, corners } = self.estimate(inner, depth)?;
            bulk.elements += elements;
            bulk.shapes += shapes;
            bulk.corners += corners;
        }
        for attribute in node.attributes().filter(|attribute| !matches!(attribute.name(), "d" | "href")) {
            let times = match attribute.name() {
                "fill" | "stroke" | "marker-start" | "marker-end" => bulk.shapes,
                "marker-mid" => bulk.corners,
                _ => 1.0,
            };
            for target in self.targets(attribute.value()) {
                bulk.elements += times * self.estimate(target, depth)?.elements;
            }
        }
        Ok(bulk)
    }

    /// What a property's value refers to, apart from gradients, which cost little.
    fn targets(&self, value: &str) -> Vec<Node<'a, 'a>> {
        let urls = value.split("url(").skip(1).filter_map(|rest| rest.split(')').next());
        let nodes = urls.filter_map(|url| self.ids.get(url.trim().trim_matches(['"', '\'']).strip_prefix('#')?));
        nodes.copied().filter(|node| !node.tag_name().name().ends_with("Gradient")).collect()
    }
}
