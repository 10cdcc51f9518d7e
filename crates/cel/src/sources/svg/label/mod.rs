//! Text that flows in boxes: the HTML labels of draw.io and Mermaid, and Inkscape's flowed text. This is as much of
//! CSS's layout as they use: blocks, lines, one row or column of a flex box, lists and tables.
//!
//! [`boxes`] makes a tree of the elements and measures their words, and [`layout`] makes plain SVG of that tree.

mod boxes;
mod conic;
mod decoration;
mod defaults;
mod flex;
mod layout;
mod line;
mod look;
mod markers;
mod paragraph;
mod table;

use super::cascade::Computed;
use super::simplify::Simplifier;
use super::xml::link;
use crate::sources::SourceError;
use glam::DVec2;
use layout::Room;
use usvg::roxmltree::Node;

/// What a label may hold that is not drawn.
const EMBEDS: [&str; 8] = ["math", "video", "canvas", "iframe", "object", "input", "select", "textarea"];
/// Undoes what the lines of a label would inherit from SVG, since they are placed one by one.
const PLACED: &str = "text-anchor='start' dominant-baseline='auto'";

/// Whether the element after a `foreignObject` in a `switch` is the better one to draw.
pub(super) fn gives_way(html: Node, fallback: Node) -> bool {
    let places_itself = html
        .first_element_child()
        .and_then(|first| first.attribute("style"))
        .is_some_and(|style| style.contains("display"));
    let is_lost = |inner: Node| {
        EMBEDS.contains(&inner.tag_name().name()) || inner.attribute("src").is_some_and(|link| link.contains("://"))
    };
    !places_itself || (fallback.has_tag_name("image") && html.descendants().any(is_lost))
}

impl<'a> Simplifier<'a, '_, '_> {
    /// Writes the contents of a `foreignObject`.
    pub(super) fn html_label(&mut self, node: Node<'a, 'a>, own: &Computed<'a>) -> Result<(), SourceError> {
        let frame = frame(|name| own.get(name), own);
        let is_cut = !matches!(own.get("overflow"), Some("visible" | "auto"));
        if self.notes.is_muted || (is_cut && frame[1].min_element() <= 0.0) {
            return Ok(());
        }
        self.out += &format!("<g {PLACED} stroke='none' stroke-dasharray='none' fill-opacity='1'>");
        self.write_flow(node, own, frame)
    }

    /// Writes the contents of a `flowRoot`.
    pub(super) fn flowed_text(&mut self, node: Node<'a, 'a>, own: &Computed<'a>) -> Result<(), SourceError> {
        let has_words =
            node.descendants().any(|inner| inner.is_text() && inner.text().is_some_and(|it| !it.trim().is_empty()));
        if self.notes.is_muted || !has_words {
            return Ok(());
        }
        let region =
            node.children().find(|child| child.has_tag_name("flowRegion")).and_then(|it| it.first_element_child());
        let region =
            region.map(|shape| link(shape).strip_prefix('#').and_then(|id| self.ids.get(id)).copied().unwrap_or(shape));
        let Some(region) = region.filter(|shape| shape.has_tag_name("rect")) else {
            self.notes.add(node, "is not drawn, since its frame is no rectangle: convert it to text");
            return Ok(());
        };
        self.out += &format!("<g {PLACED}");
        self.attribute("transform", region.attribute("transform").unwrap_or_default());
        self.out.push('>');
        self.write_flow(node, own, frame(|name| region.attribute(name), own))
    }

    /// Lays out a node's contents, and writes them into the open group, which it closes.
    fn write_flow(
        &mut self,
        node: Node<'a, 'a>,
        own: &Computed<'a>,
        [corner, size]: [DVec2; 2],
    ) -> Result<(), SourceError> {
        let mut style = own.inherited();
        style.set("height", size.y.to_string());
        let root = self.boxed(node, style)?;
        let room = Room { width: size.x, height: None, is_in_flow: false };
        self.out += &root.laid_out(size.x, room, &mut self.context.fonts)?.svg_at(corner);
        self.out += "</g>";
        Ok(())
    }
}

/// The top left and the size of a box, from its `x`, `y`, `width` and `height`.
fn frame<'v>(value: impl Fn(&str) -> Option<&'v str>, own: &Computed) -> [DVec2; 2] {
    let length = |name, whole| value(name).and_then(|text| own.basis.length(text, whole)).unwrap_or(0.0);
    [["x", "y"], ["width", "height"]]
        .map(|[x, y]| DVec2::new(length(x, own.basis.viewport.x), length(y, own.basis.viewport.y)))
}

/// The share of the spare room that lies before what is aligned so.
fn share(alignment: &str) -> f64 {
    match alignment {
        word if word.ends_with("center") || word == "middle" => 0.5,
        word if word.ends_with("end") || word.ends_with("right") || word == "bottom" => 1.0,
        _ => 0.0,
    }
}
