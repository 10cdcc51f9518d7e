//! How much an SVG file comes to once its references are followed. The SVG library follows each one anew, so a few
//! lines of clips within clips could keep it busy for ever.

use super::SourceError;
use super::svg_faults::{Ids, at, is_hidden, link, vetted};
use super::svg_styles::{Styles, sheets};
use image::{ImageFormat, ImageReader};
use simplecss::DeclarationTokenizer;
use std::collections::HashMap;
use usvg::roxmltree::{Document, Node, NodeId};

const MAX_ELEMENTS: f64 = 2e6;
/// The longest chain of elements, references and embedded files together.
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

struct Scales<'a> {
    ids: &'a Ids<'a>,
    styles: Styles<'a>,
    known: HashMap<NodeId, Bulk>,
}

/// Weighs a document, in elements. `depth` is the length of the chain that led to this file.
pub(super) fn weigh<'a>(document: &'a Document<'a>, ids: &'a Ids<'a>, depth: usize) -> Result<f64, SourceError> {
    let sheets = sheets(document);
    let mut scales = Scales { ids, styles: Styles::new(&sheets), known: HashMap::new() };
    Ok(scales.weigh(document.root_element(), depth)?.elements)
}

/// What a property's value refers to, apart from gradients, which cost little.
fn targets<'a>(ids: &'a Ids<'a>, value: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    let urls = value.split("url(").skip(1).filter_map(|rest| rest.split(')').next());
    let nodes = urls.filter_map(|url| ids.get(url.trim().trim_matches(['"', '\'']).strip_prefix('#')?));
    nodes.copied().filter(|node| !node.tag_name().name().ends_with("Gradient"))
}

impl<'a> Scales<'a> {
    fn weigh(&mut self, node: Node<'a, 'a>, depth: usize) -> Result<Bulk, SourceError> {
        if let Some(&bulk) = self.known.get(&node.id()) {
            return Ok(bulk);
        } else if depth > LONGEST_CHAIN {
            return Err(at(node, format_args!("ends a chain of over {LONGEST_CHAIN} references")));
        }
        // The library drops a reference that leads back to where it came from.
        self.known.insert(node.id(), Bulk::default());
        let bulk = kinora_base::with_stack(|| self.add_up(node, depth + 1))?;
        if bulk.elements > MAX_ELEMENTS {
            let most = MAX_ELEMENTS / 1e6;
            return Err(at(node, format_args!("comes to over {most} million elements, with all that it refers to")));
        }
        self.known.insert(node.id(), bulk);
        Ok(bulk)
    }

    fn add_up(&mut self, node: Node<'a, 'a>, depth: usize) -> Result<Bulk, SourceError> {
        let (name, link) = (node.tag_name().name(), link(node));
        let data = node.attribute("d").or(node.attribute("points")).map_or(0, str::len) as f64;
        let mut bulk = Bulk { elements: 1.0 + data / 100.0, shapes: 1.0, corners: 4.0 + data / 8.0 };
        if matches!(name, "image" | "feImage") && link.starts_with("data:") {
            let unreadable = |cause| at(node, format_args!("cannot be read: {cause}"));
            bulk.elements += link.len() as f64 / 1000.0 + weigh_embedded(link, depth).map_err(unreadable)?;
        }
        let is_drawn = |child: &Node| !RESOURCES.contains(&child.tag_name().name()) && !is_hidden(*child);
        let linked = link.strip_prefix('#').filter(|_| name != "a").and_then(|id| self.ids.get(id)).copied();
        for inner in node.children().filter(Node::is_element).filter(is_drawn).chain(linked) {
            let Bulk { elements, shapes, corners } = self.weigh(inner, depth)?;
            bulk.elements += elements;
            bulk.shapes += shapes;
            bulk.corners += corners;
        }
        for (property, target) in self.references(node) {
            let times = match property {
                "fill" | "stroke" | "marker-start" | "marker-end" => bulk.shapes,
                "marker" | "marker-mid" => bulk.corners,
                _ => 1.0,
            };
            bulk.elements += times * self.weigh(target, depth)?.elements;
        }
        Ok(bulk)
    }

    fn references(&self, node: Node<'a, 'a>) -> Vec<(&'a str, Node<'a, 'a>)> {
        let own = DeclarationTokenizer::from(node.attribute("style").unwrap_or_default());
        let styles = self.styles.of(node).into_iter().chain(own);
        let attributes = node.attributes().map(|attribute| (attribute.name(), attribute.value()));
        let all = attributes.filter(|(name, _)| *name != "style").chain(styles.map(|said| (said.name, said.value)));
        all.flat_map(|(property, value)| targets(self.ids, value).map(move |target| (property, target))).collect()
    }
}

/// An error for what the library would leave out in silence.
fn weigh_embedded(link: &str, depth: usize) -> Result<f64, Box<dyn std::error::Error>> {
    let (bytes, _) = data_url::DataUrl::process(link)?.decode_to_vec()?;
    match image::guess_format(&bytes) {
        Ok(ImageFormat::WebP) => Ok(0.0),
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif)) => {
            ImageReader::with_format(std::io::Cursor::new(bytes), format).into_dimensions()?;
            Ok(0.0)
        }
        _ => match str::from_utf8(&bytes) {
            Ok(text) if text.contains("<svg") => Ok(vetted(text, depth)?.1),
            _ => Err("it is not PNG, JPEG, GIF, WebP or plain SVG".into()),
        },
    }
}
